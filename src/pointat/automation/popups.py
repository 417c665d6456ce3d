"""The items of a list or a menu that has just opened, as against what was on the screen already."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace

from rapidfuzz import fuzz

from pointat.automation import gestures
from pointat.automation.queries import Hit, located
from pointat.automation.session import Session
from pointat.automation.steps import Located, Query, Step, describe, words_in
from pointat.automation.watching import Watcher
from pointat.core.arrays import Pixels
from pointat.core.errors import InputError, PointatError
from pointat.core.geometry import Box, Point
from pointat.core.result import Candidate, Result
from pointat.core.scene import Element, Scene
from pointat.core.target import Target

__tracebackhide__ = True

_DRIFT, _ALIKE, _MOST_NAMED = 4, 80, 12
_BY_THEIR_LABELS = ("icon", "checkbox", "radio", "switch", "input", "dropdown")
_CLOSING_SECONDS = 1.0


@dataclass(frozen=True, eq=False)
class Item(Query):
    """It says just these words. "Export" in a menu is not the toolbar's, nor "Save" a "Save As"."""

    before: Scene | None = None
    """The screen without its list or menu. With none, it is on a menu bar, or in a menu that is open."""
    under: Box | None = None
    """The drop-down that its list is in line with, on that screen."""

    def __post_init__(self) -> None:
        if not (isinstance(self.words, str) and self.words.strip()):
            raise InputError(f"an item of a list or a menu is given by its words, not {describe(self.words)}")

    def __str__(self) -> str:
        return describe(self.words)

    def locate(self, watcher: Watcher, pixels: Pixels) -> Located:
        name, offered = words_in(self), self.offered(watcher.finder.parse(pixels))
        said = (Target(each, exact=True) for each in (name, f"{name}..."))
        proofs = (watcher.finder.presence(pixels, each, region=watcher.region).elements for each in said)
        named = next(filter(None, ([each for each in some if each in offered] for some in proofs)), [])
        # An item's tick, its icon and a field beside it go by its words too.
        named = [each for each in named if each.role not in _BY_THEIR_LABELS] or named
        named = [each for each in named if each.text == name] or named
        named = [each for each in named if each.role == "menu_item"] or named
        if named:
            return located([Hit(_aimed(each, name, 1 / len(named))) for each in named])
        texts = [each for each in offered if each.role != "icon"]
        closest = sorted(texts, key=lambda each: -fuzz.ratio(name, each.text))
        listed = ", ".join(f'"{each.text}"' for each in texts[:_MOST_NAMED]) + ", ..." * (len(texts) > _MOST_NAMED)
        reason = (
            "nothing says just that" if self.before is None else f"it offers {listed}" if texts else "nothing opened"
        )
        candidates = tuple(Candidate.of(each, 0.0) for each in closest[:3])
        return Located(None, Result("not_found", 0.0, candidates, reason=reason))

    def offered(self, scene: Scene) -> list[Element]:
        """What it may be among."""
        reachable = [each for each in scene.elements if not each.covered]
        if self.before is None:
            return reachable
        right, down = travel(self.before, scene)

        def was_there(now: Element, then: Element) -> bool:
            (x, y), (old_x, old_y) = now.box.center, then.box.center
            is_in_place = max(abs(x - old_x - right), abs(y - old_y - down)) <= _DRIFT * scene.scale
            return is_in_place and fuzz.ratio(now.text, then.text) >= _ALIKE

        if self.under is not None:
            left, end = self.under.left + right, self.under.right + right
            reachable = [each for each in reachable if each.box.left < end and each.box.right > left]
        return [each for each in reachable if not any(was_there(each, then) for then in self.before.elements)]


def _aimed(element: Element, name: str, score: float) -> Candidate:
    """At the line that says it. Two items may have been seen as one, whose middle is the other's."""
    shown = (text for text in element.texts if text.source in ("own", "value"))
    lines = [pair for text in shown for pair in zip(text.lines or (text.string,), text.boxes, strict=False)]
    aim = max(lines, key=lambda line: fuzz.ratio(name, line[0]))[1].center if len(lines) > 1 else None
    return replace(Candidate.of(element, score), aim=aim)


def travel(before: Scene, now: Scene) -> Point:
    """How far most things have moved. A page scrolls, and a window's picture grows to take in its menus."""
    places = defaultdict[str, list[Point]](list)
    for each in before.elements:
        places[each.text].append(each.box.center)
    votes = Counter({Point(0, 0): 0})
    for each in now.elements:
        x, y = each.box.center
        votes.update(Point(x - old_x, y - old_y) for old_x, old_y in places[each.text] if len(places[each.text]) == 1)

    def support(shift: Point) -> int:
        return sum(count for other, count in votes.items() if max(abs(other.x - shift.x), abs(other.y - shift.y)) <= 1)

    return max((each for each in votes if abs(each.x) <= 1 or before.width != now.width), key=support)


def appears(watcher: Watcher, item: Item, seconds: float, *, gone: bool = False) -> bool:
    """A slow screen gets a second look, however long the first took."""
    for looks, (pixels, late) in enumerate(replace(watcher, timeout=seconds).frames(Step("watch"))):
        result = item.locate(watcher, pixels).result
        assert result is not None
        if (holds := (result.status == "not_found") == gone) or (late and looks):
            break
    return holds


def preparing(session: Session) -> Session:
    """For what only opens or closes. A yes that came between calls was for the choice."""
    return replace(session, approved=None)


def close(session: Session, item: Item, levels: int) -> bool:
    """Press Escape until `item` has gone, and no more: the next one would close a dialog."""
    for _ in range(levels):
        gestures.press(preparing(session), ["escape"])
        if appears(session.watcher, item, _CLOSING_SECONDS / levels, gone=True):
            return True
    return False


@contextmanager
def closing_on_failure(session: Session, opened: Item, levels: int) -> Iterator[None]:
    """`opened` is any item of the first list or menu, whether or not it is there."""
    try:
        yield
    except Exception:
        with suppress(PointatError):
            scene = session.watcher.finder.parse(session.watcher.screenshot())
            shown = (
                replace(opened, words=each.text) for each in opened.offered(scene) if each.role != "icon" and each.text
            )
            if witness := next((each for each in shown if appears(session.watcher, each, 0)), None):
                close(session, witness, levels)
        raise

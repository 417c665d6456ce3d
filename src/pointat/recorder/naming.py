"""Words for what was pointed at: plain ones if any will find it again, and otherwise those of a new lesson."""

import math
from collections.abc import Sequence
from itertools import islice

from pointat.automation.ink import differs
from pointat.core.errors import InputError
from pointat.core.geometry import Box, Point
from pointat.core.scene import Element
from pointat.core.vocabulary import WORDLESS
from pointat.finder.finder import Finder
from pointat.finder.picking import gap
from pointat.recorder.events import Still
from pointat.recorder.spots import Spot
from pointat.recorder.vault import Vault

_TRIED = 4
_LONGEST_HINT, _LONGEST_SIGN = 30, 40
# In lines of text.
_HOVER_REACH, _TOOLTIP_REACH = 1.0, 3.0
_TOOLTIP_TEXTS = 2


class Namer:
    def __init__(self, finder: Finder, vault: Vault) -> None:
        self._finder, self._vault = finder, vault
        self._lessons: list[str] = []
        self._seen: set[str] = set()

    def name(self, spot: Spot, approach: Sequence[Still]) -> str | None:
        self._seen.update(each.text for each in spot.scene.elements)
        calm = _before_hover(spot, approach)
        return self.describe(spot, calm) or self._taught(spot, calm)

    def describe(self, spot: Spot, calm: Spot | None = None) -> str | None:
        """A test looks before its pointer arrives, so the words must not lean on a highlight or a tooltip."""
        safe = (each for each in (calm or spot).descriptions() if not self._vault.shows_in(each))
        first = next(safe, None)
        if first is None or calm is None or spot.is_found_by(first):
            return first
        return next(filter(spot.is_found_by, islice(safe, _TRIED)), first)

    def hovers(self, spot: Spot, approach: Sequence[Still], depth: int = 3) -> list[str]:
        """What the pointer had to rest on for the spot to show, as with a submenu or the buttons of a row."""
        start = approach[0].pointer
        hidden = _last_without(spot, approach) if spot.elements and depth else None
        if hidden is None or (pointer := approach[hidden + 1].pointer) is None or pointer == start:
            return []
        opener = _opener(Spot(self._finder, approach[hidden], pointer), spot)
        # What is gone or changed by now was not the cause: the pointer only passed over it while the page loaded.
        if opener is None or not opener.is_like(opener.on(spot.still)):
            return []
        if start is not None and opener.box.contains(opener.still.at(start)):
            return []
        words = self.describe(opener)
        return [*self.hovers(opener, approach[: hidden + 1], depth - 1), words] if words else []

    def sign_of_change(self, earlier: Still, later: Still, *, fewest: int, has_moved: bool) -> str | None:
        """Words that only the later screen shows, if at least that many of its texts are new."""
        if earlier.pixels is later.pixels:
            return None
        known = {each.text for each in self._finder.parse(earlier.pixels).elements}
        scene = self._finder.parse(later.pixels)
        fresh = [each for each in scene.elements if each.text not in known and each.role not in WORDLESS]
        fresh.sort(key=lambda each: each.text in self._seen)  # What a menu had covered proves less.
        far = fresh
        # A tooltip may come late, and so seem to be the click's doing. A menu has more to say.
        if later.pointer and (has_moved or len(fresh) <= _TOOLTIP_TEXTS):
            pointer, reach = later.at(later.pointer), _TOOLTIP_REACH * scene.line_height
            far = [x for x in fresh if (away := gap(x.box, pointer)) > reach or not (away or has_moved)]
        # A number is often a time, a date or a count, which the next run will not share.
        lasting = (x for x in far if _is_plain(x) and not self._vault.shows_in(x.text)) if len(fresh) >= fewest else ()
        for element in islice(lasting, _TRIED):
            words = self._finder.read(later.pixels, element)
            found = words and self._finder.find(later.pixels, words)
            if words and found and found.proved and self._finder.presence(earlier.pixels, words).status != "present":
                return words
        return None

    def _taught(self, spot: Spot, calm: Spot | None) -> str | None:
        if any(self._vault.shows_in(each.text) for each in spot.elements):
            return None
        if known := next(filter((calm or spot).is_found_by, reversed(self._lessons)), None):
            return known
        # No screen shows such words, so where the lesson finds nothing, nothing else is clicked in its place.
        words = f"{_hint(spot)} (lesson {len(self._lessons) + 1})"
        memory = self._finder.memory
        assert memory is not None
        for each in filter(None, (calm, spot)):
            try:
                lesson = self._finder.remember(each.still.pixels, words, each.box)
            except InputError:
                continue
            if each.is_found_by(words) and (each.elements or spot.is_found_by(words)):
                self._lessons.append(words)
                return words
            memory.forget(lesson.id)
        return None


def _before_hover(spot: Spot, approach: Sequence[Still]) -> Spot | None:
    """The same spot on the last screenshot that has the pointer elsewhere, if it shows the same thing there."""
    reach = round(_HOVER_REACH * spot.scene.line_height)
    left, top, right, bottom = spot.still.box(spot.control) if spot.control else spot.box
    near = Box(left - reach, top - reach, right + reach, bottom + reach)
    for still in reversed(approach):
        pointer = still.pointer
        if pointer is None or not (near.contains(spot.still.at(pointer)) or math.dist(pointer, spot.point) < reach):
            calm = spot.on(still)
            is_same = calm.is_like(spot) or not (calm.elements or spot.elements)
            return calm if is_same and still.shows(spot.point) and still.pixels is not spot.still.pixels else None
    return None


def _last_without(spot: Spot, approach: Sequence[Still]) -> int | None:
    """The place in `approach` of the last screenshot on which the thing is not there yet."""
    shown, looks = spot.still, 0
    for at in reversed(range(len(approach) - 1)):
        still = approach[at]
        if still.origin != shown.origin or differs(still.pixels, shown.pixels, spot.on(shown).box):
            if not spot.on(still).is_like(spot):
                return at
            if (looks := looks + 1) == _TRIED:
                break
            shown = still
    return None


def _opener(under: Spot, revealed: Spot) -> Spot | None:
    """The item that the pointer was on, or the first text of the row that it was in."""
    if not under.still.shows(under.point):
        return None
    y, line = under.still.at(under.point).y, under.scene.line_height
    is_level = abs(under.point.y - revealed.point.y) < 2 * line
    if under.elements:
        is_item = any(x.role in ("menu_item", "button", "link", "tab", "icon") for x in under.elements)
        return under if is_level or is_item else None
    texts = [each for each in under.scene.elements if each.role != "icon" and abs(each.box.center.y - y) < line]
    nearest = min(texts, key=lambda each: abs(each.box.center.x - under.still.at(under.point).x), default=None)
    if nearest is None or not is_level:
        return None
    origin = under.still.origin
    return under.moved(Point(nearest.box.center.x + origin.x, nearest.box.center.y + origin.y))


def _is_plain(element: Element) -> bool:
    text = element.text
    is_short = 3 <= len(text) <= _LONGEST_SIGN and not element.cut
    return is_short and element.value is None and not any(map(str.isdigit, text)) and "\ufffd" not in text


def _hint(spot: Spot) -> str:
    """For the reader of the test."""
    if not spot.elements:
        return "control"
    element = spot.elements[0]
    role = element.role.replace("_", " ")
    text = "" if element.role == "input" or not element.text.replace(" ", "").isalpha() else element.text
    return f"{text} {role}".strip() if len(text) <= _LONGEST_HINT else role

"""Everything on the present screen that looks like a lesson's element."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from rapidfuzz.distance import Hamming

from pointat.core.arrays import Pixels
from pointat.core.boxes import as_boxes, centres, reading_order
from pointat.core.geometry import Box
from pointat.core.scene import Element, Scene, Text
from pointat.core.vocabulary import WORDLESS
from pointat.memory.lesson import Appearance, Edges, Form
from pointat.memory.margins import has_grown
from pointat.memory.masking import Masker, folded
from pointat.memory.pictures import ALIKE, Fit, Picture
from pointat.perception.crops import cut

Shortlist = Callable[[list[int]], list[int]]
"""Picks the elements that are worth comparing pixel by pixel."""

_FIELDS: dict[str, Form] = {"input": "box", "dropdown": "box", "checkbox": "mark", "radio": "mark", "switch": "mark"}
_FIELDS |= {"slider": "box"}  # Its picture changes as it is used.
_ZOOMS = (0.3, 4.5)


@dataclass(frozen=True, slots=True)
class Occurrence:
    box: Edges
    zoom: float
    """How much larger things are than where the lesson was taught."""
    difference: float = 0.0

    @property
    def centre(self) -> tuple[float, float]:
        left, top, right, bottom = self.box
        return (left + right) / 2, (top + bottom) / 2

    @property
    def is_same(self) -> bool:
        return Fit(self.box, self.zoom, self.difference).is_same

    def covers(self, point: tuple[float, float]) -> bool:
        left, top, right, bottom = self.box
        return left <= point[0] < right and top <= point[1] < bottom


class HashedScene:
    """The screen as it is now, with its texts hashed as one lesson's are."""

    def __init__(self, pixels: Pixels, scene: Scene, masker: Masker) -> None:
        self.pixels, self.scene, self.masker = pixels, scene, masker
        self.elements = scene.elements
        # Stored landmarks are lines, not paragraphs.
        shown = [
            (*line, text.source == "value")
            for each, text in scene.texts()
            if text.source in ("own", "value") and each.role != "icon"
            for line in _lines(each, text)
        ]
        self.texts = [string for string, _, _ in shown]
        self.in_field = [in_field for _, _, in_field in shown]
        self.boxes = as_boxes(box for _, box, _ in shown)
        self.centres = centres(self.boxes)

    @cached_property
    def digests(self) -> list[str]:
        return [self.masker.digest(text) for text in self.texts]

    def label_in(self, box: Box) -> str:
        """The label of the field in a box, if there is one."""
        labelled = ((field, text.string) for field, text in self.scene.texts() if text.source == "label")
        return next((text for field, text in labelled if box.contains(field.box.center)), "")

    def reads_a_number_at(self, point: tuple[float, float]) -> bool:
        return any(each.text.isdigit() and each.box.contains(point) for each in self.elements)

    def tones(self, occurrence: Occurrence) -> tuple[int, int]:
        """The grey levels of its ground and of its ink."""
        grey = cut(self.pixels, *occurrence.box).mean(axis=2)
        ground, darkest, lightest = (round(float(level)) for level in (np.median(grey), grey.min(), grey.max()))
        return ground, darkest if ground - darkest > lightest - ground else lightest

    def contrast(self, box: Sequence[float]) -> int:
        """The widest range of any one colour in a box."""
        return int(np.ptp(cut(self.pixels, *box), axis=(0, 1)).max())

    def aimed(self, look: Appearance, occurrence: Occurrence) -> Box:
        left, top, right, bottom = occurrence.box
        edges = np.array([left, top] * 2) + np.array(look.aim) * np.array([right - left, bottom - top] * 2)
        height, width = self.pixels.shape[:2]
        return Box.around(*edges.clip(0, [width - 1, height - 1, width, height]).tolist())


def _lines(element: Element, text: Text) -> list[tuple[str, Box]]:
    wrapped = element.role != "button" and text.lines
    return list(zip(text.lines, text.boxes, strict=True)) if wrapped else [(text.string, element.box)]


def form_of(element: Element) -> Form:
    squarish = _is_squarish(element.box.width, element.box.height)
    if element.role in _FIELDS:
        oblong = element.role in ("input", "dropdown", "switch")
        return "picture" if oblong and squarish and not element.text else _FIELDS[element.role]
    # A letter or two may be read as such today and seen as an icon tomorrow.
    small = len(folded(element.text)) < 2 or (len(element.text) <= 3 and squarish)
    lettered = small and not re.fullmatch(r"[\d\u3400-\u9fff]+", element.text)
    return "picture" if element.role in WORDLESS or lettered else "text"


def occurrences_of(look: Appearance, screen: HashedScene, shortlist: Shortlist) -> list[Occurrence]:
    """In reading order. Pictures that are only much like it are among them."""
    zoom = float(np.clip(screen.scene.line_height / look.line, *_ZOOMS))
    if look.form == "picture":
        found = _pictures(look, screen, shortlist, zoom)
    elif look.form == "text":
        found = list(_texts(look, screen, shortlist, zoom))
        if not found and look.crop and len(look.text) == 1 and _is_squarish(*look.size):
            # What was read as a digit or a Chinese character may have been an icon all along.
            found = [x for x in _pictures(look, screen, shortlist, zoom) if not screen.reads_a_number_at(x.centre)]
    else:
        found = [Occurrence(each.box, zoom) for each in screen.elements if form_of(each) == look.form]
        if look.crop:
            # A checkbox is not always proposed, and what was taken for one may have been an icon.
            drawn = _pictures(look, screen, shortlist, zoom)
            found += [x for x in drawn if x.is_same and not any(each.covers(x.centre) for each in found)]
    return in_reading_order(found)


def in_reading_order(occurrences: list[Occurrence]) -> list[Occurrence]:
    return [occurrences[at] for at in reading_order(np.array([x.box for x in occurrences], np.float32).reshape(-1, 4))]


def _texts(look: Appearance, screen: HashedScene, shortlist: Shortlist, zoom: float) -> Iterator[Occurrence]:
    misread = []
    for element in screen.elements:
        if element.role in _FIELDS or element.role in WORDLESS:
            continue
        said = [
            (element.text, element.box),
            *(line for text in element.texts if text.lines for line in _lines(element, text)),
        ]
        if box := next((box for string, box in said if screen.masker.digest(string) == look.digest), None):
            by_width = box.width / look.size[0]
            yield Occurrence(box, by_width if 0.85 < by_width / zoom < 1.18 else zoom)
        elif look.crop and _nearly_spelled(element.text, look.text):
            misread.append(element.id)
    # Another reader, or another size, may get a letter wrong. The pixels settle it.
    for at in shortlist(misread) if misread else ():
        box = screen.elements[at].box
        match = Picture(look.crop, look.size).near(screen.pixels, box.center, box.width / look.size[0], spread=3)
        if match.difference <= ALIKE / 2:
            yield Occurrence(*match)


def _is_squarish(width: float, height: float) -> bool:
    return 0.6 * height < width < 1.6 * height


def _nearly_spelled(first: str, second: str) -> bool:
    """A letter more or less is another word: the picture of "Invoice" is found in "Invoices"."""
    ours, theirs = folded(first), folded(second)
    same_numbers = re.findall(r"\d", first) == re.findall(r"\d", second)
    return same_numbers and len(ours) == len(theirs) and Hamming.distance(ours, theirs) <= min(len(second) // 4, 2)


def _pictures(look: Appearance, screen: HashedScene, shortlist: Shortlist, zoom: float) -> list[Occurrence]:
    """Proposals say how large the picture is now. A sweep at that size then finds it, proposed or not."""
    picture, found = Picture(look.crop, look.size), list[Occurrence]()

    def take(matches: Iterable[Fit]) -> None:
        for match in sorted(matches, key=lambda each: each.difference):
            if match.difference <= ALIKE and not any(each.covers(Occurrence(*match).centre) for each in found):
                grown = match.is_same and has_grown(screen.pixels, match.box, look.room)
                found.append(Occurrence(match.box, match.zoom, ALIKE if grown else match.difference))

    side = max(look.size[0] * (look.aim[2] - look.aim[0]), look.size[1] * (look.aim[3] - look.aim[1]), 1)
    zooms = {each.id: max(each.box.width, each.box.height) / side for each in screen.elements}
    proposed = [x.id for x in screen.elements if form_of(x) == "picture" and _ZOOMS[0] < zooms[x.id] < _ZOOMS[1]]
    middles = centres(screen.scene.boxes).tolist()
    take(picture.near(screen.pixels, middles[at], zooms[at], spread=5) for at in shortlist(proposed))

    # One screen may show an icon at two sizes, so the size of its text has a say even when a proposal fits.
    likely, unlikely = [each.zoom for each in found[:1]] + [zoom], [1.0, 1.2 * zoom, zoom / 1.2]
    swept: list[float] = []
    for guess in likely + unlikely:
        if any(abs(np.log(guess / each)) < 0.09 for each in swept) or (found and guess not in likely):
            continue
        swept.append(guess)
        places = [x for x in picture.sweep(screen.pixels, guess) if not any(each.covers(x) for each in found)]
        exact = bool(found) and guess == found[0].zoom
        take(picture.near(screen.pixels, place, guess, spread=1 if exact else 3) for place in places)
    return found

"""Element ids. One stands for an element only while the screen around it is as it was when it was listed."""

import math
import re

from rapidfuzz import fuzz

from pointat.core.errors import InputError
from pointat.core.geometry import Point
from pointat.core.neighbours import lettered
from pointat.core.scene import Element, Scene
from pointat.core.target_errors import NotFound

_NEAREST_TEXTS = 3
_DRIFT = 4
_LIKENESS = 80
_CLOCK = re.compile(r"\d+:\d\d(:\d\d)?")


def point_of(number: int, listed: Scene | None, now: Scene) -> Point:
    """Once a row is deleted, the next row's bin lies where its own did. Only the texts around it tell them apart."""
    if listed is None:
        raise InputError("there are no element ids yet: call parse with no image, or screenshot with marked")
    if not 0 <= number < len(listed.elements):
        raise InputError(f"there is no element {number}: the last listing of the screen had {len(listed.elements)}")
    element = listed.elements[number]
    if not all(any(_same(each, other, now.scale) for other in now.elements) for each in _witnesses(element, listed)):
        raise NotFound(f"the screen has changed around element {number} since it was listed: parse again, or use words")
    return element.box.center


def _witnesses(element: Element, scene: Scene) -> list[Element]:
    """The element, the texts in its row and the nearest others. What fields hold is expected to change."""
    texts = [each for each in lettered(scene) if each.value is None and each is not element]
    texts.sort(key=lambda each: math.dist(each.box.center, element.box.center))
    row = {each.id for each in scene.row_of(element)}
    return [element, *(each for at, each in enumerate(texts) if at < _NEAREST_TEXTS or each.id in row)]


def _same(before: Element, after: Element, scale: float) -> bool:
    """A focus ring or a hover changes a box by a pixel or two, and may change how a letter is read."""
    if math.dist(before.box.center, after.box.center) > _DRIFT * scale:
        return False
    if before.value is not None:  # A field with no label is named by what it holds.
        return after.value is not None and (before.text == before.value or _reads_alike(before.text, after.text))
    return _reads_alike(before.text, after.text)


def _reads_alike(first: str, second: str) -> bool:
    first, second = _CLOCK.sub("", first), _CLOCK.sub("", second)
    return re.findall(r"\d", first) == re.findall(r"\d", second) and fuzz.ratio(first, second) >= _LIKENESS

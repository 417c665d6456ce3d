"""Keeps what was typed in secret out of messages, traces and pictures."""

import re
from dataclasses import dataclass, field, replace
from typing import Self

from rapidfuzz import fuzz

from pointat.core.arrays import Pixels
from pointat.core.geometry import Box, Point
from pointat.core.scene import Element, Scene

HIDDEN = "[secret]"

_SECRET_LABEL = re.compile(
    r"pass ?(word|code|phrase)|passwort|kennwort|mot de passe|contraseña|密码|secret|token|credential"
    r"|(api|access|private|licen[cs]e|recovery) key|card number|(security|verification|one.time|access) code"
    r"|\b(pin|cvv|cvc|otp|2fa|ssn)\b",
    re.IGNORECASE,
)
_SHORTEST_ECHO = 6
_LIKENESS = 70
_MASK = (40, 44, 56)
_ORIGIN = Point(0, 0)


def asks_for_secret(label: str) -> bool:
    return _SECRET_LABEL.search(label) is not None


@dataclass(frozen=True, slots=True, eq=False)
class Secrets:
    _texts: set[str] = field(default_factory=set)
    _fields: set[Box] = field(default_factory=set)
    """Where they were typed, in the pixels of the whole screen."""
    _corner: Point = _ORIGIN

    def __bool__(self) -> bool:
        return bool(self._texts)

    def add(self, text: str) -> None:
        self._texts.update(filter(None, map(str.strip, re.split("[\n\t]", text))))

    def add_field(self, box: Box) -> None:
        self._fields.add(_moved(box, *self._corner))

    def seen_from(self, corner: Point) -> Self:
        """The same secrets, for a part of the screen that counts pixels from `corner`."""
        return replace(self, _corner=Point(self._corner.x + corner.x, self._corner.y + corner.y))

    def without(self, message: str) -> str:
        """Something that a person or a program wrote, in which a secret is spelled exactly."""
        spellings = {spelling for text in self._texts for spelling in (text, repr(text)[1:-1])}
        longest_first = "|".join(map(re.escape, sorted(spellings | {HIDDEN}, key=len, reverse=True)))
        return re.sub(longest_first, HIDDEN, message)

    def shown(self, reading: str, box: Box | None = None) -> str:
        """Something read from a screen, in which a secret may be misread or cut short."""
        return HIDDEN if self._echoed(reading) or (reading and box and self._is_field(box)) else reading

    def element(self, element: Element) -> Element:
        value = element.value and self.shown(element.value, element.box)
        # A field with no label goes by what it holds.
        return replace(
            element, text=value if value and element.text == element.value else self.shown(element.text), value=value
        )

    def show_on(self, scene: Scene) -> bool:
        return any(map(self._shows, scene.elements))

    def masked(self, pixels: Pixels, scene: Scene) -> Pixels:
        """A copy without the fields that secrets went into, or any text that looks like one."""
        # Perception may miss a field, so one is covered for as long as its outline is there.
        boxes = [box for box in self._fields_here() if _has_lower_edge(pixels, box)]
        boxes += [element.box for element in scene.elements if self._shows(element) or self._is_field(element.box)]
        pixels = pixels.copy()
        for left, top, right, bottom in boxes:
            pixels[max(top - 2, 0) : bottom + 2, max(left - 2, 0) : right + 2] = _MASK
        return pixels

    def _fields_here(self) -> list[Box]:
        moved = (_moved(box, -self._corner.x, -self._corner.y) for box in self._fields)
        return [box for box in moved if box.right > 0 and box.bottom > 0]

    def _is_field(self, box: Box) -> bool:
        return any(each.contains(box.center) for each in self._fields_here())

    def _shows(self, element: Element) -> bool:
        return self._echoed(element.text) or self._echoed(element.value or "")

    def _echoed(self, reading: str) -> bool:
        reading = reading.casefold()
        for text in map(str.casefold, self._texts):
            # The label "Password" is no echo of "MyPassword2024", while one line of a long key is.
            long_enough = len(text) >= _SHORTEST_ECHO and len(reading) >= min(0.8 * len(text), 2 * _SHORTEST_ECHO)
            if text in reading or (long_enough and fuzz.partial_ratio(text, reading) >= _LIKENESS):
                return True
        return False


def _moved(box: Box, right: int, down: int) -> Box:
    return Box(box.left + right, box.top + down, box.right + right, box.bottom + down)


def _has_lower_edge(pixels: Pixels, box: Box) -> bool:
    reach = max(box.height // 4, 4)
    band = pixels[max(box.bottom - reach, 0) : box.bottom + reach, max(box.left, 0) : box.right]
    changes = (band[1:] != band[:-1]).any(axis=2)
    return bool((changes.sum(axis=1) > 0.7 * band.shape[1]).any())

"""Keeps what was typed in secret out of messages, traces and pictures."""

import re

from rapidfuzz import fuzz

from pointat.core.arrays import Pixels
from pointat.core.geometry import Box
from pointat.core.scene import Scene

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


def asks_for_secret(label: str) -> bool:
    return _SECRET_LABEL.search(label) is not None


class Secrets:
    def __init__(self) -> None:
        self._texts: set[str] = set()
        self._fields: set[Box] = set()

    def __bool__(self) -> bool:
        return bool(self._texts)

    def add(self, text: str, field: Box | None = None) -> None:
        self._texts.update(filter(None, map(str.strip, re.split("[\n\t]", text))))
        self._fields.update([field] if field else [])

    def without(self, message: str) -> str:
        """Something that a person or a program wrote, in which a secret is spelled exactly."""
        spellings = {spelling for text in self._texts for spelling in (text, repr(text)[1:-1])}
        longest_first = "|".join(map(re.escape, sorted(spellings | {HIDDEN}, key=len, reverse=True)))
        return re.sub(longest_first, HIDDEN, message)

    def shown(self, reading: str, box: Box | None = None) -> str:
        """Something read from a screen, in which a secret may be misread or cut short."""
        return HIDDEN if self._echoed(reading) or (reading and box and self._is_field(box)) else reading

    def masked(self, pixels: Pixels, scene: Scene) -> Pixels:
        """A copy without the fields that secrets went into, or any text that looks like one."""
        # Perception may miss a field, so one is covered for as long as its outline is there.
        boxes = [field for field in self._fields if _has_lower_edge(pixels, field)]
        for element in scene.elements:
            if self._echoed(element.text) or self._echoed(element.value or "") or self._is_field(element.box):
                boxes.append(element.box)
        pixels = pixels.copy()
        for left, top, right, bottom in boxes:
            pixels[max(top - 2, 0) : bottom + 2, max(left - 2, 0) : right + 2] = _MASK
        return pixels

    def _is_field(self, box: Box) -> bool:
        return any(field.contains(box.center) for field in self._fields)

    def _echoed(self, reading: str) -> bool:
        reading = reading.casefold()
        for text in map(str.casefold, self._texts):
            # The label "Password" is no echo of "MyPassword2024", while one line of a long key is.
            long_enough = len(text) >= _SHORTEST_ECHO and len(reading) >= min(0.8 * len(text), 2 * _SHORTEST_ECHO)
            if text in reading or (long_enough and fuzz.partial_ratio(text, reading) >= _LIKENESS):
                return True
        return False


def _has_lower_edge(pixels: Pixels, box: Box) -> bool:
    reach = max(box.height // 4, 4)
    band = pixels[max(box.bottom - reach, 0) : box.bottom + reach, max(box.left, 0) : box.right]
    changes = (band[1:] != band[:-1]).any(axis=2)
    return bool((changes.sum(axis=1) > 0.7 * box.width).any())

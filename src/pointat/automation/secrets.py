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
        for text in sorted(self._texts, key=len, reverse=True):
            message = message.replace(text, HIDDEN)
        return message

    def shown(self, reading: str, box: Box | None = None) -> str:
        """Something read from a screen, in which a secret may be misread or cut short."""
        return HIDDEN if self._echoed(reading) or (reading and box and self._is_field(box)) else reading

    def masked(self, pixels: Pixels, scene: Scene) -> Pixels:
        """A copy without the fields that secrets went into, or any text that looks like one."""
        pixels = pixels.copy()
        for element in scene.elements:
            if self._echoed(element.text) or self._echoed(element.value or "") or self._is_field(element.box):
                left, top, right, bottom = element.box
                pixels[max(top - 2, 0) : bottom + 2, max(left - 2, 0) : right + 2] = _MASK
        return pixels

    def _is_field(self, box: Box) -> bool:
        return any(field.contains(box.center) for field in self._fields)

    def _echoed(self, reading: str) -> bool:
        reading = reading.casefold()
        for text in map(str.casefold, self._texts):
            long_enough = min(len(reading), len(text)) >= _SHORTEST_ECHO
            if text in reading or (long_enough and fuzz.partial_ratio(text, reading) >= _LIKENESS):
                return True
        return False

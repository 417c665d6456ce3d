"""A careful reading, which keeps its evidence so that it can say what else the pixels could be."""

from collections.abc import Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

import numpy as np

from pointat.core.lookalikes import BY_SHAPE, BY_SHAPE_IN_ANY_CASE
from pointat.perception.reader.ctc import Jury, Look
from pointat.perception.reader.line import UNREAD
from pointat.perception.reader.scripts import as_drawn

LEEWAY = 4.0
"""How much less likely than the best reading a string may be and still be allowed, in natural logarithms."""
# Below this likelihood for each character, the looks agree on nothing.
_HOPELESS = -0.75
TYPOGRAPHY = str.maketrans(
    {"‘": "'", "’": "'", "“": '"', "”": '"', "–": "-", "—": "-", "−": "-", "‑": "-", "\u3000": " "}
    | {"º": "°", "℃": "C", "℉": "F"}  # The recogniser writes a degree sign before the last two as well.
    | {chr(code + 0xFEE0): chr(code) for code in range(0x21, 0x7F)}  # Full-width forms.
)


class Scrutiny(NamedTuple):
    """One line, looked at several times."""

    looks: Sequence[Look]
    text: str
    legible: bool
    is_drawn: bool = False
    """Whether its looks spell shapes from left to right, as `as_drawn` does."""


def scrutinised(looks: Sequence[Look]) -> Scrutiny:
    """The likeliest of the looks' readings, mended by any part of another that makes it likelier."""
    readings = list(dict.fromkeys(look.text for look in looks))
    jury = Jury([looks])
    likelihoods = {reading: jury.likelihood(reading) for reading in readings}
    best = max(readings, key=likelihoods.__getitem__)
    for reading in readings:
        # From the right, so that one mend does not move the next.
        for change, start, end, first, last in SequenceMatcher(None, best, reading, False).get_opcodes()[::-1]:
            if change != "equal":
                mended = best[:start] + reading[first:last] + best[end:]
                likelihoods[mended] = likelihoods.get(mended) or jury.likelihood(mended)
                best = max(best, mended, key=likelihoods.__getitem__)
    legible = UNREAD not in best and likelihoods[best] > _HOPELESS * (len(best) + 3)
    return Scrutiny(looks, " ".join(best.split()) if legible else UNREAD, legible)


class Transcript:
    """What some lines say."""

    def __init__(self, lines: Sequence[Scrutiny]) -> None:
        self._lines = lines
        self._juries: dict[bool, tuple[Jury, float]] = {}
        self.text = " ".join(line.text for line in lines if line.text)
        """The best reading, with `UNREAD` for a line that has none."""
        self.legible = all(line.legible for line in lines)

    def allows(self, text: str, *, match_case: bool = False) -> bool:
        """Whether the pixels could really be `text`. Lines that are not legible vouch for nothing.

        A run of white space is one space, and curly quotes, dashes and full-width forms are their plain selves.
        """
        return self.legible and self.shortfall(text, match_case=match_case) <= LEEWAY

    def shortfall(self, text: str, *, match_case: bool = False) -> float:
        """How much less likely `text` is than the best reading, in natural logarithms."""
        wanted, best = (_plain(" ".join(each.replace("…", "...").split()), match_case) for each in (text, self.text))
        if wanted == best:
            return 0.0
        # Checked first, so that a long text costs no more than the line does.
        if not self._lines or len(wanted) > 2 * len(best) + 4:
            return float("inf")
        if match_case not in self._juries:
            jury = Jury([[_plainly(look, match_case) for look in line.looks] for line in self._lines])
            self._juries[match_case] = jury, jury.likelihood(self._as_seen(self.text, match_case))
        jury, likeliest = self._juries[match_case]
        return likeliest - jury.likelihood(self._as_seen(text, match_case))

    def _as_seen(self, text: str, match_case: bool) -> str:
        text = " ".join(text.replace("…", "...").split())
        return _plain(as_drawn(text) if any(line.is_drawn for line in self._lines) else text, match_case)

    def __repr__(self) -> str:
        return f"Transcript({self.text!r})"


def _plain(text: str, match_case: bool) -> str:
    return (text.translate(BY_SHAPE) if match_case else text.lower().translate(BY_SHAPE_IN_ANY_CASE)).translate(
        TYPOGRAPHY
    )


def _plainly(look: Look, match_case: bool) -> Look:
    if "l" in look.letters and "I" in look.letters:
        # Where a font draws both as a bare stroke, the networks go by spelling, and are surer than the pixels allow.
        strokes, chances = np.isin(look.letters, ["l", "I"]), look.chances.copy()
        chances[:, strokes] = np.sqrt(chances[:, strokes] * chances[:, strokes].max(axis=1, keepdims=True))
        look = look._replace(chances=chances)
    return look.spelled([_plain(letter, match_case) for letter in look.letters.tolist()])

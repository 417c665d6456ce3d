"""Text as it is drawn, from left to right with a letter for each shape, and as it is typed.

The reader of other scripts sees shapes. It cannot know that a P is Cyrillic, or that Hebrew runs from the right.
"""

import re
import unicodedata
from functools import cache

import numpy as np

from pointat.core.arrays import Mask
from pointat.core.lookalikes import BY_SHAPE, CYRILLIC, GREEK
from pointat.perception.reader.ctc import Look

_BACKWARDS = "\u05d0-\u05ea\u0621-\u064a"
FOREIGN = re.compile(f"[Ά-ӿ{_BACKWARDS}\u1100-\u11ff가-힣]")
"""A letter of Greek, Cyrillic, Hebrew, Arabic or Korean."""
# Within a line from the right, Latin words and numbers still run from the left.
_FORWARDS = re.compile(r"[A-Za-z]+(?:[ .,:/+@_-]*[A-Za-z0-9]+)*|[0-9]+(?:[.,:/-][0-9]+)*")
_MIRRORED = str.maketrans("()[]{}<>«»", ")(][}{><»«")
_CYRILLIC, _GREEK = (str.maketrans({shape: letter for letter, shape in each.items()}) for each in (CYRILLIC, GREEK))
_ONLY_CYRILLIC, _ONLY_GREEK = re.compile("(?![ГПФкф])[Ѐ-ӿ]"), re.compile("[Ά-ώ]")
_LATIN = re.compile("[A-Za-z]")
_SCRIPTS: tuple[tuple[str, dict[str, str]], ...] = (
    ("[A-Za-z]", {}),
    ("[Ѐ-ӿ]", CYRILLIC),
    ("[Ά-ώ]", GREEK),
    ("[א-ת]", {}),
    ("[ء-ي]", {}),
    ("[\u1100-\u11ff]", {}),
)
"""Each with the shapes that it shares."""
_MIXED = 7.0


def as_drawn(text: str) -> str:
    """A syllable of Hangul comes apart into its letters."""
    text = re.sub("[가-힣]+", lambda run: unicodedata.normalize("NFD", run[0]), unicodedata.normalize("NFC", text))
    return _turned(text.translate(BY_SHAPE))


def as_typed(drawn: str) -> str:
    """A word all of whose shapes are in the line's script is taken to be in it."""
    if not FOREIGN.search(drawn):
        return drawn
    table = _GREEK if len(_ONLY_GREEK.findall(drawn)) > len(_ONLY_CYRILLIC.findall(drawn)) else _CYRILLIC

    def spelled(word: re.Match[str]) -> str:
        changed = word[0].translate(table)
        is_acronym = len(word[0]) > 2 and word[0].isupper() and not drawn.isupper()
        return word[0] if (_LATIN.search(changed) or is_acronym) and not FOREIGN.search(word[0]) else changed

    is_european = re.search("[Ά-ӿ]", drawn)
    return unicodedata.normalize("NFC", re.sub(r"[^\W\d]+", spelled, drawn) if is_european else _turned(drawn))


def in_one_script(look: Look) -> Look:
    """With no stray letter in a word: each is in Latin or in the script of its line, whichever fits it better."""
    allowed = _alphabets("".join(look.letters))
    # (frames, alphabets): how likely each frame's best letter of that alphabet is.
    fits = np.log(np.stack([look.chances[:, letters].max(axis=1) for letters in allowed], axis=1) + 1e-9)
    starts = np.flatnonzero(look.letters[look.chances.argmax(axis=1)] == " ")
    words = np.searchsorted(starts, np.arange(len(fits)))
    by_word = np.stack([np.bincount(words, column) for column in fits.T], axis=1)
    script = 1 + int(np.maximum(by_word[:, 1:], by_word[:, :1]).sum(axis=0).argmax())
    # A word may join the two, as "PDF로" does, if nothing else fits it.
    is_mixed = np.bincount(words, np.log(look.chances.max(axis=1))) - by_word[:, [0, script]].max(axis=1) > _MIXED
    chosen = allowed[np.where(by_word[:, 0] > by_word[:, script], 0, script)] | is_mixed[:, None]
    chances = look.chances * np.where(chosen[words], 1, np.float32(1e-3))
    return look._replace(chances=chances / chances.sum(axis=1, keepdims=True))


@cache
def _alphabets(letters: str) -> Mask:
    """(alphabets, blank and letters). Digits and signs are in all."""
    return np.array(
        [
            [
                True,
                *(not each.isalpha() or each in shapes.values() or bool(re.match(pattern, each)) for each in letters),
            ]
            for pattern, shapes in _SCRIPTS
        ]
    )


def _turned(text: str) -> str:
    """From the order of typing to that of drawing, or back."""
    if not re.search(f"[{_BACKWARDS}]", text):
        return text
    return _FORWARDS.sub(lambda run: run[0][::-1], text)[::-1].translate(_MIRRORED)

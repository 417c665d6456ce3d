"""English for Chinese labels, so that English instructions work on Chinese screens."""

import re
from functools import cache
from pathlib import Path

_HAN = re.compile(r"[\u3400-\u9fff]+")
_LONGEST_TERM = 10


def gloss(label: str) -> str | None:
    """The label with each known term in English, or None if it has no Chinese."""
    if not _HAN.search(label):
        return None
    without_shortcut = re.sub(r"[(（][A-Z][)）]", "", label)
    return " ".join(_HAN.sub(lambda run: f" {_translated(run[0])} ", without_shortcut).split())


def _translated(run: str) -> str:
    """Longest match first. A character that is in no term is left out."""
    words, terms = [], _terms()
    while run:
        length = next((n for n in range(min(len(run), _LONGEST_TERM), 1, -1) if run[:n] in terms), 1)
        words.append(terms.get(run[:length], ""))
        run = run[length:]
    return " ".join(words)


@cache
def _terms() -> dict[str, str]:
    lines = Path(__file__).with_name("chinese.txt").read_text(encoding="utf-8").splitlines()
    return dict(line.split("=", 1) for line in lines if not line.startswith("#"))

"""A target as the one sentence that a learned grounder can read."""

from pointat.core.errors import InputError
from pointat.core.target import Target
from pointat.language.instructions import readings_of

_RELATIONS = {
    "left_of": "left of",
    "right_of": "right of",
    "above": "above",
    "below": "below",
    "near": "next to",
    "in_row_of": "in the row of",
    "in_column_of": "in the column of",
    "inside": "inside",
}


def checked(words: str) -> str:
    """Refuses what the default grounder refuses, in the same words."""
    readings_of(words)
    return words.encode(errors="replace").decode().strip()


def sentence(target: str | Target) -> str:
    if not isinstance(target, Target):
        return checked(target)
    if target.nth:
        raise InputError("this grounder cannot count: say which one is meant in words, in place of nth")
    parts = [f'"{target.words}"' if target.exact else target.words, (target.role or "").replace("_", " ")]
    for name, words in _RELATIONS.items():
        if isinstance(anchor := getattr(target, name), str | Target):
            parts += [words, sentence(anchor)]
        elif anchor is not None:
            raise InputError(f"this grounder cannot take a box for {name}: give words, or use region=")
    return checked(" ".join(filter(None, [*parts, target.at and f"at the {target.at}"])))

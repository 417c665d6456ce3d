"""What interfaces call things: the captions of each icon concept, and other labels that controls commonly have."""

from dataclasses import dataclass

import numpy as np

from pointat.core.arrays import Floats
from pointat.language.words import stem, words_of
from pointat.runtime.models import load_arrays


@dataclass(frozen=True, slots=True)
class Affinity:
    """How well some words fit each concept: in row 0 by what it is, in row 1 by all that it may stand for."""

    similarity: Floats
    named: Floats
    """1 where the words are one of its captions."""
    best: float
    """The similarity to the closest of all known labels. A screen whose best is far below it lacks the thing."""


class Captions:
    def __init__(self) -> None:
        arrays = load_arrays("captions.npz")
        self._vectors = arrays["vectors"] * arrays["steps"][:, None]
        keys = arrays["keys"].tobytes().decode().split("\n")
        self._by_key = {key: at for at, key in enumerate(keys)}
        self.everyday = frozenset(" ".join(keys).split())
        # Two runs of captions for each concept: what it is, then what else it stands for.
        self._captions, self._starts = arrays["captions"].astype(np.intp), arrays["starts"].astype(np.intp)

    def __call__(self, text: str, vector: Floats) -> Affinity:
        similarities = np.einsum("ij,j->i", self._vectors, vector)
        named = self._captions == self._by_key.get(caption_key(text), -1)
        similarity, exact = (
            np.maximum.accumulate(np.maximum.reduceat(scores, self._starts).reshape(-1, 2).T)
            for scores in (similarities[self._captions], named)
        )
        return Affinity(similarity, exact.astype(np.float32), float(similarities.max()))


def caption_key(text: str) -> str:
    return " ".join(map(stem, words_of(text)))

"""What interfaces call things: the captions of each icon concept, and other labels that controls commonly have."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from pointat.core.arrays import Floats, Mask
from pointat.language.words import FILLER, stem, words_of
from pointat.runtime.models import load_arrays

TIERS = 3
"""Each concept has three runs of captions: its names, its main meanings, and all else that it may stand for."""


@dataclass(frozen=True, slots=True)
class Affinity:
    """How well some words fit each concept: a row for each tier, which takes in the tiers before it."""

    similarity: Floats
    named: Floats
    """1 where the words are one of its captions."""
    covered: Floats
    """For each concept, the share of the words that its captions use."""
    best: float
    """The similarity to the closest of all known labels. A screen whose best is far below it lacks the thing."""


class Captions:
    def __init__(self) -> None:
        arrays = load_arrays("captions.npz")
        self._vectors = arrays["vectors"] * arrays["steps"][:, None]
        keys = arrays["keys"].tobytes().decode().split("\n")
        self._by_key = {key: at for at, key in enumerate(keys)}
        self._using: dict[str, list[int]] = defaultdict(list)
        for at, key in enumerate(keys):
            for word in key.split():
                self._using[word].append(at)
        self.everyday = frozenset(self._using)
        self._captions, self._starts = arrays["captions"].astype(np.intp), arrays["starts"].astype(np.intp)

    def __call__(self, text: str, vector: Floats) -> Affinity:
        similarities = np.einsum("ij,j->i", self._vectors, vector)
        named = self._by_concept(self._captions == self._by_key.get(caption_key(text), -1))
        # A bit for each word, so that one pass finds the words that a concept's captions use between them.
        words = [stem(word) for word in words_of(text) if word not in FILLER][:32]
        bits = np.zeros(len(similarities), np.uint32)
        for at, word in enumerate(words):
            bits[self._using.get(word, [])] |= 1 << at
        covered = np.bitwise_count(np.bitwise_or.reduceat(bits[self._captions], self._starts[::TIERS])) / max(
            len(words), 1
        )
        similarity = self._by_concept(similarities[self._captions])
        return Affinity(similarity, named, covered.astype(np.float32), float(similarities.max()))

    def _by_concept(self, scores: Floats | Mask) -> Floats:
        tiers = np.maximum.reduceat(scores, self._starts).reshape(-1, TIERS).T
        return np.maximum.accumulate(tiers, dtype=np.float32)


def caption_key(text: str) -> str:
    return " ".join(map(stem, words_of(text)))

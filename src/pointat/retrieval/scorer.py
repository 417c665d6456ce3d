"""The small learned functions that turn features into log-odds. `recipes/ranker` fits them."""

from dataclasses import dataclass

import numpy as np

from pointat.core.arrays import Floats
from pointat.runtime.models import load_arrays


@dataclass(frozen=True, slots=True)
class Scorer:
    """One hidden layer beside a linear path."""

    hidden: Floats
    bias: Floats
    output: Floats
    linear: Floats
    offset: Floats

    def __call__(self, features: Floats) -> Floats:
        return np.maximum(features @ self.hidden + self.bias, 0) @ self.output + features @ self.linear + self.offset


def load_scorers() -> dict[str, Scorer]:
    arrays = load_arrays("ranker.npz")
    names = {key.split(".")[0] for key in arrays}
    return {name: Scorer(*(arrays[f"{name}.{part}"] for part in Scorer.__slots__)) for name in names}


def sigmoid(logits: Floats) -> Floats:
    return np.asarray(0.5 + 0.5 * np.tanh(logits / 2), np.float32)

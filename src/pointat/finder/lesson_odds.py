"""How likely a recalled element is to be the one meant, from what its lesson and the ranker each make of it."""

import math
from functools import cache

from pointat.core.arrays import Floats, floats, sigmoid
from pointat.memory.learner import Recollection
from pointat.runtime.models import load_arrays

# Below this, the ranker has no opinion: a lesson is most often for what it cannot name.
_FAINTEST = 0.02


def log_odds(chance: float) -> float:
    chance = min(max(chance, 1e-4), 1 - 1e-4)
    return math.log(chance / (1 - chance))


def signs_of(recollection: Recollection, ranked: float) -> Floats:
    """`ranked` is the element's score without lessons."""
    gain = log_odds(max(ranked, _FAINTEST)) - log_odds(_FAINTEST)
    return floats([1, gain, recollection.difference, 1 - recollection.support])


def chance_of(recollection: Recollection, ranked: float) -> float:
    return float(sigmoid(signs_of(recollection, ranked) @ _weights()))


@cache
def _weights() -> Floats:
    return floats(load_arrays("lessons.npz")["weights"])

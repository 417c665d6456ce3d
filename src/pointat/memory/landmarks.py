"""Spatial context: whether a look-alike still has the neighbours that the element had."""

import numpy as np

from pointat.core.arrays import Floats
from pointat.memory.lesson import Landmark, Look
from pointat.memory.pictures import Picture
from pointat.memory.sightings import Present, Sighting

ANYWHERE = 1e6


def holds(mark: Landmark, sighting: Sighting, present: Present) -> bool:
    if mark.crop:
        return Picture(mark.crop, mark.size).lies_in(present.pixels, _placed(mark, sighting).tolist(), sighting.zoom)
    return any(present.digests[at] == mark.digest for at in _texts_in(mark, sighting, present))


def support(look: Look, sighting: Sighting, present: Present) -> float:
    """The share of its landmarks that are where they were."""
    return float(np.mean([holds(mark, sighting, present) for mark in look.landmarks] or [True]))


def is_level(mark: Landmark) -> bool:
    return -ANYWHERE < mark.window[1] < 0 < mark.window[3]


def has_its_row(look: Look, sighting: Sighting, present: Present) -> bool:
    level = (mark for mark in look.landmarks if mark.digest and is_level(mark))
    return all(holds(mark, sighting, present) for mark in level)


def familiarity(look: Look, present: Present) -> float:
    """The share of the texts that were around it that are anywhere on this screen."""
    digests = {mark.digest for mark in look.landmarks if mark.digest}
    return len(digests.intersection(present.digests)) / len(digests) if digests else 1.0


def has_required(look: Look, sighting: Sighting, present: Present) -> bool:
    return all(holds(mark, sighting, present) for mark in look.landmarks if mark.required)


def _placed(mark: Landmark, sighting: Sighting) -> Floats:
    return np.asarray(np.multiply(mark.window, sighting.zoom) + sighting.centre * 2, np.float32)


def _texts_in(mark: Landmark, sighting: Sighting, present: Present) -> list[int]:
    window = _placed(mark, sighting)
    inside = ((present.centres >= window[:2]) & (present.centres <= window[2:])).all(axis=1)
    return [int(at) for at in np.flatnonzero(inside)]

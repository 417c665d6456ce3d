"""What the detector is told of a screen, whether it was generated or crawled."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple, Self

import cv2
import numpy as np

from pointat.core.arrays import Floats, Pixels
from pointat.core.boxes import as_boxes, sizes
from pointat.core.vocabulary import STATES, TEXT_ROLES
from pointat.perception.detector import ATOMS, FRAMES, JOBS

KINDS = (*ATOMS, *FRAMES, "cover")
"""A cover, such as a menu, is no part. It only hides the frames under it."""
UNKNOWN = -100
Edges = Iterable[float]


@dataclass(frozen=True, slots=True)
class Part:
    """A tree seldom knows everything. What is left out is not learned from."""

    kind: str
    box: Edges
    roles: Collection[str] = TEXT_ROLES
    jobs: Collection[str] = ("none",)
    """Of these, as of its roles, any one will do."""
    states: Mapping[str, bool] = field(default_factory=dict)
    area: Edges | None = None
    """What takes the click."""
    share: float = np.nan
    """Where a slider's thumb is, from the left or the bottom."""
    layer: int = 0


class Traits(NamedTuple):
    """A row for each part. NaN is unknown."""

    kinds: np.ndarray
    roles: np.ndarray
    jobs: np.ndarray
    states: Floats
    margins: Floats
    shares: Floats

    def rows(self, which: np.ndarray) -> Self:
        return type(self)(*(each[which] for each in self))


@dataclass(frozen=True, slots=True)
class Screen:
    pixels: Pixels
    boxes: Floats
    """From the back to the front."""
    traits: Traits
    unknown: tuple[Floats, Floats]
    """The areas that may hold atoms that are not listed, and those that may hold frames."""

    @classmethod
    def of(
        cls, pixels: Pixels, scale: float, parts: list[Part], unknown: Iterable[Iterable[Edges]], number: int
    ) -> Self:
        # Perception shrinks a dense screen first. A few stay large, for when it misjudges the scale.
        zoom = 1.0 if scale < 1.4 else (1.0, 1.15, 1.3, min(scale, 2.0))[number % 4] / scale
        pixels = cv2.resize(pixels, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA)
        boxes = as_boxes(part.box for part in parts) * zoom
        areas = as_boxes(part.area or [np.nan] * 4 for part in parts) * zoom
        traits = Traits(
            np.array([KINDS.index(part.kind) for part in parts]),
            np.array([[role in part.roles for role in TEXT_ROLES] for part in parts]),
            np.array([[job in part.jobs for job in JOBS] for part in parts]),
            np.array([[part.states.get(state, np.nan) for state in STATES] for part in parts], np.float32),
            ((areas - boxes) * np.float32([-1, -1, 1, 1])).clip(0),
            np.array([part.share for part in parts], np.float32),
        )
        order = np.lexsort((-sizes(boxes).prod(axis=1), [part.layer for part in parts]))
        atoms, frames = (as_boxes(each) * zoom for each in unknown)
        return cls(pixels, boxes[order], traits.rows(order), (atoms, frames))

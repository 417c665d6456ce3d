"""One instruction on one screenshot, with its right answer."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from itertools import pairwise
from pathlib import Path
from random import Random
from typing import Any

from pointat.core.geometry import Box, Point

LABELS = ("category", "kind", "wording", "platform", "set", "app")
"""What scores can be broken down by."""

Polygon = tuple[tuple[float, float], ...]


@dataclass(frozen=True, slots=True)
class Sample:
    id: str
    image: Path
    instruction: str
    bbox: Box | None
    """None when the target is not on the screen."""
    also: tuple[Box, ...] = ()
    """Other boxes that are equally right."""
    kind: str | None = None
    wording: str | None = None
    platform: str | None = None
    set: str | None = None
    """The name of the folder that it was read from, or of the benchmark."""
    app: str | None = None
    categories: tuple[str, ...] = ()
    """The rows of a benchmark's own table that it counts in. They may overlap."""
    polygon: Polygon = ()
    """The target's outline, where `bbox` only bounds it."""

    @property
    def present(self) -> bool:
        return self.bbox is not None

    @property
    def boxes(self) -> tuple[Box, ...]:
        """Every right answer."""
        return () if self.bbox is None else (self.bbox, *self.also)

    def is_hit_by(self, point: Point) -> bool:
        return _encloses(self.polygon, point) if self.polygon else any(box.contains(point) for box in self.boxes)

    def iou(self, box: Box) -> float:
        """Intersection over union with the right answer that `box` fits best."""
        return max((_iou(box, answer) for answer in self.boxes), default=0.0)

    def groups(self, label: str) -> tuple[str, ...]:
        """The groups that it is in under one of `LABELS`."""
        return self.categories if label == "category" else tuple(filter(None, [getattr(self, label)]))

    def to_dict(self) -> dict[str, Any]:
        return asdict(self) | {"image": str(self.image)}


def some_screens(samples: Sequence[Sample], count: int | None, seed: int = 0) -> list[Sample]:
    """The samples of `count` screens drawn by lot, or of all. A larger draw with the same seed includes a smaller."""
    images = list(dict.fromkeys(sample.image for sample in samples))
    Random(seed).shuffle(images)
    drawn = set(images[:count])
    return [sample for sample in samples if sample.image in drawn]


def _encloses(polygon: Polygon, point: Point) -> bool:
    """By the even-odd rule: a ray to the right crosses the outline an odd number of times."""
    crossings = sum(
        (y1 > point.y) != (y2 > point.y) and point.x < x1 + (x2 - x1) * (point.y - y1) / (y2 - y1)
        for (x1, y1), (x2, y2) in pairwise((*polygon, polygon[0]))
    )
    return crossings % 2 == 1


def _iou(first: Box, second: Box) -> float:
    overlap = Box(*map(max, first[:2], second[:2]), *map(min, first[2:], second[2:]))
    shared = max(overlap.width, 0) * max(overlap.height, 0)
    return shared / (first.width * first.height + second.width * second.height - shared)

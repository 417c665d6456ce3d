"""One instruction on one screenshot, with its right answer."""

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from pointat.core.geometry import Box, Point

LABELS = ("kind", "wording", "platform", "set", "app")
"""The fields of a sample that scores can be broken down by."""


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
    """The name of the folder that it was read from."""
    app: str | None = None

    @property
    def present(self) -> bool:
        return self.bbox is not None

    @property
    def boxes(self) -> tuple[Box, ...]:
        """Every right answer."""
        return () if self.bbox is None else (self.bbox, *self.also)

    def is_hit_by(self, point: Point) -> bool:
        return any(box.contains(point) for box in self.boxes)

    def to_dict(self) -> dict[str, Any]:
        return asdict(self) | {"image": str(self.image)}

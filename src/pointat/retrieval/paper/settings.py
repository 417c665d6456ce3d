"""The parts and constants of the `paper` profile."""

import math
import os
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, TypeAlias, get_args

from pointat.core.errors import InputError

if TYPE_CHECKING:
    from pointat.core.arrays import Pixels

Fusion = Literal["max", "mean", "vision", "text"]
Proposals = Literal["contours", "sam"]
Location: TypeAlias = str | os.PathLike[str]
Reader: TypeAlias = Callable[["Pixels"], Iterable[tuple[Sequence[float], str]]]
"""Takes an RGB screenshot, and gives each piece of its text in reading order: ((left, top, right, bottom), text)."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Paper:
    """The `paper` profile with other settings. A model is a name on the Hugging Face hub, or a folder.

    >>> Finder(profile=Paper(encoder="openai/clip-vit-base-patch32", fusion="mean"), device="cuda")
    """

    encoder: Location = "google/siglip-base-patch16-224"
    """A CLIP or SigLIP model."""
    text_encoder: Location = "sentence-transformers/all-MiniLM-L6-v2"
    """A sentence encoder whose token vectors are averaged."""
    reader: Reader | None = None
    """In place of RapidOCR."""
    fusion: Fusion = "max"
    proposals: Proposals = "contours"
    sam: Location = "facebook/sam-vit-base"
    sam_grid: int = 32
    """SAM is prompted with this many points each way."""
    max_regions: int = 1000
    calibration: Location | None = None
    """A file from `pointat calibrate`."""
    neighbours: int = 5
    context_weight: float = 0.15
    experiences: int = 5
    memory_weight: float = 0.1
    gamma: float = 60.0
    cache: Location | None = None
    """A file that keeps the models' outputs from one run to the next."""

    def __post_init__(self) -> None:
        for name, choices in (("fusion", get_args(Fusion)), ("proposals", get_args(Proposals))):
            self._require(name, getattr(self, name) in choices, f"one of {', '.join(choices)}")
        for name in ("sam_grid", "max_regions", "neighbours", "experiences"):
            value = getattr(self, name)
            self._require(name, isinstance(value, int) and value >= 1, "a whole number of at least 1")
        for name in ("context_weight", "memory_weight", "gamma"):
            value = getattr(self, name)
            self._require(name, isinstance(value, int | float) and 0 <= value < math.inf, "a number of at least 0")
        for name in ("encoder", "text_encoder", "sam", "calibration", "cache"):
            value = getattr(self, name)
            unset = value is None and name in ("calibration", "cache")
            self._require(name, unset or (isinstance(value, str | os.PathLike) and bool(value)), "a name or a path")
        self._require("reader", self.reader is None or callable(self.reader), "a function, given in Python")

    def _require(self, name: str, holds: bool, wanted: str) -> None:
        if not holds:
            raise InputError(f"{name} must be {wanted}, not {getattr(self, name)!r}")

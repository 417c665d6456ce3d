"""What the heads and the trainer need of a backbone."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol

from torch import Tensor

from pointat.core.screenshot import ImageSource
from pointat.grounders.attention.grids import Grid


@dataclass(frozen=True, slots=True)
class ScreenTokens:
    """A screenshot as tokens, which know nothing of any instruction."""

    image: ImageSource
    vectors: Tensor  # (tokens, token width)
    boxes: Tensor  # (tokens, 4), in pixels
    grid: Grid | None
    """None when the tokens are elements. The last of those stands for "not there", and has no box."""
    kept: Mapping[str, Tensor] = field(default_factory=dict)
    """Whatever else the backbone needs in order to be asked about this screenshot."""


@dataclass(frozen=True, slots=True)
class InstructionTokens:
    """A row for each instruction."""

    anchors: Tensor  # (instructions, anchor width)
    prior: Tensor | None = None  # (instructions, tokens)
    """The backbone's own map, as logarithms. A head's scores are added to it."""
    language_loss: Tensor | None = None  # (instructions,)


class FeatureSource(Protocol):
    """A backbone, or a cache of one."""

    def see(self, image: ImageSource) -> ScreenTokens: ...

    def ask(self, seen: ScreenTokens, instructions: Sequence[str], *, language_loss: bool = False) -> InstructionTokens:
        """No instruction can read another."""
        ...


class Backbone(FeatureSource, Protocol):
    def fingerprints(self) -> tuple[str, str]:
        """All that `see` depends on, and all else that `ask` does. They hold only while the backbone is frozen."""
        ...

    def save(self, folder: Path) -> None: ...


def row_major(tiles: Tensor, rows: int, columns: int) -> Tensor:
    """(tiles, patches of a tile, width) as (patches of the screen, width). A global image is left out."""
    side = math.isqrt(tiles.shape[1])
    return tiles[: rows * columns].reshape(rows, columns, side, side, -1).transpose(1, 2).flatten(0, 3)

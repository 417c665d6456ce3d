"""What the heads and the trainer need of a backbone."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol

from torch import Tensor

from pointat.attention.grids import Grid
from pointat.core.screenshot import ImageSource


@dataclass(frozen=True, slots=True)
class Seen:
    """A screenshot as tokens, which know nothing of any instruction."""

    image: ImageSource
    vectors: Tensor  # (tokens, token width)
    boxes: Tensor  # (tokens, 4), in pixels
    grid: Grid | None
    """None when the tokens are elements. The last of those stands for "not there", and has no box."""
    kept: Mapping[str, Tensor] = field(default_factory=dict)
    """Whatever else the backbone needs in order to be asked about this screenshot."""


@dataclass(frozen=True, slots=True)
class Asked:
    """A row for each instruction."""

    anchors: Tensor  # (instructions, anchor width)
    prior: Tensor | None = None  # (instructions, tokens)
    """The backbone's own map, as logarithms. A head's scores are added to it."""
    language_loss: Tensor | None = None  # (instructions,)


class Eyes(Protocol):
    """A backbone, or a cache of one."""

    def see(self, image: ImageSource) -> Seen: ...

    def ask(self, seen: Seen, instructions: Sequence[str], *, language_loss: bool = False) -> Asked:
        """No instruction can read another."""
        ...


class Backbone(Eyes, Protocol):
    def fingerprints(self) -> tuple[str, str]:
        """All that `see` depends on, and all else that `ask` does. They hold only while the backbone is frozen."""
        ...

    def save(self, folder: Path) -> None: ...

"""A checkpoint's folder as a grounder."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Protocol, runtime_checkable

from pointat.attention.manifest import Manifest
from pointat.attention.maps import AttentionMap
from pointat.attention.regions.grounder import RegionsGrounder
from pointat.core.errors import InputError, ModelError
from pointat.core.grounder import Grounder


@runtime_checkable
class Attends(Protocol):
    """The view of a checkpoint."""

    def attend(self, words: str) -> AttentionMap: ...


def load_grounder(
    checkpoint: str | os.PathLike[str], threads: int | None = None, device: str = "cpu", zoom: float | None = None
) -> Grounder:
    """A `regions` checkpoint points at whole elements on the CPU, whatever `device` and `zoom` are."""
    if not isinstance(checkpoint, str | os.PathLike):
        raise InputError(f"a checkpoint is the path of its folder, not {type(checkpoint).__name__}")
    folder = Path(checkpoint)
    manifest = Manifest.read(folder) if zoom is None else replace(Manifest.read(folder), zoom=zoom)
    if manifest.backbone == "regions":
        return RegionsGrounder(folder, manifest, threads)
    with needing_torch():
        from pointat.attention.patches import PatchGrounder
    return PatchGrounder(folder, manifest, threads, device)


@contextmanager
def needing_torch() -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError as error:
        raise ModelError(
            f"""{error.name} is not installed: run pip install ".[train]" in pointat's folder"""
        ) from error

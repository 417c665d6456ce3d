"""A checkpoint's folder as a grounder."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Protocol, runtime_checkable

from pointat.attention.manifest import MAX_ZOOM, Manifest
from pointat.attention.maps import AttentionMap
from pointat.attention.regions.grounder import RegionsGrounder
from pointat.core.errors import InputError, ModelError
from pointat.core.geometry import Box
from pointat.core.grounder import Grounder


@runtime_checkable
class Attends(Protocol):
    """The view of a checkpoint."""

    def attend(self, words: str, region: Box | None = None) -> AttentionMap: ...


def load_grounder(
    checkpoint: str | os.PathLike[str], threads: int | None = None, device: str = "cpu", zoom: float | None = None
) -> Grounder:
    if not isinstance(checkpoint, str | os.PathLike):
        raise InputError(f"a checkpoint is the path of its folder, not {type(checkpoint).__name__}")
    if zoom is not None and zoom != 0 and not 1 <= zoom <= MAX_ZOOM:
        raise InputError(f"zoom is from 1 to {MAX_ZOOM}, or 0 for one look, not {zoom}")
    folder = Path(checkpoint)
    manifest = Manifest.read(folder)
    if manifest.backbone == "regions":
        if zoom:
            raise InputError("a regions checkpoint points at whole elements, so it has no use for zoom")
        return RegionsGrounder(folder, manifest, threads)
    with needing_torch():
        from pointat.attention.patches import PatchGrounder
    return PatchGrounder(folder, manifest if zoom is None else replace(manifest, zoom=zoom), threads, device)


@contextmanager
def needing_torch() -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError as error:
        raise ModelError(
            f"""{error.name} is not installed: run pip install ".[train]" in pointat's folder"""
        ) from error

"""`pointat.json`: what a checkpoint is, and how to ask it."""

import json
from dataclasses import asdict, dataclass, fields
from pathlib import Path
from typing import Any, Literal, Self, get_args, get_origin

from pointat.core.errors import InputError, ModelError

NAME = "pointat.json"
VERSION = 1
_MAX_ZOOM = 8

Head = Literal["actor", "aima"]


@dataclass(frozen=True, slots=True)
class Manifest:
    """Every field has a default, so a few lines put beside a published checkpoint are a whole manifest."""

    backbone: Literal["regions", "vlm"] = "vlm"
    head: Head | None = None
    """None leaves it to the weights."""
    prior: bool = False
    """`regions` adds its scores to the default grounder's."""
    system_prompt: str | None = None
    stub: str | None = None
    """The start of SmolVLM's answer, whose last token is the anchor."""
    max_pixels: int = 5_760_000
    zoom: float = 0.0
    """How much a second look enlarges the place of the first. 0 is one look."""
    positions: bool = False
    """Each patch is told where on the screen it is."""
    fine: bool = False
    """SmolVLM's patches are taken before its pixel shuffle."""

    def __post_init__(self) -> None:
        if self.zoom != 0 and not 1 <= self.zoom <= _MAX_ZOOM:
            raise InputError(f"zoom is from 1 to {_MAX_ZOOM}, or 0 for one look, not {self.zoom}")

    @classmethod
    def read(cls, folder: Path) -> Self:
        path = folder / NAME
        if not path.is_file():
            if (folder / "config.json").is_file():
                return cls()
            if not folder.is_dir():
                raise ModelError(f"the checkpoint {str(folder)!r} is not a folder")
            raise ModelError(
                f"{str(folder)!r} has no {NAME} or config.json: it is no checkpoint, or its training is unfinished"
            )
        stored = read_json(path)
        if (version := stored.pop("version", None)) != VERSION:
            newer = isinstance(version, int) and version > VERSION
            remedy = "upgrade pointat" if newer else f'it needs "version": {VERSION}'
            raise ModelError(f"{str(path)!r} is of version {json.dumps(version)}: {remedy}")
        types = {field.name: field.type for field in fields(cls)}
        for key, value in stored.items():
            if key not in types:
                raise ModelError(f"{str(path)!r} has the unknown key {key!r}: choose from {', '.join(types)}")
            if not _is_a(value, types[key]):
                raise ModelError(f"{str(path)!r}: {key} cannot be {json.dumps(value)}")
        try:
            return cls(**stored)
        except InputError as error:
            raise ModelError(f"{str(path)!r}: {error}") from None

    def write(self, folder: Path) -> None:
        partial = folder / f"{NAME}.partial"
        partial.write_text(json.dumps({"version": VERSION} | asdict(self), indent=2) + "\n", encoding="utf-8")
        partial.replace(folder / NAME)


def read_json(path: Path) -> dict[str, Any]:
    try:
        stored = json.loads(path.read_text(encoding="utf-8-sig"))
    except (OSError, ValueError) as error:
        raise ModelError(f"{str(path)!r} cannot be read: {error}") from error
    if not isinstance(stored, dict):
        raise ModelError(f"{str(path)!r} must hold one JSON object")
    return stored


def _is_a(value: object, kind: Any) -> bool:
    if get_origin(kind) is Literal:
        return value in get_args(kind)
    if get_args(kind):
        return any(_is_a(value, each) for each in get_args(kind))
    if kind in (int, float):
        return type(value) in (int, kind) and isinstance(value, int | float) and 0 <= value < float("inf")
    return type(value) is kind

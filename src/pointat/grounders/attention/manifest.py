"""`pointat.json`: what a checkpoint is, and how to ask it."""

import json
from dataclasses import asdict, dataclass, field, fields
from pathlib import Path
from typing import Any, Literal, Self

from pointat.core.errors import InputError, ModelError
from pointat.core.file_kinds import MANIFEST
from pointat.core.files import write_file
from pointat.core.validation import check_fields

NAME = "pointat.json"
VERSION = 2
"""Version 1 lacks only fields whose defaults are what it did."""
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
    every_picture: bool = False
    """`regions` is shown the picture of every small element, and not only of icons."""
    taught: bool = False
    """`regions` keeps the vectors of the instructions that it learned from."""
    system_prompt: str | None = None
    stub: str | None = None
    """The start of SmolVLM's answer, whose last token is the anchor."""
    max_pixels: int = field(default=5_760_000, metadata={"ge": 0})
    zoom: float = 0.0
    """How much a second look enlarges the place of the first. 0 is one look."""
    positions: bool = False
    """Each patch is told where on the screen it is."""
    fine: bool = False
    """SmolVLM's patches are taken before its pixel shuffle."""

    def __post_init__(self) -> None:
        check_fields(self)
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
        if (version := stored.pop("version", None)) not in range(1, VERSION + 1):
            newer = isinstance(version, int) and version > VERSION
            remedy = "upgrade pointat" if newer else f'it needs "version": {VERSION}'
            raise ModelError(f"{str(path)!r} is of version {json.dumps(version)}: {remedy}")
        keys = [each.name for each in fields(cls)]
        if unknown := [key for key in stored if key not in keys]:
            raise ModelError(f"{str(path)!r} has the unknown key {unknown[0]!r}: choose from {', '.join(keys)}")
        try:
            return cls(**stored)
        except InputError as error:
            raise ModelError(f"{str(path)!r}: {error}") from None

    def write(self, folder: Path) -> None:
        text = json.dumps({"version": VERSION} | asdict(self), indent=2) + "\n"
        write_file(folder / NAME, text.encode(), MANIFEST)


def read_json(path: Path) -> dict[str, Any]:
    try:
        stored = json.loads(path.read_text(encoding="utf-8-sig"))
    except (OSError, ValueError) as error:
        raise ModelError(f"{str(path)!r} cannot be read: {error}") from error
    if not isinstance(stored, dict):
        raise ModelError(f"{str(path)!r} must hold one JSON object")
    return stored

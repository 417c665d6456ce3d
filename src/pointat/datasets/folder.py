"""Reads a folder that holds a samples.jsonl, or a folder of such folders."""

import json
import os
from pathlib import Path
from typing import Any

from pointat.core.errors import InputError
from pointat.core.geometry import Box
from pointat.datasets.sample import Sample

INDEX_NAME = "samples.jsonl"

_MAX_COORDINATE = 2**31


def read_dataset(path: str | os.PathLike[str]) -> list[Sample]:
    """Return every sample in file order, or raise `InputError` for the first bad row or for missing images.

    `path` is a folder with a samples.jsonl, a folder whose subfolders have one each, or a .jsonl file itself.
    """
    dataset = Path(path)
    try:
        samples = [sample for index in _find_indexes(dataset) for sample in _read_index(index)]
        missing = [image for image in dict.fromkeys(sample.image for sample in samples) if not image.is_file()]
    except OSError as error:
        raise InputError(f"{error.filename!r} cannot be read: {error.strerror}") from error
    if not samples:
        raise InputError(f"{str(dataset)!r} has no samples")
    if missing:
        others = f", and so are {len(missing) - 1} more" if len(missing) > 1 else ""
        raise InputError(f"the image {str(missing[0])!r} is missing{others}")
    return samples


def _find_indexes(dataset: Path) -> list[Path]:
    if not dataset.exists():
        raise InputError(f"{str(dataset)!r} does not exist")
    if dataset.is_file() and dataset.suffix == ".jsonl":
        return [dataset]
    if (dataset / INDEX_NAME).is_file():
        return [dataset / INDEX_NAME]
    if indexes := sorted(dataset.glob(f"*/{INDEX_NAME}")):
        return indexes
    raise InputError(f"{str(dataset)!r} is not a dataset: there is no {INDEX_NAME} in it or in its subfolders")


def _read_index(index: Path) -> list[Sample]:
    try:
        text = index.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise InputError(f"{str(index)!r} is not UTF-8 text; save it as UTF-8") from None
    # Not resolve(): a set that is linked into a dataset goes by the link's name.
    set_name = Path(os.path.abspath(index)).parent.name  # noqa: PTH100
    samples: list[Sample] = []
    # Not splitlines(), which also breaks at separators that a JSON string may hold.
    for number, line in enumerate(text.split("\n"), start=1):
        if line.strip():
            try:
                samples.append(_parse_row(line, index.parent, set_name, ordinal=len(samples) + 1))
            except InputError as error:
                raise InputError(f"{str(index)!r}, line {number}: {error}") from None
    return samples


def _parse_row(line: str, folder: Path, set_name: str, ordinal: int) -> Sample:
    try:
        row = json.loads(line)
    except json.JSONDecodeError as error:
        raise InputError(f"not valid JSON at column {error.colno} ({error.msg}); write one object a line") from None
    if not isinstance(row, dict):
        raise InputError("each line must be one JSON object")
    image, instruction = _required_text(row, "image"), _required_text(row, "instruction")
    bbox, also = _answers(row)
    return Sample(
        id=_optional_text(row, "id") or f"{set_name}-{ordinal}",
        image=folder / image,
        instruction=instruction,
        bbox=bbox,
        also=also,
        kind=_optional_text(row, "kind"),
        wording=_optional_text(row, "wording"),
        platform=_optional_text(row, "platform"),
        set=set_name,
        app=_optional_text(row, "app"),
    )


def _required_text(row: dict[str, Any], key: str) -> str:
    if key not in row:
        raise InputError(f'"{key}" is missing')
    value = row[key]
    if not isinstance(value, str) or not value.strip():
        raise InputError(f'"{key}" must be text that is not empty, not {_quoted(value)}')
    return value


def _optional_text(row: dict[str, Any], key: str) -> str | None:
    value = row.get(key)
    if value is None:
        return None
    if type(value) not in (str, int):
        raise InputError(f'"{key}" must be text, not {_quoted(value)}')
    return str(value).strip() or None


def _answers(row: dict[str, Any]) -> tuple[Box | None, tuple[Box, ...]]:
    # A misspelt key must not turn every target into an absent one.
    if "bbox" not in row:
        raise InputError('"bbox" is missing; write null for a target that is not on the screen')
    also = row.get("also") or []
    if not isinstance(also, list) or not all(isinstance(box, list) for box in also):
        raise InputError(f'"also" must be a list of boxes, not {_quoted(also)}')
    if row["bbox"] is None:
        if also:
            raise InputError('"also" has boxes, but a null "bbox" says that the target is not on the screen')
        return None, ()
    return _box(row["bbox"], '"bbox"'), tuple(_box(box, 'each box in "also"') for box in also)


def _box(value: Any, name: str) -> Box:
    if isinstance(value, list) and len(value) == 4 and all(map(_is_coordinate, value)):
        left, top, right, bottom = value
        # A box under a pixel is a sign of fractions of the screen, or of a width and a height.
        if right - left >= 1 and bottom - top >= 1:
            return Box.around(left, top, right, bottom)
    raise InputError(f"{name} must be [left, top, right, bottom] in pixels, not {_quoted(value)}")


def _is_coordinate(value: Any) -> bool:
    return type(value) in (int, float) and abs(value) < _MAX_COORDINATE  # False for NaN too.


def _quoted(value: Any) -> str:
    text = json.dumps(value)
    return text if len(text) <= 60 else f"{text[:57]}..."

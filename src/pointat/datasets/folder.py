"""Reads a folder that holds a samples.jsonl, a folder of such folders, or a public benchmark."""

import os
from functools import partial
from pathlib import Path
from typing import Any

from pointat.core.errors import InputError
from pointat.core.geometry import Box
from pointat.datasets.osworld import read_osworld_g
from pointat.datasets.rows import Row, are_coordinates, optional_text, quoted, read_lines, required_text
from pointat.datasets.sample import Sample
from pointat.datasets.screenspot import read_screenspot_pro, read_screenspot_v2

INDEX_NAME = "samples.jsonl"


def read_dataset(path: str | os.PathLike[str]) -> list[Sample]:
    """Return every sample in file order, or raise `InputError` for the first bad row or for missing images.

    `path` is a folder with a samples.jsonl, a folder whose subfolders have one each, or a .jsonl file itself. Or it is
    the folder of ScreenSpot-v2, ScreenSpot-Pro or OSWorld-G, or one of their files of instructions.
    """
    dataset = Path(path)
    try:
        samples = _read(dataset)
        missing = [image for image in dict.fromkeys(sample.image for sample in samples) if not image.is_file()]
    except OSError as error:
        raise InputError(f"{error.filename!r} cannot be read: {error.strerror}") from error
    if not samples:
        raise InputError(f"{str(dataset)!r} has no samples")
    if missing:
        others = f", and so are {len(missing) - 1} more" if len(missing) > 1 else ""
        raise InputError(f"the image {str(missing[0])!r} is missing{others}")
    return samples


def _read(dataset: Path) -> list[Sample]:
    if not dataset.exists():
        raise InputError(f"{str(dataset)!r} does not exist")
    # Each gives None unless the path is of its format.
    for read in (_read_own, read_screenspot_v2, read_screenspot_pro, read_osworld_g):
        if (samples := read(dataset)) is not None:
            return samples
    raise InputError(
        f"{str(dataset)!r} is not a dataset: there is no {INDEX_NAME} in it or in its subfolders, "
        "and it is not ScreenSpot-v2, ScreenSpot-Pro or OSWorld-G"
    )


def _read_own(dataset: Path) -> list[Sample] | None:
    if dataset.is_file() and dataset.suffix == ".jsonl":
        indexes = [dataset]
    elif (dataset / INDEX_NAME).is_file():
        indexes = [dataset / INDEX_NAME]
    elif not (indexes := sorted(dataset.glob(f"*/{INDEX_NAME}"))):
        return None
    return [sample for index in indexes for sample in read_lines(index, partial(_sample, index))]


def _sample(index: Path, row: Row, ordinal: int) -> Sample:
    # Not resolve(): a set that is linked into a dataset goes by the link's name.
    set_name = Path(os.path.abspath(index)).parent.name  # noqa: PTH100
    image, instruction = required_text(row, "image"), required_text(row, "instruction")
    bbox, also = _answers(row)
    return Sample(
        id=optional_text(row, "id") or f"{set_name}-{ordinal}",
        image=index.parent / image,
        instruction=instruction,
        bbox=bbox,
        also=also,
        kind=optional_text(row, "kind"),
        wording=optional_text(row, "wording"),
        platform=optional_text(row, "platform"),
        set=set_name,
        app=optional_text(row, "app"),
        categories=_categories(row),
    )


def _categories(row: Row) -> tuple[str, ...]:
    names = row.get("categories") or []
    if not isinstance(names, list) or not all(isinstance(name, str) for name in names):
        raise InputError(f'"categories" must be a list of names, not {quoted(names)}')
    return tuple(dict.fromkeys(names))


def _answers(row: Row) -> tuple[Box | None, tuple[Box, ...]]:
    # A misspelt key must not turn every target into an absent one.
    if "bbox" not in row:
        raise InputError('"bbox" is missing; write null for a target that is not on the screen')
    also = row.get("also") or []
    if not isinstance(also, list) or not all(isinstance(box, list) for box in also):
        raise InputError(f'"also" must be a list of boxes, not {quoted(also)}')
    if row["bbox"] is None:
        if also:
            raise InputError('"also" has boxes, but a null "bbox" says that the target is not on the screen')
        return None, ()
    return _box(row["bbox"], '"bbox"'), tuple(_box(box, 'each box in "also"') for box in also)


def _box(value: Any, name: str) -> Box:
    if are_coordinates(value) and len(value) == 4:
        left, top, right, bottom = value
        # A box under a pixel is a sign of fractions of the screen, or of a width and a height.
        if right - left >= 1 and bottom - top >= 1:
            return Box.around(left, top, right, bottom)
    raise InputError(f"{name} must be [left, top, right, bottom] in pixels, not {quoted(value)}")

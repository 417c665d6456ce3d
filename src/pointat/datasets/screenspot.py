"""ScreenSpot-v2 in its three dialects, and ScreenSpot-Pro."""

import hashlib
import io
from functools import partial
from pathlib import Path

from pointat.core.errors import InputError
from pointat.core.geometry import Box
from pointat.datasets.cache import cache_folder
from pointat.datasets.rows import Row, located, optional_text, quoted, read_array, required, required_text
from pointat.datasets.sample import Sample
from pointat.datasets.targets import CORNERS, SIZED, closed_box, edges_in

_V2_FILES = "screenspot_*_v2.json"
_SOURCES = {"mobile": ("ios", "android"), "desktop": ("windows", "macos"), "web": ("gitlab", "shop", "forum", "tool")}
_PLATFORMS = {source: platform for platform, sources in _SOURCES.items() for source in sources}


def read_screenspot_v2(path: Path) -> list[Sample] | None:
    if files := _files(path, _V2_FILES):
        return [sample for file in files for sample in read_array(file, partial(_v2_sample, file))]
    if files := _files(path, "*.parquet") or _files(path / "data", "*.parquet"):
        return [sample for file in files for sample in _read_parquet(file)]
    return None


def read_screenspot_pro(path: Path) -> list[Sample] | None:
    files = _files(path if path.is_file() else path / "annotations", "annotations/*.json")
    if not files:
        return None
    # Some tools add an all.json that repeats the others.
    samples = (sample for file in files for sample in read_array(file, partial(_pro_sample, file)))
    return list({sample.id: sample for sample in samples}.values())


def _files(path: Path, pattern: str) -> list[Path]:
    """The path itself if it fits the pattern, or else the files in it that do."""
    files = sorted(path.iterdir()) if path.is_dir() else [path] if path.is_file() else []
    # An archive made on macOS has a hidden twin of every file.
    return [file for file in files if file.absolute().match(pattern) and not file.name.startswith(".")]


def _v2_sample(file: Path, row: Row, ordinal: int) -> Sample:
    image = file.parent / "screenspotv2_image" / required_text(row, "img_filename")
    # GUI-Actor's copy has the same file names and another kind of box.
    box = closed_box(*edges_in(row, "bbox", CORNERS if "img_size" in row else SIZED))
    return _v2_labelled(row, f"{file.stem}-{ordinal}", image, box, file.stem.split("_")[1])


def _v2_labelled(row: Row, name: str, image: Path, box: Box, usual_platform: str) -> Sample:
    kind = required_text(row, "ui_type" if "ui_type" in row else "data_type")
    source = optional_text(row, "data_source")
    platform = _PLATFORMS.get(source or "", usual_platform)
    return Sample(
        id=name,
        image=image,
        instruction=required_text(row, "instruction"),
        bbox=box,
        kind=kind,
        platform=platform,
        set="ScreenSpot-v2",
        app=source,
        categories=(f"{platform} {kind}",),
    )


def _read_parquet(file: Path) -> list[Sample]:
    """The hub's copy, whose boxes are shares of the image. Its images are unpacked into the user's cache."""
    try:
        from pyarrow import ArrowException, parquet
    except ModuleNotFoundError as error:
        raise InputError(f"{str(file)!r} needs pyarrow: run pip install pyarrow") from error
    samples: list[Sample] = []
    try:
        for batch in parquet.ParquetFile(file).iter_batches(32):
            for row in batch.to_pylist():
                with located(file, f"row {len(samples) + 1}"):
                    samples.append(_hub_sample(row, f"{file.stem}-{len(samples) + 1}"))
    except ArrowException as error:
        raise InputError(f"{str(file)!r} is not a whole Parquet file") from error
    return samples


def _hub_sample(row: Row, name: str) -> Sample:
    from PIL import Image

    left, top, right, bottom = edges_in(row, "bbox", CORNERS)
    if max(right, bottom) > 2:
        raise InputError(f'"bbox" must be in shares of the image, not {quoted(row["bbox"])}')
    try:
        data = required(row, "image")["bytes"]
        width, height = Image.open(io.BytesIO(data)).size
    except (TypeError, KeyError, OSError, Image.DecompressionBombError):
        raise InputError('"image" must hold the bytes of a screenshot') from None
    image = cache_folder() / "screenspot" / hashlib.sha256(data).hexdigest()[:32]
    if not image.is_file() or image.stat().st_size != len(data):
        image.parent.mkdir(parents=True, exist_ok=True)
        image.write_bytes(data)
    box = closed_box(left * width, top * height, right * width, bottom * height)
    return _v2_labelled(row, name, image, box, "other")


def _pro_sample(file: Path, row: Row, ordinal: int) -> Sample:
    kind, group = required_text(row, "ui_type"), required_text(row, "group")
    return Sample(
        id=optional_text(row, "id") or f"{file.stem}-{ordinal}",
        image=file.absolute().parent.parent / "images" / required_text(row, "img_filename"),
        instruction=required_text(row, "instruction"),
        bbox=closed_box(*edges_in(row, "bbox", CORNERS)),
        kind=kind,
        platform=optional_text(row, "platform"),
        set="ScreenSpot-Pro",
        app=optional_text(row, "application"),
        categories=(group, f"{group} {kind}"),
    )

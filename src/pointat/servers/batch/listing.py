"""Which files a batch is to parse."""

import os
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from pointat.core.errors import InputError

_SUFFIXES = (".png", ".jpg", ".jpeg", ".webp", ".bmp")


def list_images(names: Iterable[str], report: Callable[[str], None]) -> Iterator[str]:
    """Each file as it was named, and the images in each folder. A folder that cannot be read is reported."""
    for name in names:
        if not Path(name).is_dir():
            yield name
        elif images := list(_images_under(name, report)):
            yield from images
        else:
            raise InputError(f"the folder {name!r} holds no PNG, JPEG, WebP or BMP file")


def _images_under(top: str, report: Callable[[str], None]) -> Iterator[str]:
    def unreadable(error: OSError) -> None:
        report(f"{error.filename!r} cannot be read: {error.strerror}")

    # Hidden names are caches, and the "._" files that macOS leaves beside each picture.
    for folder, folders, files in os.walk(top, onerror=unreadable):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        for name in sorted(files):
            if name.lower().endswith(_SUFFIXES) and not name.startswith("."):
                yield os.fspath(Path(folder, name))

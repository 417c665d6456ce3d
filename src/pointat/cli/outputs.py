"""Writes pictures and pages, and checks that they can be written before any work is done."""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING

from pointat.core.errors import InputError

if TYPE_CHECKING:
    from PIL import Image

PICTURE_SUFFIXES = (".png", ".jpg", ".jpeg", ".webp", ".bmp")
PAGE_SUFFIXES = (".html", ".htm")


def check_outputs(paths: Iterable[Path], suffixes: Sequence[str], *, inputs: Iterable[Path]) -> None:
    """Raise `InputError` unless each path has one of `suffixes`, is none of `inputs` and can be written."""
    protected = set(map(_identity, inputs))
    for path in paths:
        if path.suffix.lower() not in suffixes:
            raise InputError(f"cannot write {str(path)!r}: its name must end in {_either(suffixes)}")
        if _identity(path) in protected:
            raise InputError(f"will not write {str(path)!r}: it is an input")
        with _writing(path):
            existed = os.path.lexists(path)
            path.open("ab").close()  # Appending nothing leaves an earlier result as it was.
            if not existed:
                path.unlink()


def plan_pictures(out: Path, images: Sequence[Path]) -> list[Path]:
    """Where each image's marked picture goes: `out` itself if it names a picture, or else a file in that folder."""
    with _writing(out):
        if out.suffix and not out.is_dir() and len(images) == 1:
            pictures = [out]
        elif out.is_file() or (out.suffix.lower() in PICTURE_SUFFIXES and not out.is_dir()):
            raise InputError(f"--out must be a folder, or a picture for one image, not {str(out)!r}")
        else:
            out.mkdir(parents=True, exist_ok=True)
            pictures = [out / name for name in _distinct_names(images)]
    check_outputs(pictures, PICTURE_SUFFIXES, inputs=images)
    return pictures


def save_picture(picture: "Image.Image", path: Path) -> None:
    with _writing(path):
        picture.save(path, quality=92)


def save_page(page: str, path: Path) -> None:
    with _writing(path):
        path.write_text(page, encoding="utf-8", errors="replace")  # A file name may hold bytes that are not text.


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    """Report a failure to write `path` as an `InputError`."""
    try:
        yield
    except OSError as error:
        reason = "its folder does not exist" if isinstance(error, FileNotFoundError) else error.strerror or error
        raise InputError(f"cannot write {str(path)!r}: {reason}") from error


def _distinct_names(images: Sequence[Path]) -> Iterator[str]:
    taken: set[str] = set()
    for image in images:
        stems = (image.stem if number == 1 else f"{image.stem}-{number}" for number in count(1))
        stem = next(stem for stem in stems if stem.casefold() not in taken)  # Some file systems ignore case.
        taken.add(stem.casefold())
        yield f"{stem}.marked.png"


def _identity(path: Path) -> tuple[int, int] | Path:
    """The same value for every name of one file, links included."""
    with suppress(OSError):
        status = path.stat()
        return status.st_dev, status.st_ino
    return path.absolute()


def _either(choices: Sequence[str]) -> str:
    return f"{', '.join(choices[:-1])} or {choices[-1]}"

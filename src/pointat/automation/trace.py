"""A record of each step, as one HTML page or as a dataset."""

import base64
import io
import json
import os
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
import xxhash
from jinja2 import Environment, PackageLoader, StrictUndefined
from PIL import Image

from pointat.automation.secrets import Secrets
from pointat.automation.steps import Step
from pointat.core.arrays import Pixels
from pointat.core.screenshot import load_screenshot
from pointat.datasets.folder import INDEX_NAME
from pointat.finder import Finder

_MAX_WEBP_SIDE = 16_000


@dataclass(frozen=True, slots=True)
class _Frame:
    name: str
    width: int
    height: int
    png: bytes
    secrets: Secrets
    """As seen from this frame's corner."""


class Trace:
    """Secrets are taken out when it is written, so one typed late is also gone from the steps before."""

    def __init__(self, finder: Finder, secrets: Secrets) -> None:
        self._finder, self._secrets = finder, secrets
        self._frames: dict[str, _Frame] = {}
        self._entries: list[tuple[Step, _Frame | None]] = []

    def __len__(self) -> int:
        return len(self._entries)

    def add(self, step: Step, secrets: Secrets) -> None:
        self._entries.append((step, None if step.pixels is None else self._frame(step.pixels, secrets)))

    def save(self, path: str | os.PathLike[str], *, title: str = "Trace") -> Path:
        """Write a page that needs no other file, no network and no script."""
        environment = Environment(
            loader=PackageLoader("pointat.automation"),
            autoescape=True,
            undefined=StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
        )
        environment.filters["written"] = lambda text: self._secrets.without(str(text))
        pictures = {name: _embedded(self._picture(frame)) for name, frame in self._frames.items()}
        page = environment.get_template("trace.html").render(title=title, entries=self._entries, pictures=pictures)
        path = Path(path)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(page, encoding="utf-8", errors="replace")
        return path

    def export(self, folder: str | os.PathLike[str], *, confirmed_only: bool = True) -> int:
        """Add steps to the dataset in `folder`, and return how many were new.

        An unconfirmed step is only the finder's own guess, so by default it is left out.
        """
        index, picture = Path(folder, INDEX_NAME), cache(self._picture)
        earlier = index.read_text(encoding="utf-8-sig").split("\n") if index.exists() else [""]
        known = set(earlier)
        lines = []
        for step, frame in self._entries:
            if frame is None or step.error or (confirmed_only and not step.confirmed):
                continue
            for words, seen in zip(step.places, step.sightings, strict=False):
                if not (isinstance(words, str) and seen.result and self._secrets.without(words) == words):
                    continue
                image = f"images/{frame.name}.png"
                row = {"image": image, "instruction": words, "bbox": seen.result.box, "action": step.action}
                if (line := json.dumps(row)) not in known:
                    (index.parent / "images").mkdir(parents=True, exist_ok=True)
                    picture(frame).save(index.parent / image)
                    known.add(line)
                    lines.append(f"{line}\n")
        if lines:
            with index.open("a", encoding="utf-8") as file:
                file.write("\n" * bool(earlier[-1]) + "".join(lines))  # An editor may have left the last line open.
        return len(lines)

    def _frame(self, pixels: Pixels, secrets: Secrets) -> _Frame:
        height, width = pixels.shape[:2]
        name = xxhash.xxh3_64_hexdigest(np.ascontiguousarray(pixels).data, seed=width)
        if name not in self._frames:
            png = _encoded(Image.fromarray(pixels), "PNG", compress_level=1)
            self._frames[name] = _Frame(name, width, height, png, secrets)
        return self._frames[name]

    def _picture(self, frame: _Frame) -> Image.Image:
        pixels = load_screenshot(frame.png)
        return Image.fromarray(frame.secrets.masked(pixels, self._finder.parse(pixels)) if frame.secrets else pixels)


def _embedded(picture: Image.Image) -> str:
    picture.thumbnail((_MAX_WEBP_SIDE, _MAX_WEBP_SIDE))
    return base64.b64encode(_encoded(picture, "WEBP", quality=85, method=1)).decode("ascii")


def _encoded(picture: Image.Image, kind: str, **settings: int) -> bytes:
    encoded = io.BytesIO()
    picture.save(encoded, kind, **settings)
    return encoded.getvalue()

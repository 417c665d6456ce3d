"""More screenshots from a few. Perception sees each a little differently at another size, as it will in use."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from PIL import Image

from pointat.core.geometry import Box
from pointat.core.screenshot import load_screenshot
from pointat.datasets import Sample
from pointat.grounders.attention.digests import digest_of
from pointat.training.data import grouped

_FACTORS = (0.85, 1.2, 1.45)
_FEW_SCREENS, _MOST_PIXELS = 60, 16_000_000


def rescaled(samples: Sequence[Sample], folder: Path) -> list[Sample]:
    """The same examples on copies of other sizes, which are written to `folder`. None if there are many already."""
    screens, more = grouped(samples), []
    for screen in screens if len(screens) <= _FEW_SCREENS else ():
        picture, name = Image.fromarray(load_screenshot(screen.image)), digest_of(screen.image)
        for factor in (each for each in _FACTORS if picture.width * picture.height * each**2 <= _MOST_PIXELS):
            if not (path := folder / f"{name}-{factor}.png").exists():
                folder.mkdir(parents=True, exist_ok=True)
                size = round(picture.width * factor), round(picture.height * factor)
                partial = path.with_suffix(f".{os.getpid()}.partial")
                picture.resize(size, Image.Resampling.BICUBIC).save(partial, "png", compress_level=1)
                partial.replace(path)
            more += [_on(path, sample, factor) for sample in screen.samples]
    return more


def _on(image: Path, sample: Sample, factor: float) -> Sample:
    def scaled(box: Box) -> Box:
        left, top, right, bottom = (edge * factor for edge in box)
        # A target of one pixel is a point, and must stay one.
        is_point = box.width == box.height == 1
        return (
            Box(int(left), int(top), int(left) + 1, int(top) + 1) if is_point else Box.around(left, top, right, bottom)
        )

    return replace(sample, image=image, bbox=sample.bbox and scaled(sample.bbox), also=tuple(map(scaled, sample.also)))

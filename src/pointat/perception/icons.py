"""Guessing what icons are."""

import json
from dataclasses import dataclass

import numpy as np

from pointat.core.arrays import Floats, Indices, Pixels
from pointat.perception.crops import ICON_SIZE, icon_crop, icon_planes
from pointat.runtime.models import Network, model_file

NO_ICON = 0
_BATCH = 128


@dataclass(frozen=True, slots=True)
class Glyphs:
    """A row for each icon."""

    vectors: Floats
    """Unit vectors, close where icons look alike."""
    guesses: Indices
    """The concepts that it may show, likeliest first."""
    chances: Floats


class IconEncoder:
    def __init__(self, threads: int | None) -> None:
        self._network = Network(model_file("icons.onnx"), threads)
        self.names: list[str] = json.loads(self._network.metadata["names"])

    def __call__(self, pixels: Pixels, boxes: Floats) -> Glyphs:
        # One blank crop more, so that a screen without icons needs no path of its own.
        crops = np.stack(
            [*(icon_crop(pixels, box) for box in boxes.tolist()), np.zeros((ICON_SIZE, ICON_SIZE, 3), np.uint8)]
        )
        batches = [self._network(planes=icon_planes(crops[at : at + _BATCH])) for at in range(0, len(crops), _BATCH)]
        return Glyphs(*(np.concatenate(output)[:-1] for output in zip(*batches, strict=True)))

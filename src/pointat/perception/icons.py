"""Guessing what icons are."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from pointat.core.arrays import Floats, Indices, Pixels
from pointat.core.memo import Memo, pixels_key
from pointat.core.scene import Glyph
from pointat.perception.crops import ICON_SIZE, icon_crop, icon_planes
from pointat.runtime.models import Network, model_file

NO_ICON = 0
_BATCH, _REMEMBERED = 128, 2048
_BLANK = np.zeros((ICON_SIZE, ICON_SIZE, 3), np.uint8)


@dataclass(frozen=True, slots=True)
class Glyphs:
    """A row for each icon."""

    vectors: Floats
    """Unit vectors, close where icons look alike."""
    guesses: Indices
    """The concepts that it may show, likeliest first."""
    chances: Floats

    @classmethod
    def stacked(cls, glyphs: Sequence[Glyph]) -> Self:
        if not glyphs:
            return cls(np.zeros((0, 1), np.float32), np.zeros((0, 1), np.intp), np.zeros((0, 1), np.float32))
        return cls(*map(np.stack, zip(*glyphs, strict=True)))

    def __getitem__(self, row: int) -> Glyph:
        return Glyph(self.vectors[row], self.guesses[row], self.chances[row])

    def with_guess(self, concepts: Indices, weights: Floats) -> Self:
        """Each with that share of its chances given to a concept, which may take the place of its last guess."""
        guesses, chances = self.guesses.copy(), self.chances * (1 - weights[:, None])
        for row in np.flatnonzero(weights):
            at = next(iter(np.flatnonzero(guesses[row] == concepts[row])), -1)
            guesses[row, at], chances[row, at] = concepts[row], chances[row, at] + weights[row]
            order = np.argsort(-chances[row], kind="stable")
            guesses[row], chances[row] = guesses[row, order], chances[row, order]
        return type(self)(self.vectors, guesses, chances)


class IconEncoder:
    def __init__(self, threads: int | None, device: str = "cpu") -> None:
        self._network = Network(model_file("icons.onnx"), threads, device)
        self.names: list[str] = json.loads(self._network.metadata["names"])
        self._encode = Memo(self._encode_anew, pixels_key, _REMEMBERED)

    def __call__(self, pixels: Pixels, boxes: Floats) -> Glyphs:
        # One blank crop more, so that a screen without icons needs no path of its own.
        rows = self._encode([*(icon_crop(pixels, box) for box in boxes.tolist()), _BLANK])
        return Glyphs(*(np.array(output)[:-1] for output in zip(*rows, strict=True)))

    def _encode_anew(self, crops: list[Pixels]) -> Iterator[tuple[NDArray[Any], ...]]:
        for start in range(0, len(crops), _BATCH):
            # A batch of one would go through other kernels, which round differently.
            outputs = self._network(planes=icon_planes(np.stack([*crops[start : start + _BATCH], _BLANK])))
            yield from (tuple(map(np.copy, row)) for row in zip(*(output[:-1] for output in outputs), strict=True))

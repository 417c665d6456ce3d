"""Putting a picture on a new ground, though a screenshot does not say which of its pixels were transparent."""

from dataclasses import dataclass

import cv2
import numpy as np

from pointat.core.arrays import Floats, Mask

# How far from the ground's colour a pixel may be and still be the ground, or a shadow on it.
_CLEAR, _SHADOW = 7, 50
_OFF_TINT = 20


@dataclass(frozen=True, slots=True)
class Backdrop:
    """One theory of how much of the ground shows through each pixel."""

    colours: Floats
    change: Floats
    least: Floats
    likely: Floats
    most: Floats

    def guess(self) -> Floats:
        return self._with(self.likely)

    def closest_to(self, seen: Floats) -> Floats:
        """Soft edges get the benefit of the doubt."""
        through = (seen - self.colours) @ self.change / (self.change @ self.change)
        return self._with(through.clip(self.least, np.maximum(self.least, self.most)))

    def _with(self, through: Floats) -> Floats:
        return np.asarray(self.colours + through[..., None] * self.change, np.float32)


def backdrops(colours: Floats, old: Floats, new: Floats) -> list[Backdrop]:
    """It was transparent wherever it had the ground's colour, or only outside its outline."""
    ink = np.abs(colours - old).max(axis=2)
    clear, outside = ink < _CLEAR, _outside(ink < _SHADOW)
    theories = [] if _is_one_tint(colours - old) else [(clear, clear)]
    # An outline round nothing but the ground is hollow. Taking it for solid would match its filled sibling.
    holes = clear & ~outside
    solid = np.median(ink[holes]) > 1 if holes.any() else bool(theories)
    if solid:
        theories.append((clear & outside, outside))
    unpainted, near = 1 - ink / np.maximum(old, 255 - old).max(), np.ones((3, 3), np.uint8)
    return [
        Backdrop(
            colours,
            new - old,
            least=np.asarray(cv2.erode(surely.astype(np.float32), near), np.float32),
            likely=unpainted * cv2.GaussianBlur(cv2.dilate(perhaps.astype(np.float32), near), (0, 0), 0.8),
            most=unpainted * cv2.dilate(perhaps.astype(np.float32), near, iterations=2),
        )
        for surely, perhaps in theories
    ]


def _is_one_tint(ink: Floats) -> bool:
    """Such a picture matches on any ground as it is, and needs no theory."""
    pixels = ink.reshape(-1, 3)
    tint = pixels[np.abs(pixels).sum(axis=1).argmax()]
    amounts = (pixels @ tint / max(tint @ tint, 1)).clip(0)
    return bool(np.abs(pixels - amounts[:, None] * tint).max() < _OFF_TINT)


def _outside(open_ground: Mask) -> Mask:
    regions = cv2.connectedComponents(np.pad(open_ground, 1, constant_values=True).view(np.uint8), connectivity=4)[1]
    return np.asarray(regions == regions[0, 0])[1:-1, 1:-1]

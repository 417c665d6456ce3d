"""Changes to a screenshot, each of which takes the boxes along."""

from collections.abc import Sequence
from random import Random

import cv2
import numpy as np

from pointat.core.arrays import Pixels
from pointat.core.geometry import Box

_SEAM_REACH = 0.05
# At strength 1.
_TURN_DEGREES, _STRETCH, _SHEAR = 4, 0.2, 0.1


def inverted(pixels: Pixels) -> Pixels:
    return ~pixels


def faded(pixels: Pixels, strength: float) -> Pixels:
    """With this share of its contrast gone."""
    return np.asarray(np.rint(pixels + strength * (pixels.mean() - pixels)), np.uint8)


def shifted(
    pixels: Pixels, boxes: Sequence[Box], others: Sequence[Box], strength: float, rng: Random
) -> tuple[Pixels, list[Box]]:
    """Moves the layout by about this share of each side. What leaves by one edge comes back by the other.

    The seam cuts none of `boxes`, and as few of `others` as it can. If rows span the screen, it moves only vertically.
    """
    height, width = pixels.shape[:2]
    edges, rest = np.array(boxes).reshape(-1, 4), np.array(others).reshape(-1, 4)
    x, y = (
        _seam(side, rng.choice((strength, 1 - strength)), edges[:, axis::2], rest[:, axis::2], reach)
        for axis, side, reach in ((0, width, _SEAM_REACH), (1, height, 1))
    )
    corners = [((box.left - x) % width, (box.top - y) % height) for box in boxes]
    moved = [Box(x, y, x + box.width, y + box.height) for (x, y), box in zip(corners, boxes, strict=True)]
    return np.roll(pixels, (-y, -x), axis=(0, 1)), moved


def _seam(side: int, share: float, spans: np.ndarray, others: np.ndarray, reach: float) -> int:
    """Where to cut one axis, or 0 if every place within `reach` of `share` is inside one of `spans`."""
    places = np.arange(1, side)
    cut, grazed = (((each[:, :1] < places) & (places < each[:, 1:])).sum(axis=0) for each in (spans, others))
    distances = np.abs(places / side - share)
    free = np.flatnonzero((cut == 0) & (distances <= reach))
    return (
        int(places[min(free, key=lambda at: (distances[at] // _SEAM_REACH, grazed[at], distances[at]))])
        if len(free)
        else 0
    )


def jittered(pixels: Pixels, boxes: Sequence[Box], strength: float, rng: Random) -> tuple[Pixels, list[Box]]:
    """Turns, stretches and shears the screen, on a canvas that holds all of it. A box becomes its new bounds."""
    turn, across, down, shear = (strength * rng.choice((-1, 1)) * rng.uniform(0.5, 1) for _ in range(4))
    rotation = cv2.getRotationMatrix2D((0, 0), turn * _TURN_DEGREES, 1)[:, :2]
    linear = rotation @ np.array([[1 + across * _STRETCH, shear * _SHEAR], [0, 1 + down * _STRETCH]])

    def bounds(box: Box) -> np.ndarray:
        corners = np.array([(x, y) for x in box[::2] for y in box[1::2]]) @ linear.T
        return np.array([corners.min(axis=0), corners.max(axis=0)])

    origin, far = bounds(Box(0, 0, pixels.shape[1], pixels.shape[0]))
    # OpenCV counts from the centre of a pixel, and a box from its corner.
    matrix = np.column_stack([linear, linear @ (0.5, 0.5) - 0.5 - origin])
    size, ground = np.ceil(far - origin).astype(int).tolist(), np.median(pixels[::8, ::8], axis=(0, 1)).tolist()
    warped = cv2.warpAffine(pixels, matrix, size, flags=cv2.INTER_CUBIC, borderValue=ground)
    return np.asarray(warped, np.uint8), [Box.around(*(bounds(box) - origin).ravel().tolist()) for box in boxes]

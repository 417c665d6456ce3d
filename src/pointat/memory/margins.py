"""The ground round a picture. A muted speaker is a part of a loud one, and only what lies beside it says so."""

import cv2
import numpy as np

from pointat.core.arrays import Floats, Indices, Pixels
from pointat.memory.lesson import Edges
from pointat.memory.pictures import ground_of

# A share of the picture's longer side.
_REACH = 0.3
# Shares of its contrast. Fainter ink counts when it is taught, so that what is on the verge never counts against it.
_FAINT, _BOLD = 0.25, 0.6


def room_round(pixels: Pixels, box: Edges) -> Edges:
    """How far the ground is bare on each side."""
    ink, inner = _ink(pixels, box)
    left, top, right, bottom = _gaps(np.argwhere(ink > _FAINT), inner).round(3).tolist()
    return left, top, right, bottom


def has_grown(pixels: Pixels, box: Edges, room: Edges) -> bool:
    """Whether more strokes stand where the ground was bare. A focus ring or a highlight goes all round, and is none."""
    if not any(room):
        return False
    ink, inner = _ink(pixels, box)
    _, labels, stats, _ = cv2.connectedComponentsWithStats((ink > _BOLD).view(np.uint8))
    corners, ends = stats[:, :2], stats[:, :2] + stats[:, 2:4]
    rings = (corners <= inner[:2]).all(axis=1) & (ends >= inner[2:]).all(axis=1)
    cut_off = (corners == 0).any(axis=1) | (ends == ink.shape[::-1]).any(axis=1)
    gaps = _gaps(np.argwhere((labels > 0) & ~(rings | cut_off)[labels]), inner)
    return bool((gaps < np.divide(room, 2) - 1 / max(inner[2:] - inner[:2])).any())


def _ink(pixels: Pixels, box: Edges) -> tuple[Floats, Indices]:
    """The ink in and round a box as shares of the boldest in it, and where the box lies in that."""
    height, width = pixels.shape[:2]
    edges = np.round(box).astype(np.intp).clip([0, 0, 1, 1], [width - 1, height - 1, width, height])
    edges[2:] = np.maximum(edges[2:], edges[:2] + 1)
    margin = max(edges[2:] - edges[:2])
    corner = (edges[:2] - margin).clip(0)
    own = pixels[edges[1] : edges[3], edges[0] : edges[2]]
    around, ground = pixels[corner[1] : edges[3] + margin, corner[0] : edges[2] + margin], ground_of(own)
    return np.abs(around - ground).max(axis=2) / max(np.abs(own - ground).max(), 1), edges - np.tile(corner, 2)


def _gaps(points: Indices, box: Indices) -> Floats:
    """From each side of a box to the nearest point that faces it."""
    (left, top, right, bottom), (y, x) = box, points.T
    level, plumb = x[(top <= y) & (y < bottom)], y[(left <= x) & (x < right)]
    side = max(right - left, bottom - top)
    beyond = left - 1 - level, top - 1 - plumb, level - right, plumb - bottom
    return np.array([(each[each >= 0] / side).min(initial=_REACH) for each in beyond], float)

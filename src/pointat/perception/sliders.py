"""Where a slider's thumb is along its track."""

from collections.abc import Sequence

import numpy as np

from pointat.core.arrays import Floats
from pointat.core.geometry import Point

THUMB = 0.9
"""The width of the usual thumb, in lines of text. Its middle stops half of that short of either end."""


def share_of(track: Sequence[float], thumb: Floats, line: float) -> float:
    """From 0 at the left or the bottom to 1."""
    start, end = _travel(track, line)
    return round(float(np.clip((thumb - start) @ (end - start) / ((end - start) ** 2).sum(), 0, 1)), 2)


def thumb_at(track: Sequence[float], share: float, line: float) -> Point:
    start, end = _travel(track, line)
    return Point(*(start + share * (end - start)).round().astype(int).tolist())


def _travel(track: Sequence[float], line: float) -> tuple[np.ndarray, np.ndarray]:
    left, top, right, bottom = track
    x, y, inset = (left + right) / 2, (top + bottom) / 2, min(THUMB * line / 2, max(right - left, bottom - top) / 4)
    if right - left >= bottom - top:
        return np.array([left + inset, y]), np.array([right - inset, y])
    return np.array([x, bottom - inset]), np.array([x, top + inset])

"""Geometry on arrays of boxes, a row for each: left, top, right, bottom."""

import numpy as np

from pointat.core.arrays import Floats, Indices, Mask


def centres(boxes: Floats) -> Floats:
    return (boxes[:, :2] + boxes[:, 2:]) / 2


def sizes(boxes: Floats) -> Floats:
    return boxes[:, 2:] - boxes[:, :2]


def holds(outer: Floats, inner: Floats) -> Mask:
    """(outer, inner): whether the one holds the other's centre."""
    x, y = centres(inner).T
    return np.asarray((outer[:, :1] <= x) & (x < outer[:, 2:3]) & (outer[:, 1:2] <= y) & (y < outer[:, 3:]))


def gaps(first: Floats, second: Floats) -> tuple[Floats, Floats]:
    """(first, second): the space between two boxes across, and down. It is negative where they overlap."""
    across, down = (
        np.maximum(second[:, axis] - first[:, axis + 2, None], first[:, axis, None] - second[:, axis + 2])
        for axis in (0, 1)
    )
    return across, down


def reading_order(boxes: Floats) -> Indices:
    """Row by row, and left to right. A box joins a row when its middle is level with the box that began it."""
    middles, heights = centres(boxes)[:, 1].tolist(), sizes(boxes)[:, 1].tolist()
    rows, first = np.zeros(len(boxes), np.intp), -1
    for rank, at in enumerate(np.argsort(middles, kind="stable").tolist()):
        if first < 0 or middles[at] - middles[first] > 0.5 * min(heights[at], heights[first]) + 1:
            first, rows[at] = at, rank
        rows[at] = rows[first]
    return np.lexsort((boxes[:, 0], rows))

"""Geometry on arrays of boxes, a row for each: left, top, right, bottom."""

from collections.abc import Iterable, Sequence

import numpy as np

from pointat.core.arrays import Floats, Indices, Mask

_AT_ONCE = 128


def as_boxes(boxes: Iterable[Sequence[float] | Floats]) -> Floats:
    return np.array(list(boxes), np.float32).reshape(-1, 4)


def centres(boxes: Floats) -> Floats:
    return (boxes[:, :2] + boxes[:, 2:]) / 2


def sizes(boxes: Floats) -> Floats:
    return boxes[:, 2:] - boxes[:, :2]


def bounds(boxes: Floats) -> Floats:
    return np.concatenate([boxes[:, :2].min(axis=0), boxes[:, 2:].max(axis=0)])


def grown(boxes: Floats, across: float | Floats, down: float | Floats) -> Floats:
    margins = np.empty((*np.broadcast(across, down).shape, 4), np.float32)
    margins[..., 2], margins[..., 3] = across, down
    margins[..., :2] = -margins[..., 2:]
    return boxes + margins


def overlapping(first: Floats, second: Floats) -> tuple[Indices, Indices]:
    """Each pair that meets, as a row of the first and a row of the second, in order. It never forms all pairs."""
    if len(first) <= _AT_ONCE:
        return _meeting(first, second)
    order, found = np.argsort(first[:, 1], kind="stable"), []
    for start in range(0, len(first), _AT_ONCE):
        rows = order[start : start + _AT_ONCE]
        ours = first[rows]
        near = np.flatnonzero((second[:, 3] > ours[0, 1]) & (second[:, 1] < ours[:, 3].max()))
        row, column = _meeting(ours, second[near])
        found.append(np.stack([rows[row], near[column]]))
    pairs = np.hstack(found)
    rows, columns = pairs[:, np.argsort(pairs[0], kind="stable")]
    return rows, columns


def _meeting(first: Floats, second: Floats) -> tuple[Indices, Indices]:
    left, top, right, bottom = np.ascontiguousarray(second.T)
    meet = (left < first[:, 2:3]) & (right > first[:, :1]) & (top < first[:, 3:]) & (bottom > first[:, 1:2])
    return np.divmod(np.flatnonzero(meet), len(second))


def holding(outer: Floats, inner: Floats) -> tuple[Indices, Indices]:
    """The pairs for which `holds` is true."""
    middles = centres(inner)
    return overlapping(outer, np.hstack([middles, middles + 0.01]))


def held_by(outer: Floats, inner: Floats) -> list[Indices]:
    """For each outer box, the inner ones that it holds."""
    owners, members = holding(outer, inner)
    return np.split(members, np.searchsorted(owners, np.arange(1, len(outer))))[: len(outer)]


def pair_gaps(first: Floats, second: Floats) -> tuple[Floats, Floats]:
    """Row by row: the space between two boxes across, and down. It is negative where they overlap."""
    across, down = np.maximum(second[..., :2] - first[..., 2:], first[..., :2] - second[..., 2:]).T
    return across, down


def holds(outer: Floats, inner: Floats) -> Mask:
    """(outer, inner): whether the one holds the other's centre."""
    x, y = centres(inner).T
    return np.asarray((outer[:, :1] <= x) & (x < outer[:, 2:3]) & (outer[:, 1:2] <= y) & (y < outer[:, 3:]))


def held(outer: Floats, inner: Floats) -> Mask:
    """For each inner box, whether any outer one holds it."""
    return np.asarray(holds(outer, inner).any(axis=0))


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

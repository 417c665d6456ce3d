"""A screenshot as a grid of patches: the labels that a box gives them, and the places that a map over them means."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import cv2
import numpy as np

from pointat.core.arrays import Floats, Mask
from pointat.core.geometry import Box, Point

_KEPT_SHARE = 0.3
_SPREAD = 0.8
_PITCH = 28

RankBy = Literal["mean", "max"]


@dataclass(frozen=True, slots=True)
class Grid:
    """Patches in row-major order, over an image of `width` by `height` pixels."""

    rows: int
    columns: int
    width: int
    height: int

    @property
    def boxes(self) -> Floats:
        xs, ys = np.linspace(0, self.width, self.columns + 1), np.linspace(0, self.height, self.rows + 1)
        corners = (*np.meshgrid(xs[:-1], ys[:-1]), *np.meshgrid(xs[1:], ys[1:]))
        return np.stack(corners, axis=-1, dtype=np.float32).reshape(-1, 4)


@dataclass(frozen=True, slots=True)
class Region:
    """Neighbouring patches that hold much of a map."""

    x: float
    y: float
    box: Box
    mass: float

    @property
    def point(self) -> Point:
        return Point(int(self.x), int(self.y))

    def moved(self, across: int, down: int) -> "Region":
        left, top, right, bottom = self.box
        box = Box(left + across, top + down, right + across, bottom + down)
        return Region(self.x + across, self.y + down, box, self.mass)


def touched(patches: Floats, targets: Sequence[Box]) -> Mask:
    """The patches that share area with any target. A target of one pixel is a point, and has one patch."""
    mask = np.zeros(len(patches), bool)
    for target in targets:
        shared = _shared_areas(patches, target)
        if target.width == target.height == 1:
            mask[shared.argmax()] |= shared.any()
        else:
            mask |= shared > 0
    return mask


def even_label(patches: Floats, targets: Sequence[Box]) -> Floats:
    """GUI-Actor's: the same for every patch that is touched."""
    mask = touched(patches, targets)
    return (mask / max(mask.sum(), 1)).astype(np.float32)


def centred_label(patches: Floats, targets: Sequence[Box]) -> Floats:
    """GUI-AIMA's: more for a patch that the target covers, and for one near its centre."""
    mask = touched(patches, targets)
    if len(targets) > 1 or mask.sum() <= 1:
        return even_label(patches, targets)
    edges = np.clip(targets[0], 0, np.tile(patches[-1, 2:], 2))
    offsets = ((patches[mask, :2] + patches[mask, 2:]) - (edges[:2] + edges[2:])) / 2
    distances = ((offsets / (_SPREAD * (edges[2:] - edges[:2]))) ** 2).sum(axis=1)
    # In logarithms, because the bell of a tiny box underflows at every patch's centre.
    logs = np.log(_shared_areas(patches[mask], targets[0])) - distances / 2
    label = np.zeros(len(patches), np.float32)
    label[mask] = np.exp(logs - np.logaddexp.reduce(logs))
    return label


def regions_of(grid: Grid, weights: Floats, rank_by: RankBy) -> list[Region]:
    """Best first. GUI-Actor ranks them by their mean weight, and GUI-AIMA by their greatest."""
    kept = weights > _KEPT_SHARE * weights.max()
    labels = cv2.connectedComponents(kept.reshape(grid.rows, -1).view(np.uint8), connectivity=4)[1].ravel()
    groups = [np.flatnonzero(labels == label) for label in dict.fromkeys(labels[kept].tolist())]
    groups.sort(key=lambda group: -float(weights[group].mean() if rank_by == "mean" else weights[group].max()))
    patches, regions = grid.boxes, []
    for group in groups:
        boxes = patches[group]
        x, y = np.average((boxes[:, :2] + boxes[:, 2:]) / 2, axis=0, weights=weights[group]).tolist()
        extent = Box.around(*boxes[:, :2].min(axis=0).tolist(), *boxes[:, 2:].max(axis=0).tolist())
        regions.append(Region(x, y, extent, min(float(weights[group].sum()), 1.0)))
    return regions


def zoom_window(grid: Grid, point: Point) -> Box:
    """The square about a first answer in which to look again. On a coarse grid it is three patches wide."""
    published = _PITCH * math.floor(math.sqrt(grid.width * grid.height / 5_760_000) * 560 / _PITCH)
    patch = max(grid.width / grid.columns, grid.height / grid.rows)
    side = min(max(published, _PITCH, math.ceil(3 * patch)), grid.width, grid.height)
    left = min(max(point.x - side // 2, 0), grid.width - side)
    top = min(max(point.y - side // 2, 0), grid.height - side)
    return Box(left, top, left + side, top + side)


def _shared_areas(patches: Floats, target: Box) -> Floats:
    sides = np.minimum(patches[:, 2:], target[2:]) - np.maximum(patches[:, :2], target[:2])
    return np.asarray(sides.clip(0).prod(axis=1), np.float32)

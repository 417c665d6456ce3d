"""Where things are. A cost is about 0 in the place that was meant, 1 a little off, and infinite where it cannot be."""

import numpy as np

from pointat.core.arrays import Floats, Indices, Mask
from pointat.core.boxes import centres, gaps, holds, reading_order, sizes
from pointat.language.query import Relation
from pointat.perception.perceiver import Sight
from pointat.retrieval.index import OVERLAY


def relation_costs(sight: Sight, relation: Relation, anchor: Floats) -> Floats:
    """The cost of each element as one that stands in `relation` to the anchor's box."""
    line, boxes = sight.line, sight.boxes
    across, down = (gap[0] / line for gap in gaps(anchor[None], boxes))
    dx, dy = ((centres(boxes) - centres(anchor[None])) / line).T
    apart, lower, off_level = across.clip(0), down.clip(0), np.abs(dy)
    level = off_level < np.maximum(sizes(boxes)[:, 1], anchor[3] - anchor[1]) / line / 2 + 0.35
    in_row = (down < 1.5) & ~_in_another_row(sight, anchor)
    if relation in ("left_of", "right_of"):
        side = dx > 0.3 if relation == "right_of" else dx < -0.3
        cost, possible = 0.12 * apart + 0.3 * off_level + 1.0 * ~level, side & (level | (in_row & (down < 0.8)))
    elif relation in ("above", "below"):
        side = (dy > 0 if relation == "below" else dy < 0) & (down > -0.3)
        # What comes under a heading starts at its left and runs on to the right.
        aside = apart * np.where(dx > 0, 0.12, 0.5) + 0.3 * (across > 0)
        cost, possible = 0.2 * lower + aside, side & (aside < 4)
    elif relation == "in_row_of":
        cost, possible = 0.002 * apart + 0.4 * lower + 0.1 * off_level, in_row
    elif relation == "in_column_of":
        cost, possible = 0.5 * apart + 0.002 * lower + 0.5 * (dy < 0), (across < 1) & (down > 0)
    elif relation == "near":
        along_row = np.where(in_row, 0.35 * np.log1p(apart) + 0.5 * lower + 0.1 * off_level, np.inf)
        cost = np.minimum(along_row, 0.9 + 0.4 * np.hypot(apart, lower))
        possible = cost < 3.5
    else:
        cost = _belonging(sight, anchor, apart, lower, dx, dy, in_row)
        possible = cost < 5
    return np.where(possible, cost, np.inf).astype(np.float32)


def _belonging(
    sight: Sight, anchor: Floats, apart: Floats, lower: Floats, dx: Floats, dy: Floats, in_row: Mask
) -> Floats:
    """What belongs to a title comes after it: on its row, in its card, or in the section that it heads."""
    before = (dx < 0) & (apart > 0)
    along_row = np.where(in_row, 0.2 * np.log1p(apart) + 0.5 * lower + 0.7 * before, np.inf)
    section = 1.2 + lower * np.where(dy > 0, 0.12, 0.35) + apart * np.where(before, 0.6, 0.06)
    cost = np.where(holds(anchor[None], sight.boxes)[0], 0, np.minimum(along_row, section))
    panels = sight.panels.boxes[holds(sight.panels.boxes, anchor[None])[:, 0]]
    if len(panels):
        within = holds(panels[:1], sight.boxes)[0]
        # A small panel is a card, and all in it belongs together. In a large one the rows still count.
        roomy = 0.6 + within.sum() / 12 + 0.03 * (lower + apart)
        cost = np.where(within, np.minimum(cost, roomy), cost + 1.5)
    return np.asarray(cost, np.float32)


def _in_another_row(sight: Sight, anchor: Floats) -> Mask:
    """Whether an element is level with another text of the anchor's own column, and clearly not with the anchor."""
    middles, middle = centres(sight.boxes)[:, 1], (anchor[1] + anchor[3]) / 2
    height = anchor[3] - anchor[1]
    in_column = (np.abs(sight.boxes[:, 0] - anchor[0]) < 0.5 * sight.line) | (
        gaps(anchor[None], sight.boxes)[0][0] < -sight.line
    )
    peers = in_column & (np.abs(sizes(sight.boxes)[:, 1] - height) < 0.15 * height)
    peers &= (np.abs(middles - middle) > 0.8 * height) & (np.abs(middles - middle) < 6 * sight.line)
    nearest = np.abs(middles[:, None] - middles[peers]).min(axis=1, initial=np.inf)
    return np.asarray(nearest < 0.4 * np.abs(middles - middle))


def between_costs(sight: Sight, first: Floats, second: Floats) -> Floats:
    """Along whichever axis the two anchors are apart."""
    ends = np.stack([first, second])
    across, down = (gap[0, 0] for gap in gaps(ends[:1], ends[1:]))
    axis = int(down > across)
    low, high = np.sort(centres(ends)[:, axis])
    span = np.concatenate([ends[:, :2].min(axis=0), ends[:, 2:].max(axis=0)])
    aside, along = gaps(span[None], sight.boxes)[1 - axis][0] / sight.line, centres(sight.boxes)[:, axis]
    possible = (low + 0.4 * sight.line < along) & (along < high - 0.4 * sight.line) & (aside < 0)
    return np.where(possible, np.abs(along - (low + high) / 2) / (high - low + 1), np.inf).astype(np.float32)


def zone_costs(sight: Sight, zone: str) -> Floats:
    if zone == "overlay":
        return 2.5 * (1 - sight.states[:, OVERLAY])
    x, y = (centres(sight.boxes) / np.array([sight.scene.width, sight.scene.height], np.float32)).T
    ways = {"left": x, "right": 1 - x, "top": y, "bottom": 1 - y, "side": np.minimum(x, 1 - x)}
    ways["center"] = 1.3 * np.hypot(x - 0.5, y - 0.5)
    distances = np.array([ways[word] for word in zone.split()])
    return np.where(distances.max(axis=0) < 0.6, 2.5 * np.hypot.reduce(distances), np.inf).astype(np.float32)


def series(sight: Sight, members: Indices, weights: Floats) -> list[Indices]:
    """What an ordinal may count: the heaviest row or column among the members, and all of them in reading order."""
    members, weights = members[order := reading_order(sight.boxes[members])], weights[order]
    boxes = sight.boxes[members] / sight.line
    found = [(0.0, members)]
    for key in (centres(boxes)[:, 1], boxes[:, 0], centres(boxes)[:, 0]):
        order = np.argsort(key, kind="stable")
        runs = np.split(order, np.flatnonzero(np.diff(key[order]) > 0.3) + 1)
        found += [(float(weights[run].sum()), members[np.sort(run)]) for run in runs if 1 < len(run) < len(members)]
    lines = sorted(found[1:], key=lambda pair: -pair[0])
    return [members, *(line for _, line in lines[:1])]

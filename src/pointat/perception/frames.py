"""Checking frames against the pixels. The middle of a wide input looks like any band, so the detector errs on both."""

from dataclasses import replace

import cv2
import numpy as np

from pointat.core.arrays import Floats, Pixels
from pointat.core.boxes import bounds, grown, holds, overlapping, sizes
from pointat.core.vocabulary import TEXT_ROLES
from pointat.perception.crops import cut
from pointat.perception.detector import FRAMES, JOBS, Parts

_FIELDS = [FRAMES.index("input"), FRAMES.index("dropdown")]
_SAME_SHADE = 7
# Set on crawled applications: how sure its core is, how much of a field it spans, and how sure a slider's thumb is.
# A progress bar has none.
_SURE, _SEEN, _THUMB = 0.63, 0.25, 0.45


def mended(pixels: Pixels, frames: Parts, atoms: Parts) -> Parts:
    """Without those that the pixels do not bear out, and with the rest at their real ends."""
    kinds = np.array(FRAMES)[frames.kinds.argmax(axis=1)]
    sliders, bars = (_tracks(frames[kinds == kind]) for kind in ("slider", "scroll_bar"))
    sliders, bars = sliders[sliders.thumbs[:, 2] > _THUMB], _scroll_bars(pixels[..., 1], bars)
    return frames[np.isin(kinds, ("button", "image"))] + _fields(pixels, frames, atoms) + sliders + bars


def _fields(pixels: Pixels, frames: Parts, atoms: Parts) -> Parts:
    """Their scraps are made one."""
    frames = frames[np.isin(frames.kinds.argmax(axis=1), _FIELDS) & (frames.sureness > _SURE)]
    boxes, is_area = frames.boxes.copy(), frames.jobs.argmax(axis=1) == JOBS.index("text_area")
    values = atoms.boxes[atoms.kinds[:, 0] * atoms.roles[:, TEXT_ROLES.index("value")] > 0.5]
    real = np.asarray(holds(boxes, values).any(axis=1))
    for at in range(len(boxes)):
        boxes[at] = (_flooded if is_area[at] else _stretched)(pixels[..., 1], boxes[at])
        real[at] |= _has_ends(pixels[..., 1], boxes[at])
    widths, heights = sizes(boxes).T
    real &= is_area | (sizes(frames.boxes)[:, 0] > _SEEN * widths)
    rank = np.argsort(np.lexsort((sizes(frames.boxes)[:, 0], widths.round(-1))))
    scrap = holds(boxes, boxes) & (rank[:, None] > rank) & (heights[:, None] < 1.5 * heights)
    return replace(frames, boxes=boxes)[real & ~scrap[real].any(axis=0)]


def _tracks(pieces: Parts) -> Parts:
    """A long track is seen in pieces. Each whole one is known by the piece that is surest of its thumb."""
    pieces = pieces[np.argsort(pieces.thumbs[:, 2], kind="stable")]
    boxes, whole, reach = pieces.boxes.copy(), np.ones(len(pieces.boxes), bool), sizes(pieces.boxes).min(axis=1)
    is_upright = np.diff(sizes(boxes))[:, 0] > 0
    along, across = np.where(sizes(boxes).max(axis=1) > 2 * reach, [2 * reach, -0.4 * reach], 0)
    reaches = grown(boxes, np.where(is_upright, across, along), np.where(is_upright, along, across))
    has_thumb = pieces.thumbs[:, 2] > _THUMB
    for later, earlier in zip(*overlapping(reaches, reaches), strict=True):
        if earlier < later and whole[earlier] and not (has_thumb[earlier] and has_thumb[later]):
            boxes[later], whole[earlier] = bounds(boxes[[earlier, later]]), False
    return replace(pieces, boxes=boxes)[whole]


def _scroll_bars(shades: Pixels, bars: Parts) -> Parts:
    """The rim of any blank pane is like a trough. A real one has a thumb."""
    strips = (cut(shades, *box) for box in bars.boxes.tolist())
    return bars[np.array([_has_a_thumb(each if len(each) > each.shape[1] else each.T) for each in strips], bool)]


def _has_a_thumb(strip: Pixels) -> bool:
    """Whether some line down its middle has two long stretches of unlike shades."""
    length, width = strip.shape
    middle = np.sort(strip[:, width // 4 : width - width // 4], axis=0)
    some = min(max(width, length // 25), length // 3)
    return bool((middle[-1 - some] - middle[some]).max() >= 2 * _SAME_SHADE)


def _stretched(shades: Pixels, box: Floats) -> Floats:
    """As far each way as the fill stays the same and the top border runs on above it."""
    left, top, right, bottom = box.round().astype(int).tolist()
    slack, middle = max((bottom - top) // 6, 3), min((left + right) // 2, shades.shape[1] - 1)
    band = shades[max(top - slack, 0) : top + slack + 1].astype(np.int16)
    fill = band[-1]
    inside = (np.abs(fill - fill[middle]) < _SAME_SHADE) & (np.abs(band - fill).max(axis=0) >= _SAME_SHADE)
    breaks = np.flatnonzero(~inside)
    before, after = breaks[breaks <= middle], breaks[breaks >= middle]
    if not len(before) or not len(after):  # A band that leaves the screen is a row, with no ends to find.
        return box
    return np.array([min(box[0], before[-1]), box[1], max(box[2], after[0]), box[3]], np.float32)


def _flooded(shades: Pixels, box: Floats) -> Floats:
    """The blank ground that a text area lies on. Of a large one, the detector sees only what is near an edge."""
    left, top, right, bottom = box.round().astype(int).tolist()
    seen = shades[top:bottom, left:right]
    if not seen.size:
        return box
    rows, columns = np.nonzero(seen == np.bincount(seen.ravel()).argmax())
    seed = left + int(columns[len(rows) // 2]), top + int(rows[len(rows) // 2])
    filled, _, _, (x, y, width, height) = cv2.floodFill(shades.copy(), None, seed, 0, 2, 2, cv2.FLOODFILL_FIXED_RANGE)
    is_closed = filled > 0.7 * width * height and width * height < 0.95 * shades.size
    return bounds(np.array([box, (x, y, x + width, y + height)], np.float32)) if is_closed else box


def _has_ends(shades: Pixels, box: Floats) -> bool:
    """Whether a side is drawn at both ends, or an underline stops at both."""
    left, top, right, bottom = box.round().astype(int).tolist()
    reach, quarter = min(max((bottom - top) // 2, 6), 24), (bottom - top) // 4
    ends = [shades[:, max(x - reach, 0) : x + reach] for x in (left, right)]
    if all((np.ptp(end[top + quarter : bottom - quarter], axis=1) >= _SAME_SHADE - 2).mean() > 0.85 for end in ends):
        return True
    start, stop = (np.ptp(end[max(bottom - 4, 0) : bottom + 4], axis=0) >= _SAME_SHADE for end in ends)
    return bool(start[-1] and stop[0] and not start[0] and not stop[-1])

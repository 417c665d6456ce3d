"""Links inside a line of prose, which are told from the words round them by a blue ink, an underline or bold type."""

from collections.abc import Iterator
from itertools import groupby

import cv2
import numpy as np

from pointat.core.arrays import Floats, Indices, Mask, Pixels
from pointat.perception.crops import cut, median_colour
from pointat.perception.reader import Line

# Black is 0 and slate grey 0.3. The palest common link colour, on a dark ground, is 0.55.
_BLUER = 0.4
_UNDERLINED, _BOLDER = 0.4, 1.27
# In words. Fewer are too few to say what is usual.
_SENTENCE = 4


def inline_links(pixels: Pixels, box: Floats, line: Line) -> Iterator[tuple[Floats, str]]:
    """The box and the words of each run that stands out from the rest of its line."""
    words = line.text.split()
    if len(words) < 2 or len(line.spaces) < len(words) - 1:
        return
    left, top, right, bottom = box.tolist()
    patch = cut(pixels, left, top, right, bottom + 1)
    ground = median_colour(patch[::3, ::5])
    edges = np.concatenate([box[:1], line.spaces[: len(words) - 1].clip(left, right), box[2:3]])
    starts = (edges[:-1] - left).astype(int).clip(max=patch.shape[1] - 1)
    # A short word has too few strokes to be judged by: the colour fringes of its smoothing do not cancel.
    is_long = np.array([len(word) > 2 for word in words])
    linked = _bluer(patch, ground, starts, is_long)
    if len(words) >= _SENTENCE and is_long.any():
        ink = np.abs(patch.mean(axis=2, dtype=np.float32) - np.float32(sum(ground) / 3))
        ink /= max(float(ink.max()), 1)
        # A line that starts in bold starts with a heading or a label.
        bold = _bolder(ink, starts, is_long)
        linked |= _underlined(ink, starts, is_long) | (bold & ~np.logical_and.accumulate(bold))
    for is_link, run in groupby(range(len(words)), linked.__getitem__):
        members = list(run)
        first, end = members[0], members[-1] + 1
        text = " ".join(words[first:end]).rstrip(".,;:")
        if is_link and is_long[members].any() and sum(map(str.isalpha, text)) > 1:
            yield np.array([edges[first], top, edges[end], bottom], np.float32), text


def _bluer(patch: Pixels, ground: list[int], starts: Indices, is_long: Mask) -> Mask:
    colours = np.add.reduceat(patch.sum(axis=0, dtype=np.int32) - len(patch) * np.array(ground), starts)
    blueness = (colours[:, 2] - colours[:, 0]) / (np.abs(colours).mean(axis=1) + 1)
    return np.asarray(blueness > max(blueness[is_long].min(initial=np.inf), 0) + _BLUER)


def _underlined(ink: Floats, starts: Indices, is_long: Mask) -> Mask:
    """No letter has a stroke at its foot that is much over half as long as the line is high."""
    feet = (ink[3 * len(ink) // 4 :] > 0.3).astype(np.uint8)
    rules = cv2.morphologyEx(
        feet, cv2.MORPH_OPEN, np.ones((1, round(0.6 * len(ink)) | 1), np.uint8), borderValue=0
    ).max(axis=0)
    shares = np.add.reduceat(rules, starts, dtype=np.float32) / np.maximum(np.diff(starts, append=len(rules)), 1)
    return np.asarray((shares > _UNDERLINED) & (shares[is_long].min() == 0))


def _bolder(ink: Floats, starts: Indices, is_long: Mask) -> Mask:
    """A stroke's thickness is its ink over the length of its edges."""
    rims = np.abs(np.diff(ink, axis=0)).sum(axis=0) + np.abs(np.diff(ink, axis=1, append=0)).sum(axis=0)
    thickness = np.add.reduceat(ink.sum(axis=0), starts) / (np.add.reduceat(rims, starts) + 1e-3)
    return np.asarray(thickness > _BOLDER * np.percentile(thickness[is_long], 40))

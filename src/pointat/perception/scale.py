"""Estimating the display scale from the size of the letters."""

from functools import lru_cache

import cv2
import numpy as np

from pointat.core.arrays import Floats, Pixels

# The median height of a connected run of edges on ordinary screens at scale 1.
_USUAL_HEIGHT = 11.0
_EDGE = 48
_SAMPLED_PIXELS, _BAND = 1_000_000, 256


def estimate_scale(pixels: Pixels) -> float:
    """From 1 to 4, in quarters. Photographs and noise pull it down, which costs time but loses nothing."""
    # Every other pixel is plenty to tell 11 from 22, and on a large screen bands of it are.
    green = pixels[::2, ::2, 1] if pixels.size > 3 * _SAMPLED_PIXELS else cv2.extractChannel(pixels, 1)
    step = pixels.shape[0] / green.shape[0]
    stride = -(-green.size // _SAMPLED_PIXELS)
    bands = (green[top : top + _BAND] for top in range(0, len(green), _BAND * stride))
    letters = np.concatenate([_letter_heights(band.tobytes(), band.shape[1], step) for band in bands])
    if len(letters) < 8:
        return 1.0
    return float(np.clip(round(4 * np.median(letters) / _USUAL_HEIGHT) / 4, 1, 4))


@lru_cache(maxsize=16)
def _letter_heights(band: bytes, width: int, step: float) -> Floats:
    """Kept, since the next frame has most bands the same."""
    green = np.frombuffer(band, np.uint8).reshape(-1, width)
    edges = cv2.morphologyEx(green, cv2.MORPH_GRADIENT, np.ones((2, 2), np.uint8)) > _EDGE
    _, _, stats, _ = cv2.connectedComponentsWithStats(edges.view(np.uint8))
    widths, heights = stats[1:, cv2.CC_STAT_WIDTH] * step, (stats[1:, cv2.CC_STAT_HEIGHT] - 1) * step + 1
    # The outline of a button or a field is no letter: it has few more pixels than its rim.
    rim = 2 * (stats[1:, cv2.CC_STAT_WIDTH] + stats[1:, cv2.CC_STAT_HEIGHT])
    hollow = (widths > 1.2 * heights) & (heights > 17) & (stats[1:, cv2.CC_STAT_AREA] < 2.1 * rim)
    shaped = (heights >= 6) & (heights <= 90) & (widths >= 0.4 * heights) & (widths <= 14 * heights)
    return np.asarray(heights[shaped & ~hollow], np.float32)

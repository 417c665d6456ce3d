"""Estimating the display scale from the size of the letters."""

import cv2
import numpy as np

from pointat.core.arrays import Pixels

# The median height of a connected run of edges on ordinary screens at scale 1.
_USUAL_HEIGHT = 11.0
_EDGE = 48
_SAMPLED_PIXELS = 1_000_000


def estimate_scale(pixels: Pixels) -> float:
    """From 1 to 4, in quarters. Photographs and noise pull it down, which costs time but loses nothing."""
    # Every other pixel is plenty to tell 11 from 22, and on a large screen bands of it are.
    green = pixels[::2, ::2, 1] if pixels.size > 3 * _SAMPLED_PIXELS else pixels[..., 1]
    step = pixels.shape[0] / green.shape[0]
    stride = -(-green.size // _SAMPLED_PIXELS)
    green = np.vstack([green[top : top + 256] for top in range(0, len(green), 256 * stride)])
    edges = cv2.morphologyEx(green, cv2.MORPH_GRADIENT, np.ones((2, 2), np.uint8)) > _EDGE
    _, _, stats, _ = cv2.connectedComponentsWithStats(edges.view(np.uint8))
    widths, heights = stats[1:, cv2.CC_STAT_WIDTH] * step, (stats[1:, cv2.CC_STAT_HEIGHT] - 1) * step + 1
    # The outline of a button or a field is no letter: it has few more pixels than its rim.
    rim = 2 * (stats[1:, cv2.CC_STAT_WIDTH] + stats[1:, cv2.CC_STAT_HEIGHT])
    hollow = (widths > 1.2 * heights) & (heights > 17) & (stats[1:, cv2.CC_STAT_AREA] < 2.1 * rim)
    shaped = (heights >= 6) & (heights <= 90) & (widths >= 0.4 * heights) & (widths <= 14 * heights)
    letters = heights[shaped & ~hollow]
    if len(letters) < 8:
        return 1.0
    return float(np.clip(round(4 * np.median(letters) / _USUAL_HEIGHT) / 4, 1, 4))

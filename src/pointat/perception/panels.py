"""The cards, dialogs, menus and tables that elements lie in."""

from functools import cached_property

import cv2
import numpy as np

from pointat.core.arrays import Floats, Pixels

# Cards are often only a shade away from the page.
_EDGE = 4


class Panels:
    """Their boxes are found on first use, since only an instruction with a relation needs them."""

    def __init__(self, pixels: Pixels, line: float) -> None:
        self._step = max(int(line / 7), 1)
        size = [max(side // self._step, 1) for side in pixels.shape[1::-1]]
        self._grey = cv2.cvtColor(cv2.resize(pixels, size, interpolation=cv2.INTER_LINEAR), cv2.COLOR_RGB2GRAY)
        self._line = line

    def dimness(self, boxes: Floats) -> Floats:
        """How far the brightest spot of each box falls short of the screen's. A modal dialog dims all but itself."""
        spans = (boxes / self._step + [-1, -1, 2, 2]).clip(0).astype(int).tolist()
        peaks = np.array([self._grey[top:bottom, left:right].max(initial=0) for left, top, right, bottom in spans])
        return np.asarray(1 - peaks / max(peaks.max(initial=0), 1), np.float32)

    @cached_property
    def boxes(self) -> Floats:
        """The box round each large connected outline, smallest first."""
        edges = cv2.morphologyEx(self._grey, cv2.MORPH_GRADIENT, np.ones((2, 2), np.uint8)) >= _EDGE
        stats = cv2.connectedComponentsWithStats(edges.view(np.uint8))[2][1:, :4] * self._step
        stats = stats[(stats[:, 2] > 5 * self._line) & (stats[:, 3] > 2.8 * self._line)]
        stats = stats[np.argsort(stats[:, 2] * stats[:, 3], kind="stable")]
        return np.hstack([stats[:, :2], stats[:, :2] + stats[:, 2:]]).astype(np.float32)

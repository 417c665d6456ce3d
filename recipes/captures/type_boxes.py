"""From the ink of a line to the box of its type, which is what perception proposes and reads."""

import re
from collections.abc import Sequence

import numpy as np

from pointat.core.arrays import Floats
from pointat.core.boxes import as_boxes, centres, sizes
from recipes.captures.screens import Line

# In ems: how far a string's ink reaches over its baseline and under it, by the first pattern that it has.
_RISES = ((re.compile(r"[^acegmnopqrsuvwxyzt\s.,:;_-]"), 0.74), (re.compile("t"), 0.66), (re.compile(""), 0.53))
_DROPS = ((re.compile("[gjpqy]"), 0.21), (re.compile(r"[,;()\[\]{}|@_]"), 0.15), (re.compile(""), 0.0))
_SMOOTHING = 0.3


def type_boxes(lines: Sequence[Line]) -> list[list[float]]:
    """Each is from 0.85 em over the baseline to 0.25 em under it. The lines are those of one screen."""
    if not lines:
        return []
    ink, (rises, drops) = as_boxes(line.box for line in lines), (_reaches(lines, each) for each in (_RISES, _DROPS))
    ems = (sizes(ink)[:, 1] - 2 * _SMOOTHING) / (rises + drops)
    is_worded = np.array([any(map(str.isalnum, line.text)) for line in lines])
    # A pixel more or less is a tenth of an em, so most lines are better taken to be of the usual size.
    usual = np.median(ems[is_worded] if is_worded.any() else ems)
    ems = np.where((np.abs(ems / usual - 1) < 0.2) | ~is_worded, usual, ems)
    baselines = np.where(is_worded, ink[:, 1] + _SMOOTHING + rises * ems, centres(ink)[:, 1] + 0.25 * ems)
    edges = ink[:, 0] - 0.04 * ems, baselines - 0.85 * ems, ink[:, 2] + 0.03 * ems, baselines + 0.25 * ems
    return np.column_stack(edges).tolist()


def _reaches(lines: Sequence[Line], patterns: Sequence[tuple[re.Pattern[str], float]]) -> Floats:
    return np.float32([next(reach for pattern, reach in patterns if pattern.search(line.text)) for line in lines])

"""The targets of the public benchmarks, whose boxes may be fractional and include their edges."""

import math
from typing import Literal

from pointat.core.errors import InputError
from pointat.core.geometry import Box
from pointat.datasets.rows import Row, are_coordinates, quoted, required

Convention = Literal["[left, top, right, bottom]", "[left, top, width, height]"]
CORNERS: Convention = "[left, top, right, bottom]"
SIZED: Convention = "[left, top, width, height]"


def closed_box(left: float, top: float, right: float, bottom: float) -> Box:
    """The pixels that lie within these edges or on them."""
    # Rounded first, since 0.57 * 100 falls just short of 57.
    left, top, right, bottom = (round(edge, 6) for edge in (left, top, right, bottom))
    return Box(math.ceil(left), math.ceil(top), math.floor(right) + 1, math.floor(bottom) + 1)


def edges_in(row: Row, key: str, convention: Convention) -> tuple[float, float, float, float]:
    value = required(row, key)
    if are_coordinates(value) and len(value) == 4:
        left, top, right, bottom = value
        if convention == SIZED:
            right, bottom = left + right, top + bottom
        if left <= right and top <= bottom:
            return left, top, right, bottom
    raise InputError(f'"{key}" must be {convention}, not {quoted(value)}')

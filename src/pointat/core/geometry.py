"""Points and boxes, in the screenshot's own pixels with the origin at the top left."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple, Self

from pointat.core.errors import InputError

Margins = tuple[int, int, int, int]
"""How far something reaches beyond a box: to the left, up, to the right and down."""
NO_MARGINS: Margins = (0, 0, 0, 0)


class Point(NamedTuple):
    x: int
    y: int

    @classmethod
    def checked(cls, point: Sequence[float], width: int, height: int) -> Self:
        """The point that a caller gave as two numbers, on an image of that size."""
        try:
            x, y = (round(each) for each in point)
        except (TypeError, ValueError, OverflowError):
            raise InputError(f"a point is two numbers (x, y), not {point!r}") from None
        if not (0 <= x < width and 0 <= y < height):
            raise InputError(f"the point {(x, y)} is outside the image, which is {width}x{height}")
        return cls(x, y)


class Box(NamedTuple):
    """A rectangle. The right and bottom edges are exclusive."""

    left: int
    top: int
    right: int
    bottom: int

    @classmethod
    def around(cls, left: float, top: float, right: float, bottom: float) -> Self:
        """The nearest box of whole pixels that is at least one pixel each way."""
        x, y = round(left), round(top)
        return cls(x, y, max(round(right), x + 1), max(round(bottom), y + 1))

    @classmethod
    def union(cls, boxes: "Iterable[Box]") -> Self:
        """The smallest that holds them all."""
        lefts, tops, rights, bottoms = zip(*boxes, strict=True)
        return cls(min(lefts), min(tops), max(rights), max(bottoms))

    @classmethod
    def checked(cls, edges: Sequence[float]) -> Self:
        """The box that a caller gave as four numbers."""
        try:
            left, top, right, bottom = (round(edge) for edge in edges)
        except (TypeError, ValueError, OverflowError):
            raise InputError(f"a box is four numbers (left, top, right, bottom), not {edges!r}") from None
        if left >= right or top >= bottom:
            raise InputError(f"the box {(left, top, right, bottom)} is empty: it is (left, top, right, bottom)")
        return cls(left, top, right, bottom)

    @property
    def width(self) -> int:
        return self.right - self.left

    @property
    def height(self) -> int:
        return self.bottom - self.top

    @property
    def center(self) -> Point:
        return Point((self.left + self.right - 1) // 2, (self.top + self.bottom - 1) // 2)

    def margins_to(self, outer: "Box") -> Margins:
        left, top, right, bottom = Box.union((self, outer))
        return self.left - left, self.top - top, right - self.right, bottom - self.bottom

    def with_margins(self, margins: Margins) -> "Box":
        left, top, right, bottom = margins
        return Box(self.left - left, self.top - top, self.right + right, self.bottom + bottom)

    def contains(self, point: tuple[float, float]) -> bool:
        x, y = point
        return self.left <= x < self.right and self.top <= y < self.bottom

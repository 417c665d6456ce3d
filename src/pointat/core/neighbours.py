"""The text that stands beside a box."""

from typing import Literal

from pointat.core.geometry import Box
from pointat.core.scene import Element, Scene
from pointat.core.vocabulary import WORDLESS

Side = Literal["left", "right", "above", "below"]


def lettered(scene: Scene) -> list[Element]:
    """The elements that show text. An icon's name and a checkbox's label are not letters on it."""
    return [each for each in scene.elements if each.role not in WORDLESS and each.checked is None]


def neighbour(scene: Scene, box: Box, side: Side) -> Element | None:
    """The nearest element with text that is in line with `box` on that side."""
    gaps = {element: _gap(box, element.box, side) for element in lettered(scene)}
    in_line = {element: gap for element, gap in gaps.items() if gap is not None}
    return min(in_line, key=in_line.__getitem__, default=None)


def _gap(ours: Box, theirs: Box, side: Side) -> int | None:
    first, second = (ours, theirs) if side in ("right", "below") else (theirs, ours)
    if side in ("left", "right"):
        overlap = min(ours.bottom, theirs.bottom) - max(ours.top, theirs.top)
        in_line = 2 * overlap >= min(ours.height, theirs.height) and second.center.x >= first.right
        return second.left - first.right if in_line else None
    in_line = min(ours.right, theirs.right) > max(ours.left, theirs.left) and second.center.y >= first.bottom
    return second.top - first.bottom if in_line else None

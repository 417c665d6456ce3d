"""The text at and beside an element."""

from collections.abc import Sequence
from typing import Literal, get_args

from pointat.core.errors import InputError
from pointat.core.geometry import Box
from pointat.core.scene import Element, Scene

Side = Literal["left", "right", "above", "below"]


def text_of(element: Element) -> str:
    """What a field holds, or what anything else says."""
    return element.text if element.value is None else element.value


def lettered(scene: Scene) -> list[Element]:
    """The elements that show text. An icon's name and a checkbox's label are not letters on it."""
    return [each for each in scene.elements if each.role not in ("icon", "image") and each.checked is None]


def whole_text(scene: Scene, region: Sequence[float] | None = None) -> str:
    within = Box(0, 0, scene.width, scene.height) if region is None else Box.checked(region)
    return " ".join(filter(None, (text_of(each) for each in lettered(scene) if within.contains(each.box.center))))


def element_at(scene: Scene, point: tuple[int, int]) -> Element | None:
    holders = (element for element in scene.elements if element.box.contains(point))
    return min(holders, key=lambda element: element.box.width * element.box.height, default=None)


def check_side(side: Side | None, target: object) -> None:
    if side is not None and side not in get_args(Side):
        raise InputError(f"the side must be one of {', '.join(get_args(Side))}, not {side!r}")
    if side is not None and target is None:
        raise InputError("'beside' needs a target to be beside")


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

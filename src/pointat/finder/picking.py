"""Which element a click at a point is meant for. People click a control anywhere, and seldom on its very ink."""

import math

import cv2
import numpy as np

from pointat.core.arrays import Pixels
from pointat.core.geometry import Box, Point
from pointat.core.scene import Element, Scene
from pointat.core.vocabulary import WORDLESS

# In lines of text.
_PADDING, _TALLEST_CONTROL = 0.8, 4.0
_SAME_COLOUR = (4, 4, 4)
# Beside a text, these are controls of their own, such as a tab's cross or a tree's arrow.
_INDEPENDENT = ("close", "chevron", "caret", "arrow", "triangle", "expand", "collapse", "add", "plus", "minus", "more")


def picked(pixels: Pixels, scene: Scene, point: Point, control: Box | None = None) -> list[Element]:
    """The elements on which a click does what one at the point does, the easiest to name first.

    `control` is the box of what was clicked, where something other than the pixels knows it.
    """
    if control is not None:
        inside = [each for each in scene.elements if control.contains(each.box.center)]
        return sorted(inside, key=lambda each: (not _is_wordy(each), each.holder is not None, gap(each.box, point)))
    element = scene.element_at(point) or _padded(scene, point) or _in_line(scene, point) or _on(pixels, scene, point)
    if element is None:
        return []
    partner = _partner(scene, element)
    return [partner, element] if partner else [element]


def _partner(scene: Scene, element: Element) -> Element | None:
    """The rest of its control: an icon's caption, a chevron's drop-down, or a label's checkbox."""
    if element.holder is not None:
        holder = scene.elements[element.holder]
        is_part = holder.role == "dropdown" if element.role == "icon" else holder.checked is not None
        return holder if is_part else None
    if element.caption is None:
        return None
    caption = scene.elements[element.caption]
    leads = element.box.center.x < caption.box.center.x or element.box.bottom <= caption.box.top
    if caption.box.contains(element.box.center):
        return caption if leads else None
    return caption if leads and not set(element.text.split()) & set(_INDEPENDENT) else None


def _padded(scene: Scene, point: Point) -> Element | None:
    """A button or a field ends at its edge, but an icon or a bare text has room round it."""
    bare = (each for each in scene.elements if each.role not in ("input", "dropdown", "image"))
    nearest = min(bare, key=lambda each: gap(each.box, point), default=None)
    return nearest if nearest and gap(nearest.box, point) <= _PADDING * scene.line_height else None


def _in_line(scene: Scene, point: Point) -> Element | None:
    """A menu's item is as wide as the menu. A row with several texts may do another thing for each."""
    for group in reversed(scene.all_groups):
        if group.role in ("menu", "row") and group.box.contains(point):
            texts = [each for each in group.elements if _is_wordy(each)]
            level = [each for each in texts if abs(each.box.center.y - point.y) <= _PADDING * scene.line_height]
            in_menu = any(each.role == "menu" for each in (group, *group.groups))
            return min(level, key=lambda each: each.box.left) if len(level) == 1 or (level and in_menu) else None
    return None


def _on(pixels: Pixels, scene: Scene, point: Point) -> Element | None:
    """The one text on the patch of colour that the point lies on, such as a highlighted item."""
    reach = round(_TALLEST_CONTROL * scene.line_height)
    top = max(point.y - reach, 0)
    strip = np.array(pixels[top : point.y + reach])
    seed = point.x, point.y - top
    x, y, width, height = cv2.floodFill(strip, None, seed, 0, _SAME_COLOUR, _SAME_COLOUR, cv2.FLOODFILL_FIXED_RANGE)[3]
    patch = Box(x, top + y, x + width, top + y + height)
    texts = [each for each in scene.elements if _is_wordy(each) and patch.contains(each.box.center)]
    is_control = height < reach and width < 0.5 * scene.width
    return texts[0] if is_control and len(texts) == 1 else None


def _is_wordy(element: Element) -> bool:
    return element.role not in WORDLESS and bool(element.text)


def gap(box: Box, point: Point) -> float:
    return math.hypot(max(box.left - point.x, point.x - box.right, 0), max(box.top - point.y, point.y - box.bottom, 0))

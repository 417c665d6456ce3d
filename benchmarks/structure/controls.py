"""Whether each control is found with its role, and whether each one that is found is there."""

from collections.abc import Iterator

from pointat import Box, Element, Scene
from recipes.captures.boxes import area, grown, overlap, share_within
from recipes.captures.screens import Node, Screen

Outcome = tuple[str, bool]
# A button that shows only an icon is an icon.
_ROLES = {"text_area": "input", "stepper": "input", "split_button": "button"}
_ROLES |= {"window_control": "icon", "tree_expander": "icon"}
_SUBROLES = {"tree_expander": "expander"} | {
    each: each for each in ("text_area", "stepper", "split_button", "window_control")
}
_CONTENT = ("text", "image", "icon", "list_item", "cell", "column_header", "row_header")
_FRAMED = ("input", "dropdown", "slider", "scroll_bar")
_SHARE_SLACK = 0.05


def control_outcomes(screen: Screen, scene: Scene) -> Iterator[Outcome]:
    controls = [node for node in screen.elements if node.role not in _CONTENT]
    for node in controls:
        found = next((each for each in scene.elements if _is(each, node)), None)
        yield "controls found with the right role", found is not None
        yield f"found: {_role_of(node)}", found is not None
        if node.role in _SUBROLES:
            within = (each.subrole for each in scene.elements if grown(node.box, 2).contains(each.box.center))
            yield f"found as such: {_SUBROLES[node.role]}", _SUBROLES[node.role] in within
        if found:
            yield from _traits(found, node)
    for element in scene.elements:
        under = [node for node in screen.elements if grown(node.box, 2).contains(element.box.center)]
        is_right = any(_is(element, node) or _is_a_part(element, node) for node in under)
        is_unknown = any(box.contains(element.box.center) for box in screen.unlabelled)
        if element.role not in ("text", "image") and (is_right or not is_unknown):
            yield "controls reported that are right", is_right
            yield f"right: {element.role}", is_right


def _role_of(node: Node) -> str:
    role = _ROLES.get(node.role, node.role)
    return "icon" if role in ("button", "link", "tab", "menu_item") and not node.lines else role


def _is(element: Element, node: Node) -> bool:
    if element.role != _role_of(node) or not grown(node.box, 2).contains(element.box.center):
        return False
    # A toolkit's box for a slider takes in its figure and its marks.
    return element.role not in _FRAMED or _iou(element.box, node.box) > (0.25 if element.role == "slider" else 0.5)


def _is_a_part(element: Element, node: Node) -> bool:
    """An icon of a control or of a row, or the words of an entry in a list, which are a menu item to us."""
    if element.role == "icon":
        is_its_glyph = node.glyph is not None and node.glyph.contains(element.box.center)
        is_an_ornament = node.role not in ("text", "image", "checkbox", "radio", "switch", "slider", "swatch")
        is_words = any(share_within(element.box, line.box) > 0.5 for line in node.lines)
        return is_an_ornament and (is_its_glyph or not is_words)
    return element.role == "menu_item" and node.role == "list_item"


def _traits(element: Element, node: Node) -> Iterator[Outcome]:
    if node.share is not None:
        yield "sliders within 0.05 of their value", abs(element.share - node.share) <= _SHARE_SLACK
    if element.checked is not None:
        yield "checked or not", element.checked == ("checked" in node.states)
    if node.role == "tab":
        yield "tabs selected or not", element.selected == ("selected" in node.states)
    if node.role in ("button", "tab", "menu_item", "link", "window_control"):
        yield "boxes with an IoU over 0.5", _iou(element.box, node.box) > 0.5
        yield "areas with an IoU over 0.5", _iou(element.area, node.box) > 0.5
        yield "areas that keep within the control", share_within(element.area, grown(node.box, 3)) > 0.9


def _iou(one: Box, other: Box) -> float:
    shared = area(overlap(one, other))
    return shared / (area(one) + area(other) - shared)

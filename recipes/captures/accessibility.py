"""Print every showing element of the AT-SPI tree as JSON. Runs under the system's Python, which has pyatspi."""

import json
import sys
from collections.abc import Iterator

import pyatspi

CONTAINERS = {"application", "frame", "dialog", "window", "filler", "panel", "scroll pane", "split pane", "viewport"}
SCENERY = {"separator", "scroll bar", "menu bar", "tool bar", "page tab list", "layered pane", "popup menu"}
MOST_CHILDREN = 120
INDICATOR_WIDTH = 22


def elements(node: pyatspi.Accessible) -> Iterator[dict[str, object]]:
    role = node.getRoleName()
    if role != "application" and not node.getState().contains(pyatspi.STATE_SHOWING):
        return
    if role not in CONTAINERS | SCENERY and "Component" in node.get_interfaces():
        left, top, width, height = node.queryComponent().getExtents(pyatspi.DESKTOP_COORDS)
        if role in ("check box", "radio button") and node.name and width > 2 * height:
            width = INDICATOR_WIDTH  # The widget spans its caption, but the field is the indicator alone.
        if left >= 0 and top >= 0 and width > 2 and height > 2:
            yield {"role": role, "name": node.name or node.description, "box": [left, top, left + width, top + height]}
    for index in range(min(node.childCount, MOST_CHILDREN)):
        if (child := node.getChildAtIndex(index)) is not None:
            yield from elements(child)


if __name__ == "__main__":
    json.dump([element for app in pyatspi.Registry.getDesktop(0) for element in elements(app)], sys.stdout)

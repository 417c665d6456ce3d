"""What each closed area of a screen is, and what it is called."""

from collections.abc import Iterator

import numpy as np

from pointat.core.arrays import Floats, Indices, floats
from pointat.core.boxes import as_boxes, bounds, centres, grown, holding, holds, overlapping, sizes
from pointat.core.scene import Element, Scene
from pointat.core.vocabulary import GroupRole
from pointat.perception.structure.drafts import Draft, shown

_BAR = 3.8
"""The height of the tallest bar, in line heights."""


def panes_of(scene: Scene, outlines: Floats, regions: Floats) -> Iterator[Draft]:
    line, size = scene.line_height, floats([scene.width, scene.height])
    boxes = np.vstack([outlines, _with_title_strips(scene, regions)])
    roomy = (sizes(boxes) > (4 * line, 1.2 * line)).all(axis=1) & (sizes(boxes).prod(axis=1) < 0.93 * size.prod())
    chosen = np.flatnonzero(roomy)[_distinct(boxes[roomy], 0.8 * line)]
    owner, member = holding(boxes[chosen], scene.boxes)
    chances = scene.chances("overlay", "menu_item", "tab", "icon")
    for at, held in zip(chosen, np.split(member, np.searchsorted(owner, np.arange(1, len(chosen)))), strict=False):
        if len(held) > 1 and (role := _role(scene, boxes[at], held, chances[held].mean(axis=0), at < len(outlines))):
            titled = role in ("window", "dialog", "pane", "card", "sidebar")
            yield Draft(role, boxes[at], title_of(scene, boxes[at]) if titled else "")


def _distinct(boxes: Floats, tolerance: float) -> Indices:
    """Of boxes that are about the same, the first."""
    corners = np.hstack([boxes[:, :2], boxes[:, :2]])
    first, second = overlapping(grown(corners, tolerance, tolerance), grown(corners, 0.1, 0.1))
    same = (first < second) & (np.abs(boxes[first] - boxes[second]) < tolerance).all(axis=1)
    return np.delete(np.arange(len(boxes)), second[same])


def _with_title_strips(scene: Scene, regions: Floats) -> Floats:
    """A strip with one text in it belongs to the area under it."""
    line, boxes = scene.line_height, regions.copy()
    worded = scene.boxes[[each.id for each in scene.elements if shown(each)]]
    texts = np.bincount(holding(regions, worded)[0], minlength=len(regions))
    strips = np.flatnonzero((sizes(regions)[:, 1] < _BAR * line) & (texts == 1))
    strip, under = overlapping(grown(regions[strips], 0, 0.6 * line), regions)
    strip = strips[strip]
    fits = (np.abs(regions[strip, ::2] - regions[under, ::2]) < line).all(axis=1) & (
        regions[under, 1] > regions[strip, 1]
    )
    fits &= sizes(regions)[under, 1] > _BAR * line
    boxes[under[fits], 1] = regions[strip[fits], 1]
    return np.delete(boxes, strip[fits], axis=0)


def _role(scene: Scene, box: Floats, held: Indices, chances: Floats, outlined: bool) -> GroupRole | None:
    overlay, item, tab, icon = chances.tolist()
    line, (width, height) = scene.line_height, sizes(box[None])[0]
    left, top, right, bottom = np.abs(box - (0, 0, scene.width, scene.height)) < line
    floating = outlined and not (left and right) and not (top and bottom)
    if floating and overlay > 0.5 and height > 2.8 * line:
        return "menu" if item > 0.25 else "dialog"
    if height < _BAR * line and np.ptp(centres(scene.boxes[held])[:, 1]) < line:
        if max(item, tab) > 0.45:
            return "menu_bar" if item > tab else "tab_bar"
        return "status_bar" if bottom and left else "toolbar" if icon > 0.5 and len(held) > 2 else None
    if height < 2.8 * line:
        return None
    if left != right and width < 0.35 * scene.width and height > 0.5 * scene.height:
        return "sidebar"
    corner = (scene.elements[at] for at in held if scene.boxes[at, 3] < box[1] + 2.6 * line)
    if floating and sum(each.subrole == "window_control" for each in corner) > 1:
        return "window"
    return "card" if floating else "pane"


def title_of(scene: Scene, box: Floats) -> str:
    """The words at its top, in or on its edge, if they stand alone or are a heading."""
    line = scene.line_height
    strip = as_boxes([(box[0], box[1] - 0.4 * line, box[2], box[1] + 3.4 * line)])
    near = [scene.elements[at] for at in np.flatnonzero(holds(strip, scene.boxes)[0])]
    first = next((each for each in near if shown(each)), None)
    if first is None:
        return ""
    level = [each for each in near if shown(each) and each.box.top < first.box.center.y]
    plain = [each for each in level if each.value is None and (each.role != "button" or len(level) == 1)]
    headings = [each for each in plain if each.chances["heading"] > 0.4]
    alone = plain if len(plain) == 1 and plain[0].text.count(" ") < 8 else []
    return next((each.text for each in headings + alone), "")


def sections_of(scene: Scene, members: list[int], parts: list[Draft], within: Floats) -> Iterator[Draft]:
    """What each heading among a group's own elements heads: all from it to the next heading as large."""
    headings = [each for at in members if _is_heading(each := scene.elements[at])]
    if not headings:
        return
    line, marks = scene.line_height, as_boxes(each.box for each in headings)
    things = np.vstack([scene.boxes[members], as_boxes(part.box for part in parts)])
    for heading, (left, top, end, bottom) in zip(headings, marks, strict=True):
        if abs(left + end - within[0] - within[2]) < 3 * line:  # It is centred over all that it heads.
            left = within[0]
        peers = marks[sizes(marks)[:, 1] > 0.88 * (bottom - top)]
        right = (
            peers[(peers[:, 0] > end) & (peers[:, 1] < bottom) & (peers[:, 3] > top), 0].min(initial=within[2] + line)
            - line
        )
        later = (peers[:, 1] >= bottom) & (peers[:, 0] < right) & (peers[:, 2] > left - 2 * line)
        area = as_boxes([(left - 2 * line, top - 0.3 * line, right, peers[later, 1].min(initial=within[3]))])
        held = things[holds(area, things)[0] & (things[:, 1] >= top - line) & (things[:, 0] >= left - 3 * line)]
        if (held[:, 1] >= bottom - 2).any():
            yield Draft("section", bounds(held), heading.text)


def _is_heading(element: Element) -> bool:
    return element.role == "text" and element.holder is None and element.chances["heading"] > 0.6

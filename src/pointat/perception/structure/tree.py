"""Nesting the groups, and making the scene that holds them."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from pointat.core.arrays import Floats, Mask, Pixels
from pointat.core.boxes import as_boxes, grown, holding, holds, overlapping, reading_order, sizes
from pointat.core.geometry import Box
from pointat.core.scene import PANES, Cell, Element, Group, Scene, Table
from pointat.perception.pieces import TALLEST_FIELD
from pointat.perception.structure.calendars import calendars_of
from pointat.perception.structure.drafts import Draft
from pointat.perception.structure.panes import panes_of, sections_of, title_of
from pointat.perception.structure.rows import rows_of
from pointat.perception.structure.ruling import outlines, regions, ruling_of
from pointat.perception.structure.scrims import modal_of
from pointat.perception.structure.selection import selected_in
from pointat.perception.structure.tables import tabulated

_TABLES = ("table", "spreadsheet", "calendar")
_IN_FRONT = ("window", "dialog", "menu")
_FRAMED = ("button", "input", "dropdown", "image", "switch", "slider", "swatch")


def structured(pixels: Pixels, scene: Scene) -> Scene:
    """The scene with its groups, and with what is covered and what is selected."""
    if not scene.elements:
        return scene
    line, size = scene.line_height, (scene.width, scene.height)
    framed = np.array([each.role in _FRAMED and not _is_roomy(each, line) for each in scene.elements])
    ink = as_boxes(box for _, text in scene.texts() for box in text.boxes)
    pictures = scene.boxes[[each.id for each in scene.elements if each.role in ("icon", "image")]]
    ruling = ruling_of(pixels, np.vstack([ink, grown(pictures, -2, -2)]), scene.boxes[framed], line)
    outlined, enclosed = outlines(ruling, size, line), regions(ruling, size, line)

    panes = list(panes_of(scene, outlined, enclosed))
    modal = modal_of(pixels, scene, ruling, np.vstack([outlined, enclosed]))
    covered = modal.covered if modal else np.zeros(len(scene.elements), bool)
    if modal:
        panes = [each for each in panes if np.abs(each.box - modal.box).max() > line]
        panes.append(Draft("dialog", modal.box, title_of(scene, modal.box)))
    fronts = sorted((each for each in panes if each.role in _IN_FRONT), key=lambda each: -_area(each))
    layers = np.zeros(len(scene.elements), np.intp)
    for layer, front in enumerate(fronts, start=1):
        layers[holds(front.box[None], scene.boxes)[0]] = layer

    grids = list(calendars_of(scene))
    free = ~_members(grids, len(layers)) & [each.role != "scroll_bar" for each in scene.elements]
    for layer in np.unique(layers):
        grids += [tabulated(scene, ruling, rows) for rows in rows_of(scene, ruling, free & (layers == layer))]
    root = _nested(scene, _outside(panes, grids, line), grids, layers, fronts)
    selected = selected_in(pixels, scene, root)
    elements = tuple(
        replace(each, covered=bool(covered[each.id]), selected=each.id in selected)
        if covered[each.id] or each.id in selected
        else each
        for each in scene.elements
    )
    rules = tuple(Box.around(*rule) for rule in np.vstack(ruling).tolist())
    return replace(
        scene, elements=elements, groups=tuple(_group(part, elements) for part in _in_order(root.parts)), rules=rules
    )


def _is_roomy(element: Element, line: float) -> bool:
    """The edge of an editor is that of a pane too."""
    return element.subrole == "text_area" and element.box.height > TALLEST_FIELD * line


def _area(draft: Draft) -> float:
    return float((draft.box[2] - draft.box[0]) * (draft.box[3] - draft.box[1]))


def _ids(draft: Draft) -> list[int]:
    return draft.members + [at for part in draft.parts for at in _ids(part)]


def _members(drafts: list[Draft], count: int) -> Mask:
    return np.isin(np.arange(count), [at for draft in drafts for at in _ids(draft)])


def _outside(panes: list[Draft], grids: list[Draft], line: float) -> list[Draft]:
    """Without those that are only a table's cells, rows or border."""
    ours, theirs = (
        as_boxes(each.box for each in panes),
        grown(as_boxes(each.box for each in grids), 1.2 * line, 0.6 * line),
    )
    pane, grid = overlapping(ours, theirs)
    within = set(pane[_lies_in(ours[pane], theirs[grid])].tolist())
    return [each for at, each in enumerate(panes) if at not in within or each.role in _IN_FRONT]


def _lies_in(inner: Floats, outer: Floats) -> Mask:
    shared = (np.minimum(inner[:, 2:], outer[:, 2:]) - np.maximum(inner[:, :2], outer[:, :2])).clip(0)
    return np.asarray(shared.prod(axis=1) > 0.85 * sizes(inner).prod(axis=1))


def _nested(scene: Scene, panes: list[Draft], grids: list[Draft], layers: np.ndarray, fronts: list[Draft]) -> Draft:
    """Each element and group goes into the smallest pane of its own layer that holds it."""
    root = Draft("window", as_boxes([(0, 0, scene.width, scene.height)])[0])
    panes = sorted(panes, key=lambda each: (-_area(each), each.role not in _IN_FRONT))
    boxes = as_boxes(each.box for each in panes)
    depths = np.zeros(len(panes), np.intp)
    for layer, front in enumerate(fronts, start=1):
        depths[_lies_in(boxes, front.box[None])] = layer
    homes = np.full(len(layers), -1)
    pane, member = holding(boxes, scene.boxes)
    same = depths[pane] == layers[member]
    np.maximum.at(homes, member[same], pane[same])
    holders = [*panes, root]
    for at in np.flatnonzero(~_members(grids, len(layers))).tolist():
        holders[homes[at]].members.append(at)

    drafts = panes + grids
    inner = as_boxes(each.box for each in drafts)
    depths = np.concatenate([depths, [layers[_ids(grid)].max() for grid in grids]])
    parents = np.full(len(drafts), -1)
    child, pane = overlapping(inner, boxes)
    docked = np.array([each.role not in _IN_FRONT for each in drafts], bool)
    fits = (pane < child) & _lies_in(inner[child], boxes[pane]) & (depths[pane] == depths[child]) & docked[child]
    np.maximum.at(parents, child[fits], pane[fits])
    for draft, parent in zip(drafts, parents.tolist(), strict=True):
        holders[parent].parts.append(draft)
    _tidy(scene, root)
    return root


def _tidy(scene: Scene, draft: Draft) -> None:
    """Drops the panes that add nothing, and gives headings their sections."""
    parts = []
    for part in draft.parts:
        if part.role in PANES or not _ids(part):
            _tidy(scene, part)
        repeats = part.role in ("pane", "card") and part.title == draft.title != "" and draft.role in PANES
        if repeats or (draft.role == "menu" and part.role not in _IN_FRONT):
            draft.members += part.members
            parts += [replace(each, role="row", cells=[]) if each.role == "header" else each for each in part.parts]
        elif _ids(part):
            parts.append(part)
    draft.parts = parts
    own = [at for at in draft.members if scene.elements[at].text != draft.title]
    docked = [part for part in parts if part.role not in _IN_FRONT and part.role != "row"]
    for section in sorted(sections_of(scene, own, docked, draft.box), key=_area):
        held = holds(section.box[None], scene.boxes[draft.members])[0]
        section.members = [at for at, inside in zip(draft.members, held, strict=True) if inside]
        section.parts = [part for part in docked if _lies_in(part.box[None], section.box[None])[0]]
        if len(_ids(section)) > 1:
            draft.members = [at for at, inside in zip(draft.members, held, strict=True) if not inside]
            draft.parts = [part for part in draft.parts if part not in section.parts] + [section]
            docked = [part for part in docked if part not in section.parts] + [section]


def _in_order(drafts: list[Draft]) -> list[Draft]:
    return sorted(
        drafts,
        key=lambda draft: (min(_ids(draft), default=0) if draft.role not in ("row", "header") else 0, draft.box[1]),
    )


def _group(draft: Draft, elements: Sequence[Element], title: str = "") -> Group:
    """A table with no title of its own goes by that of what it is alone in."""
    lone = sum(part.role in _TABLES for part in draft.parts) == 1
    children: list[Group | Element] = [_group(part, elements, draft.title * lone) for part in draft.parts]
    children += [elements[at] for at in draft.members]
    corners = as_boxes(
        (*child.box[:2], child.box.right, child.box.top + min(child.box.height, 16))
        if isinstance(child, Group)
        else child.box
        for child in children
    )
    ordered = tuple(children[at] for at in reading_order(corners))
    ids = _ids(draft)
    box, covered = Box.around(*draft.box.tolist()), 2 * sum(elements[at].covered for at in ids) > len(ids)
    if draft.role not in _TABLES:
        return Group(draft.role, draft.title, box, ordered, covered)
    headed = draft.parts[0].role == "header"
    headers = [cell.text * headed for cell in draft.parts[0].cells]
    cells = tuple(
        tuple(
            Cell(
                Box.around(*cell.box.tolist()),
                cell.text,
                tuple(elements[at] for at in cell.members),
                row,
                column,
                headers[column],
                cell.name,
            )
            for column, cell in enumerate(part.cells)
        )
        for row, part in enumerate(draft.parts, start=-headed)
    )
    return Table(
        draft.role,
        draft.title or title,
        box,
        ordered,
        covered,
        header_cells=cells[0] if headed else (),
        cells=cells[headed:],
    )

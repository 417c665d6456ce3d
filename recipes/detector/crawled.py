"""Crawled screens as the detector's labels, in the conventions of generated ones."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from pointat import Box
from pointat.core.screenshot import load_screenshot
from pointat.core.vocabulary import TEXT_ROLES
from pointat.perception.detector import JOBS
from recipes.captures import screens as crawl
from recipes.captures.boxes import grown, overlap, share_within
from recipes.captures.ink import Ink
from recipes.captures.screens import Node
from recipes.captures.type_boxes import type_boxes
from recipes.detector.labels import Part, Screen

_PLAIN = ("label", "prose", "heading")
_TEXT_ROLES = {
    "button": ("button",), "split_button": ("button",), "link": ("link",), "tab": ("tab",), "menu_item": ("menu_item",),
    "list_item": ("menu_item", "label"), "input": ("value",), "dropdown": ("value",), "stepper": ("value",),
    "text_area": ("prose",), "checkbox": ("label",), "radio": ("label",), "switch": ("label",), "cell": ("label",),
    "row_header": ("label",), "column_header": ("label",), "window": ("heading",), "dialog": ("heading",),
    "titled_pane": ("heading",),
}  # fmt: skip
_FRAMES = {"input": "input", "text_area": "input", "stepper": "input", "dropdown": "dropdown", "image": "image"}
_MARKS = ("checkbox", "radio", "switch")
_CLICKED = ("button", "split_button", "link", "tab", "menu_item", "list_item", "window_control", "tree_expander")
_ITEMS = ("tab", "list_item", "cell", "row")
# Their arrows, ticks and crosses are icons, of which a tree says nothing.
_ORNAMENTED = ("button", "split_button", "menu_item", "tab", "list_item", "column_header", "dropdown", "stepper")
_ORNAMENTED += ("input", "scroll_bar")
_WINDOW_JOBS = {"Close": "close", "Minimize": "minimize", "Maximize": "maximize", "Restore": "maximize"}
_WINDOW_JOBS |= {"Zoom": "maximize"}
_THICKEST_SLIDER = 30


def labelled(screen: crawl.Screen, number: int) -> Screen:
    pixels = load_screenshot(screen.image)
    labels = _Labels(screen, Ink(pixels, screen.scale), pixels[..., 1])
    parts = [replace(part, layer=node.layer) for node in screen.nodes for part in labels.parts_of(node)]
    return Screen.of(pixels, screen.scale, parts, (labels.unknown_atoms, labels.unknown_frames), number)


class _Labels:
    def __init__(self, screen: crawl.Screen, ink: Ink, shades: np.ndarray) -> None:
        self._screen, self._ink, self._shades = screen, ink, shades
        self._lines = dict(zip(screen.lines, type_boxes(screen.lines), strict=True))
        self._unit = round(screen.scale)
        self.unknown_atoms = [grown(box, 2 * self._unit) for box in screen.unlabelled]
        self.unknown_frames = [grown(box, 8 * self._unit) for box in screen.unlabelled]

    def parts_of(self, node: Node) -> Iterator[Part]:
        like = Part("", node.box, jobs=self._jobs(node), states=self._states(node))
        area = self._area(node)
        for at, line in enumerate(node.lines):
            is_shortcut = at and node.role == "menu_item"
            roles = _PLAIN if is_shortcut else _TEXT_ROLES.get(node.role, _PLAIN)
            jobs = like.jobs if node.role in ("button", "split_button") else ("none",)
            box = self._lines[line]
            yield replace(like, kind="text", box=box, roles=roles, jobs=jobs, area=area or box)
        if node.glyph and node.role in _MARKS:
            yield replace(
                like, kind=node.role, box=node.glyph, states={**like.states, "checked": "checked" in node.states}
            )
        elif node.glyph:
            yield replace(like, kind="icon", box=node.glyph, roles=TEXT_ROLES, area=area or node.glyph)
        if frame := self._frame(node, like):
            yield frame
        if node.role in _ORNAMENTED:
            known = [grown(box, 1) for box in (node.glyph, *(line.box for line in node.lines)) if box]
            marks = (mark for mark in self._ink.marks(node.box) if all(share_within(mark, box) < 0.5 for box in known))
            self.unknown_atoms += [grown(mark, 2 * self._unit) for mark in marks if mark.width > 2 * self._unit]

    def _frame(self, node: Node, like: Part) -> Part | None:
        if node.role in ("window", "dialog", "menu"):
            return replace(like, kind="cover") if node.layer else None
        if node.role in ("swatch", "scroll_bar"):
            return replace(like, kind=node.role)
        if node.role == "slider":
            return self._slider(node, like)
        if node.role in ("text_area", "image"):
            return replace(like, kind=_FRAMES[node.role])
        if node.role not in (*_FRAMES, "button", "split_button"):
            return None
        # A flat button has no frame to find, and a field may have only a line under it.
        sides, is_field = self._sides(node.box), node.role in _FRAMES
        if sides >= (1 if is_field else 4):
            return replace(like, kind=_FRAMES.get(node.role, "button"))
        if is_field or sides > 1:
            self.unknown_frames.append(grown(node.box, 2))
        return None

    def _slider(self, node: Node, like: Part) -> Part | None:
        """GTK counts a slider's figure and its marks as part of it, and may run it from the top."""
        box = self._ink.tightened(grown(node.box, self._unit), faintest=8)
        if box is None or min(box.width, box.height) > _THICKEST_SLIDER * self._screen.scale:
            self.unknown_frames.append(node.box)
            self.unknown_atoms.append(node.box)
            return None
        is_sure = box.width > box.height or not self._screen.application.toolkit.startswith("gtk")
        return replace(like, kind="slider", box=box, share=node.share if is_sure and node.share is not None else np.nan)

    def _sides(self, box: Box) -> int:
        """How many of its sides are drawn."""
        reach, drawn = 3 * self._unit, 0
        for shades, (start, near, end, far) in (
            (self._shades, box),
            (self._shades.T, (box[1], box[0], box[3], box[2])),
        ):
            quarter = (end - start) // 4
            for at in (near, far):
                band = shades[max(at - reach, 0) : at + reach, start + quarter : end - quarter]
                drawn += band.size > 0 and (np.ptp(band, axis=0) >= 5).mean() > 0.9
        return drawn

    def _area(self, node: Node) -> Box | None:
        control = next((each for each in (node, *self._screen.ancestors(node)) if each.role in _CLICKED), None)
        return control and overlap(control.box, self._ink.whole)

    def _jobs(self, node: Node) -> tuple[str, ...]:
        if node.role == "window_control":
            return (_WINDOW_JOBS[node.name],) if node.name in _WINDOW_JOBS else JOBS
        if node.role in ("text_area", "stepper", "split_button", "tree_expander"):
            return (node.role.removeprefix("tree_"),)
        if self._screen.application.toolkit == "composed":
            return ("none",)
        # Real programs report these as plain buttons and icons, or not at all.
        return {"button": ("none", "split_button", "close"), "icon": ("none", "expander")}.get(node.role, ("none",))

    def _states(self, node: Node) -> dict[str, bool]:
        chain = [node, *self._screen.ancestors(node)]
        fronts = [each for each in chain if each.role in ("menu", "dialog", "window") and each.layer]
        is_chosen = any("selected" in each.states for each in chain if each.role in _ITEMS)
        states = {"selected": is_chosen or (node.role == "button" and "checked" in node.states)}
        if "selected" in node.states and not is_chosen:  # A menu's item, under the pointer or with its menu open.
            states.clear()
        if not fronts or fronts[0].role != "window":
            states["overlay"] = bool(fronts)
        if "covered" not in node.states and not node.is_group:
            states["disabled"] = "disabled" in node.states
        return states

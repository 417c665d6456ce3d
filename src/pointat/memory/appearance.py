"""Which element a user's box means, and what can be kept of how it looks."""

from dataclasses import replace

import cv2
import numpy as np

from pointat.core.arrays import Pixels
from pointat.core.errors import InputError
from pointat.core.geometry import Box
from pointat.core.scene import Element
from pointat.core.vocabulary import Role
from pointat.memory.lesson import Appearance, Edges
from pointat.memory.margins import room_round
from pointat.memory.masking import is_suspect
from pointat.memory.occurrences import HashedScene, form_of
from pointat.memory.pictures import Picture, ground_of, to_png

_PICTURE_SIDE, _TEXT_WIDTH, _TALLEST_TEXT, _LEGIBLE = 48, 192, 96, 10
_INK = 24
# Version 1 of the memory's format has no other names for these.
_STORED_AS: dict[Role, Role] = {"slider": "input", "scroll_bar": "image", "swatch": "image"}


def appearance(screen: HashedScene, box: Box) -> tuple[Appearance, Role, Box]:
    """How the element in a box looks, its role, and the box of what was studied."""
    element = _element_in(screen, box)
    form = "picture" if element is None else form_of(element)
    role = _STORED_AS.get(element.role, element.role) if element else "image"
    line = round(max(screen.scene.line_height, 1), 1)
    if element is None or form in ("picture", "mark"):
        ink = _ink_box(screen.pixels, box, element)
        frame = _grown(ink, max(round(0.1 * max(ink.width, ink.height)), 2), screen.pixels)
        crop = to_png(_censored(screen, frame, element), (0, 0, frame.width, frame.height), _PICTURE_SIDE)
        size = frame.width, frame.height
        if Picture(crop, size).intricacy < 0.3 or (element is None and max(ink.width, ink.height) < 5):
            raise InputError(f"the box {tuple(box)} shows nothing that can be remembered")
        label = screen.masker.mask_read(screen.label_in(frame))
        name = element.text if element and element.role == "icon" else label
        aim, room = _shares(_overlap(ink, box) or ink, frame), room_round(screen.pixels, frame)
        look = Appearance(form, size, line, aim, name, crop=crop, room=room)
        return look, role, frame
    frame = element.box
    # A box on a part of it means that part: a link in a sentence.
    part = None if box.contains(frame.center) else _overlap(box, frame)
    look = Appearance(form, (frame.width, frame.height), line, _shares(part or frame, frame))
    if form == "box":
        # What a field holds is the user's, so only its label is kept.
        return replace(look, text=screen.masker.mask_read(screen.label_in(frame))), role, frame
    private = bool(_suspects(screen, frame))
    legible = frame.height <= _TALLEST_TEXT and line * _TEXT_WIDTH / frame.width >= _LEGIBLE
    crop = to_png(screen.pixels, frame, _TEXT_WIDTH) if legible and not private else b""
    text = screen.masker.hide(element.text) if private else screen.masker.mask_read(element.text)
    return replace(look, text=text, digest=screen.masker.digest(element.text), crop=crop), role, frame


def _element_in(screen: HashedScene, box: Box) -> Element | None:
    """The element that fills the box, or else the one nearest its middle, or else the one that it lies on."""

    def shared(element: Element) -> int:
        return _area(_overlap(element.box, box))

    def fit(element: Element) -> float:
        return shared(element) / (_area(element.box) + _area(box) - shared(element))

    def offset(element: Element) -> float:
        across, down = np.abs(np.subtract(element.box.center, box.center)) / (box.width, box.height)
        return float(np.hypot(across, down)) - fit(element)

    best = max(screen.elements, key=fit, default=None)
    if best and fit(best) >= 0.5:
        return best
    held = [each for each in screen.elements if shared(each) >= 0.6 * _area(each.box)]
    if nearest := min(held, key=offset, default=None):
        # Many rows share an icon, but not a caption.
        captions = [each for each in held if each.id == nearest.caption and form_of(each) == "text"]
        return captions[0] if captions else nearest
    under = [each for each in screen.elements if each.box.contains(box.center) and each.role != "image"]
    holder = min(under, key=lambda each: _area(each.box), default=None)
    if holder and form_of(holder) == "box" and holder.role != "slider" and _blots(screen.pixels, box, box):
        past_its_text = not holder.value or box.left > holder.box.right - 2 * holder.box.height
        return None if past_its_text else holder  # An icon in a field, which was not proposed.
    return holder


def _ink_box(pixels: Pixels, box: Box, element: Element | None) -> Box:
    """The extent of the drawing, from the pixels: a user's box may be loose, and a proposal may be a part of it."""
    blots = _blots(pixels, Box.union([box, element.box]), element.box) if element else _blots(pixels, box, box)
    if element is None:
        return Box.union(blots) if blots else box
    own = [blot for blot in blots if _overlap(blot, element.box) and _area(blot) < 2.2 * _area(element.box)]
    whole = Box.union(own) if own else element.box
    return whole if _area(whole) > 0.5 * _area(element.box) else element.box


def _blots(pixels: Pixels, box: Box, core: Box) -> list[Box]:
    """The pieces of ink in a box, against the ground round `core`. What reaches the edge belongs to a neighbour."""
    area = _grown(box, 2, pixels)
    ink = np.abs(_cut(pixels, area) - ground_of(_cut(pixels, _grown(core, 2, pixels)))).max(axis=2) > _INK
    return [
        Box(area.left + x, area.top + y, area.left + x + width, area.top + y + height)
        for x, y, width, height in cv2.connectedComponentsWithStats(ink.view(np.uint8))[2][1:, :4].tolist()
        if x > 0 and y > 0 and x + width < area.width and y + height < area.height
    ]


def _censored(screen: HashedScene, frame: Box, element: Element | None) -> Pixels:
    patch = _cut(screen.pixels, frame).copy()
    ground = ground_of(patch)
    # A field's text has the box of the whole field, but the calendar beside a date is no part of the date.
    in_a_field = element is not None and element.role == "icon" and element.holder is not None
    for hidden in _suspects(screen, frame, fields=not in_a_field):
        _cut(patch, Box(*np.subtract(hidden, frame[:2] * 2).tolist()))[:] = ground
    return patch


def _suspects(screen: HashedScene, frame: Box, fields: bool = True) -> list[Box]:
    """The parts of a frame with text that may be personal data, or a piece of some that goes on beside it."""
    boxes = [Box.around(*box) for box in screen.boxes.tolist()]
    texts, reach = list(zip(screen.texts, boxes, strict=True)), round(0.6 * screen.scene.line_height)

    def in_context(box: Box) -> str:
        line = Box(box.left - reach, box.center.y, box.right + reach, box.center.y + 1)
        return " ".join(text for text, other in texts if _overlap(line, other))

    own = [box for box, in_field in zip(boxes, screen.in_field, strict=True) if fields or not in_field]
    return [part for box in own if (part := _overlap(frame, box)) and is_suspect(in_context(box))]


def _shares(part: Box, whole: Box) -> Edges:
    shares = np.subtract(part, whole[:2] * 2) / ((whole.width, whole.height) * 2)
    left, top, right, bottom = shares.clip(0, 1).round(4).tolist()
    return left, top, right, bottom


def _cut(pixels: Pixels, box: Box) -> Pixels:
    return pixels[box.top : box.bottom, box.left : box.right]


def _grown(box: Box, margin: int, pixels: Pixels) -> Box:
    height, width = pixels.shape[:2]
    return Box(*np.add(box, [-margin, -margin, margin, margin]).clip(0, [width, height] * 2).tolist())


def _overlap(first: Box, second: Box) -> Box | None:
    box = Box(*map(max, first[:2], second[:2]), *map(min, first[2:], second[2:]))
    return box if box.width > 0 and box.height > 0 else None


def _area(box: Box | None) -> int:
    return box.width * box.height if box else 0

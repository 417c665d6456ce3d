"""Looking at a screenshot once, and keeping all that ranking will want to know."""

from dataclasses import dataclass
from typing import NamedTuple, cast

import numpy as np

from pointat.core.arrays import Floats, Indices, Mask, Pixels
from pointat.core.boxes import gaps, reading_order, sizes
from pointat.core.geometry import Box
from pointat.core.scene import Element, Role, Scene
from pointat.perception.crops import LINE_MARGIN
from pointat.perception.detector import ATOMS, STATES, TEXT_ROLES, Detector, Parts
from pointat.perception.frames import whole_frames
from pointat.perception.icons import NO_ICON, Glyphs, IconEncoder
from pointat.perception.links import inline_links
from pointat.perception.panels import Panels
from pointat.perception.pieces import SORTS, Piece, Source, assemble, linked
from pointat.perception.reader import Line, Reader
from pointat.perception.scale import estimate_scale

# The detector is at ease up to this scale. Denser screens are shrunk to `_WORKING_SCALE` for it.
_NATIVE_SCALE, _WORKING_SCALE = 1.5, 1.15
_MARK_SHAPES = {"checkbox": ("square", "checkbox"), "radio": ("circle", "radio button")}
_SMALLEST_LINE, _CHEAP_AREA, _CLOSEST = 11.5, 1_200_000, 1.5


@dataclass(frozen=True, slots=True)
class Sight:
    """A scene, and the uncertainty behind it. Arrays have a row for each element, and -1 stands for none."""

    scene: Scene
    line: float
    """The usual height of a line of text, which is the unit of all distances."""
    boxes: Floats
    sorts: Floats
    """Probabilities over `SORTS`."""
    states: Floats
    """The probability of each of `STATES`."""
    words: tuple[tuple[int, str, Source], ...]
    """Every text, with the element that it speaks for."""
    glyphs: Glyphs
    glyph: Indices
    caption: Indices
    holder: Indices
    panels: Panels


class _Look(NamedTuple):
    scale: float
    atoms: Parts
    frames: Parts
    lines: dict[int, Line]
    """By atom."""


class Perceiver:
    def __init__(self, threads: int | None) -> None:
        self.detect, self.read, self.encode = Detector(threads), Reader(threads), IconEncoder(threads)
        self._marks = {kind: [self.encode.names.index(name) for name in names] for kind, names in _MARK_SHAPES.items()}

    def __call__(self, pixels: Pixels) -> Sight:
        scale, atoms, frames, lines = self._look(pixels)
        heights = _text_heights(atoms)
        line = float(np.median(heights)) if len(heights) >= 3 else 15 * scale

        # A bold B or an x is a letter and an icon at once, so a doubtful or a small atom is read both ways.
        width, height = sizes(atoms.boxes).T
        read = {at: each.text for at, each in lines.items() if each.certainty > 0.5}
        digits = np.array([read.get(at, "").isdigit() for at in range(len(width))], bool)
        lettered = (atoms.kinds[:, 0] > 0.5) & (width < 1.6 * height) & ~digits
        pictures = np.flatnonzero((atoms.kinds[:, ATOMS.index("icon")] > 0.15) | lettered)
        glyphs = self.encode(pixels, atoms.boxes[pictures])

        wordless = np.array([_is_wordless(lines.get(at)) for at in pictures.tolist()], bool)
        atoms.kinds[pictures] = self._reconsidered(atoms.kinds[pictures], glyphs, wordless)
        frames = whole_frames(pixels, frames, atoms)
        pieces = assemble(atoms, frames, read, {at: row for row, at in enumerate(pictures.tolist())}, line)
        links = [link for at in read for link in inline_links(pixels, atoms.boxes[at], lines[at])]
        pieces += linked(pieces, links)
        boxes = np.array([piece.box for piece in pieces], np.float32).reshape(-1, 4)
        order = reading_order(boxes)
        pieces = [pieces[at] for at in order]
        ids: dict[Piece | None, int] = {piece: at for at, piece in enumerate(pieces)}
        elements = tuple(self._element(at, piece, glyphs) for at, piece in enumerate(pieces))
        return Sight(
            Scene(pixels.shape[1], pixels.shape[0], scale, elements),
            line,
            boxes[order],
            sorts=np.array([piece.sorts for piece in pieces], np.float32).reshape(-1, len(SORTS)),
            states=np.array([piece.states for piece in pieces], np.float32).reshape(-1, len(STATES)),
            words=tuple((at, *words) for at, piece in enumerate(pieces) for words in piece.words),
            glyphs=glyphs,
            glyph=np.array([piece.glyph for piece in pieces], np.intp),
            caption=np.array([ids.get(piece.caption, -1) for piece in pieces], np.intp),
            holder=np.array([ids.get(piece.holder, -1) for piece in pieces], np.intp),
            panels=Panels(pixels, line),
        )

    def _look(self, pixels: Pixels) -> _Look:
        """At the scale that the letters suggest, and once more if that shows it was misjudged."""
        scale = estimate_scale(pixels)
        zoom = 1.0 if scale <= _NATIVE_SCALE else _WORKING_SCALE / scale
        closer = min(max((_CHEAP_AREA / pixels[..., 0].size) ** 0.5, 1), _CLOSEST)
        may_look_closer = closer > 1.35 * zoom
        smallest = _SMALLEST_LINE + 2 * (closer == _CLOSEST)  # On a small image, a second look costs little.
        atoms, frames = self.detect(pixels, zoom)
        heights = _text_heights(atoms)
        if may_look_closer and len(heights) and np.percentile(heights, 25) * zoom < smallest:
            # Large letters hid that the controls are small, or it is all small print.
            return self._read(pixels, 1.0, *self.detect(pixels, closer))
        look = self._read(pixels, scale, atoms, frames)
        if may_look_closer and zoom < 1 and pixels[..., 0].size < _CHEAP_AREA and _legible(look) <= 0.7 * len(heights):
            # Outlines or close-set lines passed for large letters.
            again = self._read(pixels, 1.0, *self.detect(pixels, closer))
            return again if _legible(again) > _legible(look) else look
        return look

    def _read(self, pixels: Pixels, scale: float, atoms: Parts, frames: Parts) -> _Look:
        texts = np.flatnonzero((atoms.kinds.argmax(axis=1) == 0) | (atoms.kinds[:, 0] > 0.1))
        lines = self.read(pixels, _clear_of_icons(atoms)[texts])
        return _Look(scale, atoms, frames, dict(zip(texts.tolist(), lines, strict=True)))

    def _reconsidered(self, kinds: Floats, glyphs: Glyphs, wordless: Mask) -> Floats:
        """The detector's guesses, with what the reader and the icon encoder made of each atom."""
        # What cannot be read, and looks like an icon, is one.
        moved = kinds[:, 0] * wordless * (1 - (glyphs.chances * (glyphs.guesses == NO_ICON)).sum(axis=1)) * 0.9
        kinds[:, 0] -= moved
        kinds[:, ATOMS.index("icon")] += moved
        # A bare square or ring is likely to be a checkbox or a radio button.
        for kind, concepts in self._marks.items():
            kinds[:, ATOMS.index(kind)] *= 1 + 8 * (glyphs.chances * np.isin(glyphs.guesses, concepts)).sum(axis=1)
        return np.asarray(kinds / kinds.sum(axis=1, keepdims=True), np.float32)

    def _element(self, at: int, piece: Piece, glyphs: Glyphs) -> Element:
        role = piece.kind
        if role == "text":
            likeliest = TEXT_ROLES[piece.sorts[: len(TEXT_ROLES)].argmax()]
            role = likeliest if likeliest in ("button", "link", "tab", "menu_item") and not piece.holder else "text"
        names = [text for text, source in piece.words if source in ("own", "label")]
        value = " ".join(text for text, source in piece.words if source == "value")
        if role == "icon":
            names = [self.encode.names[guess] for guess in glyphs.guesses[piece.glyph, :2] if guess != NO_ICON]
        checked, disabled, _ = (piece.states > 0.5).tolist()
        return Element(
            at,
            Box.around(*piece.box.tolist()),
            cast(Role, role),
            text=names[0] if names else value,
            value=value if role in ("input", "dropdown") else None,
            checked=checked if role in ("checkbox", "radio", "switch") else None,
            disabled=disabled,
        )


def _text_heights(atoms: Parts) -> Floats:
    return sizes(atoms.boxes)[atoms.kinds[:, 0] > 0.5, 1]


def _legible(look: _Look) -> int:
    return sum(line.certainty > 0.9 and any(map(str.isalnum, line.text)) for line in look.lines.values())


def _is_wordless(line: Line | None) -> bool:
    return line is None or not line.text or line.certainty < (0.75 if len(line.text) == 1 else 0.5)


def _clear_of_icons(atoms: Parts) -> Floats:
    """The boxes, with each line's ends drawn back from an icon that touches it and would be read as a letter."""
    boxes, is_text = atoms.boxes.copy(), atoms.kinds.argmax(axis=1) == 0
    lines, others = np.flatnonzero(is_text), atoms.boxes[~is_text]
    across, down = gaps(boxes[lines], others)
    heights = sizes(boxes[lines])[:, 1:]
    for row, column in zip(*np.nonzero((across < LINE_MARGIN * heights) & (down < -0.4 * heights)), strict=True):
        line, icon, margin = boxes[lines[row]], others[column], LINE_MARGIN * heights[row, 0]
        if icon[0] < line[0] + 2 * margin and icon[2] + 3 * margin < line[2]:
            line[0] = max(line[0], icon[2] + margin)
        elif icon[2] > line[2] - 2 * margin and icon[0] - 3 * margin > line[0]:
            line[2] = min(line[2], icon[0] - margin)
    return boxes

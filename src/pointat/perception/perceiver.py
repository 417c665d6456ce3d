"""Looking at a screenshot once, and keeping all that ranking will want to know."""

from dataclasses import dataclass
from typing import cast

import numpy as np

from pointat.core.arrays import Floats, Indices, Pixels
from pointat.core.boxes import gaps, reading_order, sizes
from pointat.core.geometry import Box
from pointat.core.scene import Element, Role, Scene
from pointat.perception.detector import ATOMS, STATES, TEXT_ROLES, Detector, Parts
from pointat.perception.frames import whole_frames
from pointat.perception.icons import NO_ICON, Glyphs, IconEncoder
from pointat.perception.panels import Panels
from pointat.perception.pieces import SORTS, Piece, Source, assemble
from pointat.perception.reader import Reader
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


class Perceiver:
    def __init__(self, threads: int | None) -> None:
        self.detect, self.read, self.encode = Detector(threads), Reader(threads), IconEncoder(threads)
        self._marks = {kind: [self.encode.names.index(name) for name in names] for kind, names in _MARK_SHAPES.items()}

    def __call__(self, pixels: Pixels) -> Sight:
        scale = estimate_scale(pixels)
        zoom = 1.0 if scale <= _NATIVE_SCALE else _WORKING_SCALE / scale
        atoms, frames = self.detect(pixels, zoom)
        heights = sizes(atoms.boxes)[atoms.kinds[:, 0] > 0.5, 1]
        if len(heights) and np.percentile(heights, 25) * zoom < _SMALLEST_LINE:
            # Large letters hid that the controls are small, or it is all small print. Look closer if that is cheap.
            closer = min(max((_CHEAP_AREA / pixels[..., 0].size) ** 0.5, 1), _CLOSEST)
            if closer > 1.35 * zoom:
                scale, (atoms, frames) = 1.0, self.detect(pixels, closer)
                heights = sizes(atoms.boxes)[atoms.kinds[:, 0] > 0.5, 1]
        line = float(np.median(heights)) if len(heights) >= 3 else 15 * scale

        # A bold B or an x is a letter and an icon at once, so a doubtful or a small atom is read both ways.
        width, height = sizes(atoms.boxes).T
        lines = np.flatnonzero((atoms.kinds.argmax(axis=1) == 0) | (atoms.kinds[:, 0] > 0.2))
        texts, certainty = self.read(pixels, _clear_of_icons(atoms)[lines])
        read = {at: text for at, text, sure in zip(lines.tolist(), texts, certainty, strict=True) if sure > 0.5}
        digits = np.array([read.get(at, "").isdigit() for at in range(len(width))], bool)
        lettered = (atoms.kinds[:, 0] > 0.5) & (width < 1.6 * height) & ~digits
        pictures = np.flatnonzero((atoms.kinds[:, ATOMS.index("icon")] > 0.15) | lettered)
        glyphs = self.encode(pixels, atoms.boxes[pictures])

        atoms.kinds[pictures] = self._with_marks(atoms.kinds[pictures], glyphs)
        frames = whole_frames(pixels, frames, atoms)
        pieces = assemble(atoms, frames, read, {at: row for row, at in enumerate(pictures.tolist())}, line)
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

    def _with_marks(self, kinds: Floats, glyphs: Glyphs) -> Floats:
        """A bare square or ring is likelier to be a checkbox or a radio button than the detector thought."""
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


def _clear_of_icons(atoms: Parts) -> Floats:
    """The boxes, with each line's ends drawn back from an icon that touches it and would be read as a letter."""
    boxes, is_text = atoms.boxes.copy(), atoms.kinds.argmax(axis=1) == 0
    lines, others = np.flatnonzero(is_text), atoms.boxes[~is_text]
    across, down = gaps(boxes[lines], others)
    heights = sizes(boxes[lines])[:, 1:]
    for row, column in zip(*np.nonzero((across < 0.15 * heights) & (down < -0.4 * heights)), strict=True):
        line, icon, margin = boxes[lines[row]], others[column], 0.15 * heights[row, 0]
        if icon[0] < line[0] + 3 * margin and icon[2] + 4 * margin < line[2]:
            line[0] = max(line[0], icon[2] + margin)
        elif icon[2] > line[2] - 3 * margin and icon[0] - 4 * margin > line[0]:
            line[2] = min(line[2], icon[0] - margin)
    return boxes

"""Looking at a screenshot once, and keeping all that ranking will want to know."""

from dataclasses import dataclass
from typing import cast

import numpy as np

from pointat.core.arrays import Floats, Indices, Pixels
from pointat.core.boxes import reading_order, sizes
from pointat.core.geometry import Box
from pointat.core.scene import Element, Role, Scene
from pointat.perception.detector import ATOMS, STATES, TEXT_ROLES, Detector
from pointat.perception.icons import NO_ICON, Glyphs, IconEncoder
from pointat.perception.panels import Panels
from pointat.perception.pieces import SORTS, Piece, Source, assemble
from pointat.perception.reader import Reader
from pointat.perception.scale import estimate_scale

# The detector is at ease up to this scale. Denser screens are shrunk to `_WORKING_SCALE` for it.
_NATIVE_SCALE, _WORKING_SCALE = 1.5, 1.15
_SMALLEST_LINE = 9.5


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

    def __call__(self, pixels: Pixels) -> Sight:
        scale = estimate_scale(pixels)
        zoom = 1.0 if scale <= _NATIVE_SCALE else _WORKING_SCALE / scale
        atoms, frames = self.detect(pixels, zoom)
        heights = sizes(atoms.boxes)[atoms.kinds[:, 0] > 0.5, 1]
        if zoom < 1 and len(heights) and np.percentile(heights, 25) * zoom < _SMALLEST_LINE:
            # Large letters, such as a poster's, hid that the controls are small.
            scale, (atoms, frames) = 1.0, self.detect(pixels, 1.0)
            heights = sizes(atoms.boxes)[atoms.kinds[:, 0] > 0.5, 1]
        line = float(np.median(heights)) if len(heights) >= 3 else 15 * scale

        # A bold B or an x is a letter and an icon at once, so a doubtful or a small atom is read both ways.
        width, height = sizes(atoms.boxes).T
        lines = np.flatnonzero((atoms.kinds.argmax(axis=1) == 0) | (atoms.kinds[:, 0] > 0.2))
        texts, certainty = self.read(pixels, atoms.boxes[lines])
        read = {at: text for at, text, sure in zip(lines.tolist(), texts, certainty, strict=True) if sure > 0.5}
        digits = np.array([read.get(at, "").isdigit() for at in range(len(width))], bool)
        lettered = (atoms.kinds[:, 0] > 0.5) & (width < 1.6 * height) & ~digits
        pictures = np.flatnonzero((atoms.kinds[:, ATOMS.index("icon")] > 0.15) | lettered)
        glyphs = self.encode(pixels, atoms.boxes[pictures])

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

"""Putting proposals together: a button with its words, a field with its value."""

from dataclasses import dataclass, field

import numpy as np

from pointat.core.arrays import Floats, floats
from pointat.core.boxes import as_boxes, gaps, held_by, holding, holds, sizes
from pointat.core.geometry import Box
from pointat.core.scene import Text
from pointat.core.vocabulary import SORTS, TEXT_ROLES, TextSource
from pointat.perception.detector import ATOMS, FRAMES, JOBS, Parts
from pointat.perception.reader import UNREAD, Line
from pointat.perception.sliders import share_of

_AS_SORT = {name: np.eye(len(SORTS), dtype=np.float32)[at] for at, name in enumerate(SORTS)}
_ATOM_SORTS = np.stack([_AS_SORT[name] for name in ATOMS[1:]])
_FRAME_SORTS = np.stack([_AS_SORT[name] for name in FRAMES])
MARKS, BOXES = ("checkbox", "radio", "switch"), ("input", "dropdown")
_CLEAR, _SURER = 0.95, 0.25
_TYPED = [SORTS.index("value"), SORTS.index("prose")]
_NO_JOB = np.eye(len(JOBS), dtype=np.float32)[JOBS.index("none")]
# In lines. A text area that holds more, or is taller, is a document: its lines are things to click.
_FIELD_LINES, TALLEST_FIELD = 6, 10
_APART = 0.7


@dataclass(eq=False, slots=True)
class Piece:
    """An element while it is being put together."""

    box: Floats
    kind: str
    """One of `ATOMS` or `FRAMES`."""
    sorts: Floats
    states: Floats
    words: list[Text] = field(default_factory=list)
    glyph: int = -1
    """Its row among the screen's glyphs, if it is or holds an icon."""
    caption: "Piece | None" = None
    """For an icon, the text that stands with it as one control."""
    holder: "Piece | None" = None
    """For an icon, the field that it lies in. For a text, the field that it labels."""
    jobs: Floats = field(default_factory=_NO_JOB.copy)
    area: Floats | None = None
    """What takes the click, where that is more than its box."""
    share: float | None = None
    lines: "list[Piece]" = field(default_factory=list)
    """Those of a document, which stay pieces of their own."""

    @property
    def job(self) -> str:
        return JOBS[self.jobs.argmax()]

    def text(self, source: TextSource) -> Text:
        """Its words, as they would speak for another piece."""
        return self.words[0]._replace(source=source)


def assemble(atoms: Parts, frames: Parts, texts: dict[int, Line], glyphs: dict[int, int], line: float) -> list[Piece]:
    """`texts` and `glyphs` are keyed by atom. `line` is the usual height of a line of text."""
    pieces = []
    areas = atoms.boxes + atoms.margins * floats([-1, -1, 1, 1])
    outweighed = _outweighed(atoms, frames)
    for at, (box, kinds) in enumerate(zip(atoms.boxes, atoms.kinds, strict=True)):
        kind, sorts = ATOMS[kinds.argmax()], kinds[1:] @ _ATOM_SORTS
        sorts[: len(TEXT_ROLES)] = kinds[0] * atoms.roles[at]
        read = texts.get(at)
        words = [_own(read.text, box, clear=read.weakest > _CLEAR)] if read and read.text else []
        if (kind != "text" or words) and not (kind in MARKS and at in outweighed):
            area = areas[at] if kind in ("text", "icon") else None
            pieces.append(
                Piece(box, kind, sorts, atoms.states[at], words, glyphs.get(at, -1), jobs=atoms.jobs[at], area=area)
            )
    pieces = _framed(pieces, frames, line)
    written = {text for piece in pieces for text in piece.lines}
    for piece in pieces:
        if piece.kind == "text" and piece.sorts[SORTS.index("value")] > 0.8 and piece not in written:
            # A placeholder with no frame to be seen is an input all the same.
            piece.kind, piece.words = "input", [piece.text("value")]
            piece.sorts = (piece.sorts + _AS_SORT["input"]) / 2
    return pieces


def _outweighed(atoms: Parts, frames: Parts) -> set[int]:
    """The atoms that lie in a field which the detector is far surer of. A field holds no checkbox, so one must go."""
    frame, atom = holding(frames.boxes, atoms.boxes)
    is_field = np.isin(frames.kinds.argmax(axis=1), [FRAMES.index(kind) for kind in BOXES])
    return set(atom[is_field[frame] & (frames.sureness[frame] > atoms.sureness[atom] + _SURER)].tolist())


def linked(pieces: list[Piece], links: list[tuple[Floats, str]]) -> list[Piece]:
    """A piece for each link that lies in a plain text, which stays whole beside it."""
    texts = [piece for piece in pieces if piece.kind == "text"]
    found, text = holding(boxes_of(texts), as_boxes(box for box, _ in links))[::-1]
    return [
        Piece(links[at][0], "text", _AS_SORT["link"], texts[within].states, [_own(links[at][1], links[at][0])])
        for at, within in dict(zip(found.tolist(), text.tolist(), strict=True)).items()
    ]


def _own(string: str, box: Floats, *, clear: bool = False) -> Text:
    return Text(string, "own", (Box.around(*box.tolist()),), legible=UNREAD not in string, clear=clear)


def joined(lines: list[Text]) -> Text:
    boxes = tuple(box for line in lines for box in line.boxes)
    strings = tuple(line.string for line in lines)
    legible, clear = all(line.legible for line in lines), all(line.clear for line in lines)
    return Text(" ".join(strings), lines[0].source, boxes, legible, strings if len(strings) > 1 else (), clear)


def boxes_of(pieces: list[Piece]) -> Floats:
    return as_boxes(piece.box for piece in pieces)


def _framed(atoms: list[Piece], frames: Parts, line: float) -> list[Piece]:
    """Frames take in what they hold, the smallest first."""
    inside, taken, made = held_by(frames.boxes, boxes_of(atoms)), set[Piece](), list[Piece]()
    for at in np.argsort(sizes(frames.boxes).prod(axis=1), kind="stable"):
        kind, (width, height) = FRAMES[frames.kinds[at].argmax()], sizes(frames.boxes)[at]
        held = [atoms[index] for index in inside[at] if atoms[index] not in taken]
        texts = sorted(
            (atom for atom in held if atom.kind == "text"), key=lambda text: (text.box[1] // line, text.box[0])
        )
        icons = [atom for atom in held if atom.kind == "icon"]
        frame = Piece(frames.boxes[at], kind, frames.kinds[at] @ _FRAME_SORTS, frames.states[at], jobs=frames.jobs[at])
        if kind in ("slider", "scroll_bar"):
            if max(width, height) > 2 * max(line, min(width, height)):
                made.append(frame)
                frame.share = share_of(frame.box.tolist(), frames.thumbs[at, :2], line) if kind == "slider" else None
                taken.update(atom for atom in held if atom.kind != "text" and kind == "slider")
        elif min(width, height) < 0.9 * line:
            continue
        elif kind == "image":
            made += [frame] if not icons or min(width, height) > 3 * line else []
        elif frame.job != "text_area" and _are_items(texts, frame):
            continue
        elif kind == "button":
            # Several things side by side are a group of buttons, and a lone icon is its own best box.
            if texts and len(icons) <= 2 and gaps(boxes_of(texts), boxes_of(texts))[0].max() < 0:
                frame.words = [joined([text.text("own") for text in texts])]
                frame.states, frame.glyph = texts[0].states, texts[0].glyph
                frame.sorts = (frame.sorts + texts[0].sorts) / 2
                taken.update(texts)
                made.append(frame)
                for icon in icons:
                    icon.caption, icon.area = frame, frame.box
            elif len(held) == len(icons) == 1:
                icons[0].area = frame.box
        elif width < 1.5 * line or any(atom.kind in MARKS for atom in held) or _is_a_pane(frame, texts, made):
            continue
        elif len(texts) > _FIELD_LINES or height > TALLEST_FIELD * line:
            frame.lines = texts
            made += [frame] * (frame.job == "text_area")
        else:
            frame.words = [text.text("label" if _floats(text, texts, frame) else "value") for text in texts]
            taken.update(texts)
            made.append(frame)
            for icon in icons:
                icon.holder = icon.holder or frame
    return [atom for atom in atoms if atom not in taken] + made


def _are_items(texts: list[Piece], frame: Piece) -> bool:
    """The lines of one control are set close. A short menu has a frame like a control's, but its lines stand apart."""
    boxes = boxes_of([text for text in texts if not _floats(text, texts, frame)])
    return bool((boxes[1:, 1] - boxes[:-1, 3] > _APART * sizes(boxes)[1:, 1]).any())


def _is_a_pane(frame: Piece, texts: list[Piece], smaller: list[Piece]) -> bool:
    """A text area holds no controls, and the lines of a field are not the items of a menu."""
    if len(texts) > 1 and np.mean([text.sorts[_TYPED].sum() for text in texts]) < 0.3:
        return True
    controls = boxes_of([each for each in smaller if each.kind in ("button", "slider", *BOXES)])
    return frame.job == "text_area" and bool(holds(frame.box[None], controls).any())


def _floats(text: Piece, texts: list[Piece], field: Piece) -> bool:
    """Whether a text is a floating label: cut into the field's top edge, or small and just over its value."""
    height = text.box[3] - text.box[1]
    over_value = (
        len(texts) == 2 and 1.12 * height < texts[1].box[3] - texts[1].box[1] and text.box[3] <= texts[1].box[1] + 2
    )
    return text is texts[0] and bool(text.box[1] < field.box[1] - 0.2 * height or over_value)

"""Putting proposals together: a button with its words, a field with its label, an icon with its caption."""

from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from pointat.core.arrays import Floats
from pointat.core.boxes import centres, gaps, holds, sizes
from pointat.perception.detector import ATOMS, FRAMES, STATES, TEXT_ROLES, Parts

SORTS = (*TEXT_ROLES, "icon", "image", "input", "dropdown", "checkbox", "radio", "switch")
"""What perception tells apart. It is finer than `Role`, and kept as probabilities."""
Source = Literal["own", "label", "guess", "value"]
"""Where a piece's words are: on it, in its label, in a text that may be its label, or inside a field."""

_AS_SORT = {name: np.eye(len(SORTS), dtype=np.float32)[at] for at, name in enumerate(SORTS)}
_ATOM_SORTS = np.stack([_AS_SORT[name] for name in ATOMS[1:]])
_FRAME_SORTS = np.stack([_AS_SORT[name] for name in FRAMES])
_MARKS, _BOXES = ("checkbox", "radio", "switch"), ("input", "dropdown")


@dataclass(eq=False, slots=True)
class Piece:
    """An element while it is being put together."""

    box: Floats
    kind: str
    """One of `ATOMS` or `FRAMES`."""
    sorts: Floats
    states: Floats
    words: list[tuple[str, Source]] = field(default_factory=list)
    glyph: int = -1
    """Its row among the screen's glyphs, if it is or holds an icon."""
    caption: "Piece | None" = None
    """For an icon, the text that stands with it as one control."""
    holder: "Piece | None" = None
    """For an icon, the field that it lies in. For a text, the field that it labels."""


def assemble(atoms: Parts, frames: Parts, texts: dict[int, str], glyphs: dict[int, int], line: float) -> list[Piece]:
    """`texts` and `glyphs` are keyed by atom. `line` is the usual height of a line of text."""
    pieces = []
    for at, (box, kinds, roles, states) in enumerate(
        zip(atoms.boxes, atoms.kinds, atoms.roles, atoms.states, strict=True)
    ):
        kind, sorts = ATOMS[kinds.argmax()], kinds[1:] @ _ATOM_SORTS
        sorts[: len(TEXT_ROLES)] = kinds[0] * roles
        if kind != "text" or texts.get(at):
            words: list[tuple[str, Source]] = [(texts[at], "own")] if texts.get(at) else []
            pieces.append(Piece(box, kind, sorts, states, words, glyphs.get(at, -1)))
    pieces = _framed(pieces, frames, line)
    for piece in pieces:
        if piece.kind == "text" and piece.sorts[SORTS.index("value")] > 0.8:
            # A placeholder with no frame to be seen is an input all the same.
            piece.kind, piece.words = "input", [(piece.words[0][0], "value")]
            piece.sorts = (piece.sorts + _AS_SORT["input"]) / 2
    _label_fields(pieces, line)
    _join_fields(pieces, line)
    _caption_icons(pieces, line)
    return pieces


def linked(pieces: list[Piece], links: list[tuple[Floats, str]]) -> list[Piece]:
    """A piece for each link that lies in a plain text, which stays whole beside it."""
    texts = [piece for piece in pieces if piece.kind == "text"]
    inside = holds(_boxes(texts), np.array([box for box, _ in links], np.float32).reshape(-1, 4))
    return [
        Piece(box, "text", _AS_SORT["link"], texts[inside[:, at].argmax()].states, [(words, "own")])
        for at, (box, words) in enumerate(links)
        if inside[:, at].any()
    ]


def _boxes(pieces: list[Piece]) -> Floats:
    return np.array([piece.box for piece in pieces], np.float32).reshape(-1, 4)


def _framed(atoms: list[Piece], frames: Parts, line: float) -> list[Piece]:
    """Frames take in what they hold, the smallest first."""
    inside, taken, made = holds(frames.boxes, _boxes(atoms)), set(), []
    for at in np.argsort(sizes(frames.boxes).prod(axis=1), kind="stable"):
        kind, (width, height) = FRAMES[frames.kinds[at].argmax()], sizes(frames.boxes)[at]
        held = [atoms[index] for index in np.flatnonzero(inside[at]) if atoms[index] not in taken]
        texts = sorted(
            (atom for atom in held if atom.kind == "text"), key=lambda text: (text.box[1] // line, text.box[0])
        )
        icons = [atom for atom in held if atom.kind == "icon"]
        frame = Piece(frames.boxes[at], kind, frames.kinds[at] @ _FRAME_SORTS, frames.states[at])
        if min(width, height) < 0.9 * line:
            continue
        if kind == "image":
            made += [frame] if not icons or min(width, height) > 3 * line else []
        elif kind == "button":
            # Several things side by side are a group of buttons, and a lone icon is its own best box.
            if texts and len(icons) <= 2 and gaps(_boxes(texts), _boxes(texts))[0].max() < 0:
                frame.words = [(" ".join(text.words[0][0] for text in texts), "own")]
                frame.states, frame.glyph = texts[0].states, texts[0].glyph
                frame.sorts = (frame.sorts + texts[0].sorts) / 2
                taken.update(texts)
                made.append(frame)
                for icon in icons:
                    icon.caption = frame
        elif width > 1.5 * line and len(texts) <= 6 and not any(atom.kind in _MARKS for atom in held):
            frame.words = [(text.words[0][0], "label" if _floats(text, texts, frame) else "value") for text in texts]
            taken.update(texts)
            made.append(frame)
            for icon in icons:
                icon.holder = icon.holder or frame
    return [atom for atom in atoms if atom not in taken] + made


def _floats(text: Piece, texts: list[Piece], field: Piece) -> bool:
    """Whether a text is a floating label: cut into the field's top edge, or small and just over its value."""
    height = text.box[3] - text.box[1]
    over_value = (
        len(texts) == 2 and 1.12 * height < texts[1].box[3] - texts[1].box[1] and text.box[3] <= texts[1].box[1] + 2
    )
    return text is texts[0] and bool(text.box[1] < field.box[1] - 0.2 * height or over_value)


def _join_fields(pieces: list[Piece], line: float) -> None:
    """An icon or a button at the end of an input says what it is for, as a magnifier or "Search" does."""
    inputs = [piece for piece in pieces if piece.kind == "input"]
    others = [piece for piece in pieces if piece.kind in ("icon", "button") and not (piece.holder or piece.caption)]
    across, down = gaps(_boxes(inputs), _boxes(others))
    after = centres(_boxes(others))[:, 0] > _boxes(inputs)[:, 2:3]
    for row, column in zip(*np.nonzero(after & (across < line) & (down < -0.5 * line)), strict=True):
        if others[column].kind == "icon":
            others[column].holder = inputs[row]
        else:
            inputs[row].words.append((others[column].words[0][0], "guess"))


def _label_fields(pieces: list[Piece], line: float) -> None:
    """Each text labels at most one field, the cheapest pairs first. A field's next best text is kept as a guess."""
    fields = [piece for piece in pieces if piece.kind in _MARKS + _BOXES]
    texts = [piece for piece in pieces if piece.kind == "text"]
    costs = _label_costs(fields, texts, line)
    rows, columns = np.nonzero(costs < 8)
    for at in np.argsort(costs[rows, columns], kind="stable"):
        control, text = fields[rows[at]], texts[columns[at]]
        sources = {source for _, source in control.words}
        if "label" not in sources and text.holder is None and costs[rows[at], columns[at]] < 4.5:
            control.words.insert(0, (text.words[0][0], "label"))
            text.holder = control
        elif "guess" not in sources and text.holder is None:
            control.words.append((text.words[0][0], "guess"))


def _label_costs(fields: list[Piece], texts: list[Piece], line: float) -> Floats:
    """(fields, texts): how unlike a label's place each text's place is."""
    ours, theirs = _boxes(fields), _boxes(texts)
    across, down = (gap / line for gap in gaps(ours, theirs))
    kinds = np.array([piece.kind for piece in fields], str)[:, None]
    # A tall box has its label beside its first line.
    level = np.abs(centres(theirs)[:, 1] - np.minimum(centres(ours)[:, 1], ours[:, 1] + 1.3 * line)[:, None]) / line
    before = centres(theirs)[:, 0] < ours[:, :1]
    beside = np.where((level < 1) & (across > -0.3), level, np.inf)
    indent = np.abs(theirs[:, 0] - ours[:, :1]) / line
    over = (centres(theirs)[:, 1] < ours[:, 1:2] + 0.3 * line) & (down < 1.8) & (across < 0)
    above = np.where(over, 0.7 + 1.2 * down.clip(0) + 0.6 * (indent - 0.8).clip(0), np.inf)
    boxed = np.minimum(np.where(before, beside + 0.5 + np.minimum(0.12 * across, 0.9 + 0.05 * across), np.inf), above)
    after = np.where(across < 3.5, 0.3 * across, np.inf)
    marked = beside + np.where(before, np.where(kinds == "switch", 1, 2.8) + 0.02 * across, after)
    costs = np.where(np.isin(kinds, _BOXES), boxed, marked)
    sorts = np.array([text.sorts for text in texts], np.float32).reshape(-1, len(SORTS))
    unlikely = sorts[:, [SORTS.index(name) for name in ("tab", "menu_item", "button", "prose", "heading")]].sum(axis=1)
    wordless = np.array([not any(map(str.isalpha, text.words[0][0])) for text in texts], bool)
    colon = np.array([text.words[0][0].endswith((":", "：")) for text in texts], bool)
    layers = [np.array([piece.states[STATES.index("overlay")] for piece in group]) for group in (fields, texts)]
    costs += np.where(np.isin(kinds, _BOXES), 3 * unlikely - colon, 1.5 * unlikely) + 2 * wordless
    return np.asarray(costs + 2 * (layers[0][:, None] - layers[1]) ** 2, np.float32)


def _caption_icons(pieces: list[Piece], line: float) -> None:
    """An icon just before a text, or centred above it, is one control with it."""
    icons = [piece for piece in pieces if piece.kind == "icon" and piece.caption is None and piece.holder is None]
    texts = [piece for piece in pieces if piece.kind == "text"]
    if not icons or not texts:
        return
    ours, theirs = _boxes(icons), _boxes(texts)
    across, down = (gap / line for gap in gaps(ours, theirs))
    dx, dy = ((centres(theirs)[:, axis] - centres(ours)[:, axis, None]) / line for axis in (0, 1))
    costs = np.minimum(
        np.where((dx > 0) & (np.abs(dy) < 0.45) & (across < 1.5), across, np.inf),
        np.where((dy > 0) & (np.abs(dx) < 0.35) & (down < 1.5), down, np.inf),
    )
    for at, best in enumerate(costs.argmin(axis=1)):
        if np.isfinite(costs[at, best]) and costs[:, best].argmin() == at:
            icons[at].caption = texts[best]

"""Giving each piece its verdict: a role, a text and its states."""

from collections.abc import Sequence
from typing import cast

import numpy as np

from pointat.core.arrays import Floats, Pixels, floats
from pointat.core.boxes import as_boxes, bounds, grown, reading_order
from pointat.core.colors import Paint
from pointat.core.geometry import NO_MARGINS, Box
from pointat.core.scene import Element
from pointat.core.vocabulary import SORTS, STATES, TEXT_ROLES, Role, Subrole
from pointat.perception.crops import cut
from pointat.perception.detector import JOBS, WINDOW_JOBS
from pointat.perception.icons import NO_ICON, Glyphs
from pointat.perception.paints import paints_of
from pointat.perception.pieces import BOXES, MARKS, Piece, boxes_of

# A share of the contrast that the field's ground allows. What is typed has more.
_PLACEHOLDER = 0.62
_SHORTEST_CUT = 14
# The detector's jobs that make each, and the roles that can have it.
_SUBROLES: dict[Subrole, tuple[list[int], tuple[Role, ...]]] = {
    "text_area": ([JOBS.index("text_area")], ("input",)),
    "stepper": ([JOBS.index("stepper")], ("input",)),
    "split_button": ([JOBS.index("split_button")], ("button", "icon")),
    "expander": ([JOBS.index("expander")], ("icon",)),
    "window_control": (list(map(JOBS.index, WINDOW_JOBS)), ("icon",)),
}


def elements_of(pixels: Pixels, pieces: list[Piece], glyphs: Glyphs, names: Sequence[str]) -> tuple[Element, ...]:
    """In reading order. `names` are those of the icon network's concepts."""
    first_lines = (piece.words[0].boxes[0] if piece.kind == "text" else piece.box for piece in pieces)
    pieces = [pieces[at] for at in reading_order(as_boxes(first_lines))]
    ids: dict[Piece | None, int] = {piece: at for at, piece in enumerate(pieces)}
    framed = np.array([piece.kind in ("button", "swatch", *BOXES) for piece in pieces], bool)
    size = floats(pixels.shape[1::-1] * 2)
    paints = paints_of(pixels, boxes_of(pieces), as_boxes(map(_face, pieces)), framed)
    focused = _focused(pixels, [piece for piece in pieces if piece.kind == "input"])

    def element(piece: Piece, paint: Paint) -> Element:
        role, box = _role(piece), Box.around(*piece.box.tolist())
        said = [text.string for text in piece.words if text.source in ("own", "label")]
        value = " ".join(text.string for text in piece.words if text.source == "value")
        if role == "icon":
            said = [names[guess] for guess in glyphs.guesses[piece.glyph, :2] if guess != NO_ICON]
        elif role == "swatch":
            said.append(paint.color)
        elif role == "scroll_bar":
            said.append("vertical" if box.height > box.width else "horizontal")
        checked, disabled, *_ = (piece.states > 0.5).tolist()
        subroles = {name: float(piece.jobs[jobs].sum()) * (role in roles) for name, (jobs, roles) in _SUBROLES.items()}
        placeholder = role == "input" and bool(value) and not disabled and _is_faint(pixels, piece, paint)
        return Element(
            ids[piece],
            box,
            role,
            text=said[0] if said else value,
            value=(value or " ".join(each.words[0].string for each in piece.lines)) if role in BOXES else None,
            checked=(checked or (role != "switch" and _is_marked(pixels, box))) if role in MARKS else None,
            disabled=disabled,
            subrole=next((name for name, chance in subroles.items() if chance > 0.5), None),
            share=piece.share,
            margins=NO_MARGINS
            if piece.area is None
            else box.margins_to(Box.around(*piece.area.clip(0, size).tolist())),
            focused=piece in focused,
            color=None if role == "image" else paint.color,
            cut=not placeholder and _is_cut(piece, role),
            placeholder=placeholder,
            texts=tuple(piece.words),
            chances=dict(zip(SORTS + STATES, piece.sorts.tolist() + piece.states.tolist(), strict=True)) | {**subroles},
            glyph=glyphs[piece.glyph] if piece.glyph >= 0 else None,
            caption=ids.get(piece.caption),
            holder=ids.get(piece.holder),
            paint=None if role == "image" else paint,
        )

    return tuple(map(element, pieces, paints))


def _role(piece: Piece) -> Role:
    if piece.kind != "text":
        return cast(Role, piece.kind)
    likeliest = TEXT_ROLES[piece.sorts[: len(TEXT_ROLES)].argmax()]
    return cast(Role, likeliest if likeliest in ("button", "link", "tab", "menu_item") and not piece.holder else "text")


def _face(piece: Piece) -> Box | Floats:
    """Where its ink is."""
    if piece.kind in ("text", "button", "swatch", *BOXES):
        if own := [text for text in piece.words if text.source in ("own", "value")]:
            return own[0].boxes[0]
        inset = min(piece.box[2:] - piece.box[:2]) / 4
        return grown(piece.box, -inset, -inset)
    return piece.box


def _is_faint(pixels: Pixels, piece: Piece, paint: Paint) -> bool:
    letters = cut(pixels, *bounds(as_boxes(text.boxes[0] for text in piece.words if text.source == "value")).tolist())
    # A caret at its start is as dark as typed text.
    grey, ground = letters[:, min(3, letters.shape[1] - 1) :].mean(axis=2), sum(paint.ground) / 3
    return bool(np.abs(grey - ground).max() < _PLACEHOLDER * max(ground, 255 - ground))


def _is_marked(pixels: Pixels, box: Box) -> bool:
    """Whether a tick or a dot is in its middle, however pale."""
    across, down = 0.28 * box.width, 0.28 * box.height
    middle = cut(pixels, box.left + across, box.top + down, box.right - across, box.bottom - down)
    return bool(np.ptp(middle.mean(axis=2), axis=1).max() > 20)


def _is_cut(piece: Piece, role: Role) -> bool:
    """A command that opens a dialog ends in an ellipsis by choice, and so does "Loading…"."""
    text = next((text.string for text in piece.words if text.source in ("own", "value")), "")
    stem = text.rstrip(".… ")
    if not text.endswith(("..", "…")) or not stem:
        return False
    ongoing = stem.split()[0].endswith("ing") and stem.count(" ") < 3
    return (
        role not in ("button", "menu_item") and not ongoing and (len(stem) >= _SHORTEST_CUT or role in ("tab", *BOXES))
    )


def _focused(pixels: Pixels, inputs: list[Piece]) -> set[Piece]:
    """The input with a ring round it: a border of some colour, or a thick and black one."""
    ringed = []
    for piece in inputs:
        left, top, right, _ = piece.box.tolist()
        # The colours met on the way in, through its top edge.
        edge = np.median(cut(pixels, left, top - 4, right, top + 4)[:, ::8], axis=1).astype(int)
        tints = np.ptp(edge, axis=1)
        contrast = np.minimum(np.abs(edge - edge[0]), np.abs(edge - edge[-1])).min(axis=1)
        red, green, blue = edge[tints.argmax()]
        marks_an_error = red > green and abs(green - blue) < 30
        if (tints.max() > max(tints[0], tints[-1]) + 50 and not marks_an_error) or (contrast > 170).sum() >= 2:
            ringed.append(piece)
    return set(ringed) if len(ringed) == 1 else set()

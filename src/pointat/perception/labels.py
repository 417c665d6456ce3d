"""Which text labels which field, and which icon goes with which text."""

import numpy as np

from pointat.core.arrays import Floats, Indices, Mask, floats
from pointat.core.boxes import as_boxes, centres, grown, holding, overlapping, pair_gaps, sizes
from pointat.core.vocabulary import SORTS, STATES
from pointat.perception.pieces import BOXES, MARKS, Piece, boxes_of
from pointat.perception.structure.ruling import alike

# In line heights.
_FARTHEST, _CLOSE, _BAR_GAP = 100, 3.5, 1.8
_CAPTIONED = (*BOXES, "slider", "swatch")
"""Their labels are before or above them."""
_UNLIKE_LABELS = [SORTS.index(name) for name in ("tab", "menu_item", "button", "prose", "heading")]


def link_labels(pieces: list[Piece], line: float) -> None:
    _label_fields(pieces, line)
    _join_fields(pieces, line)
    _caption_icons(pieces, line)


def _join_fields(pieces: list[Piece], line: float) -> None:
    """An icon or a button at the end of an input says what it is for, as a magnifier or "Search" does."""
    inputs = [piece for piece in pieces if piece.kind == "input"]
    others = [piece for piece in pieces if piece.kind in ("icon", "button") and not (piece.holder or piece.caption)]
    ours, theirs = boxes_of(inputs), boxes_of(others)
    rows, columns = overlapping(grown(ours, line, -0.5 * line), theirs)
    after = centres(theirs)[columns, 0] > ours[rows, 2]
    for row, column in zip(rows[after], columns[after], strict=True):
        if others[column].kind == "icon":
            others[column].holder = inputs[row]
        else:
            inputs[row].words.append(others[column].text("guess"))


def _label_fields(pieces: list[Piece], line: float) -> None:
    """Each text labels at most one field, the cheapest pairs first. A field's next best text is kept as a guess."""
    fields = [piece for piece in pieces if piece.kind in MARKS + _CAPTIONED]
    written = {text for piece in fields for text in piece.lines}
    texts = [piece for piece in pieces if piece.kind == "text" and piece not in written]
    reach = grown(boxes_of(fields), _CLOSE * line, 2 * line) - floats([_FARTHEST * line, 0, 0, 0])
    rows, columns = overlapping(reach, boxes_of(texts))
    costs = _label_costs(fields, texts, rows, columns, line)
    ours, theirs = boxes_of(fields)[rows], boxes_of(texts)[columns]
    # Words that a row of icons parts from a field are some other thing's.
    far = np.flatnonzero((costs < 8) & (ours[:, 0] - theirs[:, 2] > _CLOSE * line))
    between = np.column_stack([theirs[far, 2], theirs[far, 1], ours[far, 0], theirs[far, 3]])
    icons = boxes_of([piece for piece in pieces if piece.kind == "icon"])
    costs[far[np.bincount(holding(between, icons)[0], minlength=len(far)) > 2]] = np.inf
    for at in np.argsort(costs, kind="stable")[: (costs < 8).sum()]:
        control, text = fields[rows[at]], texts[columns[at]]
        sources = {words.source for words in control.words}
        if "label" not in sources and text.holder is None and costs[at] < 4.5:
            control.words.insert(0, text.text("label"))
            text.holder = control
        elif "guess" not in sources and text.holder is None:
            control.words.append(text.text("guess"))


def _label_costs(fields: list[Piece], texts: list[Piece], rows: Indices, columns: Indices, line: float) -> Floats:
    """For each pair, how unlike a label's place the text's place is."""
    ours, theirs = boxes_of(fields)[rows], boxes_of(texts)[columns]
    across, down = (gap / line for gap in pair_gaps(ours, theirs))
    kinds = np.array([piece.kind for piece in fields], str)[rows]
    # A tall box has its label beside its first line, and a wrapped label has its box beside its first or its middle.
    middle = np.minimum(centres(ours)[:, 1], ours[:, 1] + 1.3 * line)
    first_lines = as_boxes(text.words[0].boxes[0] for text in texts)[columns]
    level = np.minimum(*(np.abs(centres(boxes)[:, 1] - middle) for boxes in (theirs, first_lines))) / line
    before = centres(theirs)[:, 0] < ours[:, 0]
    beside = np.where((level < 1) & (across > -0.3), level, np.inf)
    indent = np.abs(theirs[:, 0] - ours[:, 0]) / line
    over = (centres(theirs)[:, 1] < ours[:, 1] + 0.3 * line) & (down < 1.8) & (across < 0)
    over[over] = ~_are_on_a_bar(theirs[over], ours[over], boxes_of(texts), line)
    above = np.where(over, 0.7 + 1.2 * down.clip(0) + 0.6 * (indent - 0.8).clip(0), np.inf)
    boxed = np.minimum(np.where(before, beside + 0.5 + np.minimum(0.12 * across, 0.9 + 0.05 * across), np.inf), above)
    # An upright slider stands on its label.
    stands = (kinds == "slider") & (sizes(ours)[:, 1] > sizes(ours)[:, 0]) & (theirs[:, 1] > ours[:, 3] - line)
    boxed = np.minimum(boxed, np.where(stands & (across < 0), 0.7 + 1.2 * down.clip(0), np.inf))
    leading = _have_leading_labels(fields, rows, np.where(beside < 0.6, across, np.inf), before, line)[rows]
    near = np.where(across < _CLOSE, 0.3 * across, np.inf)
    far = np.where(kinds == "switch", 1, 2.8) + 0.02 * across
    marked = beside + np.where(leading, np.where(before, near, near + 3), np.where(before, far, near))
    unlikely = np.array([text.sorts[_UNLIKE_LABELS].sum() for text in texts])[columns]
    wordless = np.array([not any(map(str.isalpha, text.words[0].string)) for text in texts], bool)[columns]
    colon = np.array([text.words[0].string.endswith((":", "：")) for text in texts], bool)[columns]
    costs = np.where(np.isin(kinds, _CAPTIONED), boxed + 3 * unlikely - colon, marked + 1.5 * unlikely) + 2 * wordless
    layers = [np.array([piece.states[STATES.index("overlay")] for piece in group]) for group in (fields, texts)]
    return np.asarray(costs + 2 * (layers[0][rows] - layers[1][columns]) ** 2, np.float32)


def _are_on_a_bar(texts: Floats, fields: Floats, others: Floats, line: float) -> Mask:
    """Whether each text over a field has words close on both sides, as a menu's name has, the next over it too."""
    left, _, right, _ = texts.T[..., None]
    level = np.abs(centres(texts)[:, 1, None] - centres(others)[:, 1]) < 0.3 * line
    before, after = ((gap > 0) & (gap < _BAR_GAP * line) for gap in (left - others[:, 2], others[:, 0] - right))
    return np.asarray((level & before).any(axis=1) & (level & after & (others[:, 0] < fields[:, 2, None])).any(axis=1))


def _have_leading_labels(fields: list[Piece], rows: Indices, gaps: Floats, before: Mask, line: float) -> Mask:
    """Whether each mark has its label before it. Those of one line all have it on the side where words are nearer."""
    nearest = np.full((len(fields), 2), 2 * _CLOSE, np.float32)
    close = gaps < _CLOSE
    np.minimum.at(nearest, (rows[close], before[close].astype(int)), gaps[close])
    lead = np.where([piece.kind in MARKS for piece in fields], nearest[:, 0] - nearest[:, 1], np.nan)
    marks = np.flatnonzero(np.isfinite(lead))
    for members in alike(centres(boxes_of(fields))[marks, 1:], 0.3 * line):
        lead[marks[members]] = lead[marks[members]].mean()
    return np.asarray((lead > 0.15) & (nearest[:, 1] < _CLOSE))


def _caption_icons(pieces: list[Piece], line: float) -> None:
    """An icon just before a text, or centred above it, is one control with it."""
    icons = [piece for piece in pieces if piece.kind == "icon" and piece.caption is None and piece.holder is None]
    texts = [piece for piece in pieces if piece.kind == "text"]
    rows, columns = overlapping(grown(boxes_of(icons), 1.5 * line, 1.5 * line), boxes_of(texts))
    ours, theirs = boxes_of(icons)[rows], boxes_of(texts)[columns]
    across, down = (gap / line for gap in pair_gaps(ours, theirs))
    dx, dy = (centres(theirs) - centres(ours)).T / line
    costs = np.minimum(
        np.where((dx > 0) & (np.abs(dy) < 0.45), across, np.inf), np.where((dy > 0) & (np.abs(dx) < 0.35), down, np.inf)
    )
    nearest_text, nearest_icon = dict[int, int](), dict[int, int]()
    for at in np.argsort(costs, kind="stable")[: np.isfinite(costs).sum()]:
        nearest_text.setdefault(rows[at], columns[at])
        nearest_icon.setdefault(columns[at], rows[at])
    for icon, text in nearest_text.items():
        if nearest_icon[text] == icon:
            icons[icon].caption = texts[text]

"""Deciding what a run of rows is, and giving a table its header, columns and cells."""

from collections import Counter
from collections.abc import Callable, Sequence
from itertools import pairwise
from string import ascii_uppercase

import numpy as np

from pointat.core.arrays import Floats, Mask
from pointat.core.boxes import as_boxes, bounds, centres, grown, sizes
from pointat.core.scene import Element, Scene
from pointat.perception.structure.drafts import CellDraft, Draft, shown, words_in
from pointat.perception.structure.rows import Row, spans_of
from pointat.perception.structure.ruling import Ruling

_LETTERS = [*ascii_uppercase, *(first + second for first in ascii_uppercase for second in ascii_uppercase)]
_ROWS_FOR_A_STRAY = 6
_COLUMN_NUMBERS = {letters: at for at, letters in enumerate(_LETTERS)}


def tabulated(scene: Scene, ruling: Ruling, rows: list[Row]) -> Draft:
    """A table, a spreadsheet, a form or a list."""
    contents = [[scene.elements[at] for at in row.members.tolist()] for row in rows]
    box = bounds(as_boxes(row.box for row in rows))
    parts = [
        Draft("row", row.box, next(filter(None, map(shown, held)), ""), row.members.tolist())
        for row, held in zip(rows, contents, strict=True)
    ]
    walls = _walls(ruling, box, scene.line_height)
    edges = [box[0], *_between_columns(scene, rows, walls), box[2]]
    for part in parts:
        part.cells = _cells(scene, part, edges)
    if walls and _numbered(scene, parts):
        return Draft("spreadsheet", box, parts=parts)
    columns = list(zip(*(part.cells for part in parts), strict=True))
    worded = sum(
        2 * sum(bool(cell.text) for cell in column) >= len(parts) or bool(column[0].text) for column in columns
    )
    headed = len(columns) > 1 and _is_header(contents, columns, scene)
    labelled = np.mean([any(text.source == "label" for each in held for text in each.texts) for held in contents])
    if headed or (worded >= (2 if walls else 3) and labelled < 0.5):
        parts[0].role = "header" if headed else "row"
        return Draft("table", box, parts=parts)
    return Draft("form" if labelled >= 0.5 else "list", box, parts=parts)


def _walls(ruling: Ruling, box: Floats, line: float) -> list[float]:
    """The rules between columns."""
    down = ruling.down[(ruling.down[:, 0] > box[0] + 0.8 * line) & (ruling.down[:, 0] < box[2] - 0.8 * line)]
    heights = (np.minimum(down[:, 3], box[3]) - np.maximum(down[:, 1], box[1])).clip(0)
    spans = spans_of(down, 0.4 * line)
    return [float(centres(down[span])[:, 0].mean()) for span in spans if heights[span].sum() > 0.6 * (box[3] - box[1])]


def _between_columns(scene: Scene, rows: list[Row], walls: list[float]) -> list[float]:
    """Only some columns may have rules between them. Two that have none each need words in most rows."""
    gutters = _gutters(scene, rows)
    if not walls:
        return gutters
    edges = sorted(walls + [x for x in gutters if np.abs(np.subtract(walls, x)).min() > 1.5 * scene.line_height])
    worded = np.zeros((len(rows), len(edges) + 1), bool)
    for cells, row in zip(worded, rows, strict=True):
        ids = [at for at in row.members if shown(scene.elements[at])]
        cells[np.searchsorted(edges, centres(scene.boxes[ids])[:, 0])] = True
    is_column = worded.sum(axis=0) > max(worded.any(axis=1).sum() / 2, 2)
    return [x for at, x in enumerate(edges) if x in walls or is_column[at : at + 2].all()]


def _stays_in_its_column(boxes: Floats, rows: int) -> Mask:
    """In a long table, a cell or two may run on into the next column, or span them all."""
    left, right = boxes[:, ::2].round().astype(int).clip(0).T
    cover = np.cumsum(np.bincount(left, minlength=right.max() + 1) - np.bincount(right))
    thin, thick = cover <= rows // _ROWS_FOR_A_STRAY, cover > rows / 3
    # It bridges two columns if, on its way, it meets a crowd, then hardly anything, and then a crowd again.
    stretches = np.cumsum(np.diff(thin, prepend=False) & thin)
    crowded = np.flatnonzero(thick)
    first, last = np.asarray(np.searchsorted(crowded, [left, right])) - [[0], [1]]
    reaches = first < last
    bridges = np.zeros(len(boxes), bool)
    bridges[reaches] = stretches[crowded[first[reaches]]] != stretches[crowded[last[reaches]]]
    return ~bridges


def _gutters(scene: Scene, rows: list[Row]) -> list[float]:
    """The middle of the clear space between each two columns."""
    line = scene.line_height
    ids = np.concatenate([row.members for row in rows])
    # The boxes of columns that are set tight may touch.
    boxes = grown(scene.boxes[ids], -np.minimum(0.2 * line, sizes(scene.boxes[ids])[:, 0] / 3), 0)
    kept = _stays_in_its_column(boxes, len(rows))
    boxes, in_first = boxes[kept], np.flatnonzero(kept) < len(rows[0].members)
    worded = np.array([bool(shown(scene.elements[at])) for at in ids[kept]], bool)
    spans = spans_of(boxes, 0.15 * line)
    extents = as_boxes(bounds(boxes[span]) for span in spans)
    gaps = extents[1:, 0] - extents[:-1, 2]
    titled = [bool((in_first & worded)[span].any() or worded[span].sum() > max(len(rows) / 2, 4)) for span in spans]
    bare = [bool(in_first[span].all()) for span in spans]
    # Spans are joined, the closest first, but never two that each have words in the first row or in most.
    column = list(range(len(spans)))
    for at in np.argsort(gaps, kind="stable").tolist():
        left, right = column[at], column[at + 1]
        offset = (
            bare[left] and not titled[right]
        )  # A header at the left of a column of figures, which are at its right.
        if not (titled[left] and titled[right]) and (gaps[at] < 1.35 * line or offset):
            column = [left if each == right else each for each in column]
            titled[left], bare[left] = titled[left] or titled[right], bare[left] and bare[right]
    return [
        float(extents[at + 1, 0] - min(gap / 2, line)) for at, gap in enumerate(gaps) if column[at] != column[at + 1]
    ]


def _cells(scene: Scene, row: Draft, edges: Sequence[float]) -> list[CellDraft]:
    members: list[list[int]] = [[] for _ in edges[1:]]
    for at, column in zip(
        row.members, np.searchsorted(edges[1:-1], centres(scene.boxes[row.members])[:, 0]), strict=True
    ):
        members[column].append(at)
    boxes = as_boxes((left, row.box[1], right, row.box[3]) for left, right in pairwise(edges))
    return [
        CellDraft(box, held, words_in([scene.elements[at] for at in held]))
        for box, held in zip(boxes, members, strict=True)
    ]


def _is_header(contents: list[list[Element]], columns: list[tuple[CellDraft, ...]], scene: Scene) -> bool:
    """Whether the first row is words that are set apart from the rest, or of another kind than what they head."""
    first, *body = ([each for each in held if shown(each) and each.paint] for held in contents)
    if not first or any(each.value is not None or each.holder is not None for each in first):
        return False
    if np.mean([any(map(str.isalpha, each.text)) for each in first]) < 0.6 or not any(body):
        return False

    def figures(cell: CellDraft) -> bool:
        return any(map(str.isdigit, cell.text))

    def controls(cell: CellDraft) -> bool:
        return any(scene.elements[at].role not in ("text", "tab", "menu_item", "link") for at in cell.members)

    def usually(test: Callable[[CellDraft], bool], column: Sequence[CellDraft]) -> bool:
        filled = [test(cell) for cell in column[1:] if cell.members]
        return bool(filled) and sum(filled) >= 0.8 * len(filled)

    alike = sum(figures(each[0]) and usually(figures, each) for each in columns)
    alike += sum(bool(each[0].text) and each[0].text == each[1].text for each in columns)
    unlike = sum(
        bool(each[0].text) and not test(each[0]) and usually(test, each)
        for each in columns
        for test in (figures, controls)
    )
    looks = np.array(
        [
            np.median([(*each.paint.ground, *each.paint.ink, each.paint.weight) for each in row if each.paint], axis=0)
            for row in [first, *filter(None, body)][:4]
        ]
    )
    apart = np.abs(looks[1:] - looks[0]).min(axis=0)
    set_apart = apart[:3].max() > 3 or apart[3:6].mean() > 45 or looks[0, 6] > 1.2 * np.median(looks[1:, 6])
    capitals = all(each.text.isupper() for each in first) and not all(
        each.text.isupper() for row in body for each in row
    )
    return bool(unlike + set_apart + capitals > alike)


def _numbered(scene: Scene, rows: list[Draft]) -> bool:
    """If it is a spreadsheet, names its cells. Letters and numbers that were misread follow from the others."""
    header, *body = rows

    def read(cell: CellDraft) -> str:
        return "".join(text.string for at in cell.members for text in scene.elements[at].texts if text.source == "own")

    letters = _series([_COLUMN_NUMBERS.get(read(cell).upper()) for cell in header.cells[1:]])
    numbers = _series(
        [int(text) if (text := read(row.cells[0])).isdecimal() and len(text) < 8 else None for row in body]
    )
    if not letters or not numbers or letters[-1] >= len(_LETTERS):
        return False
    names = ["", *(_LETTERS[at] for at in letters)]
    header.role, header.title = "header", ""
    header.cells = [cell._replace(text=name, name=name) for cell, name in zip(header.cells, names, strict=True)]
    for row, number in zip(body, map(str, numbers), strict=True):
        row.title = number
        row.cells = [cell._replace(name=name + number) for cell, name in zip(row.cells, names, strict=True)]
        row.cells[0] = row.cells[0]._replace(text=number)
    return True


def _series(readings: list[int | None]) -> list[int]:
    """The rising numbers that most of these agree with, or nothing. It jumps where two readings show hidden rows."""
    starts = [None if value is None else value - at for at, value in enumerate(readings)]
    votes = Counter(start for start in starts if start is not None and start >= 0)
    sure = [start if start is not None and votes[start] > 1 else None for start in starts]
    known = [start for start in sure if start is not None]
    if len(known) < max(0.4 * len(readings), 2) or known != sorted(known):
        return []
    series, last = [], known[0]
    for at, start in enumerate(sure):
        last = last if start is None else start
        series.append(last + at)
    return series

"""Finding the rows of tables and lists: between rules, or else by their even spacing."""

from collections.abc import Iterator
from functools import partial
from itertools import groupby, pairwise
from typing import NamedTuple

import numpy as np

from pointat.core.arrays import Floats, Indices, Mask
from pointat.core.boxes import as_boxes, bounds, centres, grown, holding, holds, overlapping, pair_gaps, sizes
from pointat.core.scene import Scene
from pointat.core.vocabulary import WORDLESS
from pointat.perception.structure.ruling import Ruling, alike

# In line heights.
_THINNEST, _TALLEST, _ALIGNED, _FARTHEST, _INSET = 1.02, 8.0, 0.4, 4.0, 5.0


class Row(NamedTuple):
    box: Floats
    members: Indices


def rows_of(scene: Scene, ruling: Ruling, free: Mask) -> Iterator[list[Row]]:
    """The rows of each table or list among the elements that are `free`."""
    finder = _RowFinder(scene, ruling, free.copy())
    # Two or three rules may be only the edges of a selected row, in a list that has no others.
    for search in (partial(finder.ruled, fewest=4), finder.unruled, partial(finder.ruled, fewest=2)):
        for rows in search():
            finder.take(rows)
            yield rows


def spans_of(boxes: Floats, gap: float) -> list[Indices]:
    """The boxes in sets from left to right, parted wherever more than `gap` is clear from top to bottom."""
    order = np.argsort(boxes[:, 0], kind="stable")
    return np.split(order, np.flatnonzero(boxes[order[1:], 0] - np.maximum.accumulate(boxes[order, 2])[:-1] > gap) + 1)


class _RowFinder:
    def __init__(self, scene: Scene, ruling: Ruling, free: Mask) -> None:
        self._scene, self._ruling, self._free = scene, ruling, free
        self._boxes, self._line = scene.boxes, scene.line_height
        self._worded = np.array([each.role not in WORDLESS and each.checked is None for each in scene.elements], bool)
        self._labelled = np.array(
            [each.value is not None and any(x.source == "label" for x in each.texts) for each in scene.elements], bool
        )
        self._heading, self._prose, self._item = scene.chances("heading", "prose", "menu_item").T

    def take(self, rows: list[Row]) -> None:
        for row in rows:
            self._free[row.members] = False

    def ruled(self, fewest: int) -> Iterator[list[Row]]:
        across, line = self._ruling.across, self._line
        long = across[sizes(across)[:, 0] > 5 * line]
        for members in sorted(alike(long[:, ::2], 0.9 * line), key=lambda members: -len(members)):
            left, right = np.median(long[members, ::2], axis=0)
            # A table's own rule may run on into its neighbour's.
            spanning = long[(long[:, 0] < left + line) & (long[:, 2] > right - line)]
            levels, own = np.sort(centres(spanning)[:, 1]), centres(long[members])[:, 1]
            levels = levels[(levels >= own.min()) & (levels <= own.max())]
            bands = as_boxes(
                (left, top, right, bottom) for top, bottom in pairwise(levels) if bottom - top > _THINNEST * line
            )
            for run in self._runs(bands):
                enough = len(run) >= fewest or self._gridded(as_boxes(row.box for row in run)).all()
                if enough and (rows := self._trimmed(self._widened(self._with_ends(run)))):
                    yield rows

    def _runs(self, bands: Floats) -> Iterator[list[Row]]:
        rows = self._filled(bands)
        heights = sizes(bands)[:, 1]
        gridded = self._gridded(bands)
        filled = np.array([len(row.members) > 0 for row in rows], bool)
        usual = np.median(heights[filled | gridded]) if filled.any() else 0
        # A strip between two cards is no row, and no end either.
        kept = np.flatnonzero(filled | gridded | (heights > min(0.7 * usual, 1.6 * self._line))).tolist()

        def is_row(at: int) -> bool:
            if not filled[at]:
                return bool(gridded[at] and heights[at] < 1.5 * usual)
            return heights[at] < _TALLEST * self._line and not self._is_several(rows[at], heights[at] / usual)

        for are_rows, run in groupby(kept, is_row):
            if are_rows and len(members := list(run)) > 1:
                yield [rows[at] for at in members]

    def _gridded(self, bands: Floats) -> Mask:
        """Whether a rule between columns crosses each."""
        middles = grown(bands, -self._line, -0.45 * sizes(bands)[:, 1])
        return np.bincount(overlapping(middles, self._ruling.down)[0], minlength=len(bands)) > 0

    def _is_several(self, row: Row, tallness: float) -> bool:
        """Whether a band holds several rows, as the part of a menu between two separators does."""
        worded = row.members[self._worded[row.members]]
        lines = len(spans_of(self._boxes[worded][:, [1, 0, 3, 2]], -0.2 * self._line))
        return lines > 3 or (lines > 1 and (tallness > 1.7 or self._item[worded].mean() > 0.5))

    def _with_ends(self, rows: list[Row]) -> list[Row]:
        """The first and the last row often have a rule on one side only."""
        height = np.median([row.box[3] - row.box[1] for row in rows])
        (left, top, right, _), bottom = rows[0].box, rows[-1].box[3]
        first, last = self._filled(as_boxes([(left, top - height, right, top), (left, bottom, right, bottom + height)]))
        sides = self._ruling.down[np.abs(self._ruling.down[:, 0] - left) < self._line]
        closed = [(np.abs(sides[:, edge] - y) < self._line).any() for edge, y in ((1, top), (3, bottom))]
        return (
            [first] * (len(first.members) > 0 and not closed[0])
            + rows
            + [last] * (len(last.members) > 0 and not closed[1])
        )

    def _widened(self, rows: list[Row]) -> list[Row]:
        """A phone's rules begin after each row's icon."""
        bands = as_boxes(row.box for row in rows)
        margins = np.column_stack([bands[:, 0] - _INSET * self._line, bands[:, 1], bands[:, 0], bands[:, 3]])
        beside = [row.members for row in self._filled(margins)]
        walled = len(overlapping(grown(bounds(margins)[None], 2, -self._line), self._ruling.down)[0])
        if walled or np.mean([len(each) == 1 and not self._worded[each[0]] for each in beside]) < 0.6:
            return rows
        bands[:, 0] = self._boxes[np.concatenate(beside), 0].min()
        return self._filled(bands)

    def unruled(self) -> Iterator[list[Row]]:
        for blocks in sorted(self._stacks(), key=lambda blocks: -len(blocks)):
            blocks = [block for block in blocks if self._free[block].all()]
            if len(blocks) >= 3 and (rows := self._trimmed(self._spread(blocks))):
                yield rows

    def _stacks(self) -> Iterator[list[Indices]]:
        """Texts that are aligned and evenly spaced, one under the other. A title and the line under it are a block."""
        ids = np.flatnonzero(self._free & self._worded)
        boxes, line = self._boxes[ids], self._line
        upper, lower = overlapping(
            np.column_stack([boxes[:, 0], boxes[:, 3], boxes[:, 2], boxes[:, 3] + _FARTHEST * line]), boxes
        )
        gap = pair_gaps(boxes[upper], boxes[lower])[1]
        fit = (gap > -0.3 * line) & (_misalignment(boxes[upper], boxes[lower]) < _ALIGNED * line)
        below, above = dict[int, int](), dict[int, int]()
        for at in np.flatnonzero(fit)[np.argsort(gap[fit], kind="stable")].tolist():
            first, second = int(ids[upper[at]]), int(ids[lower[at]])
            if first not in below and second not in above:
                below[first], above[second] = second, first
        for start in sorted(below.keys() - above.keys()):
            chain = [start]
            while chain[-1] in below:
                chain.append(below[chain[-1]])
            if len(chain) >= 3:
                yield from self._even_runs(np.array(chain))

    def _even_runs(self, chain: Indices) -> Iterator[list[Indices]]:
        gaps = self._boxes[chain[1:], 1] - self._boxes[chain[:-1], 3]
        around = np.minimum(np.append(gaps[1:], np.inf), np.append(np.inf, gaps[:-1]))
        blocks = np.split(chain, np.flatnonzero((gaps > 0.7 * self._line) | (around < gaps + 0.4 * self._line)) + 1)
        extents = as_boxes(bounds(self._boxes[block]) for block in blocks)
        pitches, gaps = np.diff(centres(extents)[:, 1]), extents[1:, 1] - extents[:-1, 3]
        uneven = np.minimum(np.abs(np.diff(pitches)), np.abs(np.diff(gaps))) > 0.12 * pitches[1:] + 1
        for run in np.split(np.arange(len(pitches)), np.flatnonzero(uneven) + 1):
            if len(run) >= 2:
                yield blocks[run[0] : run[-1] + 2]

    def _spread(self, blocks: list[Indices]) -> list[Row]:
        """A stack's rows, as far to each side as what lies there keeps in step with them."""
        keys, line = as_boxes(bounds(self._boxes[block]) for block in blocks), self._line
        gap = max(np.median(keys[1:, 1] - keys[:-1, 3]) / 2, 0)
        levels = np.concatenate([[keys[0, 1] - gap], (keys[1:, 1] + keys[:-1, 3]) / 2, [keys[-1, 3] + gap]])
        stack, down = bounds(keys), self._ruling.down
        shared = np.minimum(down[:, 3], stack[3]) - np.maximum(down[:, 1], stack[1])
        walls = down[shared > 0.6 * (stack[3] - stack[1]), 0]
        middle = np.median(centres(keys)[:, 0])
        left, right = walls[walls < middle].max(initial=0), walls[walls > middle].min(initial=self._scene.width)
        near = np.flatnonzero(self._free & holds(as_boxes([(left, levels[0], right, levels[-1])]), self._boxes)[0])
        if not len(near):
            return []
        columns = [near[span] for span in spans_of(self._boxes[near], 0.3 * line)]
        own = next((at for at, column in enumerate(columns) if np.isin(column, np.concatenate(blocks)).any()), 0)
        kept = [columns[own]]
        for side in (columns[:own][::-1], columns[own + 1 :]):
            sparse: list[Indices] = []
            for column in side:
                y = centres(self._boxes[column])[:, 1]
                row = np.searchsorted(levels[1:-1], y)
                slack = np.maximum(sizes(keys)[row, 1] / 2 - 0.2 * line, 0.3 * line)
                if (np.abs(y - centres(keys)[row, 1]) < slack).mean() < 0.75:
                    break
                sparse.append(column)
                if 2 * len(set(row.tolist())) >= len(keys) or (row.min() == 0 and len(kept) > 1):
                    kept, sparse = kept + sparse, []
            else:  # Nothing else on that side could own a column that few rows have.
                kept += sparse
        members = np.concatenate(kept)
        if len(kept) == 1 and self._prose[members].mean() > 0.5:
            return []
        left, _, right, _ = grown(bounds(self._boxes[members]), 0.3 * line, 0)
        rows = self._filled(as_boxes((left, top, right, bottom) for top, bottom in pairwise(levels)))
        return self._header_over(rows[0], levels[1] - levels[0]) * (len(kept) > 1) + rows

    def _header_over(self, first: Row, pitch: float) -> list[Row]:
        """A header often stands further off than the rows do from each other."""
        left, top, right, _ = first.box
        (over,) = self._filled(as_boxes([(left - self._line, top - pitch - self._line, right + 3 * self._line, top)]))
        boxes = self._boxes[over.members]
        nearest = over.members[boxes[:, 3] > boxes[:, 1].max(initial=0)]
        if sum(self._scene.elements[at].value is None for at in nearest[self._worded[nearest]]) < 2:
            return []
        extent = bounds(self._boxes[nearest])
        return [Row(as_boxes([(min(left, extent[0]), extent[1] - 2, max(right, extent[2]), top)])[0], nearest)]

    def _filled(self, bands: Floats) -> list[Row]:
        band, member = holding(bands, self._boxes)
        fits = self._free[member] & (sizes(self._boxes)[member, 1] < sizes(bands)[band, 1] + self._line)
        starts = np.searchsorted(band[fits], np.arange(1, len(bands)))
        return [Row(*each) for each in zip(bands, np.split(member[fits], starts), strict=False)]

    def _trimmed(self, rows: list[Row]) -> list[Row]:
        """Without the titles and toolbars at its ends. It is empty if the rest are not alike."""
        usual = np.median([len(row.members) for row in rows if len(row.members)] or [0])
        gridded = self._gridded(as_boxes(row.box for row in rows))
        fitting = [at for at in range(len(rows)) if gridded[at] or self._fits(rows, at, usual)]
        if len(fitting) < (2 if usual > 1 else 3) or len(fitting) < 0.6 * (fitting[-1] - fitting[0] + 1):
            return []
        rows = rows[fitting[0] : fitting[-1] + 1]
        # Panes side by side make a grid too, but few of their things line up.
        if np.mean([self._fits(rows, at, usual) for at in range(len(rows))]) < 0.5:
            return []
        worded = [self._worded[row.members].any() for row in rows if len(row.members)]
        return rows if len(worded) > 1 and np.mean(worded) > 0.7 else []

    def _fits(self, rows: list[Row], at: int, usual: float) -> bool:
        members = rows[at].members
        others = [row.members for row in rows[max(at - 2, 0) : at] + rows[at + 1 : at + 4]]
        if not len(members) or not others:
            return not len(members)
        ours, theirs = self._boxes[members], self._boxes[np.concatenate(others)]
        if len(members) == 1 and (self._heading[members[0]] > 0.5 or (usual >= 3 and at in (0, len(rows) - 1))):
            return False
        if at == 0 and self._labelled[members].any() and not self._labelled[np.concatenate(others)].any():
            return False  # A bar of filters over a table may line up with it by chance.
        aligned = (_misalignment(ours[:, None], theirs[None]) < _ALIGNED * self._line).any(axis=1)
        # A header's words need not line up with what is under them, nor have anything there.
        plain = all(self._scene.elements[each].role not in ("input", "dropdown", "button") for each in members)
        return bool(aligned.mean() >= 0.6 or (plain and len(members) > 1 and at < 2 and aligned.mean() >= 0.25))


def _misalignment(first: Floats, second: Floats) -> Floats:
    """The least by which their left ends, right ends or middles differ."""
    left, right = first[..., 0] - second[..., 0], first[..., 2] - second[..., 2]
    return np.asarray(np.minimum(np.minimum(np.abs(left), np.abs(right)), np.abs(left + right) / 2))

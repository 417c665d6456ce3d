"""Spatial context: which neighbours to remember, and which of several look-alikes still has them."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from pointat.core.arrays import Floats
from pointat.core.boxes import gaps
from pointat.language.words import FILLER, words_of
from pointat.memory.lesson import Edges, Landmark, Look
from pointat.memory.pictures import Picture, to_png
from pointat.memory.sightings import Present, Sighting

ANYWHERE = 1e6
_TEXTS, _ICONS, _CONSIDERED, _CELLS = 6, 4, 12, 4
_ICON_SIDE = 20


def holds(mark: Landmark, sighting: Sighting, present: Present) -> bool:
    if mark.crop:
        return Picture(mark.crop, mark.size).lies_in(present.pixels, _placed(mark, sighting).tolist(), sighting.zoom)
    return any(present.digests[at] == mark.digest for at in _texts_in(mark, sighting, present))


def support(look: Look, sighting: Sighting, present: Present) -> float:
    """The share of its landmarks that are where they were."""
    return float(np.mean([holds(mark, sighting, present) for mark in look.landmarks] or [True]))


def has_its_row(look: Look, sighting: Sighting, present: Present) -> bool:
    level = (mark for mark in look.landmarks if mark.digest and mark.window[1] < 0 < mark.window[3])
    return all(holds(mark, sighting, present) for mark in level)


def familiarity(look: Look, present: Present) -> float:
    """The share of the texts that were around it that are anywhere on this screen."""
    digests = {mark.digest for mark in look.landmarks if mark.digest}
    return len(digests.intersection(present.digests)) / len(digests) if digests else 1.0


def has_required(look: Look, sighting: Sighting, present: Present) -> bool:
    return all(holds(mark, sighting, present) for mark in look.landmarks if mark.required)


class Survey:
    """The surroundings of an element that is being taught."""

    def __init__(self, present: Present, own: Sighting, twins: Sequence[Sighting], is_field: bool) -> None:
        self._present, self._own, self._twins, self._line = present, own, twins, present.sight.line
        offsets = np.abs(np.array([twin.centre for twin in twins]).reshape(-1, 2) - own.centre)
        beside, stacked = offsets[:, 1] < self._line, offsets[:, 0] < 2 * self._line
        self._pitch = offsets[beside, 0].min(initial=ANYWHERE), offsets[stacked & ~beside, 1].min(initial=ANYWHERE)
        """How far it is to the next twin across, and down."""

        order = np.argsort(self._distances(present.boxes), kind="stable").tolist()
        self._inner = [at for at in order if own.covers(present.centres[at])]
        self._order = [at for at in order if at not in self._inner]
        self._inner = self._inner if is_field else []
        self._row = [at for at in self._order if abs(present.centres[at, 1] - own.centre[1]) < 0.6 * self._line]

    def landmarks(self, words: str, label: str, *, counted: bool, destructive: bool) -> tuple[Landmark, ...]:
        """`label` is a field's. With `counted`, the instruction picks among the twins by order and not by content.

        A `destructive` element is tied to its row even if it has no twin: tomorrow's only row may be another.
        """
        icons = self._icons()
        required = self._mentioned(words)
        labels = [at for at in self._order if self._present.texts[at] == label][:1]
        if not counted:
            required += [self._text(at, loose=True) for at in labels]
            required += self._telling(self._left(required, self._twins), icons)
        row = [self._text(at, loose=True) for at in sorted(self._row, key=lambda at: self._present.centres[at, 0])]
        if destructive and not required and not self._twins:
            required = row[:_CELLS]
        nearby = [self._text(at) for at in self._order[:_TEXTS]] + icons
        nearby += [mark for mark in row[:2] if all(mark.digest != other.digest for other in nearby)]
        return (*(replace(mark, required=True) for mark in dict.fromkeys(required)), *nearby)

    def _mentioned(self, words: str) -> list[Landmark]:
        """A lesson for "delete Invoice 42" is about that invoice even on a day when it is the only one."""
        said = set(words_of(words)) - FILLER
        names = set(words_of(" ".join(re.findall(r"(?<=\s)[A-Z]\w+|\S*[\d@]\S*", words))))
        marks, covered = [], set[str]()
        for at in self._row + self._order:
            shown = set(words_of(self._present.texts[at])) - FILLER
            shared = (shown & said) - covered
            in_row = at in self._row and abs(self._present.centres[at, 0] - self._own.centre[0]) < self._pitch[0]
            if shared and (shared & names or (in_row and shown <= said)) and 3 * len(shown & said) >= len(shown):
                covered |= shared
                mark = self._text(at, loose=True)
                far = not in_row and not self._twins
                marks.append(replace(mark, window=(-ANYWHERE, -ANYWHERE, ANYWHERE, ANYWHERE)) if far else mark)
        return marks

    def _telling(self, twins: list[Sighting], icons: list[Landmark]) -> list[Landmark]:
        """Enough landmarks to rule out these twins, and others like them that have yet to appear."""
        if not twins:
            return []
        present = self._present
        reach = np.abs(present.centres - self._own.centre) < np.array(self._pitch) - 0.3 * self._line
        row = sorted((at for at in self._row if reach[at].all()), key=lambda at: present.centres[at, 0])
        around = [at for at in self._order[:_CONSIDERED] if reach[at].all()]
        chosen = self._cells(self._inner + row, twins)[:_CELLS] if min(self._pitch) < ANYWHERE else []
        chosen = chosen or (self._cells(around, twins)[: _CELLS - 1] if min(self._pitch) < ANYWHERE else [])
        spares = [self._text(at) for at in self._inner + self._order[:_CONSIDERED]] + icons
        for mark in sorted(spares, key=_remoteness):
            left = self._left(chosen, twins)
            if not left:
                break
            if len(self._left([mark], left)) < len(left):
                chosen.append(mark)
        return chosen

    def _cells(self, texts: list[int], twins: list[Sighting]) -> list[Landmark]:
        """The texts that twins have too, in the same place but with other words: the cells of a row, a card's title."""
        cells = []
        for at in texts:
            mark = self._text(at)
            others = [_texts_in(mark, twin, self._present) for twin in twins]
            differing = sum(
                bool(found) and not holds(mark, x, self._present) for x, found in zip(twins, others, strict=True)
            )
            if 2 * differing >= min(len(twins), 6):
                cells.append(self._text(at, loose=True))
        return cells

    def _left(self, marks: list[Landmark], twins: Sequence[Sighting]) -> list[Sighting]:
        return [twin for twin in twins if all(holds(mark, twin, self._present) for mark in marks)]

    def _text(self, at: int, loose: bool = False) -> Landmark:
        left, top, right, bottom = self._window(self._present.centres[at])
        if loose and at in self._row and self._pitch[0] == ANYWHERE:
            # A wider window stretches a row, so only the side counts.
            left, right = (-ANYWHERE, 0.0) if left + right < 0 else (0.0, ANYWHERE)
        return Landmark((left, top, right, bottom), digest=self._present.digests[at])

    def _icons(self) -> list[Landmark]:
        present, marks = self._present, list[Landmark]()
        distances = self._distances(present.sight.boxes)
        for at in np.argsort(distances, kind="stable").tolist():
            element, box = present.elements[at], present.elements[at].box
            if len(marks) == _ICONS or distances[at] > 8 * self._line:
                break
            across, down = gaps(present.sight.boxes[at : at + 1], present.boxes)
            lettered = ((across < 0) & (down < 0)).any()
            if element.role == "icon" and min(box.width, box.height) >= 6 and not lettered and distances[at] > 0:
                crop = to_png(present.pixels, box, _ICON_SIDE, "L")
                mark = Landmark(self._window(np.add(box[:2], box[2:]) / 2), crop=crop, size=(box.width, box.height))
                marks += [mark] if holds(mark, self._own, present) else []
        return marks

    def _window(self, centre: Floats) -> Edges:
        offset = centre - self._own.centre
        slack = np.minimum(np.array([0.8, 0.6]) * self._line + 0.15 * np.abs(offset), 0.45 * np.array(self._pitch))
        left, top, right, bottom = (round(float(edge), 1) for edge in (*(offset - slack), *(offset + slack)))
        return left, top, right, bottom

    def _distances(self, boxes: Floats) -> Floats:
        across, down = gaps(np.array([self._own.box], np.float32), boxes)
        # What is level with an element belongs to it more than what is as near above or below.
        return np.asarray(np.hypot(across[0].clip(0), 2 * down[0].clip(0)))


def _placed(mark: Landmark, sighting: Sighting) -> Floats:
    return np.asarray(np.multiply(mark.window, sighting.zoom) + sighting.centre * 2, np.float32)


def _texts_in(mark: Landmark, sighting: Sighting, present: Present) -> list[int]:
    window = _placed(mark, sighting)
    inside = ((present.centres >= window[:2]) & (present.centres <= window[2:])).all(axis=1)
    return [int(at) for at in np.flatnonzero(inside)]


def _remoteness(mark: Landmark) -> float:
    left, top, right, bottom = mark.window
    return float(np.hypot(left + right, 2 * (top + bottom)))

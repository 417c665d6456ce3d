"""Choosing the neighbours that an element will be known by."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from pointat.core import boxes
from pointat.core.arrays import Floats
from pointat.core.geometry import Box
from pointat.core.scene import Element
from pointat.core.vocabulary import WORDLESS
from pointat.language.words import FILLER, words_of
from pointat.memory.landmarks import ANYWHERE, has_required, holds, is_level
from pointat.memory.lesson import Appearance, Edges, Landmark, Needs
from pointat.memory.occurrences import HashedScene, Occurrence, Shortlist, in_reading_order, occurrences_of
from pointat.memory.pictures import Picture, to_png

_TEXTS, _ICONS, _CONSIDERED, _CELLS = 6, 4, 12, 4
_ICON_SIDE = 20
_INTRICATE = 4.0
# These mean whatever they stand beside.
_COMMONPLACE = re.compile(r"(?:ok|yes|no|cancel|close|apply|done|more|chevron|caret|expand|collapse)\b|\d+$", re.I)
_DESTRUCTIVE = re.compile(r"(?:delete|remove|trash)$", re.I)
_ANSWER = re.compile(r"(?:ok|yes|no|cancel|confirm|continue|proceed|accept|allow|deny|delete|remove|discard)\b", re.I)
# Every application has these icons, and they act on whatever page they are on.
_EVERYDAY = re.compile(
    r"(?:add|minus|check|search|settings|sliders|menu|arrow|undo|redo|refresh|sync|reset|share|download|upload|import"
    r"|export|save|print|copy|cut|paste|delete|edit|send|reply|archive|link|filter|star|heart|info|help|power)\b"
)
# A placeholder has less contrast than this, and what is typed has more.
_PLACEHOLDER = 165


def situated(
    look: Appearance, frame: Box, screen: HashedScene, shortlist: Shortlist, words: str, counted: bool
) -> Appearance:
    """The look with its spatial context. `counted` says that the words pick by order, as "the last one" does."""
    own = Occurrence(frame, 1.0)
    twins = [each for each in occurrences_of(look, screen, shortlist) if not own.covers(each.centre)]
    survey = _Survey(screen, look, frame, twins)
    look = replace(look, landmarks=survey.landmarks(words, counted))
    equals = in_reading_order([own, *(twin for twin in twins if twin.is_same and has_required(look, twin, screen))])
    needs = "place" if counted else _needs(look, bool(twins), survey.is_everyday())
    return replace(look, tones=screen.tones(own), needs=needs, rank=(equals.index(own), len(equals)))


def _needs(look: Appearance, has_twins: bool, everyday: bool) -> Needs:
    anchored = any(mark.required for mark in look.landmarks)
    if not anchored and (look.form in ("box", "mark") or _COMMONPLACE.match(look.text)):
        return "place"
    if has_twins and look.form in ("picture", "text") and any(map(_names_a_row, look.landmarks)):
        return "nothing"  # Its row vouches for it, whatever has become of the other rows.
    distinctive = look.form == "picture" and not has_twins and Picture(look.crop, look.size).intricacy >= _INTRICATE
    return "nothing" if distinctive and not everyday else "screen"


def _names_a_row(mark: Landmark) -> bool:
    return mark.required and is_level(mark) and mark.window[2] - mark.window[0] >= ANYWHERE


class _Survey:
    """The surroundings of an element that is being taught."""

    def __init__(self, screen: HashedScene, look: Appearance, frame: Box, twins: Sequence[Occurrence]) -> None:
        own, is_field = Occurrence(frame, 1.0), look.form in ("box", "mark")
        self._screen, self._look, self._own, self._twins = screen, look, own, twins
        self._line = screen.scene.line_height
        within = [each for each in screen.elements if own.covers(each.box.center)]
        self._element = min(within, key=lambda each: abs(each.box.width - frame.width), default=None)
        self._label = screen.label_in(frame) if is_field else ""
        offsets = np.abs(np.array([twin.centre for twin in twins]).reshape(-1, 2) - own.centre)
        beside, stacked = offsets[:, 1] < self._line, offsets[:, 0] < 2 * self._line
        self._pitch = offsets[beside, 0].min(initial=ANYWHERE), offsets[stacked & ~beside, 1].min(initial=ANYWHERE)
        """How far it is to the next twin across, and down."""

        order = np.argsort(self._distances(screen.boxes), kind="stable").tolist()
        self._own_texts = [at for at in order if own.covers(screen.centres[at])]
        self._inner = self._own_texts if is_field else []
        # A stray dash is more often a stroke of a drawing than a text.
        self._order = [at for at in order if at not in self._own_texts and screen.texts[at].strip("-_.,'|/")]
        away = np.abs(screen.centres - own.centre)
        row = screen.scene.row_of(self._element or Element(-1, frame, "image", ""))
        in_row = boxes.held(boxes.as_boxes(each.box for each in row), screen.boxes)
        self._row = sorted((at for at in self._order if in_row[at]), key=lambda at: screen.boxes[at, 0])
        self._within_reach = (away < np.array(self._pitch) - 0.3 * self._line).all(axis=1)
        """Whether each text may be this element's own: it is on its card, or else nearer than the next twin."""
        card = self._card()
        self._carded = card is not None
        if card is not None:
            self._within_reach = boxes.holds(card[None], screen.boxes)[0]

    def is_everyday(self) -> bool:
        """Whether it is surely one of the icons that every application has. Any drawing gets some name."""
        glyph = self._element.glyph if self._element else None
        return bool(_EVERYDAY.match(self._look.text) and glyph and glyph.chances[0] >= 0.3)

    def landmarks(self, words: str, counted: bool) -> tuple[Landmark, ...]:
        """With `counted`, the instruction picks among the twins by order and not by content."""
        icons, mentioned = self._icons(), self._mentioned(words)
        labels = [] if counted else self._labels()
        required = [self._named(at) for at in mentioned] + [self._text(at, loose=True) for at in labels]
        if not counted:
            # A heading rules out twins only until the rows are sorted.
            own_words = self._cells(self._reachable(mentioned + labels), list(self._twins))
            required += self._telling(self._left(own_words, self._twins), icons)
        row = [self._text(at, loose=True) for at in self._row]
        if not self._twins:
            required += [self._text(at) for at in self._question()]
            if not required and _DESTRUCTIVE.match(self._look.text):
                required = row[:_CELLS]  # Tomorrow's only row may be another.
        nearby = [self._text(at) for at in self._order[:_TEXTS]] + icons
        nearby += [mark for mark in row[:2] if all(mark.digest != other.digest for other in nearby)]
        return (*(replace(mark, required=True) for mark in dict.fromkeys(required)), *nearby)

    def _labels(self) -> list[int]:
        """What names a field: its label, or else its placeholder."""
        if self._label:
            return [at for at in self._order if self._screen.texts[at] == self._label][:1]
        if not self._inner or not self._element or self._element.role != "input":
            return []
        (left, _, right, _), middle, reach = self._own.box, self._own.centre[1], 0.4 * self._line
        inside = left + reach, middle - reach, right - reach, middle + reach
        return self._inner[:1] if self._screen.contrast(inside) < _PLACEHOLDER else []

    def _question(self) -> list[int]:
        """What a dialog says above its button. The same button under other words does another thing."""
        screen, element = self._screen, self._element
        if self._look.form not in ("text", "picture") or element is None or element.role in WORDLESS:
            return []
        in_dialog = element.role == "button" and any(group.role == "dialog" for group in element.groups)
        if not in_dialog and not _ANSWER.match(element.text):
            return []
        above = [at for at in self._order if screen.boxes[at, 3] <= self._own.box[1] and not screen.in_field[at]]
        panels = np.array(screen.scene.panels, np.float32).reshape(-1, 4)
        panels = panels[boxes.holds(panels, np.array([self._own.box], np.float32))[:, 0]]
        held = (np.compress(inside, above).tolist() for inside in boxes.holds(panels, screen.boxes[above]))
        texts = next(filter(None, held), above)
        return texts if len(texts) <= _TEXTS else [at for at in texts[:_TEXTS] if screen.texts[at].endswith("?")]

    def _card(self) -> Floats | None:
        """The smallest outline round it and some text, if its twins are laid out alike and none is in there too."""
        if min(self._pitch) == ANYWHERE:
            return None
        panels = np.array(self._screen.scene.panels, np.float32).reshape(-1, 4)
        inside = boxes.holds(panels, np.array([self._own.box, *(twin.box for twin in self._twins)], np.float32))
        worded = boxes.holds(panels, self._screen.boxes[self._order]).any(axis=1)
        return next(iter(panels[inside[:, 0] & ~inside[:, 1:].any(axis=1) & worded]), None)

    def _mentioned(self, words: str) -> list[int]:
        """A lesson for "delete Invoice 42" is about that invoice even on a day when it is the only one."""
        said = set(words_of(words)) - FILLER
        names = set(words_of(" ".join(re.findall(r"(?<=\s)[A-Z]\w+|\S*[\d@]\S*", words))))
        covered = set(words_of(" ".join(self._screen.texts[at] for at in self._own_texts)))
        row, nearest = self._reachable(self._row), self._reachable(self._order[:_TEXTS])
        texts: dict[int, set[str]] = {}
        for at in dict.fromkeys(row + self._order):
            shown = set(words_of(self._screen.texts[at])) - FILLER
            common = shown & said
            if _has_number(said) and _has_number(shown) and not _has_number(common):
                continue
            new, short = common - covered, 3 * len(common) >= len(shown)
            # Any screen has a 1 or a 3 somewhere.
            stands_out = short and not all(word.isdigit() and len(word) == 1 for word in common)
            named = (new & names and (at in row or stands_out)) or (new and short and at in row + nearest)
            # A name may be in a list at the side as well as in the heading, and there is no telling which counts.
            again = stands_out and common & names and common in texts.values() and not self._twins
            if named or again:
                covered |= new
                texts[at] = common
        return list(texts)[:_TEXTS]

    def _named(self, at: int) -> Landmark:
        if self._within_reach[at] and (at in self._row or min(self._pitch) < ANYWHERE):
            return self._text(at, loose=True)
        # One of many moves with its row, away from any heading. One alone stays about where it is.
        offset = self._screen.centres[at] - self._own.centre
        slack = np.full(2, 2 * ANYWHERE) if self._twins else 2 * self._line + 0.5 * np.abs(offset)
        return Landmark(_edges(offset, slack), digest=self._screen.digests[at])

    def _telling(self, twins: list[Occurrence], icons: list[Landmark]) -> list[Landmark]:
        """Enough landmarks to rule out these twins, and others like them that have yet to appear."""
        if not twins:
            return []
        chosen = []
        if min(self._pitch) < ANYWHERE:
            chosen = self._cells(self._reachable(self._inner + self._row), twins)[:_CELLS]
            chosen = chosen or self._cells(self._reachable(self._order[:_CONSIDERED]), twins)[:_TEXTS]
        if max(self._pitch) < ANYWHERE and not self._carded:
            # In a grid, the name of a row lies beyond the twins that share it.
            column = [twin for twin in twins if abs(twin.centre[0] - self._own.centre[0]) < self._pitch[0] / 2]
            chosen += self._cells(self._row, column)[:2] if column else []
        spares = [self._text(at) for at in self._inner + self._order[:_CONSIDERED]] + icons
        left = self._left(chosen, twins)
        for mark in sorted(spares, key=_remoteness):
            if len(fewer := self._left([mark], left)) < len(left):
                chosen, left = [*chosen, mark], fewer
        return chosen

    def _cells(self, texts: list[int], twins: list[Occurrence]) -> list[Landmark]:
        """Texts that the twins have too, in the same place but with other words: a row's cells, a card's title."""
        screen, cells = self._screen, []
        shifts = np.array([twin.centre * 2 for twin in twins]).reshape(-1, 4) - self._own.centre * 2
        for at in texts:
            across, down = boxes.gaps((screen.boxes[at] + shifts).astype(np.float32), screen.boxes)
            differing = (across < 0) & (down < -0.3 * self._line) & (np.array(screen.digests) != screen.digests[at])
            if 2 * differing.any(axis=1).sum() >= min(len(twins), 4):
                cells.append(self._text(at, loose=True))
        return cells

    def _reachable(self, texts: list[int]) -> list[int]:
        return [at for at in texts if self._within_reach[at]]

    def _left(self, marks: list[Landmark], twins: Sequence[Occurrence]) -> list[Occurrence]:
        return [twin for twin in twins if all(holds(mark, twin, self._screen) for mark in marks)]

    def _text(self, at: int, loose: bool = False) -> Landmark:
        left, top, right, bottom = self._window(self._screen.centres[at])
        if loose and at in self._row and self._pitch[0] == ANYWHERE:
            # A wider window stretches a row, so only the side counts.
            left, right = (-ANYWHERE, 0.0) if left + right < 0 else (0.0, ANYWHERE)
        return Landmark((left, top, right, bottom), digest=self._screen.digests[at])

    def _icons(self) -> list[Landmark]:
        screen, marks = self._screen, list[Landmark]()
        distances = self._distances(screen.scene.boxes)
        for at in np.argsort(distances, kind="stable").tolist():
            element, box = screen.elements[at], screen.elements[at].box
            if len(marks) == _ICONS or distances[at] > 8 * self._line:
                break
            across, down = boxes.gaps(screen.scene.boxes[at : at + 1], screen.boxes)
            lettered = ((across < 0) & (down < 0)).any()
            if element.role == "icon" and min(box.width, box.height) >= 6 and not lettered and distances[at] > 0:
                crop = to_png(screen.pixels, box, _ICON_SIDE, "L")
                mark = Landmark(self._window(np.add(box[:2], box[2:]) / 2), crop=crop, size=(box.width, box.height))
                marks += [mark] if holds(mark, self._own, screen) else []
        return marks

    def _window(self, centre: Floats) -> Edges:
        offset = centre - self._own.centre
        slack = np.minimum(np.array([0.8, 0.6]) * self._line + 0.15 * np.abs(offset), 0.45 * np.array(self._pitch))
        return _edges(offset, slack)

    def _distances(self, others: Floats) -> Floats:
        across, down = boxes.gaps(np.array([self._own.box], np.float32), others)
        # What is level with an element belongs to it more than what is as near above or below.
        return np.asarray(np.hypot(across[0].clip(0), 2 * down[0].clip(0)))


def _has_number(words: set[str]) -> bool:
    return any(word[0].isdigit() for word in words)


def _edges(middle: Floats, slack: Floats) -> Edges:
    left, top, right, bottom = np.r_[middle - slack, middle + slack].astype(float).round(1).tolist()
    return left, top, right, bottom


def _remoteness(mark: Landmark) -> float:
    left, top, right, bottom = mark.window
    return float(np.hypot(left + right, 2 * (top + bottom)))

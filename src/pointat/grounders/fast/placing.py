"""Joining what an element is called with where it is said to be, for one parse."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

import numpy as np

from pointat.core.arrays import Floats, Indices, Mask, sigmoid
from pointat.core.boxes import centres
from pointat.core.parse import Parse
from pointat.core.target import FIELD_ROLES
from pointat.grounders.fast.index import Index
from pointat.grounders.fast.matching import UNLISTED, Match
from pointat.language.words import is_foreign
from pointat.verification.verdict import Verdict
from pointat.verification.verifier import Verifier

# Log-odds: below the first nothing is worth verifying, and what is the second short of the best is another thing.
_HOPELESS, _OUTCLASSED = -7.0, 2.5
_NEGLIGIBLE = 5.0
_EQUALLY_FAR = 0.15


@dataclass(frozen=True, slots=True)
class Placement:
    """Each element's chance under one parse. What is missing from one is the chance of "not there"."""

    parse: Parse
    match: Match
    chances: Floats
    refused: Floats
    """What each contradicted element would have had."""


class Placer:
    def __init__(self, index: Index, verifier: Verifier, parse: Parse, match: Match, allowed: Mask) -> None:
        self._index, self._verifier, self._parse, self._match = index, verifier, parse, match
        self._target, self._allowed = (
            parse.target,
            allowed & (match.name >= min(_HOPELESS, match.name.max(initial=UNLISTED) - _OUTCLASSED)),
        )
        self.verdict = cache(self._verdict)

    def placement(self) -> Placement:
        chances, count = np.zeros(len(self._index), np.float32), len(self._index)
        for elements, spans, certainty in self._places():
            if not self._target.is_qualified:
                chances[elements] += self._in_turn(elements, self._shared(elements), spans)
            elif self._target.nth:
                chances[self._counted(elements)] += certainty * 0.98
            else:
                chances[elements] += certainty * self._in_turn(elements, self._match.name[elements] + 1, spans)
        if self._target.nth:
            chances *= sigmoid(self._match.name + 1.5)
        unplaced = np.flatnonzero(self._allowed)
        refused = np.zeros(count, np.float32)
        refused[unplaced] = _softmax(self._shared(unplaced)) * (chances[unplaced] == 0)
        return Placement(self._parse, self._match, chances / max(chances.sum(), 1), refused)

    def every(self) -> Floats:
        """The chance that each element is a match. None loses by standing behind a nearer one."""
        chances = np.zeros(len(self._index), np.float32)
        for elements, _, certainty in self._places():
            elements = self._counted(elements) if self._target.nth else self._rivals(elements)
            chances[elements] = np.maximum(
                chances[elements], certainty * sigmoid(self._match.name[elements] + self._target.is_qualified)
            )
        return chances

    def _places(self) -> Iterator[tuple[Indices, Floats, float]]:
        """For each choice of anchors: the elements in place, how far off each is, and how sure the anchors are."""
        for spans, anchors in self._verifier.anchors.placements(self._target):
            elements = np.flatnonzero(self._allowed & np.isfinite(spans))
            if len(elements):
                yield elements, spans[elements], float(np.prod([anchor.chance for anchor in anchors]))

    def _shared(self, elements: Indices) -> Floats:
        """Twins share one chance between them."""
        twins = self._index.twins[elements]
        return np.asarray(self._match.choice[elements] - np.log(np.bincount(twins)[twins]), np.float32)

    def _in_turn(self, elements: Indices, odds: Floats, spans: Floats) -> Floats:
        """The nearest take their share first, and leave to the next only the chance that none of them is it."""
        sound = self._sound(elements, odds)
        if sound.any() and self.verdict(int(elements[np.where(sound, odds, -np.inf).argmax()])).proved:
            # Only a proof takes over the chance of a contradicted rival.
            odds = np.where(sound, odds, UNLISTED)
        # A poor match nearby does not stand in the way of a good one.
        odds = odds + np.minimum(odds - min(odds.max(), 2), 0) * (np.ptp(spans) > 0)
        chances, left, order = np.zeros(len(elements), np.float32), 1.0, np.argsort(spans, kind="stable")
        for tier in np.split(order, np.flatnonzero(np.diff(spans[order]) > _EQUALLY_FAR) + 1):
            chances[tier] = left * _softmax(odds[tier])
            left -= chances[tier].sum()
        return np.where(sound, chances, 0)

    def _sound(self, elements: Indices, odds: Floats) -> Mask:
        """Which are not contradicted. Those far behind a sound one can change no answer, and are not checked."""
        sound, least = np.ones(len(elements), bool), -np.inf
        for at in np.argsort(-odds, kind="stable").tolist():
            if odds[at] < least:
                break
            sound[at] = not self.verdict(int(elements[at])).contradicted
            if sound[at]:
                least = max(least, min(odds[at], 4) - _NEGLIGIBLE, min(odds[at] - _OUTCLASSED, _HOPELESS + 1))
        return sound

    def _rivals(self, elements: Indices) -> Indices:
        """Those that match about as well as the best."""
        sound = elements[self._sound(elements, self._match.name[elements])]
        odds = np.minimum(self._match.name[sound], 4)
        return np.asarray(sound[odds > odds.max(initial=-np.inf) - _OUTCLASSED])

    def _counted(self, elements: Indices) -> Indices:
        """The nth of the matches. "The third delete button" counts them all, and "the third tab" one row of tabs."""
        nth, series, scene = self._target.nth or 1, self._rivals(elements), self._index.scene
        captioned = np.isin(scene.captions[series], series) | np.isin(scene.holders[series], series) & (
            self._index.pictures[series] < 0
        )
        series = series[~captioned]
        if not self._target.words and not self._parse.stated and len(series):
            boxes, weights = scene.boxes[series] / scene.line_height, sigmoid(self._match.name[series])
            lines = [run for key in (centres(boxes)[:, 1], boxes[:, 0], centres(boxes)[:, 0]) for run in _runs(key)]
            longest = max(lines, key=lambda run: weights[run].sum())
            series = (
                series[np.sort(longest)]
                if len(longest) > 1 and self._target.role not in (*FIELD_ROLES, "image", "link")
                else series
            )
        return series[nth - (nth > 0) :][:1] if abs(nth) <= len(series) else series[:0]

    def _verdict(self, element: int) -> Verdict:
        verdict = self._verifier.admits(self._parse, self._index.scene.elements[element])
        # The ranker finds any two texts of such a script alike, so only the very words will do.
        is_a_guess = not (verdict.proved or verdict.contradicted) and is_foreign(self._target.words)
        return Verdict(f'nothing says "{self._target.words}"') if is_a_guess else verdict


def _runs(key: Floats) -> list[Indices]:
    order = np.argsort(key, kind="stable")
    return np.split(order, np.flatnonzero(np.diff(key[order]) > 0.3) + 1)


def _softmax(odds: Floats) -> Floats:
    """Beside "none of these", whose log-odds are 0."""
    return np.asarray(np.exp(odds - np.logaddexp.reduce(odds, initial=0)), np.float32)

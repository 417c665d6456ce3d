"""Weighing every reading of an instruction against a screen, and deciding what to answer."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache

import numpy as np

from pointat.core.arrays import Floats, Indices
from pointat.core.geometry import Box
from pointat.core.result import Candidate, Result, Status
from pointat.core.target import Target
from pointat.language.instructions import readings_of
from pointat.language.query import Query, Reading, Wording
from pointat.retrieval.index import Index
from pointat.retrieval.matching import IMPOSSIBLE, Matcher
from pointat.retrieval.mentions import mentions, with_its_verb
from pointat.retrieval.placing import Options, Placer
from pointat.retrieval.scorer import Scorer, sigmoid

CANDIDATES = 5
# A runner-up with this share of the best one's chance is its equal.
_EQUAL = 0.7
_VETO = -12.0


@dataclass(frozen=True, slots=True)
class Weighing:
    """A row for each way in which an element could be the answer."""

    options: list[Options]
    elements: Indices
    priors: Floats
    features: Floats
    placer: Placer


class Ranker:
    def __init__(self, matcher: Matcher, scorers: Mapping[str, Scorer]) -> None:
        self._matcher, self._scorers = matcher, scorers

    def find(self, index: Index, target: str | Target, region: Box | None, threshold: float) -> Result:
        weighing = self.weigh(index, target, region)
        if weighing is None:
            return Result("not_found", 0.0)
        logits = self._logits(weighing)
        chances = element_chances(index, weighing.elements, logits)
        ranked = [at for at in np.argsort(-chances, kind="stable")[:CANDIDATES] if chances[at] > 0]
        confidence = float(sigmoid(self._scorers["confidence"](confidence_features(weighing, logits, chances)))[0])
        # The runners-up share what is left, so the scores stay in order and never add up to more than one.
        rest = min(confidence / chances[ranked[0]], (1 - confidence) / max(1 - chances[ranked[0]], 1e-9))
        scores = [confidence, *(float(rest * chances[at]) for at in ranked[1:])]
        candidates = (_candidate(index, weighing, logits, *pair) for pair in zip(ranked, scores, strict=True))
        return Result(status_of(chances, confidence, threshold), confidence, tuple(candidates))

    def find_all(self, index: Index, target: str | Target, region: Box | None, threshold: float) -> list[Candidate]:
        """Every match under the likeliest reading, in reading order."""
        weighing = self.weigh(index, target, region)
        if weighing is None:
            return []
        logits = self._logits(weighing)
        if logits.max() < _VETO / 2:
            return []
        reading = _options_of(weighing, int(logits.argmax())).reading
        chances = np.zeros(len(index), np.float32)
        for options in weighing.placer.options(reading, every=True):
            odds = options.match.odds[options.elements]
            # Twins vouch for each other, and something that matches far worse than the best is another thing.
            twins = np.bincount(index.twins)[index.twins[options.elements]]
            found = sigmoid(odds + np.log(twins)) * (odds > odds.max() - 2.5) * (options.chances > 0)
            sure = sigmoid(np.array(options.anchor_odds)) if reading.query.relations else 1
            np.maximum.at(chances, options.elements, found * sure)
        captions = index.sight.caption
        chances[(captions >= 0) & (chances[captions] >= max(threshold, 1e-6))] = 0
        matches = np.flatnonzero(chances >= max(threshold, 1e-6)).tolist()
        return [_candidate(index, weighing, logits, at, float(chances[at])) for at in matches]

    def weigh(self, index: Index, target: str | Target, region: Box | None) -> Weighing | None:
        readings = readings_of(target)
        if not len(index):
            return None
        firm = any(reading.cue == "firm" for reading in readings)
        if isinstance(target, str) and not firm:
            readings = [with_its_verb(readings[0], target, index), *readings[1:], *mentions(target, index)]
        self._matcher.prepare([wording for reading in readings for wording in _wordings(reading.query)])
        match = cache(lambda wordings: self._matcher.match(index, wordings, self._scorers))
        placer = Placer(index, match, region)
        if readings[0].query.placed:  # Its matches in other places are still worth listing.
            readings.append(Reading(Query(readings[0].query.wordings), "whole"))
        options = [each for reading in readings for each in placer.options(reading)]
        if not options:
            return None
        priors = []
        for each in options:
            # Once words are surely about place, they are a name only if the screen spells them all out.
            vetoed = firm and each.reading.cue == "whole"
            spelled = each.match.spelled[each.elements] * isinstance(target, str)
            priors.append(each.prior.clip(max=-_VETO / 2 if vetoed else np.inf) + 1.5 * _VETO * vetoed * (1 - spelled))
        best = [
            max((float(each.prior.max()) for each in options if each.reading.query.placed == placed), default=-8)
            for placed in (False, True)
        ]
        screen = [*np.clip(best, -8, 8), firm, any(reading.cue == "loose" for reading in readings)]
        features = np.vstack([each.features(index, screen) for each in options])
        elements = np.concatenate([each.elements for each in options])
        return Weighing(options, elements, np.concatenate(priors), features, placer)

    def _logits(self, weighing: Weighing) -> Floats:
        return weighing.priors + correction(self._scorers["layout"](weighing.features))


def correction(scores: Floats) -> Floats:
    """Bounded, so that no learned opinion overturns a veto."""
    return 6 * np.tanh(scores / 6)


def element_chances(index: Index, elements: Indices, logits: Floats) -> Floats:
    """The probability of each element. What is missing from one is that of "not there"."""
    chances = np.bincount(elements, np.exp(logits - np.logaddexp.reduce(logits, initial=0), dtype=float), len(index))
    # An icon and its caption are one control, as are a label and its field. By preference the latter speaks for both.
    for part, whole, preference in index.joins:
        both = chances[part] + chances[whole]
        chances[part], chances[whole] = (both, 0) if chances[part] > preference * chances[whole] else (0, both)
    return chances.astype(np.float32)


def confidence_features(weighing: Weighing, logits: Floats, chances: Floats) -> Floats:
    second, first = np.sort(np.append(chances, 0))[-2:]
    placed = _options_of(weighing, int(logits.argmax())).reading.query.placed
    odds = np.log([first + 1e-9, second + 1e-3]) - np.log([1.001 - first, first + 1e-3])
    return np.array([[*odds, placed]], np.float32)


def status_of(chances: Floats, confidence: float, threshold: float) -> Status:
    equals = chances[chances >= _EQUAL * chances.max()]
    if len(equals) > 1:
        return "ambiguous" if equals.sum() >= min(threshold, 0.5) else "not_found"
    return "found" if confidence >= max(threshold, 1e-3) and threshold < 1 else "not_found"


def _wordings(query: Query) -> Iterator[Wording]:
    yield from query.wordings
    for _, anchor in query.relations:
        if isinstance(anchor, Query):
            yield from _wordings(anchor)


def _options_of(weighing: Weighing, row: int) -> Options:
    ends = np.cumsum([len(each.elements) for each in weighing.options])
    return weighing.options[np.searchsorted(ends, row, side="right")]


def _candidate(index: Index, weighing: Weighing, logits: Floats, at: int, score: float) -> Candidate:
    element = index.sight.scene.elements[at]
    row = int(np.where(weighing.elements == at, logits, -np.inf).argmax())
    match = _options_of(weighing, row).match
    evidence = {name: float(odds[at]) for name, odds in match.parts.items() if odds[at] > IMPOSSIBLE + 1}
    evidence["layout"] = float(logits[row] - match.odds[at])
    return Candidate(element.box, score, element.text, element.role, evidence)

"""Joining what an element is called with where it is said to be."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice, product
from typing import get_args

import numpy as np

from pointat.core.arrays import Floats, Indices
from pointat.core.boxes import holds
from pointat.core.geometry import Box
from pointat.language.query import Query, Reading, Relation, Wording
from pointat.retrieval import layout
from pointat.retrieval.index import OVERLAY, Index
from pointat.retrieval.matching import IMPOSSIBLE, Match, role_fit
from pointat.retrieval.scorer import sigmoid

_CUES = ("whole", "firm", "loose", "mention")
_RELATIONS = get_args(Relation)
_MAX_ANCHORS, _MAX_PAIRINGS, _MAX_OPTIONS = 64, 64, 8


@dataclass(frozen=True, slots=True)
class Options:
    """The elements that one reading allows, given one choice of its anchors."""

    reading: Reading
    match: Match
    elements: Indices
    chances: Floats
    """A first estimate that each is the one, which the layout scorer corrects."""
    costs: Floats
    anchor_chance: float = 1.0
    anchor_odds: float = 0.0

    @property
    def prior(self) -> Floats:
        if not self.reading.query.placed:
            return self.match.odds[self.elements]
        return np.asarray(np.log(self.chances + 1e-7) - np.log(1.003 - min(self.chances.sum(), 1)), np.float32)

    def features(self, index: Index, screen: list[float]) -> Floats:
        query, odds = self.reading.query, self.match.odds[self.elements]
        twins = np.bincount(index.twins)[index.twins[self.elements]]
        if query.nth:  # Counting is no less sure in a long list than in a short one.
            twins = twins.clip(max=3)
        own = [
            self.prior.clip(-8, 8),
            odds.clip(-8, 8),
            (odds - self.match.odds.max()).clip(-8, 0),
            self.costs.clip(0, 5),
        ]
        own += [np.log(twins), self.match.spelled[self.elements], index.sight.states[self.elements, OVERLAY]]
        kinds = {relation for relation, _ in query.relations}
        shared = [np.log(self.anchor_chance + 1e-3), float(np.clip(self.anchor_odds, -8, 8)), len(query.relations) > 1]
        shared += [bool(query.nth), bool(query.zone), not query.wordings[-1].text, query.wordings[-1].dropped_role]
        shared += [
            *(self.reading.cue == cue for cue in _CUES),
            *(relation in kinds for relation in _RELATIONS),
            *screen,
        ]
        return np.hstack([np.array(own).T, np.tile(shared, (len(odds), 1))], dtype=np.float32)


@dataclass(frozen=True, slots=True)
class _Anchor:
    box: Floats
    element: int = -1
    chance: float = 1.0
    odds: float = 8.0


class Placer:
    def __init__(self, index: Index, match: Callable[[tuple[Wording, ...]], Match], region: Box | None) -> None:
        self._index, self._sight, self._match = index, index.sight, match
        everywhere = np.ones(len(index), bool)
        self._allowed = holds(np.array([region], np.float32), index.sight.boxes)[0] if region else everywhere

    def options(self, reading: Reading, *, every: bool = False) -> Iterator[Options]:
        """With `every`, a match does not lose by standing behind a nearer one."""
        return self._options(reading, self._allowed, every)

    def _options(self, reading: Reading, allowed: np.ndarray, every: bool) -> Iterator[Options]:
        query = reading.query
        match = self._match(query.wordings)
        allowed = allowed & (match.odds > IMPOSSIBLE + 1)
        if query.role:
            allowed &= role_fit(self._index, query.role) > 0.35
        for anchors in islice(product(*(self._anchors(anchor) for _, anchor in query.relations)), _MAX_PAIRINGS):
            costs = self._costs(query, anchors)
            elements = np.flatnonzero(allowed & np.isfinite(costs))
            if not len(elements):
                continue
            odds, costs = match.odds[elements], costs[elements]
            if query.nth:
                chances = self._counted(query, elements, odds, costs)
            elif query.placed and not every:
                chances = _nearest(odds, costs)
            elif query.placed or every:
                chances = sigmoid(odds)
            else:
                chances = np.exp(odds - np.logaddexp.reduce(odds, initial=0))
            anchor_chance = float(np.prod([anchor.chance for anchor in anchors]))
            best = np.argsort(-chances, kind="stable")[: _MAX_OPTIONS if query.placed and not every else None]
            anchor_odds = min((anchor.odds for anchor in anchors), default=0.0)
            yield Options(
                reading, match, elements[best], anchor_chance * chances[best], costs[best], anchor_chance, anchor_odds
            )

    def _anchors(self, anchor: Query | Box) -> list[_Anchor]:
        if isinstance(anchor, Box):
            return [_Anchor(np.array(anchor, np.float32))]
        chances, odds = np.zeros(len(self._index), np.float32), self._match(anchor.wordings).odds
        for options in self._options(Reading(anchor, "firm"), np.ones(len(self._index), bool), every=False):
            np.add.at(chances, options.elements, options.chances)
        best = np.argsort(-chances, kind="stable")[:_MAX_ANCHORS]
        likely = best[chances[best] > max(0.12 * chances.max(initial=0), 0.004)]
        return [_Anchor(self._sight.boxes[at], at, float(chances[at]), float(odds[at])) for at in likely]

    def _costs(self, query: Query, anchors: tuple[_Anchor, ...]) -> Floats:
        sight = self._sight
        costs = layout.zone_costs(sight, query.zone) if query.zone else np.zeros(len(self._index), np.float32)
        relations = [relation for relation, _ in query.relations]
        if "between" in relations:
            costs += layout.between_costs(sight, anchors[0].box, anchors[1].box)
        for relation, anchor in zip(relations, anchors, strict=True):
            if relation == "inside" and anchor.element < 0:
                costs[~holds(anchor.box[None], sight.boxes)[0]] = np.inf
            elif relation != "between":
                costs += layout.relation_costs(sight, relation, anchor.box)
            if anchor.element >= 0:
                costs += self._kinship(query, anchor.element)
        return costs

    def _kinship(self, query: Query, anchor: int) -> Floats:
        """Nothing is beside itself, or beside its own label. What lies behind a dialog is not beside what is in it."""
        sight = self._sight
        costs = 1.5 * np.abs(sight.states[:, OVERLAY] - sight.states[anchor, OVERLAY]) ** 2
        own_label = (sight.holder == anchor) & (sight.glyph < 0)
        costs[own_label] = costs[anchor] = np.inf
        if not query.wordings[-1].text and query.wordings[-1].hint != "icon":
            costs[sight.caption == anchor] = np.inf
        # The checkbox that a text labels is both the thing named and "the checkbox next to" it.
        labelled = sight.scene.elements[anchor].checked is not None and sight.holder[sight.holder == anchor].size
        if labelled and query.relations[0][0] in ("near", "inside", "in_row_of", "left_of", "right_of"):
            costs[anchor] = 0
        return np.asarray(costs, np.float32)

    def _counted(self, query: Query, elements: Indices, odds: Floats, costs: Floats) -> Floats:
        """The chance that each is the nth of those that match about as well as the best."""
        assert query.nth
        strength = np.minimum(odds, 4) - (costs if query.zone else 0.5 * costs.clip(2))
        close = strength > strength.max() - (2.5 if query.wordings[-1].text else 1.5)
        lists = layout.series(self._sight, elements[close], sigmoid(odds[close]))
        # "The third delete button" counts them all. "The third tab" counts one row of tabs.
        lists = (
            lists[-1:]
            if not query.wordings[-1].text and not query.role and query.wordings[-1].hint in _LINED_UP
            else lists[:1]
        )
        chances = np.zeros(len(elements), np.float32)
        for members in lists:
            if abs(query.nth) <= len(members):
                chosen = elements == members[query.nth - (query.nth > 0)]
                chances[chosen] = 0.95 * sigmoid(odds[chosen] + 1)
        return chances


_LINED_UP = ("tab", "menu", "menu_item", "icon", "button", "option", "text", "title")


def _nearest(odds: Floats, costs: Floats) -> Floats:
    """The chance that each element matches, is near enough, and has no nearer match before it."""
    matches = sigmoid(odds + 1) * np.exp(np.minimum(odds - min(odds.max(), 2), 0) / 2) * sigmoid(1.5 * (4 - costs))
    rivals = np.argsort(-matches, kind="stable")[:64]
    # Rivals at about the same distance share the chance, so that equals come out equal.
    nearer = sigmoid(25 * (costs[:, None] - costs[rivals]))
    nearer[rivals, np.arange(len(rivals))] = 0
    chances = matches * np.prod(1 - 0.995 * nearer * matches[rivals], axis=1)
    return np.asarray(chances / max(chances.sum(), 1), np.float32)

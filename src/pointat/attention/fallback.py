"""A second grounder, asked only when the first is unsure."""

from dataclasses import dataclass
from functools import cached_property

from pointat.attention.regions.grounder import RegionsGrounder
from pointat.core.arrays import Pixels
from pointat.core.geometry import Box
from pointat.core.grounder import Grounder, View
from pointat.core.result import Result
from pointat.core.target import Target
from pointat.retrieval.fast import THRESHOLD

SURELY_ABSENT = 0.05
"""Below this confidence the first grounder is sure, and one that cannot say "not there" would only guess."""


@dataclass
class Fallback:
    """The second grounder on one screen, which it does not look at until it is needed."""

    grounder: Grounder
    pixels: Pixels

    @cached_property
    def _view(self) -> View:
        return self.grounder.look(self.pixels)

    def find(self, target: str | Target, first: Result, region: Box | None, threshold: float | None) -> Result:
        """Equals stay ambiguous, and the rules of a `Target` stay rules."""
        can_abstain = isinstance(self.grounder, RegionsGrounder)
        unsure = first.status == "not_found" and (can_abstain or first.confidence >= SURELY_ABSENT)
        if not unsure or isinstance(target, Target):
            return first
        second = self._view.find(target, region, THRESHOLD if threshold is None else threshold)
        return second if second else first

"""The default grounder: small models made for screens."""

from functools import cached_property

from pointat.core.arrays import Pixels
from pointat.core.geometry import Box
from pointat.core.result import Candidate, Result
from pointat.core.scene import Scene
from pointat.core.target import Target
from pointat.language.captions import Captions
from pointat.language.encoder import TextEncoder
from pointat.perception.perceiver import Perceiver, Sight
from pointat.retrieval.index import Index
from pointat.retrieval.matching import Matcher
from pointat.retrieval.ranking import Ranker
from pointat.retrieval.scorer import load_scorers

THRESHOLD = 0.75
"""A wrong click costs more than "not found"."""


class FastGrounder:
    def __init__(self, threads: int | None) -> None:
        self.perceive, self.encode, self.captions = Perceiver(threads), TextEncoder(threads), Captions()
        self.ranker = Ranker(Matcher(self.encode, self.captions), load_scorers())

    def look(self, pixels: Pixels) -> "FastView":
        return FastView(self, self.perceive(pixels))


class FastView:
    def __init__(self, grounder: FastGrounder, sight: Sight) -> None:
        self._grounder, self.sight = grounder, sight

    @property
    def scene(self) -> Scene:
        return self.sight.scene

    @cached_property
    def index(self) -> Index:
        """Made on the first find, since `parse` has no use for it."""
        return Index(self.sight, self._grounder.encode, self._grounder.captions.everyday)

    def find(self, target: str | Target, region: Box | None, threshold: float | None) -> Result:
        return self._grounder.ranker.find(self.index, target, region, THRESHOLD if threshold is None else threshold)

    def find_all(self, target: str | Target, region: Box | None, threshold: float | None) -> list[Candidate]:
        return self._grounder.ranker.find_all(self.index, target, region, THRESHOLD if threshold is None else threshold)

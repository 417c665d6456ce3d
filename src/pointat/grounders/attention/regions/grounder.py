"""Answering with a `regions` checkpoint."""

from functools import cached_property
from pathlib import Path

import numpy as np

from pointat.core.arrays import Floats, Pixels
from pointat.core.boxes import holds
from pointat.core.decision import CANDIDATES, THRESHOLD, status_of
from pointat.core.geometry import Box
from pointat.core.grounder import Grounder
from pointat.core.result import Candidate, Result
from pointat.core.target import Target
from pointat.grounders.attention.manifest import Manifest
from pointat.grounders.attention.maps import AttentionMap
from pointat.grounders.attention.regions.taught import TaughtWords
from pointat.grounders.attention.regions.tokens import ICONS, WORDS, Tokeniser, boxes_of, open_network, prior_of
from pointat.grounders.attention.wording import sentence
from pointat.language.encoder import TextEncoder

HEAD = "head.onnx"


class RegionsGrounder:
    """A head of the user's own, on top of the scene and the answers of the `default` grounder."""

    can_refuse = True

    def __init__(
        self, folder: Path, manifest: Manifest, default: Grounder, encode: TextEncoder, threads: int | None
    ) -> None:
        self.default, self.with_prior, self.head = default, manifest.prior, open_network(folder / HEAD, threads)
        self.tokeniser = Tokeniser(
            folder / WORDS, folder / ICONS, encode, threads, every_picture=manifest.every_picture
        )
        self.taught = TaughtWords.read(folder) if manifest.taught else None

    def look(self, pixels: Pixels) -> "RegionsView":
        return RegionsView(self, pixels)


class RegionsView:
    """A `Target` states rules, which no learned score may overturn, so the default answers those."""

    def __init__(self, grounder: RegionsGrounder, pixels: Pixels) -> None:
        self._default = grounder.default.look(pixels)
        self.scene = self._default.scene
        self._regions, self._pixels = grounder, pixels.copy()

    @cached_property
    def _tokens(self) -> Floats:
        return self._regions.tokeniser.tokens(self._pixels, self.scene)

    def attend(self, words: str, region: Box | None = None) -> AttentionMap:
        boxes, regions = boxes_of(self.scene), self._regions
        anchors, prior = regions.tokeniser.anchors([sentence(words)]), np.zeros(len(boxes) + 1, np.float32)
        if regions.with_prior:
            prior = prior_of(self.scene, self._default.find(words, region, None))
        if region is not None:
            prior[:-1][~holds(np.array([region], np.float32), boxes)[0]] = -np.inf
        anchors, shares = regions.taught.wordings(anchors[0]) if regions.taught else (anchors, np.ones(1, np.float32))
        (logarithms,) = regions.head(tokens=self._tokens, anchors=anchors, prior=np.tile(prior, (len(anchors), 1)))
        return AttentionMap(boxes, shares @ np.exp(logarithms[:, :-1]), of_patches=False)

    def find(self, target: str | Target, region: Box | None, threshold: float | None) -> Result:
        if isinstance(target, Target):
            return self._default.find(target, region, threshold)
        weights = self.attend(target, region).weights
        ranked = [at for at in np.argsort(-weights, kind="stable")[:CANDIDATES] if weights[at] > 0]
        if not ranked:
            return Result("not_found", 0.0)
        candidates = tuple(Candidate.of(self.scene.elements[at], float(weights[at])) for at in ranked)
        confidence = candidates[0].score
        status = status_of(weights, confidence, THRESHOLD if threshold is None else threshold)
        return Result(status, confidence, candidates)

    def find_all(self, target: str | Target, region: Box | None, threshold: float | None) -> list[Candidate]:
        """A map chooses one element. The default knows which others are like it."""
        matches = self._default.find_all(target, region, threshold)
        if isinstance(target, Target):
            return matches
        result = self.find(target, region, threshold)
        if result.candidates and any(match.element is result.candidates[0].element for match in matches):
            return matches
        return list(result.candidates[:1]) if result else []

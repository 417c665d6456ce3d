"""Labelled instructions on perceived screens, as rows of features."""

from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

import numpy as np

from pointat.core.boxes import holds
from pointat.core.screenshot import load_screenshot
from pointat.datasets import Sample, read_dataset
from pointat.language.instructions import readings_of
from pointat.perception.perceiver import Perceiver, Sight
from pointat.retrieval.index import Index
from pointat.retrieval.matching import BRANCHES, Matcher
from recipes.common import kept

_BEST_ROWS, _RANDOM_ROWS = 14, 4


@dataclass(frozen=True, slots=True)
class Example:
    sample: Sample
    index: Index
    right: np.ndarray
    """Whether a click on each element is right."""
    real: bool


def sights(folder: Path) -> dict[str, Sight]:
    def perceived() -> dict[str, Sight]:
        perceive = Perceiver(threads=1)
        return {path.name: perceive(load_screenshot(path)) for path in sorted({each.image for each in read_dataset(folder)})}

    return kept(f"sights-{folder.name}", perceived)


def examples(folder: Path, indexed, *, real: bool) -> list[Example]:  # noqa: ANN001
    found, seen = [], sights(folder)
    for image, samples in groupby(read_dataset(folder), lambda sample: sample.image):
        index = indexed(seen[image.name])
        for sample in samples:
            boxes = np.array(sample.boxes, np.float32).reshape(-1, 4)
            found.append(Example(sample, index, holds(boxes, index.sight.boxes).any(axis=0), real))
    return found


def match_rows(example: Example, matcher: Matcher, rng: np.random.Generator) -> dict[str, list[np.ndarray]] | None:
    """For each branch its features, their context and whether each row is right. None if place decides the answer."""
    sample, index = example.sample, example.index
    readings = readings_of(sample.instruction)
    if sample.kind == "relational" or any(reading.cue == "firm" for reading in readings):
        return None
    rows = {branch: [] for branch in BRANCHES}
    for wording in readings[0].query.wordings:
        for evidence in matcher.evidence(index, wording) if wording.text else ():
            right = example.right[evidence.elements]
            # Rows far from the best teach nothing that a few of them do not.
            promise = evidence.features[:, :2].max(axis=1) if evidence.branch == "icon" else evidence.features[:, 0]
            chosen = right | (rng.random(len(right)) * len(right) < _RANDOM_ROWS)
            chosen[np.argsort(-promise)[:_BEST_ROWS]] = True
            rows[evidence.branch].append((evidence.features[chosen], evidence.context[chosen], right[chosen]))
    if not rows["text"]:
        return None
    return {branch: [np.concatenate(part) for part in zip(*found, strict=True)] for branch, found in rows.items()}

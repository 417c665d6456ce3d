"""Labelled instructions on perceived screens, as rows of features."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import groupby
from pathlib import Path

import numpy as np

from pointat.core.boxes import holds
from pointat.core.screenshot import load_screenshot
from pointat.datasets import Sample, read_dataset
from pointat.language.instructions import readings_of
from pointat.language.words import plain
from pointat.perception.perceiver import Perceiver, Sight
from pointat.retrieval.index import Index
from pointat.retrieval.matching import BRANCHES, LIKENESS, Matcher
from recipes.common import kept

_BEST_ROWS, _RANDOM_ROWS = 12, 14
_ERASABLE, _ERASED = ("text", "field", "icon"), {True: 0.7, False: 0.2}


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
        return {
            path.name: perceive(load_screenshot(path)) for path in sorted({each.image for each in read_dataset(folder)})
        }

    return kept(f"sights-{folder.name}", perceived)


def examples(folder: Path, indexed: Callable[[Sight], Index], *, real: bool) -> list[Example]:
    found, seen, rng = [], sights(folder), np.random.default_rng(0)
    for image, samples in groupby(read_dataset(folder), lambda sample: sample.image):
        index = indexed(seen[image.name])
        for sample in samples:
            boxes = np.array(sample.boxes, np.float32).reshape(-1, 4)
            found.append(Example(sample, index, holds(boxes, index.sight.boxes).any(axis=0), real))
            if sample.wording == "name" and sample.kind in _ERASABLE and rng.random() < _ERASED[real]:
                absent = replace(sample, bbox=None, also=(), kind="absent")
                found.append(Example(absent, indexed(_without(found[-1])), np.zeros(len(index), bool), real))
    return found


def _without(example: Example) -> Sight:
    """The screen with the target erased. Its neighbours are the near misses that real absent targets have."""
    sight, twins = example.index.sight, example.index.twins
    gone = np.isin(twins, twins[example.right])
    names = {plain(text) for at, text, source in sight.words if gone[at] and source != "guess"}
    gone[[at for at, text, _ in sight.words if plain(text) in names]] = True
    gone |= (sight.caption >= 0) & gone[sight.caption]
    words = tuple(row for row in sight.words if not gone[row[0]])
    elements = tuple(
        replace(each, role="image", text=str(each.id)) if gone[each.id] else each for each in sight.scene.elements
    )
    return replace(
        sight, scene=replace(sight.scene, elements=elements), words=words, glyph=np.where(gone, -1, sight.glyph)
    )


def match_rows(example: Example, matcher: Matcher, rng: np.random.Generator) -> dict[str, list[np.ndarray]] | None:
    """For each branch: features, context, whether each row is right, and the log of how many rows it stands for."""
    sample, index = example.sample, example.index
    readings = readings_of(sample.instruction)
    if sample.kind == "relational" or any(reading.cue == "firm" for reading in readings):
        return None
    rows = {branch: [] for branch in BRANCHES}
    for wording in readings[0].query.wordings:
        for evidence in matcher.evidence(index, wording) if wording.text else ():
            right = example.right[evidence.elements]
            # A sample of the rows that are far from the best stands for them all.
            promise = evidence.features[:, LIKENESS if evidence.branch == "icon" else 0]
            share = np.where(right, 1, min(_RANDOM_ROWS / max(len(right), 1), 1)).astype(np.float32)
            share[np.argsort(-promise)[:_BEST_ROWS]] = 1
            chosen = rng.random(len(right)) < share
            parts = evidence.features, evidence.context, right, -np.log(share)
            rows[evidence.branch].append([part[chosen] for part in parts])
    if not rows["text"]:
        return None
    return {branch: [np.concatenate(part) for part in zip(*found, strict=True)] for branch, found in rows.items()}

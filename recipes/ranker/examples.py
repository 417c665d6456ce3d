"""Labelled instructions on screens as perception really sees them, errors and all."""

from collections.abc import Container, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from pointat.core.boxes import as_boxes, held
from pointat.core.scene import Scene
from pointat.core.screenshot import load_screenshot
from pointat.datasets import Sample, read_dataset, some_screens
from pointat.evaluation.predictions import by_screen
from pointat.grounders.fast.features import Features
from pointat.grounders.fast.grounder import FastGrounder, FastView
from pointat.grounders.fast.index import Index
from pointat.grounders.fast.ranking import weighed
from pointat.language.words import plain
from recipes.common import kept


@dataclass(frozen=True, slots=True)
class Example:
    app: str
    features: Features
    right: np.ndarray
    """Whether a click on each shortlisted element, or on a twin of it, is right."""
    kin: np.ndarray
    """Whether it goes by the same name: a namesake, or the target's own label or caption."""
    is_placed: bool
    """Whether the words say more than a name, so that the name alone need not pick it out."""
    is_named: bool


def views(
    folder: Path, grounder: FastGrounder, barred: Container[str], screens: int | None = None
) -> Iterator[tuple[FastView, list[Sample]]]:
    allowed = (
        sample for sample in some_screens(read_dataset(folder), screens) if plain(sample.instruction) not in barred
    )
    for image, samples in by_screen(allowed).items():
        scene = kept(
            f"scenes/{image.parent.parent.name}-{image.parent.name}-{image.stem}",
            lambda image=image: grounder.perceive(load_screenshot(image)),
        )
        yield FastView(grounder, scene, load_screenshot(image)), samples


def examples(folder: Path, grounder: FastGrounder, barred: Container[str]) -> list[Example]:
    found, unlisted = [], 0
    for view, samples in views(folder, grounder, barred):
        index = view.index
        for sample in samples if len(index) else ():
            parse, right = weighed(grounder.parse(sample.instruction), index)[0], rightness(sample, view.scene)
            # What perception missed teaches nothing about absence, nor does a name that may be there but out of place.
            if (
                not parse.target.words
                or (sample.present and not right.any())
                or (not sample.present and parse.target.is_qualified)
            ):
                continue
            shortlist, features = grounder.match.compare(index, parse)
            chosen, kin = (np.isin(shortlist, index.twins[mask]) for mask in (right, _kin(index, right)))
            if sample.present and not chosen.any():
                unlisted += 1
                continue
            compact = Features(*(part.astype(np.float16) for part in features))
            found.append(
                Example(str(sample.app), compact, chosen, kin, parse.target.is_qualified, sample.wording == "name")
            )
    listed = sum(each.right.any() for each in found)
    print(f"{folder.name}: {len(found)} examples; the shortlist holds {listed / (listed + unlisted):.1%} of targets")
    return found


def rightness(sample: Sample, scene: Scene) -> np.ndarray:
    return held(as_boxes(sample.boxes), scene.boxes)


def _kin(index: Index, right: np.ndarray) -> np.ndarray:
    scene = index.scene
    names = {each.text.casefold() for each in scene.elements if right[each.id] and each.text}
    kin = right | np.array([each.text.casefold() in names for each in scene.elements])
    for wholes in (scene.captions, scene.holders):
        parts = np.flatnonzero(wholes >= 0)
        kin[parts[right[wholes[parts]]]] = kin[wholes[parts[right[parts]]]] = True
    return kin

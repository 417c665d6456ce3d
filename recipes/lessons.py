"""Rebuild lessons.npz: how often a recalled element is the right one, given the signs in `finder/lesson_odds.py`.

Controls are taught on one screen of each crawled application and recalled on its others, whose trees say what is there.
"""

from collections.abc import Iterator
from contextlib import suppress
from itertools import groupby
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import numpy as np

from pointat import Box, InputError
from pointat.core.arrays import Floats, sigmoid
from pointat.core.screenshot import load_screenshot
from pointat.finder.lesson_odds import signs_of
from pointat.grounders.fast.grounder import FastGrounder
from pointat.memory import Memory
from pointat.memory.learner import Learner
from pointat.memory.vectors import Encoders
from recipes.captures.boxes import grown
from recipes.captures.screens import Node, Screen, read_screens
from recipes.common import CRAWL, WEIGHTS, kept, logistic_weights, start

SEED, LESSONS, OTHER_SCREENS = 23, 18, 4
_TAUGHT = ("button", "tab", "menu_item", "checkbox", "dropdown", "link")
Trial = tuple[Floats, bool]


def trials(screens: list[Screen], grounder: FastGrounder, folder: Path) -> Iterator[Trial]:
    rng = Random(screens[0].application.name)
    first, *others = rng.sample(screens, min(1 + OTHER_SCREENS, len(screens)))
    encoders = Encoders(grounder.perceive.encode, grounder.encode)
    learner = Learner(Memory(folder / f"{first.application.name}.db"), encoders, grounder.parse)
    named = {node.name: node for node in first.elements if node.role in _TAUGHT and "covered" not in node.states}
    nodes = sorted(
        (node for name, node in named.items() if 0 < len(name) < 40),
        key=lambda node: rng.random() + bool(node.lines) / 2,
    )
    pixels, lessons = load_screenshot(first.image), []
    for at, node in enumerate(nodes[:LESSONS]):
        # Half are taught under words that say nothing to the ranker, as a user's own name for a thing may not.
        words, box = (node.name if at % 2 else "my shortcut"), node.glyph or node.box
        with suppress(InputError):
            lessons.append((node, words, learner.study(pixels, grounder.perceive(pixels), words, box, "tap", None)))
    for screen in others:
        view = grounder.look(pixels := load_screenshot(screen.image))
        for node, words, lesson in lessons:
            for recalled in learner.recall(pixels, view.scene, words, [lesson]):
                if len(recalled.boxes) == 1 and (is_right := _judged(node, recalled.boxes[0], screen)) is not None:
                    same = (
                        each
                        for each in view.find(words, None, None).candidates
                        if recalled.boxes[0].contains(each.point)
                    )
                    yield signs_of(recalled, next((each.score for each in same), 0)), is_right


def _judged(taught: Node, box: Box, screen: Screen) -> bool | None:
    """None where the tree knows of nothing, or a dialog is in the way, which verification sees to."""
    under = [node for node in screen.elements if node.name and grown(node.box, 2).contains(box.center)]
    if not under or any("covered" in node.states for node in under):
        return None
    return any(node.name == taught.name for node in under)


def all_trials() -> list[Trial]:
    grounder = FastGrounder.standalone(1)
    screens = (screen for split in ("validation", "test") for screen in read_screens(CRAWL, split))
    with TemporaryDirectory() as folder:
        applications = groupby(screens, lambda screen: screen.application.name)
        return [trial for _, own in applications for trial in trials(list(own), grounder, Path(folder))]


def main() -> None:
    start(SEED)
    signs, right = (np.array(each, float) for each in zip(*kept("lesson-trials", all_trials), strict=True))
    weights = logistic_weights(signs, right)
    np.savez(WEIGHTS / "lessons.npz", weights=weights.astype(np.float32))
    chances = sigmoid(signs @ weights)
    print(f"weights {weights.round(2).tolist()}; {right.sum():.0f} of {len(right)} recalls are right")
    for part in np.array_split(np.argsort(chances), 4):
        print(f"a quarter of them, at {chances[part].mean():.1%}, is right {right[part].mean():.1%} of the time")


if __name__ == "__main__":
    main()

"""A `Screen`'s use of its finder's endpoint. It looks many times a second, and must ask only once."""

import math
import re
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from pointat.automation.secrets import Secrets
from pointat.automation.steps import Step, Words
from pointat.core.action import Action
from pointat.core.arrays import Pixels
from pointat.core.geometry import Box
from pointat.core.result import Candidate, Result
from pointat.core.scene import Element, Scene
from pointat.core.vocabulary import WORDLESS
from pointat.drivers.protocol import Driver
from pointat.finder.finder import Finder
from pointat.finder.vetting import is_undecided
from pointat.language.spelling import spelled_out

__tracebackhide__ = True

# A focus ring moves a box's edges by a pixel or two.
_DRIFT = 3
_CLOCK = re.compile(r"\d+(?::\d\d){1,2}")
_OUTDATED = "the screen changed while the fallback answered"


class Search(NamedTuple):
    driver: Driver
    words: Words
    region: Sequence[float] | None
    threshold: float | None


@dataclass(slots=True)
class Answer:
    words: Words
    pixels: Pixels
    result: Result
    is_new: bool = True
    """Until the step that asked for it ends."""
    is_spent: bool = False
    """It has been acted on. A claim may still look at that element, but "the next one" is now another."""

    @property
    def best(self) -> Candidate:
        return self.result.candidates[0]


class Advice:
    """Holds the endpoint's answers until an action changes the screen."""

    def __init__(self, finder: Finder) -> None:
        self._finder = finder
        self._answers: dict[Hashable, Answer] = {}

    def on(self, search: Search, pixels: Pixels, secrets: Secrets, unaided: Result, *, asking: bool) -> Result:
        """An answer that still holds, or else a new one if `asking`, or else `unaided`."""
        driver, words, region, threshold = search
        text = spelled_out(words)
        if not is_undecided(unaided) or secrets.without(text) != text:
            return unaided
        key = id(driver), text, None if region is None else tuple(region), threshold
        earlier = self._answers.get(key)
        if earlier and (result := self._carried_over(earlier, pixels)):
            return result
        if not asking:
            return replace(unaided, reason=_OUTDATED) if earlier and earlier.is_new else unaided
        hidden = secrets.boxes(pixels, self._finder.parse(pixels)) if secrets else ()
        result = self._finder.find(pixels, words, region=region, threshold=threshold, hide=hidden)
        if result.source != "fallback":
            return unaided
        if result:
            self._answers[key] = Answer(words, pixels, result)
        return result

    def forget_spent(self) -> None:
        self._answers = {key: each for key, each in self._answers.items() if not each.is_spent}

    def end(self, step: Step) -> list[Answer]:
        """The answers that the step asked for, if it went well. Each can become a lesson."""
        points = [seen.point for seen in step.located if seen.point and not step.error]
        used = {key: each for key, each in self._answers.items() if any(map(each.best.box.contains, points))}
        asked = [each for each in used.values() if each.is_new]
        for answer in self._answers.values():
            answer.is_new = False
        if step.action in list(Action) and not step.error:
            self._answers = {key: replace(each, is_spent=True) for key, each in used.items()}
        return asked

    def _carried_over(self, answer: Answer, pixels: Pixels) -> Result | None:
        """A caret blinks and a clock runs on, so only the element and its row must be as they were."""
        if pixels.shape != answer.pixels.shape:
            return None
        best, *others = answer.result.candidates
        before, scene = self._finder.parse(answer.pixels), self._finder.parse(pixels)
        left, top, right, bottom = best.box
        looks_the_same = np.array_equal(pixels[top:bottom, left:right], answer.pixels[top:bottom, left:right])
        then = before.element_at(best.point)
        if best.aim or then is None:
            return answer.result if looks_the_same else None
        now, anchors = scene.element_at(best.point), answer.result.anchors
        if now is None or now.covered or _context(now, scene, anchors) != _context(then, before, anchors):
            return None
        # A field with no label goes by what it holds.
        is_called_so = now.text == then.text or (answer.is_spent and now.text == now.value)
        is_there = now.role == then.role and math.dist(now.box.center, then.box.center) <= _DRIFT
        if not (looks_the_same or (is_there and is_called_so)):
            return None
        return replace(answer.result, candidates=(Candidate.of(now, best.score), *others))


def _context(element: Element, scene: Scene, anchors: Sequence[Box]) -> list[str]:
    """The words of its row and its anchors, without a clock, or the icons that come and go with the pointer."""
    near = (*scene.row_of(element), *(scene.element_at(box.center) for box in anchors))
    others = (each for each in near if each and each is not element and each.role not in WORDLESS)
    return [_CLOCK.sub("", each.text) for each in others]

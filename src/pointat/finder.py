"""The front door: a screenshot and words in, a place to click out."""

import os
import threading
from collections import OrderedDict
from collections.abc import Sequence
from functools import cache
from typing import cast

import xxhash

from pointat.core.arrays import Pixels
from pointat.core.errors import InputError
from pointat.core.geometry import Box
from pointat.core.grounder import Grounder, View
from pointat.core.result import Candidate, Result
from pointat.core.scene import Scene
from pointat.core.screenshot import ImageSource, load_screenshot
from pointat.core.target import Target
from pointat.memory import Lesson, Memory
from pointat.perception.perceiver import Sight
from pointat.retrieval.fast import FastGrounder, FastView
from pointat.retrieval.paper.settings import Paper
from pointat.retrieval.recall import Recall

_PROFILES = ("fast", "paper")
_SCREENS_KEPT = 4


class Finder:
    """Finds elements on screenshots. One Finder may be shared by any number of threads.

    An image is a path, the bytes of a file, a PIL image or an RGB array. The last few screens are known by their
    pixels, so further instructions about one take milliseconds. `memory` is where lessons are kept: a `Memory`, or the
    path of its file. `profile` is "fast", "paper", or a `Paper` with other settings. `device` is where torch runs its
    models, such as "cuda"; the fast profile has none, and runs on the CPU.
    """

    def __init__(
        self,
        *,
        profile: str | Paper = "fast",
        memory: Memory | str | os.PathLike[str] | None = None,
        threads: int | None = None,
        device: str = "cpu",
    ) -> None:
        if not isinstance(profile, Paper) and profile not in _PROFILES:
            raise InputError(f"there is no profile {profile!r}: choose from {', '.join(_PROFILES)}")
        if profile == "fast" and device != "cpu":
            raise InputError(f"the fast profile runs on the CPU, not on {device!r}")
        if threads is not None and threads < 1:
            raise InputError(f"threads must be at least 1, not {threads}")
        if not isinstance(memory, Memory | str | os.PathLike | None):
            raise InputError(f"memory must be a path or a Memory, not {type(memory).__name__}")
        self.memory = memory if memory is None or isinstance(memory, Memory) else Memory(memory)
        self._grounder = self._learner = _grounder_for(profile, self.memory, device, threads)
        self._recall = None
        if self.memory is not None:
            # Lessons are always studied by the fast profile, so that one file serves every profile.
            self._learner = self._grounder if isinstance(self._grounder, FastGrounder) else FastGrounder(threads)
            self._recall = Recall(self.memory, self._learner)
        self._views: OrderedDict[object, View] = OrderedDict()
        self._lock = threading.Lock()

    def find(
        self,
        image: ImageSource,
        target: str | Target,
        *,
        region: Sequence[float] | None = None,
        threshold: float | None = None,
    ) -> Result:
        """Where to click, or why not to.

        Only an element whose centre is in `region`, (left, top, right, bottom), can be the answer. It is "found" when
        the confidence reaches `threshold`, and no other element is its equal.
        """
        limits = _checked(region, threshold)
        pixels, view = self._look(image, self._grounder)
        result = view.find(target, *limits)
        if self._recall and isinstance(view, FastView):
            return self._recall.find(pixels, view.sight, target, result, *limits)
        return result

    def find_all(
        self,
        image: ImageSource,
        target: str | Target,
        *,
        region: Sequence[float] | None = None,
        threshold: float | None = None,
    ) -> tuple[Candidate, ...]:
        """Every element that matches, in reading order. Each one's score is the probability that it is a match."""
        limits = _checked(region, threshold)
        pixels, view = self._look(image, self._grounder)
        matches = view.find_all(target, *limits)
        if self._recall and isinstance(view, FastView):
            matches = self._recall.find_all(pixels, view.sight, target, matches, *limits)
        return tuple(matches)

    def parse(self, image: ImageSource) -> Scene:
        """Every element of the screenshot."""
        return self._look(image, self._grounder)[1].scene

    def remember(
        self,
        image: ImageSource,
        words: str | Target,
        box: Sequence[float],
        action: str = "tap",
        label: str | None = None,
    ) -> Lesson:
        """Teaches that `words` mean the element in `box`, which may be loose. `label` is its accessibility text."""
        if self._recall is None:
            raise InputError("there is nowhere to keep the lesson: make the Finder with memory=PATH")
        edges = Box.checked(box)
        return self._recall.remember(*self._study(image), words, edges, action, label)

    def confirm(self, image: ImageSource, words: str | Target, result: Result) -> bool:
        """Says that acting on `result` worked. It is stored if it was confident; returns whether anything was."""
        if self._recall is None or self.memory is None or self.memory.read_only:
            return False
        return self._recall.confirm(*self._study(image), words, result)

    def report_failure(self, image: ImageSource, words: str | Target, result: Result) -> bool:
        """Says that `result` was wrong, which weakens or removes any lesson behind it. Returns whether one was."""
        if self._recall is None or self.memory is None or self.memory.read_only:
            return False
        return self._recall.report_failure(*self._study(image), words, result)

    def _study(self, image: ImageSource) -> tuple[Pixels, Sight]:
        pixels, view = self._look(image, self._learner)
        return pixels, cast(FastView, view).sight

    def _look(self, image: ImageSource, grounder: Grounder) -> tuple[Pixels, View]:
        pixels = load_screenshot(image)
        key = grounder, pixels.shape, xxhash.xxh3_128_digest(pixels.data)
        with self._lock:
            view = self._views.get(key)
        view = view or grounder.look(pixels)
        with self._lock:
            self._views[key] = view
            self._views.move_to_end(key)
            if len(self._views) > _SCREENS_KEPT:
                self._views.popitem(last=False)
        return pixels, view


def find(
    image: ImageSource, target: str | Target, *, region: Sequence[float] | None = None, threshold: float | None = None
) -> Result:
    """`Finder.find`, on a default Finder that the whole program shares."""
    return _default_finder().find(image, target, region=region, threshold=threshold)


@cache
def _default_finder() -> Finder:
    return Finder()


def _grounder_for(profile: str | Paper, memory: Memory | None, device: str, threads: int | None) -> Grounder:
    if profile == "fast":
        return FastGrounder(threads)
    from pointat.retrieval.paper.grounder import PaperGrounder  # It imports torch.

    return PaperGrounder(profile if isinstance(profile, Paper) else Paper(), memory, device, threads)


def _checked(region: Sequence[float] | None, threshold: float | None) -> tuple[Box | None, float | None]:
    if threshold is not None and not 0 <= threshold <= 1:
        raise InputError(f"the threshold is a probability from 0 to 1, not {threshold}")
    return None if region is None else Box.checked(region), threshold

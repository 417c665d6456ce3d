"""The front door: a screenshot and words in, a place to click out."""

import os
import threading
from collections import OrderedDict
from collections.abc import Sequence
from functools import cache
from typing import cast

from pointat.attention.fallback import worth_asking
from pointat.attention.loading import Attends, load_grounder
from pointat.attention.maps import AttentionMap
from pointat.core.arrays import Pixels
from pointat.core.errors import InputError
from pointat.core.geometry import Box
from pointat.core.grounder import Grounder, View
from pointat.core.memo import pixels_key
from pointat.core.result import Candidate, Result
from pointat.core.scene import Scene
from pointat.core.screenshot import ImageSource, load_screenshot
from pointat.core.target import Target
from pointat.memory import Lesson, Memory
from pointat.perception.perceiver import Sight
from pointat.retrieval.fast import THRESHOLD, FastGrounder, FastView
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

    `model` is the folder of a trained checkpoint, which answers in place of the profile. `fallback` is one that is
    asked only when the answer is unsure. `zoom` gives a vision-language checkpoint a second look, enlarged that much.
    """

    def __init__(
        self,
        *,
        profile: str | Paper = "fast",
        model: str | os.PathLike[str] | None = None,
        fallback: str | os.PathLike[str] | None = None,
        zoom: float | None = None,
        memory: Memory | str | os.PathLike[str] | None = None,
        threads: int | None = None,
        device: str = "cpu",
    ) -> None:
        if not isinstance(profile, Paper) and profile not in _PROFILES:
            raise InputError(f"there is no profile {profile!r}: choose from {', '.join(_PROFILES)}")
        if model is not None and profile != "fast":
            raise InputError("give a model or a profile, not both")
        if model is None and fallback is None and zoom is not None:
            raise InputError("zoom needs a model or a fallback")
        if model is None and fallback is None and profile == "fast" and device != "cpu":
            raise InputError(f"the fast profile runs on the CPU, not on {device!r}")
        if threads is not None and threads < 1:
            raise InputError(f"threads must be at least 1, not {threads}")
        if not isinstance(memory, Memory | str | os.PathLike | None):
            raise InputError(f"memory must be a path or a Memory, not {type(memory).__name__}")
        self.memory = memory if memory is None or isinstance(memory, Memory) else Memory(memory)
        self._fallback = None if fallback is None else load_grounder(fallback, threads, device, zoom)
        if model is None:
            self._grounder = self._learner = _grounder_for(profile, self.memory, device, threads)
        else:
            self._grounder = self._learner = load_grounder(model, threads, device, zoom)
        # The paper profile consults the memory itself.
        self._recall, self._recalls = None, profile == "fast"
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
        if self._recall and self._recalls:
            recalled = self._recall.find(pixels, self._sight(pixels, view), target, result, *limits)
            if recalled != result:
                return recalled
        if self._fallback and worth_asking(self._fallback, target, result):
            _, view = self._look(pixels, self._fallback)
            return view.find(target, limits[0], THRESHOLD if threshold is None else threshold) or result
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
        if self._recall and self._recalls:
            matches = self._recall.find_all(pixels, self._sight(pixels, view), target, matches, *limits)
        return tuple(matches)

    def parse(self, image: ImageSource) -> Scene:
        """Every element of the screenshot."""
        return self._look(image, self._grounder)[1].scene

    def attention(self, image: ImageSource, words: str) -> AttentionMap:
        """The model's weight on each patch or element. With zoom, it is that of the first look."""
        _, view = self._look(image, self._grounder)
        if not isinstance(view, Attends):
            raise InputError("only a trained checkpoint has an attention map: make the Finder with model=DIR")
        return view.attend(words)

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

    def _sight(self, pixels: Pixels, view: View) -> Sight:
        return view.sight if isinstance(view, FastView) else self._study(pixels)[1]

    def _study(self, image: ImageSource) -> tuple[Pixels, Sight]:
        pixels, view = self._look(image, self._learner)
        return pixels, cast(FastView, view).sight

    def _look(self, image: ImageSource, grounder: Grounder) -> tuple[Pixels, View]:
        pixels = load_screenshot(image)
        key = grounder, pixels_key(pixels)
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

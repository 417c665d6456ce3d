"""The front door: a screenshot and words in, a place to click out."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Sequence
from functools import cache

import xxhash

from pointat.core.errors import InputError
from pointat.core.geometry import Box
from pointat.core.grounder import Grounder, View
from pointat.core.result import Candidate, Result
from pointat.core.scene import Scene
from pointat.core.screenshot import ImageSource, load_screenshot
from pointat.core.target import Target
from pointat.retrieval.fast import FastGrounder

_PROFILES: dict[str, Callable[[int | None], Grounder]] = {"fast": FastGrounder}
_SCREENS_KEPT = 4


class Finder:
    """Finds elements on screenshots. One Finder may be shared by any number of threads.

    An image is a path, the bytes of a file, a PIL image or an RGB array. The last few screens are remembered by their
    pixels, so further instructions about one take milliseconds.
    """

    def __init__(self, *, profile: str = "fast", threads: int | None = None) -> None:
        if profile not in _PROFILES:
            raise InputError(f"there is no profile {profile!r}: choose from {', '.join(_PROFILES)}")
        if threads is not None and threads < 1:
            raise InputError(f"threads must be at least 1, not {threads}")
        self._grounder = _PROFILES[profile](threads)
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
        return self._view(image).find(target, *limits)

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
        return tuple(self._view(image).find_all(target, *limits))

    def parse(self, image: ImageSource) -> Scene:
        """Every element of the screenshot."""
        return self._view(image).scene

    def _view(self, image: ImageSource) -> View:
        pixels = load_screenshot(image)
        key = pixels.shape, xxhash.xxh3_128_digest(pixels.data)
        with self._lock:
            view = self._views.get(key)
        view = view or self._grounder.look(pixels)
        with self._lock:
            self._views[key] = view
            self._views.move_to_end(key)
            if len(self._views) > _SCREENS_KEPT:
                self._views.popitem(last=False)
        return view


def find(
    image: ImageSource, target: str | Target, *, region: Sequence[float] | None = None, threshold: float | None = None
) -> Result:
    """`Finder.find`, on a default Finder that the whole program shares."""
    return _default_finder().find(image, target, region=region, threshold=threshold)


@cache
def _default_finder() -> Finder:
    return Finder()


def _checked(region: Sequence[float] | None, threshold: float | None) -> tuple[Box | None, float | None]:
    if threshold is not None and not 0 <= threshold <= 1:
        raise InputError(f"the threshold is a probability from 0 to 1, not {threshold}")
    return None if region is None else Box.checked(region), threshold

"""Runs a finder over samples and records what it answered."""

import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, Literal, Protocol

from pointat.core.errors import InputError
from pointat.core.result import Result
from pointat.core.scene import Scene
from pointat.core.screenshot import ImageSource, load_screenshot
from pointat.datasets import Sample
from pointat.grounders.attention.maps import AttentionMap, Focus

Outcome = Literal["right", "rejected", "wrong_click", "false_hit", "misranked", "withheld"]
Attend = Callable[[ImageSource, str], AttentionMap]


class SupportsFind(Protocol):
    """The part of `pointat.Finder` that an evaluation uses."""

    def find(self, image: ImageSource, target: str, /, *, threshold: float | None = None) -> Result: ...

    def parse(self, image: ImageSource, /) -> Scene: ...


@dataclass(frozen=True, slots=True)
class Prediction:
    sample: Sample
    result: Result
    proposed: bool
    """Whether the centre of any element of the scene lies in the target."""
    seconds: float
    first_on_screen: bool
    """Whether `seconds` includes decoding and perceiving the screenshot."""
    focus: Focus | None = None
    """How a checkpoint's attention lay on a target that is present."""
    threshold: float | None = None
    """That which the answer had to reach, if there was one."""

    @property
    def hit(self) -> bool:
        """Whether the best candidate is right, whatever the status."""
        return bool(self.result.candidates) and self.sample.is_hit_by(self.result.candidates[0].point)

    @property
    def hit_in_top_3(self) -> bool:
        return any(self.sample.is_hit_by(candidate.point) for candidate in self.result.candidates[:3])

    @property
    def iou(self) -> float:
        """Of the best candidate's box and the target's, whatever the status."""
        return self.sample.iou(self.result.candidates[0].area) if self.result.candidates else 0.0

    @property
    def found(self) -> bool:
        return self.result.status == "found"

    @property
    def outcome(self) -> Outcome:
        if not self.sample.present:
            return "false_hit" if self.found else "rejected"
        if self.hit:
            return "right" if self.found else "withheld"
        return "wrong_click" if self.found else "misranked"

    def to_dict(self) -> dict[str, Any]:
        return self.sample.to_dict() | {
            "outcome": self.outcome,
            "hit": self.hit,
            "iou": self.iou,
            "proposed": self.proposed,
            "seconds": self.seconds,
            "first_on_screen": self.first_on_screen,
            "focus": self.focus and asdict(self.focus),
            "result": self.result.to_dict(),
        }


def predict(
    finder: SupportsFind, samples: Iterable[Sample], *, threshold: float | None = None, attend: Attend | None = None
) -> Iterator[Prediction]:
    """Yield a prediction for each sample, one screenshot after another, so that each is perceived once."""
    for image, group in by_screen(samples).items():
        yield from _predict_on_screen(finder, image, group, threshold, attend)


def by_screen(samples: Iterable[Sample]) -> dict[Path, list[Sample]]:
    groups: defaultdict[Path, list[Sample]] = defaultdict(list)
    for sample in samples:
        groups[sample.image].append(sample)
    return groups


def _predict_on_screen(
    finder: SupportsFind, image: Path, samples: list[Sample], threshold: float | None, attend: Attend | None
) -> Iterator[Prediction]:
    started = time.perf_counter()
    pixels = load_screenshot(image)
    scene = None
    least = getattr(finder, "threshold", None) if threshold is None else threshold
    for sample in samples:
        try:
            result = finder.find(pixels, sample.instruction, threshold=threshold)
        except InputError as error:
            raise InputError(f"sample {sample.id!r}: {error}") from error
        seconds = time.perf_counter() - started
        first_on_screen = scene is None
        # Only after the first find, which has to pay for perception as a user's would.
        scene = scene or finder.parse(pixels)
        proposed = any(sample.is_hit_by(element.box.center) for element in scene.elements)
        focus = attend(pixels, sample.instruction).focus(sample.boxes) if attend and sample.present else None
        yield Prediction(sample, result, proposed, seconds, first_on_screen, focus, least)
        started = time.perf_counter()

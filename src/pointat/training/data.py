"""Examples, checked before any model is loaded, and the order in which they are shown."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path

import numpy as np
import xxhash

from pointat.core.arrays import Indices
from pointat.core.errors import InputError
from pointat.core.screenshot import load_screenshot
from pointat.datasets import Sample, read_dataset
from pointat.grounders.attention.wording import sentence
from pointat.training.conversations import SUFFIXES, read_conversations


@dataclass(frozen=True, slots=True)
class ScreenExamples:
    """Instructions about one screenshot, which share the work of seeing it."""

    image: Path
    samples: tuple[Sample, ...]

    @property
    def instructions(self) -> list[str]:
        return [sample.instruction for sample in self.samples]


def read_examples(path: Path) -> list[Sample]:
    """Every image is decoded now, so that a bad one cannot end a run in its last hour."""
    samples = read_conversations(path) if path.suffix.lower() in SUFFIXES else read_dataset(path)
    with ThreadPoolExecutor() as threads:
        return [sample for group in threads.map(_checked, grouped(samples)) for sample in group]


def grouped(samples: Iterable[Sample], most: int | None = None) -> list[ScreenExamples]:
    """By screenshot. One with more than `most` instructions is dealt into even groups."""
    by_image = defaultdict(list)
    for sample in samples:
        by_image[sample.image].append(sample)
    return [
        ScreenExamples(image, tuple(own[first::count]))
        for image, own in by_image.items()
        for count in [-(-len(own) // most) if most else 1]
        for first in range(count)
    ]


def digest_of_examples(samples: Sequence[Sample]) -> str:
    """The same wherever the dataset's folder is moved."""
    digest = xxhash.xxh3_64()
    for sample in samples:
        digest.update(ascii((sample.image.name, sample.instruction, sample.boxes)).encode())
    return digest.hexdigest()


def is_labelled(sample: Sample, share: float) -> bool:
    """By its words, so that an instruction on several screenshots keeps its boxes on all of them or on none."""
    return xxhash.xxh32_intdigest(sample.instruction.encode()) < share * 2**32


def drawn(groups: Sequence[ScreenExamples], seed: int, first: int, count: int) -> list[ScreenExamples]:
    """A stretch of the endless run of shuffled epochs. It needs no state, so a run can resume anywhere."""
    places = (divmod(place, len(groups)) for place in range(first, first + count))
    return [groups[_shuffled(seed, epoch, len(groups))[at]] for epoch, at in places]


@lru_cache(2)
def _shuffled(seed: int, epoch: int, count: int) -> Indices:
    return np.random.default_rng([seed, epoch]).permutation(count)


def _checked(group: ScreenExamples) -> list[Sample]:
    sample, sound = group.samples[0], []
    try:
        height, width = load_screenshot(group.image).shape[:2]
        for sample in group.samples:
            sound.append(replace(sample, instruction=sentence(sample.instruction)))
            for box in sample.boxes:
                if box.left >= width or box.top >= height or box.right <= 0 or box.bottom <= 0:
                    raise InputError(f"the box {list(box)} lies outside {group.image.name}, which is {width}x{height}")
    except InputError as error:
        raise InputError(f"sample {sample.id!r}: {error}") from None
    return sound

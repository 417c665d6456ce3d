"""Screens cut down to one tile each, which is all that two cores can afford a patch grounder."""

import json
import random
from collections import deque
from collections.abc import Sequence
from pathlib import Path

from PIL import Image

from pointat import Box
from pointat.core.screenshot import load_screenshot
from pointat.datasets import Sample, read_dataset
from pointat.perception.scale import estimate_scale
from pointat.training.data import grouped

SIDE = 224
"""At a display scale of 1."""
_MOST_TARGETS = 6


def cut(samples: Sequence[Sample], out: Path, count: int, tries: int) -> list[Sample]:
    """Up to `count` crops, of each screen in turn, with the targets that lie whole in it and in no earlier one.

    It is placed at random about one target, and is the one of `tries` such that holds most. An instruction that leans
    on another element is left out, since that may be cut off.
    """
    if not (out / "samples.jsonl").exists():
        out.mkdir(parents=True, exist_ok=True)
        rng, rows = random.Random(0), []
        screens = grouped(each for each in samples if each.present and each.kind != "relational")
        waiting = deque(list(each.samples) for each in rng.sample(screens, len(screens)))
        for number in range(count):
            if not waiting:
                break
            left = waiting.popleft()
            if found := _cut_one(left, out / f"{number}.png", tries, rng):
                rows += found
                waiting += [left] if left else []
        (out / "samples.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")
    return read_dataset(out)


def _cut_one(samples: list[Sample], path: Path, tries: int, rng: random.Random) -> list[dict]:
    """It takes those that it uses out of `samples`."""
    image = Image.fromarray(pixels := load_screenshot(samples[0].image))
    side = min(round(SIDE * estimate_scale(pixels)), *image.size)
    fitting = [each for each in samples if max(each.bbox.width, each.bbox.height) <= side]
    if not fitting:
        return []

    def about(box: Box) -> Box:
        left, top = (
            min(max(rng.randint(end - side, start), 0), size - side)
            for start, end, size in zip(box[:2], box[2:], image.size, strict=True)
        )
        return Box(left, top, left + side, top + side)

    def held(window: Box) -> list[Sample]:
        return [each for each in fitting if _within(each.bbox, window)]

    window = max((about(rng.choice(fitting).bbox) for _ in range(tries)), key=lambda each: len(held(each)))
    image.crop(window).resize((SIDE, SIDE), Image.Resampling.BICUBIC).save(path)
    rows = []
    for each in rng.sample(held(window), min(len(held(window)), _MOST_TARGETS)):
        samples.remove(each)
        first, *others = filter(None, (_within(box, window) for box in each.boxes))
        row = {"image": path.name, "instruction": each.instruction, "bbox": first, "also": others}
        rows.append(row | {"kind": each.kind, "app": each.app})
    return rows


def _within(box: Box, window: Box) -> Box | None:
    """The box in the tile's pixels, if all of it is there."""
    moved = Box.around(*((edge - window[at % 2]) * SIDE / window.width for at, edge in enumerate(box)))
    return moved if min(moved) >= 0 and max(moved) <= SIDE else None

"""How many answers change when a screen is shifted, rescaled or saved as a JPEG.

python -m benchmarks.steadiness DATASET [--every 3]
"""

from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path

import cv2
import numpy as np
import typer

from pointat import Finder, Point, Result
from pointat.core.arrays import Pixels
from pointat.core.screenshot import load_screenshot
from pointat.datasets import Sample, read_dataset
from pointat.evaluation import Rate
from pointat.evaluation.predictions import by_screen

SHIFT, ZOOM, QUALITY = (3, 5), 1.25, 75
Back = Callable[[Point], tuple[float, float]]


def changes(pixels: Pixels) -> Iterator[tuple[str, Pixels, Back]]:
    """Each changed screen, and the way back from a point on it."""
    shifted = np.pad(pixels, ((SHIFT[1], 0), (SHIFT[0], 0), (0, 0)), "edge")
    yield f"shifted by {SHIFT}", shifted, lambda point: (point.x - SHIFT[0], point.y - SHIFT[1])
    scaled = cv2.resize(pixels, None, fx=ZOOM, fy=ZOOM, interpolation=cv2.INTER_CUBIC)
    yield f"scaled by {ZOOM}", scaled, lambda point: (point.x / ZOOM, point.y / ZOOM)
    _, file = cv2.imencode(".jpg", pixels[..., ::-1], [cv2.IMWRITE_JPEG_QUALITY, QUALITY])
    yield f"a JPEG of quality {QUALITY}", load_screenshot(file.tobytes()), lambda point: point


def outcome(sample: Sample, result: Result, back: Back) -> str:
    return "refused" if result.point is None else "right" if sample.is_hit_by(back(result.point)) else "wrong"


def main(dataset: Path, every: int = 3) -> None:
    finder, pairs = Finder(), defaultdict(list)
    screens = by_screen(sample for sample in read_dataset(dataset) if sample.set != "faults")
    for image, samples in list(screens.items())[::every]:
        pixels = load_screenshot(image)
        before = [outcome(each, finder.find(pixels, each.instruction), lambda point: point) for each in samples]
        for name, changed, back in changes(pixels):
            after = (outcome(each, finder.find(changed, each.instruction), back) for each in samples)
            pairs[name] += zip(before, after, strict=True)
    print("| the screen is | answers | that change | that become a wrong click |\n|---|--:|--:|--:|")
    for name, each in pairs.items():
        changed = Rate.of([old != new for old, new in each])
        print(f"| {name} | {len(each)} | {changed.value:.1%} | {sum(old != new == 'wrong' for old, new in each)} |")


if __name__ == "__main__":
    typer.run(main)

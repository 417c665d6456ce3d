"""Generated screens cut down to one SmolVLM tile each, which is all that two cores can afford."""

import json
import random
from collections import Counter, defaultdict
from itertools import islice
from pathlib import Path

from PIL import Image

from pointat import Box
from pointat.datasets import read_dataset

SIDE = 384
"""At a display scale of 1. The tile is 512 pixels, so a patch covers 48."""
_MOST_LABELS = 16


def cut(screens: Path, out: Path, count: int) -> Path:
    """One crop of each screen, placed at random about one of its targets.

    Its instructions are the generator's own that it can answer, and the words of each line that it shows once.
    """
    if (out / "samples.jsonl").exists():
        return out
    (out / "images").mkdir(parents=True, exist_ok=True)
    samples, rng, rows = defaultdict(list), random.Random(0), []
    for sample in read_dataset(screens):
        if sample.present and sample.kind != "relational":
            samples[sample.image].append(sample)
    listed = map(json.loads, (screens / "parts.jsonl").read_text(encoding="utf-8").splitlines())
    for screen in islice((each for each in listed if samples[screens / each["image"]]), count):
        image, own = Image.open(screens / screen["image"]), samples[screens / screen["image"]]
        side, centre = min(round(SIDE * screen["scale"]), *image.size), rng.choice(own).bbox.center
        left, top = (
            min(max(round(at - rng.uniform(0.1, 0.9) * side), 0), size - side)
            for at, size in zip(centre, image.size, strict=True)
        )
        window = Box(left, top, left + side, top + side)
        image.crop(window).save(out / screen["image"])

        lines = [part for part in screen["parts"] if part["kind"] == "text" and _within(part["box"], window)]
        counts = Counter(line["text"] for line in lines)
        lines = [line for line in lines if counts[line["text"]] == 1 and 2 < len(line["text"]) < 30]
        targets = [(each.instruction, each.boxes, each.kind) for each in own]
        targets += [(line["text"], [line["box"]], "label") for line in rng.sample(lines, min(len(lines), _MOST_LABELS))]
        for instruction, boxes, kind in targets:
            if shown := [moved for box in boxes if (moved := _within(box, window))]:
                row = {"image": screen["image"], "instruction": instruction, "bbox": shown[0], "also": shown[1:]}
                rows.append(json.dumps(row | {"kind": kind}) + "\n")
    (out / "samples.jsonl").write_text("".join(rows), encoding="utf-8")
    return out


def _within(box: list[float] | Box, window: Box) -> Box | None:
    """The box in the window's pixels, if all of it is there."""
    moved = Box.around(*(edge - window[at % 2] for at, edge in enumerate(box)))
    return moved if min(moved) >= 0 and max(moved) <= window.width else None

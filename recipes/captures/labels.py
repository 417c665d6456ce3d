"""Turning the text files in `instructions/` into samples.

A line `[NAME]` starts the instructions for that screenshot. Each line after it reads

    KIND WORDING | INSTRUCTION | TARGET | EQUALLY RIGHT TARGET ...

A target is an element's key or, where the application reports none, `LEFT,TOP,RIGHT,BOTTOM`. An absent one has none.
"""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path

from pointat.core.errors import PointatError
from pointat.core.geometry import Box
from recipes.captures.shots import Shot
from recipes.captures.visits import Visit

FOLDER = Path(__file__).with_name("instructions")
_LITERAL_BOX = re.compile(r"\d+(,\d+){3}")


def samples(visit: Visit, shot: Shot) -> Iterator[dict[str, object]]:
    boxes = shot.boxes()
    for number, line in enumerate(_lines(visit.app, shot.name), start=1):
        label, instruction, *targets = line.split(" | ")
        kind, wording = label.split()
        if (kind == "absent") == bool(targets):
            raise PointatError(f"{shot.name}: {instruction!r} must either be absent or have a target")
        right = [_locate(target, boxes, shot) for target in targets]
        yield {
            "id": f"{shot.name}-{number:02}",
            "image": shot.image.relative_to(shot.folder).as_posix(),
            "instruction": instruction,
            "bbox": right[0] if right else None,
            "also": right[1:],
            "kind": kind,
            "wording": wording,
            "platform": visit.platform,
            "app": visit.app,
        }


def _lines(app: str, shot: str) -> list[str]:
    text = (FOLDER / f"{app}.txt").read_text(encoding="utf-8")
    sections = {heading: lines for heading, *lines in map(str.splitlines, text.split("\n\n"))}
    return sections[f"[{shot}]"]


def _locate(target: str, boxes: Mapping[str, Box], shot: Shot) -> Box:
    if _LITERAL_BOX.fullmatch(target):
        return Box(*map(int, target.split(",")))
    if target not in boxes:
        raise PointatError(f"{shot.name} has no element {target!r}; {shot.dump} lists those it has")
    return boxes[target]

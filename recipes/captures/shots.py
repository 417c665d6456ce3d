"""A screenshot on disk, with the elements that the application said were on it."""

import json
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import TypedDict

from pointat.core.geometry import Box

_LONGEST_NAME = 32


class Element(TypedDict):
    role: str
    name: str
    box: list[float]


def keyed(elements: Iterable[Element]) -> dict[str, Box]:
    """Boxes by `role:name`. The second element of the same role and name is `role:name#2`, and so on."""
    seen: Counter[str] = Counter()
    boxes = {}
    for element in elements:
        name = re.sub(r"[\s|#]+", " ", element["name"]).strip()[:_LONGEST_NAME].strip()
        key = f"{element['role']}:{name}"
        seen[key] += 1
        boxes[key if seen[key] == 1 else f"{key}#{seen[key]}"] = Box.around(*element["box"])
    return boxes


@dataclass(frozen=True, slots=True)
class Shot:
    folder: Path
    name: str

    @property
    def image(self) -> Path:
        return self.folder / "images" / f"{self.name}.png"

    @property
    def dump(self) -> Path:
        return self.folder / "elements" / f"{self.name}.json"

    def save(self, png: bytes, elements: Iterable[Element]) -> None:
        for path in (self.image, self.dump):
            path.parent.mkdir(parents=True, exist_ok=True)
        self.image.write_bytes(png)
        self.dump.write_text(json.dumps(keyed(elements), indent=1), encoding="utf-8")

    def boxes(self) -> dict[str, Box]:
        return {key: Box(*box) for key, box in json.loads(self.dump.read_bytes()).items()}

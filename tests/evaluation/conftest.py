import cv2
import numpy as np
import pytest
from PIL import Image, ImageColor, ImageDraw

from pointat.core.errors import InputError
from pointat.core.geometry import Box
from pointat.core.result import Candidate, Result
from pointat.core.scene import Element, Scene
from pointat.core.screenshot import load_screenshot
from pointat.datasets import Sample
from pointat.evaluation import predict

RED, BLUE, GREEN, OTHER_GREEN = (Box(left, 40, left + 40, 80) for left in (20, 120, 220, 320))
BARE_GROUND = Box(20, 150, 60, 190)


class ColourFinder:
    """A finder whose answers can be worked out by hand: it points at the patch nearest to a named colour."""

    def parse(self, image):
        pixels = load_screenshot(image)
        _, _, stats, _ = cv2.connectedComponentsWithStats((pixels != 255).any(axis=2).astype(np.uint8))
        elements = tuple(
            Element(number, Box(x, y, x + width, y + height), "image", f"#{bytes(pixels[y, x]).hex()}")
            for number, (x, y, width, height, _) in enumerate(stats[1:].tolist())
        )
        return Scene(pixels.shape[1], pixels.shape[0], 1.0, elements)

    def find(self, image, target, *, threshold=None):
        if target not in ImageColor.colormap:
            raise InputError(f"{target!r} is not a colour")
        candidates = [Candidate(e.box, likeness(e.text, target), e.text, e.role) for e in self.parse(image).elements]
        candidates.sort(key=lambda candidate: -candidate.score)
        if not candidates:
            return Result("not_found", 0.0)
        best, second = candidates[0].score, candidates[1].score
        status = "not_found" if best < (threshold or 0.9) else "ambiguous" if best == second else "found"
        return Result(status, best, tuple(candidates))


def likeness(colour, other):
    return 1 - float(np.abs(np.subtract(ImageColor.getrgb(colour), ImageColor.getrgb(other))).mean()) / 255


@pytest.fixture(scope="module")
def finder():
    return ColourFinder()


@pytest.fixture(scope="module")
def samples(tmp_path_factory):
    folder = tmp_path_factory.mktemp("screens")
    patches, blank = folder / "patches.png", folder / "blank.png"
    image = Image.new("RGB", (400, 240), "white")
    image.save(blank)
    for box, colour in [(RED, "red"), (BLUE, "blue"), (GREEN, "green"), (OTHER_GREEN, "green")]:
        ImageDraw.Draw(image).rectangle((box.left, box.top, box.right - 1, box.bottom - 1), colour)
    image.save(patches)
    return [
        Sample("right", patches, "red", RED, kind="plain"),
        Sample("no-candidate", blank, "red", RED, kind="plain"),
        Sample("right-by-also", patches, "blue", BARE_GROUND, also=(BLUE,), kind="plain"),
        Sample("wrong-click", patches, "red", BLUE, kind="plain"),
        Sample("ambiguous", patches, "green", GREEN, kind="hard"),
        Sample("unsure", patches, "navy", BLUE, kind="hard"),
        Sample("unproposed", patches, "silver", BARE_GROUND, kind="hard"),
        Sample("rejected", patches, "yellow", None),
        Sample("false-hit", patches, "mediumblue", None),
    ]


@pytest.fixture(scope="module")
def predictions(finder, samples):
    return list(predict(finder, samples))

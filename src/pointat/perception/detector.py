"""Region proposals: a small network finds every line, icon, mark and frame, and says what sort each is.

For each 4 x 4 cell the network says whether it lies in the core of a part, and how far the part's four edges are.
Cores of neighbours never touch, so connected components are the parts and nothing needs suppressing.
"""

from dataclasses import dataclass, fields, replace

import cv2
import numpy as np

from pointat.core.arrays import Floats, Indices, Mask, Pixels, floats, sigmoid
from pointat.core.boxes import bounds, grown, holds, overlapping, sizes
from pointat.core.vocabulary import STATES, TEXT_ROLES
from pointat.runtime.models import Network, model_file
from pointat.runtime.stages import BLOCK, Maps, Stage

CELL = 4
ATOMS = ("text", "icon", "checkbox", "radio", "switch", "swatch")
FRAMES = ("button", "input", "dropdown", "image", "slider", "scroll_bar")
WINDOW_JOBS = ("close", "minimize", "maximize")
JOBS = ("none", "text_area", "stepper", "split_button", "expander", *WINDOW_JOBS)
"""What a part is for, where its kind leaves that open."""
FINE = {"atom": 5, "frame": 5, "kinds": len(ATOMS), "thumb": 1}
"""The channels of each cell: a core and four distances for either layer, an atom's kind, and a slider's thumb."""
COARSE = {"kinds": len(FRAMES), "roles": len(TEXT_ROLES), "states": len(STATES), "jobs": len(JOBS), "margins": 4}
"""The channels of each 2 x 2 cells. A margin is the log of how far beyond its ink an atom takes a click."""

_CORE, _HEADLINE, _LARGE = 0.4, 40, 2000
# How sure the surest cell must be. A false atom is harmless, but a false frame swallows real text.
_PEAKS = {"atom": 0.5, "frame": 0.72}
# Only the cheap middle of the network sees far, so a small change leaves most of the other two stages' work standing.
_REACHES = {"down": 2, "across": 11, "up": 1}


@dataclass(frozen=True, slots=True)
class Parts:
    """One layer of proposals, a row for each."""

    boxes: Floats
    sureness: Floats
    """The mean probability of its core."""
    kinds: Floats
    """Probabilities over `ATOMS` or `FRAMES`."""
    roles: Floats
    """Probabilities over `TEXT_ROLES`."""
    states: Floats
    """The probability of each of `STATES`."""
    jobs: Floats
    """Probabilities over `JOBS`."""
    margins: Floats
    """How far beyond each edge of an atom a click still works it."""
    thumbs: Floats
    """The x and y of a slider's thumb, and the probability that it has one."""

    def __getitem__(self, rows: Mask | Indices) -> "Parts":
        return Parts(*(getattr(self, each.name)[rows] for each in fields(self)))

    def __add__(self, other: "Parts") -> "Parts":
        return Parts(*(np.concatenate([getattr(self, each.name), getattr(other, each.name)]) for each in fields(self)))


class Detector:
    def __init__(self, threads: int | None, device: str = "cpu") -> None:
        self._down, self._across, self._up = (
            Stage(Network(model_file(f"detector-{name}.onnx"), threads, device), reach)
            for name, reach in _REACHES.items()
        )

    def __call__(self, pixels: Pixels, zoom: float) -> tuple[Parts, Parts]:
        """The atoms, and the frames that may hold them. It looks at `zoom`, and answers in the image's own pixels."""
        size = np.array(pixels.shape[1::-1] * 2, np.float32)
        zoomed = _zoomed(pixels, zoom)
        fine, coarse = (each.transpose(2, 0, 1) for each in self._maps(zoomed))
        stretch = floats(size / (zoomed.shape[1::-1] * 2))
        atoms, frames = (_layer(name, _split(fine, FINE), coarse, stretch, size) for name in ("atom", "frame"))
        return _whole_lines(atoms[~_scraps(atoms.boxes, atoms.kinds.argmax(axis=1) == ATOMS.index("text"))]), frames

    def _maps(self, pixels: Pixels) -> Maps:
        height, width = pixels.shape[:2]
        padded = cv2.cvtColor(pixels, cv2.COLOR_RGB2RGBA)
        if height % BLOCK or width % BLOCK:
            padded = cv2.copyMakeBorder(padded, 0, -height % BLOCK, 0, -width % BLOCK, cv2.BORDER_REPLICATE)
        blocks = padded.shape[0] // BLOCK, padded.shape[1] // BLOCK
        *near, far = self._down([padded], blocks)
        return self._up([*near, *self._across([far], blocks)], blocks)


def _zoomed(pixels: Pixels, zoom: float) -> Pixels:
    """By halves, then the rest: each step is a cheap bilinear one, and together they are nearly an area average."""
    while abs(zoom - 1) > 0.01:
        step = max(zoom, 0.5)
        size = [max(round(side * step), 1) for side in pixels.shape[1::-1]]
        pixels, zoom = np.asarray(cv2.resize(pixels, size), np.uint8), zoom / step
    return pixels


def _split(channels: Floats, layout: dict[str, int]) -> dict[str, Floats]:
    return dict(zip(layout, np.split(channels, np.cumsum([*layout.values()])), strict=False))


def _layer(name: str, fine: dict[str, Floats], coarse: Floats, stretch: Floats, size: Floats) -> Parts:
    boxes, rows, columns, owners, weights = _cores(fine[name], _PEAKS[name])
    # The middle of a large frame says little, and is most of its cells.
    some = (np.bincount(owners)[owners] < _LARGE) | ((rows + 3 * columns) % 7 == 0)
    traits = _split(_means(coarse[:, rows[some] // 2, columns[some] // 2], owners[some], weights[some]).T, COARSE)
    kinds = _means(fine["kinds"][:, rows, columns], owners, weights) if name == "atom" else traits["kinds"].T
    heat = sigmoid(fine["thumb"][0, rows, columns])
    parts = Parts(
        (boxes * stretch).clip(0, size),
        floats(np.bincount(owners, weights) / np.bincount(owners)),
        _softmax(kinds),
        _softmax(traits["roles"].T),
        sigmoid(traits["states"].T),
        _softmax(traits["jobs"].T),
        np.expm1(traits["margins"].T.clip(0, 8)) * stretch,
        _means(
            floats([(columns + 0.5) * CELL * stretch[0], (rows + 0.5) * CELL * stretch[1], heat]),
            owners,
            heat**4 + 1e-30,
        ),
    )
    return parts[sizes(parts.boxes).min(axis=1) >= 1]


def _cores(maps: Floats, peak: float) -> tuple[Floats, Indices, Indices, Indices, Floats]:
    """The box of each core; then for each of their cells its row, column, core and weight."""
    inside = (maps[0] > np.log(_CORE / (1 - _CORE))).astype(np.uint8)
    count, labels, stats, _ = cv2.connectedComponentsWithStats(inside, connectivity=4)
    rows, columns = np.divmod(np.flatnonzero(inside.view(bool)), inside.shape[1])
    owners, weights = labels[rows, columns].astype(np.intp) - 1, sigmoid(maps[0, rows, columns])
    peaks = np.zeros(count - 1, np.float32)
    np.maximum.at(peaks, owners, weights)
    left, top, width, height = stats[1:, :4][owners].T
    depths = np.stack([columns - left, rows - top, left + width - 1 - columns, top + height - 1 - rows])
    centres = (np.stack([columns, rows, columns, rows]) + 0.5) * CELL
    votes = centres + np.array([[-1], [-1], [1], [1]]) * maps[1:, rows, columns]
    # Only the cells near an edge can see where it is.
    edges = [_means(vote[None], owners, weights * (depth <= 1)) for vote, depth in zip(votes, depths, strict=True)]
    boxes = np.hstack(edges)
    boxes[peaks < peak] = 0
    return boxes, rows, columns, owners, weights


def _scraps(boxes: Floats, is_text: Mask) -> Mask:
    """Which texts are a stroke of a far larger line's letter, seen again on its own."""
    heights = sizes(boxes)[:, 1] * is_text
    large = np.flatnonzero(heights > _HEADLINE)
    return is_text & (holds(boxes[large], boxes) & (heights[large, None] > 1.5 * heights)).any(axis=0)


def _whole_lines(atoms: Parts) -> Parts:
    """Two boxes that overlap on one line would each read the letters between them, so they are made one."""
    texts = np.flatnonzero(atoms.kinds.argmax(axis=1) == ATOMS.index("text"))
    boxes, heights = atoms.boxes.copy(), sizes(atoms.boxes)[:, 1]
    cores = grown(boxes[texts], -0.1 * heights[texts], -0.3 * heights[texts])
    whole = np.arange(len(boxes))
    for first, second in zip(*(texts[side] for side in overlapping(cores, cores)), strict=True):
        first, second = sorted((whole[first], whole[second]), key=lambda at: boxes[at, 0] - boxes[at, 2])
        if first != second and max(heights[first], heights[second]) < 1.5 * min(heights[first], heights[second]):
            boxes[first, ::2] = bounds(boxes[[first, second]])[::2]
            whole[whole == second] = first
    return replace(atoms, boxes=boxes)[np.unique(whole)]


def _means(values: Floats, owners: Indices, weights: Floats) -> Floats:
    """(channels, cells) -> (cores, channels)."""
    totals = np.array([np.bincount(owners, channel * weights) for channel in values])
    return np.asarray((totals / np.bincount(owners, weights)).T, np.float32)


def _softmax(logits: Floats) -> Floats:
    odds = np.exp(logits - logits.max(axis=1, keepdims=True))
    return np.asarray(odds / odds.sum(axis=1, keepdims=True), np.float32)

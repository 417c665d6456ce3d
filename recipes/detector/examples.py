"""Patches of screens, with what the detector should say for each cell."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import cv2
import numpy as np

from pointat.core.arrays import Floats, Pixels
from pointat.core.boxes import centres, held, sizes
from pointat.core.vocabulary import STATES
from pointat.perception.detector import ATOMS, CELL, JOBS
from pointat.perception.sliders import THUMB
from pointat.synthetic.assets import debian_package
from recipes.degrade import jpeg
from recipes.detector.labels import KINDS, Screen, Traits

SHAPES = ((6, 256, 352), (4, 160, 864), (2, 448, 640), (3, 224, 800))
"""Patches, height and width. Only a wide patch shows that a band is a row and no input, or a large one a dialog."""
CLOSE_UPS = ((12, 128, 320), (10, 192, 256))
"""Half of the batches are these, each round a rare control, which would otherwise be seen too seldom to be learned."""
_RARE_KINDS = {"slider": 8, "scroll_bar": 3, "swatch": 2, "radio": 1, "switch": 1, "dropdown": 1}
_RARE_JOBS = {"text_area": 3, "stepper": 2, "split_button": 1, "expander": 1, "close": 1, "minimize": 2}
_THIN, _RARE_WEIGHT = ("slider", "scroll_bar"), 3
_MAX_INSET, _MOST_CELLS, _USUAL_LINE = 12, 600, 15
# In cells. Further than this from its edges, an empty text area is like any other blank.
_BLANK_DEPTH = 12
# How many times likelier than a text each is to be what a patch is cut round.
_DRAWS = {"text": 1, "icon": 1.5, "checkbox": 4, "radio": 6, "switch": 8, "swatch": 3, "button": 2, "input": 5}
_DRAWS |= {"dropdown": 5, "image": 1, "slider": 16, "scroll_bar": 4, "cover": 2}
_DRAWS_OF_A_JOB = 4


class Batch(NamedTuple):
    pixels: Pixels
    cores: Floats
    """(patches, layers, rows, columns), as are their weights."""
    weights: Floats
    cells: np.ndarray
    """The patch, layer, row and column of each cell that is in a core. The rest have a row for each of these."""
    shares: Floats
    distances: Floats
    thumbs: Floats
    traits: Traits


class Source:
    """Screens of one sort."""

    def __init__(self, screens: list[Screen]) -> None:
        self._screens = screens
        masks = [[each.traits.kinds == KINDS.index(kind) for each in screens] for kind in _RARE_KINDS]
        masks += [
            [_has_job(each.traits) & each.traits.jobs[:, JOBS.index(job)] for each in screens] for job in _RARE_JOBS
        ]
        self._rare = [[(at, np.flatnonzero(mask)) for at, mask in enumerate(sort) if mask.any()] for sort in masks]

    def any_part(self, rng: np.random.Generator) -> tuple[Screen, int]:
        screen = self._screens[rng.integers(len(self._screens))]
        draws = np.array([_DRAWS[kind] for kind in KINDS])[screen.traits.kinds]
        shares = (draws + _DRAWS_OF_A_JOB * _has_job(screen.traits)).cumsum()
        return screen, int(np.searchsorted(shares, rng.random() * shares[-1]))

    def rare_part(self, rng: np.random.Generator) -> tuple[Screen, int]:
        shares = np.multiply([*_RARE_KINDS.values(), *_RARE_JOBS.values()], [len(each) > 0 for each in self._rare])
        holders = self._rare[rng.choice(len(shares), p=shares / shares.sum())]
        at, parts = holders[rng.integers(len(holders))]
        return self._screens[at], int(rng.choice(parts))


def _has_job(traits: Traits) -> np.ndarray:
    return ~traits.jobs[:, JOBS.index("none")]


def batch_of(sources: Sequence[tuple[Source, float]], thinned: float, rng: np.random.Generator) -> Batch:
    """Each source comes with its share of the patches."""
    is_close = rng.random() < 0.5
    count, *shape = rng.choice(CLOSE_UPS if is_close else SHAPES).tolist()
    chosen = (sources[at][0] for at in rng.choice(len(sources), count, p=[share for _, share in sources]))
    patches = [_patch(*(each.rare_part if is_close else each.any_part)(rng), *shape, rng) for each in chosen]
    examples = [_targets(_varied(each, rng.random() < thinned, rng), at, rng) for at, each in enumerate(patches)]
    *arrays, traits = zip(*examples, strict=True)
    return Batch(*map(np.concatenate, arrays), Traits(*map(np.concatenate, zip(*traits, strict=True))))


def _varied(patch: Screen, sparse: bool, rng: np.random.Generator) -> Screen:
    pixels, boxes, traits = patch.pixels, patch.boxes, patch.traits
    is_whole = not any(map(len, patch.unknown))
    if is_whole and sparse:
        pixels, kept = _thinned(pixels, boxes, traits.kinds, rng)
        boxes, traits = boxes[kept], traits.rows(kept)
        # What made it an overlay, or selected, or the control of a window, is gone.
        traits.states[:, STATES.index("overlay") :], traits.margins[:] = np.nan, np.nan
        traits.jobs[traits.kinds < len(ATOMS)] = True
    elif is_whole:
        pixels = _with_photographs(pixels, boxes, traits.kinds, rng)
    return Screen(_recoloured(pixels, rng), boxes, traits, patch.unknown)


def _thinned(
    pixels: Pixels, boxes: np.ndarray, kinds: np.ndarray, rng: np.random.Generator
) -> tuple[Pixels, np.ndarray]:
    """A few parts on a bare page. Generated screens are crowded, and a plain page must not look strange."""
    ground, size = np.median(pixels[::8, ::8].reshape(-1, 3), axis=0), np.array(pixels.shape[1::-1])
    spans = (boxes + np.array([-2, -2, 3, 3])).clip(0, np.tile(size - 1, 2)).astype(int)
    corners = np.stack([pixels[spans[:, y], spans[:, x]] for x in (0, 2) for y in (1, 3)])
    on_ground = (np.abs(corners - ground).max(axis=2) < 12).sum(axis=0) >= 3
    near = (np.abs(centres(boxes) / size - rng.random(2)) < rng.uniform(0.15, 0.9, 2)).all(axis=1)
    chosen = on_ground & near & (rng.random(len(boxes)) < np.where(kinds > 0, 0.85, rng.uniform(0.2, 1)))
    bare = np.tile(ground.astype(np.uint8), (*pixels.shape[:2], 1))
    for left, top, right, bottom in spans[chosen]:
        bare[top:bottom, left:right] = pixels[top:bottom, left:right]
    if ground.min() > 200 and rng.random() < 0.6:
        bare = cv2.convertScaleAbs(bare, alpha=255 / ground.min())
    return bare, held(boxes[chosen], boxes) & ((kinds < len(ATOMS)) | chosen)


def _patch(screen: Screen, part: int, height: int, width: int, rng: np.random.Generator) -> Screen:
    """Around a part, or around the start of a large one."""
    left, top, right, bottom = screen.boxes[part]
    if min(right - left, bottom - top) > height:
        right, bottom = left + 1, top + 1
    zoom = 1.0 if rng.random() < 0.5 else np.exp(rng.uniform(-0.3, 0.45))
    across, down = min(round(width / zoom), screen.pixels.shape[1]), min(round(height / zoom), screen.pixels.shape[0])
    x = int(np.clip(rng.uniform(left, right) - rng.uniform(0.1, 0.9) * across, 0, screen.pixels.shape[1] - across))
    y = int(np.clip(rng.uniform(top, bottom) - rng.uniform(0.1, 0.9) * down, 0, screen.pixels.shape[0] - down))
    size = min(round(across * zoom), width), min(round(down * zoom), height)
    method = cv2.INTER_AREA if zoom < 1 else cv2.INTER_CUBIC
    patch = cv2.resize(screen.pixels[y : y + down, x : x + across], size, interpolation=method)
    patch = cv2.copyMakeBorder(
        patch, 0, height - size[1], 0, width - size[0], cv2.BORDER_CONSTANT, value=patch[-1, -1].tolist()
    )
    stretch = np.float32([size[0] / across, size[1] / down] * 2)
    boxes, *unknown = ((each - np.float32([x, y, x, y])) * stretch for each in (screen.boxes, *screen.unknown))
    shown = (boxes[:, 2:] > 1).all(axis=1) & (boxes[:, :2] < np.array(size) - 1).all(axis=1)
    traits = screen.traits.rows(shown)
    return Screen(patch, boxes[shown], traits._replace(margins=traits.margins * stretch), tuple(unknown))


@cache
def _photographs() -> list[Pixels]:
    files = sorted(path for path in debian_package("mate-backgrounds").rglob("*.jpg") if path.parent.name == "nature")
    return [cv2.resize(cv2.imread(str(path))[..., ::-1], (1100, 760), interpolation=cv2.INTER_AREA) for path in files]


def _photograph(height: int, width: int, rng: np.random.Generator) -> Pixels:
    whole = _photographs()[rng.integers(len(_photographs()))]
    zoom = np.exp(rng.uniform(-1.6, 0.3))
    down, across = min(int(height / zoom) + 1, 760), min(int(width / zoom) + 1, 1100)
    y, x = rng.integers(761 - down), rng.integers(1101 - across)
    return cv2.convertScaleAbs(
        cv2.resize(whole[y : y + down, x : x + across], (width, height)), alpha=rng.uniform(0.8, 1.5)
    )


def _with_photographs(pixels: Pixels, boxes: np.ndarray, kinds: np.ndarray, rng: np.random.Generator) -> Pixels:
    """Generated pictures are polygons. Real ones have texture, which must not be taken for text and icons."""
    free = np.ones(pixels.shape[:2], bool)
    spans, pictures = boxes.round().clip(0).astype(int), kinds == KINDS.index("image")
    for left, top, right, bottom in spans[~pictures]:
        free[top:bottom, left:right] = False
    for left, top, right, bottom in spans[pictures]:
        window = slice(top, bottom), slice(left, right)
        if free[window].size > 2500 and free[window].all() and rng.random() < 0.7:
            pixels[window] = _photograph(*free[window].shape, rng)
    if rng.random() < 0.1:  # As the page's own background.
        ground = np.median(pixels[::8, ::8].reshape(-1, 3), axis=0)
        bare = cv2.inRange(pixels, ground - 3, ground + 3) > 0
        for left, top, right, bottom in spans[kinds >= KINDS.index("checkbox")]:
            bare[top:bottom, left:right] = False
        strength = rng.uniform(0.3, 0.9)
        backdrop = cv2.addWeighted(_photograph(*free.shape, rng), strength, pixels, 1 - strength, 0)
        pixels = np.where(bare[..., None], backdrop, pixels)
    return pixels


def _recoloured(pixels: Pixels, rng: np.random.Generator) -> Pixels:
    chance = rng.random(4)
    mix = np.eye(3)[rng.permutation(3) if chance[0] < 0.3 else [0, 1, 2]]
    gain = rng.uniform(0.7, 1.0) if chance[1] < 0.3 else 1.0
    offset = rng.uniform(0, 255 * (1 - gain), (3, 1))
    mix = np.hstack([-gain * mix, 255 - offset] if chance[2] < 0.12 else [gain * mix, offset])
    pixels = cv2.transform(pixels, mix)
    return jpeg(pixels, rng) if chance[3] < 0.25 else pixels


def _targets(patch: Screen, number: int, rng: np.random.Generator) -> Batch:
    boxes, kinds = patch.boxes, patch.traits.kinds
    cell_ys, cell_xs = (np.arange(CELL / 2, side, CELL, dtype=np.float32) for side in patch.pixels.shape[:2])
    grid = 2, len(cell_ys), len(cell_xs)
    cores, weights, owners = np.zeros(grid, np.float32), np.ones(grid, np.float32), np.full(grid, -1)
    for layer, unknown in enumerate(patch.unknown):
        for x0, y0, x1, y1 in _spans(unknown):
            weights[layer, y0:y1, x0:x1] = 0
    halves, middles = sizes(boxes) / 2, centres(boxes)
    # A core is never so thin that it can fall between cells.
    reach = np.maximum(halves - np.minimum(0.64 * halves.min(axis=1, keepdims=True), _MAX_INSET), [3.4, 2.6])
    across = ((reach[:, :1] - np.abs(cell_xs - middles[:, :1])) / CELL + 0.5).clip(0, 1)
    down = ((reach[:, 1:] - np.abs(cell_ys - middles[:, 1:])) / CELL + 0.5).clip(0, 1)
    for at, ((x0, y0, x1, y1), kind) in enumerate(zip(_spans(boxes), kinds.tolist(), strict=True)):
        layer = int(kind >= len(ATOMS))
        window = (layer, slice(y0, y1), slice(x0, x1))
        core = np.outer(down[at, y0:y1], across[at, x0:x1]) * (KINDS[kind] != "cover")
        if layer:  # A frame cuts a hole in the one round it.
            cores[window], owners[window] = 0, -1
        cores[window] = np.maximum(cores[window], core)
        owners[window][core > 0.2] = at
        if KINDS[kind] != "cover":
            weight = 1 + min(300 / max(core.size, 1), 5 if kind else 3) + _RARE_WEIGHT * (KINDS[kind] in _THIN)
            weights[window] = np.maximum(weights[window], weight)
        if KINDS[kind] == "input":
            weights[window][_BLANK_DEPTH:-_BLANK_DEPTH, _BLANK_DEPTH:-_BLANK_DEPTH] = 0
    cells, owner = np.argwhere(owners >= 0), owners[owners >= 0]
    drawn = rng.random(len(owner)) * np.bincount(owner)[owner] < _MOST_CELLS
    cells, owner = cells[drawn], owner[drawn]
    points, traits = np.column_stack([cell_xs[cells[:, 2]], cell_ys[cells[:, 1]]]), patch.traits.rows(owner)
    distances = np.hstack([points - boxes[owner, :2], boxes[owner, 2:] - points])
    cells = np.column_stack([np.full(len(cells), number), cells])
    is_rare = _has_job(traits) | np.isin(traits.kinds, [KINDS.index(kind) for kind in (*_THIN, "swatch")])
    shares = np.float32(np.bincount(owner)[owner] ** -0.8 * np.where(is_rare, 2, 1))
    return Batch(
        patch.pixels[None], cores[None], weights[None], cells, shares, distances, _thumbs(distances, traits), traits
    )


def _spans(boxes: Floats) -> list[list[int]]:
    return (boxes / CELL + [-0.5, -0.5, 1.5, 1.5]).clip(0).astype(int).tolist()


def _thumbs(distances: Floats, traits: Traits) -> Floats:
    """How near each cell of a slider is to the middle of its thumb."""
    left, top, right, bottom = distances.T
    before, after = np.where(left + right > top + bottom, [left, right], [bottom, top])
    thumb = THUMB * _USUAL_LINE
    return np.exp(-0.5 * ((before - thumb / 2 - traits.shares * (before + after - thumb)) / CELL) ** 2)

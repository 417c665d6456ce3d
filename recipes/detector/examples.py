"""Patches of generated screens, with what the detector should say for each cell."""

from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from pointat.core.arrays import Pixels
from pointat.perception.detector import ATOMS, CELL, FRAMES, STATES, TEXT_ROLES
from recipes.degrade import jpeg
from recipes.screens import labelled_screens

HEIGHT, WIDTH = 256, 352
KINDS = ATOMS + FRAMES
UNKNOWN = -100
_MAX_INSET = 12
_ROWS, _COLUMNS = HEIGHT // CELL, WIDTH // CELL
_YS, _XS = (np.arange(_ROWS) + 0.5) * CELL, (np.arange(_COLUMNS) + 0.5) * CELL


@dataclass(frozen=True, slots=True)
class Screen:
    pixels: Pixels
    boxes: np.ndarray
    traits: np.ndarray
    """For each part its kind, its text role and its states, or `UNKNOWN`."""


def load(folder: Path) -> list[Screen]:
    screens = []
    for at, (pixels, scale, parts) in enumerate(labelled_screens(folder)):
        if not parts:
            continue
        # Perception shrinks a dense screen first. A few stay large, for when it misjudges the scale.
        zoom = 1.0 if scale < 1.4 else (1.0, 1.15, 1.3, min(scale, 2.0))[at % 4] / scale
        pixels = cv2.resize(pixels, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA)
        boxes = np.array([part["box"] for part in parts], np.float32) * zoom
        traits = np.array(
            [
                [KINDS.index(part["kind"]), TEXT_ROLES.index(part["role"]) if part["kind"] == "text" else UNKNOWN]
                + [int(part.get(state, UNKNOWN)) for state in STATES]
                for part in parts
            ]
        )
        largest_first = np.argsort(-(boxes[:, 2:] - boxes[:, :2]).prod(axis=1), kind="stable")
        screens.append(Screen(pixels, boxes[largest_first], traits[largest_first]))
    return screens


def example(screen: Screen, rng: np.random.Generator) -> tuple[np.ndarray, ...]:
    pixels, boxes = _patch(screen, rng)
    shown = (boxes[:, 2] > 1) & (boxes[:, 3] > 1) & (boxes[:, 0] < WIDTH - 1) & (boxes[:, 1] < HEIGHT - 1)
    return _recoloured(pixels, rng), *_targets(boxes[shown], screen.traits[shown])


def _patch(screen: Screen, rng: np.random.Generator) -> tuple[Pixels, np.ndarray]:
    """Around some part, and more often one of the rarer kinds."""
    shares = np.array([1, 1.5, 4, 6, 8, 2, 5, 5, 1])[screen.traits[:, 0]].cumsum()
    left, top, right, bottom = screen.boxes[np.searchsorted(shares, rng.random() * shares[-1])]
    height, width = screen.pixels.shape[:2]
    zoom = 1.0 if rng.random() < 0.55 else np.exp(rng.uniform(-0.3, 0.35))
    across, down = min(round(WIDTH / zoom), width), min(round(HEIGHT / zoom), height)
    x = int(np.clip(rng.uniform(left, right) - rng.random() * across, 0, width - across))
    y = int(np.clip(rng.uniform(top, bottom) - rng.random() * down, 0, height - down))
    size = min(round(across * zoom), WIDTH), min(round(down * zoom), HEIGHT)
    method = cv2.INTER_AREA if zoom < 1 else cv2.INTER_CUBIC
    patch = cv2.resize(screen.pixels[y : y + down, x : x + across], size, interpolation=method)
    patch = cv2.copyMakeBorder(patch, 0, HEIGHT - size[1], 0, WIDTH - size[0], cv2.BORDER_REPLICATE)
    return patch, (screen.boxes - [x, y, x, y]) * np.array([size[0] / across, size[1] / down] * 2)


def _recoloured(pixels: Pixels, rng: np.random.Generator) -> Pixels:
    chance = rng.random(4)
    mix = np.eye(3)[rng.permutation(3) if chance[0] < 0.3 else [0, 1, 2]]
    gain = rng.uniform(0.7, 1.0) if chance[1] < 0.3 else 1.0
    offset = rng.uniform(0, 255 * (1 - gain), (3, 1))
    mix = np.hstack([-gain * mix, 255 - offset] if chance[2] < 0.12 else [gain * mix, offset])
    pixels = cv2.transform(pixels, mix)
    return jpeg(pixels, rng) if chance[3] < 0.25 else pixels


def _targets(boxes: np.ndarray, traits: np.ndarray) -> tuple[np.ndarray, ...]:
    """For atoms and for frames: the cores, their weights, the distances to the edges, and each cell's traits."""
    cores, weights = np.zeros((2, _ROWS, _COLUMNS), np.float32), np.ones((2, _ROWS, _COLUMNS), np.float32)
    distances = np.zeros((2, 4, _ROWS, _COLUMNS), np.float32)
    shares = np.zeros((2, _ROWS, _COLUMNS), np.float32)
    cell_traits = np.full((2, _ROWS, _COLUMNS, traits.shape[1]), UNKNOWN)
    halves, middles = (boxes[:, 2:] - boxes[:, :2]) / 2, (boxes[:, 2:] + boxes[:, :2]) / 2
    # A core is never so thin that it can fall between cells.
    reach = np.maximum(halves - np.minimum(0.64 * halves.min(axis=1, keepdims=True), _MAX_INSET), [3.4, 2.6])
    across = ((reach[:, :1] - np.abs(_XS - middles[:, :1])) / CELL + 0.5).clip(0, 1)
    down = ((reach[:, 1:] - np.abs(_YS - middles[:, 1:])) / CELL + 0.5).clip(0, 1)
    spans = (boxes / CELL + [-0.5, -0.5, 1.5, 1.5]).clip(0).astype(int).tolist()
    for box, (x0, y0, x1, y1), xs, ys, part in zip(boxes, spans, across, down, traits, strict=True):
        layer = int(part[0] >= len(ATOMS))
        window = (layer, slice(y0, y1), slice(x0, x1))
        core = np.outer(ys[y0:y1], xs[x0:x1])
        cores[window] = core if layer else np.maximum(cores[window], core)  # A frame cuts a hole in the one round it.
        weights[window] = np.maximum(weights[window], 1 + min(300 / max(core.size, 1), 5 if part[0] else 3))
        rows, columns = np.nonzero(core > 0.2)
        rows, columns = rows + y0, columns + x0
        x, y = _XS[columns], _YS[rows]
        distances[layer, :, rows, columns] = np.stack([x - box[0], y - box[1], box[2] - x, box[3] - y], axis=1)
        shares[layer, rows, columns] = max(len(rows), 1) ** -0.8
        cell_traits[layer, rows, columns] = part
    return cores, weights, distances, shares, cell_traits

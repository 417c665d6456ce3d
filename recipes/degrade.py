"""The harm that screenshots come to on their way to us."""

import cv2
import numpy as np

from pointat.core.arrays import Pixels


def jpeg(pixels: Pixels, rng: np.random.Generator) -> Pixels:
    _, encoded = cv2.imencode(".jpg", pixels, [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(30, 92))])
    return cv2.imdecode(encoded, cv2.IMREAD_COLOR)


def colours(rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """A ground and an ink that can be told apart: mostly greys, sometimes colours, sometimes barely."""
    while True:
        kind = rng.random()
        if kind < 0.5:
            ground = 255 - rng.exponential(14) + rng.normal(0, 3, 3)
        elif kind < 0.8:
            ground = rng.uniform(10, 75) + rng.normal(0, 5, 3)
        else:
            ground = rng.uniform(0, 255, 3)
        ink = rng.uniform(0, 255, 3) if rng.random() < 0.3 else rng.uniform(0, 255) + rng.normal(0, 5, 3)
        ground, ink = ground.clip(0, 255), ink.clip(0, 255)
        if abs((ink - ground) @ [0.3, 0.55, 0.15]) > (35 if rng.random() < 0.15 else 95):
            return ground.astype(np.float32), ink.astype(np.float32)

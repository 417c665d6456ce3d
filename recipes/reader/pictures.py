"""Drawing a string as a screen might, and cutting it out as perception would."""

from functools import lru_cache
from pathlib import Path
from random import Random

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from pointat.core.arrays import Pixels
from pointat.perception.crops import line_crop
from recipes.degrade import colours, jpeg

SIZES = (9, 10, 11, 11, 12, 12, 13, 13, 14, 14, 15, 16, 18, 22, 28)


class Painter:
    def __init__(self, seed: int) -> None:
        self.random, self.rng = Random(seed), np.random.default_rng(seed)

    def __call__(self, text: str, face: Path, smallest: int = 0) -> Pixels:
        rng = self.rng
        size = self.random.choice([size for size in SIZES if size >= smallest])
        # Drawing at twice the size and shrinking gives the unhinted look of macOS and of scaled screenshots.
        zoom = 2 if size < 17 and rng.random() < 0.35 else 1
        em = size * zoom
        font = font_of(face, em)
        mask, (left, top) = font.getmask2(
            text, "1" if zoom == 1 and size > 11 and rng.random() < 0.04 else "L", anchor="ls"
        )
        length = max(left + mask.size[0], em // 4)
        canvas = Image.new("L", (length + 2 * em, round(2.2 * em)))
        draw, baseline = ImageDraw.Draw(canvas), round(1.4 * em)
        draw.draw.draw_bitmap((em + left, baseline + top), mask, 255)
        self._clutter(draw, em, length, baseline)
        cover = np.asarray(canvas)
        stretch = rng.uniform(0.88, 1.12) if rng.random() < 0.4 else 1.0
        cover = cv2.resize(cover, None, fx=stretch / zoom, fy=1 / zoom, interpolation=cv2.INTER_AREA)
        cover = (cover.astype(np.float32) / 255) ** np.float32(rng.uniform(0.7, 1.35))
        cover = np.dstack([cover] * 3)
        if rng.random() < 0.2:  # Subpixel rendering fringes the strokes with colour.
            cover[:, 1:, 0] += 0.33 * (cover[:, :-1, 1] - cover[:, 1:, 1])
            cover[:, :-1, 2] += 0.33 * (cover[:, 1:, 1] - cover[:, :-1, 1])
        ground, ink = colours(rng)
        pixels = ground + (ink - ground) * cover
        if rng.random() < 0.15:
            pixels += cv2.resize(rng.normal(0, 10, (2, 4, 3)).astype(np.float32), pixels.shape[1::-1])
        pixels = pixels.clip(0, 255).astype(np.uint8)
        if rng.random() < 0.25:
            pixels = jpeg(pixels, rng)
        box = np.array([em * stretch, baseline - 0.85 * em, (em + length) * stretch, baseline + 0.25 * em]) / zoom
        return line_crop(pixels, box + rng.normal(0, size * np.array([0.08, 0.06, 0.08, 0.06])))

    def _clutter(self, draw: ImageDraw.ImageDraw, em: int, length: int, baseline: int) -> None:
        """What touches text on real screens: underlines, borders, carets and the lines above and below."""
        uniform, shade, thickness = self.random.uniform, self.random.randint(70, 255), max(em // 14, 1)
        under = baseline + uniform(0.08, 0.2) * em
        kind = self.random.random()
        if kind < 0.05:
            draw.line([em, under, em + length, under], 255, thickness)
        elif kind < 0.12:
            start = em + uniform(0, max(length - 0.6 * em, 0)) * self.random.randint(0, 1)
            draw.line([start, under, start + 0.55 * em, under], 255, thickness)
        elif kind < 0.27:
            gaps = [uniform(0.05, 0.6) * em for _ in range(4)]
            frame = [
                em - 1 - gaps[0],
                baseline - 0.8 * em - gaps[1],
                em + length + gaps[2],
                baseline + 0.2 * em + gaps[3],
            ]
            draw.rectangle(frame, outline=shade, width=thickness)
        elif kind < 0.4:
            for x in np.arange(em, em + length, em / 3)[:: self.random.randint(2, 6)]:
                edge = self.random.choice(
                    [baseline - uniform(0.88, 1.05) * em - em, baseline + uniform(0.3, 0.45) * em]
                )
                draw.line([x, edge, x, edge + em], 255, thickness)


@lru_cache(4096)
def font_of(face: Path, size: int) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(face, size)

"""Icons as they look on screens: small, tinted, greyed out, selected, badged, crowded and compressed."""

import io
import re
from collections import Counter
from dataclasses import dataclass

import cv2
import numpy as np
import resvg_py
from PIL import Image

from pointat.core.arrays import Pixels
from pointat.perception.crops import icon_crop
from pointat.synthetic.assets import Split
from pointat.synthetic.icon_families import Family, Icon, families
from recipes.degrade import colours, jpeg

_DRAWN_SIZE = 48
_SIZES = (12, 14, 14, 16, 16, 16, 16, 18, 20, 20, 22, 24, 24, 24, 28, 32, 48)


@dataclass(frozen=True, slots=True)
class Glyph:
    family: Family
    names: tuple[str, ...]
    pixels: Pixels
    """Premultiplied RGBA, or coverage alone where the icon has one colour."""


def glyphs(split: Split, names: dict[str, int]) -> list[Glyph]:
    """The icons that have a name in common use, without their endless variants of weight and size."""
    found = []
    for family in families(split):
        variants: Counter[str] = Counter()
        icons = family.icons()
        for at in np.random.default_rng(0).permutation(len(icons)):
            icon = icons[at]
            variants[icon.names[0]] += 1
            wanted = max(names.get(name, 0) for name in icon.names) >= (2 if family.common else 4)
            if wanted and variants[icon.names[0]] <= (4 if family.common else 2):
                pixels = _drawn(icon)
                found += [] if pixels is None else [Glyph(family, icon.names, pixels)]
    return found


def _drawn(icon: Icon) -> Pixels | None:
    try:
        png = icon.png or resvg_py.svg_to_bytes(
            svg_string=icon.svg, width=_DRAWN_SIZE, height=_DRAWN_SIZE, skip_system_fonts=True
        )
    except ValueError:  # A few theme files are not valid SVG.
        return None
    picture = Image.open(io.BytesIO(png)).convert("RGBA")
    straight = np.asarray(picture)
    solid = straight[straight[..., 3] > 60, :3]
    if len(solid) == 0 or max(picture.size) > 64:
        return None
    one_colour = np.ptp(solid, axis=0).max() < 24 and np.ptp(solid[0]) < 30
    return straight[..., 3].copy() if one_colour else np.asarray(picture.convert("RGBa"))


def on_screen(glyph: Glyph, rng: np.random.Generator) -> Pixels:
    """One crop of the glyph, as perception would cut it from some screen."""
    chance = rng.random(9)
    pixels, drawn = glyph.pixels, max(glyph.pixels.shape[:2])
    size = _SIZES[rng.integers(len(_SIZES))] if drawn == _DRAWN_SIZE or chance[0] < 0.3 else drawn
    shape = [max(round(side * size / drawn), 1) for side in pixels.shape[1::-1]]
    layer = cv2.resize(pixels, shape, interpolation=cv2.INTER_AREA).astype(np.float32)
    ground, ink = colours(rng)
    if layer.ndim == 2:
        cover = (layer[..., None] / 255) ** np.float32(0.7 + 0.6 * chance[1])
        paint = cover * ink
    else:
        cover, paint = layer[..., 3:] / 255, layer[..., :3]
        ground = np.float32(255 - rng.exponential(18) + rng.normal(0, 5, 3)).clip(0, 255)
        if chance[1] < 0.25:  # A dark theme, for which themes swap light and dark but keep the hue.
            ground = 280 - ground
            if chance[1] < 0.17:
                paint = paint + 255 * cover - paint.max(axis=2, keepdims=True) - paint.min(axis=2, keepdims=True)
        if chance[2] < 0.15:  # Disabled.
            paint, cover = paint.mean(axis=2, keepdims=True) * 0.45, cover * 0.45
        elif chance[2] < 0.4:  # Another theme's colours.
            paint = paint[..., rng.permutation(3)]
    x, y, width, height = cv2.boundingRect((cover > 0.2 * cover.max()).astype(np.uint8))
    margin = size // 3 + 2
    canvas = np.tile(ground, (shape[1] + 2 * margin, shape[0] + 2 * margin, 1))
    left, top = x + margin, y + margin
    right, bottom = left + width, top + height
    if chance[3] < 0.2:
        _surround(canvas, (left, top, right, bottom), ground, ink, rng)
    under = canvas[margin:-margin, margin:-margin]
    under[:] = under * (1 - cover) + paint
    canvas = cv2.convertScaleAbs(canvas)
    if chance[4] < 0.07:
        radius = round(size * (0.15 + 0.2 * chance[5]))
        cv2.circle(
            canvas,
            (right - 1, top + 1),
            radius,
            ((225, 50, 60), (250, 190, 20), (30, 130, 240))[int(chance[8] * 3)],
            -1,
        )
        cv2.putText(
            canvas, str(rng.integers(10)), (right - radius // 2 - 2, top + radius // 2 + 1), 0, radius / 22, (255,) * 3
        )
    if chance[6] < 0.15:
        canvas = jpeg(canvas, rng)
    elif chance[6] < 0.3:  # Not on the pixel grid.
        canvas = cv2.GaussianBlur(canvas, (3, 3), 0.4 + 0.3 * chance[7])
    slack = 0.35 + 0.025 * max(width, height)
    return icon_crop(canvas, np.array([left - 0.4, top - 0.4, right + 0.4, bottom + 0.4]) + rng.normal(0, slack, 4))


def _surround(
    canvas: np.ndarray, box: tuple[int, int, int, int], ground: np.ndarray, ink: np.ndarray, rng: np.random.Generator
) -> None:
    """A pressed or round button under the icon, or a neighbour close beside it."""
    left, top, right, bottom = box
    gap, kind = int(rng.integers(1, 5)), rng.random()
    if kind < 0.35:
        canvas[:] = ground + (ink - ground) * rng.uniform(0.1, 0.5)
        canvas[max(top - gap - 1, 0) : bottom + gap + 1, max(left - gap - 1, 0) : right + gap + 1] = ground
    elif kind < 0.55:
        canvas[:] = rng.choice([255, 240, 40])
        radius = round(0.62 * max(right - left, bottom - top)) + gap
        cv2.circle(canvas, ((left + right) // 2, (top + bottom) // 2), radius, ground.tolist(), -1)
    else:
        x = rng.choice([max(left - gap - 1, 0), right + gap])
        canvas[top + rng.integers(-2, 4) : bottom, x : x + rng.integers(1, 3)] = ink


def not_an_icon(rng: np.random.Generator) -> Pixels:
    """What a detector mistakes for an icon: scraps of words, corners of borders and blotches of photographs."""
    ground, ink = colours(rng)
    canvas, kind = np.full((48, 48, 3), ground, np.uint8), rng.random()
    x, y = rng.integers(0, 40, 2).tolist()
    if kind < 0.4:
        for line in range(y % 14, 60, 14):
            letters = re.sub("[x-z]", " ", "".join(map(chr, rng.integers(97, 123, 12))))
            cv2.putText(canvas, letters, (-x // 4, line), 0, 0.42, ink.tolist(), 1, cv2.LINE_AA)
    elif kind < 0.7:
        cv2.rectangle(canvas, (x, y), (99, 99), ink.tolist(), int(rng.choice([1, 1, 2, -1])))
        canvas = np.ascontiguousarray(np.rot90(canvas, rng.integers(4)))
    else:
        blotches = ground + rng.normal(0, 45, (*rng.integers(2, 14, 2), 1))
        canvas = cv2.resize(blotches.clip(0, 255).astype(np.uint8), (48, 48), interpolation=cv2.INTER_CUBIC)
    side = rng.uniform(14, 30)
    return icon_crop(canvas, (8, 8, 8 + side, 8 + side))

"""Modal dialogs, known by the scrim that takes the light or the contrast out of all that lies behind them."""

from itertools import compress
from typing import NamedTuple

import numpy as np

from pointat.core.arrays import Floats, Mask, Pixels, floats
from pointat.core.boxes import as_boxes, bounds, centres, grown, held, holds, pair_gaps, sizes
from pointat.core.scene import Scene
from pointat.perception.paints import paints_of, rims
from pointat.perception.structure.ruling import Ruling

# Shares of the dialog's own brightness and contrast that are left behind it.
_DIMMED, _FAINTLY_DIMMED, _FADED = 0.8, 0.93, 0.62
_LIGHT = 170
_LARGEST, _STRAYS, _MANY = 40, 0.06, 8
_CONTROLS = ("button", "input", "dropdown")


class Modal(NamedTuple):
    box: Floats
    covered: Mask
    """For each element."""


def modal_of(pixels: Pixels, scene: Scene, ruling: Ruling, surfaces: Floats) -> Modal | None:
    """`surfaces` are the rectangles that may be the dialog."""
    scrims = _ScrimFinder(pixels, scene, ruling)
    areas = sizes(surfaces).prod(axis=1)
    fit = (areas < 0.92 * scene.width * scene.height) & (sizes(surfaces) > 3 * scene.line_height).all(axis=1)
    largest = surfaces[fit][np.argsort(-areas[fit], kind="stable")[:_LARGEST]]
    # The body of a dialog passes where its title is pale, so the whole is tried first.
    return next(filter(None, map(scrims.behind, largest)), None)


class _ScrimFinder:
    def __init__(self, pixels: Pixels, scene: Scene, ruling: Ruling) -> None:
        self._pixels, self._scene, self._ruling, self._line = pixels, scene, ruling, scene.line_height
        self._size = np.array([scene.width, scene.height], np.float32)
        painted = [each for each in scene.elements if each.paint]
        # Blurred words pass for thin pictures.
        blurs = [each for each in scene.elements if not each.paint and each.box.height < 1.5 * self._line]
        known = held(as_boxes(each.box for each in painted), as_boxes(each.box for each in blurs))
        blurs = list(compress(blurs, ~known))
        shown, self._boxes = painted + blurs, as_boxes(each.box for each in painted + blurs)
        thin = self._boxes[len(painted) :]
        looks = [
            *(each.paint for each in painted if each.paint),
            *paints_of(pixels, thin, thin, np.zeros(len(thin), bool)),
        ]
        paints = np.array([(each.ink, each.ground) for each in looks]).reshape(-1, 2, 3)
        self._ink, self._ground = paints.max(axis=2).T
        self._light = np.maximum(self._ink, self._ground)
        self._contrast = np.abs(paints[:, 0] - paints[:, 1]).mean(axis=1)
        self._is_control = np.array([each.role in _CONTROLS for each in shown], bool)

    def behind(self, box: Floats) -> Modal | None:
        inside = holds(box[None], self._boxes)[0]
        if not inside.any() or inside.all():
            return None
        light, contrast = self._light[inside].max(), self._contrast[inside].max()
        margins = floats([-0.4, 2.5]) * self._line
        paper, page = rims(self._pixels, grown(box[None], margins, margins)).max(axis=1)
        on_light = np.median(self._ground[inside]) > _LIGHT or paper > _LIGHT
        tests = (
            (self._light > _DIMMED * light, self._is_dimmed, on_light),
            (self._light > _DIMMED * light, self._is_dimmed_in_the_dark, not on_light and page < paper),
            (self._contrast > _FADED * contrast, self._is_faded, contrast > 110),
            (self._light > _FAINTLY_DIMMED * light, self._is_faintly_dimmed, on_light and page < paper),
        )
        for lit, is_scrim, possible in tests:
            scrim = self._scrim(box, self._boxes[lit & ~inside]) if possible else None
            if scrim is not None:
                veiled = holds(scrim[None], self._boxes)[0] & ~inside
                if veiled.any() and not self._has_its_like_inside(box, inside, lit) and is_scrim(box, veiled):
                    within = holds(np.stack([scrim, box]), self._scene.boxes)
                    return Modal(box, within[0] & ~within[1])
        return None

    def _has_its_like_inside(self, box: Floats, inside: Mask, lit: Mask) -> bool:
        """Whether it is a part of the page with the dialog in it, and not the dialog."""
        if not (inside & lit).any():
            return True
        core = grown(bounds(self._boxes[inside & lit])[None], 3 * self._line, 3 * self._line)
        return bool((inside & ~holds(core, self._boxes)[0]).sum() > max(0.5 * inside.sum(), 3))

    def _scrim(self, box: Floats, lit: Floats) -> Floats | None:
        """The area round a box with next to nothing lit in it. A browser's or a system's bars may lie beyond."""
        scrim = np.concatenate([[0, 0], self._size]).astype(np.float32)
        for axis, rules in ((1, self._ruling.across), (0, self._ruling.down)):
            edges = centres(rules[sizes(rules)[:, 1 - axis] > 0.6 * self._size[1 - axis]])[:, axis]
            places = centres(lit[holds(scrim[None], lit)[0]])[:, axis]
            before, after = places[places < box[axis]], places[places > box[axis + 2]]
            starts = edges[(edges > before.max(initial=0)) & (edges <= box[axis] + 2)] if len(before) else edges[:0]
            ends = (
                edges[(edges < after.min(initial=np.inf)) & (edges >= box[axis + 2] - 2)] if len(after) else edges[:0]
            )
            scrim[axis] = starts.min() if len(starts) else 0
            scrim[axis + 2] = ends.max() if len(ends) else self._size[axis]
        within = holds(np.stack([scrim, box]), self._boxes)
        # A pointer, a toast or a blurred headline may stand out all the same.
        behind = (within[0] & ~within[1]).sum()
        clear = holds(scrim[None], lit).sum() <= max(_STRAYS * behind, behind >= _MANY)
        return scrim if clear and (sizes(scrim[None])[0] > self._size * (0.85, 0.68)).all() else None

    def _is_dimmed(self, box: Floats, veiled: Mask) -> bool:
        """Nobody prints dark on dim by choice. Light on dark is a dark page, unless it has faded too."""
        dark_on_dim = (self._ink[veiled] < self._ground[veiled]).mean() >= 0.5
        return bool(dark_on_dim and (self._is_placed(box) or self._is_docked(box) or self._hides_something(box)))

    def _is_dimmed_in_the_dark(self, box: Floats, veiled: Mask) -> bool:
        """A thin scrim changes a dark page little. But its controls are all duller than one in its very middle."""
        is_middle = abs(box[1] + box[3] - self._size[1]) < 0.08 * self._size[1] and self._is_placed(box)
        asks = self._is_control[holds(box[None], self._boxes)[0]].any()
        return bool(is_middle and asks and self._is_control[veiled].any())

    def _is_faded(self, box: Floats, veiled: Mask) -> bool:
        """A page's own small print is pale too, but it is a line or two and no control."""
        spread = np.ptp(centres(self._boxes[veiled])[:, 1]) > 3 * self._line
        telling = self._is_control[veiled].any() or self._hides_something(box)
        if self._is_placed(box):
            return bool(telling or (spread and veiled.sum() >= 4))
        small = sizes(box[None]).prod() < 0.55 * self._size.prod()
        return bool(small and spread and telling and veiled.sum() >= 5 and self._is_docked(box))

    def _is_faintly_dimmed(self, box: Floats, veiled: Mask) -> bool:
        """It could be a card on a grey page, but for what it hides, or the black border of a browser's own dialog."""
        insets = np.arange(-3, 4, dtype=np.float32)
        bordered = rims(self._pixels, grown(box[None], insets, insets).reshape(-1, 4)).max(axis=1).min() < 60
        return self._is_placed(box) and bool(bordered or self._hides_something(box))

    def _is_placed(self, box: Floats) -> bool:
        """Whether it floats in the middle, from left to right."""
        left, top, right, _ = (box - np.concatenate([[0, 0], self._size])) * (1, 1, -1, -1)
        return bool(min(left, top, right) > 0.4 * self._line and abs(left - right) < 0.08 * self._size[0] + self._line)

    def _is_docked(self, box: Floats) -> bool:
        """Whether it is a drawer or a sheet."""
        left, _, right, bottom = np.abs(box - np.concatenate([[0, 0], self._size])) < 1.5 * self._line
        tall = box[3] - box[1] > 0.7 * self._size[1]
        return bool(
            (left != right and tall) or (left and right and box[1] > 0.1 * self._size[1] and (bottom or not tall))
        )

    def _hides_something(self, box: Floats) -> bool:
        """Whether words or rules of the page run in under it."""
        things = np.vstack([self._boxes, *self._ruling])
        across, down = pair_gaps(box, things)
        outside = ~holds(grown(box[None], 0.6 * self._line, 0.6 * self._line), things)[0]
        touching = ((np.abs(across) < 4) & (down < -0.5) & (sizes(things)[:, 0] > 3)) | (
            (np.abs(down) < 4) & (across < -0.5) & (sizes(things)[:, 1] > 2 * self._line)
        )
        return bool((outside & touching).any())

"""Looking at a screenshot once, and keeping all that ranking will want to know."""

import re
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from pointat.core.arrays import Floats, Mask, Pixels
from pointat.core.boxes import grown, held, holding, overlapping, sizes
from pointat.core.memo import Memo, pixels_key
from pointat.core.scene import Scene
from pointat.perception.crops import LINE_MARGIN
from pointat.perception.detector import ATOMS, FRAMES, WINDOW_JOBS, Detector, Parts
from pointat.perception.elements import elements_of
from pointat.perception.frames import mended
from pointat.perception.icons import NO_ICON, Glyphs, IconEncoder
from pointat.perception.labels import link_labels
from pointat.perception.links import inline_links
from pointat.perception.paragraphs import wrapped
from pointat.perception.pieces import assemble, linked
from pointat.perception.reader import Line, Reader
from pointat.perception.scale import estimate_scale
from pointat.perception.structure.tree import structured

SCREENS_KEPT = 4
# The detector is at ease up to this scale. Denser screens are shrunk to `_WORKING_SCALE` for it.
_NATIVE_SCALE, _WORKING_SCALE = 1.5, 1.15
_MARK_SHAPES = {"checkbox": ("square", "checkbox"), "radio": ("circle", "radio button")}
_ARROWS = ("chevron down",)
_WINDOW_CONCEPTS = ("close", "minimise", "maximise")
"""The icon network's names for `WINDOW_JOBS`."""
_IDEOGRAPH = re.compile("[\u3400-\u9fff]")
_SMALLEST_LINE, _CHEAP_AREA, _CLOSEST = 11.5, 1_200_000, 1.5
_SURE_SWATCH, _LARGEST_LINE = 0.9, 64
_TINY_AREA, _TINY_ZOOMS = 60_000, (1.5, 1.25, 1.0)


class Proposals(NamedTuple):
    scale: float
    atoms: Parts
    frames: Parts
    lines: dict[int, Line]
    """By atom."""

    @property
    def line(self) -> float:
        """The usual height of a line of text."""
        heights = _text_heights(self.atoms)
        return float(np.median(heights)) if len(heights) >= 3 else 15 * self.scale


class Perceiver:
    """The last few screens are known by their pixels, so all who share a Perceiver share one look at each."""

    def __init__(self, threads: int | None, device: str = "cpu") -> None:
        self.detect, self.read = Detector(threads, device), Reader(threads, device)
        self.encode = IconEncoder(threads, device)
        self._marks = {kind: [self.encode.names.index(name) for name in names] for kind, names in _MARK_SHAPES.items()}
        self._arrows = [self.encode.names.index(name) for name in _ARROWS]
        self._window_controls = np.array([self.encode.names.index(name) for name in _WINDOW_CONCEPTS])
        self._recent = Memo(lambda screens: map(self._perceive, screens), pixels_key, SCREENS_KEPT)

    def __call__(self, pixels: Pixels) -> Scene:
        return self._recent([pixels])[0]

    def _perceive(self, pixels: Pixels) -> Scene:
        scale, atoms, frames, lines = look = self.look(pixels)
        line = look.line

        # A bold B or an x is a letter and an icon at once, so a doubtful or a small atom is read both ways.
        width, height = sizes(atoms.boxes).T
        read = {at: each for at, each in lines.items() if each.certainty > 0.5 or _is_unread(atoms, at, each, line)}
        digits = np.array([at in read and read[at].text.isdigit() for at in range(len(width))], bool)
        lettered = (atoms.kinds[:, 0] > 0.5) & (width < 1.6 * height) & ~digits
        drawn = atoms.kinds[:, ATOMS.index("icon")] + atoms.kinds[:, ATOMS.index("swatch")] > 0.15
        pictures = np.flatnonzero(drawn | lettered)
        glyphs = self.encode(pixels, atoms.boxes[pictures])

        latin = not any(len(each.text) > 1 and _IDEOGRAPH.search(each.text) for each in read.values())
        wordless = np.array([_is_wordless(lines.get(at), latin) for at in pictures.tolist()], bool)
        # Initials on a disc are like an icon, but no icon is read without any doubt.
        plain = [at for at in pictures.tolist() if at in read and len(read[at].text) > 1 and read[at].weakest > 0.99]
        atoms.kinds[plain, 0] *= 2
        atoms.kinds[pictures] = self._reconsidered(atoms.kinds[pictures], glyphs, wordless)
        glyphs = self._named_by_place(glyphs, atoms.jobs[pictures][:, -len(WINDOW_JOBS) :])
        frames = mended(pixels, self._with_arrows(frames, atoms.boxes[pictures], glyphs), atoms)
        pieces = assemble(atoms, frames, read, {at: row for row, at in enumerate(pictures.tolist())}, line)
        links = linked(pieces, [link for at in read for link in inline_links(pixels, atoms.boxes[at], lines[at])])
        pieces = wrapped(pixels, pieces)
        link_labels(pieces, line)
        elements = elements_of(pixels, pieces + links, glyphs, self.encode.names)
        return structured(pixels, Scene(pixels.shape[1], pixels.shape[0], scale, elements, line_height=line))

    def look(self, pixels: Pixels) -> Proposals:
        """At the scale that the letters suggest, and once more if that shows it was misjudged."""
        scale = estimate_scale(pixels)
        if scale <= _NATIVE_SCALE and pixels[..., 0].size < _TINY_AREA:
            # The detector leans on a thing's surroundings. With so little of them, one look is not to be trusted.
            return max((self._read(pixels, scale, *self.detect(pixels, zoom)) for zoom in _TINY_ZOOMS), key=_clear)
        zoom = 1.0 if scale <= _NATIVE_SCALE else _WORKING_SCALE / scale
        closer = min(max((_CHEAP_AREA / pixels[..., 0].size) ** 0.5, 1), _CLOSEST)
        may_look_closer = closer > 1.35 * zoom
        smallest = _SMALLEST_LINE + 2 * (closer == _CLOSEST)  # On a small image, a second look costs little.
        atoms, frames = self.detect(pixels, zoom)
        heights = _text_heights(atoms)
        if may_look_closer and len(heights) and np.percentile(heights, 25) * zoom < smallest:
            # Large letters hid that the controls are small, or it is all small print.
            return self._read(pixels, 1.0, *_with_headlines(self.detect(pixels, closer), atoms, closer))
        look = self._read(pixels, scale, atoms, frames)
        if may_look_closer and zoom < 1 and pixels[..., 0].size < _CHEAP_AREA and _legible(look) <= 0.7 * len(heights):
            # Outlines or close-set lines passed for large letters.
            again = self._read(pixels, 1.0, *self.detect(pixels, closer))
            return again if _legible(again) > _legible(look) else look
        return look

    def _read(self, pixels: Pixels, scale: float, atoms: Parts, frames: Parts) -> Proposals:
        texts = np.flatnonzero((atoms.kinds.argmax(axis=1) == 0) | (atoms.kinds[:, 0] > 0.1))
        lines = self.read(pixels, _clear_of_icons(atoms)[texts])
        return Proposals(scale, atoms, frames, dict(zip(texts.tolist(), lines, strict=True)))

    def _with_arrows(self, frames: Parts, icons: Floats, glyphs: Glyphs) -> Parts:
        """A button that ends in an arrow down is likely to be a drop-down."""
        ends, kinds = frames.boxes.copy(), frames.kinds.copy()
        ends[:, 0] = ends[:, 2] - sizes(ends)[:, 1]
        arrows = (glyphs.chances * np.isin(glyphs.guesses, self._arrows)).sum(axis=1)
        frame, icon = holding(ends, icons)
        is_wide = sizes(frames.boxes)[frame, 0] > 2.5 * sizes(frames.boxes)[frame, 1]
        kinds[frame, FRAMES.index("dropdown")] *= 1 + 8 * arrows[icon] * is_wide
        return replace(frames, kinds=kinds / kinds.sum(axis=1, keepdims=True))

    def _named_by_place(self, glyphs: Glyphs, jobs: Floats) -> Glyphs:
        """A window's controls may be three dots, or a dash and a square. Only where they stand says what they do."""
        sure = jobs.max(axis=1) * (jobs.max(axis=1) > 0.5)
        return glyphs.with_guess(self._window_controls[jobs.argmax(axis=1)], 0.9 * sure)

    def _reconsidered(self, kinds: Floats, glyphs: Glyphs, wordless: Mask) -> Floats:
        """The detector's guesses, with what the reader and the icon encoder made of each atom."""
        # What cannot be read, and looks like an icon, is one.
        moved = kinds[:, 0] * wordless * (1 - (glyphs.chances * (glyphs.guesses == NO_ICON)).sum(axis=1)) * 0.9
        kinds[:, 0] -= moved
        kinds[:, ATOMS.index("icon")] += moved
        # A swatch is only a colour, so an icon taken for one would lose its name.
        doubted = kinds[:, ATOMS.index("swatch")] * (kinds[:, ATOMS.index("swatch")] < _SURE_SWATCH)
        kinds[:, ATOMS.index("swatch")] -= doubted
        kinds[:, ATOMS.index("icon")] += doubted
        # A bare square or ring is likely to be a checkbox or a radio button.
        for kind, concepts in self._marks.items():
            kinds[:, ATOMS.index(kind)] *= 1 + 8 * (glyphs.chances * np.isin(glyphs.guesses, concepts)).sum(axis=1)
        return np.asarray(kinds / kinds.sum(axis=1, keepdims=True), np.float32)


def _text_heights(atoms: Parts) -> Floats:
    return sizes(atoms.boxes)[atoms.kinds[:, 0] > 0.5, 1]


def _legible(look: Proposals) -> int:
    return sum(line.certainty > 0.9 and any(map(str.isalnum, line.text)) for line in look.lines.values())


def _clear(look: Proposals) -> float:
    """About how many letters and digits were read without doubt."""
    return sum(sum(map(str.isalnum, line.text)) for line in look.lines.values() if line.certainty > 0.9)


def _is_unread(atoms: Parts, at: int, line: Line, usual: float) -> bool:
    """The end of a rule is too thin to be writing."""
    return not line.legible and atoms.kinds[at].argmax() == 0 and atoms.boxes[at, 3] - atoms.boxes[at, 1] > usual / 2


def _with_headlines(close: tuple[Parts, Parts], far: Parts, zoom: float) -> tuple[Parts, Parts]:
    """Close up, a headline is larger than any text that the detector knows. It is kept as it was seen from afar."""
    headlines = far[(far.kinds[:, 0] > 0.5) & (sizes(far.boxes)[:, 1] * zoom > _LARGEST_LINE)]
    atoms, frames = (each[~held(grown(headlines.boxes, 12, 0), each.boxes)] for each in close)
    return atoms + headlines, frames


def _is_wordless(line: Line | None, latin: bool) -> bool:
    """Many icons are like some Chinese character, so among Latin words a lone one is none."""
    if line is None or not line.text or (latin and _IDEOGRAPH.fullmatch(line.text)):
        return True
    return line.legible and line.certainty < (0.75 if len(line.text) == 1 else 0.5)


def _clear_of_icons(atoms: Parts) -> Floats:
    """The boxes, with each line's ends drawn back from an icon that touches it and would be read as a letter."""
    boxes, is_text = atoms.boxes.copy(), atoms.kinds.argmax(axis=1) == 0
    lines, others = np.flatnonzero(is_text), atoms.boxes[~is_text]
    heights = sizes(boxes[lines])[:, 1]
    for row, column in zip(
        *overlapping(grown(boxes[lines], LINE_MARGIN * heights, -0.4 * heights), others), strict=True
    ):
        line, icon, margin = boxes[lines[row]], others[column], LINE_MARGIN * heights[row]
        if icon[0] < line[0] + 2 * margin and icon[2] + 3 * margin < line[2]:
            line[0] = max(line[0], icon[2] + margin)
        elif icon[2] > line[2] - 2 * margin and icon[0] - 3 * margin > line[0]:
            line[2] = min(line[2], icon[0] - margin)
    return boxes

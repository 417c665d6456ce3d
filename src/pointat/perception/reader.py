"""Reading lines of text: a small network for nearly all of them, and RapidOCR's recogniser for those it doubts."""

import importlib.util
import threading
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from pointat.core.arrays import Floats, Indices, Pixels
from pointat.perception.crops import LINE_HEIGHT, LINE_MARGIN, cut, line_crop
from pointat.runtime.models import Network, model_file

FOREIGN = "\ufffd"
"""What the small reader writes for a character outside its alphabet."""

# Wider than the network can see, so that a line reads the same beside any other.
_GAP = 24
_STRIP_WIDTH = 8192
_DOUBT, _LETTER_DOUBT = 0.8, 0.55
# Only these are narrow enough to stand twice within three frames. Any other is one letter, read twice.
_NARROW = list("ilIjtfr.,'!|/-")
# A second reading costs as much as a hundred first ones, so each screen has a budget, in line heights of width.
_DOUBT_BUDGET, _FOREIGN_BUDGET = 12.0, 900.0
_RECOGNISER, _RECOGNISER_HEIGHT = "PP-OCRv6_rec_small.onnx", 48


class Line(NamedTuple):
    text: str
    certainty: float
    weakest: float = 1.0
    """The certainty of its least certain character."""
    spaces: Floats = np.zeros(0, np.float32)
    """The x of the space after each word, where that is known."""


class Reader:
    def __init__(self, threads: int | None) -> None:
        self._network = Network(model_file("reader.onnx"), threads)
        self._alphabet = np.array(["", *self._network.metadata["alphabet"]])
        self._threads = threads
        self._recogniser: _Recogniser | None = None
        self._lock = threading.Lock()

    def __call__(self, pixels: Pixels, boxes: Floats) -> list[Line]:
        """The text in each box."""
        crops = [line_crop(pixels, box) for box in boxes.tolist()]
        strips = np.cumsum([crop.shape[1] + _GAP for crop in crops]) // _STRIP_WIDTH
        members = [np.flatnonzero(strips == strip) for strip in np.unique(strips)]
        readings = [line for each in members for line in self._read_strip([crops[at] for at in each], boxes[each])]
        for at in _doubted(readings, boxes):
            second = self._second_reader()(pixels, boxes[at].tolist())
            if FOREIGN in readings[at].text or second.certainty > max(readings[at].certainty, 0.9):
                readings[at] = second
        return [line._replace(text=" ".join(line.text.replace(FOREIGN, "").split())) for line in readings]

    def _read_strip(self, crops: list[Pixels], boxes: Floats) -> Iterator[Line]:
        """Lines joined end to end need one call and no padding."""
        gap = np.zeros((LINE_HEIGHT, _GAP // 2), np.uint8)
        codes, certainty = self._network(ink=np.hstack([piece for crop in crops for piece in (gap, crop, gap)]))
        frames = _spoken(codes)
        stutters = (np.diff(codes[frames], prepend=0) == 0) & (np.diff(frames, prepend=0) < 3)
        frames = frames[~stutters | np.isin(self._alphabet[codes[frames]], _NARROW)]
        peaks = np.maximum.reduceat(certainty * (codes > 0), frames) if len(frames) else certainty[:0]
        chars, columns = self._alphabet[codes[frames]], 2 * frames + 1
        starts = np.cumsum([0] + [crop.shape[1] + _GAP for crop in crops])
        spans = pairwise(np.searchsorted(columns, starts).tolist())
        for crop, box, start, (first, end) in zip(crops, boxes.tolist(), starts[:-1], spans, strict=True):
            if first == end:
                yield Line("", 0)
                continue
            margin, sure = LINE_MARGIN * (box[3] - box[1]), peaks[first:end]
            word_ends = np.flatnonzero((chars[first : end - 1] != " ") & (chars[first + 1 : end] == " "))
            shares = (columns[first + 1 + word_ends] - start - _GAP // 2) / crop.shape[1]
            spaces = box[0] - margin + shares * (box[2] - box[0] + 2 * margin)
            yield Line("".join(chars[first:end]), sure.mean(), sure.min(), spaces)

    def _second_reader(self) -> "_Recogniser":
        with self._lock:
            self._recogniser = self._recogniser or _Recogniser(self._threads)
            return self._recogniser


def _spoken(codes: Indices) -> Indices:
    """The frames at which CTC emits a character."""
    return np.flatnonzero((codes > 0) & (np.diff(codes, prepend=0) != 0))


def _doubted(readings: list[Line], boxes: Floats) -> list[int]:
    """The lines to read again: foreign ones, shortest first as labels are short, then the least certain."""
    widths = (boxes[:, 2] - boxes[:, 0]) / (boxes[:, 3] - boxes[:, 1])
    foreign = [at for at in np.argsort(widths, kind="stable").tolist() if FOREIGN in readings[at].text]
    unsure = [
        at
        for at, (text, certainty, weakest, _) in enumerate(readings)
        if (certainty < _DOUBT or weakest < _LETTER_DOUBT) and len(text) > 2 and FOREIGN not in text
    ]
    unsure.sort(key=lambda at: readings[at].certainty)
    chosen = []
    for lines, budget in ((foreign, _FOREIGN_BUDGET), (unsure, _DOUBT_BUDGET)):
        for at in lines:
            if widths[at] <= budget:
                budget -= widths[at]
                chosen.append(at)
    return chosen


class _Recogniser:
    """The model inside RapidOCR's package, run directly: importing RapidOCR takes longer than a whole find."""

    def __init__(self, threads: int | None) -> None:
        package = importlib.util.find_spec("rapidocr")
        folder = Path(package.origin).parent if package and package.origin else Path("rapidocr")
        self._network = Network(model_file(_RECOGNISER, folder / "models"), threads)
        self._alphabet = np.array(["", *self._network.metadata["character"].splitlines(), " "])

    def __call__(self, pixels: Pixels, box: list[float]) -> Line:
        left, top, right, bottom = box
        margin = 0.15 * (bottom - top)
        patch = cut(pixels, left - margin, top - margin, right + margin, bottom + margin)
        width = max(8 * round(_RECOGNISER_HEIGHT * patch.shape[1] / patch.shape[0] / 8), 32)
        bgr = cv2.resize(patch, (width, _RECOGNISER_HEIGHT))[..., ::-1]
        ((chances,),) = self._network(x=bgr.transpose(2, 0, 1)[None].astype(np.float32) / 127.5 - 1)
        codes = chances.argmax(axis=1)
        frames = _spoken(codes)
        certainty = float(chances[frames, codes[frames]].mean()) if len(frames) else 0.0
        return Line("".join(self._alphabet[codes[frames]]), certainty)

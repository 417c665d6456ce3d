"""Reading lines of text: a small network for nearly all of them, and RapidOCR's recogniser for those it doubts."""

import importlib.util
import threading
from pathlib import Path

import cv2
import numpy as np

from pointat.core.arrays import Floats, Indices, Pixels
from pointat.perception.crops import LINE_HEIGHT, cut, line_crop
from pointat.runtime.models import Network, model_file

FOREIGN = "\ufffd"
"""What the small reader writes for a character outside its alphabet."""

# Wider than the network can see, so that a line reads the same beside any other.
_GAP = 24
_STRIP_WIDTH = 8192
_DOUBT = 0.8
# A second reading costs as much as a hundred first ones, so each screen has a budget, in line heights of width.
_DOUBT_BUDGET, _FOREIGN_BUDGET = 12.0, 900.0
_RECOGNISER, _RECOGNISER_HEIGHT = "PP-OCRv6_rec_small.onnx", 48


class Reader:
    def __init__(self, threads: int | None) -> None:
        self._network = Network(model_file("reader.onnx"), threads)
        self._alphabet = np.array(["", *self._network.metadata["alphabet"]])
        self._threads = threads
        self._recogniser: _Recogniser | None = None
        self._lock = threading.Lock()

    def __call__(self, pixels: Pixels, boxes: Floats) -> tuple[list[str], Floats]:
        """The text in each box, and how sure of it the reader is."""
        crops = [line_crop(pixels, box) for box in boxes.tolist()]
        strips = np.cumsum([crop.shape[1] + _GAP for crop in crops]) // _STRIP_WIDTH
        readings = [
            reading
            for strip in np.unique(strips)
            for reading in self._read_strip([crops[at] for at in np.flatnonzero(strips == strip)])
        ]
        for at in _doubted(readings, boxes):
            text, certainty = self._second_reader()(pixels, boxes[at].tolist())
            if FOREIGN in readings[at][0] or certainty > max(readings[at][1], 0.9):
                readings[at] = text, certainty
        texts = [" ".join(text.replace(FOREIGN, "").split()) for text, _ in readings]
        return texts, np.array([certainty for _, certainty in readings], np.float32)

    def _read_strip(self, crops: list[Pixels]) -> list[tuple[str, float]]:
        """Lines joined end to end need one call and no padding."""
        gap = np.zeros((LINE_HEIGHT, _GAP // 2), np.uint8)
        codes, certainty = self._network(ink=np.hstack([piece for crop in crops for piece in (gap, crop, gap)]))
        frames = _spoken(codes)
        ends = np.searchsorted(frames, np.cumsum([(crop.shape[1] + _GAP) // 2 for crop in crops[:-1]]))
        peaks = np.maximum.reduceat(certainty * (codes > 0), frames) if len(frames) else certainty[:0]
        lines = zip(np.split(self._alphabet[codes[frames]], ends), np.split(peaks, ends), strict=True)
        return [("".join(chars), float(sure.mean()) if len(sure) else 0.0) for chars, sure in lines]

    def _second_reader(self) -> "_Recogniser":
        with self._lock:
            self._recogniser = self._recogniser or _Recogniser(self._threads)
            return self._recogniser


def _spoken(codes: Indices) -> Indices:
    """The frames at which CTC emits a character."""
    return np.flatnonzero((codes > 0) & (np.diff(codes, prepend=0) != 0))


def _doubted(readings: list[tuple[str, float]], boxes: Floats) -> list[int]:
    """The lines to read again: foreign ones, shortest first as labels are short, then the least certain."""
    widths = (boxes[:, 2] - boxes[:, 0]) / (boxes[:, 3] - boxes[:, 1])
    foreign = [at for at in np.argsort(widths, kind="stable").tolist() if FOREIGN in readings[at][0]]
    unsure = [at for at, (text, sure) in enumerate(readings) if sure < _DOUBT and len(text) > 2 and FOREIGN not in text]
    unsure.sort(key=lambda at: readings[at][1])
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

    def __call__(self, pixels: Pixels, box: list[float]) -> tuple[str, float]:
        left, top, right, bottom = box
        margin = 0.15 * (bottom - top)
        patch = cut(pixels, left - margin, top - margin, right + margin, bottom + margin)
        width = max(8 * round(_RECOGNISER_HEIGHT * patch.shape[1] / patch.shape[0] / 8), 32)
        bgr = cv2.resize(patch, (width, _RECOGNISER_HEIGHT))[..., ::-1]
        ((chances,),) = self._network(x=bgr.transpose(2, 0, 1)[None].astype(np.float32) / 127.5 - 1)
        codes = chances.argmax(axis=1)
        frames = _spoken(codes)
        certainty = float(chances[frames, codes[frames]].mean()) if len(frames) else 0.0
        return "".join(self._alphabet[codes[frames]]), certainty

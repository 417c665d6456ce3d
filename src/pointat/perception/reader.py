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
from pointat.core.memo import Memo, pixels_key
from pointat.perception.crops import LINE_HEIGHT, LINE_MARGIN, cut, line_ink, line_patch
from pointat.runtime.models import Network, model_file

FOREIGN = "\ufffd"
"""What the small reader writes for a character outside its alphabet."""

# Wider than the network can see, so that a line reads the same beside any other.
_GAP = 24
_STRIP_WIDTH, _REMEMBERED = 8192, 2048
_DOUBT, _LETTER_DOUBT, _SHAKY = 0.8, 0.7, 0.9
# Only these are narrow enough to stand twice within three frames. Any other is one letter, read twice.
_NARROW = list("ilIjtfr.,'!|/-")
# A second reading costs as much as a hundred first ones, so each screen has a budget, in line heights of width.
_DOUBT_BUDGET, _FOREIGN_BUDGET = 10.0, 900.0
_ANOTHER_SCRIPT = 4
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
        self._read = Memo(self._read_anew, pixels_key, _REMEMBERED)
        self._reread = Memo(lambda patches: map(self._second_reader(), patches), pixels_key, _REMEMBERED)

    def __call__(self, pixels: Pixels, boxes: Floats) -> list[Line]:
        """The text in each box."""
        readings = self._read([line_patch(pixels, box) for box in boxes.tolist()])
        readings = [_placed(line, box) for line, box in zip(readings, boxes.tolist(), strict=True)]
        doubted = _doubted(readings, boxes)
        seconds = self._reread([_wider_patch(pixels, box) for box in boxes[doubted].tolist()])
        for at, second in zip(doubted, seconds, strict=True):
            if FOREIGN in readings[at].text or second.certainty > max(readings[at].certainty, 0.9):
                readings[at] = second
        return [line._replace(text=" ".join(line.text.replace(FOREIGN, "").split())) for line in readings]

    def _read_anew(self, patches: list[Pixels]) -> list[Line]:
        crops = [line_ink(patch) for patch in patches]
        lines = list(self._read_crops(crops))
        # Most slips come of where a letter falls between the network's columns, so a stretched look mends them.
        shaky = [at for at, line in enumerate(lines) if line.weakest < _SHAKY and FOREIGN not in line.text]
        stretched = [np.asarray(cv2.resize(crops[at], (crops[at].shape[1] + 4, LINE_HEIGHT)), np.uint8) for at in shaky]
        for at, again in zip(shaky, self._read_crops(stretched), strict=True):
            if again.text and again.weakest > lines[at].weakest:
                lines[at] = again
        return lines

    def _read_crops(self, crops: list[Pixels]) -> Iterator[Line]:
        strips = np.cumsum([crop.shape[1] + _GAP for crop in crops]) // _STRIP_WIDTH
        for strip in np.unique(strips):
            yield from self._read_strip([crops[at] for at in np.flatnonzero(strips == strip)])

    def _read_strip(self, crops: list[Pixels]) -> Iterator[Line]:
        """Lines joined end to end need one call and no padding. Their spaces come as shares of the crop's width."""
        gap = np.zeros((LINE_HEIGHT, _GAP // 2), np.uint8)
        codes, certainty = self._network(ink=np.hstack([piece for crop in crops for piece in (gap, crop, gap)]))
        frames = _spoken(codes)
        stutters = (np.diff(codes[frames], prepend=0) == 0) & (np.diff(frames, prepend=0) < 3)
        frames = frames[~stutters | np.isin(self._alphabet[codes[frames]], _NARROW)]
        peaks = np.maximum.reduceat(certainty * (codes > 0), frames) if len(frames) else certainty[:0]
        # Doubt about a blank that lies among blanks is a letter that was nearly read.
        blanks = np.where(np.convolve(codes, np.ones(3), "same") == 0, certainty, 1)
        chars, columns = self._alphabet[codes[frames]], 2 * frames + 1
        starts = np.cumsum([0] + [crop.shape[1] + _GAP for crop in crops])
        spans = pairwise(np.searchsorted(columns, starts).tolist())
        for crop, start, (first, end) in zip(crops, starts[:-1], spans, strict=True):
            # The network is always in two minds about a space in the margin, which is no reason to doubt the line.
            inked = first + np.flatnonzero(chars[first:end] != " ")
            if not len(inked):
                yield Line("", 0)
                continue
            first, end = inked[0], inked[-1] + 1
            sure = peaks[first:end]
            word_ends = np.flatnonzero((chars[first : end - 1] != " ") & (chars[first + 1 : end] == " "))
            shares = (columns[first + 1 + word_ends] - start - _GAP // 2) / crop.shape[1]
            weakest = min(sure.min(), blanks[start // 2 : (start + crop.shape[1] + _GAP) // 2].min())
            yield Line("".join(chars[first:end]), sure.mean(), weakest, shares)

    def _second_reader(self) -> "_Recogniser":
        with self._lock:
            self._recogniser = self._recogniser or _Recogniser(self._threads)
            return self._recogniser


def _placed(line: Line, box: list[float]) -> Line:
    left, top, right, bottom = box
    margin = LINE_MARGIN * (bottom - top)
    return line._replace(spaces=left - margin + line.spaces * (right - left + 2 * margin))


def _wider_patch(pixels: Pixels, box: list[float]) -> Pixels:
    left, top, right, bottom = box
    margin = 0.15 * (bottom - top)
    return cut(pixels, left - margin, top - margin, right + margin, bottom + margin)


def _spoken(codes: Indices) -> Indices:
    """The frames at which CTC emits a character."""
    return np.flatnonzero((codes > 0) & (np.diff(codes, prepend=0) != 0))


def _is_doubtful(line: Line) -> bool:
    return (line.certainty < _DOUBT or line.weakest < _LETTER_DOUBT) and len(line.text) > 2


def _doubted(readings: list[Line], boxes: Floats) -> list[int]:
    """The lines to read again: foreign ones and doubtful ones, shortest first as labels are short."""
    widths = (boxes[:, 2] - boxes[:, 0]) / (boxes[:, 3] - boxes[:, 1])
    order = np.argsort(widths, kind="stable").tolist()
    foreign = [at for at in order if FOREIGN in readings[at].text]
    sure = [at for at in foreign if readings[at].certainty > _DOUBT]
    # Unless the screen is in another script, a doubtful foreign letter is most often an icon.
    foreign = foreign if sum(readings[at].text.count(FOREIGN) for at in sure) >= _ANOTHER_SCRIPT else sure
    taken = set(foreign)
    unsure = [at for at in order if _is_doubtful(readings[at]) and at not in taken]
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

    def __call__(self, patch: Pixels) -> Line:
        width = max(8 * round(_RECOGNISER_HEIGHT * patch.shape[1] / patch.shape[0] / 8), 32)
        bgr = cv2.resize(patch, (width, _RECOGNISER_HEIGHT))[..., ::-1]
        ((chances,),) = self._network(x=bgr.transpose(2, 0, 1)[None].astype(np.float32) / 127.5 - 1)
        codes = chances.argmax(axis=1)
        frames = _spoken(codes)
        certainty = float(chances[frames, codes[frames]].mean()) if len(frames) else 0.0
        return Line("".join(self._alphabet[codes[frames]]), certainty)

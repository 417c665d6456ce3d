"""The small reader, which takes a screen's lines joined end to end: one call, and no padding."""

from collections.abc import Iterator, Sequence

import numpy as np

from pointat.core.arrays import Pixels, floats
from pointat.perception.crops import LINE_HEIGHT
from pointat.perception.reader.ctc import Look
from pointat.perception.reader.line import Line
from pointat.runtime.models import Network, model_file

_FRAME, _STRIP_WIDTH = 2, 8192
# A line owns the frames up to `_OVERHANG` past its ends, and a frame sees `_SIGHT` each way. With both between them, no
# line sees another or the strip's end, so it reads the same to the last bit in any company.
_OVERHANG, _SIGHT = 4, 24
_GAP = _OVERHANG + _SIGHT
# Only these are narrow enough to stand twice within three frames. Any other is one letter, read twice.
_NARROW = "ilIjtfr.,'!|/-ιויןا"


class StripReader:
    def __init__(self, name: str, threads: int | None, device: str = "cpu") -> None:
        self._network = Network(model_file(name), threads, device)
        self.letters = np.array(["", *self._network.metadata["alphabet"]])

    def __call__(self, crops: Sequence[Pixels]) -> Iterator[Look]:
        gap = np.zeros((LINE_HEIGHT, _GAP), np.uint8)
        strips = np.cumsum([crop.shape[1] + _GAP for crop in crops]) // _STRIP_WIDTH
        for strip in np.unique(strips):
            members = [crops[at] for at in np.flatnonzero(strips == strip).tolist()]
            (chances,) = self._network(ink=np.hstack([gap, *(piece for crop in members for piece in (crop, gap))]))
            start = _GAP
            for crop in members:
                end = start + crop.shape[1]
                yield Look(self.letters, chances[(start - _OVERHANG) // _FRAME : (end + _OVERHANG) // _FRAME])
                start = end + _GAP


def line_of(look: Look) -> Line:
    """Its spaces come as shares of the crop's width."""
    codes, certainties = look.chances.argmax(axis=1).tolist(), look.chances.max(axis=1).tolist()
    chars, frames, peaks, blank, last = list[str](), list[int](), list[float](), 1.0, (0, 0)
    for frame, (before, code, after) in enumerate(zip([0, *codes], codes, [*codes[1:], 0], strict=False)):
        if not (before or code or after):
            # Doubt about a blank that lies among blanks is a letter that was nearly read.
            blank = min(blank, certainties[frame])
        if code and code != before:
            char = str(look.letters[code])
            if code != last[0] or frame - last[1] >= 3 or char in _NARROW:
                chars.append(char)
                frames.append(frame)
                peaks.append(0)
            last = code, frame
        if code:
            peaks[-1] = max(peaks[-1], certainties[frame])
    # The network is always in two minds about a space in the margin, which is no reason to doubt the line.
    text = "".join(chars)
    start, end = len(text) - len(text.lstrip(" ")), len(text.rstrip(" "))
    if not end:
        return Line("", 0)
    spaces = np.array([frames[at] for at in range(start, end) if text[at] == " " != text[at - 1]])
    shares = floats((_FRAME * spaces + 1 - _OVERHANG) / (_FRAME * len(codes) - 2 * _OVERHANG))
    return Line(" ".join(text.split()), sum(peaks[start:end]) / (end - start), min(*peaks[start:end], blank), shares)

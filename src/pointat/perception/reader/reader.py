"""A small network reads nearly all lines, a second those in other alphabets, and the recogniser what they doubt."""

import math
import re
import threading
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import cache, partial

import cv2
import numpy as np

from pointat.core.arrays import Floats, Pixels
from pointat.core.geometry import Box
from pointat.core.memo import Memo, pixels_key
from pointat.perception.crops import LINE_HEIGHT, LINE_MARGIN, cut, line_crop, line_ink, line_patch
from pointat.perception.reader.ctc import Look
from pointat.perception.reader.ends import line_in, whole_line
from pointat.perception.reader.line import UNREAD, Line
from pointat.perception.reader.recogniser import Recogniser
from pointat.perception.reader.scripts import FOREIGN, as_typed, in_one_script
from pointat.perception.reader.strips import StripReader, line_of
from pointat.perception.reader.transcript import TYPOGRAPHY, Scrutiny, Transcript, scrutinised

_REMEMBERED, _TRANSCRIBED = 2048, 256
_DOUBT, _LETTER_DOUBT, _SHAKY, _SETTLED = 0.8, 0.7, 0.9, 0.95
# A second reading costs as much as a hundred first ones, so each screen has a budget, in line heights of width.
_DOUBT_BUDGET, _FOREIGN_BUDGET = 10.0, 900.0
_ANOTHER_SCRIPT = 4
_HOPELESS = 0.75
# In line heights. Anything narrower may be icons.
_ICONS_WIDTH, _LETTER_WIDTH = 3.3, 1.0
_PROBES = 4
# The small reader may spell a script that it has never seen with capitals amid its words, or digits by accents.
# A capital that is only a larger small letter is no sign of that. The recogniser knows half of Greek.
_STRAY_SIGN, _GREEK = re.compile("[a-z](?![CIOSUVWZ])[A-Z]|[0-9][ß-öø-ÿ]|[ß-öø-ÿ][0-9]"), re.compile("[Α-ω].*[Α-ω]")
# A careful reading's looks: how much wider each is drawn, and by what share of its height its box is grown.
_VIEWS = ((1.0, 0.0), (1.1, 0.04), (1.04, -0.02))
_RECOGNISER_VOTES = 4


class Reader:
    def __init__(self, threads: int | None, device: str = "cpu") -> None:
        self._small = StripReader("reader.onnx", threads, device)
        self._scripts = cache(partial(StripReader, "scripts.onnx", threads, device))
        self._recogniser = cache(partial(Recogniser, threads, device))
        self._lock = threading.Lock()
        self._first = Memo(self._first_readings, pixels_key, _REMEMBERED)
        self._abroad = Memo(self._foreign_readings, pixels_key, _REMEMBERED)
        self._second = Memo(self._second_readings, pixels_key, _REMEMBERED)
        self._careful = Memo(lambda patches: map(self._scrutiny, patches), pixels_key, _TRANSCRIBED)

    def __call__(self, pixels: Pixels, boxes: Floats) -> list[Line]:
        """The text in each box."""
        patches = [line_patch(pixels, box) for box in boxes.tolist()]
        lines = self._first(patches)
        widths = (boxes[:, 2] - boxes[:, 0]) / (boxes[:, 3] - boxes[:, 1])
        foreign = _foreign(lines)
        spelled = self._in_other_alphabets(patches, lines, widths)
        lines = [
            _placed(spelled.get(at, line), box)
            for at, (line, box) in enumerate(zip(lines, boxes.tolist(), strict=True))
        ]
        unsure = [at for at, line in enumerate(lines) if _is_doubtful(line) and at not in foreign and at not in spelled]
        doubted = _within(_FOREIGN_BUDGET, foreign - spelled.keys(), widths) + _within(_DOUBT_BUDGET, unsure, widths)
        seconds = self._second([_wider_patch(pixels, box) for box in boxes[doubted].tolist()])
        for at, second in zip(doubted, seconds, strict=True):
            lines[at] = _settled(lines[at], second)
        # A few icons in a row pass for a short foreign word, so that counts only beside a longer one.
        abroad = any(widths[at] > _ICONS_WIDTH for at in foreign)
        written = [
            width > _ICONS_WIDTH or (abroad and at in foreign) or at in spelled for at, width in enumerate(widths)
        ]
        return [_judged(line, is_writing) for line, is_writing in zip(lines, written, strict=True)]

    def reread(self, pixels: Pixels, lines: Sequence[Box]) -> Transcript:
        """A careful reading of some lines, each given by its own box, whatever it costs."""
        return Transcript(self._careful([whole_line(pixels, box) for box in lines]))

    def _in_other_alphabets(self, patches: list[Pixels], lines: list[Line], widths: Floats) -> dict[int, Line]:
        """The worst of the lines are tried first. Once one is surely in another alphabet, any may be."""

        def better(chosen: Iterable[int]) -> dict[int, Line]:
            rows = list(chosen)
            readings = zip(rows, self._abroad([patches[at] for at in rows]), strict=True)
            return {at: line for at, line in readings if _is_better_abroad(lines[at], line)}

        suspects = [at for at, line in enumerate(lines) if _may_be_abroad(line) and widths[at] > _LETTER_WIDTH]
        suspects.sort(key=lambda at: (lines[at].certainty - 1) * min(float(widths[at]), _ICONS_WIDTH))
        if not any(map(_is_surely_abroad, better(suspects[:_PROBES]).values())):
            return {}
        return better(at for at, line in enumerate(lines) if line.weakest < _SHAKY or _may_be_abroad(line))

    def _first_readings(self, patches: list[Pixels]) -> list[Line]:
        return _readings(self._small, patches)

    def _foreign_readings(self, patches: list[Pixels]) -> list[Line]:
        return [line._replace(text=as_typed(line.text)) for line in _readings(self._other_scripts, patches)]

    def _other_scripts(self, crops: Sequence[Pixels]) -> Iterator[Look]:
        with self._lock:
            read = self._scripts()
        return map(in_one_script, read(crops))

    def _second_readings(self, patches: list[Pixels]) -> Iterator[Line]:
        # What one reader doubted is never clear.
        return (Line(look.text, look.certainty, weakest=_SHAKY) for look in map(self._recognise, patches))

    def _scrutiny(self, patch: Pixels) -> Scrutiny:
        left, top, right, bottom = line_in(patch)
        crops = []
        for stretch, growth in _VIEWS:
            crop = line_crop(patch, (left, top - growth * (bottom - top), right, bottom + growth * (bottom - top)))
            crops.append(_stretched(crop, 4 * round(stretch * crop.shape[1] / 4)))
        looks = [look.trimmed() for look in self._small(crops)]
        latin = min(map(line_of, looks), key=lambda line: line.weakest)
        if _may_be_abroad(latin):
            abroad = scrutinised([look.trimmed() for look in self._other_scripts(crops)])
            line = Line(as_typed(abroad.text), max(look.certainty for look in abroad.looks))
            if _is_better_abroad(latin, line) and _is_surely_abroad(line):
                return abroad._replace(text=line.text, is_drawn=True)
        second = self._recognise(_wider_patch(patch, [left, top, right, bottom]))
        if _GREEK.search(second.text):
            return Scrutiny([second], UNREAD, legible=False)
        plain = second.spelled([letter.translate(TYPOGRAPHY) for letter in second.letters.tolist()])
        if set(plain.text) - set(self._small.letters) and second.certainty > _DOUBT:
            # The small reader has no say on letters that it does not know.
            return scrutinised([second] * (len(looks) + _RECOGNISER_VOTES))
        return scrutinised(looks + [plain] * _RECOGNISER_VOTES)

    def _recognise(self, patch: Pixels) -> Look:
        with self._lock:
            recognise = self._recogniser()
        return recognise(patch)


def _readings(read: Callable[[Sequence[Pixels]], Iterator[Look]], patches: list[Pixels]) -> list[Line]:
    crops = [line_ink(patch) for patch in patches]
    lines = [line_of(look) for look in read(crops)]
    # Most slips come of where a letter falls between the network's columns, so a closer look mends them.
    shaky = [at for at, line in enumerate(lines) if line.weakest < _SETTLED and UNREAD not in line.text]
    stretched = [_stretched(crops[at][1:-1], 4 * math.ceil(1.05 * crops[at].shape[1] / 4)) for at in shaky]
    for at, again in zip(shaky, map(line_of, read(stretched)), strict=True):
        if again.text and again.weakest > lines[at].weakest:
            lines[at] = again
    return lines


def _may_be_abroad(line: Line) -> bool:
    return UNREAD in line.text or line.weakest < _LETTER_DOUBT or _STRAY_SIGN.search(line.text) is not None


def _is_better_abroad(latin: Line, abroad: Line) -> bool:
    is_garbled = UNREAD in latin.text or _STRAY_SIGN.search(latin.text)
    is_surer = abroad.certainty > max(_HOPELESS, 0 if is_garbled else latin.certainty)
    return is_surer and UNREAD not in abroad.text and FOREIGN.search(abroad.text) is not None


def _is_surely_abroad(line: Line) -> bool:
    """An icon or a smudge is like some letter or other."""
    letters = sum(map(str.isalpha, line.text))
    return line.certainty > _SHAKY and letters > 1 and 2 * len(FOREIGN.findall(line.text)) >= letters


def _stretched(crop: Pixels, width: int) -> Pixels:
    return np.asarray(cv2.resize(crop, (width, LINE_HEIGHT)), np.uint8)


def _placed(line: Line, box: list[float]) -> Line:
    left, top, right, bottom = box
    margin = LINE_MARGIN * (bottom - top)
    return line._replace(spaces=left - margin + line.spaces * (right - left + 2 * margin))


def _wider_patch(pixels: Pixels, box: list[float]) -> Pixels:
    left, top, right, bottom = box
    margin = 0.15 * (bottom - top)
    return cut(pixels, left - margin, top - margin, right + margin, bottom + margin)


def _is_doubtful(line: Line) -> bool:
    return (line.certainty < _DOUBT or line.weakest < _LETTER_DOUBT) and len(line.text) > 2


def _foreign(lines: list[Line]) -> set[int]:
    foreign = {at for at, line in enumerate(lines) if UNREAD in line.text}
    sure = {at for at in foreign if lines[at].certainty > _DOUBT}
    # Unless the screen is in another script, a doubtful foreign letter is most often an icon.
    return foreign if sum(lines[at].text.count(UNREAD) for at in sure) >= _ANOTHER_SCRIPT else sure


def _within(budget: float, wanted: Collection[int], widths: Floats) -> list[int]:
    """Shortest first, as labels are short."""
    ordered = sorted(wanted, key=lambda at: (widths[at], at))
    return ordered[: np.searchsorted(widths[ordered].cumsum(), budget, "right")]


def _settled(first: Line, second: Line) -> Line:
    # The recogniser passes over the letters of a script that it does not know.
    if 2 * len(second.text) < len(first.text) or _GREEK.search(second.text):
        return first._replace(legible=False)
    needed = _LETTER_DOUBT if UNREAD in first.text else max(first.certainty, 0.9)
    return second if second.certainty > needed else first


def _judged(line: Line, is_writing: bool) -> Line:
    if not is_writing or not line.text:
        return line._replace(text=" ".join(line.text.replace(UNREAD, "").split()), legible=True)
    garbled = line.weakest < _LETTER_DOUBT and _STRAY_SIGN.search(line.text)
    if garbled or not line.legible or line.certainty < _HOPELESS:
        return Line(UNREAD, 0, 0, legible=False)
    return line._replace(legible=UNREAD not in line.text)

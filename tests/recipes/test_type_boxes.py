import numpy as np
import pytest

from pointat import Box
from pointat.core.screenshot import load_screenshot
from recipes.captures.ink import Ink
from recipes.captures.screens import Line
from recipes.captures.type_boxes import type_boxes

WORDS = ["Edit", "Copy", "name", "page", "Settings", "1,250"]


def test_words_on_one_baseline_get_one_height_whatever_their_letters(shoot):
    shot = shoot(" ".join(f'<span id=w{at} style="margin: 9px">{word}</span>' for at, word in enumerate(WORDS)))
    ink = Ink(load_screenshot(shot.png), 1)
    lines = [Line(word, ink.tightened(box)) for word, box in zip(WORDS, shot.boxes.values(), strict=True)]

    _, tops, _, bottoms = np.transpose(type_boxes(lines))

    assert np.ptp([line.box.height for line in lines]) >= 4
    assert np.ptp(tops) < 1.5
    assert bottoms - tops == pytest.approx(1.1 * 14, abs=1.5)


def test_a_heading_keeps_its_own_size():
    lines = [Line("Edit", Box(0, 20 * at, 25, 20 * at + 10)) for at in range(3)] + [Line("Edit", Box(0, 90, 50, 110))]

    *_, usual, heading = (bottom - top for _, top, _, bottom in type_boxes(lines))

    assert heading == pytest.approx(2 * usual, rel=0.05)

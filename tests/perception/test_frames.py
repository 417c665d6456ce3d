"""The next frame reuses earlier work, and must come out as a first look would."""

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pointat import Finder
from pointat.core.screenshot import load_screenshot
from pointat.perception.detector import Detector
from pointat.runtime import stages
from pointat.runtime.models import Network

SIZE = 416, 1120
changes = st.lists(st.tuples(st.integers(0, SIZE[0] - 1), st.integers(0, SIZE[1] - 1), st.integers(1, 70)), max_size=3)


@pytest.fixture(scope="module")
def pixels(invoices):
    return load_screenshot(invoices)


@pytest.fixture(scope="module")
def watcher():
    return Detector(1)


@settings(max_examples=12)
@given(changes)
def test_the_detectors_maps_are_those_of_a_first_look(pixels, watcher, changes):
    frame = pixels[: SIZE[0], : SIZE[1]].copy()
    watcher._maps(frame)
    for top, left, side in changes:
        frame[top : top + side, left : left + side] ^= 0xFF

    for kept, fresh in zip(watcher._maps(frame), Detector(1)._maps(frame), strict=True):
        np.testing.assert_array_equal(kept, fresh)


def test_tiles_leave_no_seam(pixels, monkeypatch):
    whole = Detector(1)._maps(pixels)
    monkeypatch.setattr(stages, "_TILE", 13)

    for tiled, expected in zip(Detector(1)._maps(pixels), whole, strict=True):
        np.testing.assert_array_equal(tiled, expected)


def test_a_small_change_is_read_alone_and_answered_as_by_a_new_finder(pixels, monkeypatch):
    finder, fed, run = Finder(), [], Network.__call__
    frame = cv2.putText(pixels.copy(), "Refund", (700, 110), cv2.FONT_HERSHEY_SIMPLEX, 0.55, (0, 0, 0), 1, cv2.LINE_AA)
    asked = ["Refund", "print", "delete in the row of Invoice 42"]
    expected = [Finder().parse(frame), *(Finder().find(frame, words) for words in asked)]
    monkeypatch.setattr(Network, "__call__", lambda self, **inputs: fed.append(inputs) or run(self, **inputs))

    def work(image):
        fed.clear()
        finder.parse(image)
        return np.array([sum(each[name].size for each in fed if name in each) for name in ("pixels", "ink", "planes")])

    first, second = work(pixels), work(frame)

    assert (second < first / 4).all()
    assert [finder.parse(frame), *(finder.find(frame, words) for words in asked)] == expected
    assert expected[1].candidates[0].text == "Refund"

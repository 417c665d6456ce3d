import itertools
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pointat import Box
from pointat.core.screenshot import load_screenshot
from pointat.perception.detector import Detector
from pointat.perception.reader import UNREAD, Reader, reader
from pointat.perception.reader.ctc import Jury, Look

PAIRS = [
    ("a.smith@example.org", "b.smith@example.org"),
    ("Maria", "Mario"),
    ("Jon", "Jan"),
    ("$100.00", "-$100.00"),
    ("$45", "€45"),
    ("75", ".75"),
    ("+10", "-10"),
    ("2026-03-04", "2026-04-03"),
    ("1041", "1047"),
    ("Payment successful", "Payment unsuccessful"),
    ("加入购物车", "加入购物袋"),
]
FONTS = ["13px 'Liberation Sans'", "bold 16px 'DejaVu Sans'", "14px 'Liberation Mono'"]


@pytest.fixture(scope="module")
def read():
    return Reader(1)


@pytest.fixture(scope="module")
def draw(shoot):
    """The pixels of some lines, and the box of each."""

    def drawn(lines, font=FONTS[0], **options):
        marked = (line if "id=" in line else f"<span id=@>{line}</span>" for line in lines)
        body = "".join(
            f"<div style='height: 26px'>{line.replace('id=@', f'id={at}')}</div>" for at, line in enumerate(marked)
        )
        shot = shoot(f'<div style="font: {font}">{body}</div>', size=(500, 660), **options)
        return load_screenshot(shot.png), list(shot.boxes.values())

    return drawn


@pytest.fixture(scope="module")
def lines(invoices):
    """Real lines, and the same at half size, where many are shaky enough for anything to tip them."""
    pixels = load_screenshot(invoices)
    atoms, _ = Detector(1)(pixels, 1)
    return pixels[::2, ::2].copy(), atoms.boxes[atoms.kinds[:, 0] > 0.5] / 2


@settings(max_examples=15)
@given(data=st.data())
def test_a_line_reads_the_same_after_and_beside_any_others(lines, data):
    pixels, boxes = lines
    some = st.lists(st.integers(0, len(boxes) - 1), min_size=1, max_size=30)
    before, together = data.draw(some), data.draw(some)
    used, fresh = Reader(1), Reader(1)

    # Which lines a screen's budget pays for does depend on the screen.
    with patch.multiple(reader, _DOUBT_BUDGET=0, _FOREIGN_BUDGET=0, _PROBES=0):
        used(pixels, boxes[before])
        in_company = used(pixels, boxes[together])
        alone = [fresh(pixels, boxes[[at]])[0] for at in together]

    assert [line[:3] for line in in_company] == [line[:3] for line in alone]


@given(
    chances=st.lists(st.lists(st.floats(0.05, 1), min_size=3, max_size=3), min_size=1, max_size=5),
    text=st.text("ab", max_size=3),
)
def test_a_likelihood_is_the_sum_over_every_path_that_spells_the_text(chances, text):
    letters, chances = ["", "a", "b"], np.array(chances) / np.sum(chances, axis=1, keepdims=True)
    paths = itertools.product(range(3), repeat=len(chances))
    spelling = [path for path in paths if "".join(letters[code] for code, _ in itertools.groupby(path)) == text]

    likelihood = Jury([[Look(np.array(letters), chances)]]).likelihood(text)

    expected = sum(chances[range(len(chances)), path].prod() for path in spelling)
    assert np.exp(likelihood) == pytest.approx(expected, abs=2e-3)


@pytest.mark.parametrize(("font", "dark"), [(FONTS[0], False), (FONTS[1], True), (FONTS[2], False)])
def test_each_of_a_minimal_pair_is_read_and_refuses_the_other(read, draw, font, dark):
    pairs = [*PAIRS, *(pair[::-1] for pair in PAIRS)]
    pixels, boxes = draw([shown for shown, _ in pairs], font, dark=dark)

    for (shown, twin), box in zip(pairs, boxes, strict=True):
        transcript = read.reread(pixels, [box])
        assert (transcript.text, transcript.allows(shown), transcript.allows(twin)) == (shown, True, False)


def test_l_and_capital_i_are_one_only_where_the_font_draws_them_alike(read, draw):
    for font, alike in [(FONTS[0], True), ("16px 'Liberation Mono'", False)]:
        pixels, boxes = draw(["Ian Lee"], font)
        transcript = read.reread(pixels, boxes)

        assert transcript.allows("Ian Lee")
        assert transcript.allows("lan Lee") == alike


def test_case_spacing_and_typography_are_forgiven(read, draw):
    pixels, boxes = draw(["Don’t deleteEntry – now"])
    transcript = read.reread(pixels, boxes)

    assert transcript.allows(" DON'T  deleteentry -\nnow ")
    assert transcript.allows("Don’t deleteEntry – now", match_case=True)
    assert not transcript.allows("Don't deleteentry - NOW", match_case=True)
    assert not any(map(transcript.allows, ["Don't deletentry - now", "Don't deleteEntry", "", "x" * 100_000]))


def test_lines_are_joined_by_a_space_or_broken_within_a_word(read, draw):
    pixels, boxes = draw(["See example.org/", "orders for more"])
    transcript = read.reread(pixels, boxes)

    assert transcript.text == "See example.org/ orders for more"
    assert transcript.allows("See example.org/orders for more")
    assert not transcript.allows("orders for more See example.org/")


def test_marks_beyond_the_box_are_read_but_not_neighbours_or_borders(read, draw):
    expected = {
        "-<span id=@>$100.00</span>": "-$100.00",
        ".<span id=@>75</span>": ".75",
        "(<span id=@>42</span>)": "(42)",
        "<span id=@>It was sent</span>.": "It was sent.",
        "Total <span id=@>42</span> items": "42",
        "<span style='border: 1px solid; padding: 3px 2px'><span id=@>42</span></span>": "42",
        "<span style='border-right: 1px solid; padding: 1px'><span id=@>typed</span></span>": "typed",
    }
    pixels, boxes = draw(expected)

    assert [read.reread(pixels, [box]).text for box in boxes] == list(expected.values())


def test_no_lines_and_blank_pixels_say_nothing(read):
    blank = np.full((40, 60, 3), 255, np.uint8)

    for boxes in ([], [Box(0, 0, 60, 40)], [Box(59, 39, 60, 40)]):
        transcript = read.reread(blank, boxes)
        assert (transcript.text, transcript.legible, transcript.allows("OK")) == ("", True, False)


def test_an_unknown_script_is_not_passed_off_as_latin(read, draw):
    pixels, boxes = draw(["თქვენი შეკვეთა მიღებულია", "Ձեր պատվերն ընդունված է", "Order placed"])

    lines = read(pixels, np.array(boxes, np.float32))
    transcripts = [read.reread(pixels, [box]) for box in boxes]

    for reading in (lines, transcripts):
        assert [(UNREAD in each.text, each.legible) for each in reading] == [(True, False)] * 2 + [(False, True)]
    assert not transcripts[0].allows(UNREAD)


def test_lines_past_the_budget_stay_in_the_scene_as_unread(finder, shoot, monkeypatch):
    monkeypatch.setattr(reader, "_FOREIGN_BUDGET", 6)

    scene = finder.parse(shoot('<div style="font-size: 16px"><p>加入购物车<p>您的订单已经成功提交</div>').png)

    assert [element.text.replace(UNREAD, "") for element in scene.elements] == ["加入购物车", ""]

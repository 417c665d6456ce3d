import json
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from pointat import InputError
from pointat.training.data import drawn, grouped, read_examples


def row(words="<image>\nArchive this note", answer="pyautogui.click(x=0.825, y=0.11)", image="notes/1.png", **turn):
    return {
        "image": image,
        "conversations": [{"from": "human", "value": words}, {"from": "gpt", "value": answer, **turn}],
    }


@pytest.fixture
def read(tmp_path):
    """Reads rows in GUI-Actor's format, about a screenshot of 200 by 100."""
    (tmp_path / "pictures/notes").mkdir(parents=True)
    Image.new("RGB", (200, 100)).save(tmp_path / "pictures/notes/1.png")

    def run(*rows, strategy="all", text=None):
        (tmp_path / "rows.json").write_text(text or json.dumps(rows), encoding="utf-8", newline="")
        listing = f"datasets:\n- json_path: rows.json\n  images_folder: pictures\n  sampling_strategy: {strategy}\n"
        (tmp_path / "data.yaml").write_text(listing)
        return [(each.instruction, *each.boxes) for each in read_examples(tmp_path / "data.yaml")]

    return run


@pytest.mark.parametrize(
    ("turn", "boxes"),
    [
        ({"bbox_gt": [0.8, 0.09, 0.85, 0.13]}, [(160, 9, 170, 13)]),
        ({"bbox_gt": [[0, 0, 0.1, 0.1], [0.9, 0.9, 1.02, 1]]}, [(0, 0, 20, 10), (180, 90, 200, 100)]),
        ({}, [(165, 11, 166, 12)]),
        ({"bbox_gt": [0.8, 0.1, 0.8, 0.1]}, [(165, 11, 166, 12)]),
        ({"answer": "pyautogui.click(x=1, y=0)"}, [(199, 0, 200, 1)]),
        ({"answer": "drag(from_coord=[0.1, 0.2], to_coord=[0.9, 0.9])", "bbox_gt": [0, 0, 1, 1]}, [(20, 20, 21, 21)]),
    ],
)
def test_a_turn_is_labelled_by_its_box_or_else_its_point(read, turn, boxes):
    assert read(row(**turn)) == [("Archive this note", *boxes)]


def test_each_grounded_turn_is_a_sample_of_its_own(read):
    talk = row("first", image=["notes/1.png"])
    talk["conversations"].insert(0, {"from": "system", "value": "You are an agent."})
    for other in (row("think", recipient="all"), row("type", "pyautogui.write('a')"), row("second")):
        talk["conversations"] += other["conversations"]

    assert [sample[0] for sample in read(talk)] == ["first", "second"]


def test_json_lines_as_windows_saves_them_read_the_same(read):
    rows = row("one"), row("two")

    assert read(text="\ufeff" + "\r\n\r\n".join(map(json.dumps, rows)) + "\r\n") == read(*rows)


@pytest.mark.parametrize(
    ("strategy", "names"), [("first:2", "ab"), ("end:1", "e"), ("end:50%", "cde"), ("first:9", "abcde")]
)
def test_sampling_strategies(read, strategy, names):
    assert "".join(sample[0] for sample in read(*map(row, "abcde"), strategy=strategy)) == names


def test_a_random_draw_is_the_same_each_time(read):
    first, second = (read(*map(row, "abcdefgh"), strategy="random:3") for _ in range(2))

    assert first == second and len(first) == 3


@pytest.mark.parametrize(
    ("bad", "message"),
    [
        (row(bbox_gt=[160, 9, 170, 13]), "as fractions of the image"),
        (row(bbox_gt=[0.8, 0.1, 0.05, 0.04]), "left, top, right, bottom"),
        (row(bbox_gt="0,0,1,1"), "bbox_gt"),
        (row(answer="pyautogui.click(x=165, y=11)"), "x=165, y=11 must be in fractions"),
        (row(image="notes/2.png"), "2.png' is missing"),
        (row(image=["notes/1.png"] * 2), "exactly one image"),
        (row("<image>"), "no instruction"),
        (row("x" * 501), "the limit is 500"),
        ({"image": "notes/1.png"}, "conversations"),
    ],
)
def test_a_bad_row_is_named(read, bad, message):
    with pytest.raises(InputError, match=f"rows.json'?, item 2.*{message}"):
        read(row(), bad)


def test_a_torn_line_and_an_unknown_strategy_are_named(read):
    with pytest.raises(InputError, match="line 3: not valid JSON"):
        read(text=json.dumps(row()) + '\n\n{"image": ')
    with pytest.raises(InputError, match=r"dataset 1.*not 'some'"):
        read(row(), strategy="some")


@given(st.integers(1, 4), st.integers(1, 40), st.integers(0, 9))
def test_every_epoch_shows_each_sample_once_wherever_it_is_cut(taught, most, cut, seed):
    groups = grouped(taught, most)

    two_epochs = drawn(groups, seed, 0, 2 * len(groups))

    assert max(len(group.samples) for group in groups) <= most
    assert Counter(sample for group in two_epochs[: len(groups)] for sample in group.samples) == Counter(taught)
    assert two_epochs[: len(groups)] != two_epochs[len(groups) :]
    assert drawn(groups, seed, cut, 3)[: len(two_epochs[cut : cut + 3])] == two_epochs[cut : cut + 3]

from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pointat import Box, InputError
from pointat.evaluation import Journal

RUN = {"profile": "fast", "threshold": None}


def recorded(path, predictions):
    list(Journal(path, RUN).recording(predictions))
    return path.read_bytes()


@settings(max_examples=40)
@given(st.floats(0, 1))
def test_a_file_cut_at_any_byte_keeps_its_whole_answers_and_takes_the_rest(tmp_path_factory, predictions, share):
    path = tmp_path_factory.mktemp("run") / "answers.jsonl"
    whole = recorded(path, predictions)
    path.write_bytes(kept := whole[: round(share * len(whole))])

    journal = Journal(path, RUN)
    waiting = [each for each in predictions if each.sample not in journal]
    list(journal.recording(waiting))

    assert len(waiting) == len(predictions) - max(kept.count(b"\n") - 1, 0)
    assert [Journal(path, RUN)[each.sample] for each in predictions] == predictions


def test_an_edited_sample_is_asked_again_and_a_moved_one_is_not(tmp_path, predictions, samples):
    recorded(tmp_path / "answers.jsonl", predictions)
    journal, sample = Journal(tmp_path / "answers.jsonl", RUN), samples[0]
    (tmp_path / "moved.png").write_bytes(sample.image.read_bytes())
    (tmp_path / "edited.png").write_bytes(sample.image.read_bytes() + b"\0")

    assert replace(sample, image=tmp_path / "moved.png", id="new", kind="new") in journal
    for change in ({"image": tmp_path / "edited.png"}, {"instruction": "pink"}, {"bbox": Box(0, 0, 5, 5)}):
        assert replace(sample, **change) not in journal


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda data: data.replace(b'"fast"', b'"paper"'), 'profile was "paper", and is now "fast"'),
        (lambda data: data.replace(b'"version": 1', b'"version": 2'), "upgrade pointat"),
        (lambda data: data.replace(b'"status"', b'"state"', 1), "line 2"),
        (lambda data: b'{"image": "a.png"}\n', "not a file of answers"),
        (lambda data: b"notes with no line end", "not a file of answers"),
    ],
)
def test_another_file_is_refused_and_left_as_it_is(tmp_path, predictions, spoil, message):
    path = tmp_path / "answers.jsonl"
    path.write_bytes(spoiled := spoil(recorded(path, predictions)))

    with pytest.raises(InputError, match=message):
        Journal(path, RUN)
    assert path.read_bytes() == spoiled

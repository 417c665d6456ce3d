import json
from dataclasses import replace

import pytest

from pointat.core.errors import InputError
from pointat.evaluation import predict


def test_each_answer_has_one_outcome(predictions):
    assert {each.sample.id: each.outcome for each in predictions} == {
        "right": "right",
        "right-by-also": "right",
        "wrong-click": "wrong_click",
        "ambiguous": "withheld",
        "unsure": "withheld",
        "unproposed": "misranked",
        "no-candidate": "misranked",
        "rejected": "rejected",
        "false-hit": "false_hit",
    }


def test_samples_are_grouped_by_screen(predictions):
    assert [(each.sample.image.stem, each.first_on_screen) for each in predictions] == [
        ("patches", True),
        *[("patches", False)] * 7,
        ("blank", True),
    ]


def test_a_target_is_proposed_when_it_holds_the_centre_of_an_element(predictions):
    unproposed = [each.sample.id for each in predictions if each.sample.present and not each.proposed]

    assert unproposed == ["unproposed", "no-candidate"]


def test_the_threshold_reaches_the_finder(finder, samples):
    unsure = [sample for sample in samples if sample.id == "unsure"]

    assert [each.outcome for each in predict(finder, unsure, threshold=0.5)] == ["right"]


def test_an_instruction_that_the_finder_refuses_is_named(finder, samples):
    with pytest.raises(InputError, match="sample 'right': 'loud' is not a colour"):
        list(predict(finder, [replace(samples[0], instruction="loud")]))


def test_a_prediction_as_json_has_the_question_the_truth_and_the_answer(predictions):
    row = json.loads(json.dumps(predictions[0].to_dict()))

    assert (row["instruction"], row["bbox"], row["hit"]) == ("red", [20, 40, 60, 80], True)
    assert row["result"]["point"] == [39, 59]

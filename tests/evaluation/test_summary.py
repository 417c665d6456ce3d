import json
from dataclasses import replace

from pointat.evaluation import Rate, Scores, summarise


def test_each_measure_counts_over_its_own_samples(predictions):
    summary = summarise(predictions)

    assert (summary.samples, summary.screens) == (9, 2)
    assert summary.overall == Scores(
        accuracy=Rate(4, 7),
        found_and_right=Rate(2, 7),
        precision=Rate(2, 4),
        false_hits=Rate(1, 2),
        ambiguous=Rate(1, 9),
        proposal_recall=Rate(5, 7),
    )


def test_groups_follow_the_labels_that_the_samples_have(predictions):
    by = summarise(predictions).by

    assert list(by) == ["kind"]
    assert {name: scores.accuracy for name, scores in by["kind"].items()} == {
        "(none)": Rate(0, 0),
        "hard": Rate(2, 3),
        "plain": Rate(2, 4),
    }


def test_a_subset_scores_as_its_group_does(predictions):
    hard = summarise(each for each in predictions if each.sample.kind == "hard")

    assert hard.overall == summarise(predictions).by["kind"]["hard"]


def test_the_order_of_predictions_does_not_matter(predictions):
    assert summarise(reversed(predictions)) == summarise(predictions)


def test_calibration_counts_absent_targets_and_skips_answers_with_no_candidate(predictions):
    bins = summarise(predictions).calibration.bins

    assert (sum(each.right.count for each in bins), sum(each.right.total for each in bins)) == (4, 8)


def test_first_and_later_instructions_are_timed_apart(predictions):
    summary = summarise(replace(each, seconds=0.25 if each.first_on_screen else 0.002) for each in predictions)

    assert (summary.first_latency.count, summary.first_latency.median_ms) == (2, 250)
    assert (summary.later_latency.count, summary.later_latency.max_ms) == (7, 2)


def test_nothing_to_count_is_null_in_json():
    summary = json.loads(json.dumps(summarise([]).to_dict(), allow_nan=False))

    assert summary["overall"]["precision"] == {"value": None, "interval": None, "count": 0, "total": 0}
    assert summary["calibration"] == {"expected_error": None, "bins": []}
    assert summary["latency"] == {"first": None, "later": None}

import json
from dataclasses import replace

from pointat import Box
from pointat.evaluation import Rate, Scores, summarise


def test_each_measure_counts_over_its_own_samples(predictions):
    summary = summarise(predictions)

    assert (summary.samples, summary.screens) == (9, 2)
    assert summary.overall == Scores(
        accuracy=Rate(4, 7),
        top_3=Rate(4, 7),
        iou_accuracy=Rate(4, 7),
        correct=Rate(3, 9),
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


def test_a_sample_counts_in_each_of_its_categories_and_once_overall(predictions):
    right, wrong = (each for each in predictions if each.sample.id in ("right", "wrong-click"))
    labelled = [
        replace(each, sample=replace(each.sample, categories=names))
        for each, names in ((right, ("text", "layout")), (wrong, ("layout",)))
    ]

    summary = summarise(labelled)

    assert {name: each.correct for name, each in summary.by["category"].items()} == {
        "layout": Rate(1, 2),
        "text": Rate(1, 1),
    }
    assert summary.overall.correct == Rate(1, 2)


def test_a_right_point_has_an_iou_hit_only_above_a_half(predictions):
    right = predictions[0]  # Its box is 40 px square, from (20, 40).
    wider = [replace(right, sample=replace(right.sample, bbox=Box(20, 40, edge, 80))) for edge in (99, 100)]

    scores = summarise(wider).overall

    assert wider[1].iou == 0.5
    assert (scores.accuracy, scores.iou_accuracy) == (Rate(2, 2), Rate(1, 2))


def test_top_3_looks_at_three_candidates_and_no_more(predictions):
    right = predictions[0]
    aimed = [replace(right, sample=replace(right.sample, bbox=each.box)) for each in right.result.candidates]

    assert [each.hit_in_top_3 for each in aimed] == [True, True, True, False]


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

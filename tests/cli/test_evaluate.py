import json
from pathlib import Path

import pytest


def write_samples(*rows):
    defaults = {"image": "blank.png", "instruction": "Save", "bbox": [0, 0, 9, 9]}
    Path("samples.jsonl").write_text("\n".join(json.dumps(defaults | row) for row in rows))


def test_json_has_the_scores_and_each_prediction(pointat, truth):
    run = pointat("eval", ".", "--json")
    predictions = run.json["predictions"]
    accuracy = run.json["overall"]["accuracy"]

    assert (run.status, run.err) == (0, "")
    assert [each["instruction"] for each in predictions] == list(truth)
    assert accuracy["count"] == sum(each["hit"] for each in predictions)
    assert accuracy["value"] > 0.5
    assert set(run.json["by"]) == {"kind", "wording", "platform", "set", "app"}


def test_the_tables_and_the_report_name_the_measures(pointat):
    run = pointat("eval", ".", "--report", "report.html")

    for text in (run.out, Path("report.html").read_text(encoding="utf-8")):
        assert all(words in text for words in ("Best candidate right", "relational", "p95", "calibration error"))


def test_the_threshold_reaches_the_finder(pointat):
    run = pointat("eval", ".", "--threshold", "1", "--json")

    assert (run.json["threshold"], run.json["overall"]["precision"]["total"]) == (1, 0)


def test_progress_goes_to_standard_error_on_a_terminal(pointat, monkeypatch):
    write_samples({}, {})
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm")

    run = pointat("eval", ".", "--json")

    assert "2/2" in run.err
    assert run.json["samples"] == 2


def test_app_keeps_only_the_named_apps(pointat):
    write_samples({"app": "mail"}, {"app": "maps"}, {"app": "notes"})

    assert list(pointat("eval", ".", "--app", "mail", "--app", "notes", "--json").json["by"]["app"]) == [
        "mail",
        "notes",
    ]
    assert pointat("eval", ".", "--app", "male").error.endswith("'male'; the dataset has mail, maps, notes")


def test_labels_stay_text(pointat):
    write_samples({"app": "[/red]\x1b[2J\ud800"}, {"app": "mail"})

    run = pointat("eval", ".", "--report", "report.html")

    assert run.status == 0
    assert r"[/red]\x1b[2J\ud800" in run.out


@pytest.mark.parametrize(
    ("row", "options", "message"),
    [
        ({"bbox": "top left"}, [], "line 2"),
        ({"image": "gone.png"}, [], "'gone.png' is missing"),
        ({"image": "samples.jsonl"}, [], "is not a PNG"),
        ({}, ["--report", "nowhere/report.html"], "its folder does not exist"),
        ({}, ["--report", "samples.jsonl"], "must end in .html"),
    ],
)
def test_bad_input_is_one_line_and_exit_2(pointat, row, options, message):
    write_samples({}, row)

    assert message in pointat("eval", ".", *options).error

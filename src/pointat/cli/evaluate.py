"""`pointat eval`: scores on a labelled dataset."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from rich.table import Table
from rich.text import Text

from pointat.cli.options import AsJson, Profile, Threshold
from pointat.cli.outputs import PAGE_SUFFIXES, check_outputs, save_page
from pointat.cli.terminal import console, counted, print_json, printable, table
from pointat.core.errors import InputError
from pointat.datasets import Sample, read_dataset

if TYPE_CHECKING:
    from pointat.evaluation import Prediction, Rate, Scores, Summary


def evaluate(
    dataset: Annotated[
        Path, typer.Argument(metavar="DATASET", help="A folder with a samples.jsonl, or a folder of such folders.")
    ],
    as_json: AsJson = False,
    report: Annotated[
        Path | None, typer.Option(metavar="FILE.html", help="Write a page that shows each miss on its screenshot.")
    ] = None,
    profile: Profile = "fast",
    threshold: Threshold = None,
    apps: Annotated[
        list[str] | None, typer.Option("--app", metavar="NAME", help="Score only this app. May be repeated.")
    ] = None,
) -> None:
    """Score a profile on labelled screenshots."""
    samples = read_dataset(dataset)
    if report is not None:
        check_outputs([report], PAGE_SUFFIXES, inputs={sample.image for sample in samples})
    if apps:
        samples = _only_apps(samples, apps)

    from pointat.evaluation import predict, render_report, summarise
    from pointat.finder import Finder

    predictions = _with_progress(predict(Finder(profile=profile), samples, threshold=threshold), len(samples))
    summary = summarise(predictions)

    # The scores go out first, so that a full disk cannot cost the run.
    if as_json:
        run = {"dataset": str(dataset), "profile": profile, "threshold": threshold}
        print_json(run | summary.to_dict() | {"predictions": [each.to_dict() for each in predictions]})
    else:
        _print_summary(dataset, summary)
    if report is not None:
        settings = {"profile": profile, "threshold": "default" if threshold is None else f"{threshold:g}"}
        save_page(render_report(predictions, title=dataset.resolve().name, settings=settings), report)


def _only_apps(samples: Sequence[Sample], apps: Sequence[str]) -> list[Sample]:
    known = sorted({sample.app for sample in samples if sample.app})
    for app in apps:
        if app not in known:
            raise InputError(f"no sample has the app {app!r}; the dataset has {', '.join(known) or 'no app labels'}")
    return [sample for sample in samples if sample.app in apps]


def _with_progress(predictions: Iterable["Prediction"], total: int) -> list["Prediction"]:
    from rich.progress import MofNCompleteColumn, Progress

    stderr = console(stderr=True)
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    finished = []
    # Redrawn between samples, as a drawing thread would show in the latencies.
    with Progress(*columns, console=stderr, auto_refresh=False, transient=True, disable=not stderr.is_terminal) as bar:
        task = bar.add_task("Evaluating", total=total)
        for prediction in predictions:
            finished.append(prediction)
            bar.update(task, advance=1, refresh=prediction.first_on_screen)
    return finished


def _print_summary(dataset: Path, summary: "Summary") -> None:
    from pointat.evaluation.summary import MEASURES

    stdout = console()
    size = f": {counted(summary.samples, 'sample')} on {counted(summary.screens, 'screen')}"
    stdout.print(Text.assemble((printable(dataset), "bold"), size), soft_wrap=True)

    overall = table("measure", "share (95% interval)", "count", numeric=["share (95% interval)", "count"])
    for name, caption in MEASURES.items():
        rate = getattr(summary.overall, name)
        overall.add_row(caption, _share_and_interval(rate), f"{rate.count}/{rate.total}")
    stdout.print("", overall)

    # A label with a single value would only repeat the overall scores.
    if breakdowns := {label: groups for label, groups in summary.by.items() if len(groups) > 1}:
        stdout.print("", _breakdown_table(breakdowns))
    stdout.print("", _latency_table(summary))
    if (error := summary.calibration.expected_error) is not None:
        stdout.print(f"\nExpected calibration error: {error:.3f}")


def _breakdown_table(breakdowns: Mapping[str, Mapping[str, "Scores"]]) -> Table:
    headers = "present", "best right", "found right", "false hits"
    breakdown = table("by", "group", *headers, numeric=headers)
    for label, groups in breakdowns.items():
        for row, (name, scores) in enumerate(groups.items()):
            breakdown.add_row(
                "" if row else label,
                printable(name),
                str(scores.accuracy.total),
                _share_and_interval(scores.accuracy),
                _share(scores.found_and_right),
                _share(scores.false_hits),
            )
        breakdown.add_section()
    return breakdown


def _latency_table(summary: "Summary") -> Table:
    headers = "median", "p95", "max", "count"
    latencies = table("latency (ms)", *headers, numeric=headers)
    for caption, latency in (("First on a screen", summary.first_latency), ("Later", summary.later_latency)):
        if latency is not None:
            times = latency.median_ms, latency.p95_ms, latency.max_ms
            latencies.add_row(caption, *(f"{each:.1f}" for each in times), str(latency.count))
    return latencies


def _share(rate: "Rate") -> str:
    return "-" if rate.value is None else f"{rate.value:.1%}"


def _share_and_interval(rate: "Rate") -> Text:
    interval = "" if rate.interval is None else "({:.0f}-{:.0f})".format(*(100 * end for end in rate.interval))
    return Text.assemble((_share(rate), "bold"), (f" {interval:>8}", "dim"))

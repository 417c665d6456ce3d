"""The paper's ablation of ACC, on `regions` from nothing. It needs the crawl in POINTAT_WORK, and resumes from WORK.

python -m benchmarks.training.ablation WORK DATASET [--labelled 0.1]
"""

from pathlib import Path

import torch
import typer

from benchmarks.apps import held_out
from benchmarks.training.common import crawled, real_screens
from benchmarks.training.trial import Trial
from pointat.datasets import some_screens
from pointat.training.data import is_labelled
from pointat.training.settings import TrainingSettings

STEPS = {1: (750, 1200), 0.1: (200, 300)}
"""For each share of the labels, of the first stage and of the decoder's warm-up."""
SECOND_STEPS, CHECKED_SCREENS = 150, 60


def trial(work: Path, real: Path, labelled: float) -> Trial:
    screens, (first, warm_up) = real_screens(real), STEPS[labelled]
    apart, common = held_out(screens), {"cache": work / "cache", "save_every": 500}
    tests = {
        "real": screens,
        "studied": [each for each in screens if each.app not in apart],
        "held out": [each for each in screens if each.app in apart],
        "crawled": crawled("test", sources=["written"]),
    }
    return Trial(
        work / f"labelled-{labelled:g}",
        crawled("training", screens),
        crawled("validation"),
        tests,
        TrainingSettings(scratch=True, steps=first, validate_every=first // 5, **common),
        TrainingSettings(
            steps=SECOND_STEPS,
            batch=6,
            rate=3e-4,
            decoder_rate=2e-4,
            ramp_start=0,
            ramp_end=SECOND_STEPS // 10,
            spa_every=3,
            labelled=labelled,
            **common,
        ),
        warm_up,
    )


def main(work: Path, real: Path, labelled: float = 1) -> None:
    torch.set_num_threads(1)
    runs = trial(work, real, labelled)
    taught = [each for each in some_screens(runs.training, CHECKED_SCREENS) if is_labelled(each, labelled)]
    unseen = {"validation": runs.validation, "real": runs.tests["real"]}
    runs.show_cycle({"training": taught} | {name: some_screens(each, CHECKED_SCREENS) for name, each in unseen.items()})

    print(f"\nbaseline: {100 * runs.run(0, {})['validation']['accuracy']:.1f}")
    sem = runs.best_of([{"sem_weight": weight, "spa_weight": 0, "ent_weight": 0} for weight in (0.3, 1, 3)])
    spa = runs.best_of([{**sem, "spa_weight": weight} for weight in (0.1, 0.3)])
    ent = runs.best_of([{**spa, "ent_weight": w, "tau": tau} for w, tau in ((0.3, 0.5), (0.3, 1.2), (0.1, 0))])
    runs.show({"baseline": {}, "sem": sem, "sem, spa": spa, "sem, spa, ent": ent})


if __name__ == "__main__":
    typer.run(main)

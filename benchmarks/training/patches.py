"""A head on a frozen SigLIP, on one-tile crops, and then ACC on that. It needs the crawl in POINTAT_WORK.

python -m benchmarks.training.patches WORK DATASET
"""

from dataclasses import replace
from pathlib import Path
from random import Random
from statistics import fmean

import torch
import typer

from benchmarks.apps import held_out
from benchmarks.paper.common import print_row, with_interval
from benchmarks.training.common import crawled, judged, real_screens
from benchmarks.training.crops import SIDE, cut
from benchmarks.training.trial import Trial
from pointat.datasets import Sample
from pointat.evaluation import Rate
from pointat.training.settings import TrainingSettings

BACKBONE = "google/siglip-base-patch16-224"
TRAINING_CROPS, VALIDATION_CROPS, REAL_CROPS = 1000, 80, 300
FIRST_STEPS, WARM_UP_STEPS, SECOND_STEPS = 700, 600, 100
# The spatial loss sends each new text through the text tower, which no cache can spare.
ROWS = {"baseline": {}, "sem": {"spa_weight": 0, "ent_weight": 0}, "sem, spa, ent": {"spa_every": 10}}


def muddled(samples: list[Sample]) -> list[Sample]:
    """Each target with the words of another, of its own crop if it has one. What still scores is not owed to words."""
    rng = Random(0)

    def other(sample: Sample) -> str:
        others = [each for each in samples if each.image != sample.image or not each.is_hit_by(sample.bbox.center)]
        return rng.choice([each for each in others if each.image == sample.image] or others).instruction

    return [replace(each, instruction=other(each)) for each in samples]


def trial(work: Path, real: Path) -> Trial:
    screens, common = real_screens(real), {"cache": work / "cache", "save_every": 500}
    apart, crops = held_out(screens), cut(screens, work / "real", REAL_CROPS, tries=1)
    return Trial(
        work,
        cut(crawled("training", screens), work / "training", TRAINING_CROPS, tries=4),
        cut(crawled("validation"), work / "validation", VALIDATION_CROPS, tries=4),
        {
            "real": crops,
            "studied": [each for each in crops if each.app not in apart],
            "held out": [each for each in crops if each.app in apart],
        },
        TrainingSettings(BACKBONE, positions=True, steps=FIRST_STEPS, rate=2e-3, **common),
        TrainingSettings(steps=SECOND_STEPS, rate=3e-4, decoder_rate=2e-4, ramp_start=0, ramp_end=0, **common),
        WARM_UP_STEPS,
    )


def main(work: Path, real: Path) -> None:
    torch.set_num_threads(1)
    runs = trial(work, real)
    crops = runs.tests["real"]
    chance = fmean(sum(box.width * box.height for box in each.boxes) / SIDE**2 for each in crops)
    print(f"{len(runs.training)} examples; a random point is right for {chance:.1%}")
    sets = runs.tests | {kind: [each for each in crops if each.kind == kind] for kind in ("text", "icon", "field")}
    sets["wrong words"] = muddled(crops)
    print_row("", "n", "untrained", "trained", header=True)
    for name, samples in sets.items():
        stages = (judged(each, samples) for each in (runs.first, runs.first_stage(0)))
        rates = (Rate.of(bool(each.measures["accuracy"]) for each in findings) for findings in stages)
        print_row(name, len(samples), *map(with_interval, rates))
    runs.show_cycle({"training": runs.training[:100], "validation": runs.validation[:100]})
    runs.show(ROWS)


if __name__ == "__main__":
    typer.run(main)

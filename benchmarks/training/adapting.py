"""Fine-tuning `regions` on 200 examples of one application, against the default on its other screens.

python -m benchmarks.training.adapting WORK
"""

import shutil
import subprocess
import sys
import time
from pathlib import Path

import typer

from benchmarks.paper.common import percent, print_row, with_interval
from benchmarks.training.svg_edit import capture
from pointat import Finder
from pointat.datasets import read_dataset
from pointat.evaluation import Scores, predict


def main(work: Path, scored: str = "unseen") -> None:
    if not (work / "unseen" / "samples.jsonl").exists():
        capture(work)
    out, samples = work / "checkpoint", read_dataset(work / scored)
    shutil.rmtree(out, ignore_errors=True)
    began = time.perf_counter()
    subprocess.run([Path(sys.executable).with_name("pointat"), "train", work / "training", "--out", out], check=True)
    print(f"the whole command took {time.perf_counter() - began:.0f} s")

    print_row("", "wording", "n", "best right", "found and right", "precision", "false hits", header=True)
    for name, finder in (("default", Finder()), ("fine-tuned", Finder(model=out))):
        predictions = list(predict(finder, samples))
        for wording in ("same", "other"):
            scores = Scores.of([each for each in predictions if each.sample.wording == wording])
            rest = map(percent, (scores.found_and_right, scores.precision, scores.false_hits))
            print_row(name, wording, scores.accuracy.total, with_interval(scores.accuracy), *rest)


if __name__ == "__main__":
    typer.run(main)

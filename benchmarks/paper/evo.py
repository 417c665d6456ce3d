"""`fast` on the generated set, with and without a memory, and its accuracy against the strength of each perturbation.

python -m benchmarks.paper.evo table WORK
python -m benchmarks.paper.evo tuned WORK
python -m benchmarks.paper.evo plot WORK docs/perturbations.svg
"""

import copy
from collections.abc import Sequence
from pathlib import Path

import typer
from matplotlib import pyplot

from benchmarks.paper.common import (
    LARGE,
    PAGES,
    among,
    generated,
    other_screens,
    percent,
    print_row,
    taught,
    with_interval,
)
from pointat import Finder
from pointat.datasets import Sample
from pointat.evaluation import Prediction, Scores, predict
from pointat.evaluation.predictions import by_screen
from pointat.memory import Memory
from pointat.synthetic.evo.plan import PERTURBATIONS, TASKS
from pointat.training.settings import TrainingSettings
from pointat.training.trainer import train

STRENGTHS = {
    "shift": (0.1, 0.3, 0.5),
    "contrast": (0.3, 0.6, 0.9),
    "jitter": (0.3, 0.6, 0.9),
    "distractors": (0.3, 0.6, 0.9),
    "inversion": (None,),
    "paraphrase": (None,),
}

app = typer.Typer()


def cold_and_warm(memory: Memory, samples: Sequence[Sample]) -> tuple[list[Prediction], list[Prediction]]:
    warm = Finder(memory=memory)
    cold = copy.copy(warm)  # It shares the screens that were seen, so each is perceived once.
    cold._recall = None
    without, with_memory = [], []
    for group in by_screen(samples).values():
        without += predict(cold, group)
        with_memory += predict(warm, group)
    return without, with_memory


def parts_of(run: list[Prediction]) -> dict[str, list[Prediction]]:
    categories = [f"clean {task}" for task in TASKS] + ["perturbed"] + [f"perturbed {name}" for name in PERTURBATIONS]
    firsts = [each for each in run if each.sample.id.endswith("-00")]
    return {name: among(run, name) for name in categories} | {"all": run, "first on each screen": firsts}


@app.command()
def table(work: Path) -> None:
    cold, warm = cold_and_warm(taught(work / "many.db", other_screens(work)), generated(work / "large", **LARGE))
    print_row(
        "", "n", "no memory", "IoU > 0.5", "memory", "IoU > 0.5", "found and right", "proposal recall", header=True
    )
    for (name, part), warm_part in zip(parts_of(cold).items(), parts_of(warm).values(), strict=True):
        runs = part, warm_part
        without, with_memory = map(Scores.of, runs)
        cells = [cell for x in (without, with_memory) for cell in (with_interval(x.accuracy), percent(x.iou_accuracy))]
        print_row(name, len(runs[0]), *cells, percent(without.found_and_right), percent(without.proposal_recall))


@app.command()
def tuned(work: Path) -> None:
    """The examples that the memory is taught train a `regions` checkpoint instead."""
    train(other_screens(work), work / "checkpoint", TrainingSettings())
    run = list(predict(Finder(model=work / "checkpoint"), generated(work / "large", **LARGE)))
    print_row("", "n", "point in box", "found and right", header=True)
    for name, part in parts_of(run).items():
        scores = Scores.of(part)
        print_row(name, len(part), with_interval(scores.accuracy), percent(scores.found_and_right))


@app.command()
def plot(work: Path, out: Path) -> None:
    """The second line is a memory that was taught these very instructions on the pages before they were perturbed."""
    clean = generated(work / "clean", perturb="none", **PAGES)
    memory = taught(work / "same.db", clean)
    print_row("", "strength", "n", "no memory", "taught the clean page", header=True)

    def measured(name: str, strength: float | None) -> list[Scores]:
        samples = generated(work / f"{name}-{strength}", perturb=name, strength=strength, **PAGES) if name else clean
        scores = [Scores.of(run) for run in cold_and_warm(memory, samples)]
        print_row(name, strength, len(samples), *(with_interval(each.accuracy) for each in scores))
        return scores

    start = measured("", None)
    pyplot.rcParams |= {"svg.hashsalt": "pointat", "svg.fonttype": "none"}
    figure, panels = pyplot.subplots(2, 3, figsize=(9, 5.4), sharey=True, layout="constrained")
    for axes, (name, strengths) in zip(panels.flat, STRENGTHS.items(), strict=True):
        x, points = [0, *(each or 1 for each in strengths)], [start, *(measured(name, each) for each in strengths)]
        for line, label in enumerate(("fast", "fast, taught the clean page")):
            rates = [point[line].accuracy for point in points]
            axes.plot(x, [100 * rate.value for rate in rates], marker="os"[line], label=label)
            axes.fill_between(x, *([100 * rate.interval[end] for rate in rates] for end in (0, 1)), alpha=0.15)
        axes.set(title=name, xticks=x, ylim=(0, 101))
        axes.grid(alpha=0.3)
    panels[0, 0].legend(loc="lower left")
    figure.supxlabel("strength")
    figure.supylabel("point in box, %")
    figure.savefig(out, metadata={"Date": None, "Creator": None} if out.suffix == ".svg" else None)


if __name__ == "__main__":
    app()

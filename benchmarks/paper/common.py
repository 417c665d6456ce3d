"""The generated sets, kept in a work folder so that a run can be stopped and started again, and table cells."""

import shutil
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from pointat import Finder
from pointat.datasets import Sample, read_dataset
from pointat.evaluation import Prediction, Rate, teach
from pointat.memory import Memory
from pointat.synthetic.evo.writer import MEMORY_FOLDER, write_set

PAGES = {"screens": 12, "instructions": 12, "memory": 0}
"""The subset that the slow profile can afford: the first pages of seed 0, with many instructions for each."""
LARGE = {"screens": 200, "instructions": 5, "memory": 100}


def generated(folder: Path, **options: Any) -> list[Sample]:
    if not (folder / "samples.jsonl").exists():
        shutil.rmtree(folder, ignore_errors=True)
        list(write_set(folder, **options))
    return read_dataset(folder)


def other_screens(work: Path) -> list[Sample]:
    """Those that seed a memory. None is a page of any scored set."""
    generated(work / "large", **LARGE)
    return read_dataset(work / "large" / MEMORY_FOLDER)


def taught(path: Path, samples: Sequence[Sample]) -> Memory:
    if not path.exists():
        unfinished = path.with_suffix(".part")
        unfinished.unlink(missing_ok=True)
        list(teach(Finder(memory=unfinished), samples))
        unfinished.rename(path)
    memory = Memory(path, read_only=True)
    print(f"{path.name}: {len(memory)} lessons from {len(samples)} samples")
    return memory


def among(predictions: Iterable[Prediction], category: str) -> list[Prediction]:
    return [each for each in predictions if category in each.sample.categories]


def percent(rate: Rate) -> str:
    return f"{100 * rate.value:.1f}" if rate.total else "-"


def with_interval(rate: Rate) -> str:
    return "{} ({:.0f}–{:.0f})".format(percent(rate), *(100 * end for end in rate.interval)) if rate.total else "-"


def print_row(*cells: object, header: bool = False) -> None:
    print("\n" * header + f"| {' | '.join(map(str, cells))} |" + f"\n|{'---|' * len(cells)}" * header, flush=True)

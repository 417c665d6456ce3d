"""What the training benchmarks share: their examples, and scoring a checkpoint from a cache."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch

from pointat.datasets import Sample, read_dataset
from pointat.language.words import plain
from pointat.training.acc import CycleConsistency
from pointat.training.cache import FeatureCache
from pointat.training.data import grouped
from pointat.training.preparing import prepare
from pointat.training.settings import TrainingSettings
from pointat.training.validation import Measured, judge
from recipes.ranker.crawled import dataset

SEEDS, T_95 = range(5), 2.776
DECODER = {"acc": True, "decoder": "distilbert/distilgpt2", "frozen_decoder": True}


def crawled(split: str, scored: Sequence[Sample] = (), sources: Sequence[str] = ("written", "made")) -> list[Sample]:
    """The crawl's instructions, but for any that equals a scored one."""
    barred = {plain(each.instruction) for each in scored}
    samples = (each for source in sources for each in read_dataset(dataset(source, split)))
    return [each for each in samples if plain(each.instruction) not in barred]


def real_screens(folder: Path) -> list[Sample]:
    return [each for each in read_dataset(folder) if each.set != "faults"]


@torch.no_grad()
def judged(
    settings: TrainingSettings, samples: Sequence[Sample], acc: CycleConsistency | None = None
) -> list[Measured]:
    """By the checkpoint that `settings` would start from."""
    model, settings = prepare(settings)
    cache = FeatureCache(model.backbone, settings.cache, torch.device("cpu"))
    screens = grouped(each for each in samples if each.present)
    for screen in screens:
        cache.expect(screen.image, screen.instructions)
        cache.fill(screen.image)
    batches = (screens[start : start + 8] for start in range(0, len(screens), 8))
    return [each for batch in batches for each in judge(cache, model.pointer.eval(), acc and acc.eval(), batch)]


def interval(values: np.ndarray, digits: int = 1, sign: str = "") -> str:
    """Of the mean over `SEEDS`."""
    return f"{values.mean():{sign}.{digits}f} ± {T_95 * values.std(ddof=1) / len(values) ** 0.5:.{digits}f}"

"""Rebuild the detector. It learns from generated screens, and then from crawled applications among them."""

from functools import partial

import numpy as np
import torch
from torch import Tensor

from recipes.captures.screens import read_screens
from recipes.common import CRAWL, fast_maths, freeze_norms, start, to_onnx, train
from recipes.detector.crawled import labelled
from recipes.detector.examples import Source, batch_of
from recipes.detector.export import export
from recipes.detector.generated import generated
from recipes.detector.network import Detector, OneScreen, scored
from recipes.screens import PLAIN, TRAINING

SEED = 4
GENERATED_STEPS, MIXED_STEPS = 27_000, 9_600


def main() -> None:
    start(SEED)
    crawled = {False: [], True: []}
    for at, screen in enumerate(read_screens(CRAWL, "training")):
        crawled[screen.application.toolkit == "composed"].append(labelled(screen, at))
    real, composed, crowded, plain = map(Source, (*crawled.values(), generated(TRAINING), generated(PLAIN)))
    model = Detector().to(memory_format=torch.channels_last)

    def losses(rng: np.random.Generator, sources: list[tuple[Source, float]]) -> dict[str, Tensor]:
        batch = batch_of(sources, 0.12, rng)
        with fast_maths():
            fine, coarse = model(torch.from_numpy(batch.pixels))
        return scored(fine, coarse, batch)

    first = partial(losses, sources=[(crowded, 0.85), (plain, 0.15)])
    train("detector", model, first, steps=GENERATED_STEPS, rate=4e-3, seed=SEED)
    freeze_norms(model)
    mixed = partial(losses, sources=[(crowded, 0.2), (plain, 0.24), (real, 0.28), (composed, 0.28)])
    train("detector-mixed", model, mixed, steps=MIXED_STEPS, rate=1.6e-3, seed=SEED + 1, decay=0.01)
    blank = torch.zeros(64, 64, 3, dtype=torch.uint8)
    export(to_onnx(OneScreen(model), {"pixels": blank}, {"pixels": [0, 1]}, ["fine", "coarse"]))


if __name__ == "__main__":
    main()

"""Rebuild ranker.onnx: the network that chooses among a shortlist, and the calibration of its confidence.

python -m recipes.ranker SCORED ...
"""

import json
from pathlib import Path

import numpy as np
import torch
import typer

from pointat.grounders.fast.grounder import FastGrounder
from recipes.common import instructions_of, logistic_weights, ship, start, to_onnx
from recipes.ranker.examples import Example, rightness, views
from recipes.ranker.network import Ensemble
from recipes.ranker.sources import training_sources, unseen_datasets, unseen_examples
from recipes.ranker.training import STEPS, fitted, scores

SEED, MEMBERS, SHAPE = 5, 4, "rivals"
SCREENS = 60
"""Of each dataset that the confidence is fitted on. The written ones are mostly goals, and the made ones names."""


def export(model: Ensemble, example: Example, calibration: list[float]) -> None:
    inputs = {name: torch.from_numpy(part).float() for name, part in example.features.inputs().items()}
    free = {"candidates": [1], "pairs": [1, 2], "words": [1], "vectors": [1]}
    ship(to_onnx(model, inputs, free, ["odds"]), "ranker.onnx", calibration=json.dumps(calibration))


def calibrated(folders: list[Path], barred: set[str]) -> list[float]:
    """A logistic regression from the signs of a ranking to whether its best element is right."""
    grounder, rows, hits = FastGrounder.standalone(1), [], []
    for view, samples in (pair for folder in folders for pair in views(folder, grounder, barred, SCREENS)):
        for sample in samples if view.scene.elements else ():
            ranking = view.ranker.rank(grounder.parse(sample.instruction), None)
            if ranking.chances.max() > 0.01:
                rows.append(ranking.signs)
                hits.append(rightness(sample, view.scene)[ranking.chances.argmax()])
    weights = logistic_weights(np.array(rows, float), np.array(hits, float))
    print("calibration:", weights.round(2).tolist(), f"from {len(hits)} answers")
    return weights.tolist()


def main(scored: list[Path], steps: int = STEPS) -> None:
    start(SEED)
    barred = instructions_of(scored)
    sources = training_sources(barred)
    model = Ensemble(fitted(f"ranker-{at}", sources, SHAPE, steps, SEED + at) for at in range(MEMBERS))
    print(f"on unseen applications: {scores(model, unseen_examples(barred))}", flush=True)
    example = sources[0][0][0]
    export(model, example, [])
    export(model, example, calibrated(unseen_datasets() + unseen_datasets("made"), barred))


if __name__ == "__main__":
    typer.run(main)

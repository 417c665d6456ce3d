"""Second stages with and without ACC, from the same first stages, on the same batches, with one warmed decoder."""

import json
import shutil
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import torch

from benchmarks.paper.common import print_row
from benchmarks.training.common import DECODER, SEEDS, interval, judged
from pointat.datasets import Sample
from pointat.training.acc import CycleConsistency
from pointat.training.data import is_labelled
from pointat.training.preparing import prepare
from pointat.training.settings import TrainingSettings
from pointat.training.trainer import cycle_consistency, train
from pointat.training.validation import summary

Options = Mapping[str, Any]
Scores = dict[str, dict[str, float]]
"""The measures of each set of tests."""
_ATTENTION = {"in_box_mass": 3, "entropy": 2, "median_density_ratio": 0}


@dataclass(frozen=True)
class Trial:
    """It resumes from what `work` holds."""

    work: Path
    training: list[Sample]
    validation: list[Sample]
    tests: dict[str, list[Sample]]
    """The attention measures are those of the first."""
    first: TrainingSettings
    second: TrainingSettings
    warm_up_steps: int

    @cached_property
    def _labelled(self) -> list[Sample]:
        return [each for each in self.training if is_labelled(each, self.second.labelled)]

    def first_stage(self, seed: int) -> TrainingSettings:
        """Returns the settings that go on from it. The first seed's log shows whether it has levelled off."""
        out = self.work / f"{seed}-first"
        train(self._labelled, out, replace(self.first, seed=seed), validation=self.validation * (seed == 0))
        return replace(self.second, backbone=str(out), seed=seed + 100)

    @cached_property
    def _acc(self) -> CycleConsistency:
        """One for every run, since it remembers what the language model made of each text."""
        model, settings = prepare(replace(self.first_stage(0), **DECODER))
        return cycle_consistency(model, self.training, settings)

    def warmed(self) -> CycleConsistency:
        """It learns from true regions and the backbone's own tokens, so it owes nothing to any seed."""
        if not (weights := self.work / "decoder.pt").exists():
            steps, out = self.warm_up_steps, self.work / "warm-up"
            settings = replace(self.first_stage(0), **DECODER, steps=steps, ramp_start=steps, ramp_end=steps)
            shutil.rmtree(out, ignore_errors=True)
            train(self._labelled, out, replace(settings, rate=0, spa_weight=0, decoder_rate=None), acc=self._acc)
            torch.save(self._acc.state_dict(), weights)
        self._acc.load_state_dict(torch.load(weights))
        return self._acc

    def show_cycle(self, sets: Mapping[str, list[Sample]]) -> None:
        print_row("", "n", "instruction leads there", "decoder's words lead back", "sem", "shuffled", header=True)
        for name, samples in sets.items():
            findings = [each for each in judged(self.first_stage(0), samples, self.warmed()) if each.said is not None]
            means = summary(findings)
            shares = (f"{100 * means[each]:.1f}" for each in ("accuracy", "cycle"))
            print_row(name, len(findings), *shares, f"{means['sem']:.2f}", f"{means['sem_shuffled']:.2f}")
            said = (f"{each.sample.instruction}\t{each.said}\t{each.measures['cycle']:.0f}\n" for each in findings)
            (self.work / f"said-{name}.tsv").write_text("".join(said), encoding="utf-8")

    def run(self, seed: int, options: Options) -> Scores:
        """With no options, it is the baseline."""
        out = self.work / " ".join([str(seed), *(f"{key}={value}" for key, value in sorted(options.items()))])
        if not (scores := out.with_name(f"{out.name}.json")).exists():
            settings = replace(self.first_stage(seed), **options, **(DECODER if options else {}))
            train(self.training, out, settings, acc=self.warmed() if options else None)
            sets = {"validation": self.validation} | self.tests
            found = {name: summary(judged(replace(settings, backbone=str(out)), each)) for name, each in sets.items()}
            scores.write_text(json.dumps(found))
            shutil.rmtree(out)
        return json.loads(scores.read_text())

    def best_of(self, candidates: list[Options]) -> Options:
        """By the first seed's accuracy on the validation applications."""
        accuracies = [self.run(0, each)["validation"]["accuracy"] for each in candidates]
        for options, accuracy in zip(candidates, accuracies, strict=True):
            print(f"{options}: {100 * accuracy:.1f}", flush=True)
        return candidates[int(np.argmax(accuracies))]

    def show(self, rows: Mapping[str, Options]) -> None:
        """The first row is what the others are paired with."""
        by_seed = [{name: self.run(seed, options) for name, options in rows.items()} for seed in SEEDS]

        def values(test: str, measure: str) -> np.ndarray:
            return np.array([[scores[name][test][measure] for scores in by_seed] for name in rows])

        print_row("", *rows, header=True)
        for test, samples in self.tests.items():
            accuracies = 100 * values(test, "accuracy")
            print_row(f"{test}, n={sum(each.present for each in samples)}", *map(interval, accuracies))
            print_row("… gain", "", *(interval(each - accuracies[0], sign="+") for each in accuracies[1:]))
        for measure, digits in _ATTENTION.items():
            print_row(measure, *(interval(each, digits) for each in values(next(iter(self.tests)), measure)))

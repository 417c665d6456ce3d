"""One training run, from examples on disk to a checkpoint, in one process or many."""

import math
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from accelerate import Accelerator, DistributedDataParallelKwargs, DistributedType
from accelerate.utils import reduce
from torch import nn

from pointat.core.errors import InputError, ModelError
from pointat.datasets import Sample
from pointat.grounders.attention.backbone import Backbone, FeatureSource
from pointat.grounders.attention.model import Model
from pointat.grounders.attention.regions.network import RegionsModel
from pointat.training.acc import CycleConsistency
from pointat.training.cache import FeatureCache
from pointat.training.data import ScreenExamples, digest_of_examples, drawn, grouped, is_labelled
from pointat.training.decoders import Decoder, PretrainedDecoder, SmallDecoder
from pointat.training.folder import RunFolder
from pointat.training.frozen_decoder import FrozenDecoder
from pointat.training.objective import Objective
from pointat.training.preparing import prepare
from pointat.training.rescaling import rescaled
from pointat.training.settings import SMALL_DECODER, TrainingSettings
from pointat.training.validation import Measured, summary

Watcher = Callable[[str, int, int], None]
"""Is told the stage, how much of it is done, and of how much."""

_WARM_UP, _LONGEST_GRADIENT, _VALIDATION_BATCH = 0.03, 1.0, 8
_DECODER_RATES: dict[type, float] = {SmallDecoder: 1e-2, FrozenDecoder: 1e-3, PretrainedDecoder: 5e-5}


def train(
    samples: list[Sample],
    out: Path,
    settings: TrainingSettings,
    *,
    validation: Sequence[Sample] = (),
    watch: Watcher = lambda *_: None,
    acc: CycleConsistency | None = None,
) -> dict[str, Any] | None:
    """Returns the last row of the log, or None in every process but the first. The same call resumes a killed run.

    With `acc`, ACC goes on with that decoder in place of a new one, and changes it.
    """
    accelerator = Accelerator(
        cpu=not torch.accelerator.is_available(),  # Without it, processes on a CPU would each train alone.
        mixed_precision=settings.precision,
        gradient_accumulation_steps=settings.accumulate,
        # An absent target gives ACC's decoder nothing to do, and the language loss is optional.
        kwargs_handlers=[DistributedDataParallelKwargs(find_unused_parameters=True)],
    )
    folder = RunFolder(out, settings, digest_of_examples(samples), accelerator)
    if not folder.finished:
        run = _Training(accelerator, folder, watch if accelerator.is_main_process else lambda *_: None)
        run(samples, [each for each in validation if each.present], settings, acc)
    accelerator.wait_for_everyone()
    return folder.last_row() if accelerator.is_main_process else None


@dataclass(frozen=True)
class _Training:
    accelerator: Accelerator
    folder: RunFolder
    watch: Watcher

    def __call__(
        self, samples: list[Sample], held_out: list[Sample], given: TrainingSettings, acc: CycleConsistency | None
    ) -> None:
        accelerator = self.accelerator
        torch.manual_seed(given.seed)
        model, settings = prepare(given)
        if not isinstance(model, RegionsModel):  # A map over patches has no place for "not there".
            samples = [each for each in samples if each.present]
        if not any(each.present and is_labelled(each, settings.labelled) for each in samples):
            raise InputError("no sample has a target to learn from")
        at_once = (settings.batch or 1) * settings.accumulate * accelerator.num_processes
        epoch = math.ceil(len(grouped(samples, settings.per_screen)) / at_once)
        settings = settings.with_ramp(epoch if settings.steps is None else settings.steps)
        acc = (acc or cycle_consistency(model, samples, settings)) if settings.acc else None

        self.folder.begin()
        if settings.steps:
            if isinstance(model, RegionsModel) and model.manifest.prior:  # It is being adapted to an application.
                model = model.knowing([each.instruction for each in samples if is_labelled(each, settings.labelled)])
                samples = samples + rescaled(samples, (settings.cache or self.folder.cache) / "rescaled")
            objective = Objective(
                self._features(model.backbone, samples + held_out, settings), model.pointer, acc, settings
            )
            groups, judged = (grouped(each, settings.per_screen) for each in (samples, held_out))
            wrapped = self._optimise(objective, groups, judged, settings)
            if accelerator.distributed_type == DistributedType.FSDP:
                state = accelerator.get_state_dict(wrapped)
                model = gathered(state, given) if accelerator.is_main_process else model
        if accelerator.is_main_process:
            model.save(self.folder.path)
            self.folder.tidy()

    def _features(self, backbone: Backbone, samples: list[Sample], settings: TrainingSettings) -> FeatureSource:
        """The backbone itself if it learns, and otherwise a cache of it, which is filled now."""
        accelerator = self.accelerator
        if isinstance(backbone, nn.Module):
            if any(weight.requires_grad for weight in backbone.parameters()):
                return backbone
            backbone.to(accelerator.device).eval()
        cache, screens = (
            FeatureCache(backbone, settings.cache or self.folder.cache, accelerator.device),
            grouped(samples),
        )
        for screen in screens:
            cache.expect(screen.image, screen.instructions)
        mine = screens[accelerator.process_index :: accelerator.num_processes]
        for done, screen in enumerate(mine, start=1):
            cache.fill(screen.image)
            self.watch("Seeing", done, len(mine))
        accelerator.wait_for_everyone()
        return cache

    def _optimise(
        self, bare: Objective, groups: list[ScreenExamples], held_out: list[ScreenExamples], settings: TrainingSettings
    ) -> nn.Module:
        accelerator, steps = self.accelerator, settings.steps or 0
        parts = _parameter_groups(bare, settings)
        rates = [part["lr"] for part in parts]
        objective: nn.Module
        objective, optimiser = accelerator.prepare(bare, torch.optim.AdamW(parts, weight_decay=0))
        for step in range(self.folder.resume() + 1, steps + 1):
            for part, rate in zip(optimiser.param_groups, rates, strict=True):
                part["lr"] = rate * _schedule(step, steps)
            row = {"step": step} | self._step(objective, optimiser, groups, step, settings)
            if held_out and (step == steps or step % (settings.validate_every or steps) == 0):
                findings = _validate(objective, held_out)
                row |= {f"val_{name}": value for name, value in summary(findings).items()}
                self.folder.note_reconstructions(findings)
            self.folder.log(row)
            if step % settings.save_every == 0 and step < steps:
                self.folder.save(step)
            self.watch("Training", step, steps)
        return objective

    def _step(
        self,
        objective: nn.Module,
        optimiser: Any,
        groups: Sequence[ScreenExamples],
        step: int,
        settings: TrainingSettings,
    ) -> dict[str, float]:
        """The examples and the dropout follow from the seed and the step alone, so a resumed run equals a whole one."""
        accelerator, batch, sums = self.accelerator, settings.batch or 1, defaultdict(list)
        objective.train()
        for part in range(settings.accumulate):
            turn = ((step - 1) * settings.accumulate + part) * accelerator.num_processes + accelerator.process_index
            torch.manual_seed(hash((settings.seed, turn)))
            with accelerator.accumulate(objective):
                losses = objective(drawn(groups, settings.seed, turn * batch, batch), step)
                accelerator.backward(losses.pop("loss"))
                if accelerator.sync_gradients:
                    accelerator.clip_grad_norm_(objective.parameters(), _LONGEST_GRADIENT)
                optimiser.step()
                optimiser.zero_grad()
            for name, loss in losses.items():
                sums[name].append(loss.item())
        means = _means_of_all(sums, accelerator.device)
        if not all(map(math.isfinite, means.values())):
            raise ModelError(f"training diverged at step {step}: lower --rate, and choose another --out")
        return means | ({"ramp": settings.ramp(step)} if settings.acc else {})


def cycle_consistency(
    model: Model[Backbone], samples: Sequence[Sample], settings: TrainingSettings
) -> CycleConsistency:
    name, instructions = str(settings.decoder), (each.instruction for each in samples)
    if name == SMALL_DECODER:
        if settings.frozen_decoder:
            raise InputError("--frozen-decoder needs a language model as --decoder, such as distilbert/distilgpt2")
        decoder: Decoder = SmallDecoder(instructions)
    else:
        decoder = FrozenDecoder(name, instructions) if settings.frozen_decoder else PretrainedDecoder(name)
    return CycleConsistency(model.pointer.adapter.value_width, decoder)


def _parameter_groups(objective: Objective, settings: TrainingSettings) -> list[dict[str, Any]]:
    learning = [(name, weight) for name, weight in objective.named_parameters() if weight.requires_grad]
    own = [weight for name, weight in learning if not name.startswith("acc.")]
    added = [weight for name, weight in learning if name.startswith("acc.")]
    usual = _DECODER_RATES.get(type(objective.acc and objective.acc.decoder))
    parts = (own, settings.rate), (added, settings.decoder_rate or usual)
    return [{"params": weights, "lr": rate} for weights, rate in parts if weights]


def _schedule(step: int, steps: int) -> float:
    warm_up = math.ceil(_WARM_UP * steps)
    return step / warm_up if step <= warm_up else (1 + math.cos(math.pi * (step - warm_up) / (steps - warm_up + 1))) / 2


def _means_of_all(values: dict[str, list[float]], device: torch.device) -> dict[str, float]:
    """Over every process, although one may lack a loss that another has."""
    names = "ground", "sem", "spa", "ent"
    totals = reduce(torch.tensor([[sum(values[name]), len(values[name])] for name in names], device=device), "sum")
    return {name: round(total / count, 6) for name, (total, count) in zip(names, totals.tolist(), strict=True) if count}


@torch.no_grad()
def _validate(objective: nn.Module, groups: Sequence[ScreenExamples]) -> list[Measured]:
    """Every process judges all of it, since sharded ones must make the same calls."""
    objective.eval()
    starts = range(0, len(groups), _VALIDATION_BATCH)
    return [each for start in starts for each in objective(groups[start : start + _VALIDATION_BATCH], 0)]


def gathered(state: dict[str, torch.Tensor], settings: TrainingSettings) -> Model[Backbone]:
    """A whole model again, from the state of a sharded one."""
    model, _ = prepare(settings)
    for prefix, part in (("features.", model.backbone), ("pointer.", model.pointer)):
        own = {name.removeprefix(prefix): tensor for name, tensor in state.items() if name.startswith(prefix)}
        if own and isinstance(part, nn.Module):
            part.load_state_dict(own)
    return model

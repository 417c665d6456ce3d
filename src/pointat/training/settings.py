"""Every choice of a training run. The options of `pointat train` have the same names."""

import math
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal, Self

from pointat.core.errors import InputError

Tune = Literal["head", "lora", "full"]
Precision = Literal["no", "bf16", "fp16"]
Weighting = Literal["hard", "soft", "even"]

REGIONS = "regions"
SMALL_DECODER, PAPER_DECODER = "small", "openai-community/gpt2-medium"
_PAPER_RAMP, _SHORT_RUN = (500, 1500), 3000


@dataclass(frozen=True)
class TrainingSettings:
    """None is settled by the backbone, or by the checkpoint that the run starts from."""

    backbone: str = REGIONS
    head: Literal["actor", "aima"] | None = None
    tune: Tune | None = None
    scratch: bool = False
    seed: int = 0

    steps: int | None = None
    batch: int | None = None
    per_screen: int | None = None
    accumulate: int = 1
    rate: float | None = None
    precision: Precision = "no"
    lora_rank: int = 16
    recompute: bool = False
    point_weight: float = 1.0
    language_weight: float | None = None

    acc: bool = False
    decoder: str | None = None
    frozen_decoder: bool = False
    decoder_rate: float | None = None
    sem_weight: float = 0.3
    spa_weight: float = 0.3
    ent_weight: float = 0.3
    tau: float = 0.5
    relative_entropy: bool = False
    ramp_start: int | None = None
    ramp_end: int | None = None
    spa_every: int = 1
    detach_values: bool = False
    detach_cycle: bool = False
    labelled: float = 1.0

    system_prompt: str | None = None
    max_pixels: int | None = None
    zoom: float | None = None
    positions: bool | None = None
    fine: bool | None = None
    weighting: Weighting | None = None
    sinks: int = 1
    layer_wise: bool = False
    part: bool = False

    validate_every: int | None = None
    save_every: int = 100
    cache: Path | None = None

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            if isinstance(value, float) and not math.isfinite(value):
                raise InputError(f"--{name.replace('_', '-')} must be a number, not {value}")

    def with_ramp(self, steps: int) -> Self:
        """The paper's ramp, shrunk in a short run so that half of the run still has the whole of ACC."""
        start, end = (round(edge * min(steps / _SHORT_RUN, 1)) for edge in _PAPER_RAMP)
        if self.ramp_end is not None:
            start, end = min(start, self.ramp_end), self.ramp_end
        if self.ramp_start is not None:
            start, end = self.ramp_start, max(end, self.ramp_start) if self.ramp_end is None else end
        if end < start:
            raise InputError(f"the ramp cannot end at step {end} when it starts at {start}")
        return replace(self, steps=steps, ramp_start=start, ramp_end=end)

    def weight(self, loss: str, step: int) -> float:
        """Of one of ACC's losses. Before the ramp the decoder warms up, which moves nothing else."""
        if not self.ramp(step):
            return self.sem_weight * (loss == "sem")
        # A loss that is taken seldom counts for the steps between.
        full = {"sem": self.sem_weight, "spa": self.spa_weight * self.spa_every, "ent": self.ent_weight}
        return self.ramp(step) * full[loss]

    def ramp(self, step: int) -> float:
        assert self.ramp_start is not None and self.ramp_end is not None
        if step <= self.ramp_start:
            return 0.0
        return min((step - self.ramp_start) / max(self.ramp_end - self.ramp_start, 1), 1.0)

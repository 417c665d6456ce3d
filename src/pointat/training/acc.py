"""Attention Cycle-Consistency (Kim, Chen, Li and Liu, "Look Where You're Told").

What a map attends to should explain the instruction, and that explanation should lead back to the same map. ACC knows
nothing of backbones or heads, and none of it is exported.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import islice

import torch
from torch import Tensor, nn

from pointat.grounders.attention.heads import mlp
from pointat.training.decoders import Decoder
from pointat.training.settings import TrainingSettings


@dataclass(frozen=True, slots=True)
class Attended:
    """The maps of one screenshot."""

    instructions: Sequence[str]
    maps: Tensor  # (instructions, tokens), as logarithms
    pooled: Tensor  # (instructions, width)
    """The values, weighted by each map. While the decoder warms up, by each true region."""
    again: Callable[[Sequence[str]], Tensor]
    """The maps of other instructions, over the same keys."""


class CycleConsistency(nn.Module):
    def __init__(self, width: int, decoder: Decoder) -> None:
        super().__init__()
        # Values come at any scale, and with large ones every context would soon be the same.
        self.norm = nn.LayerNorm(width, elementwise_affine=False)
        self.context, self.decoder = mlp(width, decoder.width), decoder

    def forward(self, screens: Sequence[Attended], settings: TrainingSettings, *, spatial: bool) -> dict[str, Tensor]:
        """Each loss, with a value for each instruction."""
        contexts = self.contexts(torch.cat([screen.pooled for screen in screens]))
        losses = {"sem": self.decoder(contexts, [text for screen in screens for text in screen.instructions])}
        if spatial:
            said = iter(self.reconstruct(contexts))
            cycles = [_spatial(screen, list(islice(said, len(screen.maps))), settings) for screen in screens]
            losses["spa"] = torch.cat(cycles)
        return losses | {"ent": torch.cat([_entropic(screen.maps, settings) for screen in screens])}

    def contexts(self, pooled: Tensor) -> Tensor:
        contexts: Tensor = self.context(self.norm(pooled))
        return contexts

    @torch.no_grad()
    def reconstruct(self, contexts: Tensor) -> list[str]:
        """The stop-gradient. Without it the decoder could satisfy the spatial loss by always saying one thing."""
        was_training = self.decoder.training
        said = self.decoder.eval().write(contexts)
        self.decoder.train(was_training)
        return [text.strip() for text in said]


def askable(text: str) -> bool:
    return any(map(str.isalnum, text))


def _spatial(screen: Attended, said: list[str], settings: TrainingSettings) -> Tensor:
    # An empty one is asked all the same and then left out: sharded processes must make the same calls.
    texts = [text if askable(text) else asked for text, asked in zip(said, screen.instructions, strict=True)]
    with torch.set_grad_enabled(torch.is_grad_enabled() and not settings.detach_cycle):
        again = screen.again(texts)
    symmetric = ((screen.maps.exp() - again.exp()) * (screen.maps - again)).sum(dim=-1) / 2
    return symmetric * symmetric.new_tensor(list(map(askable, said)))


def _entropic(maps: Tensor, settings: TrainingSettings) -> Tensor:
    entropy = -(maps.exp() * maps).sum(dim=-1)
    if settings.relative_entropy:
        entropy = entropy / math.log(max(maps.shape[1], 2))
    return (entropy - settings.tau).abs()

"""Everything that learns, as one module whose output is the losses. It is what Accelerate wraps."""

from collections.abc import Sequence
from functools import partial

import torch
from torch import Tensor, nn

from pointat.grounders.attention.backbone import FeatureSource, ScreenTokens
from pointat.grounders.attention.heads import Keys, Pointer
from pointat.training.acc import Attended, CycleConsistency
from pointat.training.data import ScreenExamples, is_labelled
from pointat.training.labels import true_maps
from pointat.training.settings import TrainingSettings
from pointat.training.validation import Measured, judge

_ERASED_WEIGHT = 0.25


class Objective(nn.Module):
    def __init__(
        self, features: FeatureSource, pointer: Pointer, acc: CycleConsistency | None, settings: TrainingSettings
    ) -> None:
        super().__init__()
        # A frozen backbone is behind a cache, which is no module, so it is neither synchronised nor saved.
        self.features, self.pointer, self.acc, self._settings = features, pointer, acc, settings

    @property
    def _no_split_modules(self) -> list[str]:
        """The classes of its transformer layers, by which Accelerate shards it. Tied embeddings then stay together."""
        parts = list(self.modules())[1:]
        declared = {name for part in parts for name in getattr(part, "_no_split_modules", None) or ()}
        return sorted(declared & {type(part).__name__ for part in parts})

    def forward(self, groups: Sequence[ScreenExamples], step: int) -> dict[str, Tensor] | list[Measured]:
        """The mean of each loss, and their weighted sum as "loss". Out of training, the measures of each target."""
        settings = self._settings
        if not self.training:
            return judge(self.features, self.pointer, self.acc, groups)
        is_warming_up = not settings.ramp(step)
        grounding, attended = zip(*(self._screen(group, is_warming_up) for group in groups), strict=True)
        losses = torch.cat(grounding)
        means = {"ground": losses.sum() / max(len(losses), 1)}
        total = means["ground"]
        if self.acc is not None and (screens := [each for each in attended if each.instructions]):
            spatial = settings.spa_weight > 0 and (step - 1) % settings.spa_every == 0
            for name, each in self.acc(screens, settings, spatial=spatial).items():
                means[name] = each.mean()
                total = total + settings.weight(name, step) * means[name]
        return means | {"loss": total}

    def _screen(self, group: ScreenExamples, is_warming_up: bool) -> tuple[Tensor, Attended]:
        """The grounding loss of each labelled example, and what ACC is to make of the screenshot."""
        settings, seen = self._settings, self.features.see(group.image)
        asked = self.features.ask(seen, group.instructions, language_loss=bool(settings.language_weight))
        keys = self.pointer.look(seen)
        maps, truths = self.pointer(keys, asked), true_maps(seen, group.samples, centred=settings.head == "aima")
        pointing = _choosing(maps, truths > 0) if seen.grid is None else (truths.xlogy(truths) - truths * maps).sum(-1)
        losses = settings.point_weight * pointing
        if settings.language_weight and asked.language_loss is not None:
            losses = losses + settings.language_weight * asked.language_loss

        labelled = [is_labelled(sample, settings.labelled) for sample in group.samples]
        # Nothing on the screen can explain an instruction whose target is absent.
        explained = [
            at
            for at, is_seen in enumerate(truths.any(dim=-1).tolist())
            if (is_seen if labelled[at] else group.samples[at].present and not is_warming_up)
        ]
        values = self.pointer.adapter.values(seen)
        attended = Attended(
            [group.instructions[at] for at in explained],
            maps[explained],
            (truths if is_warming_up else maps.exp())[explained]
            @ (values.detach() if is_warming_up or settings.detach_values else values),
            partial(self._maps, seen, keys),
        )
        return losses[torch.tensor(labelled)], attended

    def _maps(self, seen: ScreenTokens, keys: Keys, instructions: Sequence[str]) -> Tensor:
        maps: Tensor = self.pointer(keys, self.features.ask(seen, instructions))
        return maps


def _choosing(maps: Tensor, right: Tensor) -> Tensor:
    """The loss of a map over elements: KL from the nearest label that is right.

    An even label would teach it to split its weight between an icon and its caption, and so never to be sure.
    """
    # A target that perception missed is, to this grounder, not there.
    wanted = torch.cat([right[:, :-1], ~right.any(dim=-1, keepdim=True)], dim=-1)
    losses = -maps.masked_fill(~wanted, -torch.inf).logsumexp(dim=-1)
    # Users' examples seldom have an absent target, so each also teaches what to say were its target gone.
    erased = maps.masked_fill(right, -torch.inf).logsumexp(dim=-1) - maps[:, -1]
    return losses + _ERASED_WEIGHT * erased * right.any(dim=-1)

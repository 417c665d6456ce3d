"""How a model fares on examples that it does not learn from. Only targets that are present count."""

from collections import defaultdict
from collections.abc import Sequence
from statistics import fmean, median
from typing import NamedTuple

import torch
from torch import Tensor

from pointat.core.geometry import Box
from pointat.datasets import Sample
from pointat.grounders.attention.backbone import FeatureSource, ScreenTokens
from pointat.grounders.attention.grids import RankBy, regions_of
from pointat.grounders.attention.heads import Pointer
from pointat.grounders.attention.maps import AttentionMap
from pointat.training.acc import CycleConsistency, askable
from pointat.training.data import ScreenExamples
from pointat.training.labels import true_maps


class Measured(NamedTuple):
    sample: Sample
    measures: dict[str, float]
    said: str | None = None
    """What ACC's decoder calls the true region."""


def judge(
    features: FeatureSource,
    pointer: Pointer,
    acc: CycleConsistency | None,
    groups: Sequence[ScreenExamples],
) -> list[Measured]:
    findings, pooled = list[Measured](), list[Tensor]()
    for group in groups:
        seen = features.see(group.image)
        keys = pointer.look(seen)
        maps = pointer(keys, features.ask(seen, group.instructions))
        own = [
            Measured(each, _measures(seen, row, each, pointer.rank_by))
            for each, row in zip(group.samples, maps, strict=True)
        ]
        if acc is not None:
            values, truths = pointer.adapter.values(seen), true_maps(seen, group.samples, centred=False)
            pooled.append(maps.exp() @ values)
            said = acc.reconstruct(acc.contexts(truths @ values))
            again = pointer(keys, features.ask(seen, [text if askable(text) else "none" for text in said]))
            for at in truths.any(dim=-1).nonzero()[:, 0].tolist():
                leads_back = askable(said[at]) and _hit(seen, again[at], group.samples[at], pointer.rank_by)
                own[at] = Measured(own[at].sample, own[at].measures | {"cycle": float(leads_back)}, said[at])
        findings += own
    if acc is not None:
        # If another target's context serves as well, the decoder is ignoring the image.
        true, instructions = acc.contexts(torch.cat(pooled)), [each.sample.instruction for each in findings]
        order = torch.randperm(len(true), generator=torch.Generator().manual_seed(0))
        for name, contexts in (("sem", true), ("sem_shuffled", true[order.roll(1)[order.argsort()]])):
            for finding, loss in zip(findings, acc.decoder(contexts, instructions).tolist(), strict=True):
                finding.measures[name] = loss
    return findings


def summary(findings: Sequence[Measured]) -> dict[str, float]:
    values = defaultdict(list)
    for finding in findings:
        for name, value in finding.measures.items():
            values[name].append(value)
    means = {name: fmean(each) for name, each in values.items()}
    return means | ({"median_density_ratio": median(values["density_ratio"])} if "density_ratio" in means else {})


def _measures(seen: ScreenTokens, logarithms: Tensor, sample: Sample, rank_by: RankBy) -> dict[str, float]:
    weights = logarithms[: len(seen.boxes)].exp().cpu().numpy()
    focus = AttentionMap(seen.boxes.numpy(), weights, of_patches=seen.grid is not None).focus(sample.boxes)
    accuracy = float(_hit(seen, logarithms, sample, rank_by))
    measures = {"accuracy": accuracy, "in_box_mass": focus.in_box_mass, "entropy": focus.entropy}
    return measures | ({} if focus.density_ratio is None else {"density_ratio": focus.density_ratio})


def _hit(seen: ScreenTokens, logarithms: Tensor, sample: Sample, rank_by: RankBy) -> bool:
    """By the first look alone."""
    weights = logarithms[: len(seen.boxes)].exp().cpu().numpy()
    if seen.grid is not None:
        regions = regions_of(seen.grid, weights, rank_by)
        return bool(regions) and sample.is_hit_by(regions[0].point)
    return len(weights) > 0 and sample.is_hit_by(Box.around(*seen.boxes[weights.argmax()].tolist()).center)

"""Where a sample's target is, as weights over a screen's tokens."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor

from pointat.datasets import Sample
from pointat.grounders.attention.backbone import ScreenTokens
from pointat.grounders.attention.grids import centred_label, even_label
from pointat.grounders.attention.maps import elements_in


def true_maps(seen: ScreenTokens, samples: Sequence[Sample], *, centred: bool) -> Tensor:
    """(samples, tokens). A row is all zeros if the target is absent, or if perception missed it."""
    boxes = seen.boxes.numpy()
    if seen.grid is None:
        right = np.stack([np.append(elements_in(boxes, sample.boxes), False) for sample in samples])
        weights = right / right.sum(axis=1, keepdims=True).clip(1)
    else:
        weights = np.stack([(centred_label if centred else even_label)(boxes, sample.boxes) for sample in samples])
    return torch.from_numpy(weights).to(seen.vectors.device, torch.float32)

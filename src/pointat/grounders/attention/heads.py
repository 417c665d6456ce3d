"""GUI-Actor's action head, and the module that turns what any backbone gives into a map."""

import math

import torch
from torch import Tensor, nn

from pointat.grounders.attention.backbone import InstructionTokens, ScreenTokens
from pointat.grounders.attention.grids import RankBy

HEAD_PREFIX = "multi_patch_pointer_head."
_HEADS, _DROPOUT, _OCTAVES = 8, 0.1, 6

Keys = Tensor | None
"""Z, (tokens, width): all of a head's map that does not depend on the instruction."""


class ActionHead(nn.Module):
    """The attributes are named as the tensors of the published checkpoints are."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.self_attention = nn.MultiheadAttention(width, _HEADS, dropout=_DROPOUT)
        self.dropout, self.layer_norm = nn.Dropout(_DROPOUT), nn.LayerNorm(width)
        self.projection_enc, self.projection_dec = mlp(width, width), mlp(width, width)

    def keys(self, values: Tensor) -> Tensor:
        attended, _ = self.self_attention(values, values, values, need_weights=False)
        keys: Tensor = self.projection_enc(self.layer_norm(values + self.dropout(attended)))
        return keys  # (tokens, width)

    def forward(self, keys: Tensor, anchors: Tensor) -> Tensor:
        scores: Tensor = self.projection_dec(anchors) @ keys.T
        return scores / math.sqrt(self.self_attention.embed_dim)  # (instructions, tokens)


class Adapter(nn.Module):
    """Brings a backbone's tokens and anchors to the head's width. The published methods need none."""

    rank_by: RankBy = "mean"

    def __init__(self, width: int, value_width: int | None = None) -> None:
        super().__init__()
        self.width, self.value_width = width, value_width or width

    def values(self, seen: ScreenTokens) -> Tensor:
        """V, which ACC pools. No weight of the adapter comes into it, or that would learn round the attention."""
        return seen.vectors

    def tokens(self, seen: ScreenTokens) -> Tensor:
        return seen.vectors

    def anchors(self, anchors: Tensor) -> Tensor:
        return anchors


class PatchAdapter(Adapter):
    """For patches that know only their place within a tile, or that are of another width than the language model."""

    def __init__(self, width: int, patch_width: int | None, positions: bool) -> None:
        super().__init__(width, patch_width)
        self.patches = nn.Linear(patch_width, width) if patch_width else nn.Identity()
        self.places = nn.Linear(4 * _OCTAVES, width) if positions else None

    def tokens(self, seen: ScreenTokens) -> Tensor:
        values: Tensor = self.patches(seen.vectors)
        if self.places is None:
            return values
        centres = (seen.boxes[:, :2] + seen.boxes[:, 2:]) / 2 / seen.boxes[-1, 2:]
        angles = (centres[:, :, None] * math.pi * 2.0 ** torch.arange(_OCTAVES)).flatten(1).to(values)
        places: Tensor = self.places(torch.cat([angles.sin(), angles.cos()], dim=1))
        return values + places


class Pointer(nn.Module):
    """Without a head, the map is the backbone's own. That is GUI-AIMA."""

    def __init__(self, adapter: Adapter, *, head: bool) -> None:
        super().__init__()
        self.adapter = adapter
        self.multi_patch_pointer_head = ActionHead(adapter.width) if head else None
        self.rank_by: RankBy = adapter.rank_by if head else "max"

    def hush(self) -> None:
        """The head's own scores start at nothing, so that the first map is the backbone's."""
        assert self.multi_patch_pointer_head is not None
        for weight in self.multi_patch_pointer_head.projection_dec[-1].parameters():
            nn.init.zeros_(weight)

    def look(self, seen: ScreenTokens) -> Keys:
        head = self.multi_patch_pointer_head
        return None if head is None else head.keys(self.adapter.tokens(seen))

    def forward(self, keys: Keys, asked: InstructionTokens) -> Tensor:
        """The logarithm of each instruction's map: (instructions, tokens)."""
        head, scores = self.multi_patch_pointer_head, asked.prior
        if head is not None:
            own = head(keys, self.adapter.anchors(asked.anchors)).float()
            scores = own if scores is None else own + scores
        assert scores is not None
        return scores.float().log_softmax(dim=-1)


def mlp(inputs: int, width: int) -> nn.Sequential:
    return nn.Sequential(nn.Linear(inputs, width), nn.GELU(), nn.Linear(width, width))

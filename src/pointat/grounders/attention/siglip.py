"""SigLIP. It has no language model: each patch is compared with the instruction, and a head corrects that map."""

import math
import shutil
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from PIL import Image
from tokenizers import Tokenizer
from torch import Tensor, nn
from torch.nn.functional import layer_norm, normalize

from pointat.core.screenshot import ImageSource, load_screenshot
from pointat.grounders.attention.backbone import InstructionTokens, ScreenTokens, row_major
from pointat.grounders.attention.grids import Grid
from pointat.grounders.attention.heads import Adapter, PatchAdapter
from pointat.grounders.attention.manifest import Manifest
from pointat.runtime.pretrained import Pretrained, loading

_WORDS = "tokenizer.json"
# Users' weights depend on these two.
_HEAD_WIDTH, _SHARPNESS = 128, 60
_TILES_AT_ONCE = 8


class Siglip(nn.Module):
    """Always frozen. A screenshot is cut into tiles at about its own scale."""

    def __init__(self, folder: Path, manifest: Manifest, dtype: torch.dtype) -> None:
        super().__init__()
        pretrained = Pretrained(folder, torch.device("cpu"), "SigLIP", lambda config: config.model_type == "siglip")
        self.model, self.manifest = pretrained.model.to(dtype).requires_grad_(False), manifest
        self._folder, self._weights = folder, pretrained.weights
        with loading(folder):
            self._tokenizer = Tokenizer.from_file(str(folder / _WORDS))
        # It learned from texts that were padded to the full length with their last token, and reads no others.
        length, end = self.model.config.text_config.max_position_embeddings, self._tokenizer.encode("").ids[-1]
        self._tokenizer.enable_truncation(length)
        self._tokenizer.enable_padding(pad_id=end, length=length)
        self._tokenizer.encode_special_tokens = True

    def adapter(self) -> Adapter:
        return _BothWays(self.model.config.vision_config.hidden_size, self.manifest.positions)

    def see(self, image: ImageSource) -> ScreenTokens:
        picture, tile = Image.fromarray(load_screenshot(image)), self.model.config.vision_config.image_size
        shrunk = min(math.sqrt(self.manifest.max_pixels / (picture.width * picture.height)), 1)
        columns, rows = (max(round(side * shrunk / tile), 1) for side in picture.size)
        pixels = torch.from_numpy(np.array(picture.resize((columns * tile, rows * tile), Image.Resampling.BICUBIC)))
        tiles = pixels.reshape(rows, tile, columns, tile, 3).permute(0, 2, 4, 1, 3).flatten(0, 1) / 127.5 - 1
        vectors = row_major(
            torch.cat([self._shown(some) for some in torch.split(tiles, _TILES_AT_ONCE)]), rows, columns
        )
        side = tile // self.model.config.vision_config.patch_size
        grid = Grid(rows * side, columns * side, *picture.size)
        return ScreenTokens(image, vectors, torch.from_numpy(grid.boxes), grid)

    def ask(self, seen: ScreenTokens, instructions: Sequence[str], *, language_loss: bool = False) -> InstructionTokens:
        anchors = self._said(instructions)
        cosines = anchors @ seen.vectors.chunk(2, dim=1)[1].T / anchors.shape[1]
        return InstructionTokens(anchors, (_SHARPNESS * cosines).log_softmax(dim=1))

    def fingerprints(self) -> tuple[str, str]:
        return f"siglip {self._weights} {self.manifest.max_pixels}", self._tokenizer.to_str()

    def save(self, folder: Path) -> None:
        self.model.save_pretrained(folder)
        shutil.copyfile(self._folder / _WORDS, folder / _WORDS)

    def _shown(self, tiles: Tensor) -> Tensor:
        """Each patch's state, and what it would mean to the text tower were it a whole picture."""
        vision = self.model.vision_model
        states = vision(pixel_values=tiles.to(self.model.device, self.model.dtype)).last_hidden_state
        alone = vision.head(states.flatten(0, 1)[:, None]).view_as(states)
        return torch.cat([layer_norm(states.float(), states.shape[-1:]), _standard(alone)], dim=-1)

    def _said(self, instructions: Sequence[str]) -> Tensor:
        tokens = torch.tensor([self._tokenizer.encode(each).ids for each in instructions], device=self.model.device)
        return _standard(self.model.text_model(input_ids=tokens).pooler_output)


class _BothWays(PatchAdapter):
    """The head is far narrower than the towers, since few examples teach it."""

    # A control is several of these patches, and by their mean it would lose to one stray patch.
    rank_by = "max"

    def __init__(self, tower_width: int, positions: bool) -> None:
        super().__init__(_HEAD_WIDTH, 2 * tower_width, positions)
        self.words = nn.Linear(tower_width, _HEAD_WIDTH)

    def anchors(self, anchors: Tensor) -> Tensor:
        projected: Tensor = self.words(anchors)
        return projected


def _standard(vectors: Tensor) -> Tensor:
    """Of one length, at which their entries have unit variance."""
    scaled: Tensor = normalize(vectors.float(), dim=-1) * math.sqrt(vectors.shape[-1])
    return scaled

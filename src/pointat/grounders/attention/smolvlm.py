"""SmolVLM and other Idefics3 models. No token is added, so the whole backbone can stay frozen."""

import math
from dataclasses import replace
from typing import Any

import torch
from PIL import Image

from pointat.core.screenshot import ImageSource, load_screenshot
from pointat.grounders.attention.backbone import ScreenTokens, row_major
from pointat.grounders.attention.grids import Grid
from pointat.grounders.attention.heads import Adapter, PatchAdapter
from pointat.grounders.attention.manifest import Manifest
from pointat.grounders.attention.mixing import Mix
from pointat.grounders.attention.pretrained import VisionLanguageCheckpoint
from pointat.grounders.attention.vlm import Template, VisionLanguageBackbone

STUB = ' Click "'
_FENCE = "<fake_token_around_image>"


class SmolVLM(VisionLanguageBackbone):
    def __init__(self, pretrained: VisionLanguageCheckpoint, manifest: Manifest, mix: Mix | None) -> None:
        super().__init__(pretrained, replace(manifest, stub=STUB) if manifest.stub is None else manifest, mix)
        close, answer = self._encode("<end_of_utterance>\n"), self._encode(f"Assistant:{self.manifest.stub}")
        self.template = Template([], close, answer, rest=[], pointer=1, closing=len(close) + len(answer) - 1)

    @property
    def language_model(self) -> Any:
        return self.model.model.text_model

    def adapter(self) -> Adapter:
        patch_width = self.model.config.vision_config.hidden_size if self.manifest.fine else None
        return PatchAdapter(self.width, patch_width, self.manifest.positions)

    def see(self, image: ImageSource) -> ScreenTokens:
        picture, device = Image.fromarray(load_screenshot(image)), self.model.device
        size = {"longest_edge": self._longest_edge(*picture.size)}
        inputs = self._images(images=[[picture]], size=size, return_row_col_info=True, return_tensors="pt")
        rows, columns = int(inputs["rows"][0][0]), int(inputs["cols"][0][0])
        output = self.model.model.get_image_features(inputs["pixel_values"].to(device))
        embedded = torch.cat(list(output.pooler_output)).reshape(len(output.last_hidden_state), -1, self.width)

        tokens = torch.tensor(self._encode(self._opening(rows, columns, embedded.shape[1])), device=device)
        places = (tokens == self.model.config.image_token_id).nonzero().reshape(*embedded.shape[:2], 1)
        rows, columns = max(rows, 1), max(columns, 1)
        vectors = row_major(output.last_hidden_state if self.manifest.fine else embedded, rows, columns)
        side = math.isqrt(len(vectors) // (rows * columns))
        grid = Grid(rows * side, columns * side, *picture.size)
        kept = {
            "tokens": tokens,
            "positions": torch.arange(len(tokens), device=device)[None],
            "embedded": embedded.flatten(0, 1),
            "patches": row_major(places, rows, columns)[:, 0],
        }
        return ScreenTokens(image, vectors.float(), torch.from_numpy(grid.boxes), grid, kept)

    def _longest_edge(self, width: int, height: int) -> int:
        """A whole number of tiles. Each takes seconds on a CPU, so a small image is not enlarged to fill more."""
        tile = self._images.max_image_size["longest_edge"]
        longest = max(width, height) * min(math.sqrt(self.manifest.max_pixels / (width * height)), 1)
        return int(min(max(math.ceil(longest / tile), 1) * tile, self._images.size["longest_edge"]))

    def _opening(self, rows: int, columns: int, per_tile: int) -> str:
        tile = "<image>" * per_tile
        lines = [
            "".join(f"{_FENCE}<row_{row + 1}_col_{column + 1}>{tile}" for column in range(columns)) + "\n"
            for row in range(rows)
        ]
        tiles = "".join(lines) + "\n" if lines else ""
        return f"<|im_start|>User:{tiles}{_FENCE}<global-img>{tile}{_FENCE}"

"""`regions` for the trainer: the backbone, its adapter, and the export to ONNX."""

import math
import shutil
import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from importlib.metadata import version
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from pointat.core.arrays import Floats
from pointat.core.errors import ModelError
from pointat.core.grounder import Grounder, View
from pointat.core.scene import Scene
from pointat.core.screenshot import ImageSource, load_screenshot
from pointat.grounders.attention.backbone import InstructionTokens, ScreenTokens
from pointat.grounders.attention.digests import digest_of
from pointat.grounders.attention.heads import HEAD_PREFIX, Adapter, Pointer
from pointat.grounders.attention.manifest import Manifest
from pointat.grounders.attention.model import Model, restore, stored_pointer
from pointat.grounders.attention.regions.grounder import HEAD
from pointat.grounders.attention.regions.taught import TaughtWords
from pointat.grounders.attention.regions.tokens import ICONS, TRAITS, WORDS, Tokeniser, boxes_of, prior_of
from pointat.language.encoder import TextEncoder
from pointat.runtime.models import SHIPPED, model_file

WIDTH = 128
_VIEWS_KEPT = 512


class RegionsBackbone:
    """Always frozen. Its images are paths."""

    def __init__(self, default: Grounder, encode: TextEncoder, encoders: Path | None, manifest: Manifest) -> None:
        self._default, self.manifest = default, manifest
        words, icons = (encoders / name if encoders else model_file(name) for name in (WORDS, ICONS))
        self._tokeniser = Tokeniser(words, icons, encode, torch.get_num_threads(), every_picture=manifest.every_picture)
        self._view: Callable[..., View] = lru_cache(_VIEWS_KEPT)(self._look)
        self.words_width = self._tokeniser.anchors(["none"]).shape[1]
        self.token_width = self._tokeniser.tokens(np.zeros((1, 1, 3), np.uint8), Scene(1, 1, 1, ())).shape[1]

    def see(self, image: ImageSource) -> ScreenTokens:
        scene = self._view(image).scene
        vectors = self._tokeniser.tokens(load_screenshot(image), scene)
        return ScreenTokens(image, torch.from_numpy(vectors), torch.from_numpy(boxes_of(scene)), grid=None)

    def ask(self, seen: ScreenTokens, instructions: Sequence[str], *, language_loss: bool = False) -> InstructionTokens:
        anchors = torch.from_numpy(self.anchors(instructions))
        if not self.manifest.prior:
            return InstructionTokens(anchors)
        view = self._view(seen.image)
        priors = [prior_of(view.scene, view.find(each, None, None)) for each in instructions]
        return InstructionTokens(anchors, torch.from_numpy(np.stack(priors)))

    def anchors(self, instructions: Sequence[str]) -> Floats:
        return self._tokeniser.anchors(instructions)

    def fingerprints(self) -> tuple[str, str]:
        installed = [model_file(path.name) for path in sorted(SHIPPED.iterdir())]
        weights = digest_of(*installed, *self._tokeniser.files.values())
        return f"{version('pointat')} {weights} {self.manifest.every_picture}", f"prior={self.manifest.prior}"

    def save(self, folder: Path) -> None:
        for name, path in self._tokeniser.files.items():
            shutil.copyfile(path, folder / name)

    def _look(self, image: Path) -> View:
        return self._default.look(load_screenshot(image))


class ElementAdapter(Adapter):
    """An element's words and the instruction go through one projection, so that like words start out alike."""

    def __init__(self, width: int, words: int, pictures: int) -> None:
        super().__init__(width, words + pictures + TRAITS)
        self._parts = [words, pictures, TRAITS]
        self.words, self.pictures, self.traits = (nn.Linear(each, width) for each in self._parts)

    def values(self, seen: ScreenTokens) -> Tensor:
        words, pictures, _ = self._parts
        gains = [math.sqrt(words)] * words + [math.sqrt(pictures)] * pictures + [1] * TRAITS
        return seen.vectors * seen.vectors.new_tensor(gains)

    def tokens(self, seen: ScreenTokens) -> Tensor:
        words, pictures, traits = seen.vectors.split(self._parts, dim=1)  # type: ignore[no-untyped-call]
        values: Tensor = self.anchors(words) + self.pictures(pictures * math.sqrt(self._parts[1])) + self.traits(traits)
        return values

    def anchors(self, anchors: Tensor) -> Tensor:
        # A layer's first weights suit inputs of unit variance, and these vectors are of unit length.
        projected: Tensor = self.words(anchors * math.sqrt(self._parts[0]))
        return projected


@dataclass(frozen=True)
class RegionsModel(Model[RegionsBackbone]):
    taught: TaughtWords | None = None

    @classmethod
    def new(cls, backbone: RegionsBackbone, width: int = WIDTH) -> "RegionsModel":
        pictures = backbone.token_width - backbone.words_width - TRAITS
        pointer = Pointer(ElementAdapter(width, backbone.words_width, pictures), head=True)
        head = pointer.multi_patch_pointer_head
        assert head is not None
        head.projection_dec.load_state_dict(head.projection_enc.state_dict())
        if backbone.manifest.prior:
            pointer.hush()
        return cls(backbone, pointer, backbone.manifest)

    @classmethod
    def read(cls, backbone: RegionsBackbone, folder: Path) -> "RegionsModel":
        norm = stored_pointer(folder).get(f"{HEAD_PREFIX}layer_norm.weight")
        if norm is None:
            raise ModelError(f"the checkpoint {str(folder)!r} lacks the tensors of its head")
        model = cls.new(backbone, width=len(norm))
        restore(model.pointer, folder)
        return replace(model, taught=TaughtWords.read(folder) if backbone.manifest.taught else None)

    def knowing(self, instructions: Sequence[str]) -> "RegionsModel":
        """With these among its taught words."""
        vectors = [self.backbone.anchors(instructions), *([self.taught.vectors] if self.taught else [])]
        return replace(self, manifest=replace(self.manifest, taught=True), taught=TaughtWords.of(np.vstack(vectors)))

    def save(self, folder: Path) -> None:
        inputs = {
            "tokens": torch.zeros(3, self.backbone.token_width),
            "anchors": torch.zeros(2, self.backbone.words_width),
            "prior": torch.zeros(2, 3),
        }
        axes = {"tokens": {0: "tokens"}, "anchors": {0: "instructions"}, "prior": {0: "instructions", 1: "tokens"}}
        with warnings.catch_warnings(action="ignore"):
            torch.onnx.export(
                _Whole(self.pointer.cpu()).eval(),
                tuple(inputs.values()),
                folder / HEAD,
                input_names=list(inputs),
                output_names=["map"],
                dynamic_axes=axes,
                opset_version=20,
                dynamo=False,
            )
        if self.taught:
            self.taught.write(folder)
        super().save(folder)


class _Whole(nn.Module):
    def __init__(self, pointer: Pointer) -> None:
        super().__init__()
        self.pointer = pointer

    def forward(self, tokens: Tensor, anchors: Tensor, prior: Tensor) -> Tensor:
        logarithms: Tensor = self.pointer(
            self.pointer.look(ScreenTokens(b"", tokens, tokens, None)), InstructionTokens(anchors, prior)
        )
        return logarithms

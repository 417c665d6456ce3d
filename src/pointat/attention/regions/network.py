"""`regions` for the trainer: the backbone, its adapter, and the export to ONNX."""

import math
import shutil
import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from importlib.metadata import version
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from pointat.attention.backbone import Asked, Seen
from pointat.attention.digests import digest_of
from pointat.attention.heads import HEAD_PREFIX, Adapter, Pointer
from pointat.attention.manifest import Manifest
from pointat.attention.model import Model, restore, stored_pointer
from pointat.attention.regions.grounder import HEAD
from pointat.attention.regions.tokens import ICONS, TRAITS, WORDS, Tokeniser, boxes_of, prior_of
from pointat.core.errors import ModelError
from pointat.core.scene import Scene
from pointat.core.screenshot import ImageSource, load_screenshot
from pointat.retrieval.fast import FastGrounder, FastView
from pointat.runtime.models import SHIPPED, model_file

WIDTH = 128
_VIEWS_KEPT = 512


class Regions:
    """Always frozen. Its images are paths."""

    def __init__(self, encoders: Path | None, *, prior: bool) -> None:
        self._default, self._prior = FastGrounder(threads := torch.get_num_threads()), prior
        words, icons = (encoders / name if encoders else model_file(name) for name in (WORDS, ICONS))
        self._tokeniser = Tokeniser(words, icons, self._default.encode, threads)
        self._view: Callable[..., FastView] = lru_cache(_VIEWS_KEPT)(self._look)
        self.words_width = self._tokeniser.anchors(["none"]).shape[1]
        self.token_width = self._tokeniser.tokens(np.zeros((1, 1, 3), np.uint8), Scene(1, 1, 1, ())).shape[1]

    def see(self, image: ImageSource) -> Seen:
        scene = self._view(image).scene
        vectors = self._tokeniser.tokens(load_screenshot(image), scene)
        return Seen(image, torch.from_numpy(vectors), torch.from_numpy(boxes_of(scene)), grid=None)

    def ask(self, seen: Seen, instructions: Sequence[str], *, language_loss: bool = False) -> Asked:
        anchors = torch.from_numpy(self._tokeniser.anchors(instructions))
        if not self._prior:
            return Asked(anchors)
        view = self._view(seen.image)
        priors = [prior_of(view.scene, view.find(each, None, None)) for each in instructions]
        return Asked(anchors, torch.from_numpy(np.stack(priors)))

    def fingerprints(self) -> tuple[str, str]:
        installed = [model_file(path.name) for path in sorted(SHIPPED.iterdir())]
        return f"{version('pointat')} {digest_of(*installed, *self._tokeniser.files.values())}", f"prior={self._prior}"

    def save(self, folder: Path) -> None:
        for name, path in self._tokeniser.files.items():
            shutil.copyfile(path, folder / name)

    def _look(self, image: Path) -> FastView:
        return self._default.look(load_screenshot(image))


class ElementAdapter(Adapter):
    """An element's words and the instruction go through one projection, so that like words start out alike."""

    def __init__(self, width: int, words: int, pictures: int) -> None:
        super().__init__(width)
        self._parts = [words, pictures, TRAITS]
        self.words, self.pictures, self.traits = (nn.Linear(each, width) for each in self._parts)

    def tokens(self, seen: Seen) -> Tensor:
        words, pictures, traits = seen.vectors.split(self._parts, dim=1)  # type: ignore[no-untyped-call]
        values: Tensor = self.anchors(words) + self.pictures(pictures * math.sqrt(self._parts[1])) + self.traits(traits)
        return values

    def anchors(self, anchors: Tensor) -> Tensor:
        # A layer's first weights suit inputs of unit variance, and these vectors are of unit length.
        projected: Tensor = self.words(anchors * math.sqrt(self._parts[0]))
        return projected


@dataclass(frozen=True)
class RegionsModel(Model[Regions]):
    @classmethod
    def new(cls, *, prior: bool, encoders: Path | None = None, width: int = WIDTH) -> "RegionsModel":
        backbone = Regions(encoders, prior=prior)
        pictures = backbone.token_width - backbone.words_width - TRAITS
        pointer = Pointer(ElementAdapter(width, backbone.words_width, pictures), head=True)
        head = pointer.multi_patch_pointer_head
        assert head is not None
        head.projection_dec.load_state_dict(head.projection_enc.state_dict())
        if prior:
            # Its own scores start at nothing, so that the first map is the default's answer.
            for weight in head.projection_dec[-1].parameters():
                nn.init.zeros_(weight)
        return cls(backbone, pointer, Manifest(backbone="regions", head="actor", prior=prior))

    @classmethod
    def read(cls, folder: Path, manifest: Manifest) -> "RegionsModel":
        norm = stored_pointer(folder).get(f"{HEAD_PREFIX}layer_norm.weight")
        if norm is None:
            raise ModelError(f"the checkpoint {str(folder)!r} lacks the tensors of its head")
        model = cls.new(prior=manifest.prior, encoders=folder, width=len(norm))
        restore(model.pointer, folder)
        return model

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
        super().save(folder)


class _Whole(nn.Module):
    def __init__(self, pointer: Pointer) -> None:
        super().__init__()
        self.pointer = pointer

    def forward(self, tokens: Tensor, anchors: Tensor, prior: Tensor) -> Tensor:
        logarithms: Tensor = self.pointer(self.pointer.look(Seen(b"", tokens, tokens, None)), Asked(anchors, prior))
        return logarithms

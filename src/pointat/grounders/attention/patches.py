"""Answering with a vision-language checkpoint, ours or a published one."""

import threading
from dataclasses import replace
from functools import cached_property
from pathlib import Path

import numpy as np
import torch
from PIL import Image

from pointat.core.arrays import Floats, Pixels
from pointat.core.boxes import reading_order
from pointat.core.decision import CANDIDATES
from pointat.core.geometry import Box
from pointat.core.grounder import Grounder
from pointat.core.result import Candidate, Result
from pointat.core.scene import Scene
from pointat.core.target import Target
from pointat.grounders.attention.backbone import ScreenTokens
from pointat.grounders.attention.grids import Region, regions_of, zoom_window
from pointat.grounders.attention.heads import Keys
from pointat.grounders.attention.manifest import Manifest, read_json
from pointat.grounders.attention.maps import AttentionMap, elements_in
from pointat.grounders.attention.mixing import Mix
from pointat.grounders.attention.model import Model, restore, vision_language_model
from pointat.grounders.attention.siglip import Siglip
from pointat.grounders.attention.vlm import VisionLanguageBackbone
from pointat.grounders.attention.wording import sentence
from pointat.runtime.pretrained import open_device


def read_model(folder: Path, manifest: Manifest, dtype: torch.dtype) -> Model[VisionLanguageBackbone | Siglip]:
    """A trained checkpoint. It is GUI-AIMA's only if it says so, and otherwise must hold the whole head."""
    mix = Mix.of(read_json(folder / "config.json"))
    if manifest.head is not None:
        mix = (mix or Mix()) if manifest.head == "aima" else None
    model = vision_language_model(folder, manifest, mix, dtype)
    restore(model.pointer, folder)
    return model


class PatchGrounder:
    """`default` gives the scene."""

    can_refuse = False

    def __init__(self, folder: Path, manifest: Manifest, default: Grounder, threads: int | None, device: str) -> None:
        where = open_device(device, threads)
        self.model = read_model(folder, manifest, torch.float32 if where.type == "cpu" else torch.bfloat16)
        for part in (self.model.backbone, self.model.pointer):
            part.to(where).eval().requires_grad_(False)
        self.default = default
        # A tokenizer's settings change with each call.
        self._lock = threading.Lock()

    def look(self, pixels: Pixels) -> "PatchView":
        return PatchView(self, pixels.copy())

    def see(self, pixels: Pixels) -> tuple[ScreenTokens, Keys]:
        with self._lock:
            seen = self.model.backbone.see(pixels)
            return seen, self.model.pointer.look(seen)

    def weigh(self, seen: ScreenTokens, keys: Keys, words: str) -> Floats:
        with self._lock:
            logarithms = self.model.pointer(keys, self.model.backbone.ask(seen, [words]))
        return np.asarray(logarithms[0].exp().cpu().numpy(), np.float32)


class PatchView:
    """It cannot say "not there": whatever it ranks first is found, unless a threshold is given."""

    def __init__(self, grounder: PatchGrounder, pixels: Pixels) -> None:
        self._grounder, self._pixels = grounder, pixels
        self._maps: dict[str, Floats] = {}

    @cached_property
    def scene(self) -> Scene:
        """The default perception's. It gives candidates their text, which safeguards read."""
        return self._grounder.default.look(self._pixels).scene

    @cached_property
    def _encoded(self) -> tuple[ScreenTokens, Keys]:
        return self._grounder.see(self._pixels)

    def attend(self, words: str) -> AttentionMap:
        """The map of the first look."""
        words = sentence(words)
        if (weights := self._maps.get(words)) is None:
            weights = self._grounder.weigh(*self._encoded, words)
            self._maps = {words: weights}  # A find is often followed by a question about its map.
        return AttentionMap(self._encoded[0].boxes.numpy(), weights, of_patches=True)

    def find(self, target: str | Target, region: Box | None, threshold: float | None) -> Result:
        candidates = self._candidates(sentence(target), region)
        if not candidates:
            return Result("not_found", 0.0)
        confidence = candidates[0].score
        return Result("found" if confidence >= (threshold or 0) else "not_found", confidence, tuple(candidates))

    def find_all(self, target: str | Target, region: Box | None, threshold: float | None) -> list[Candidate]:
        found = [each for each in self._candidates(sentence(target), region) if each.score >= (threshold or 0)]
        return [found[at] for at in reading_order(np.array([each.box for each in found], np.float32).reshape(-1, 4))]

    def _candidates(self, words: str, region: Box | None) -> list[Candidate]:
        seen, _ = self._encoded
        assert seen.grid is not None
        whole = Box(0, 0, seen.grid.width, seen.grid.height)
        regions = self._regions(seen, self.attend(words).weights, whole, region)
        if regions and (factor := self._grounder.model.manifest.zoom):
            window = zoom_window(seen.grid, regions[0].point)
            side = max(round(window.width * factor), 1)
            crop = Image.fromarray(self._pixels).crop(window).resize((side, side), Image.Resampling.BICUBIC)
            closer = self._grounder.see(np.asarray(crop))
            if again := self._regions(closer[0], self._grounder.weigh(*closer, words), window, region):
                regions[0] = replace(again[0], mass=regions[0].mass)
        return [self._candidate(each) for each in regions[:CANDIDATES]]

    def _regions(self, seen: ScreenTokens, weights: Floats, window: Box, allowed: Box | None) -> list[Region]:
        """In the screenshot's pixels, for a map of the part of it in `window`."""
        assert seen.grid is not None
        grid = replace(seen.grid, width=window.width, height=window.height)
        if allowed is not None:
            weights = weights * elements_in(grid.boxes + np.array(window[:2] * 2, np.float32), [allowed])
        regions = regions_of(grid, weights, self._grounder.model.pointer.rank_by)
        return [each.moved(window.left, window.top) for each in regions]

    def _candidate(self, region: Region) -> Candidate:
        """Its point is the region's centre of weight."""
        element = self.scene.element_at(region.point)
        text, role = (element.text, element.role) if element else ("", "image")
        return Candidate(region.box, region.mass, text, role, element=element, aim=region.point)

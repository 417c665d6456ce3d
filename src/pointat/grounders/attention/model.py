"""A backbone with its pointer: what is trained, saved and loaded."""

import shutil
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Generic, TypeVar

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save_file

from pointat.core.errors import ModelError
from pointat.grounders.attention.backbone import Backbone
from pointat.grounders.attention.heads import HEAD_PREFIX, Pointer
from pointat.grounders.attention.manifest import NAME, VERSION, Manifest, read_json

if TYPE_CHECKING:
    from pointat.grounders.attention.mixing import Mix
    from pointat.grounders.attention.siglip import Siglip
    from pointat.grounders.attention.vlm import VisionLanguageBackbone

POINTER_FILE = "pointer.safetensors"
SIGLIP = "siglip"
B = TypeVar("B", bound=Backbone, covariant=True)


@dataclass(frozen=True)
class Model(Generic[B]):
    backbone: B
    pointer: Pointer
    manifest: Manifest

    def save(self, folder: Path) -> None:
        """The manifest comes last, so a folder that has one is whole."""
        self.backbone.save(folder)
        tensors = {name: tensor.contiguous() for name, tensor in self.pointer.state_dict().items()}
        save_file(tensors, folder / POINTER_FILE, metadata={"format": "pt", "pointat": str(VERSION)})
        self.manifest.write(folder)
        for file in folder.glob("*.safetensors"):  # The library leaves them readable by their owner alone.
            shutil.copymode(folder / NAME, file)


def vision_language_model(
    folder: Path, manifest: Manifest, mix: "Mix | None", dtype: torch.dtype = torch.float32
) -> "Model[VisionLanguageBackbone | Siglip]":
    """With GUI-AIMA's mix, or else with an action head that is still random."""
    from pointat.grounders.attention.pretrained import VisionLanguageCheckpoint
    from pointat.grounders.attention.qwen import Qwen
    from pointat.grounders.attention.siglip import Siglip
    from pointat.grounders.attention.smolvlm import SmolVLM

    kinds: dict[str, type[VisionLanguageBackbone]] = {"qwen2_vl": Qwen, "qwen2_5_vl": Qwen, "idefics3": SmolVLM}
    kind = str(read_json(folder / "config.json").get("model_type"))
    if kind == SIGLIP:
        towers = Siglip(folder, replace(manifest, head="actor"), dtype)
        pointer = Pointer(towers.adapter(), head=True)
        pointer.hush()
        return Model(towers, pointer, towers.manifest)
    if kind not in kinds:
        raise ModelError(f"{str(folder)!r} holds a model of type {kind!r}: pointat takes {', '.join([*kinds, SIGLIP])}")
    backbone = kinds[kind](
        VisionLanguageCheckpoint.read(folder, dtype), replace(manifest, head="aima" if mix else "actor"), mix
    )
    return Model(backbone, Pointer(backbone.adapter(), head=mix is None), backbone.manifest)


def stored_pointer(folder: Path) -> dict[str, torch.Tensor]:
    """A published checkpoint has the head's tensors among the backbone's."""
    tensors: dict[str, torch.Tensor] = {}
    for path in sorted(folder.glob("*.safetensors")):
        try:
            with safe_open(path, "pt") as file:
                names = [name for name in file.keys() if name.startswith((HEAD_PREFIX, "adapter."))]  # noqa: SIM118
                tensors |= {name: file.get_tensor(name) for name in names}
        except SafetensorError as error:
            raise ModelError(f"the model file {path} is damaged: {error}") from error
    return tensors


def restore(pointer: Pointer, folder: Path) -> None:
    stored, wanted = stored_pointer(folder), pointer.state_dict()
    for name in sorted(stored.keys() | wanted.keys()):
        if name not in stored:
            raise ModelError(f"the checkpoint {str(folder)!r} lacks the tensor {name}")
        if name not in wanted or stored[name].shape != wanted[name].shape:
            raise ModelError(f"the tensor {name} of {str(folder)!r} does not fit the model that it describes")
    pointer.load_state_dict(stored)

"""From settings to a model: which weights it starts from, which of them learn, and the defaults that follow."""

import warnings
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import torch

from pointat.core.errors import InputError
from pointat.grounders.attention.backbone import Backbone
from pointat.grounders.attention.manifest import NAME, Manifest, read_json
from pointat.grounders.attention.model import SIGLIP, Model, restore, stored_pointer, vision_language_model
from pointat.grounders.attention.regions.network import RegionsBackbone, RegionsModel
from pointat.grounders.fast.grounder import FastGrounder
from pointat.training.settings import PAPER_DECODER, REGIONS, SMALL_DECODER, TrainingSettings

if TYPE_CHECKING:
    from pointat.grounders.attention.mixing import Mix
    from pointat.grounders.attention.vlm import VisionLanguageBackbone

_SMALL_HEAD_DEFAULTS = {"head": "actor", "tune": "head", "batch": 8, "per_screen": 16, "rate": 1e-3, "steps": 300}
_ONLY_FOR_PATCHES = ("system_prompt", "max_pixels", "zoom", "positions", "fine", "weighting", "language_weight")
_RATES = {"head": 1e-4, "lora": 1e-4, "full": 5e-6}
_LARGE = 1_000_000_000


def prepare(settings: TrainingSettings) -> tuple[Model[Backbone], TrainingSettings]:
    """The model, and the settings with what it settles filled in."""
    if settings.backbone == REGIONS:
        new = Manifest(backbone="regions", head="actor", prior=not settings.scratch, every_picture=True)
        return RegionsModel.new(_regions_backbone(None, new)), _for_regions(settings)
    if settings.scratch:
        raise InputError(f"--scratch is for --backbone {REGIONS}")
    folder = Path(settings.backbone)
    if (folder / NAME).is_file() and (manifest := Manifest.read(folder)).backbone == REGIONS:
        return RegionsModel.read(_regions_backbone(folder, manifest), folder), _for_regions(settings)
    return _vision_language(settings)


def _regions_backbone(encoders: Path | None, manifest: Manifest) -> RegionsBackbone:
    default = FastGrounder.standalone(torch.get_num_threads())
    return RegionsBackbone(default, default.encode, encoders, manifest)


def _for_regions(settings: TrainingSettings) -> TrainingSettings:
    _only_a_head(settings, REGIONS)
    _refuse(settings, _ONLY_FOR_PATCHES, REGIONS)
    return _filled(settings, **_SMALL_HEAD_DEFAULTS, decoder=SMALL_DECODER)


def _vision_language(settings: TrainingSettings) -> tuple[Model[Backbone], TrainingSettings]:
    from pointat.grounders.attention.pretrained import folder_of
    from pointat.grounders.attention.vlm import VisionLanguageBackbone

    folder = folder_of(settings.backbone)
    stored, config = Manifest.read(folder), read_json(folder / "config.json")
    if config.get("model_type") == SIGLIP:
        return _siglip(folder, stored, settings)
    is_smol = config.get("model_type") == "idefics3"
    _refuse(settings, ("system_prompt",) if is_smol else ("positions", "fine"), str(config.get("model_type")))
    mix = _mix(settings, stored, config)
    if mix:
        _refuse(settings, ("positions", "fine"), "--head aima")
    model = _begun(folder, stored, settings, mix)
    assert isinstance(model.backbone, VisionLanguageBackbone)

    large = sum(weight.numel() for weight in model.backbone.parameters()) > _LARGE
    settings = _filled(settings, head=model.manifest.head, tune="full" if mix else "head")
    frozen = not _unfreeze(model.backbone, settings)
    if frozen and mix and settings.steps != 0:
        raise InputError(
            "--head aima has no weights of its own: give --tune lora or full, or --steps 0 to use it as is"
        )
    return model, _filled(
        settings,
        batch=8 if frozen else 1,
        per_screen=16 if frozen else 1,
        rate=_RATES[str(settings.tune)],
        language_weight=float(settings.tune != "head"),
        decoder=PAPER_DECODER if large else SMALL_DECODER,
    )


def _siglip(folder: Path, stored: Manifest, settings: TrainingSettings) -> tuple[Model[Backbone], TrainingSettings]:
    _only_a_head(settings, SIGLIP)
    _refuse(settings, ("system_prompt", "fine", "weighting", "language_weight"), SIGLIP)
    return _begun(folder, stored, settings, None), _filled(settings, **_SMALL_HEAD_DEFAULTS, decoder=SMALL_DECODER)


def _begun(folder: Path, stored: Manifest, settings: TrainingSettings, mix: "Mix | None") -> Model[Backbone]:
    overrides = {key: getattr(settings, key) for key in ("system_prompt", "max_pixels", "zoom", "positions", "fine")}
    manifest = replace(stored, **{key: value for key, value in overrides.items() if value is not None})
    model = vision_language_model(folder, manifest, mix)
    if not mix and stored_pointer(folder):
        restore(model.pointer, folder)
    return model


def _only_a_head(settings: TrainingSettings, subject: str) -> None:
    if settings.head == "aima" or settings.tune in ("lora", "full"):
        raise InputError(f"{subject} has no language model: it takes only --head actor and --tune head")


def _mix(settings: TrainingSettings, stored: Manifest, config: dict[str, Any]) -> "Mix | None":
    from pointat.grounders.attention.mixing import Mix

    own = Mix.of(config)
    if (settings.head or stored.head or ("aima" if own else "actor")) == "actor":
        _refuse(settings, ("weighting",), "--head actor")
        return None
    if own and settings.weighting is None:
        return own
    weighting = settings.weighting or "hard"
    return Mix(settings.sinks if weighting == "hard" else None, weighting == "soft", settings.layer_wise, settings.part)


def _unfreeze(backbone: "VisionLanguageBackbone", settings: TrainingSettings) -> bool:
    """Returns whether anything in it learns."""
    backbone.requires_grad_(settings.tune == "full")
    for rows in backbone.new_rows():
        rows.requires_grad_(settings.tune != "full")
    if settings.tune == "lora":
        backbone.add_lora(settings.lora_rank)
    if settings.recompute:
        with warnings.catch_warnings(
            action="ignore", category=FutureWarning
        ):  # Early releases of 5 have no other name.
            backbone.model.gradient_checkpointing_enable({"use_reentrant": False})
    return any(weight.requires_grad for weight in backbone.parameters())


def _refuse(settings: TrainingSettings, names: tuple[str, ...], subject: str) -> None:
    for name in names:
        if getattr(settings, name):
            raise InputError(f"--{name.replace('_', '-')} does not apply to {subject}")


def _filled(settings: TrainingSettings, **defaults: Any) -> TrainingSettings:
    return replace(settings, **{key: value for key, value in defaults.items() if getattr(settings, key) is None})

"""`pointat train`: a grounder of one's own."""

import tomllib
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import fields
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from pointat.cli.options import AsJson
from pointat.cli.progress import progress
from pointat.cli.terminal import counted, print_json, printable
from pointat.core.errors import InputError
from pointat.runtime.extras import needing
from pointat.training.settings import Precision, TrainingSettings, Tune, Weighting

_NAMES = tuple(field.name for field in fields(TrainingSettings))


def _read_config(context: typer.Context, file: Path | None) -> None:
    """Its values become the defaults, so they are checked as options are, and an option overrides them."""
    if file is None:
        return
    try:
        values = {key.replace("-", "_"): value for key, value in tomllib.loads(_text(file)).items()}
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{str(file)!r} is not valid TOML: {error}") from None
    if unknown := sorted(values.keys() - {*_NAMES, "validation"}):
        raise InputError(f"{str(file)!r} has the unknown key {unknown[0]!r}: see pointat train --help")
    context.default_map = {key: str(value) for key, value in values.items()}


def _text(file: Path) -> str:
    try:
        return file.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise InputError(f"{str(file)!r} is not UTF-8 text; save it as UTF-8") from None


def _panel(title: str) -> Callable[..., Any]:
    def option(text: str, *names: str, **settings: Any) -> Any:
        return typer.Option(*names, help=text, rich_help_panel=title, **settings)

    return option


_model, _run, _acc, _vlm = map(_panel, ("Model", "Run", "Attention Cycle-Consistency", "Vision-language backbones"))


def train(
    dataset: Annotated[
        Path, typer.Argument(metavar="DATASET", help="A folder with a samples.jsonl, or a GUI-Actor .yaml file.")
    ],
    out: Annotated[Path, typer.Option(metavar="DIR", help="The checkpoint. The same command resumes a killed run.")],
    config: Annotated[
        Path | None, typer.Option(metavar="FILE.toml", callback=_read_config, is_eager=True, help="Options in a file.")
    ] = None,
    as_json: AsJson = False,
    backbone: Annotated[
        str,
        _model(
            "regions, a checkpoint, or a Qwen2-VL, Qwen2.5-VL, SmolVLM or SigLIP folder or hub name.", metavar="NAME"
        ),
    ] = TrainingSettings.backbone,
    head: Annotated[Literal["actor", "aima"] | None, _model("GUI-Actor's head or GUI-AIMA's mix.")] = None,
    tune: Annotated[Tune | None, _model("What learns. The default is head for actor, and full for aima.")] = None,
    scratch: Annotated[bool, _model("Start regions without the default grounder's answers.", "--scratch")] = False,
    lora_rank: Annotated[int, _model("The rank of --tune lora.", min=1)] = TrainingSettings.lora_rank,
    steps: Annotated[
        int | None, _run("Optimiser steps. The default is 300 for regions and SigLIP, else an epoch.", min=0)
    ] = None,
    seed: Annotated[int, _run("The same seed gives the same weights.", min=0, max=2**32)] = TrainingSettings.seed,
    batch: Annotated[int | None, _run("Screenshots for each process at a time.", min=1)] = None,
    per_screen: Annotated[int | None, _run("The most instructions to ask of a screenshot at a time.", min=1)] = None,
    accumulate: Annotated[int, _run("Batches to a step.", min=1)] = TrainingSettings.accumulate,
    rate: Annotated[float | None, _run("The peak learning rate.", min=0)] = None,
    precision: Annotated[Precision, _run("Mixed precision.")] = TrainingSettings.precision,
    point_weight: Annotated[float, _run("The weight of the pointing loss.", min=0)] = TrainingSettings.point_weight,
    validation: Annotated[Path | None, _run("Examples to score, and not learn from.", metavar="DATASET")] = None,
    validate_every: Annotated[int | None, _run("Steps between scores. The default is at the end.", min=1)] = None,
    save_every: Annotated[int, _run("Steps between states to resume from.", min=1)] = TrainingSettings.save_every,
    cache: Annotated[Path | None, _run("Keep a frozen backbone's features here for other runs.", metavar="DIR")] = None,
    acc: Annotated[bool, _acc("Add ACC's three losses.")] = False,
    decoder: Annotated[str | None, _acc("small, or a language model's folder or hub name.", metavar="NAME")] = None,
    frozen_decoder: Annotated[
        bool, _acc("Keep the language model as it is. A CPU can afford that.", "--frozen-decoder")
    ] = False,
    decoder_rate: Annotated[float | None, _acc("The decoder's learning rate.", min=0)] = None,
    sem_weight: Annotated[float, _acc("The weight of the semantic loss.", min=0)] = TrainingSettings.sem_weight,
    spa_weight: Annotated[
        float, _acc("The weight of the spatial loss. 0 skips it.", min=0)
    ] = TrainingSettings.spa_weight,
    ent_weight: Annotated[float, _acc("The weight of the entropy loss.", min=0)] = TrainingSettings.ent_weight,
    tau: Annotated[float, _acc("The entropy to aim for, in nats.", min=0)] = TrainingSettings.tau,
    relative_entropy: Annotated[bool, _acc("Divide entropy by its greatest value.", "--relative-entropy")] = False,
    ramp_start: Annotated[
        int | None, _acc("The last step of the decoder's warm-up: 500, or a sixth of a short run.", min=0)
    ] = None,
    ramp_end: Annotated[int | None, _acc("The first with all of it: 1500, or half of a short run.", min=0)] = None,
    spa_every: Annotated[int, _acc("Steps between spatial losses.", min=1)] = TrainingSettings.spa_every,
    detach_values: Annotated[bool, _acc("The semantic loss moves only the map.", "--detach-values")] = False,
    detach_cycle: Annotated[bool, _acc("The spatial loss moves only the first map.", "--detach-cycle")] = False,
    labelled: Annotated[
        float, _acc("The share of examples whose boxes are used.", min=0, max=1)
    ] = TrainingSettings.labelled,
    language_weight: Annotated[float | None, _vlm("The weight of the language loss.", min=0)] = None,
    system_prompt: Annotated[Path | None, _vlm("A file that holds Qwen's system prompt.", metavar="FILE")] = None,
    max_pixels: Annotated[int | None, _vlm("Larger screenshots are shrunk.", min=1)] = None,
    zoom: Annotated[float | None, _vlm("The checkpoint looks twice, enlarging by this.", min=0, max=8)] = None,
    recompute: Annotated[bool, _vlm("Save memory by gradient checkpointing.", "--recompute")] = False,
    positions: Annotated[bool | None, _vlm("Tell SmolVLM's patches where they are.", "--positions")] = None,
    fine: Annotated[bool | None, _vlm("Point at SmolVLM's 16-pixel patches.", "--fine")] = None,
    weighting: Annotated[Weighting | None, _vlm("How GUI-AIMA weighs the heads. The default is hard.")] = None,
    sinks: Annotated[int, _vlm("Visual-sink tokens for hard weighting.", min=1)] = TrainingSettings.sinks,
    layer_wise: Annotated[bool, _vlm("Choose them for each layer.", "--layer-wise")] = False,
    part: Annotated[bool, _vlm("Leave the template's last words out of the query.", "--part")] = False,
) -> None:
    """Train a grounder on labelled screenshots, to use with --model."""
    chosen = {name: value for name, value in locals().items() if name in _NAMES}
    chosen["system_prompt"] = _text(system_prompt).strip() if system_prompt else None
    settings = TrainingSettings(**chosen)

    with needing("train"):
        from pointat.training.data import read_examples

        samples, held_out = read_examples(dataset), read_examples(validation) if validation else []
        from pointat.training.trainer import train as run

    with ExitStack() as bar:
        last = run(samples, out, settings, validation=held_out, watch=_Bars(bar))
    if last is not None and as_json:
        print_json({"out": str(out)} | last)
    elif last is not None:
        print(f"Trained {printable(out)} in {counted(last.pop('step'), 'step')}.")
        for name, value in last.items():
            print(f"{name}: {value:.4g}")


class _Bars:
    """One bar for each stage in turn."""

    def __init__(self, stack: ExitStack) -> None:
        self._stack, self._stage, self._shown = stack, "", 0

    def __call__(self, stage: str, done: int, total: int) -> None:
        if stage != self._stage:
            self._stack.close()
            self._stage, self._shown, self._advance = stage, 0, self._stack.enter_context(progress(stage, total))
        for _ in range(self._shown, done):
            self._advance()
        self._shown = done

"""Real runs on tiny random backbones."""

import json
import os
import socket
import subprocess
import sys
import sysconfig
from dataclasses import replace
from pathlib import Path

import pytest
import torch
from safetensors.torch import load_file

from pointat import Finder, InputError, ModelError
from pointat.evaluation import predict, summarise
from pointat.grounders.attention.smolvlm import SmolVLM
from pointat.training.data import grouped
from pointat.training.objective import Objective
from pointat.training.preparing import prepare
from pointat.training.settings import TrainingSettings
from pointat.training.trainer import cycle_consistency, train


def tensors(folder):
    return {name: tensor for file in folder.glob("*.safetensors") for name, tensor in load_file(file).items()}


def log(folder):
    return [json.loads(line) for line in (folder / "log.jsonl").read_text().splitlines()]


@pytest.mark.parametrize("family", ["smolvlm", "siglip"])
def test_a_head_learns_on_a_frozen_backbone_and_answers_through_the_finder(folders, taught, unseen, tmp_path, family):
    settings = TrainingSettings(str(folders[family]), steps=60, batch=2, rate=3e-3, acc=True, spa_every=10)

    last = train(taught, tmp_path, settings, validation=unseen)

    finder = Finder(model=tmp_path)
    scores = summarise(predict(finder, unseen, attend=finder.attention))
    assert scores.overall.accuracy.value == pytest.approx(last["val_accuracy"])
    assert last["val_accuracy"] > 0.8
    assert scores.attention["all"].in_box_mass == pytest.approx(last["val_in_box_mass"], abs=1e-4)
    assert last["val_sem"] < last["val_sem_shuffled"]
    assert [row["step"] for row in log(tmp_path) if "spa" in row] == [1, 11, 21, 31, 41, 51]
    said = [json.loads(line) for line in (tmp_path / "reconstructions.jsonl").read_text().splitlines()]
    assert sum(row["said"] == row["instruction"] for row in said) > 0.8 * len(said)
    assert last["val_cycle"] == pytest.approx(sum(row["leads_back"] for row in said) / len(said))
    assert last["val_cycle"] > 0.8
    assert not {"state", "cache"} & {each.name for each in tmp_path.iterdir()}


@pytest.mark.parametrize(
    ("family", "options", "moved"),
    [
        ("qwen2", {"tune": "head"}, {"embed_tokens"}),
        ("qwen2.5", {"tune": "lora", "recompute": True}, {"embed_tokens", "q_proj"}),
        ("qwen2.5", {"tune": "full"}, {"embed_tokens", "q_proj", "patch_embed"}),
        ("qwen2", {"head": "aima", "weighting": "soft", "recompute": True}, {"embed_tokens", "q_proj", "patch_embed"}),
        ("smolvlm", {"head": "aima", "tune": "lora"}, {"q_proj"}),
    ],
)
def test_only_what_is_tuned_moves_and_nothing_of_acc_is_exported(
    folders, taught, gpt2, tmp_path, family, options, moved
):
    start = TrainingSettings(str(folders[family]), steps=0, **options)
    train(taught, tmp_path / "before", start)
    settings = replace(start, steps=2, rate=3e-3, acc=True, decoder=str(gpt2), ramp_end=0)

    last = train(taught, tmp_path / "after", settings, validation=taught[:1])

    before, after = tensors(tmp_path / "before"), tensors(tmp_path / "after")
    assert {name: each.shape for name, each in after.items()} == {name: each.shape for name, each in before.items()}
    changed = [name for name in before if not before[name].equal(after[name])]
    assert {
        part for part in ("embed_tokens", "q_proj", "patch_embed") if any(part in name for name in changed)
    } == moved
    if options.get("tune") == "head":
        assert (before["model.embed_tokens.weight"] != after["model.embed_tokens.weight"]).any(dim=1).sum() <= 5
    assert all({"step", "ground", "sem", "spa", "ent"} <= row.keys() for row in log(tmp_path / "after"))
    # What was exported is what was validated, with LoRA and the new rows folded in.
    focus = Finder(model=tmp_path / "after").attention(taught[0].image, taught[0].instruction).focus(taught[0].boxes)
    assert focus.in_box_mass == pytest.approx(last["val_in_box_mass"], abs=1e-4)


def test_gui_aima_learns_where_to_attend(folders, taught, tmp_path):
    settings = TrainingSettings(
        str(folders["smolvlm"]), head="aima", steps=40, per_screen=3, rate=2e-3, language_weight=0
    )

    last = train(taught[:3], tmp_path, settings, validation=taught[:3])

    assert last["val_accuracy"] == 1
    assert last["ground"] < log(tmp_path)[0]["ground"] / 2


def test_each_loss_moves_the_head_by_its_own_weight(folders, taught, tmp_path):
    none = {"sem_weight": 0, "spa_weight": 0, "ent_weight": 0}

    def head(name, **options):
        common = {"backbone": str(folders["smolvlm"]), "steps": 3, "batch": 2, "cache": tmp_path / "cache"}
        train(taught[:6], tmp_path / name, TrainingSettings(**common, **{"acc": True, "ramp_end": 0} | none | options))
        return torch.cat([each.flatten() for each in load_file(tmp_path / name / "pointer.safetensors").values()])

    silent = head("silent")

    assert torch.equal(head("later", spa_weight=1, ent_weight=1, ramp_start=3, ramp_end=4), silent)
    assert [weight for weight in none if torch.equal(head(weight, **{weight: 1}), silent)] == []


@pytest.fixture
def gradients(folders, taught):
    """Which of the head and the decoder one step would move."""

    def of(samples=taught[:3], **options):
        given = TrainingSettings(str(folders["smolvlm"]), acc=True, **options)
        model, settings = prepare(given)
        acc = cycle_consistency(model, samples, settings)
        Objective(model.backbone, model.pointer, acc, settings.with_ramp(6))(grouped(samples), 1)["loss"].backward()
        parts = {"head": model.pointer, "decoder": acc}
        return {
            name for name, part in parts.items() if any(w.grad is not None and w.grad.any() for w in part.parameters())
        }

    return of


def test_before_the_ramp_the_decoder_learns_and_moves_nothing_else(gradients):
    assert gradients(point_weight=0, ramp_start=1) == {"decoder"}
    assert gradients(point_weight=0, ramp_end=0) == {"head", "decoder"}


@pytest.mark.parametrize("detach", [False, True])
def test_the_semantic_loss_reaches_a_tuned_backbone_through_its_values_unless_detached(folders, taught, detach):
    model, settings = prepare(TrainingSettings(str(folders["smolvlm"]), tune="full", acc=True, detach_values=detach))
    objective = Objective(model.backbone, model.pointer, cycle_consistency(model, taught, settings), settings)
    model.pointer.forward = lambda keys, asked: torch.zeros(len(asked.anchors), 16).log_softmax(-1)

    (pooled,) = objective._screen(grouped(taught[:1])[0], is_warming_up=False)[1].pooled

    assert pooled.requires_grad != detach


def test_an_unlabelled_example_teaches_only_through_acc_and_never_by_its_box(gradients):
    assert gradients(labelled=0, ramp_start=1) == set()
    assert gradients(labelled=0, ramp_end=0, spa_weight=0, ent_weight=0) == {"head", "decoder"}


def test_a_second_stage_starts_from_the_first_with_its_prompt(folders, taught, tmp_path):
    train(taught, tmp_path / "first", TrainingSettings(str(folders["qwen2"]), steps=1, system_prompt="Point.", zoom=2))

    train(taught, tmp_path / "second", TrainingSettings(str(tmp_path / "first"), steps=1, rate=0, seed=5, tune="full"))

    torch.testing.assert_close(tensors(tmp_path / "second"), tensors(tmp_path / "first"), atol=0, rtol=0)
    assert (tmp_path / "second/pointat.json").read_text() == (tmp_path / "first/pointat.json").read_text()


@pytest.mark.parametrize("options", [{"tune": "head", "batch": 2}, {"tune": "lora", "accumulate": 2}])
def test_a_resumed_run_equals_a_whole_one_to_the_bit(folders, taught, tmp_path, options):
    settings = TrainingSettings(str(folders["smolvlm"]), steps=6, rate=3e-3, acc=True, save_every=2, **options)
    train(taught, tmp_path / "whole", settings)

    def interrupt(stage, done, total):
        if (stage, done) == ("Training", 5):
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        train(taught, tmp_path / "cut", settings, watch=interrupt)
    with pytest.raises(ModelError, match="unfinished"):
        Finder(model=tmp_path / "cut")
    steps = []
    train(taught, tmp_path / "cut", settings, watch=lambda stage, done, _: steps.append((stage, done)))

    assert [done for stage, done in steps if stage == "Training"] == [5, 6]
    assert log(tmp_path / "cut") == log(tmp_path / "whole")
    torch.testing.assert_close(tensors(tmp_path / "cut"), tensors(tmp_path / "whole"), atol=0, rtol=0)


def test_a_state_that_does_not_fit_is_refused_and_kept(folders, taught, tmp_path):
    settings = TrainingSettings(str(folders["siglip"]), steps=2, save_every=1)

    def interrupt(stage, done, total):
        if stage == "Training":
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        train(taught[:3], tmp_path, settings, watch=interrupt)
    (weights,) = tmp_path.glob("state/1/pytorch_model*")
    torch.save({name: tensor[:1] for name, tensor in torch.load(weights).items()}, weights)

    with pytest.raises(InputError, match="another release"):
        train(taught[:3], tmp_path, settings)
    assert weights.exists()


def test_a_shared_cache_spares_the_backbone_until_something_changes(folders, taught, tmp_path, monkeypatch):
    settings, looks, see = TrainingSettings(str(folders["smolvlm"]), steps=1, cache=tmp_path / "cache"), [], SmolVLM.see
    monkeypatch.setattr(SmolVLM, "see", lambda self, image: looks.append(image) or see(self, image))

    counts = []
    for name, change in (("first", {}), ("again", {"backbone": str(tmp_path / "first")}), ("finer", {"fine": True})):
        train(taught[:3], tmp_path / name, replace(settings, **change))
        counts.append(len(looks))

    assert counts == [1, 1, 2]


@pytest.mark.slow
def test_two_processes_learn_what_one_does_with_twice_the_accumulation(folders, taught, tmp_path):
    options = {"backbone": str(folders["qwen2"]), "tune": "lora", "steps": 3, "rate": 1e-3, "save_every": 2}
    train(taught, tmp_path / "one", TrainingSettings(**options, acc=True, accumulate=2))
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    launch = [sys.executable, "-m", "accelerate.commands.launch", "--multi_gpu", "--num_processes=2", "--no_python"]
    command = [Path(sysconfig.get_path("scripts"), "pointat"), "train", taught[0].image.parent, "--acc", "--json"]
    command += [f"--{name.replace('_', '-')}={value}" for name, value in (options | {"out": tmp_path / "two"}).items()]
    on_cpu = os.environ | {"CUDA_VISIBLE_DEVICES": "", "OMP_NUM_THREADS": "1"}

    done = subprocess.run(
        [*launch, f"--main_process_port={port}", *command], capture_output=True, text=True, env=on_cpu
    )

    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout.splitlines()[-1])["step"] == 3
    assert json.loads((tmp_path / "two/training.json").read_text())["processes"] == 2
    assert log(tmp_path / "two") == [pytest.approx(row, abs=1e-3) for row in log(tmp_path / "one")]


@pytest.mark.slow
def test_sharded_processes_keep_in_step_and_give_a_whole_model(folders, gpt2, taught, tmp_path):
    arguments = [tmp_path, folders["qwen2"], gpt2, taught[0].image.parent]
    program = [sys.executable, Path(__file__).with_name("sharded.py")]

    ranks = [subprocess.Popen([*program, rank, *arguments], stdout=subprocess.PIPE, text=True) for rank in "01"]
    shards, _ = (each.communicate()[0] for each in ranks)

    assert [each.returncode for each in ranks] == [0, 0]
    assert shards.split() == ["GPT2Block", "Objective", "Qwen2VLDecoderLayer", "Qwen2VLVisionBlock"]
    before, after = tensors(folders["qwen2"]), tensors(tmp_path / "checkpoint")
    layers = [name for name in before if ".layers." in name and name.endswith("proj.weight")]
    assert layers and not any(torch.equal(before[name], after[name]) for name in layers)


@pytest.mark.parametrize(
    ("family", "options", "message"),
    [
        ("smolvlm", {"head": "aima", "tune": "head"}, "no weights of its own"),
        ("smolvlm", {"system_prompt": "Point."}, "--system-prompt does not apply to idefics3"),
        ("qwen2", {"fine": True}, "--fine does not apply"),
        ("siglip", {"tune": "full"}, "siglip has no language model"),
        ("siglip", {"acc": True, "frozen_decoder": True}, "--frozen-decoder needs a language model"),
        ("siglip", {"labelled": 0}, "no sample has a target"),
        ("qwen2", {"scratch": True}, "--scratch is for"),
    ],
)
def test_settings_that_would_do_nothing_are_refused_and_leave_no_folder(
    folders, taught, tmp_path, family, options, message
):
    with pytest.raises(InputError, match=message):
        train(taught, tmp_path / "out", TrainingSettings(str(folders[family]), **options))

    assert not (tmp_path / "out").exists()


def test_a_run_that_diverges_says_so(folders, taught, tmp_path):
    with pytest.raises(ModelError, match="diverged at step"):
        train(taught, tmp_path, TrainingSettings(str(folders["smolvlm"]), steps=9, batch=1, rate=1e20))

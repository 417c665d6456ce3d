"""Real runs on the shipped models, through the command."""

import json
import shutil
import subprocess
import sys
import sysconfig
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
import onnx
import pytest
from PIL import Image

from pointat import Box, Finder, ModelError, Target
from pointat.cli import main
from pointat.datasets import read_dataset
from pointat.evaluation import predict, summarise

EXAMPLES = Path(__file__).parents[2] / "examples"
JARGON = {"the frobnicator": (276, 12, 312, 48), "the rolodex": (14, 164, 202, 204), "the klaxon": (1048, 12, 1084, 48)}
ACC = "--steps=6", "--acc"


@pytest.fixture(scope="module")
def dataset(tmp_path_factory):
    folder = tmp_path_factory.mktemp("jargon")
    shutil.copy(EXAMPLES / "invoices.png", folder)
    rows = [{"image": "invoices.png", "instruction": words, "bbox": box} for words, box in JARGON.items()]
    known = (EXAMPLES / "samples.jsonl").read_text()
    (folder / "samples.jsonl").write_text(known + "".join(json.dumps(row) + "\n" for row in rows))
    return folder


def trained(dataset, out, *options):
    assert main(["train", str(dataset), "--out", str(out), "--batch=1", *options]) == 0
    return out


@pytest.fixture(scope="module")
def checkpoint(dataset, tmp_path_factory):
    return trained(dataset, tmp_path_factory.mktemp("checkpoint"), "--steps=150")


@pytest.fixture(scope="module")
def with_acc(dataset, tmp_path_factory):
    return trained(dataset, tmp_path_factory.mktemp("acc"), *ACC)


@pytest.fixture(scope="module")
def moved(invoices):
    return np.pad(np.asarray(Image.open(invoices).convert("RGB")), [(30, 0), (20, 0), (0, 0)], mode="edge")


def test_before_any_step_it_ranks_as_the_default_does(finder, dataset, tmp_path):
    untrained = Finder(model=trained(dataset, tmp_path, "--steps=0"))

    for sample in read_dataset(EXAMPLES)[:8]:
        own, default = (each.find(sample.image, sample.instruction) for each in (untrained, finder))
        assert own.candidates[0].box == default.candidates[0].box
        assert own.confidence == pytest.approx(default.confidence, abs=0.02)


def test_it_learns_jargon_and_still_says_no(finder, checkpoint, moved):
    tuned = Finder(model=checkpoint)

    for words, (left, top, right, bottom) in JARGON.items():
        x, y = tuned.find(moved, words).point
        assert (left <= x - 20 < right, top <= y - 30 < bottom) == (True, True)
        assert not finder.find(moved, words)
    assert tuned.find(moved, "Invoice 47").status == "not_found"
    assert not tuned.find(moved, "the frobnicator", region=(600, 300, 1200, 700), threshold=0.9)
    assert tuned.find(moved, Target("edit", nth=2)) == finder.find(moved, Target("edit", nth=2))


def test_it_knows_what_it_was_taught_in_other_words_and_at_another_size(finder, checkpoint, invoices):
    larger = Image.open(invoices).convert("RGB").resize([round(1.3 * side) for side in Image.open(invoices).size])

    for words in ("sound the klaxon horn", "a loud horn"):
        x, y = Finder(model=checkpoint).find(larger, words).candidates[0].point
        assert Box(*JARGON["the klaxon"]).contains((x / 1.3, y / 1.3))


def test_as_a_fallback_it_answers_only_what_the_default_cannot(finder, checkpoint, invoices):
    both = Finder(fallback=checkpoint)

    assert both.find(invoices, "Customers") == finder.find(invoices, "Customers")
    alone = Finder(model=checkpoint).find(invoices, "the klaxon")
    assert both.find(invoices, "the klaxon") == replace(alone, source="fallback")
    assert both.find(invoices, "the klaxon").status == "found"


def test_the_export_gives_what_training_validated(dataset, tmp_path, capsys):
    trained(dataset, tmp_path, "--steps=5", "--scratch", f"--validation={dataset}", "--json")

    finder, last = Finder(model=tmp_path), json.loads(capsys.readouterr().out)
    focus = summarise(predict(finder, read_dataset(dataset), attend=finder.attention)).attention["all"]
    assert focus.in_box_mass == pytest.approx(last["val_in_box_mass"], abs=1e-3)


@pytest.mark.slow
def test_acc_is_logged_and_leaves_nothing_in_the_checkpoint(dataset, with_acc, tmp_path):
    def shapes(folder):
        return sorted(tuple(tensor.dims) for tensor in onnx.load(folder / "head.onnx").graph.initializer)

    rows = [json.loads(line) for line in (with_acc / "log.jsonl").read_text().splitlines()]

    assert all({"step", "ground", "sem", "spa", "ent"} <= row.keys() for row in rows)
    assert rows[-1]["sem"] < rows[0]["sem"] / 2
    assert shapes(with_acc) == shapes(trained(dataset, tmp_path, "--steps=5"))


def test_answering_needs_no_torch(checkpoint, invoices, tmp_path):
    script = "import sys; sys.modules['torch'] = None; from pointat.cli import main; sys.exit(main())"
    options = [f"--model={checkpoint}", f"--heatmap={tmp_path / 'map.png'}"]

    done = subprocess.run([sys.executable, "-c", script, "find", invoices, "the klaxon", *options], capture_output=True)

    assert done.returncode == 0, done.stderr
    assert Image.open(tmp_path / "map.png").size == Image.open(invoices).size


@pytest.mark.slow
def test_a_killed_command_resumes_to_the_same_weights(dataset, with_acc, tmp_path):
    options = [*ACC, "--save-every=2"]
    command = [Path(sysconfig.get_path("scripts"), "pointat"), "train", dataset, "--out", tmp_path, "--batch=1"]
    with subprocess.Popen([*command, *options]) as run:
        while run.poll() is None and not list(tmp_path.glob("state/[0-9]*")):
            time.sleep(0.01)
        run.kill()
    assert not (tmp_path / "pointat.json").exists()

    trained(dataset, tmp_path, *options)

    for name in ("log.jsonl", "head.onnx"):
        assert (tmp_path / name).read_bytes() == (with_acc / name).read_bytes()


@pytest.mark.parametrize("name", ["head.onnx", "words.onnx", "icons.onnx", "taught.npy"])
def test_a_damaged_file_is_named(checkpoint, tmp_path, name):
    copy = shutil.copytree(checkpoint, tmp_path / "copy")
    (copy / name).write_bytes(b"half a fil")

    with pytest.raises(ModelError, match=f"{name} is damaged"):
        Finder(model=copy)


@pytest.mark.parametrize("config", sorted((EXAMPLES / "training").glob("*.toml")), ids=lambda path: path.stem)
def test_the_papers_configurations_run_on_a_tiny_backbone(folders, taught, gpt2, tmp_path, config):
    small = [f"--backbone={folders['qwen2.5']}", f"--decoder={gpt2}", "--steps=1", "--precision=no"]

    trained(taught[0].image.parent, tmp_path, f"--config={config}", *small)

    assert json.loads((tmp_path / "training.json").read_text())["acc"] == config.stem.endswith("acc")

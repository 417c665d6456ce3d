"""A `regions` checkpoint of each format version, with small encoders of its own. Their files must never change."""

import json
from pathlib import Path

import numpy as np
import pytest

from pointat import Box, Candidate, Element, Finder, Result, Scene
from pointat.datasets import read_dataset
from pointat.grounders.attention.manifest import Manifest
from pointat.grounders.attention.regions.tokens import prior_of
from pointat.training.settings import TrainingSettings
from pointat.training.trainer import train

TAUGHT = {"the frobnicator": Box(276, 12, 312, 48), "the rolodex": Box(14, 164, 202, 204)}


@pytest.fixture(params=[1, 2])
def checkpoint(request):
    return Path(__file__).with_name(f"version-{request.param}")


def head_output(checkpoint):
    """On a scene that no model made, so that only the format can change it."""
    elements = (
        Element(0, Box(4, 6, 28, 30), "icon", "print"),
        Element(1, Box(40, 8, 110, 26), "link", "Customers", disabled=True),
        Element(2, Box(10, 50, 26, 66), "checkbox", "Reports", checked=True),
        Element(3, Box(40, 44, 150, 72), "input", "Payments", value="12"),
    )
    scene, pixels = Scene(160, 80, 1.0, elements), (np.indices((80, 160, 3)).prod(axis=0) % 251).astype(np.uint8)
    grounder, default = Finder(model=checkpoint)._grounders.first, Candidate.of(elements[2], 0.4)
    prior = prior_of(scene, Result("not_found", 0.4, (default,)))
    tokens, anchors = grounder.tokeniser.tokens(pixels, scene), grounder.tokeniser.anchors(["The Rolodex!"])
    return grounder.head(tokens=tokens, anchors=anchors, prior=prior[None])[0][0].tolist()


def test_it_is_shown_what_it_was_trained_on(checkpoint):
    assert head_output(checkpoint) == pytest.approx(json.loads((checkpoint / "expected.json").read_text()), abs=1e-2)


@pytest.mark.parametrize("words", TAUGHT)
def test_it_still_knows_what_it_learned(checkpoint, invoices, words):
    assert TAUGHT[words].contains(Finder(model=checkpoint).find(invoices, words).point)


def test_training_goes_on_from_it_with_its_own_encoders(checkpoint, invoices, tmp_path):
    train(read_dataset(invoices.parent), tmp_path, TrainingSettings(str(checkpoint), steps=1, rate=1e-6))

    assert (tmp_path / "words.onnx").read_bytes() == (checkpoint / "words.onnx").read_bytes()
    assert Manifest.read(tmp_path).every_picture == Manifest.read(checkpoint).every_picture
    assert TAUGHT["the rolodex"].contains(Finder(model=tmp_path).find(invoices, "the rolodex").point)

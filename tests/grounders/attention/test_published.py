"""Checkpoints laid out as GUI-Actor's and GUI-AIMA's trainers write them. The weights are tiny and random."""

import json
import math
import shutil

import numpy as np
import pytest
import torch
from PIL import Image
from safetensors.torch import load_file, save_file
from torch.nn import functional

from pointat import Finder, InputError, ModelError, Target
from pointat.grounders.attention.grids import Grid, regions_of, zoom_window
from pointat.grounders.attention.heads import ActionHead
from pointat.grounders.attention.manifest import Manifest
from pointat.grounders.attention.model import vision_language_model
from pointat.grounders.attention.prompts import published_prompt
from pointat.grounders.attention.wording import sentence

PREFIX = "multi_patch_pointer_head."
LINEARS = ["self_attention.out_proj", "projection_enc.0", "projection_enc.2", "projection_dec.0", "projection_dec.2"]
SHAPES = {f"{name}.weight": (64, 64) for name in LINEARS} | {f"{name}.bias": (64,) for name in LINEARS}
SHAPES |= {"self_attention.in_proj_weight": (192, 64), "self_attention.in_proj_bias": (192,)}
SHAPES |= {"layer_norm.weight": (64,), "layer_norm.bias": (64,)}
HEAD = {
    name: 0.3 * torch.randn(shape, generator=torch.Generator().manual_seed(at))
    for at, (name, shape) in enumerate(SHAPES.items())
}


@pytest.fixture(scope="module")
def backbone(folders, tmp_path_factory):
    model = vision_language_model(folders["qwen2.5"], Manifest(system_prompt="Point."), None)
    model.backbone.save(folder := tmp_path_factory.mktemp("backbone"))
    return model.backbone.eval().requires_grad_(False), folder


@pytest.fixture
def published(backbone, tmp_path):
    """Makes one with a flat config, a class that transformers lacks, the old names of tensors, and two shards."""

    def make(head=HEAD, without=None, manifest=(("system_prompt", "Point."),), **keys):
        folder = shutil.copytree(backbone[1], tmp_path / "published")
        config = json.loads((folder / "config.json").read_text())
        config = config.pop("text_config") | config | keys
        config["architectures"] = ["Qwen2_5_VLForConditionalGenerationWithPointer"]
        config["rope_scaling"] = {"type": "mrope", "mrope_section": config.pop("rope_parameters")["mrope_section"]}
        (folder / "config.json").write_text(json.dumps(config | {"rope_theta": 10000.0}))
        tensors = load_file(folder / "model.safetensors") | {PREFIX + name: tensor for name, tensor in head.items()}
        (folder / "model.safetensors").unlink()
        assert {name.split(".")[0] for name in tensors} - {PREFIX[:-1]} == {"visual", "model", "lm_head"}
        shards = {name: f"model-{at % 2}.safetensors" for at, name in enumerate(tensors) if name != without}
        for shard in set(shards.values()):
            save_file({name: tensors[name] for name in shards if shards[name] == shard}, folder / shard)
        (folder / "model.safetensors.index.json").write_text(json.dumps({"metadata": {}, "weight_map": shards}))
        if manifest:
            (folder / "pointat.json").write_text(json.dumps({"version": 1, **dict(manifest)}), encoding="utf-8-sig")
        return folder

    return make


def by_hand(backbone, pixels, words):
    """The paper's head, written out."""

    def linear(name, inputs):
        return functional.linear(inputs, HEAD[f"{name}.weight"], HEAD[f"{name}.bias"])

    def mlp(name, inputs):
        return linear(f"{name}.2", functional.gelu(linear(f"{name}.0", inputs)))

    seen = backbone.see(pixels)
    stacked = functional.linear(
        seen.vectors, HEAD["self_attention.in_proj_weight"], HEAD["self_attention.in_proj_bias"]
    )
    queries, keys, values = stacked.reshape(-1, 3, 8, 8).permute(1, 2, 0, 3)
    attended = ((queries @ keys.mT / math.sqrt(8)).softmax(-1) @ values).transpose(0, 1).flatten(1)
    context = seen.vectors + linear("self_attention.out_proj", attended)
    context = functional.layer_norm(context, [64], HEAD["layer_norm.weight"], HEAD["layer_norm.bias"])
    anchor = mlp("projection_dec", backbone.ask(seen, [words]).anchors[0])
    return (mlp("projection_enc", context) @ anchor / 8).softmax(0).numpy()


@pytest.mark.parametrize(("width", "count"), [(1536, 18_889_728), (576, 2_659_968)])
def test_the_head_has_the_published_size(width, count):
    with torch.device("meta"):
        assert sum(weight.numel() for weight in ActionHead(width).parameters()) == count


def test_gui_actor_answers_with_the_papers_map(published, backbone, noise):
    finder, expected = Finder(model=published()), by_hand(backbone[0], noise, "save")
    best = regions_of(Grid(3, 4, 112, 84), expected, "mean")[0]

    result = finder.find(noise, "save", threshold=0)

    assert not finder.find(noise, "save"), "nothing on the screen bears it out"
    assert finder.attention(noise, "save").weights == pytest.approx(expected, abs=1e-4)
    assert (result.status, result.point, result.box) == ("found", best.point, best.box)
    assert result.to_dict()["candidates"][0]["point"] == best.point
    assert not finder.find(noise, "save", threshold=min(result.confidence + 1e-3, 1))
    assert finder.find(noise, "save", region=(0, 56, 28, 84), threshold=0).point == (14, 70)


def test_zoom_looks_again_at_an_enlarged_crop(published, backbone):
    pixels = np.random.default_rng(1).integers(0, 256, (168, 224, 3), np.uint8)
    first = regions_of(grid := Grid(6, 8, 224, 168), by_hand(backbone[0], pixels, "save"), "mean")[0]
    window = zoom_window(grid, first.point)
    crop = np.asarray(Image.fromarray(pixels).crop(window).resize((168, 168), Image.Resampling.BICUBIC))
    second = regions_of(Grid(6, 6, 168, 168), by_hand(backbone[0], crop, "save"), "mean")[0]

    point = Finder(model=published(), zoom=2).find(pixels, "save", threshold=0).point

    assert point == (int(window.left + second.x / 2), int(window.top + second.y / 2)) != first.point


def test_gui_aima_is_known_by_its_config_and_needs_no_head(published, noise):
    weights = Finder(model=published(head={}, query_topk=1, kl_query_weighting=False)).attention(noise, "save").weights

    assert weights.sum() == pytest.approx(1) and weights.std() > 0


def card(*prompts):
    """A model card with an example for each."""
    turn = '{{\n  "role": "system",\n  "content": [\n    {{"type": "text",\n     "text": {},}}]}},'
    examples = (turn.format(json.dumps(each)) + '{"role": "user", "content": "save"}' for each in prompts)
    return "\n".join(f"```python\nconversation = [{example}]\n```" for example in examples)


def test_the_system_prompt_is_taken_from_the_model_card(published, backbone, noise):
    (folder := published(manifest=None)).joinpath("README.md").write_text(card("Point.", "Point."))

    weights = Finder(model=folder).attention(noise, "save").weights

    assert weights == pytest.approx(by_hand(backbone[0], noise, "save"), abs=1e-4)


@pytest.mark.parametrize(
    ("text", "prompt"),
    [
        (card('Say "où".\nThen click.'), 'Say "où".\nThen click.'),
        ("[{'role': 'system', 'content': 'Point.'}]", "Point."),
    ],
)
def test_a_card_may_write_its_example_as_json_or_python(tmp_path, text, prompt):
    (tmp_path / "README.md").write_text(text)

    assert published_prompt(tmp_path) == prompt


@pytest.mark.parametrize("text", [None, "# A model", card("Point.", "Click."), card("You are a helpful assistant.")])
def test_a_checkpoint_that_does_not_tell_its_system_prompt_is_refused(published, text):
    folder = published(manifest=None)
    if text:
        (folder / "README.md").write_text(text)

    with pytest.raises(ModelError, match=r"GUI-Actor.*screenSpot\.py.*GUI-AIMA.*example_inference\.py"):
        Finder(model=folder)


@pytest.mark.parametrize(
    ("faults", "message"),
    [
        ({"without": f"{PREFIX}layer_norm.bias"}, "lacks the tensor multi_patch_pointer_head.layer_norm.bias"),
        ({"head": {}}, "lacks the tensor multi_patch_pointer_head"),
        ({"head": HEAD | {"layer_norm.bias": torch.zeros(3)}}, "layer_norm.bias .* does not fit"),
        ({"without": "model.norm.weight"}, "lacks 1 tensors, such as .*norm.weight"),
        ({"pointer_pad_token_id": [1, 2]}, "pointer_pad_token_id .* must be one number"),
        ({"model_type": "llava"}, "of type 'llava'"),
        ({"manifest": {"version": 3}}, "version 3: upgrade pointat"),
        ({"manifest": {"sytem_prompt": "x"}}, "unknown key 'sytem_prompt'"),
        ({"manifest": {"zoom": "2"}}, "zoom cannot be '2': it should be a valid number"),
        ({"manifest": {"zoom": 500}}, "zoom is from 1 to 8"),
    ],
)
def test_a_faulty_checkpoint_is_refused(published, faults, message):
    with pytest.raises(ModelError, match=message):
        Finder(model=published(**faults))


def test_a_target_becomes_a_sentence():
    target = Target("delete", role="menu_item", in_row_of=Target("Invoice 42", exact=True), at="top")

    assert sentence(target) == 'the delete menu_item in the row of ("Invoice 42") at the top'
    with pytest.raises(InputError, match="cannot count"):
        sentence(Target("delete", nth=2))

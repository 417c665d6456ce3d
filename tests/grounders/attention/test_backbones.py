"""Our one pass over many instructions, against the stock models run the stock way."""

import numpy as np
import pytest
import torch
import transformers
from PIL import Image

from pointat.grounders.attention.backbone import row_major
from pointat.grounders.attention.grids import Grid
from pointat.grounders.attention.manifest import Manifest
from pointat.grounders.attention.mixing import Mix
from pointat.grounders.attention.model import vision_language_model
from pointat.grounders.attention.qwen import NEW_TOKENS
from pointat.grounders.attention.smolvlm import STUB

FAMILIES = ["qwen2", "qwen2.5", "smolvlm"]
INSTRUCTIONS = ["save", "open the second file"]
MIXES = [Mix(), Mix(1), Mix(3, layer_wise_query_weighting=True), Mix(None, True, part_query_weighting=True)]


@pytest.fixture(autouse=True)
def no_gradients():
    with torch.no_grad():
        yield


@pytest.fixture(scope="module", params=FAMILIES)
def family(request, folders, tmp_path_factory):
    """Its name, our backbone, and the folder that it saves, which has the new tokens."""
    backbone = vision_language_model(folders[request.param], Manifest(system_prompt="Point."), None).backbone.eval()
    backbone.save(folder := tmp_path_factory.mktemp("saved"))
    return request.param, backbone, folder


def stock(name, folder, pixels, instruction, *, whole_turn=False):
    """The published prompt through the stock model with eager attention. Returns its tokens, image mask and output."""
    model = transformers.AutoModelForImageTextToText.from_pretrained(folder, attn_implementation="eager")
    words, images = (
        kind.from_pretrained(folder) for kind in (transformers.AutoTokenizer, transformers.AutoImageProcessor)
    )
    picture = Image.fromarray(pixels)
    if name == "smolvlm":
        text = f"<|im_start|>User:<image>{instruction}<end_of_utterance>\nAssistant:{STUB}"
        processor = transformers.Idefics3Processor(images, words, image_seq_len=16)
        inputs = processor(images=[picture], text=text, size={"longest_edge": 128}, return_tensors="pt")
    else:
        text = (
            "<|im_start|>system\nPoint.<|im_end|>\n"
            f"<|im_start|>user\n<|vision_start|>{'<|image_pad|>' * 12}<|vision_end|>{instruction}<|im_end|>\n"
            "<|im_start|>assistant<|recipient|>os\npyautogui.click(<|pointer_start|><|pointer_pad|>"
        ) + "<|pointer_end|>)<|diff_marker|>\n" * whole_turn
        inputs = dict(images(images=[picture], return_tensors="pt"), input_ids=torch.tensor([words.encode(text)]))
        inputs["mm_token_type_ids"] = (inputs["input_ids"] == model.config.image_token_id).int()
    tokens = inputs["input_ids"][0]
    return (
        tokens,
        tokens == model.config.image_token_id,
        model(**inputs, output_hidden_states=True, output_attentions=True),
    )


def test_tokens_and_anchors_are_the_stock_models(family, noise):
    name, backbone, folder = family

    seen = backbone.see(noise)
    together = backbone.ask(seen, INSTRUCTIONS).anchors

    assert seen.grid == (Grid(8, 8, 112, 84) if name == "smolvlm" else Grid(3, 4, 112, 84))
    for instruction, anchor in zip(INSTRUCTIONS, together, strict=True):
        _, _, output = stock(name, folder, noise, instruction)
        torch.testing.assert_close(anchor, output.hidden_states[-1][0, -1], atol=1e-4, rtol=0)
        torch.testing.assert_close(anchor, backbone.ask(seen, [instruction]).anchors[0], atol=1e-4, rtol=0)
        torch.testing.assert_close(seen.vectors, output.hidden_states[0][0, seen.kept["patches"]])


@pytest.mark.parametrize("mix", MIXES, ids=["even", "hard", "layer-wise", "soft-part"])
def test_the_anchored_mix_is_the_papers_formula_on_eager_attention(family, noise, mix, monkeypatch):
    name, backbone, folder = family
    monkeypatch.setattr(backbone, "mix", mix)
    seen = backbone.see(noise)
    tokens, is_image, output = stock(name, folder, noise, INSTRUCTIONS[1])
    patches, last_image = seen.kept["patches"], int(is_image.nonzero().max())
    if name == "smolvlm":
        first = last_image + 2
        span = range(first, first + len(INSTRUCTIONS[1]) if mix.part_query_weighting else len(tokens) - 1)
    else:
        span = range(last_image + 1, len(tokens) - 2 - 12 * mix.part_query_weighting)
    similarity = [
        torch.cosine_similarity(layer[0, span, None], layer[0, patches], dim=-1).sum(dim=1)
        for layer in output.hidden_states[1:]
    ]
    merits, rows = [], []
    for own, attention in zip(similarity, output.attentions, strict=True):
        sinks = own if mix.layer_wise_query_weighting else sum(similarity)
        for head in attention[0][..., patches]:
            mass, wanted = head[span].sum(dim=1), sinks.softmax(0).clamp(min=1e-12)
            soft = -(wanted * (wanted / mass.softmax(0)).log()).sum()
            merits.append(soft if mix.kl_query_weighting else mass[sinks.topk(mix.query_topk or 0).indices].sum())
            rows.append(head[-1])
    expected = torch.stack(merits).softmax(0) @ torch.stack(rows)

    ours = backbone.ask(seen, INSTRUCTIONS).prior[1].exp()

    torch.testing.assert_close(ours, expected / expected.sum(), atol=1e-7, rtol=1e-4)


@pytest.mark.parametrize("family", FAMILIES[:2], indirect=True)
def test_the_language_loss_covers_the_assistants_turn_but_for_pointer_end(family, noise):
    name, backbone, folder = family
    tokens, _, output = stock(name, folder, noise, INSTRUCTIONS[1], whole_turn=True)
    words = transformers.AutoTokenizer.from_pretrained(folder).vocab
    labels = tokens.masked_fill(tokens == words["<|pointer_end|>"], -100)
    labels[: (tokens == words["<|im_start|>"]).nonzero().max()] = -100

    loss = backbone.ask(backbone.see(noise), INSTRUCTIONS, language_loss=True).language_loss[1]

    torch.testing.assert_close(loss, torch.nn.functional.cross_entropy(output.logits[0, :-1], labels[1:]))


@pytest.mark.parametrize("family", FAMILIES[:2], indirect=True)
def test_five_tokens_are_added_in_order_as_the_mean_of_the_rest(family):
    _, backbone, folder = family
    words, table = transformers.AutoTokenizer.from_pretrained(folder), backbone.model.get_input_embeddings().weight

    assert words.convert_ids_to_tokens(range(len(table) - 5, len(table))) == list(NEW_TOKENS)
    assert backbone.model.config.pointer_pad_token_id == len(table) - 1
    torch.testing.assert_close(table[-5:], table[:-5].mean(dim=0).expand(5, -1))


def test_a_special_token_in_an_instruction_stays_text(family, noise):
    name, backbone, _ = family
    token = "<image>" if name == "smolvlm" else "<|image_pad|>"
    asked = []
    hook = backbone.model.get_input_embeddings().register_forward_pre_hook(lambda _, inputs: asked.append(inputs[0]))

    backbone.ask(seen := backbone.see(noise), [token])

    hook.remove()
    assert (asked[-1] == backbone.model.config.image_token_id).sum() == len(seen.kept["embedded"])


def test_tiles_are_put_in_the_order_of_the_screen():
    order = row_major(torch.arange(13 * 64).reshape(13, 64, 1), rows=3, columns=4).reshape(24, 32)

    assert (order[0, 8], order[9, 1], order.max()) == (64, 265, 12 * 64 - 1)


@pytest.mark.parametrize(
    ("size", "options", "grid"),
    [((40, 30), {}, (4, 4)), ((2000, 900), {}, (8, 16)), ((2000, 900), {"max_pixels": 5000}, (4, 8))],
)
def test_smolvlm_uses_no_more_tiles_than_the_image_fills(folders, size, options, grid):
    backbone = vision_language_model(folders["smolvlm"], Manifest(**options), None).backbone

    seen = backbone.see(np.full((size[1], size[0], 3), 200, np.uint8))

    assert (seen.grid.rows, seen.grid.columns) == grid


def test_smolvlm_can_point_at_patches_from_before_its_shuffle(folders, noise):
    model = vision_language_model(folders["smolvlm"], Manifest(fine=True, positions=True), None)

    seen = model.backbone.see(noise)
    weights = model.pointer(model.pointer.look(seen), model.backbone.ask(seen, ["save"])).exp()

    assert (seen.grid.rows, seen.grid.columns, weights.shape) == (16, 16, (1, 256))
    assert weights.sum().item() == pytest.approx(1)

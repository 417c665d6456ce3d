import math
from dataclasses import replace

import pytest
import torch

from pointat import InputError
from pointat.training.acc import Attended, CycleConsistency
from pointat.training.decoders import PretrainedDecoder, SmallDecoder, language_model
from pointat.training.frozen_decoder import FrozenDecoder
from pointat.training.settings import TrainingSettings

INSTRUCTIONS = ["save the file", "open"]


@pytest.fixture
def screen():
    """Two maps over five tokens. Any other words get a map of their own."""
    torch.manual_seed(0)
    scores, values = torch.randn(3, 5, requires_grad=True), torch.randn(5, 8)

    def again(texts):
        return scores[[INSTRUCTIONS.index(text) if text in INSTRUCTIONS else 2 for text in texts]].log_softmax(-1)

    return scores, Attended(INSTRUCTIONS, maps := again(INSTRUCTIONS), maps.exp() @ values, again)


def saying(words):
    acc = CycleConsistency(8, SmallDecoder(INSTRUCTIONS))
    acc.decoder.write = lambda contexts: words
    return acc


@pytest.mark.parametrize("words", [INSTRUCTIONS, ["", " . "]], ids=["the same", "nothing"])
def test_there_is_no_spatial_loss_when_the_decoder_says(screen, words):
    assert saying(words)([screen[1]], TrainingSettings(), spatial=True)["spa"].tolist() == [0, 0]


@pytest.mark.parametrize("detach", [False, True])
def test_the_spatial_loss_is_symmetric_kl_and_never_reaches_the_decoder(screen, detach):
    (scores, attended), acc = screen, saying(["print", "open"])
    first, second = (torch.distributions.Categorical(logits=scores[at]) for at in (0, 2))

    loss = acc([attended], TrainingSettings(detach_cycle=detach), spatial=True)["spa"][0]
    loss.backward()

    kl = torch.distributions.kl_divergence
    torch.testing.assert_close(loss, (kl(first, second) + kl(second, first)) / 2)
    assert all(weight.grad is None for weight in acc.parameters())
    assert scores.grad.any(dim=1).tolist() == [True, False, not detach]


def test_the_semantic_loss_reaches_the_map(screen):
    scores, attended = screen

    saying([])([attended], TrainingSettings(), spatial=False)["sem"].sum().backward()

    assert scores.grad[:2].all()


def test_contexts_depend_on_the_map_and_not_on_the_scale_of_the_values(screen):
    saying_nothing = saying([])

    plain, large = (saying_nothing.contexts(screen[1].pooled * scale) for scale in (1, 100))

    torch.testing.assert_close(plain, large, atol=1e-3, rtol=0)
    assert not torch.allclose(large[0], large[1], atol=1e-2)


@pytest.mark.parametrize(("relative", "expected"), [(False, math.log(5) - 0.5), (True, 0.5)])
def test_the_entropy_loss_is_the_distance_from_tau(screen, relative, expected):
    maps = torch.tensor([[0.0] * 5, [0, -99, -99, -99, -99]]).log_softmax(-1)

    losses = saying([])([replace(screen[1], maps=maps)], TrainingSettings(relative_entropy=relative), spatial=False)

    assert losses["ent"].tolist() == pytest.approx([expected, 0.5])


@pytest.mark.parametrize("kind", ["small", "gpt2", "frozen"])
def test_a_decoder_learns_to_say_each_contexts_instruction(kind, gpt2):
    torch.manual_seed(0)
    decoder = {
        "small": lambda: SmallDecoder(INSTRUCTIONS),
        "gpt2": lambda: PretrainedDecoder(str(gpt2)),
        "frozen": lambda: FrozenDecoder(str(gpt2), INSTRUCTIONS),
    }[kind]()
    acc, contexts = CycleConsistency(8, decoder), torch.randn(2, decoder.width)
    optimiser = torch.optim.Adam(decoder.parameters(), 0.01)
    for _ in range(20 if kind == "small" else 80):
        optimiser.zero_grad()
        decoder(contexts, INSTRUCTIONS).mean().backward()
        optimiser.step()

    assert acc.train().reconstruct(contexts) == INSTRUCTIONS
    assert decoder.training
    torch.testing.assert_close(decoder.eval()(contexts, INSTRUCTIONS)[1:], decoder(contexts[1:], INSTRUCTIONS[1:]))


@pytest.mark.parametrize(
    ("settings", "steps", "points"),
    [
        (TrainingSettings(), 20_000, (500, 1000, 1500)),
        (TrainingSettings(), 300, (50, 100, 150)),
        (TrainingSettings(ramp_start=0, ramp_end=10), 300, (0, 5, 10)),
    ],
)
def test_the_ramp_is_the_papers_and_shrinks_in_a_short_run(settings, steps, points):
    assert [settings.with_ramp(steps).ramp(step) for step in (*points, steps)] == [0, 0.5, 1, 1]


def test_a_loss_that_is_taken_seldom_counts_for_the_steps_between():
    settings = TrainingSettings(spa_every=4, ramp_end=0).with_ramp(8)

    assert [settings.weight(loss, 5) for loss in ("sem", "spa", "ent")] == pytest.approx([0.3, 1.2, 0.3])


def test_a_frozen_decoder_starts_as_its_language_model(gpt2):
    decoder, (tokenizer, model) = FrozenDecoder(str(gpt2), INSTRUCTIONS), language_model(str(gpt2))
    tokens, end = tokenizer.encode(" open"), [tokenizer.eos_token_id]
    unused = sorted(set(range(len(tokenizer))) - {*tokenizer.encode(" ".join(INSTRUCTIONS)), *end})

    logits = model(torch.tensor([end + tokens])).logits[0].index_fill(1, torch.tensor(unused), -math.inf)

    expected = torch.nn.functional.cross_entropy(logits, torch.tensor(tokens + end))
    torch.testing.assert_close(decoder(torch.randn(1, decoder.width), ["open"])[0], expected, atol=1e-3, rtol=0)


def test_a_frozen_decoder_stops_before_it_goes_round_again(gpt2):
    torch.manual_seed(0)
    decoder = FrozenDecoder(str(gpt2), ["ab" * 12])
    context, optimiser = torch.randn(1, decoder.width), torch.optim.Adam(decoder.parameters(), 0.01)
    for _ in range(40):
        optimiser.zero_grad()
        decoder(context, ["ab" * 12]).mean().backward()
        optimiser.step()

    assert decoder.eval().write(context) == ["abab"]


def test_a_ramp_cannot_end_before_it_starts():
    with pytest.raises(InputError, match="cannot end at step 5"):
        TrainingSettings(ramp_start=9, ramp_end=5).with_ramp(100)

"""Rebuild words.onnx: MiniLM, tuned so that a way of asking lands on the label of the control."""

from collections import defaultdict
from functools import cache

import numpy as np
import torch
from torch import Tensor, nn

from pointat.language.words import plain
from pointat.synthetic import lexicon
from recipes.common import fast_maths, ship, start, train
from recipes.words.network import MiniLM, exported, tokenizer
from recipes.words.pairs import Group, Meaning, icon_groups, lexicon_groups, tooltip_groups

SEED = 3
STEPS = 1800
SHARPNESS = 20


def report(model: MiniLM, title: str) -> None:
    """How often an unseen intent picks its control from its own group and a hundred other labels."""
    rng, tokens = np.random.default_rng(SEED), tokenizer()
    controls = [(at, control) for at, group in enumerate(lexicon.groups()) for control in group.controls]
    asks = [(index, ask) for index, (_, control) in enumerate(controls) for ask in control.intents("calibration")[:1]]
    asks = asks[::2]
    texts = [control.labels[0] for _, control in controls] + [ask for _, ask in asks]
    ids = [tokens.encode(plain(text)).ids for text in texts]
    with torch.no_grad(), fast_maths():
        vectors = torch.cat([model.ragged(ids[at : at + 256]) for at in range(0, len(ids), 256)]).float().numpy()
    scores = vectors[len(controls) :] @ vectors[: len(controls)].T
    groups, hits = np.array([group for group, _ in controls]), 0
    for row, (index, _) in zip(scores, asks, strict=True):
        shown = (groups == groups[index]) | (rng.random(len(groups)) < 100 / len(groups))
        hits += texts[np.where(shown, row, -1).argmax()] in controls[index][1].labels
    print(f"{title}: {hits / len(asks):.1%} of {len(asks)} unseen intents", flush=True)


def main() -> None:
    start(SEED)
    model, tokens = MiniLM(), tokenizer()
    ids = cache(lambda text: tokens.encode(text).ids)
    # Each source, and how many pairs of a batch it gives.
    sources = [(lexicon_groups(), 96), (tooltip_groups(), 8), (icon_groups(), 8)]
    synonyms = defaultdict(set)
    for meaning in (meaning for group in sources[0][0] for meaning in group):
        for name in meaning.names:
            synonyms[name].update(meaning.names)
    shares = [np.cumsum([sum(len(each.asks) for each in group) for group in groups]) for groups, _ in sources]

    def drawn(groups: list[Group], share: np.ndarray, count: int, rng: np.random.Generator) -> list[Meaning]:
        meanings = []
        while len(meanings) < count:
            group = groups[np.searchsorted(share, rng.integers(share[-1]), side="right")]
            # Opposites are written next to each other, so a run keeps them together.
            first = rng.integers(len(group))
            meanings += (group[first:] + group[:first])[:5]
        return meanings[:count]

    def losses(rng: np.random.Generator) -> dict[str, Tensor]:
        batch = [
            each
            for (groups, count), share in zip(sources, shares, strict=True)
            for each in drawn(groups, share, count, rng)
        ]
        asks = [each.asks[rng.integers(len(each.asks))] for each in batch]
        names = [each.names[rng.integers(len(each.names))] for each in batch]
        with fast_maths():
            left, right = (model.ragged([ids(text) for text in texts]).float() for texts in (asks, names))
        # Another line's label for the same command is no negative.
        same = [{ask, *each.names, *synonyms[name]} for ask, each, name in zip(asks, batch, names, strict=True)]
        unsure = torch.tensor([[name in each for name in names] for each in same]).fill_diagonal_(False)
        scores, right_answers = (SHARPNESS * left @ right.T).masked_fill(unsure, -1e4), torch.arange(len(batch))
        return {
            "labels": nn.functional.cross_entropy(scores, right_answers),
            "asks": 0.5 * nn.functional.cross_entropy(scores.T, right_answers),
        }

    report(model, "before tuning")
    train("words", model, losses, steps=STEPS, rate=1e-4, seed=SEED, decay=0.01)
    report(model, "after tuning")
    ship(exported(model), "words.onnx", tokenizer=tokens.to_str())


if __name__ == "__main__":
    main()

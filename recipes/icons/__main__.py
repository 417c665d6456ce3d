"""Rebuild icons.onnx: a small network that says which concepts an icon may be."""

import json

import numpy as np
import onnx
import torch
from torch import Tensor, nn

from pointat.perception.crops import ICON_SIZE, icon_crop, icon_planes
from pointat.synthetic.assets import Split
from recipes.common import Residual, conv, fast_maths, kept, ship, start, to_onnx, train
from recipes.icons.pictures import Glyph, glyphs, not_an_icon, on_screen
from recipes.icons.vocabulary import Concept, concepts, index_by_key, key_of, name_counts, written_concepts
from recipes.quantising import quantised
from recipes.screens import crops_of

SEED = 2
STEPS, BATCH, NEGATIVES = 5_000, 256, 5
WIDTH = 192
GUESSES = 32


class Whole(nn.Conv2d):
    """A convolution as large as its input, which is several times quicker as a product of matrices."""

    def forward(self, features: Tensor) -> Tensor:
        return nn.functional.linear(features.flatten(1), self.weight.flatten(1))[..., None, None]


class Encoder(nn.Module):
    def __init__(self, vocabulary: list[Concept]) -> None:
        super().__init__()
        self.body = nn.Sequential(
            conv(4, 48, 4, stride=2, padding=1),
            conv(48, 48),
            conv(48, 96, stride=2),
            Residual(conv(96, 96)),
            conv(96, 176, stride=2),
            Residual(conv(176, 176)),
            nn.Sequential(Whole(176, 384, 4, bias=False), nn.BatchNorm2d(384), nn.ReLU()),
            nn.Conv2d(384, WIDTH, 1),
            nn.Flatten(),
        )
        # A concept is a vector of its own plus those of its words, so that rare concepts learn from common ones.
        bags = [[f"#{concept.name}", *concept.name.split()] for concept in vocabulary]
        index = {word: at for at, word in enumerate(sorted({word for bag in bags for word in bag}))}
        self.words = nn.EmbeddingBag(len(index), WIDTH, mode="sum")
        nn.init.normal_(self.words.weight, std=0.05)
        self.bags = torch.tensor([index[word] for bag in bags for word in bag])
        self.starts = torch.tensor(np.cumsum([0] + [len(bag) for bag in bags[:-1]]))
        self.prior = nn.Parameter(torch.zeros(len(vocabulary)))

    def concept_vectors(self) -> Tensor:
        return 22 * nn.functional.normalize(self.words(self.bags, self.starts))

    def forward(self, planes: Tensor) -> Tensor:
        return nn.functional.normalize(self.body(planes)) @ self.concept_vectors().T + self.prior


class Guesses(nn.Module):
    def __init__(self, encoder: Encoder) -> None:
        super().__init__()
        self.body, self.prior, self.concepts = encoder.body, encoder.prior, encoder.concept_vectors().detach().T

    def forward(self, planes: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        vectors = nn.functional.normalize(self.body(planes))
        chances, guesses = (vectors @ self.concepts + self.prior).softmax(-1).topk(GUESSES)
        return vectors, guesses, chances


def labelled(split: Split, vocabulary: list[Concept]) -> list[tuple[Glyph, list[int]]]:
    """Each glyph with the concepts that its names belong to, its main name's first."""
    index = index_by_key(vocabulary)
    drawn = kept(f"glyphs-{split}", lambda: glyphs(split, kept("icon-names", name_counts)))
    pairs = [(glyph, [index[key] for key in map(key_of, glyph.names) if key in index]) for glyph in drawn]
    return [(glyph, list(dict.fromkeys(labels))[:4]) for glyph, labels in pairs if labels]


def planes_of(crops: list[np.ndarray]) -> Tensor:
    return torch.from_numpy(icon_planes(np.stack(crops))).contiguous(memory_format=torch.channels_last)


def report(model: Encoder, split: Split, vocabulary: list[Concept]) -> None:
    rng = np.random.default_rng(SEED)
    everyday = [pair for pair in labelled(split, vocabulary) if pair[1][0] <= len(written_concepts())]
    examples = [everyday[at] for at in rng.choice(len(everyday), 2000, replace=False)]
    with torch.no_grad():
        guesses = model(planes_of([on_screen(glyph, rng) for glyph, _ in examples])).topk(5).indices.tolist()
    hits = np.array([[guess in labels for guess in row] for row, (_, labels) in zip(guesses, examples, strict=True)])
    print(f"{split} families: first guess {hits[:, 0].mean():.1%}, within five {hits.any(axis=1).mean():.1%}")


def export(graph: onnx.ModelProto, names: list[str]) -> None:
    feeds = ({"planes": icon_planes(np.stack(crops))} for crops in crops_of("icon", icon_crop))
    ship(quantised(graph, feeds, exact=["/body/body.7", "/Add"]), "icons.onnx", names=json.dumps(names))


def main() -> None:
    start(SEED)
    vocabulary = kept("icon-vocabulary", concepts)
    examples = labelled("training", vocabulary)
    print(f"{len(examples)} glyphs of {len(vocabulary)} concepts", flush=True)
    # Lean towards what screens really show: everyday concepts, drawn by the families that applications use.
    everyday = np.array([min(labels) <= len(written_concepts()) for _, labels in examples])
    shares = np.cumsum((1 + 2 * everyday) * np.array([3 if glyph.family.common else 1 for glyph, _ in examples]))
    model = Encoder(vocabulary).to(memory_format=torch.channels_last)

    def losses(rng: np.random.Generator) -> dict[str, Tensor]:
        batch = [examples[at] for at in np.searchsorted(shares, rng.random(BATCH - NEGATIVES) * shares[-1])]
        crops = [on_screen(glyph, rng) for glyph, _ in batch] + [not_an_icon(rng) for _ in range(NEGATIVES)]
        # The main name counts three times or more; aliases share the rest.
        labels = [(names[:1] * 6 + names[1:] * 2 + names[:1] * 2)[:9] for _, names in batch] + [[0]] * NEGATIVES
        with fast_maths():
            logits = model(planes_of(crops))
        targets = torch.tensor([(names * 9)[:9] for names in labels])
        return {"names": -logits.float().log_softmax(-1).gather(1, targets).mean()}

    train("icons", model, losses, steps=STEPS, rate=3e-3, seed=SEED)
    blank = torch.zeros(2, 4, ICON_SIZE, ICON_SIZE)
    graph = to_onnx(Guesses(model), {"planes": blank}, {"planes": [0]}, ["vectors", "guesses", "chances"])
    export(graph, [concept.name for concept in vocabulary])
    for split in ("training", "calibration", "reserved"):
        report(model, split, vocabulary)


if __name__ == "__main__":
    main()

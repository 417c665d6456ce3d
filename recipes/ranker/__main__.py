"""Rebuild ranker.npz: the scorers of names, of layout and of confidence, fitted in that order.

They learn from generated screens whose phrases, and some of whose fonts and icons, no encoder has seen, and from
captures of real applications. Run it after any other model changes.
"""

from functools import partial

import numpy as np
import torch
from torch import Tensor

from pointat.language.captions import Captions
from pointat.language.encoder import TextEncoder
from pointat.retrieval.index import Index
from pointat.retrieval.matching import BRANCHES, Matcher
from pointat.retrieval.ranking import Ranker, Weighing, confidence_features, correction, element_chances
from pointat.retrieval.scorer import Scorer
from recipes.common import WEIGHTS, start
from recipes.ranker.examples import Example, examples, match_rows
from recipes.ranker.fitting import Trainee, averaged, choice_losses, fit, stacked
from recipes.screens import CALIBRATION, CAPTURES

SEED, FITS = 5, 4
REAL_WEIGHT = 4.0


def weights_of(taught: list[Example]) -> np.ndarray:
    return np.array([REAL_WEIGHT if example.real else 1.0 for example in taught])


def fit_names(taught: list[Example], matcher: Matcher) -> dict[str, Scorer]:
    rng = np.random.default_rng(SEED)
    pairs = [(example, rows) for example in taught if (rows := match_rows(example, matcher, rng))]
    # A target that perception missed says nothing about names.
    pairs = [
        (each, rows) for each, rows in pairs if not each.sample.bbox or any(part[2].any() for part in rows.values())
    ]
    parts = {branch: [rows[branch] for _, rows in pairs] for branch in BRANCHES}
    weights = weights_of([each for each, _ in pairs])
    fits = [fit_names_once(parts, weights, SEED + number) for number in range(FITS)]
    return {name: averaged([each[name] for each in fits]) for name in fits[0]}


def fit_names_once(parts: dict[str, list[list[np.ndarray]]], weights: np.ndarray, seed: int) -> dict[str, Scorer]:
    trainees = {branch: Trainee(np.vstack([rows[0] for rows in parts[branch]]), 32) for branch in BRANCHES}
    trainees["context"] = Trainee(np.vstack([rows[1] for rows in parts["text"][::4] + parts["icon"][::4]]), 16)

    def losses(batch: np.ndarray) -> Tensor:
        rows = []
        for branch in BRANCHES:
            features, context, right, stands_for, owners = stacked(parts[branch], batch)
            rows.append((trainees[branch](features) + trainees["context"](context) + stands_for, owners, right))
        return choice_losses(*map(torch.cat, zip(*rows, strict=True)), len(batch))

    fit(list(trainees.values()), losses, weights, steps=1500, penalty=3e-3, seed=seed)
    return {name: trainee.scorer() for name, trainee in trainees.items()}


def fit_layout(weighed: list[tuple[Example, Weighing]]) -> Scorer:
    parts = []
    for example, weighing in weighed:
        right = example.right[weighing.elements]
        kept = right | (weighing.priors > min(np.sort(weighing.priors)[-24:][0], -3))
        parts.append([weighing.features[kept], weighing.priors[kept], right[kept]])
    trainee = Trainee(np.vstack([rows[0] for rows in parts]), 24)

    def losses(batch: np.ndarray) -> Tensor:
        features, priors, right, owners = stacked(parts, batch)
        return choice_losses(priors + 6 * (trainee(features) / 6).tanh(), owners, right, len(batch))

    fit([trainee], losses, weights_of([example for example, _ in weighed]), steps=1000, penalty=2e-3, seed=SEED)
    return trainee.scorer()


def fit_confidence(weighed: list[tuple[Example, Weighing]], layout: Scorer) -> Scorer:
    """A logistic regression, so small that it cannot flatter the screens it is fitted on."""
    features, hits = [], []
    for example, weighing in weighed:
        logits = weighing.priors + correction(layout(weighing.features))
        chances = element_chances(example.index, weighing.elements, logits)
        features.append(confidence_features(weighing, logits, chances)[0])
        hits.append(example.right[chances.argmax()])
    report([example for example, _ in weighed], np.array(hits))
    trainee, inputs, answers = (
        Trainee(np.array(features), 1),
        torch.tensor(np.array(features)),
        torch.tensor(hits).float(),
    )
    trainee.output.requires_grad_(False)

    def losses(batch: np.ndarray) -> Tensor:
        return torch.nn.functional.binary_cross_entropy_with_logits(
            trainee(inputs[batch]), answers[batch], reduction="none"
        )

    fit([trainee], losses, weights_of([example for example, _ in weighed]) ** 2, steps=1500, penalty=0, seed=SEED)
    return trainee.scorer()


def report(scored: list[Example], hits: np.ndarray) -> None:
    for real in (False, True):
        kinds = np.array([each.sample.kind if each.real == real and each.sample.bbox else "" for each in scored])
        shares = " ".join(f"{kind} {hits[kinds == kind].mean():.1%}" for kind in sorted(set(kinds) - {""}))
        print(f"{'captured' if real else 'generated'}: {hits[kinds != ''].mean():.1%} ({shares})", flush=True)


def main() -> None:
    start(SEED)
    encode, captions = TextEncoder(threads=1), Captions()
    indexed, matcher = partial(Index, encode=encode, everyday=captions.everyday), Matcher(encode, captions)
    taught = examples(CALIBRATION, indexed, real=False) + examples(CAPTURES, indexed, real=True)
    scorers = fit_names(taught, matcher)
    ranker = Ranker(matcher, scorers)
    weighed = [
        (each, weighing) for each in taught if (weighing := ranker.weigh(each.index, each.sample.instruction, None))
    ]
    scorers["layout"] = fit_layout(weighed)
    scorers["confidence"] = fit_confidence(weighed, scorers["layout"])
    arrays = {f"{name}.{part}": getattr(scorer, part) for name, scorer in scorers.items() for part in Scorer.__slots__}
    np.savez(WEIGHTS / "ranker.npz", **arrays)


if __name__ == "__main__":
    main()

"""Fitting scorers so that a softmax over a screen's rows, and one more for "not there", is a probability."""

from collections.abc import Callable

import numpy as np
import torch
from torch import Tensor, nn

from pointat.retrieval.scorer import Scorer


class Trainee(nn.Module):
    """A `Scorer` being fitted. It sees standardised features, and folds the scaling into what it exports."""

    def __init__(self, features: np.ndarray, width: int) -> None:
        super().__init__()
        self.mean, self.spread = torch.tensor(features.mean(axis=0)), torch.tensor(features.std(axis=0)).clamp(min=0.2)
        self.hidden, self.output = nn.Linear(features.shape[1], width), nn.Linear(width, 1, bias=False)
        self.linear = nn.Linear(features.shape[1], 1)
        for weights in (self.output.weight, self.linear.weight, self.linear.bias):
            nn.init.zeros_(weights)

    def forward(self, features: Tensor) -> Tensor:
        standard = (features - self.mean) / self.spread
        return (self.output(self.hidden(standard).relu()) + self.linear(standard))[:, 0]

    def penalty(self) -> Tensor:
        return (
            self.hidden.weight.square().sum()
            + self.output.weight.square().sum()
            + 0.3 * self.linear.weight.square().sum()
        )

    @torch.no_grad()
    def scorer(self) -> Scorer:
        hidden, linear = (self.hidden.weight / self.spread).T, self.linear.weight[0] / self.spread
        bias, offset = self.hidden.bias - self.mean @ hidden, self.linear.bias - self.mean @ linear
        return Scorer(*(part.numpy().copy() for part in (hidden, bias, self.output.weight[0], linear, offset)))


def averaged(scorers: list[Scorer]) -> Scorer:
    """One scorer whose answer is the mean of theirs. A single fit's answers move by a point with its seed."""
    hidden, bias, output, linear, offset = ([getattr(each, part) for each in scorers] for part in Scorer.__slots__)
    return Scorer(
        np.hstack(hidden), np.hstack(bias), np.hstack(output) / len(scorers), np.mean(linear, 0), np.mean(offset, 0)
    )


def choice_losses(logits: Tensor, owners: Tensor, right: Tensor, count: int) -> Tensor:
    """For each example, minus the log of the chance of a right row, or of "not there" if it has none."""
    odds = logits.clamp(-40, 40).double().exp()
    total, good, answers = (
        torch.zeros(count, dtype=odds.dtype).index_add(0, owners, part) for part in (odds, odds * right, right.double())
    )
    # The floor keeps a mislabelled or hopeless example from dragging the fit about.
    return -((good + (answers == 0)) / (1 + total) + 0.002).log()


def fit(
    trainees: list[Trainee],
    losses: Callable[[np.ndarray], Tensor],
    weights: np.ndarray,
    *,
    steps: int,
    penalty: float,
    seed: int,
) -> None:
    """`losses` takes the numbers of some examples. They are drawn in proportion to `weights`."""
    rng = np.random.default_rng(seed)
    optimiser = torch.optim.Adam([weight for trainee in trainees for weight in trainee.parameters()], fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 0.015, total_steps=steps, pct_start=0.1)
    for batch in rng.choice(len(weights), (steps, 192), p=weights / weights.sum()):
        optimiser.zero_grad()
        (losses(batch).mean() + penalty * sum(trainee.penalty() for trainee in trainees)).backward()
        optimiser.step()
        schedule.step()


def stacked(parts: list[list[np.ndarray]], batch: np.ndarray) -> list[Tensor]:
    """The rows of a batch of examples joined, and then each row's place in the batch."""
    chosen = [parts[at] for at in batch]
    owners = np.repeat(np.arange(len(batch)), [len(each[0]) for each in chosen])
    return [torch.from_numpy(array) for array in (*map(np.concatenate, zip(*chosen, strict=True)), owners)]

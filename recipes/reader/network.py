"""A convolutional CTC network, its loss and its export."""

from collections.abc import Iterable

import numpy as np
import torch
from torch import Tensor, nn

from pointat.core.arrays import Pixels
from pointat.perception.crops import LINE_HEIGHT
from recipes.common import Losses, Residual, conv, fast_maths, ship, to_onnx
from recipes.quantising import quantised

BATCH_WIDTH = 6000
MARGIN = 8
Line = tuple[Pixels, str]


class Reader(nn.Module):
    def __init__(self, alphabet: str) -> None:
        super().__init__()
        self.alphabet = alphabet
        self.body = nn.Sequential(
            conv(1, 32, 5, stride=2, padding=2),
            conv(32, 48, stride=2),
            conv(48, 64, stride=(2, 1)),
            conv(64, 160, (3, 3), padding=(0, 1)),
            Residual(conv(160, 160, (1, 3), padding=(0, 1))),
            Residual(conv(160, 160, (1, 3), padding=(0, 2), dilation=(1, 2))),
        )
        # Two frames a column: "ill" is too narrow for one.
        self.head = nn.Linear(160, 2 * (len(alphabet) + 1))

    def forward(self, ink: Tensor) -> Tensor:  # (batch, 1, 24, width) -> (batch, width / 2, blank + alphabet)
        logits = self.head(self.body(ink / 255).squeeze(2).transpose(1, 2))
        return logits.reshape(ink.shape[0], -1, len(self.alphabet) + 1)


class Decoded(nn.Module):
    def __init__(self, reader: Reader) -> None:
        super().__init__()
        self.reader = reader

    def forward(self, ink: Tensor) -> Tensor:
        return self.reader(ink[None, None].float())[0].softmax(-1)


def ctc_losses(model: Reader, lines: list[Line]) -> Losses:
    """Batches of lines of about one width, so that little is padding."""
    lines = sorted(lines, key=lambda line: line[0].shape[1])
    widths = np.array([crop.shape[1] for crop, _ in lines])
    ends = np.cumsum(widths)

    def losses(rng: np.random.Generator) -> dict[str, Tensor]:
        total = 0
        for column in rng.integers(ends[-1], size=2):
            # Few distinct shapes let the convolution library reuse its plans.
            width = -(-int(widths[np.searchsorted(ends, column)]) // 32) * 32
            first, last = np.searchsorted(widths, [width - 32, width], side="right")
            batch = [lines[index] for index in rng.integers(first, last, max(BATCH_WIDTH // 2 // (width + 16), 2))]
            ink = np.zeros((len(batch), 1, LINE_HEIGHT, width + 2 * MARGIN), np.float32)
            for row, (crop, _) in zip(ink, batch, strict=True):
                left = rng.integers(MARGIN - 3, MARGIN + 1)
                row[0, :, left : left + crop.shape[1]] = crop
            with fast_maths():
                logits = model(torch.from_numpy(ink).contiguous(memory_format=torch.channels_last))
            codes = torch.tensor([model.alphabet.index(char) + 1 for _, text in batch for char in text])
            frames, lengths = [logits.shape[1]] * len(batch), [len(text) for _, text in batch]
            scores = logits.float().log_softmax(-1).transpose(0, 1)
            total += nn.functional.ctc_loss(scores, codes, frames, lengths, reduction="sum", zero_infinity=True)
        return {"ctc": total / (BATCH_WIDTH / 10)}

    return losses


def export(model: Reader, lines: Iterable[Line], name: str) -> None:
    """`lines` show the range of each activation."""
    blank = torch.zeros(LINE_HEIGHT, 64, dtype=torch.uint8)
    graph = to_onnx(Decoded(model), {"ink": blank}, {"ink": [1]}, ["chances"])
    feeds = [{"ink": np.hstack([crop for crop, _ in lines])}]
    ship(quantised(graph, feeds, exact=["/reader/head"]), name, alphabet=model.alphabet)

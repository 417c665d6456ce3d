"""A small U-shaped network, and its losses."""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from pointat.perception.detector import ATOMS, COARSE, FINE
from recipes.common import Residual, conv
from recipes.detector.examples import Batch
from recipes.detector.labels import UNKNOWN

_VISIBLE_EDGE = 26
# A margin that is too small loses nothing, and one that is too large takes in what does not take the click.
_OVERREACH = 3


class Detector(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.down = nn.ModuleList(
            [
                nn.Sequential(conv(3, 16, 4, stride=2, padding=1), conv(16, 32, stride=2)),
                nn.Sequential(conv(32, 48, stride=2), Residual(conv(48, 48))),
                nn.Sequential(conv(48, 80, stride=2), Residual(conv(80, 80))),
                nn.Sequential(
                    conv(80, 96, stride=2),
                    Residual(conv(96, 96)),
                    Residual(conv(96, 96, padding=2, dilation=2)),
                    conv(96, 80, 1),
                ),
            ]
        )
        # Far along rows and columns, where the ends of an input and the edges of a dialog are.
        self.far = nn.Sequential(
            Residual(conv(80, 80, (1, 7), padding=(0, 6), dilation=(1, 2))),
            Residual(conv(80, 80, (5, 1), padding=(4, 0), dilation=(2, 1))),
        )
        self.up16, self.up8, self.narrow, self.up4 = conv(80, 48), conv(48, 48), conv(48, 32, 1), conv(32, 32)
        self.fine = nn.Conv2d(32, sum(FINE.values()), 1)
        self.coarse = nn.Sequential(conv(48, 80, 1), nn.Conv2d(80, sum(COARSE.values()), 1))
        self.fine.bias.data[:10] = torch.tensor([-3.0, 1, 1, 1, 1] * 2)
        units = [1.0, 8, 8, 8, 8] * 2 + [1] * (self.fine.out_channels - 10)
        self.register_buffer("units", torch.tensor(units)[:, None, None])

    def forward(self, pixels: Tensor) -> tuple[Tensor, Tensor]:  # (batch, height, width, 3)
        features, levels = pixels.permute(0, 3, 1, 2).float() / 64 - 2, []
        for stage in self.down:
            levels.append(features := stage(features))
        at16 = self.up16(levels[2] + F.interpolate(self.far(levels[3]), scale_factor=2))
        at8 = self.up8(levels[1] + F.interpolate(at16, scale_factor=2))
        at4 = self.up4(levels[0] + F.interpolate(self.narrow(at8), scale_factor=2))
        return self.fine(at4).float() * self.units, self.coarse(at8).float()


class OneScreen(nn.Module):
    def __init__(self, detector: Detector) -> None:
        super().__init__()
        self.detector = detector

    def forward(self, pixels: Tensor) -> tuple[Tensor, Tensor]:
        fine, coarse = self.detector(pixels[None])
        return fine.squeeze(0), coarse.squeeze(0)


def scored(fine: Tensor, coarse: Tensor, batch: Batch) -> dict[str, Tensor]:
    cores, weights, cells, share, distances, thumbs = map(torch.from_numpy, batch[1:-1])
    truth = type(batch.traits)(*map(torch.from_numpy, batch.traits))
    losses = {"cores": 6 * F.binary_cross_entropy_with_logits(fine[:, 0:10:5], cores, weights)}
    image, layer, row, column = cells.T
    near = dict(zip(FINE, fine[image, :, row, column].split([*FINE.values()], dim=1), strict=True))
    far = dict(zip(COARSE, coarse[image, :, row // 2, column // 2].split([*COARSE.values()], dim=1), strict=True))
    atom = layer == 0

    def mean(errors: Tensor, counted: Tensor) -> Tensor:
        return (errors * share * counted).sum() / ((share * counted).sum() + 3)

    def choice(logits: Tensor, answers: Tensor, counted: Tensor) -> Tensor:
        return mean(F.cross_entropy(logits, answers.where(counted, UNKNOWN), reduction="none"), counted)

    def any_of(logits: Tensor, allowed: Tensor) -> Tensor:
        return mean(logits.logsumexp(dim=1) - logits.masked_fill(~allowed, -30).logsumexp(dim=1), ~allowed.all(dim=1))

    edges = near["atom"][:, 1:].where(atom[:, None], near["frame"][:, 1:])
    errors = F.smooth_l1_loss(edges, distances, reduction="none", beta=0.5)
    losses["edges"] = 0.08 * mean((errors * (distances < _VISIBLE_EDGE)).sum(dim=1), 1 - 0.6 * layer)
    losses["atoms"] = choice(near["kinds"], truth.kinds, atom)
    losses["frames"] = 0.4 * choice(far["kinds"], truth.kinds - len(ATOMS), ~atom)
    losses["roles"] = 0.3 * any_of(far["roles"], truth.roles)
    losses["jobs"] = any_of(far["jobs"], truth.jobs)
    errors = F.binary_cross_entropy_with_logits(far["states"], truth.states.nan_to_num(), reduction="none")
    losses["states"] = 0.2 * sum(map(mean, errors.T, truth.states.isfinite().T))
    errors = far["margins"] - truth.margins.nan_to_num().log1p()
    losses["margins"] = 0.06 * mean(errors.max(errors / -_OVERREACH).mean(dim=1), truth.margins[:, 0].isfinite())
    errors = F.binary_cross_entropy_with_logits(near["thumb"][:, 0], thumbs.nan_to_num(), reduction="none")
    losses["thumbs"] = mean(errors, thumbs.isfinite())
    return losses

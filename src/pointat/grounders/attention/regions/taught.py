"""The instructions that a checkpoint learned from, as vectors.

A head that has seen two hundred wordings makes little of any other. So it is also asked in the taught words that are
nearest in meaning, and the maps are mixed.
"""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from pointat.core.arrays import Floats
from pointat.core.errors import ModelError

TAUGHT = "taught.npy"
_NEAREST, _SHARPNESS, _ALLOWANCE = 8, 20, 0.1
# With this, like words alone never reach the threshold: "Invoice 47" is very like "Invoice 42".
_OWN_SHARE = 0.3
_SAMPLED = 256


@dataclass(frozen=True, slots=True)
class TaughtWords:
    vectors: Floats
    stranger: float
    """How like a taught instruction another may be, and still mean something else. It is more in a crowded set."""

    @classmethod
    def of(cls, vectors: Floats) -> Self:
        vectors = np.unique(vectors.astype(np.float16), axis=0).astype(np.float32)
        likeness = np.sort(vectors[:: 1 + len(vectors) // _SAMPLED] @ vectors.T, axis=1)
        usual = np.median(likeness[:, -2]) if len(vectors) > 1 else 0
        return cls(vectors, max(float(usual) - _ALLOWANCE, 0.4))

    @classmethod
    def read(cls, folder: Path) -> Self:
        try:
            return cls.of(np.load(path := folder / TAUGHT))
        except (OSError, ValueError, EOFError) as error:
            raise ModelError(f"the checkpoint's file {path} is {'damaged' if path.exists() else 'missing'}") from error

    def write(self, folder: Path) -> None:
        np.save(folder / TAUGHT, self.vectors.astype(np.float16))

    def wordings(self, anchor: Floats) -> tuple[Floats, Floats]:
        """The anchors to ask with, its own last, and the share of each in the answer."""
        likeness = self.vectors @ anchor
        nearest = np.argsort(-likeness, kind="stable")[:_NEAREST]
        shares = np.exp(_SHARPNESS * np.append(likeness[nearest], self.stranger))
        shares *= (1 - _OWN_SHARE) / shares.sum()
        shares[-1] += _OWN_SHARE
        return np.vstack([self.vectors[nearest], anchor]), shares.astype(np.float32)

"""Shares with their intervals, calibration and latency, with no knowledge of screens."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from typing import Any, Self

import numpy as np

CONFIDENCE_BINS = 10

_Z_95 = 1.959964


@dataclass(frozen=True, slots=True)
class Rate:
    """`count` out of `total`. Its value and interval are None when there was nothing to count."""

    count: int
    total: int

    @classmethod
    def of(cls, trials: Iterable[bool]) -> Self:
        outcomes = list(trials)
        return cls(sum(outcomes), len(outcomes))

    @property
    def value(self) -> float | None:
        return self.count / self.total if self.total else None

    @property
    def interval(self) -> tuple[float, float] | None:
        """The 95% Wilson score interval, which holds up for small totals and shares near 0 or 1."""
        if not self.total:
            return None
        misses = self.total - self.count
        middle = self.count + _Z_95**2 / 2
        reach = _Z_95 * math.sqrt(self.count * misses / self.total + _Z_95**2 / 4)
        whole = self.total + _Z_95**2
        # The ends are exact in theory, and rounding must not move them.
        return (middle - reach) / whole if self.count else 0.0, (middle + reach) / whole if misses else 1.0

    def to_dict(self) -> dict[str, Any]:
        return {"value": self.value, "interval": self.interval, "count": self.count, "total": self.total}


@dataclass(frozen=True, slots=True)
class ReliabilityBin:
    """The answers whose confidence is from `low` up to `high`."""

    low: float
    high: float
    mean_confidence: float
    right: Rate

    def to_dict(self) -> dict[str, Any]:
        return asdict(self) | {"right": self.right.to_dict()}


@dataclass(frozen=True, slots=True)
class Calibration:
    """How well confidence foretells being right. Empty bins are left out."""

    bins: tuple[ReliabilityBin, ...]

    @classmethod
    def of(cls, answers: Iterable[tuple[float, bool]]) -> Self:
        """Bin pairs of a confidence and whether the answer was right."""
        binned: defaultdict[int, list[tuple[float, bool]]] = defaultdict(list)
        for confidence, right in answers:
            binned[min(int(confidence * CONFIDENCE_BINS), CONFIDENCE_BINS - 1)].append((confidence, right))
        bins = (
            ReliabilityBin(
                low=index / CONFIDENCE_BINS,
                high=(index + 1) / CONFIDENCE_BINS,
                mean_confidence=math.fsum(confidence for confidence, _ in members) / len(members),
                right=Rate.of(right for _, right in members),
            )
            for index, members in sorted(binned.items())
        )
        return cls(tuple(bins))

    @property
    def expected_error(self) -> float | None:
        """The gap between confidence and the share right, averaged over the bins by their size."""
        if not self.bins:
            return None
        gaps = sum(abs(each.right.count - each.mean_confidence * each.right.total) for each in self.bins)
        return gaps / sum(each.right.total for each in self.bins)

    def to_dict(self) -> dict[str, Any]:
        return {"expected_error": self.expected_error, "bins": [each.to_dict() for each in self.bins]}


@dataclass(frozen=True, slots=True)
class Latency:
    count: int
    median_ms: float
    p95_ms: float
    max_ms: float

    @classmethod
    def of(cls, seconds: Sequence[float]) -> Self | None:
        if not seconds:
            return None
        median, p95, longest = (1000 * np.percentile(seconds, [50, 95, 100])).tolist()
        return cls(len(seconds), median, p95, longest)

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)

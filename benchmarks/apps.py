"""Which applications' misses may be studied. The rest are for scores only, and stand for apps never seen."""

from collections.abc import Sequence

from pointat.datasets import Sample


def held_out(samples: Sequence[Sample]) -> set[str | None]:
    """Every third application of each set, in alphabetical order."""
    sets = {sample.set for sample in samples}
    return {app for name in sets for app in sorted({str(each.app) for each in samples if each.set == name})[2::3]}

"""A progress bar for work that is a stream of steps."""

from collections.abc import Iterable, Iterator
from typing import TypeVar

from pointat.cli.progress import progress

_Step = TypeVar("_Step")


def tracked(steps: Iterable[_Step], caption: str, total: int) -> Iterator[_Step]:
    with progress(caption, total, prints_results=False) as advance:
        for step in steps:
            yield step
            advance()

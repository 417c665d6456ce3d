"""A progress bar on standard error, when that is a terminal."""

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from time import monotonic
from typing import TypeVar

from pointat.cli.terminal import console

_Step = TypeVar("_Step")
_REDRAW_SECONDS = 0.1


@contextmanager
def progress(caption: str, total: int, *, prints_results: bool = False) -> Iterator[Callable[[], None]]:
    """Gives the function to call after each step. There is no bar where results are printed to the same terminal."""
    from rich.progress import MofNCompleteColumn, Progress

    stderr, drawn = console(stderr=True), monotonic()
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    hidden = not stderr.is_terminal or (prints_results and sys.stdout.isatty())
    # Redrawn between steps, as a drawing thread would show in measured latencies.
    with Progress(
        *columns, console=stderr, auto_refresh=False, transient=True, redirect_stdout=False, disable=hidden
    ) as bar:
        task = bar.add_task(caption, total=total)

        def advance() -> None:
            nonlocal drawn
            bar.advance(task)
            if monotonic() - drawn > _REDRAW_SECONDS:
                bar.refresh()
                drawn = monotonic()

        yield advance


def tracked(steps: Iterable[_Step], caption: str, total: int) -> Iterator[_Step]:
    with progress(caption, total) as advance:
        for step in steps:
            yield step
            advance()

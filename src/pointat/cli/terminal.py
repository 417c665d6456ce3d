"""Printing. Text from screens, datasets and file names is never taken for markup or escape codes."""

import json
import sys
import unicodedata
from collections.abc import Iterable
from typing import Any

from rich import box
from rich.console import Console
from rich.table import Column, Table

EXIT_NOT_FOUND = 1
EXIT_ERROR = 2

# Control codes, invisible formatting such as right-to-left overrides, lone surrogates and line breaks.
_UNSAFE_CATEGORIES = frozenset({"Cc", "Cf", "Cs", "Zl", "Zp"})
_PIPED_WIDTH = 200


def console(*, stderr: bool = False) -> Console:
    """A console that prints strings as they are. Style is given with `rich.text.Text`."""
    # Rich assumes 80 columns in a pipe, and would fold the rows that grep is looking for.
    width = None if (sys.stderr if stderr else sys.stdout).isatty() else _PIPED_WIDTH
    return Console(stderr=stderr, width=width, markup=False, emoji=False, highlight=False)


def printable(text: object) -> str:
    """`text` on one line, with the characters that a terminal would obey spelt out."""
    return "".join(ascii(c)[1:-1] if unicodedata.category(c) in _UNSAFE_CATEGORIES else c for c in str(text))


def table(*headers: str, numeric: Iterable[str] = ()) -> Table:
    """A plain table that folds long cells and never cuts them."""
    numeric = set(numeric)
    columns = (Column(name, justify="right" if name in numeric else "left", overflow="fold") for name in headers)
    return Table(*columns, box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)


def coordinates(values: Iterable[int]) -> str:
    """A point or a box in the form that --region takes."""
    return ",".join(map(str, values))


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}" if number == 1 else f"{number} {noun}s"


def print_json(value: Any) -> None:
    # ASCII only, so it is safe on any terminal and in any encoding.
    print(json.dumps(value), flush=True)


def print_error(message: str) -> None:
    print(f"pointat: {printable(message)}", file=sys.stderr)

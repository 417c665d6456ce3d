"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

from pointat.core.errors import InputError
from pointat.core.geometry import Box


def parse_box(text: str, option: str) -> Box:
    try:
        left, top, right, bottom = map(int, text.split(","))
    except ValueError:
        raise InputError(f"{option} must be four whole numbers, LEFT,TOP,RIGHT,BOTTOM, not {text!r}") from None
    if right <= left or bottom <= top:
        raise InputError(f"{option} {text} is empty: it is LEFT,TOP,RIGHT,BOTTOM, not a width and a height")
    return Box(left, top, right, bottom)


def _check_probability(value: float | None) -> float | None:
    if value is not None and not 0 <= value <= 1:
        raise typer.BadParameter(f"{value:g} is not between 0 and 1.")
    return value


AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]
MemoryFile = Annotated[
    Path | None, typer.Option("--memory", metavar="FILE", help="Use the lessons in this file: see `pointat memory`.")
]
ReadOnly = Annotated[bool, typer.Option("--read-only", help="Never write to the memory file, or make it.")]
Profile = Annotated[str, typer.Option("--profile", metavar="NAME", help="The grounder to use.")]
Threshold = Annotated[
    float | None,
    typer.Option(
        "--threshold",
        metavar="0..1",
        callback=_check_probability,
        help="The confidence needed to say 'found'. The default is the profile's.",
    ),
]

"""Options that several commands share."""

from typing import Annotated

import typer


def _check_probability(value: float | None) -> float | None:
    if value is not None and not 0 <= value <= 1:
        raise typer.BadParameter(f"{value:g} is not between 0 and 1.")
    return value


AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]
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

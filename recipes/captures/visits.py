"""The plan in `visits.toml`: which application to open, how it looks, and what to do before each screenshot."""

import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal


@dataclass(frozen=True, slots=True)
class Visit:
    """One launch of an application."""

    app: str
    open: str
    """A command line on the desktop; otherwise `PACKAGE/PATH` or `pages/NAME.html`."""
    steps: str
    """Steps such as `key ctrl+f`, `click TARGET` and `shot NAME`, with semicolons between them."""
    platform: Literal["desktop", "web", "mobile"] = "desktop"
    size: str = "1280x800"
    """Before scaling."""
    scale: int = 1
    dark: bool = False
    icons: str = "Adwaita"
    font: str = "Cantarell"

    @property
    def viewport(self) -> tuple[int, int]:
        width, height = self.size.split("x")
        return int(width), int(height)

    @property
    def shots(self) -> list[str]:
        return [argument for verb, argument in self.actions() if verb == "shot"]

    def actions(self) -> Iterator[tuple[str, str]]:
        for step in self.steps.split(";"):
            verb, argument = step.split(maxsplit=1)
            yield verb, argument.strip()


def planned_visits() -> list[Visit]:
    with Path(__file__).with_name("visits.toml").open("rb") as plan:
        return [Visit(**visit) for visit in tomllib.load(plan)["visit"]]

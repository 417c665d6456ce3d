"""What a `Screen` is asked to do, and what it saw while doing it."""

from dataclasses import dataclass, field, fields
from typing import Literal, TypeAlias

from pointat.core.arrays import Pixels
from pointat.core.errors import InputError
from pointat.core.geometry import Point
from pointat.core.result import Result
from pointat.core.scene import Element
from pointat.core.target import Target

Words: TypeAlias = str | Target
Place: TypeAlias = str | Target | tuple[int, int]
"""Words, or a point in the pixels of the screen's screenshot."""
Action = Literal[
    "click", "double_click", "right_click", "long_press", "hover", "scroll", "drag", "fill", "type", "press", "shortcut"
]
"""A shortcut is a key pressed with Ctrl, Alt or Meta."""


@dataclass(frozen=True, slots=True)
class Sighting:
    """One place on one screenshot. A place given as a point has no result."""

    point: Point | None
    result: Result | None = None
    element: Element | None = None


@dataclass(slots=True, eq=False)
class Step:
    """One call on a `Screen`. What was typed is never part of it."""

    action: str
    places: tuple[Place, ...] = ()
    detail: str = ""
    seconds: float = 0.0
    pixels: Pixels | None = None
    """The last screenshot. It is dropped when the step ends."""
    sightings: list[Sighting] = field(default_factory=list)
    note: str = ""
    error: str = ""
    confirmed: bool = False

    def __str__(self) -> str:
        return " ".join(filter(None, (self.action, " to ".join(map(describe, self.places)), self.detail)))


def describe(place: object) -> str:
    if isinstance(place, Target):
        values = ((each.name, getattr(place, each.name)) for each in fields(place))
        parts = [describe(value) if name == "words" else f"{name}={describe(value)}" for name, value in values if value]
        return f"Target({', '.join(parts)})"
    if isinstance(place, tuple):
        return str(tuple(place))
    return f'"{place}"' if isinstance(place, str) else str(place)


def words_in(place: Place | None) -> str:
    return place.words if isinstance(place, Target) else place if isinstance(place, str) else ""


def check_words(place: object) -> None:
    if not isinstance(place, str | Target):
        raise InputError(f"this needs words or a Target, not {describe(place)}")

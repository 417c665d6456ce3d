"""What an instruction may mean. Words can be read in several ways, and only the screen can say which was meant."""

from dataclasses import dataclass
from typing import Literal

from pointat.core.geometry import Box

Relation = Literal["left_of", "right_of", "above", "below", "near", "in_row_of", "in_column_of", "inside", "between"]


@dataclass(frozen=True, slots=True)
class Wording:
    """One way to take the name out of a phrase: "New Tab" is a command, or the tab called New."""

    text: str
    """As typed. It is empty when only a role is named, as in "the checkbox"."""
    hint: str = ""
    """The sort of element that a role word or a verb asks for: a key of `HINTS`."""
    dropped_role: bool = False
    dropped_verb: bool = False
    dropped_clause: bool = False
    named: bool = False
    """It is given as a name, by "click" or "the", and not as a goal."""
    exact: bool = False


@dataclass(frozen=True, slots=True)
class Query:
    """One element: what it is called, and where it is."""

    wordings: tuple[Wording, ...]
    relations: tuple[tuple[Relation, "Query | Box"], ...] = ()
    nth: int | None = None
    zone: str | None = None
    """A `Zone`, "side" or "overlay"."""
    role: str | None = None
    """A hint that is binding."""

    @property
    def placed(self) -> bool:
        return bool(self.relations or self.nth or self.zone)


@dataclass(frozen=True, slots=True)
class Reading:
    query: Query
    cue: Literal["whole", "firm", "loose", "mention"]
    """Why to read it so: it is all one name, or it has a word that is surely or only perhaps about place, or it
    mentions a text that is on the screen."""


_TEXT: dict[str, float] = {
    "label": 1,
    "prose": 1,
    "heading": 1,
    "link": 1,
    "menu_item": 1,
    "tab": 1,
    "button": 1,
    "value": 1,
}
HINTS: dict[str, dict[str, float]] = {
    "button": {"button": 1, "icon": 1, "link": 0.6, "menu_item": 0.4, "tab": 0.4, "label": 0.2, "dropdown": 0.3},
    "icon": {"icon": 1, "button": 0.15, "image": 0.4, "checkbox": 0.05},
    "image": {"image": 1, "icon": 0.5},
    "link": {"link": 1, "menu_item": 0.7, "label": 0.4, "button": 0.4, "tab": 0.5, "heading": 0.3, "prose": 0.2},
    "tab": {"tab": 1, "menu_item": 0.5, "button": 0.3, "link": 0.3, "label": 0.15},
    "menu": {"menu_item": 1, "icon": 0.7, "dropdown": 0.7, "button": 0.5, "tab": 0.5, "link": 0.5, "label": 0.2},
    "menu_item": {"menu_item": 1, "label": 0.6, "link": 0.6, "tab": 0.5, "button": 0.3, "radio": 0.3, "checkbox": 0.2},
    "option": _TEXT | {"prose": 0.2, "heading": 0.3, "radio": 1, "checkbox": 1, "switch": 1, "dropdown": 0.7},
    "input": {"input": 1, "dropdown": 0.7, "value": 0.7, "checkbox": 0.05},
    "box": {"input": 1, "dropdown": 0.9, "value": 0.7, "checkbox": 0.8},
    "dropdown": {"dropdown": 1, "input": 0.6, "value": 0.5, "button": 0.3},
    "checkbox": {"checkbox": 1, "switch": 0.6, "radio": 0.5},
    "radio": {"radio": 1, "checkbox": 0.5},
    "switch": {"switch": 1, "checkbox": 0.8, "icon": 0.35, "radio": 0.4, "button": 0.25},
    "text": _TEXT,
    "title": {"heading": 1, "label": 0.8, "tab": 0.6, "menu_item": 0.6, "link": 0.6, "button": 0.6, "prose": 0.3},
}
"""How well each sort of thing on a screen answers to each hint."""

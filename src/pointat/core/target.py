"""Saying what to find with arguments instead of a sentence."""

from collections.abc import Callable, Iterator
from dataclasses import KW_ONLY, dataclass, fields, replace
from typing import Any, Literal, Self, TypeAlias, get_args

from pointat.core.errors import InputError
from pointat.core.geometry import Box
from pointat.core.vocabulary import Color, GroupRole, Role, Subrole

Zone = Literal["top", "bottom", "left", "right", "center", "top left", "top right", "bottom left", "bottom right"]
State = Literal["selected", "unselected", "checked", "unchecked", "enabled", "disabled", "focused"]
Size = Literal["small", "large"]
TargetRole = Literal[Role, Subrole, GroupRole, "cell", "column"]
FIELD_ROLES = ("input", "text_area", "stepper", "dropdown", "checkbox", "radio", "switch", "slider", "swatch")
"""What goes by a label that stands apart from it."""
Relation = Literal[
    "left_of",
    "right_of",
    "above",
    "below",
    "near",
    "in_row_of",
    "in_column_of",
    "inside",
    "before",
    "after",
    "between",
    "excluding",
]
Anchor: TypeAlias = "str | Target | Box"

_CHOICES = {"role": TargetRole, "at": Zone, "color": Color, "size": Size, "state": State}


@dataclass(frozen=True, slots=True, repr=False)
class Target:
    """An element, described piece by piece. An anchor is words, a box, or another `Target`. All conditions must hold.

    >>> Target("delete", in_row_of="Invoice 42")
    >>> Target(role="checkbox", below=Target("Options", exact=True), nth=2)
    >>> Target("Edit", in_row_of=Target(role="row", below="Order 42"))
    """

    words: str = ""
    """A label, a name or a goal. They may be left out if there is a role."""
    _: KW_ONLY
    role: TargetRole | None = None
    """An element's role or subrole. An anchor's may also be a group's, "column" or "cell"."""
    exact: bool = False
    """The element's text must be these words and no others, signs and punctuation included. Case does not count."""
    nth: int | None = None
    """Which of the matches, in reading order: 1 is the first and -1 the last."""
    at: Zone | None = None
    """A part of the screen: "top", "bottom", "left", "right", "center", or a corner such as "top right"."""
    color: Color | None = None
    """A plain colour word."""
    size: Size | None = None
    """Either "small" or "large", among those that say the same."""
    state: State | None = None
    """One of "selected", "unselected", "checked", "unchecked", "enabled", "disabled" and "focused"."""
    left_of: "Anchor | None" = None
    """The nearest match on that side of the anchor. So are `right_of`, `above`, `below` and `near`."""
    right_of: "Anchor | None" = None
    above: "Anchor | None" = None
    below: "Anchor | None" = None
    near: "Anchor | None" = None
    in_row_of: "Anchor | None" = None
    """Level with the anchor, as `in_column_of` is in line with it."""
    in_column_of: "Anchor | None" = None
    inside: "Anchor | None" = None
    """A box, or the title of a card, section or dialog."""
    before: "Anchor | None" = None
    """To its left or above it."""
    after: "Anchor | None" = None
    between: "tuple[Anchor, Anchor] | None" = None
    """Two anchors, across or down."""
    excluding: "Anchor | None" = None
    """Neither this, nor what belongs to it, such as the rest of its row."""

    def __post_init__(self) -> None:
        if not isinstance(self.words, str):
            raise InputError(f"a Target's words must be text, not {type(self.words).__name__}")
        if self.nth == 0:
            raise InputError("nth counts from 1, or back from -1")
        if self.between is not None and not (isinstance(self.between, tuple) and len(self.between) == 2):
            raise InputError("between is a tuple of two anchors")
        if not (self.words.strip() or self.role or self.is_qualified):
            raise InputError("a Target needs words or a role")
        for name, kind in _CHOICES.items():
            if (value := getattr(self, name)) is not None and value not in get_args(kind):
                raise InputError(f"{name} must be one of {', '.join(get_args(kind))}, not {value!r}")

    def __repr__(self) -> str:
        """As it would be written: only what is set."""
        values = ((each.name, getattr(self, each.name)) for each in fields(self))
        parts = (repr(value) if name == "words" else f"{name}={value!r}" for name, value in values if value)
        return f"Target({', '.join(parts)})"

    @property
    def is_qualified(self) -> bool:
        """Whether it says more than what the element is called, and what sort it is."""
        return any((self.nth, self.at, self.color, self.size, self.state, *self.anchors()))

    def anchors(self) -> "Iterator[tuple[Relation, Anchor]]":
        """Those that are given. "between" comes twice."""
        for relation in get_args(Relation):
            if (given := getattr(self, relation)) is not None:
                yield from ((relation, anchor) for anchor in (given if relation == "between" else [given]))

    def with_anchors(self, change: "Callable[[Anchor], Anchor]") -> Self:
        changed: dict[str, Any] = {
            relation: change(anchor) for relation, anchor in self.anchors() if relation != "between"
        }
        return replace(self, **changed, between=self.between and (change(self.between[0]), change(self.between[1])))

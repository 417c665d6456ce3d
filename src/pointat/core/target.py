"""Saying what to find with arguments instead of a sentence."""

from dataclasses import KW_ONLY, dataclass
from typing import Literal, TypeAlias, get_args

from pointat.core.errors import InputError
from pointat.core.geometry import Box
from pointat.core.scene import Role

Zone = Literal["top", "bottom", "left", "right", "center", "top left", "top right", "bottom left", "bottom right"]
Anchor: TypeAlias = "str | Target | Box"


@dataclass(frozen=True, slots=True)
class Target:
    """An element, described piece by piece. An anchor is words, a box, or another `Target`.

    >>> Target("delete", in_row_of="Invoice 42")
    >>> Target(role="checkbox", below=Target("Options", exact=True), nth=2)
    """

    words: str = ""
    _: KW_ONLY
    role: Role | None = None
    exact: bool = False
    """The element's text must be these words and no others. Case and punctuation do not count."""
    nth: int | None = None
    """Which of the matches, in reading order: 1 is the first and -1 the last."""
    at: Zone | None = None
    left_of: "Anchor | None" = None
    right_of: "Anchor | None" = None
    above: "Anchor | None" = None
    below: "Anchor | None" = None
    near: "Anchor | None" = None
    in_row_of: "Anchor | None" = None
    in_column_of: "Anchor | None" = None
    inside: "Anchor | None" = None
    """A box, or the title of a card, section or dialog."""

    def __post_init__(self) -> None:
        if not self.words.strip() and self.role is None:
            raise InputError("a Target needs words or a role")
        if self.nth == 0:
            raise InputError("nth counts from 1, or back from -1")
        for name, value, choices in (("role", self.role, get_args(Role)), ("at", self.at, get_args(Zone))):
            if value is not None and value not in choices:
                raise InputError(f"{name} must be one of {', '.join(choices)}, not {value!r}")

"""The JSON of results and scenes. The command prints these, and the servers publish them as their schemas."""

from typing import Any, NotRequired, TypeVar

# Pydantic cannot read the standard library's own before Python 3.12.
from typing_extensions import TypedDict

from pointat.core.vocabulary import Color, GroupRole, Role, Source, Status, Subrole

_Shape = TypeVar("_Shape", bound=type[Any])


def _described(shape: _Shape) -> _Shape:
    """Has pydantic take each field's docstring for its description, without importing pydantic."""
    shape.__pydantic_config__ = {"use_attribute_docstrings": True}
    return shape


@_described
class CandidateJson(TypedDict):
    point: tuple[int, ...]
    """x, y"""
    box: tuple[int, ...]
    """left, top, right, bottom"""
    area: tuple[int, ...]
    """All that takes the click. It holds the box."""
    score: float
    """The probability that this element is the one meant."""
    text: str
    role: Role
    evidence: NotRequired[dict[str, float]]


@_described
class ResultJson(TypedDict):
    """Where to click, in the screenshot's own pixels, or why not to."""

    status: Status
    point: tuple[int, ...] | None
    """x, y. Null unless found."""
    box: tuple[int, ...] | None
    """left, top, right, bottom. Null unless found."""
    confidence: float
    """The probability that the best candidate is right."""
    action: str
    """"tap", or what a lesson recalls."""
    reason: str | None
    """Why it is not found or ambiguous. Null if found."""
    source: Source
    """Who answered."""
    candidates: list[CandidateJson]
    """Best first, whatever the status."""
    understood: NotRequired[str]


@_described
class ElementJson(TypedDict):
    id: int
    box: tuple[int, ...]
    """left, top, right, bottom"""
    area: tuple[int, ...]
    """All that takes the click. It holds the box."""
    role: Role
    subrole: Subrole | None
    text: str
    """What it says; an icon's name; a field's label."""
    value: str | None
    """What an input or a drop-down shows."""
    share: float | None
    """How far along a slider is, from 0 to 1."""
    checked: bool | None
    disabled: bool
    selected: bool
    focused: bool
    color: Color | None
    """That of its fill, or else of its ink."""
    covered: bool
    """Whether it lies behind a modal dialog."""
    cut: bool
    """Whether its text ends in an ellipsis because it did not fit."""
    placeholder: bool
    """Whether its value is only a placeholder."""


@_described
class GroupJson(TypedDict):
    role: GroupRole
    title: str
    box: tuple[int, ...]
    """left, top, right, bottom"""
    covered: bool
    parent: int | None
    """The place in `groups` of the group that it lies in."""
    elements: list[int]
    """The ids of those that lie in it, and in no group within it."""


@_described
class TableJson(TypedDict):
    title: str
    box: tuple[int, ...]
    """left, top, right, bottom"""
    headers: list[str]
    """Empty if the table has none."""
    rows: list[list[str]]


@_described
class SceneJson(TypedDict):
    """Every element of a screenshot, in reading order."""

    width: int
    height: int
    scale: float
    """The estimated display scale."""
    elements: list[ElementJson]
    groups: list[GroupJson]
    """Windows, dialogs, panes, rows and so on. Each comes after the one that it lies in."""
    tables: list[TableJson]

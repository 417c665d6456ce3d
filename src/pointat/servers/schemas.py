"""The shapes that the HTTP and MCP servers share. An answer is the JSON of `pointat find --json`."""

from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, Field

from pointat.core.result import Status
from pointat.core.scene import Role
from pointat.language.instructions import MAX_LENGTH


def _split(edges: Any) -> Any:
    """A form has only text, so it gives a box as the command line does."""
    return edges.strip("[]() ").split(",") if isinstance(edges, str) else edges


Instruction = Annotated[str, Field(max_length=MAX_LENGTH, description='What to find, such as "the save button".')]
Edges = Annotated[
    list[Annotated[float, Field(ge=-1e6, le=1e6)]], Field(min_length=4, max_length=4), BeforeValidator(_split)
]
Region = Annotated[Edges | None, Field(description="Search only this box: left, top, right, bottom, in pixels.")]
Threshold = Annotated[float | None, Field(ge=0, le=1, description='The confidence needed to say "found".')]


class Candidate(BaseModel):
    point: list[int] = Field(description="x, y")
    box: list[int] = Field(description="left, top, right, bottom")
    score: float = Field(description="The probability that this element is the one meant.")
    text: str
    role: Role


class Answer(BaseModel):
    """Where to click, in the screenshot's own pixels, or why not to."""

    status: Status
    point: list[int] | None = Field(description="x, y. Null unless found.")
    box: list[int] | None = Field(description="left, top, right, bottom. Null unless found.")
    confidence: float = Field(description="The probability that the best candidate is right.")
    action: str = Field(description='"tap", or what a lesson recalls.')
    candidates: list[Candidate] = Field(description="Best first, whatever the status.")


class Element(BaseModel):
    id: int
    box: list[int] = Field(description="left, top, right, bottom")
    role: Role
    text: str = Field(description="What it says; an icon's name; a field's label.")
    value: str | None = Field(description="What an input or a drop-down shows.")
    checked: bool | None
    disabled: bool


class Listing(BaseModel):
    """Every element of a screenshot, in reading order."""

    width: int
    height: int
    scale: float = Field(description="The estimated display scale.")
    elements: list[Element]

"""What a screen holds."""

from dataclasses import asdict, dataclass
from typing import Any, Literal

from pointat.core.geometry import Box

Role = Literal[
    "text", "icon", "image", "button", "link", "tab", "menu_item", "input", "dropdown", "checkbox", "radio", "switch"
]


@dataclass(frozen=True, slots=True)
class Element:
    """One thing on a screen."""

    id: int
    """Its place in `Scene.elements`."""
    box: Box
    role: Role
    text: str
    """What it says. An icon's text is its name, and a field's is its label."""
    value: str | None = None
    """What an input or a drop-down shows inside it, which may be a placeholder."""
    checked: bool | None = None
    """None unless it is a checkbox, a radio button or a switch."""
    disabled: bool = False

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)


@dataclass(frozen=True, slots=True)
class Scene:
    """Every element of one screenshot, in reading order."""

    width: int
    height: int
    scale: float
    """The display scale, estimated from the size of the text."""
    elements: tuple[Element, ...]

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)

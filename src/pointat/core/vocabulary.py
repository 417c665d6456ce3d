"""The words that results and scenes are made of."""

from typing import Literal

Status = Literal["found", "ambiguous", "not_found"]
Source = Literal["model", "memory", "fallback"]
Role = Literal[
    "text", "icon", "image", "button", "link", "tab", "menu_item", "input", "dropdown", "checkbox", "radio", "switch",
    "slider", "scroll_bar", "swatch",
]  # fmt: skip
Subrole = Literal["text_area", "stepper", "split_button", "expander", "window_control"]
"""What sort of input, button or icon an element is."""
WORDLESS: tuple[Role, ...] = ("icon", "image", "slider", "scroll_bar", "swatch")
"""They show no words. Their text is a name, or a label that stands apart."""
GroupRole = Literal[
    "window", "dialog", "menu", "menu_bar", "toolbar", "tab_bar", "sidebar", "status_bar", "pane", "card", "section",
    "form", "list", "table", "spreadsheet", "calendar", "header", "row",
]  # fmt: skip
Color = Literal["black", "white", "gray", "red", "orange", "brown", "yellow", "green", "teal", "blue", "purple", "pink"]
TextSource = Literal["own", "label", "guess", "value"]
"""Where an element's words are: on it, in its label, in a text that may be its label, or inside a field."""

TEXT_ROLES = ("prose", "label", "heading", "button", "link", "tab", "menu_item", "value")
SORTS = (
    *TEXT_ROLES, "icon", "image", "input", "dropdown", "checkbox", "radio", "switch", "slider", "scroll_bar", "swatch",
)  # fmt: skip
"""What perception tells apart. It is finer than `Role`, and kept as probabilities."""
STATES = ("checked", "disabled", "overlay", "selected")
"""An element in a dialog or a menu is in an overlay."""

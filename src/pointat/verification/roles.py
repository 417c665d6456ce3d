"""How well each sort of thing on a screen answers to a role word. People say "button" of almost anything."""

import numpy as np

from pointat.core.arrays import Floats
from pointat.core.scene import Scene

_TEXT = dict.fromkeys(("label", "prose", "heading", "link", "menu_item", "tab", "button", "value"), 1.0)
_FITS: dict[str, dict[str, float]] = {
    "button": {
        "button": 1,
        "icon": 1,
        "link": 0.6,
        "menu_item": 0.4,
        "tab": 0.4,
        "label": 0.2,
        "dropdown": 0.3,
        "swatch": 0.6,
    },
    "icon": {"icon": 1, "button": 0.15, "image": 0.4, "checkbox": 0.05, "swatch": 0.3},
    "image": {"image": 1, "icon": 0.5},
    "link": {"link": 1, "menu_item": 0.7, "label": 0.4, "button": 0.4, "tab": 0.5, "heading": 0.3, "prose": 0.2},
    "tab": {"tab": 1, "menu_item": 0.5, "button": 0.3, "link": 0.3, "label": 0.15},
    "menu": {"menu_item": 1, "icon": 0.7, "dropdown": 0.7, "button": 0.5, "tab": 0.5, "link": 0.5, "label": 0.2},
    "menu_item": {"menu_item": 1, "label": 0.6, "link": 0.6, "tab": 0.5, "button": 0.3, "radio": 0.3, "checkbox": 0.2},
    "input": {"input": 1, "dropdown": 0.7, "value": 0.7, "checkbox": 0.05, "slider": 0.3, "swatch": 0.3},
    "dropdown": {"dropdown": 1, "input": 0.6, "value": 0.5, "button": 0.3},
    "checkbox": {"checkbox": 1, "switch": 0.6, "radio": 0.5},
    "radio": {"radio": 1, "checkbox": 0.5},
    "switch": {"switch": 1, "checkbox": 0.8, "icon": 0.35, "radio": 0.4, "button": 0.25},
    "slider": {"slider": 1, "switch": 0.35},
    "scroll_bar": {"scroll_bar": 1},
    "swatch": {"swatch": 1, "icon": 0.1},
    # A subrole's chance comes on top of its role's.
    "text_area": {"text_area": 0.7, "input": 0.3},
    "stepper": {"stepper": 0.7, "input": 0.3},
    "split_button": {"split_button": 0.7, "button": 0.3, "icon": 0.3, "dropdown": 0.3},
    "expander": {"expander": 0.8, "icon": 0.2},
    "window_control": {"window_control": 0.8, "icon": 0.2},
}
BINDING = 0.35
"""The fit that a role given as an argument demands."""


def role_fits(scene: Scene, role: str | None) -> Floats:
    """From 0 to 1, for each element. A group, such as a row, is clicked on its text."""
    if role is None:
        return np.ones(len(scene.elements), np.float32)
    fits = _FITS.get(role, _TEXT)
    return scene.chances(*fits) @ np.array(list(fits.values()), np.float32)

"""The pointer and the named keys of Windows and macOS."""

from abc import ABC, abstractmethod

from pynput import keyboard, mouse

from pointat.core.errors import DriverError
from pointat.core.geometry import Point
from pointat.drivers.protocol import Button

_KEYS = {"meta": "cmd", "escape": "esc", "pageup": "page_up", "pagedown": "page_down", "capslock": "caps_lock"}
_KEYS |= {"printscreen": "print_screen"}
_BUTTONS = {"back": "x1", "forward": "x2"}


class PynputInput(ABC):
    """pynput types through the layout, where Caps Lock and dead keys change the text, so each system types its own."""

    wheel_units = 1
    """pynput's units to a notch."""

    def __init__(self) -> None:
        self._mouse, self._keyboard = mouse.Controller(), keyboard.Controller()

    def move(self, point: Point) -> None:
        self._mouse.position = point

    def click(self, button: Button, count: int) -> None:
        self._mouse.click(_button(button), count)

    def button(self, button: Button, down: bool) -> None:
        (self._mouse.press if down else self._mouse.release)(_button(button))

    def turn_wheel(self, right: int, down: int) -> None:
        self._mouse.scroll(right * self.wheel_units, -down * self.wheel_units)

    def key(self, key: str, down: bool) -> None:
        known = key if len(key) == 1 else getattr(keyboard.Key, _KEYS.get(key, key), None)
        if known is None:
            raise DriverError(f"this keyboard has no key {key!r}")
        self._keyboard.touch(known, down)

    def check_text(self, text: str) -> None:  # noqa: B027
        """Both systems take any character."""

    def type(self, text: str) -> None:
        for character in text:
            if character in "\n\t":
                self._keyboard.tap(keyboard.Key.enter if character == "\n" else keyboard.Key.tab)
            else:
                self._type_character(character)

    def close(self) -> None:  # noqa: B027
        """Nothing is held open."""

    @abstractmethod
    def _type_character(self, character: str) -> None: ...


def _button(button: Button) -> mouse.Button:
    known = getattr(mouse.Button, _BUTTONS.get(button, button), None)
    if known is None:
        raise DriverError(f"this mouse has no {button} button")
    return known

"""Windows and input on an X server, through its XTEST extension."""

import os
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from Xlib import X, error
from Xlib.display import Display
from Xlib.protocol.event import ClientMessage

from pointat.core.errors import DriverError
from pointat.core.geometry import Box, Point
from pointat.drivers.protocol import Button, Window
from pointat.drivers.x11_keyboard import Keyboard

_BUTTONS: dict[Button, int] = {"left": 1, "middle": 2, "right": 3, "back": 8, "forward": 9}
_WHEEL_UP, _WHEEL_DOWN, _WHEEL_LEFT, _WHEEL_RIGHT = 4, 5, 6, 7
# A window manager obeys a pager, where it would stop an application from stealing the focus.
_FROM_A_PAGER = 2
_VIRTUAL = "run the application and pointat under 'xvfb-run' with WAYLAND_DISPLAY unset"
_WAYLAND = f"Wayland lets no program see or drive the desktop: log in to an X11 (Xorg) session, or {_VIRTUAL}"


class X11:
    def __init__(self, name: str | None) -> None:
        self._display = _open(name)
        self._root = self._display.screen().root
        keyboard = Keyboard(self._display)
        self.key, self.check_text, self.type = keyboard.key, keyboard.check_text, keyboard.type

    def windows(self) -> list[Window]:
        return list(self._titled_windows(self._root))

    def has_keyboard(self, window: Window) -> bool:
        focus = self._display.get_input_focus().focus
        if focus in (X.PointerRoot, self._root):
            focus = self._root.query_pointer().child
        # The high bits of a window's number say which client made it.
        client = ~self._display.display.info.resource_id_mask
        return bool(getattr(focus, "id", focus) & client == window.handle & client)

    def activate(self, window: Window) -> None:
        target, atom = self._display.create_resource_object("window", window.handle), self._display.get_atom
        # The property outlives a window manager that was killed.
        managed = self._root.get_attributes().all_event_masks & X.SubstructureRedirectMask
        if managed and self._root.get_full_property(atom("_NET_SUPPORTING_WM_CHECK"), X.AnyPropertyType):
            data = 32, [_FROM_A_PAGER, X.CurrentTime, 0, 0, 0]
            request = ClientMessage(window=target, client_type=atom("_NET_ACTIVE_WINDOW"), data=data)
            self._root.send_event(request, X.SubstructureRedirectMask | X.SubstructureNotifyMask)
        else:
            target.raise_window(onerror=error.CatchError())
            target.set_input_focus(X.RevertToPointerRoot, X.CurrentTime, onerror=error.CatchError())
        self._display.sync()

    def move(self, point: Point) -> None:
        self._display.xtest_fake_input(X.MotionNotify, x=point.x, y=point.y)
        self._display.sync()

    def click(self, button: Button, count: int) -> None:
        self._clicks(_BUTTONS[button], count)

    def button(self, button: Button, down: bool) -> None:
        self._display.xtest_fake_input(X.ButtonPress if down else X.ButtonRelease, _BUTTONS[button])
        self._display.sync()

    def turn_wheel(self, right: int, down: int) -> None:
        self._clicks(_WHEEL_RIGHT if right > 0 else _WHEEL_LEFT, abs(right))
        self._clicks(_WHEEL_DOWN if down > 0 else _WHEEL_UP, abs(down))

    def close(self) -> None:
        with suppress(error.ConnectionClosedError):
            self._display.close()

    def _clicks(self, number: int, count: int) -> None:
        for event in (X.ButtonPress, X.ButtonRelease) * count:
            self._display.xtest_fake_input(event, number)
        self._display.sync()

    def _titled_windows(self, parent: Any) -> Iterator[Window]:
        """A window manager wraps each application's window in untitled frames."""
        for window in parent.query_tree().children:
            with suppress(error.BadWindow, error.BadDrawable):  # It closed meanwhile.
                if window.get_attributes().map_state != X.IsViewable:
                    continue
                if title := self._title(window):
                    corner, size = self._root.translate_coords(window, 0, 0), window.get_geometry()
                    box = Box(corner.x, corner.y, corner.x + size.width, corner.y + size.height)
                    yield Window(window.id, title, box)
                else:
                    yield from self._titled_windows(window)

    def _title(self, window: Any) -> str:
        for name, encoding in (("_NET_WM_NAME", "utf-8"), ("WM_NAME", "latin-1")):
            if title := window.get_full_property(self._display.get_atom(name), X.AnyPropertyType):
                return bytes(title.value).decode(encoding, errors="replace")
        return ""


def _open(name: str | None) -> Any:
    if name is None and os.environ.get("WAYLAND_DISPLAY"):
        raise DriverError(_WAYLAND)
    name = name or os.environ.get("DISPLAY")
    if not name:
        raise DriverError(f"there is no display: set DISPLAY, or {_VIRTUAL}")
    try:
        display = Display(name)
    except (error.DisplayError, error.ConnectionClosedError, OSError, OverflowError) as failure:
        raise DriverError(
            f"the display {name!r} does not answer: check DISPLAY and XAUTHORITY, or {_VIRTUAL}"
        ) from failure
    if display.query_extension("XWAYLAND") or not display.has_extension("XTEST"):
        problem = _WAYLAND if display.has_extension("XTEST") else f"the display {name!r} takes no input: enable XTEST"
        display.close()
        raise DriverError(problem)
    return display

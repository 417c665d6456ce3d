"""The desktop of Linux, Windows or macOS: all of it, one monitor or one window."""

import sys
import time
from collections.abc import Callable
from typing import Protocol

import cv2
import numpy as np

from pointat.core.arrays import Pixels
from pointat.core.errors import DriverError
from pointat.core.geometry import Box, Point
from pointat.drivers.protocol import NOTCH, Button, Window, needing, press

with needing("desktop"):
    import mss

_POLL_SECONDS = 0.05
_FOCUS_SECONDS = 3.0


class System(Protocol):
    """What differs between operating systems. Points are the desktop's own, and may be negative."""

    def windows(self) -> list[Window]: ...
    def has_keyboard(self, window: Window) -> bool:
        """Whether keys would go to the application that owns the window. Its menus and dialogs count."""

    def activate(self, window: Window) -> None:
        """Ask for the window to be in front, with the keyboard. That may take a while, or be denied."""

    def move(self, point: Point) -> None: ...
    def click(self, button: Button, count: int) -> None: ...
    def button(self, button: Button, down: bool) -> None: ...
    def turn_wheel(self, right: int, down: int) -> None: ...
    def key(self, key: str, down: bool) -> None: ...
    def check_text(self, text: str) -> None: ...
    def type(self, text: str) -> None: ...
    def close(self) -> None: ...


class DesktopDriver:
    """`monitor` counts from 1, and `display` is an X display such as ":1".

    `window` is a title or a part of one. It is given `timeout` seconds to open, and is then brought to the front.
    """

    def __init__(
        self,
        *,
        monitor: int | None = None,
        window: str | None = None,
        display: str | None = None,
        timeout: float = 10.0,
    ) -> None:
        self._monitor, self._title, self._display = monitor, window, display
        self._handle: int | None = None
        self._system = _connect(display)
        self.click, self.button, self.close = self._system.click, self._system.button, self._system.close
        try:
            if window is not None:
                _comes_true(lambda: bool(_titled(window, self._system.windows())), timeout)
                self._bring_forward(self._window(window))
            self.screenshot()
        except DriverError:
            self.close()
            raise

    def screenshot(self) -> Pixels:
        try:
            # A new one each time sees monitors come, go and turn, and works on any thread.
            with mss.MSS(display=self._display) if self._display else mss.MSS() as camera:
                area = self._area([_box_of(monitor) for monitor in camera.monitors])
                shot = camera.grab((area.left, area.top, area.right, area.bottom))
                bgra = np.frombuffer(shot.raw, np.uint8).reshape(shot.height, shot.width, 4)
                pixels = cv2.cvtColor(bgra, cv2.COLOR_BGRA2RGB)
        except mss.ScreenShotError as error:
            raise DriverError(f"the desktop cannot be captured: {error}") from error
        self._shown: tuple[Box, tuple[int, int]] = area, (shot.width, shot.height)
        return np.asarray(pixels, np.uint8)

    def move(self, point: Point) -> None:
        self._system.move(on_desktop(point, *self._shown))

    def scroll(self, right: int, down: int) -> None:
        self._system.turn_wheel(_notches(right), _notches(down))

    def key(self, key: str, down: bool) -> None:
        if down:
            self._claim_keyboard()
        self._system.key(key, down)

    def type(self, text: str, replace: bool) -> None:
        self._system.check_text(text)
        self._claim_keyboard()
        if replace:
            if sys.platform == "darwin":
                press(self, "meta", "a")
            else:  # Tk, Motif and old Windows fields do not select on Ctrl+A, and Qt's lines ignore the other two.
                press(self, "ctrl", "a")
                press(self, "ctrl", "end")
                press(self, "ctrl", "shift", "home")
            press(self, "backspace")
        self._system.type(text)

    def _area(self, monitors: list[Box]) -> Box:
        """What to capture. The first of `monitors` spans them all."""
        if self._monitor is not None and not 1 <= self._monitor < len(monitors):
            raise DriverError(f"there is no monitor {self._monitor}: they count from 1 to {len(monitors) - 1}")
        area = monitors[self._monitor or 0]
        if self._title is None:
            return area
        window = self._window(self._title).box
        left, top = map(max, area[:2], window[:2])
        right, bottom = map(min, area[2:], window[2:])
        if left >= right or top >= bottom:
            raise DriverError(f"the window {self._title!r} is off the screen: move it into view")
        return Box(left, top, right, bottom)

    def _window(self, title: str) -> Window:
        """The same window for as long as it is open, since titles change with what a window holds."""
        windows = self._system.windows()
        matches = [each for each in windows if each.handle == self._handle] or _titled(title, windows)
        if len(matches) == 1:
            self._handle = matches[0].handle
            return matches[0]
        titles = ", ".join(repr(each.title) for each in matches or windows) or "none"
        if matches:
            raise DriverError(f"several windows have {title!r} in their title: give the whole of one ({titles})")
        raise DriverError(f"no window has {title!r} in its title: open it first (open now: {titles})")

    def _claim_keyboard(self) -> None:
        """Keys go to whatever has the focus, and that may be the terminal in which this program runs."""
        if self._title is None:
            return
        window = self._window(self._title)
        if not (self._system.has_keyboard(window) or self._bring_forward(window)):
            raise DriverError(f"another application has the keyboard: click in {window.title!r}; nothing was typed")

    def _bring_forward(self, window: Window) -> bool:
        self._system.activate(window)
        return _comes_true(lambda: self._system.has_keyboard(window), _FOCUS_SECONDS)


def on_desktop(point: Point, area: Box, size: tuple[int, int]) -> Point:
    """Where a pixel of a picture of `area` is. A Retina picture has more pixels than the desktop has points."""
    width, height = size
    return Point(area.left + point.x * area.width // width, area.top + point.y * area.height // height)


def _box_of(monitor: dict[str, int]) -> Box:
    return Box(monitor["left"], monitor["top"], monitor["left"] + monitor["width"], monitor["top"] + monitor["height"])


def _notches(pixels: int) -> int:
    return round(pixels / NOTCH) or int(np.sign(pixels))


def _titled(title: str, windows: list[Window]) -> list[Window]:
    exact = [window for window in windows if window.title == title]
    return exact or [window for window in windows if title.casefold() in window.title.casefold()]


def _comes_true(condition: Callable[[], bool], seconds: float) -> bool:
    deadline = time.monotonic() + seconds
    while not (true := condition()) and time.monotonic() < deadline:
        time.sleep(_POLL_SECONDS)
    return true


def _connect(display: str | None) -> System:
    with needing("desktop"):
        if sys.platform == "win32":
            from pointat.drivers.windows import Windows

            return Windows()
        elif sys.platform == "darwin":  # noqa: RET505
            from pointat.drivers.macos import MacOS

            return MacOS()
        else:
            from pointat.drivers.x11 import X11

            return X11(display)

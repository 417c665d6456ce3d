"""The desktop of Linux, Windows or macOS: all of it, one monitor or one window."""

import sys
from typing import Protocol

import cv2
import numpy as np

from pointat.core.arrays import Pixels
from pointat.core.errors import DriverError
from pointat.core.geometry import Box, Point
from pointat.drivers.protocol import NOTCH, Button, needing, press

with needing("desktop"):
    import mss


class System(Protocol):
    """What differs between operating systems. Points are the desktop's own, and may be negative."""

    def windows(self) -> list[tuple[str, Box]]: ...
    def move(self, point: Point) -> None: ...
    def click(self, button: Button, count: int) -> None: ...
    def button(self, button: Button, down: bool) -> None: ...
    def turn_wheel(self, right: int, down: int) -> None: ...
    def key(self, key: str, down: bool) -> None: ...
    def check_text(self, text: str) -> None: ...
    def type(self, text: str) -> None: ...
    def close(self) -> None: ...


class DesktopDriver:
    """`monitor` counts from 1, `window` is a title or a part of one, and `display` is an X display such as ":1"."""

    def __init__(self, *, monitor: int | None = None, window: str | None = None, display: str | None = None) -> None:
        self._monitor, self._window, self._display = monitor, window, display
        self._system = _connect(display)
        self.click, self.button, self.key = self._system.click, self._system.button, self._system.key
        self.close = self._system.close
        try:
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

    def type(self, text: str, replace: bool) -> None:
        self._system.check_text(text)
        if replace:
            if sys.platform == "darwin":
                press(self, "meta", "a")
            else:  # Ctrl+A goes to the start of the line in Tk and Motif, and does nothing in old Windows fields.
                press(self, "ctrl", "end")
                press(self, "ctrl", "shift", "home")
            press(self, "backspace")
        self._system.type(text)

    def _area(self, monitors: list[Box]) -> Box:
        """What to capture. The first of `monitors` spans them all."""
        if self._monitor is not None and not 1 <= self._monitor < len(monitors):
            raise DriverError(f"there is no monitor {self._monitor}: they count from 1 to {len(monitors) - 1}")
        area = monitors[self._monitor or 0]
        if self._window is None:
            return area
        window = _titled(self._window, self._system.windows())
        left, top = map(max, area[:2], window[:2])
        right, bottom = map(min, area[2:], window[2:])
        if left >= right or top >= bottom:
            raise DriverError(f"the window {self._window!r} is off the screen: move it into view")
        return Box(left, top, right, bottom)


def on_desktop(point: Point, area: Box, size: tuple[int, int]) -> Point:
    """Where a pixel of a picture of `area` is. A Retina picture has more pixels than the desktop has points."""
    width, height = size
    return Point(area.left + point.x * area.width // width, area.top + point.y * area.height // height)


def _box_of(monitor: dict[str, int]) -> Box:
    return Box(monitor["left"], monitor["top"], monitor["left"] + monitor["width"], monitor["top"] + monitor["height"])


def _notches(pixels: int) -> int:
    return round(pixels / NOTCH) or int(np.sign(pixels))


def _titled(title: str, windows: list[tuple[str, Box]]) -> Box:
    exact = [window for window in windows if window[0] == title]
    matches = exact or [window for window in windows if title.casefold() in window[0].casefold()]
    if len(matches) == 1:
        return matches[0][1]
    titles = ", ".join(repr(name) for name, _ in matches or windows) or "none"
    if matches:
        raise DriverError(f"several windows have {title!r} in their title: give the whole of one ({titles})")
    raise DriverError(f"no window has {title!r} in its title: open it first (open now: {titles})")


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

"""Windows, typing and permissions on macOS."""

import time
from typing import Any

import ApplicationServices
import mss.darwin
import Quartz

from pointat.core.errors import DriverError
from pointat.core.geometry import Box
from pointat.drivers.protocol import Window
from pointat.drivers.pynput_input import PynputInput

_KEY_INTERVAL = 0.005


class MacOS(PynputInput):
    wheel_units = 10

    def __init__(self) -> None:
        # Without these, macOS shows the wallpaper and ignores input, with no error.
        for permission, granted in (
            ("Screen Recording", Quartz.CGPreflightScreenCaptureAccess()),
            ("Accessibility", ApplicationServices.AXIsProcessTrusted()),
        ):
            if not granted:
                where = "System Settings > Privacy & Security"
                raise DriverError(f"allow {permission} for your terminal in {where}, then start the terminal again")
        mss.darwin.IMAGE_OPTIONS = 0  # Keeps a Retina screen's full detail.
        super().__init__()

    def windows(self) -> list[Window]:
        found = []
        for window in _front_to_back():
            if window.get("kCGWindowName"):
                x, y, width, height = (window["kCGWindowBounds"][key] for key in ("X", "Y", "Width", "Height"))
                box = Box.around(x, y, x + width, y + height)
                found.append(Window(int(window["kCGWindowNumber"]), str(window["kCGWindowName"]), box))
        return found

    def has_keyboard(self, window: Window) -> bool:
        owners = _owners()
        return window.handle in owners and owners[window.handle] == next(iter(owners.values()))

    def activate(self, window: Window) -> None:
        if process := _owners().get(window.handle):
            application = ApplicationServices.AXUIElementCreateApplication(process)
            ApplicationServices.AXUIElementSetAttributeValue(application, "AXFrontmost", True)

    def _type_character(self, character: str) -> None:
        for down in (True, False):
            event = Quartz.CGEventCreateKeyboardEvent(None, 0, down)
            Quartz.CGEventSetFlags(event, 0)
            Quartz.CGEventKeyboardSetUnicodeString(event, len(character.encode("utf-16-le")) // 2, character)
            Quartz.CGEventPost(Quartz.kCGHIDEventTap, event)
        time.sleep(_KEY_INTERVAL)  # Events posted in a burst get lost.


def _front_to_back() -> list[Any]:
    """Applications' windows, without the menu bar, the Dock and the desktop."""
    on_screen = Quartz.kCGWindowListOptionOnScreenOnly | Quartz.kCGWindowListExcludeDesktopElements
    windows = Quartz.CGWindowListCopyWindowInfo(on_screen, Quartz.kCGNullWindowID)
    return [window for window in windows if window["kCGWindowLayer"] == 0]


def _owners() -> dict[int, int]:
    return {int(window["kCGWindowNumber"]): int(window["kCGWindowOwnerPID"]) for window in _front_to_back()}

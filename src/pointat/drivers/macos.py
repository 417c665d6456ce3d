"""Windows, typing and permissions on macOS."""

import time

import ApplicationServices
import mss.darwin
import Quartz

from pointat.core.errors import DriverError
from pointat.core.geometry import Box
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

    def windows(self) -> list[tuple[str, Box]]:
        on_screen = Quartz.kCGWindowListOptionOnScreenOnly | Quartz.kCGWindowListExcludeDesktopElements
        found = []
        for window in Quartz.CGWindowListCopyWindowInfo(on_screen, Quartz.kCGNullWindowID):
            if window.get("kCGWindowName") and window["kCGWindowLayer"] == 0:
                x, y, width, height = (window["kCGWindowBounds"][key] for key in ("X", "Y", "Width", "Height"))
                found.append((str(window["kCGWindowName"]), Box.around(x, y, x + width, y + height)))
        return found

    def _type_character(self, character: str) -> None:
        for down in (True, False):
            event = Quartz.CGEventCreateKeyboardEvent(None, 0, down)
            Quartz.CGEventSetFlags(event, 0)
            Quartz.CGEventKeyboardSetUnicodeString(event, len(character.encode("utf-16-le")) // 2, character)
            Quartz.CGEventPost(Quartz.kCGHIDEventTap, event)
        time.sleep(_KEY_INTERVAL)  # Events posted in a burst get lost.

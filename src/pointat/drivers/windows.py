"""Windows and typing on Microsoft Windows."""

import ctypes
import struct
import sys
from ctypes import wintypes

from pointat.core.errors import DriverError
from pointat.core.geometry import Box
from pointat.drivers.protocol import Window
from pointat.drivers.pynput_input import PynputInput

assert sys.platform == "win32"

_INPUT_KEYBOARD, _KEY_UP, _UNICODE = 1, 2, 4
_FRAME_BOUNDS, _CLOAKED = 9, 14
_PER_MONITOR_DPI = 2


class _KeyInput(ctypes.Structure):
    _fields_ = (
        ("key", wintypes.WORD),
        ("scan", wintypes.WORD),
        ("flags", wintypes.DWORD),
        ("time", wintypes.DWORD),
        ("extra", ctypes.c_size_t),
    )


class _Input(ctypes.Structure):
    # INPUT is a union, and as long as its mouse member.
    _fields_ = (("type", wintypes.DWORD), ("keyboard", _KeyInput), ("padding", ctypes.c_byte * 8))


class Windows(PynputInput):
    def __init__(self) -> None:
        # Without this, the pointer moves in scaled units while screenshots are in pixels.
        ctypes.WinDLL("shcore").SetProcessDpiAwareness(_PER_MONITOR_DPI)
        # Private handles, since pynput declares its own argument types on the shared ones.
        self._user, self._compositor = ctypes.WinDLL("user32"), ctypes.WinDLL("dwmapi")
        self._user.GetForegroundWindow.restype = wintypes.HWND
        super().__init__()

    def windows(self) -> list[Window]:
        found = []

        def visit(address: int, _: int) -> bool:
            handle, title = wintypes.HWND(address), ctypes.create_unicode_buffer(512)
            frame, cloaked = wintypes.RECT(), wintypes.DWORD()
            for attribute, value in ((_FRAME_BOUNDS, frame), (_CLOAKED, cloaked)):
                self._compositor.DwmGetWindowAttribute(handle, attribute, ctypes.byref(value), ctypes.sizeof(value))
            shown = self._user.IsWindowVisible(handle) and not self._user.IsIconic(handle) and not cloaked.value
            if shown and self._user.GetWindowTextW(handle, title, len(title)):
                found.append(Window(address, title.value, Box(frame.left, frame.top, frame.right, frame.bottom)))
            return True

        self._user.EnumWindows(ctypes.WINFUNCTYPE(wintypes.BOOL, wintypes.HWND, wintypes.LPARAM)(visit), 0)
        return found

    def has_keyboard(self, window: Window) -> bool:
        return self._process(self._user.GetForegroundWindow()) == self._process(window.handle)

    def activate(self, window: Window) -> None:
        self._user.SetForegroundWindow(wintypes.HWND(window.handle))

    def _process(self, handle: int | None) -> int:
        process = wintypes.DWORD()
        self._user.GetWindowThreadProcessId(wintypes.HWND(handle), ctypes.byref(process))
        return process.value

    def _type_character(self, character: str) -> None:
        events = [
            _Input(_INPUT_KEYBOARD, _KeyInput(0, unit, _UNICODE | release))
            for release in (0, _KEY_UP)
            for (unit,) in struct.iter_unpack("<H", character.encode("utf-16-le"))
        ]
        if self._user.SendInput(len(events), (_Input * len(events))(*events), ctypes.sizeof(_Input)) != len(events):
            raise DriverError("Windows blocked the keys: unlock the screen, and run with the application's privileges")

"""An Android phone, tablet or emulator, through an adb server."""

import base64
import math
import os
import re
import shlex
import socket
import struct
import time
from collections.abc import Iterator
from contextlib import contextmanager

from pointat.core.errors import DriverError
from pointat.core.geometry import Point
from pointat.drivers.keys import FUNCTION_KEYS, MODIFIERS
from pointat.drivers.protocol import Button, needing

with needing("android"):
    import adbutils

_PNG = b"\x89PNG\r\n\x1a\n"
_TIMEOUT = 30
_LONG_PRESS_MS = 800
# A device drops characters from a long string, and turns "%s" into a space unless a piece ends between the two.
_PIECES = re.compile(r"[\n\t]|[^\n\t%]{0,15}%|[^\n\t%]{1,16}")
_UNICODE_KEYBOARD = "com.android.adbkeyboard/.AdbIME"
_COMBINATIONS_SINCE = 33
_LONGEST_FIELD = 250

_KEYS = {key: key.upper() for key in ("enter", "tab", "space", "escape", "insert", "menu", "back", *FUNCTION_KEYS)}
_KEYS |= {key: key.upper() for key in "abcdefghijklmnopqrstuvwxyz0123456789"}
_KEYS |= {key: f"{key.upper()}_LEFT" for key in MODIFIERS}
_KEYS |= {key: f"DPAD_{key.upper()}" for key in ("up", "down", "left", "right")}
_KEYS |= {"backspace": "DEL", "delete": "FORWARD_DEL", "home": "MOVE_HOME", "end": "MOVE_END", "pageup": "PAGE_UP"}
_KEYS |= {"pagedown": "PAGE_DOWN", "homescreen": "HOME", "recents": "APP_SWITCH", "printscreen": "SYSRQ"}
_REMEDIES = {
    "unauthorized": "unlock it and accept the 'Allow USB debugging' prompt",
    "offline": "plug it in again, or run 'adb reconnect'",
}


class AndroidDriver:
    """Android's `input` command takes whole gestures, so a press or a drag is sent when the finger lifts."""

    def __init__(self, serial: str | None = None, *, host: str | None = None, port: int | None = None) -> None:
        client = adbutils.AdbClient(host=host, port=port, socket_timeout=_TIMEOUT)
        if host or port:
            _check_listening(client.host, client.port)
        with _reporting():
            states = {device.serial: device.state for device in client.list()}
        self._device = client.device(_chosen(serial or os.environ.get("ANDROID_SERIAL"), states))
        self._size: tuple[int, int] | None = None
        self._finger = Point(0, 0)
        self._touch: tuple[Point, float] | None = None
        self._modifiers: list[str] = []

    def screenshot(self) -> bytes:
        # The shell service may rewrite line ends, which spoils a PNG.
        with _reporting(), self._device.open_transport(timeout=_TIMEOUT) as connection:
            connection.send_command("exec:screencap -p")
            connection.check_okay()
            output = b"".join(iter(lambda: connection.recv(1 << 18), b""))
        start = output.find(_PNG)  # A device with several displays prints a warning first.
        if start < 0 or len(output) < start + 24:
            raise DriverError(f"the device gave no screenshot: {output[:200].decode(errors='replace').strip()!r}")
        # Only the picture tells the size: 'wm size' does not turn with the device.
        self._size = struct.unpack_from(">II", output, start + 16)
        return output[start:]

    def move(self, point: Point) -> None:
        self._finger = point

    def click(self, button: Button, count: int) -> None:
        if button == "back":
            self._input("keyevent", "KEYCODE_BACK")
        elif button == "right":
            self._input("swipe", *self._finger, *self._finger, _LONG_PRESS_MS)
        else:
            self._check_touch(button)
            # The taps overlap, because 'input' may take longer to start than a double tap is allowed.
            tap = f"input tap {self._finger.x:d} {self._finger.y:d}"
            self._shell(tap if count == 1 else " & sleep 0.1; ".join([tap] * count) + " && wait")

    def button(self, button: Button, down: bool) -> None:
        self._check_touch(button)
        if down:
            self._touch = self._finger, time.monotonic()
        elif self._touch is not None:
            (start, since), self._touch = self._touch, None
            gesture = "swipe" if start == self._finger else "draganddrop"
            self._input(gesture, *start, *self._finger, max(round(1000 * (time.monotonic() - since)), 1))

    def scroll(self, right: int, down: int) -> None:
        if self._size is None:
            self.screenshot()
        assert self._size is not None
        width, height = self._size
        # A stroke keeps clear of the edges, where it would be a system gesture, and is too slow to fling.
        strokes = math.ceil(max(abs(right) / (0.6 * width), abs(down) / (0.6 * height)))
        for _ in range(strokes):
            (x, to_x), (y, to_y) = map(_stroke, self._finger, (right / strokes, down / strokes), self._size)
            self._input("swipe", x, y, to_x, to_y, 300 + max(abs(to_x - x), abs(to_y - y)))

    def key(self, key: str, down: bool) -> None:
        if key in MODIFIERS:
            self._modifiers = [held for held in self._modifiers if held != key] + [key] * down
        elif down and len(key) == 1 and not self._modifiers:
            self.type(key, replace=False)
        elif down:
            if key not in _KEYS:
                raise DriverError(f"Android has no key {key!r}")
            if self._modifiers and not self._takes_combinations():
                raise DriverError("key combinations need Android 13 or later")
            codes = (f"KEYCODE_{_KEYS[each]}" for each in (*self._modifiers, key))
            self._input("keycombination" if self._modifiers else "keyevent", *codes)

    def type(self, text: str, replace: bool) -> None:
        if not text.isascii() and self._shell("settings get secure default_input_method") != _UNICODE_KEYBOARD:
            raise DriverError("adb types only ASCII: for other text, make ADBKeyBoard the keyboard; nothing was typed")
        if replace and self._takes_combinations():
            self._input("keycombination", "KEYCODE_CTRL_LEFT", "KEYCODE_A")
            self._input("keyevent", "KEYCODE_DEL")
        elif replace:
            self._input("keyevent", "KEYCODE_MOVE_END", *["KEYCODE_DEL"] * _LONGEST_FIELD)
        for piece in _PIECES.findall(text):
            if piece in ("\n", "\t"):
                self._input("keyevent", "KEYCODE_ENTER" if piece == "\n" else "KEYCODE_TAB")
            elif piece.isascii():
                self._input("text", piece)
            else:
                self._shell(f"am broadcast -a ADB_INPUT_B64 --es msg {base64.b64encode(piece.encode()).decode()}")

    def _check_touch(self, button: Button) -> None:
        if button != "left" or self._modifiers:
            raise DriverError("a touch screen has no other mouse buttons, and no keys to hold during a tap")

    def _takes_combinations(self) -> bool:
        level = self._shell("getprop ro.build.version.sdk")
        return level.isdigit() and int(level) >= _COMBINATIONS_SINCE

    def _input(self, *arguments: str | int) -> None:
        # adb joins arguments with spaces and the device's shell splits them again, so a list would protect nothing.
        self._shell(shlex.join(["input", *map(str, arguments)]))

    def _shell(self, command: str) -> str:
        with _reporting():
            done = self._device.shell2(command, timeout=_TIMEOUT)
        output = str(done.output).strip()
        if "INJECT_EVENTS" in output:
            raise DriverError("the device forbids input from adb: turn on 'USB debugging (Security settings)'")
        if done.returncode:
            # The rest of the command, and the output that may echo it, could be a secret.
            raise DriverError(f"{' '.join(command.split()[:2])!r} failed on the device with status {done.returncode}")
        return output


def _stroke(at: int, distance: float, extent: int) -> tuple[int, int]:
    """Where a finger starts and ends on one axis. It moves against the scroll, from as near to `at` as fits."""
    if not distance:
        return at, at
    start = min(max(at, 0.15 * extent + max(distance, 0)), 0.85 * extent + min(distance, 0))
    return round(start), round(start - distance)


def _chosen(serial: str | None, states: dict[str, str]) -> str:
    if not states:
        raise DriverError("no Android device: plug one in with USB debugging on, or start an emulator")
    if serial is None and len(states) > 1:
        raise DriverError(f"there are several Android devices: give the serial of one ({', '.join(states)})")
    serial = serial or next(iter(states))
    if serial not in states:
        raise DriverError(f"there is no Android device {serial!r}: give one of {', '.join(states)}")
    if states[serial] != "device":
        remedy = _REMEDIES.get(states[serial], "see what 'adb devices' says")
        raise DriverError(f"the Android device {serial!r} is {states[serial]}: {remedy}")
    return serial


def _check_listening(host: str, port: int) -> None:
    """If a named server is down, adbutils starts the default one, which is not what was asked for."""
    try:
        socket.create_connection((host, port), timeout=3).close()
    except (OSError, OverflowError):
        raise DriverError(f"no adb server is at {host}:{port}: run 'adb -P {port} start-server' there") from None


@contextmanager
def _reporting() -> Iterator[None]:
    try:
        yield
    except (adbutils.AdbError, OSError, EOFError) as error:
        raise DriverError(f"adb failed ({error}): check that 'adb devices' lists the device") from None

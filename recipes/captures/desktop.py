"""Driving a GTK or Qt application on a private display, with a private bus and a throwaway home folder."""

import io
import json
import os
import shlex
import signal
import subprocess
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

from PIL import Image, ImageGrab

from recipes.captures.home import furnish
from recipes.captures.shots import Element, Shot, keyed
from recipes.captures.visits import Visit

SYSTEM_PYTHON = "/usr/bin/python3"
STILL_SECONDS = 1.0
PATIENCE_SECONDS = 60


def capture(visit: Visit, out: Path) -> None:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home, ExitStack() as processes:
        furnish(Path(home), visit)
        desktop = _Desktop(visit, Path(home), processes)
        for verb, argument in visit.actions():
            if verb == "shot":
                desktop.save(Shot(out, argument))
            else:
                desktop.act(verb, argument)


class _Desktop:
    def __init__(self, visit: Visit, home: Path, processes: ExitStack) -> None:
        self._home, self._processes, self._scale = home, processes, visit.scale
        self._environment = {
            "PATH": os.defpath,
            "HOME": str(home),
            "XDG_RUNTIME_DIR": str(home),
            "LANG": "C.UTF-8",
            "GSETTINGS_BACKEND": "keyfile",
            "GDK_SCALE": str(visit.scale),
            "QT_LINUX_ACCESSIBILITY_ALWAYS_ON": "1",
            # Qt reads its icon theme, font and colours from kdeglobals only when it believes it is on KDE.
            "XDG_CURRENT_DESKTOP": "KDE",
            "KDE_SESSION_VERSION": "5",
        }
        width, height = (side * visit.scale for side in visit.viewport)
        display = self._serve(f"Xvfb -displayfd 1 -nolisten tcp -noreset -dpi 96 -screen 0 {width}x{height}x24")
        self._environment["DISPLAY"] = f":{display}"
        self._environment["DBUS_SESSION_BUS_ADDRESS"] = self._serve("dbus-daemon --session --nofork --print-address")
        self._start("openbox")
        self._elements()  # Wakes the accessibility bus, which Qt looks for only as it starts.
        application = self._start(visit.open)
        self._run("xdotool", "search", "--sync", "--onlyvisible", "--pid", str(application.pid))
        self._settle(2 * STILL_SECONDS)

    def act(self, verb: str, argument: str) -> None:
        if verb in ("click", "right-click"):
            x, y = keyed(self._elements())[argument].center
            self._run("xdotool", "mousemove", str(x), str(y), "click", "1" if verb == "click" else "3")
        elif verb == "type":
            self._run("xdotool", "type", argument)
        else:
            self._run("xdotool", verb, *argument.split())
        self._settle(STILL_SECONDS)

    def save(self, shot: Shot) -> None:
        self._run("xdotool", "mousemove", "0", "0")  # No tooltip, no hover.
        elements = self._elements()
        png = io.BytesIO()
        self._settle(STILL_SECONDS).save(png, "PNG")
        shot.save(png.getvalue(), elements)

    def _elements(self) -> list[Element]:
        found = json.loads(self._run(SYSTEM_PYTHON, "-I", str(Path(__file__).with_name("accessibility.py"))))
        return [element | {"box": [side * self._scale for side in element["box"]]} for element in found]

    def _settle(self, seconds: float) -> Image.Image:
        """The screen once it has stood still for `seconds`, or after a few tries if a caret keeps blinking."""
        previous = None
        for _ in range(5):
            screen = ImageGrab.grab(xdisplay=self._environment["DISPLAY"])
            if screen == previous:
                break
            previous = screen
            time.sleep(seconds)
        return screen

    def _run(self, *command: str) -> bytes:
        return subprocess.check_output(command, env=self._environment, timeout=PATIENCE_SECONDS)

    def _serve(self, command: str) -> str:
        """Start a server and return the address it prints once it is ready."""
        return self._start(command, subprocess.PIPE).stdout.readline().strip()

    def _start(self, command: str, output: int = subprocess.DEVNULL) -> subprocess.Popen[str]:
        process = subprocess.Popen(
            shlex.split(command),
            cwd=self._home / "Documents",
            env=self._environment,
            stdout=output,
            stderr=subprocess.DEVNULL,
            text=True,
            start_new_session=True,
        )
        self._processes.enter_context(process)
        self._processes.callback(os.killpg, process.pid, signal.SIGTERM)
        return process

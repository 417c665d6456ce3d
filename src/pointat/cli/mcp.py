"""`pointat mcp`: tools for a model's host, over standard input and output."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, nullcontext
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

import typer

from pointat.cli.options import MemoryFile, Profile, ReadOnly
from pointat.cli.outputs import PAGE_SUFFIXES, check_outputs
from pointat.core.errors import InputError

_SCREEN, _LIMITS = "A live screen, if any", "Its safeguards"
# A model looks before it acts, so a target that is missing for this long is a wrong guess.
_TARGET_SECONDS = 3.0


def _option(panel: str, help: str, *names: str, **settings: Any) -> Any:
    return typer.Option(*names, help=help, rich_help_panel=panel, **settings)


def mcp(
    url: Annotated[str | None, _option(_SCREEN, "Open this page in Chromium.", "--url", metavar="URL")] = None,
    headed: Annotated[bool, _option(_SCREEN, "Show Chromium's window.", "--headed")] = False,
    desktop: Annotated[bool, _option(_SCREEN, "Drive the desktop.", "--desktop")] = False,
    window: Annotated[str | None, _option(_SCREEN, "Drive one window of the desktop.", metavar="TITLE")] = None,
    monitor: Annotated[int | None, _option(_SCREEN, "Drive one monitor, from 1.", metavar="N")] = None,
    android: Annotated[
        bool, _option(_SCREEN, "Drive the only Android device, or ANDROID_SERIAL.", "--android")
    ] = False,
    rate: Annotated[float, _option(_LIMITS, "Actions a minute, at most.", metavar="N")] = 60,
    dry_run: Annotated[bool, _option(_LIMITS, "Find each target, but send nothing.", "--dry-run")] = False,
    allow: Annotated[list[str] | None, _option(_LIMITS, "Authorise 'drag' or 'shortcut'.", metavar="ACTION")] = None,
    yes: Annotated[bool, _option(_LIMITS, "Approve everything, even to delete, pay or send.", "--yes")] = False,
    trace: Annotated[Path | None, _option(_LIMITS, "Write every step as a page.", metavar="FILE.html")] = None,
    profile: Profile = "fast",
    memory: MemoryFile = None,
    read_only: ReadOnly = False,
) -> None:
    """Be a Model Context Protocol server, with the tools find and parse. Given a screen, it can also act on it."""
    desktop = desktop or window is not None or monitor is not None
    screens = (url is not None) + desktop + android
    if screens > 1:
        raise InputError("choose one screen: --url URL, --desktop, --window TITLE, --monitor N or --android")
    if not screens and (headed or dry_run or allow or yes or trace):
        raise InputError(
            "--headed, --dry-run, --allow, --yes and --trace need a screen, such as --url URL or --desktop"
        )
    if read_only and memory is None:
        raise InputError("--read-only needs --memory FILE")
    if trace is not None:
        check_outputs([trace], PAGE_SUFFIXES, inputs=[])

    from pointat.drivers.protocol import needing

    with needing("mcp"):
        from pointat.servers.mcp.server import create_server

    from pointat.automation.safeguards import Safeguards
    from pointat.automation.screen import Screen, Settings
    from pointat.cli.marks import mark_scene
    from pointat.finder import Finder
    from pointat.memory import Memory
    from pointat.servers.mcp.live import LiveScreen

    guards = Safeguards(actions_per_minute=rate, dry_run=dry_run, approve=(lambda _: True) if yes else None)
    allowed: set[Any] = {*guards.allowed, *(allow or ())}
    guards = replace(guards, allowed=allowed)
    finder = Finder(profile=profile, memory=None if memory is None else Memory(memory, read_only=read_only))
    settings = Settings(finder=finder, safeguards=guards, timeout=_TARGET_SECONDS, trace=trace is not None)

    @contextmanager
    def opened() -> Iterator[Screen]:
        with ExitStack() as stack:
            if url is not None:
                from pointat.drivers.browser import open_page

                screen = Screen.playwright(stack.enter_context(open_page(url, headless=not headed)), **settings)
            elif android:
                screen = Screen.android(**settings)
            else:
                screen = stack.enter_context(Screen.desktop(window=window, monitor=monitor, **settings))
            if trace is not None:
                stack.callback(screen.trace.save, trace, title="pointat mcp")
            yield screen

    with LiveScreen(opened(), finder, mark_scene) if screens else nullcontext() as live:
        create_server(finder, live).run("stdio")

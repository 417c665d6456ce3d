"""`pointat run`: an outside language model plans a task, and pointat carries it out."""

import os
import sys
from contextlib import ExitStack
from dataclasses import asdict, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from rich.text import Text

from pointat.cli.options import AsJson, MemoryFile, Profile
from pointat.cli.outputs import PAGE_SUFFIXES, check_outputs
from pointat.cli.terminal import EXIT_NOT_FOUND, console, print_json, printable
from pointat.core.errors import InputError

if TYPE_CHECKING:
    from pointat.automation.agent import Turn
    from pointat.automation.safeguards import Request

_SCREEN, _LIMITS = "Which screen", "Safeguards"


def _option(panel: str | None, help: str, *names: str, **settings: Any) -> Any:
    return typer.Option(*names, help=help, rich_help_panel=panel, show_default=False, **settings)


def run(
    task: Annotated[str, typer.Argument(metavar="TASK", help='What to do, such as "turn on dark mode".')],
    planner: Annotated[str, _option(None, "An OpenAI-compatible base URL.", metavar="URL", envvar="POINTAT_PLANNER")],
    planner_model: Annotated[
        str, _option(None, "The model to ask there.", metavar="NAME", envvar="POINTAT_PLANNER_MODEL")
    ],
    url: Annotated[str | None, _option(_SCREEN, "Open this page in Chromium.", "--url", metavar="URL")] = None,
    headed: Annotated[bool, _option(_SCREEN, "Show Chromium's window.", "--headed")] = False,
    desktop: Annotated[bool, _option(_SCREEN, "Drive the desktop.", "--desktop")] = False,
    window: Annotated[str | None, _option(_SCREEN, "Drive one window of the desktop.", metavar="TITLE")] = None,
    monitor: Annotated[int | None, _option(_SCREEN, "Drive one monitor, from 1.", metavar="N")] = None,
    android: Annotated[
        bool, _option(_SCREEN, "Drive the only Android device, or ANDROID_SERIAL.", "--android")
    ] = False,
    max_steps: Annotated[
        int, typer.Option(min=1, metavar="N", help="Stop after this many.", rich_help_panel=_LIMITS)
    ] = 20,
    rate: Annotated[float, typer.Option(metavar="N", help="Actions a minute, at most.", rich_help_panel=_LIMITS)] = 60,
    dry_run: Annotated[bool, _option(_LIMITS, "Plan and find the first step, but send nothing.", "--dry-run")] = False,
    allow: Annotated[list[str] | None, _option(_LIMITS, "Authorise 'shortcut' keys.", metavar="ACTION")] = None,
    yes: Annotated[bool, _option(_LIMITS, "Approve everything, even to delete, pay or send.", "--yes")] = False,
    secret: Annotated[
        list[str] | None,
        _option(None, "An environment variable that may be typed, but is never shown.", metavar="NAME"),
    ] = None,
    trace: Annotated[Path | None, _option(None, "Write every step as a page.", metavar="FILE.html")] = None,
    profile: Profile = "fast",
    memory: MemoryFile = None,
    as_json: AsJson = False,
) -> None:
    """Do a task that a language model plans. Exits 0 if the model says it is done, 1 if not, and 2 on an error.

    The planner is sent the screen's text. Its key, if it needs one, is read from POINTAT_PLANNER_KEY.
    """
    desktop = desktop or window is not None or monitor is not None
    if (url is not None) + desktop + android != 1:
        raise InputError("choose one screen: --url URL, --desktop, --window TITLE, --monitor N or --android")
    if not all(map(os.environ.get, secret or ())):
        raise InputError("--secret takes the name of an environment variable that is set, not the secret itself")
    if trace is not None:
        check_outputs([trace], PAGE_SUFFIXES, inputs=[])

    from pointat.automation.agent import Agent
    from pointat.automation.safeguards import Safeguards
    from pointat.automation.screen import Screen, Settings
    from pointat.finder import Finder

    guards = Safeguards(actions_per_minute=rate, dry_run=dry_run, approve=(lambda _: True) if yes else _ask)
    allowed: set[Any] = {*guards.allowed, *(allow or ())}
    guards = replace(guards, allowed=allowed)
    settings = Settings(finder=Finder(profile=profile, memory=memory), safeguards=guards, trace=trace is not None)
    with ExitStack() as stack:
        if url is not None:
            from pointat.drivers.browser import open_page

            screen = Screen.playwright(stack.enter_context(open_page(url, headless=not headed)), **settings)
        elif android:
            screen = Screen.android(**settings)
        else:
            screen = stack.enter_context(Screen.desktop(window=window, monitor=monitor, **settings))
        if trace is not None:
            stack.callback(screen.trace.save, trace, title=task)
        agent = Agent(screen, endpoint=planner, model=planner_model, max_steps=max_steps)
        result = agent.run(task, secrets={name: os.environ[name] for name in secret or ()}, on_turn=_print_turn)
    if as_json:
        print_json(asdict(result))
    else:
        ending = result.ending.replace("_", " "), "bold green" if result else "bold yellow"
        console().print(Text.assemble(ending, f": {printable(result.message)}"), soft_wrap=True)
    raise typer.Exit(0 if result else EXIT_NOT_FOUND)


def _ask(request: "Request") -> bool:
    if not sys.stdin.isatty():
        console(stderr=True).print("There is no terminal to ask for approval on; --yes approves everything.")
        return False
    found = f' (it found {request.element.role} "{request.element.text}")' if request.element else ""
    return typer.confirm(printable(f"{request}{found}. Allow it?"), default=False, err=True)


def _print_turn(turn: "Turn") -> None:
    move = Text.assemble((turn.action, "bold"), printable(f" {turn.target}".rstrip()), printable(f": {turn.outcome}"))
    console(stderr=True).print(
        move.append(printable(f" ({turn.reason})") if turn.reason else "", "dim"), soft_wrap=True
    )

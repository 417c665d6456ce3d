"""Pointer and keyboard gestures, made of a driver's plain events and passed through a session."""

import math
import time
from collections.abc import Sequence
from itertools import pairwise

from pointat.automation.expectations import FIELDS
from pointat.automation.secrets import asks_for_secret
from pointat.automation.session import Session
from pointat.automation.steps import Action, Place, words_in
from pointat.automation.watching import Options
from pointat.core.errors import InputError
from pointat.core.geometry import Point
from pointat.core.scene import Role
from pointat.drivers.keys import check_text
from pointat.drivers.protocol import Button, holding

__tracebackhide__ = True

LONGEST_HOLD = 100.0
_DRAG_MOVES = 12
_FRAME_SECONDS = 1 / 60
_FOCUS_SECONDS = 0.05
_TYPED_KEYS = {"\n": "enter", "\t": "tab", " ": "space"}


def click(
    session: Session,
    place: Place,
    options: Options,
    button: Button = "left",
    count: int = 1,
    held: Sequence[str] = (),
    roles: tuple[Role, ...] = (),
) -> None:
    def send(point: Point) -> None:
        session.move(point)
        with holding(session.driver, held):
            session.driver.click(button, count)

    action: Action = "right_click" if button == "right" else "double_click" if count > 1 else "click"
    extras = [*held, *([f"the {button} button"] if button not in ("left", "right") else [])]
    session.act(action, [place], send, options, detail=_with(extras), keys=held, roles=roles)


def hover(session: Session, place: Place, options: Options, held: Sequence[str] = ()) -> None:
    def send(point: Point) -> None:
        with holding(session.driver, held):
            session.move(point)

    session.act("hover", [place], send, options, detail=_with(held))


def long_press(session: Session, place: Place, seconds: float, options: Options) -> None:
    def send(point: Point) -> None:
        session.move(point)
        session.driver.button("left", True)
        try:
            time.sleep(seconds)
        finally:
            session.driver.button("left", False)

    check_seconds(seconds)
    session.act("long_press", [place], send, options)


def drag(session: Session, path: Sequence[Place], options: Options, held: Sequence[str] = ()) -> None:
    def send(*points: Point) -> None:
        session.move(points[0])
        with holding(session.driver, held):
            session.driver.button("left", True)
            try:
                # Applications start a drag only after several moves, and look for a drop target on each.
                moves = math.ceil(_DRAG_MOVES / (len(points) - 1))
                for start, end in pairwise(points):
                    for done in range(1, moves + 1):
                        time.sleep(_FRAME_SECONDS)
                        session.move(
                            Point(*(round(a + (b - a) * done / moves) for a, b in zip(start, end, strict=True)))
                        )
                time.sleep(3 * _FRAME_SECONDS)
            finally:
                session.driver.button("left", False)

    session.act("drag", path, send, options, detail=_with(held), keys=held)


def set_button(session: Session, place: Place, down: bool) -> None:
    """Half a drag."""

    def send(point: Point) -> None:
        session.move(point)
        session.driver.button("left", down)

    session.act("drag", [place], send, {}, detail="(button down)" if down else "(button up)")


def scroll(session: Session, place: Place, right: int, down: int, options: Options, held: Sequence[str] = ()) -> None:
    def send(point: Point) -> None:
        session.move(point)
        with holding(session.driver, held):
            session.driver.scroll(right, down)

    session.act("scroll", [place], send, options, detail=f"by {(right, down)} {_with(held)}".strip())


def press(session: Session, keys: Sequence[str], seconds: float = 0) -> None:
    def send() -> None:
        with holding(session.driver, keys):
            time.sleep(seconds)

    check_seconds(seconds)
    action: Action = "shortcut" if {"ctrl", "alt", "meta"} & set(keys) else "press"
    # Lone characters could spell a secret.
    detail = "a character" if action == "press" and len(keys[-1]) == 1 else "+".join(keys)
    session.act(action, [], send, {}, detail=detail, keys=keys)


def type_text(session: Session, field: Place | None, text: str, secret: bool | None, options: Options) -> None:
    """Type into `field` in place of what it holds, or else wherever the caret is."""

    def send(point: Point | None = None) -> None:
        if asks_for_secret(session.hands.label) if secret is None else secret:
            session.keep_secret(text)
        if point is not None:
            session.move(point)
            session.driver.click("left", 1)
            time.sleep(_FOCUS_SECONDS)
        session.driver.type(text, field is not None)

    # A step that fails before it types may still have the secret on its screenshot, or in a line that pytest shows.
    if isinstance(text, str) and (asks_for_secret(words_in(field)) if secret is None else secret):
        session.secrets.add(text)
    check_text(text)
    keys = {key for character, key in _TYPED_KEYS.items() if character in text}
    if field is None:
        session.act("type", [], send, options, keys=keys)
    else:
        session.act("fill", [field], send, options, keys=keys, roles=FIELDS)


def check_seconds(seconds: float) -> None:
    if not 0 <= seconds <= LONGEST_HOLD:
        raise InputError(f"a duration is from 0 to {LONGEST_HOLD:g} seconds, not {seconds}")


def _with(extras: Sequence[str]) -> str:
    return f"with {'+'.join(extras)}" if extras else ""

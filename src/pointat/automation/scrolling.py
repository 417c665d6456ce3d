"""Scrolling until something comes into view."""

from dataclasses import replace
from typing import Literal

import numpy as np

from pointat.automation import gestures
from pointat.automation.session import Session
from pointat.automation.steps import Place, Step, Words
from pointat.automation.watching import Options, Watcher
from pointat.core.arrays import Pixels
from pointat.core.errors import InputError
from pointat.core.geometry import Point
from pointat.core.scene import Element
from pointat.drivers.protocol import NOTCH

__tracebackhide__ = True

Direction = Literal["up", "down", "left", "right"]
DIRECTIONS = {"up": (0, -1), "down": (0, 1), "left": (-1, 0), "right": (1, 0)}

# Views overlap, so that nothing is cut in half on both.
_SHARE_OF_VIEW = 0.6
_RESPONSE_SECONDS = 1.0


def scroll(session: Session, direction: Direction, pixels: int | None, at: Place | None, options: Options) -> None:
    right, down = _unit(direction)
    if at is None or pixels is None:
        height, width = session.watcher.screenshot().shape[:2]
        at = at or Point(width // 2, height // 2)
        pixels = round(_SHARE_OF_VIEW * (height if down else width)) if pixels is None else pixels
    gestures.scroll(session, at, right * pixels, down * pixels, options)


def scroll_to(
    session: Session, target: Words, direction: Direction, at: Place | None, most: int, options: Options
) -> Element:
    watcher, vertical = session.watcher.using(options), _unit(direction)[1] != 0
    glance = Step("scroll", () if at is None else (at,))
    view = session.watcher.settle(glance)
    # Words for where to scroll would themselves scroll away.
    point = glance.sightings[0].point if glance.sightings else Point(view.shape[1] // 2, view.shape[0] // 2)
    # The pane may be small. A first short scroll shows how much of the screen it takes.
    scrolls, stride, moved = 0, NOTCH // 2, True
    while (seen := watcher.sight(view, target).result) is not None and seen.status == "not_found":
        if scrolls >= most or not moved:
            with session.step("scroll to", [target]) as step:
                step.pixels, step.sightings = view, [watcher.sight(view, target)]
                after = f"{scrolls} scrolls {direction}" if moved else f"scrolling {direction} to the end"
                raise watcher.missing(target, seen, view, after)
        scroll(session, direction, stride, point, {})
        before, view = view, _at_rest(watcher, view)
        extent = _extent_of_change(before, view, vertical)
        scrolls, stride, moved = scrolls + 1, max(stride, round(_SHARE_OF_VIEW * extent)), extent > 0
    with session.step("scroll to", [target]) as step:
        watcher.settle(step)
    assert step.sightings[0].element is not None
    return step.sightings[0].element


def _at_rest(watcher: Watcher, before: Pixels) -> Pixels:
    """The screen once it has moved and stopped. A wheel returns before the page moves."""
    last = before
    for pixels, late in replace(watcher, timeout=_RESPONSE_SECONDS).frames(Step("scroll")):
        if late or (np.array_equal(pixels, last) and not np.array_equal(pixels, before)):
            break
        last = pixels
    return pixels


def _extent_of_change(before: Pixels, after: Pixels, vertical: bool) -> int:
    """The length of what moved. A caret is too thin to count, and a clock elsewhere is a run of its own."""
    if before.shape != after.shape:
        return 1
    changed = (before != after).any(axis=2).sum(axis=1 if vertical else 0)
    lines = np.flatnonzero(changed > 4)
    runs = np.split(lines, np.flatnonzero(np.diff(lines) > NOTCH) + 1)
    return max((int(run[-1] - run[0]) + 1 for run in runs if len(run)), default=0)


def _unit(direction: str) -> tuple[int, int]:
    if direction not in DIRECTIONS:
        raise InputError(f"the direction must be one of {', '.join(DIRECTIONS)}, not {direction!r}")
    return DIRECTIONS[direction]

"""Setting a slider."""

from pointat.automation import gestures
from pointat.automation.session import Session
from pointat.automation.steps import Place, Step, describe
from pointat.automation.watching import Options, Watcher
from pointat.core.errors import ActionFailed, InputError
from pointat.core.geometry import Box, Point
from pointat.core.scene import Element, Scene
from pointat.core.target_errors import NotFound
from pointat.perception.sliders import THUMB, thumb_at

__tracebackhide__ = True

_CLOSE_ENOUGH = 0.03


def slide(session: Session, target: Place, share: float, options: Options) -> None:
    if not (isinstance(share, int | float) and 0 <= share <= 1):
        raise InputError(f"a slider's place is a share of its length, from 0 to 1, not {share!r}")
    watcher = session.watcher.using(options)
    with session.step("wait for the slider of", [target]) as step:
        scene, track, now = _wait_for(watcher, step)
    # Some thumbs stop inside the track's end, and some halfway over it. Past the end is the end for both.
    thumb = THUMB * scene.line_height / max(track.width, track.height)
    x, y = thumb_at(track, share + thumb * ((share == 1) - (share == 0)), scene.line_height)
    end = Point(min(max(x, 0), scene.width - 1), min(max(y, 0), scene.height - 1))
    gestures.drag(session, [thumb_at(track, now, scene.line_height), end], {})
    if not session.dry_run:
        _check_place(session, watcher, target, track, share, _CLOSE_ENOUGH + thumb / 2)


def _wait_for(watcher: Watcher, step: Step) -> tuple[Scene, Box, float]:
    for _, late in watcher.frames(step):
        scene, (seen,) = watcher.finder.parse(watcher.settle(step)), step.located
        element = seen.element or (seen.point and scene.element_at(seen.point))
        if element and (slider := _slider_of(element, scene)).share is not None:
            return scene, slider.box, slider.share
        if late:
            break
    message = f"no slider for {describe(step.places[0])} after {watcher.timeout:g} s"
    raise NotFound(watcher.secrets.without(f"{message}: no track with a thumb is seen beside or under it"))


def _slider_of(element: Element, scene: Scene) -> Element:
    return element if element.holder is None else scene.elements[element.holder]


def _check_place(session: Session, watcher: Watcher, target: Place, track: Box, share: float, slack: float) -> None:
    with session.step("expect the slider of", [target], f"to be at {share:g}") as step:
        for pixels, late in watcher.frames(step):
            there = (each.share for each in watcher.finder.parse(pixels).elements if each.box.contains(track.center))
            reached = next((each for each in there if each is not None), None)
            if reached is not None and abs(reached - share) <= slack:
                return
            if late:
                seen = "it is no longer seen" if reached is None else f"it is at {reached:.2f}"
                message = f"{describe(target)} was dragged to {share:g}, but after {watcher.timeout:g} s {seen}"
                raise ActionFailed(session.secrets.without(message))

"""The course of every action: keep to the rate, wait for the target, ask the safeguards, send, record."""

import logging
import time
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

from pointat.automation.lessons import Lesson, Lessons
from pointat.automation.reading import element_at
from pointat.automation.risk import risk_of_click, risk_of_keys
from pointat.automation.safeguards import Request, Safeguards
from pointat.automation.secrets import Secrets
from pointat.automation.steps import Action, Place, Sighting, Step, words_in
from pointat.automation.trace import Trace
from pointat.automation.watching import Options, Watcher, same_spots
from pointat.core.arrays import Pixels
from pointat.core.errors import Refused
from pointat.core.geometry import Point
from pointat.core.scene import Element, Role, Scene
from pointat.core.target import Target
from pointat.drivers.protocol import Driver

# pytest leaves these frames, and the secrets among their arguments, out of its reports.
__tracebackhide__ = True

_log = logging.getLogger("pointat")
_REMEMBERED_AS = {"click": "tap", "fill": "tap", "double_click": "double_tap"}
_REMEMBERED_AS |= {"right_click": "right_click", "long_press": "long_press"}


@dataclass(slots=True)
class Hands:
    """What the last actions left behind."""

    acted_at: float = float("-inf")
    focus: Element | None = None
    """The last thing clicked, unless keys may have moved the focus since."""
    label: str = ""
    """What it says, and what it was called."""
    secrets: Secrets | None = None
    """Those of the screen on which it was clicked, which know where that is."""


@dataclass(slots=True)
class Session:
    """A screen that is confined from another has a copy of its session, and shares all that is mutable in it."""

    watcher: Watcher
    safeguards: Safeguards | None
    trace: Trace | None
    lessons: Lessons
    hands: Hands = field(default_factory=Hands)
    pointer: Point | None = None

    @property
    def driver(self) -> Driver:
        return self.watcher.driver

    @property
    def secrets(self) -> Secrets:
        return self.watcher.secrets

    @property
    def dry_run(self) -> bool:
        return self.safeguards is not None and self.safeguards.dry_run

    def move(self, point: Point) -> None:
        self.driver.move(point)
        self.pointer = point

    def keep_secret(self, text: str) -> None:
        """Hide the text from now on, and the field that has the caret."""
        self.secrets.add(text)
        if self.hands.focus is not None and self.hands.secrets is not None:
            self.hands.secrets.add_field(self.hands.focus.box)

    @contextmanager
    def step(self, action: str, places: Sequence[Place] = (), detail: str = "") -> Iterator[Step]:
        step, started = Step(action, tuple(places), detail), time.monotonic()
        try:
            yield step
        except Exception as error:
            step.error = str(error) or type(error).__name__
            self.lessons.forget()  # An earlier step may be what led here.
            raise
        finally:
            step.seconds = time.monotonic() - started
            outcome = step.error or step.note or "done"
            _log.info("%s", self.secrets.without(f"{step}: {outcome} ({step.seconds:.2f} s)"))
            if self.trace is not None:
                self.trace.add(step, self.secrets)
            step.pixels = None

    def act(
        self,
        action: Action,
        places: Sequence[Place],
        send: Callable[..., None],
        options: Options,
        *,
        detail: str = "",
        keys: Collection[str] = (),
        roles: tuple[Role, ...] = (),
    ) -> None:
        """Call `send` with a point for each place. `keys` are those that it will press, for the safeguards to judge."""
        watcher = self.watcher.using(options, roles)
        self._keep_to_rate()
        with self.step(action, places, detail) as step:
            if places or self.trace is not None or self.safeguards is not None:
                pixels = watcher.settle(step, acting=action in _REMEMBERED_AS)
                if self.safeguards is not None:
                    self._guard(self.safeguards, action, step, keys, watcher, pixels)
                if action in _REMEMBERED_AS:
                    self._note_focus(step, pixels)
            try:
                if self.dry_run:
                    step.note = "; ".join(filter(None, ("dry run", step.note)))
                else:
                    send(*(sighting.point for sighting in step.sightings))
                    self._await_confirmation(step)
            finally:
                self.hands.acted_at = time.monotonic()
            if {"tab", "enter", "escape"} & set(keys) or action in ("drag", "shortcut"):
                self.hands.focus, self.hands.label = None, ""

    def _keep_to_rate(self) -> None:
        if self.safeguards is not None and self.safeguards.actions_per_minute:
            time.sleep(max(0, self.hands.acted_at + 60 / self.safeguards.actions_per_minute - time.monotonic()))

    def _guard(
        self, guards: Safeguards, action: Action, step: Step, keys: Collection[str], watcher: Watcher, pixels: Pixels
    ) -> None:
        scene = watcher.finder.parse(pixels)
        objection = guards.objection(action, next(filter(None, self._risks(guards, step, keys, scene)), None))
        if objection is None:
            return
        if guards.dry_run:
            step.note = f"it would need approval: {objection}"
            return
        shown, elements = step.sightings, _elements(step.sightings, scene)
        element = self.secrets.element(elements[-1]) if elements and elements[-1] else None
        guards.ask(Request(action, self.secrets.without(str(step)), element, objection))
        step.note = f"approved, though {objection}"
        # A person takes seconds to answer, and approved what was on the screen then.
        scene = watcher.finder.parse(watcher.settle(step))
        if not same_spots(shown, step.sightings) or _texts(elements) != _texts(_elements(step.sightings, scene)):
            raise Refused(self.secrets.without(f"refused to {step}: the screen changed while it waited for approval"))

    def _risks(self, guards: Safeguards, step: Step, keys: Collection[str], scene: Scene) -> Iterator[str | None]:
        if step.action in ("hover", "scroll"):
            return
        for place, sighting in zip(step.places, step.sightings, strict=True):
            assert sighting.point is not None
            yield risk_of_click(
                words_in(place), sighting.point, scene, guards.risky_words, filling=step.action == "fill"
            )
        focus = self.hands.focus
        in_field = (step.action == "fill" or (focus is not None and focus.role == "input")) and "tab" not in keys
        yield risk_of_keys(keys, scene, guards.risky_words, in_field=in_field)

    def _note_focus(self, step: Step, pixels: Pixels) -> None:
        element = step.sightings[0].element
        if element is None and (self.trace is not None or self.safeguards is not None):
            element = _elements(step.sightings, self.watcher.finder.parse(pixels))[0]
        self.hands.focus, self.hands.secrets = element, self.secrets
        self.hands.label = f"{words_in(step.places[0])} {element.text if element else ''}"

    def _await_confirmation(self, step: Step) -> None:
        if step.action not in _REMEMBERED_AS or (self.trace is None and self.watcher.finder.memory is None):
            return
        words, result = step.places[0], step.sightings[0].result
        has_secret = self.secrets.without(str(step)) != str(step)
        if isinstance(words, str | Target) and result and step.pixels is not None and not has_secret:
            result = replace(result, action=_REMEMBERED_AS[step.action])
            self.lessons.add(Lesson(step, step.pixels, self.driver, words, result))


def _elements(sightings: list[Sighting], scene: Scene) -> list[Element | None]:
    return [each.element or (element_at(scene, each.point) if each.point else None) for each in sightings]


def _texts(elements: list[Element | None]) -> list[str]:
    return [element.text if element else "" for element in elements]

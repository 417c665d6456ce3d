"""Assertions that retry until they hold."""

import re
from collections.abc import Callable
from dataclasses import replace

from pointat.automation.reading import Side, check_side, neighbour, text_of, whole_text
from pointat.automation.session import Session
from pointat.automation.steps import Sighting, Words, check_words
from pointat.automation.watching import Options, Watcher, blackness
from pointat.core.arrays import Pixels
from pointat.core.errors import ExpectationFailed, InputError
from pointat.core.scene import Role
from pointat.drivers.region import RegionDriver

__tracebackhide__ = True

MARKS: tuple[Role, ...] = ("checkbox", "radio", "switch")
FIELDS: tuple[Role, ...] = ("input", "dropdown")
# What is too doubtful to click may still be there.
_HIDDEN_BELOW = 0.5

_Judge = Callable[[Pixels, Sighting], str | None]
"""Says what is amiss on a screenshot, or None."""


class Expectation:
    """Made by `Screen.expect`. One that comes true confirms the steps before it, and one that fails rejects them."""

    def __init__(self, session: Session, target: Words | None, beside: Side | None, options: Options) -> None:
        check_side(beside, target)
        if target is not None:
            check_words(target)
        self._session, self._target, self._beside = session, target, beside
        self._watcher = session.watcher.using(options)

    def to_be_visible(self) -> None:
        """At least one element fits."""

        def judge(pixels: Pixels, seen: Sighting) -> str | None:
            return None if _visible(seen) else self._absence(pixels, seen)

        self._hold("to be visible", judge, self._targeted())

    def to_be_hidden(self) -> None:
        """Nothing is likely to fit, on two screenshots running."""
        watcher = self._targeted()
        if watcher.threshold is None:
            watcher = replace(watcher, threshold=_HIDDEN_BELOW)

        def judge(pixels: Pixels, seen: Sighting) -> str | None:
            if seen.result is not None and _visible(seen):
                return f"it is there: {watcher.closest(seen.result)}"
            # A region may well be black once its only content has gone.
            why = "" if isinstance(watcher.driver, RegionDriver) else blackness(pixels)
            return f"nothing can be seen.{why}" if why else None

        self._hold("to be hidden", judge, watcher, times=2)

    def to_be_checked(self, checked: bool = True) -> None:
        def judge(pixels: Pixels, seen: Sighting) -> str | None:
            if seen.element is None:
                return self._absence(pixels, seen)
            if seen.element.checked is None:
                return f"it is a {seen.element.role}, which has no such state"
            return None if seen.element.checked == checked else "it is not"

        self._hold("to be checked" if checked else "to be unchecked", judge, replace(self._targeted(), roles=MARKS))

    def to_have_text(self, expected: str | re.Pattern[str]) -> None:
        """The whole text is `expected`, apart from runs of white space; or the pattern is found in it."""
        self._hold_text("to have text", expected, lambda wanted, text: wanted == text)

    def to_contain_text(self, expected: str | re.Pattern[str]) -> None:
        self._hold_text("to contain text", expected, lambda wanted, text: wanted in text)

    def _hold_text(self, name: str, expected: str | re.Pattern[str], fits: Callable[[str, str], bool]) -> None:
        def judge(pixels: Pixels, seen: Sighting) -> str | None:
            scene, element = self._watcher.finder.parse(pixels), seen.element
            if self._target is not None and element is None:
                return self._absence(pixels, seen)
            if element and self._beside and (element := neighbour(scene, element.box, self._beside)) is None:
                return "there is no text on that side"
            text = " ".join((text_of(element) if element else whole_text(scene, self._watcher.region)).split())
            if fits(" ".join(expected.split()), text) if isinstance(expected, str) else expected.search(text):
                return None
            return f'it reads "{self._session.secrets.shown(text, element.box if element else None)[:300]}"'

        if not isinstance(expected, str | re.Pattern):
            raise InputError(f"the expected text is a string or a pattern, not {type(expected).__name__}")
        wanted = f'"{expected}"' if isinstance(expected, str) else f"/{expected.pattern}/"
        side = f"({self._beside}) " if self._beside else ""
        self._hold(f"{side}{name} {wanted}", judge, replace(self._watcher, roles=() if self._beside else FIELDS))

    def _targeted(self) -> Watcher:
        if self._target is None or self._beside:
            raise InputError("this expectation needs a target, and takes no 'beside'")
        return self._watcher

    def _absence(self, pixels: Pixels, seen: Sighting) -> str:
        assert seen.result is not None
        problem = "several elements fit" if seen.result.status == "ambiguous" else "it is not found. Closest"
        return f"{problem}: {self._watcher.closest(seen.result)}.{blackness(pixels)}"

    def _hold(self, claim: str, judge: _Judge, watcher: Watcher, times: int = 1) -> None:
        def sight(pixels: Pixels) -> Sighting:
            return Sighting(None) if self._target is None else watcher.sight(pixels, self._target)

        places, lessons, held = [] if self._target is None else [self._target], self._session.lessons, 0
        with self._session.step("expect" if places else "expect the screen", places, claim) as step:
            for pixels, late in watcher.frames(step):
                step.sightings = [seen := sight(pixels)]
                problem = judge(pixels, seen)
                held = 0 if problem else held + 1
                if held == times:
                    break
                if problem and late:
                    lessons.reject()
                    message = f"{step}, but after {watcher.timeout:g} s {problem}".replace("expect", "expected", 1)
                    raise ExpectationFailed(self._session.secrets.without(message))
        lessons.witness(watcher.driver, lambda before: judge(before, sight(before)) is None)


def _visible(seen: Sighting) -> bool:
    return seen.result is not None and seen.result.status != "not_found"

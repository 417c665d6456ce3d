"""Steps that wait to be confirmed. A click that merely happened is no success."""

from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from pointat.automation.secrets import Secrets
from pointat.automation.steps import Step, Words
from pointat.core.arrays import Pixels
from pointat.core.result import Result
from pointat.drivers.protocol import Driver
from pointat.finder import Finder

_MOST_PENDING = 20


@dataclass(frozen=True, slots=True, eq=False)
class Lesson:
    step: Step
    pixels: Pixels
    """The screen before the step."""
    driver: Driver
    words: Words
    result: Result


class Lessons:
    def __init__(self, finder: Finder, secrets: Secrets) -> None:
        self._finder, self._secrets = finder, secrets
        self._pending: deque[Lesson] = deque(maxlen=_MOST_PENDING)

    def add(self, lesson: Lesson) -> None:
        self._pending.append(lesson)

    def confirm(self) -> None:
        for lesson in list(self._pending):
            self._learn(lesson)

    def witness(self, driver: Driver, held_before: Callable[[Pixels], bool]) -> None:
        """Learn the steps that came before something true on `driver`'s screen.

        What was true already says nothing about a step. Nor can a step's screenshot of another region show that it
        was not. Such steps wait on.
        """
        for lesson in [each for each in self._pending if each.driver is driver and not held_before(each.pixels)]:
            self._learn(lesson)

    @contextmanager
    def apart(self) -> Iterator[None]:
        """What is confirmed in here says nothing about earlier steps."""
        earlier = list(self._pending)
        self.forget()
        yield
        self._pending = deque([*earlier, *self._pending], maxlen=_MOST_PENDING)

    def reject(self) -> None:
        """Blame the last step, and learn none of those before it."""
        if self._pending:
            last = self._pending[-1]
            self._finder.report_failure(last.pixels, last.words, last.result)
        self.forget()

    def forget(self) -> None:
        self._pending.clear()

    def _learn(self, lesson: Lesson) -> None:
        self._pending.remove(lesson)
        lesson.step.confirmed = True
        # A memory keeps some of what surrounds an element.
        if not (self._secrets and self._secrets.show_on(self._finder.parse(lesson.pixels))):
            self._finder.confirm(lesson.pixels, lesson.words, lesson.result)

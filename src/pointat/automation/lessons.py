"""Steps that wait to be confirmed. A click that merely happened is no success."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass

from pointat.automation.steps import Step, Words
from pointat.core.arrays import Pixels
from pointat.core.result import Result
from pointat.finder import Finder

_MOST_PENDING = 20


@dataclass(frozen=True, slots=True, eq=False)
class Lesson:
    step: Step
    pixels: Pixels
    """The screen before the step."""
    words: Words
    result: Result


class Lessons:
    def __init__(self, finder: Finder) -> None:
        self._finder = finder
        self._pending: deque[Lesson] = deque(maxlen=_MOST_PENDING)

    def add(self, lesson: Lesson) -> None:
        self._pending.append(lesson)

    def confirm(self, held_before: Callable[[Pixels], bool] = lambda _: False) -> None:
        """Learn the pending steps. What was true already before a step says nothing about it, so that step waits on."""
        for lesson in [each for each in self._pending if not held_before(each.pixels)]:
            self._pending.remove(lesson)
            lesson.step.confirmed = True
            self._finder.confirm(lesson.pixels, lesson.words, lesson.result)

    def reject(self) -> None:
        """Blame the last step, and learn none of those before it."""
        if self._pending:
            last = self._pending[-1]
            self._finder.report_failure(last.pixels, last.words, last.result)
        self.forget()

    def forget(self) -> None:
        self._pending.clear()

"""Letting lessons change an answer, and answers change the lessons."""

from dataclasses import replace

from pointat.core.arrays import Pixels
from pointat.core.decision import CANDIDATES, THRESHOLD
from pointat.core.errors import InputError
from pointat.core.geometry import NO_MARGINS, Box
from pointat.core.result import Candidate, Result
from pointat.core.scene import Scene
from pointat.core.target import Target
from pointat.finder.lesson_odds import chance_of, log_odds
from pointat.finder.vetting import is_undecided
from pointat.language.parser import Parser
from pointat.language.tokens import check
from pointat.memory.learner import Learner, Recollection
from pointat.memory.lesson import Lesson
from pointat.memory.store import Memory
from pointat.memory.vectors import Encoders

CONFIDENT = 0.9
"""A success is stored only if its answer had this confidence."""
# How far the lesson itself is believed, wherever it is recalled.
_TAUGHT, _CONFIRMED, _DOUBTED = 1.0, 0.95, 0.5


class Recall:
    def __init__(self, memory: Memory, encoders: Encoders, parse: Parser) -> None:
        self._learner = Learner(memory, encoders, parse)

    def find(
        self,
        pixels: Pixels,
        scene: Scene,
        target: str | Target,
        cold: Result,
        region: Box | None,
        threshold: float | None,
    ) -> Result:
        """`cold` is the answer without lessons. Unless that is undecided, a confirmed lesson only adds its action."""
        lessons = [pair for pair in self._learner.lessons_for(target) if _has_a_say(pair[0], cold)]
        recalled = self._learner.recall(pixels, scene, target, lessons)
        if cold.box:
            actions = [each.lesson.action for each in recalled if not each.lesson.taught and _is_on(each, cold.box)]
            cold = replace(cold, action=actions[-1]) if actions else cold
            recalled = [each for each in recalled if each.lesson.taught]
        threshold = THRESHOLD if threshold is None else threshold
        answers = _answers(recalled, region)
        if not answers:
            return _vetoed(cold) if cold and _is_gone(recalled, cold.candidates[0]) else cold
        best = answers[0][0]
        if cold and best.lesson.failures:
            return cold
        ours = [_candidate(each, box, len(answers), cold.candidates) for each, box in answers]
        others = [each for each in cold.candidates if not any(_same(each.box, box) for _, box in answers)]
        rest = (1 - sum(each.score for each in ours)) * min(ours[-1].score, 1)
        others = [_rescored(each, each.score * max(rest, 0)) for each in others]
        candidates = tuple(ours + others)[:CANDIDATES]
        if len(answers) > 1:
            return Result("ambiguous", ours[0].score, candidates, source="memory")
        found = ours[0].score >= threshold and threshold < 1
        return Result("found" if found else "not_found", ours[0].score, candidates, best.lesson.action, source="memory")

    def find_all(
        self,
        pixels: Pixels,
        scene: Scene,
        target: str | Target,
        cold: list[Candidate],
        region: Box | None,
        threshold: float | None,
    ) -> list[Candidate]:
        """Matches that leave out the remembered element are matches for something else."""
        lessons = [pair for pair in self._learner.lessons_for(target) if pair[0].taught or not cold]
        recalled = self._learner.recall(pixels, scene, target, lessons)
        ours = [_candidate(each, box, 1, tuple(cold)) for each, box in _answers(recalled, region)]
        ours = [each for each in ours if each.score >= (THRESHOLD if threshold is None else threshold)]
        if not ours:
            return [] if len(cold) == 1 and _is_gone(recalled, cold[0]) else cold
        if all(any(_same(each.box, match.box) for match in cold) for each in ours):
            return [next((each for each in ours if _same(each.box, match.box)), match) for match in cold]
        return sorted(ours, key=lambda each: (each.point.y // scene.line_height, each.point.x))

    def remember(
        self, pixels: Pixels, scene: Scene, target: str | Target, box: Box, action: str, label: str | None
    ) -> Lesson:
        check(target)  # Words that cannot be asked for cannot be taught.
        lesson, vectors = self._learner.study(pixels, scene, target, box, action, label)
        # A lesson for these words that points elsewhere on this very screen has just been corrected.
        rivals = self._learner.recall(pixels, scene, target, self._learner.lessons_for(target, exactly=True))
        wrong = [each.lesson for each in rivals if each.boxes and not _is_on(each, box)]
        right = [each.lesson for each in rivals if _is_on(each, box)]
        if right:
            lesson = replace(lesson, id=right[0].id, successes=right[0].successes)
        return self._learner.ledger.add([(lesson, vectors)], replacing=wrong + right)[0]

    def confirm(self, pixels: Pixels, scene: Scene, target: str | Target, result: Result) -> bool:
        if result.box is None:
            return False
        behind = self._behind(pixels, scene, target, result.box)
        if any(lesson.taught or lesson.action == result.action for lesson in behind):
            self._learner.ledger.note_success(behind)
            return True
        # What is first today is not first tomorrow, so place is left to be worked out afresh.
        if result.confidence < CONFIDENT or self._learner.is_positional(target, result.candidates[0].text):
            return False
        try:
            lesson, vectors = self._learner.study(pixels, scene, target, result.box, result.action, None)
        except InputError:
            return False  # Nothing there can be kept, which is no reason to fail a step that worked.
        (added,) = self._learner.ledger.add([(replace(lesson, taught=False, successes=1), vectors)], replacing=behind)
        return self._learner.ledger.holds(added)

    def report_failure(
        self, pixels: Pixels, scene: Scene, target: str | Target, result: Result, spare_taught: bool
    ) -> bool:
        # A wrong "not found" is no reason to blame the lesson of its best candidate, which may have been right.
        behind = self._behind(pixels, scene, target, result.box) if result.box else []
        behind = [lesson for lesson in behind if not (lesson.taught and spare_taught)]
        if behind:
            self._learner.ledger.note_failure(behind)
        return bool(behind)

    def _behind(self, pixels: Pixels, scene: Scene, target: str | Target, box: Box) -> list[Lesson]:
        """The lessons that point at a box."""
        recalled = self._learner.recall(pixels, scene, target, self._learner.lessons_for(target))
        return [each.lesson for each in recalled if _is_on(each, box)]


def _has_a_say(lesson: Lesson, cold: Result) -> bool:
    """Looking for a lesson's element takes time, which most confirmed lessons would only waste."""
    return lesson.taught or is_undecided(cold) or (bool(cold) and lesson.action != cold.action)


def _is_on(recollection: Recollection, box: Box) -> bool:
    return len(recollection.boxes) == 1 and _same(recollection.boxes[0], box)


def _answers(recalled: list[Recollection], region: Box | None) -> list[tuple[Recollection, Box]]:
    """The different elements that the most trusted lessons point at, each with the lesson that is worded best."""
    seen = [(each, box) for each in recalled for box in each.boxes if region is None or region.contains(box.center)]
    most = max((_trust(each.lesson) for each, _ in seen), default=0)
    answers: list[tuple[Recollection, Box]] = []
    for each, box in sorted(seen, key=lambda pair: (-round(pair[0].agreement, 2), -pair[0].lesson.created)):
        if _trust(each.lesson) == most and not any(_same(box, other) for _, other in answers):
            answers.append((each, box))
    return answers


def _trust(lesson: Lesson) -> float:
    return _DOUBTED if lesson.failures else _TAUGHT if lesson.taught else _CONFIRMED


def _is_gone(recalled: list[Recollection], candidate: Candidate) -> bool:
    return any(not each.lesson.failures and each.rules_out(candidate) for each in recalled)


def _vetoed(cold: Result) -> Result:
    candidates = tuple(_rescored(each, each.score * (1 - _CONFIRMED)) for each in cold.candidates)
    reason = "the element that a lesson means by these words is missing from its screen"
    return Result("not_found", candidates[0].score, candidates, reason=reason, source="memory")


def _candidate(recollection: Recollection, box: Box, equals: int, cold: tuple[Candidate, ...]) -> Candidate:
    lesson = recollection.lesson
    known = next((each for each in cold if _same(each.box, box)), Candidate(box, 0.0, "", lesson.role))
    score = _trust(lesson) * chance_of(recollection, known.score) / equals
    score = max(score, known.score) if equals == 1 and not lesson.failures else score
    # A stored text may be masked, so the screen's own is shown where it has one.
    under = (x.text for x in recollection.screen.elements if x.role != "icon" and _same(x.box, box))
    text = lesson.label if lesson.look.form == "picture" else next(under, lesson.label)
    element = recollection.screen.scene.element_at(box.center)
    margins = box.margins_to(element.area) if element and element.margins != NO_MARGINS else NO_MARGINS
    return _rescored(replace(known, box=box, text=text, role=lesson.role, element=element, margins=margins), score)


def _rescored(candidate: Candidate, score: float) -> Candidate:
    added = log_odds(score) - log_odds(candidate.score)
    return replace(candidate, score=score, evidence={**candidate.evidence, "memory": added})


def _same(first: Box, second: Box) -> bool:
    smaller, larger = sorted((first, second), key=lambda box: box.width * box.height)
    return larger.contains(smaller.center)

"""Learning lessons from screens, and finding their elements on others."""

import time
from dataclasses import dataclass, replace
from functools import partial

from pointat.core.arrays import Pixels
from pointat.core.errors import InputError
from pointat.core.geometry import Box
from pointat.core.result import Candidate
from pointat.core.scene import Element, Scene
from pointat.core.target import Target
from pointat.language.parser import Parser
from pointat.language.spelling import spelled_out
from pointat.language.words import words_of
from pointat.memory.appearance import appearance
from pointat.memory.landmarks import has_required, support
from pointat.memory.lesson import Lesson
from pointat.memory.masking import Masker, folded
from pointat.memory.naming import name_of
from pointat.memory.occurrences import HashedScene, Occurrence
from pointat.memory.recognition import is_at_home, is_its_screen, recognise
from pointat.memory.records import ACTION
from pointat.memory.store import Ledger, Memory, Vectors
from pointat.memory.survey import situated
from pointat.memory.vectors import Encoders

# The roles that answer to a role word, where there are more than the one of that name.
_ROLES = {
    "button": ("button", "icon", "image", "link", "tab", "menu_item", "text"),
    "icon": ("icon", "image"),
    "input": ("input", "dropdown"),
}
_CONTROLS = ("button", "link", "tab", "menu_item")


@dataclass(frozen=True, slots=True)
class Recollection:
    """What one lesson makes of the present screen."""

    lesson: Lesson
    boxes: tuple[Box, ...]
    """Its element; none if that is gone; several if it cannot be told which."""
    difference: float
    support: float
    """The share of its old neighbours that the element has."""
    agreement: float
    """How like its own wording the instruction is."""
    screen: HashedScene

    def rules_out(self, candidate: Candidate) -> bool:
        """Whether the element is missing from its own screen, and this is not just the element in a new state."""
        look = self.lesson.look
        if self.boxes or not is_its_screen(look, self.screen):
            return False
        stand_in = Occurrence(candidate.box, self.screen.scene.line_height / look.line)
        in_its_place = has_required(look, stand_in, self.screen) and is_at_home(look, stand_in, self.screen)
        return not (in_its_place and look.rank[1] == 1 and candidate.text == look.text)


class Learner:
    def __init__(self, memory: Memory, encoders: Encoders, parse: Parser) -> None:
        self.ledger, self._encoders, self._parse = Ledger(memory), encoders, parse

    def study(
        self, pixels: Pixels, scene: Scene, target: str | Target, box: Box, action: str, label: str | None
    ) -> tuple[Lesson, Vectors]:
        """A lesson that is not yet stored."""
        if not isinstance(action, str) or not ACTION.fullmatch(action):
            raise InputError(f"an action is a short name such as 'tap' or 'double_tap', not {action!r}")
        if label is not None and (not isinstance(label, str) or len(label) > 500):
            raise InputError("a label is text of at most 500 characters")
        height, width = pixels.shape[:2]
        if not Box(0, 0, width, height).contains(box.center):
            raise InputError(f"the box {tuple(box)} is outside the image, which is {width}x{height}")
        box = Box(max(box.left, 0), max(box.top, 0), min(box.right, width), min(box.bottom, height))

        masker, words, now = Masker(self.ledger.salt), spelled_out(target), time.time()
        screen = HashedScene(pixels, scene, masker)
        look, role, frame = appearance(screen, box)
        label = masker.mask(label) if label else look.text
        lesson = Lesson(masker.mask(words), label, role, action, look, self.ledger.salt, created=now, used=now)
        vectors = self._encoders.embed(lesson)
        shortlist = partial(self._encoders.shortlist, vectors, scene)
        counted = bool(self._understood(target, look.text).nth)
        look = situated(look, frame, screen, shortlist, words, counted)
        look = replace(look, namesakes=len(_namesakes(lesson, scene)))
        found = recognise(look, screen, shortlist)
        if len(found) != 1 or not box.contains(screen.aimed(look, found[0]).center):
            raise InputError(f"what is in the box {tuple(box)} cannot be told from the rest of the screen")
        return replace(lesson, look=look), vectors

    def lessons_for(self, target: str | Target, *, exactly: bool = False) -> list[tuple[Lesson, Vectors | None]]:
        """Those for this instruction. Unless `exactly`, one that has or lacks a role word will do."""
        words = spelled_out(target)
        filed = self.ledger.lessons_for(words)
        if not filed:
            return []
        asked = name_of(Masker(self.ledger.salt).mask(words)).role
        roles = [name_of(lesson.words).role for lesson, _ in filed]
        return [pair for pair, role in zip(filed, roles, strict=True) if role == asked] or [
            (lesson, vectors)
            for (lesson, vectors), role in zip(filed, roles, strict=True)
            if not exactly and _serves(lesson, role, asked)
        ]

    def recall(
        self, pixels: Pixels, scene: Scene, target: str | Target, lessons: list[tuple[Lesson, Vectors | None]]
    ) -> list[Recollection]:
        recollections, renewed = [], {}
        for lesson, vectors in lessons:
            if _is_upstaged(lesson, scene):
                continue
            if vectors is None or vectors.encoders != self._encoders.identity:
                vectors = renewed[lesson.id] = self._encoders.embed(lesson)
            screen = HashedScene(pixels, scene, Masker(lesson.salt))
            found = recognise(lesson.look, screen, partial(self._encoders.shortlist, vectors, scene))
            boxes = tuple(screen.aimed(lesson.look, each) for each in found)
            difference = max((each.difference for each in found), default=0.0)
            at_home = min((support(lesson.look, each, screen) for each in found), default=0.0)
            agreement = self._encoders.agreement(screen.masker.mask(spelled_out(target)), vectors)
            recollections.append(Recollection(lesson, boxes, difference, at_home, agreement, screen))
        if (used := [each.lesson for each in recollections if each.boxes]) or renewed:
            self.ledger.note_use(used, renewed)
        return recollections

    def is_positional(self, target: str | Target, text: str) -> bool:
        """Whether the words pick by order, state, a part of the screen or a box, which say nothing lasting."""
        return _is_pinned(self._understood(target, text))

    def _understood(self, target: str | Target, text: str) -> Target:
        """Said of an element with this text: "First name" on its own field counts nothing."""
        parses = self._parse(target)
        spelled = [each for each in parses if words_of(each.target.words) == words_of(text)]
        understood = (spelled or parses)[0].target
        row = understood.in_row_of
        return replace(understood, nth=row.nth) if isinstance(row, Target) and row.nth else understood


def _serves(lesson: Lesson, role: str, asked: str) -> bool:
    """A lesson for "the Save icon" serves for "Save". One for "the new tab" on a plus sign does not for "New"."""
    if asked:
        return not role and lesson.role in _ROLES.get(asked, (asked,))
    return role in ("button", "icon") or not (lesson.role == "icon" or role in words_of(lesson.look.text))


def _namesakes(lesson: Lesson, scene: Scene) -> list[Element]:
    name = folded(name_of(lesson.words).words)
    return [each for each in scene.elements if each.role != "icon" and folded(each.text) == name]


def _is_upstaged(lesson: Lesson, scene: Scene) -> bool:
    """Whether a control of its very name has come up, as when the icon taught as "Save" opens a dialog with a Save."""
    controls = [each for each in _namesakes(lesson, scene) if each.role in _CONTROLS]
    look = lesson.look
    if len(controls) <= look.namesakes:
        return False
    # More of its own kind are twins, which its landmarks tell apart.
    return look.form != "text" or folded(controls[0].text) != folded(look.text)


def _is_pinned(target: Target) -> bool:
    anchors = (anchor for _, anchor in target.anchors())
    return bool(
        target.nth
        or target.at
        or target.state
        or any(not isinstance(each, Target) or _is_pinned(each) for each in anchors)
    )

"""Putting the rules together, for one screen."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache

import numpy as np

from pointat.core.geometry import Box
from pointat.core.parse import Parse
from pointat.core.result import Candidate
from pointat.core.scene import Element
from pointat.core.target import Anchor, Target
from pointat.language.spelling import where_of
from pointat.verification import traits, wording
from pointat.verification.anchors import Anchors, Propose, nth_of
from pointat.verification.cells import addressed
from pointat.verification.comparison import Comparison
from pointat.verification.naming import Naming
from pointat.verification.proofreading import is_close
from pointat.verification.relations import Referent
from pointat.verification.roles import BINDING, role_fits
from pointat.verification.verdict import OPEN, SPELLED, Verdict

# A parse with less of the likeliest one's chance counts only for an element that spells out its words.
_PLAUSIBLE = 0.2


class Verifier:
    """It asks `propose` only for anchors that no text can prove, such as "the scissors"."""

    def __init__(self, naming: Naming, propose: Propose) -> None:
        self.scene, self.naming = naming.scene, naming
        self.anchors = Anchors(naming.scene, naming, propose)
        self._fits = cache(lambda role: role_fits(self.scene, role))

    def __call__(self, parses: Sequence[Parse], candidate: Candidate) -> Verdict:
        """The best that any plausible parse makes of a candidate, or else the likeliest one's objection."""
        verdicts = []
        for parse in parses:
            verdict = self._under(parse, candidate)
            if verdict.spelled or (verdict.proved and parse.chance) or parse.chance >= _PLAUSIBLE * parses[0].chance:
                verdicts.append(verdict)
        return max(verdicts, key=lambda each: (not each.contradicted, each.spelled, each.proved))

    def of_lesson(self, parses: Sequence[Parse], candidate: Candidate) -> Verdict:
        """A lesson may give any name to anything. It cannot reach through a dialog, or make 41 into 42."""
        element = self._element_of(candidate)
        if element.covered:
            return _covered(element)
        target = parses[0].target
        names = [
            each.words for each in (target, *(anchor for _, anchor in target.anchors())) if isinstance(each, Target)
        ]
        row = self.scene.row_of(element) if element.id >= 0 and len(names) > 1 else (element,)
        for name in filter(None, names):
            compared = [
                words
                for each in row
                for words in self.naming.comparisons(Parse(Target(name)), each)
                if is_close(words.shown, name) and not _is_another_kind(words)
            ]
            reasons = [wording.contradiction(words, [wording.other_data]) for words in compared]
            if reasons and all(reasons):
                return Verdict(reasons[0])
        return replace(OPEN, anchors=tuple(each.box for each in row if each is not element))

    def admits(self, parse: Parse, element: Element) -> Verdict:
        """All that can be said of an element without asking where it is."""
        target = parse.target
        verdict = self.naming.of_target(parse, element)
        if verdict.contradicted:
            return verdict
        if element.covered:
            return _covered(element)
        if element.id < 0:
            return verdict
        # People call much a button, but nothing else a slider. And a click on its label works only a checkbox.
        binds = parse.stated or not target.words or target.role in ("slider", "scroll_bar")
        if target.role and binds and target.role != element.role and self._fits(target.role)[element.id] < BINDING:
            return Verdict(f'"{element.text}" is {_a(element.role)}, not {_a(target.role)}')
        reason = traits.objection(self.scene, target, element, self._namesakes(element) if target.size else ())
        return Verdict(reason) if reason else verdict

    def grounded(self, parse: Parse) -> Parse:
        """What a parse comes to on this screen."""
        target = parse.target
        record, name = target.in_row_of or target.inside, target.words and Target(target.words, exact=target.exact)
        if name and isinstance(record, Target) and not target.in_column_of and self._heads_a_column(name, record):
            # "The price of Marigold" is a cell, and an empty one is not answered by the one beside it.
            return replace(
                parse,
                target=replace(
                    target,
                    words="",
                    exact=False,
                    inside=target.in_row_of and target.inside,
                    in_row_of=record,
                    in_column_of=name,
                ),
            )
        # Where no rows are marked out, "Edit in the third row" is the third Edit.
        row = target.in_row_of
        is_counted = isinstance(row, Target) and row.nth and row == Target(role="row", nth=row.nth)
        if (
            isinstance(row, Target)
            and is_counted
            and not target.nth
            and not any(group.role == "row" for group in self.scene.all_groups)
        ):
            return replace(parse, target=replace(target, nth=row.nth, in_row_of=None))
        return parse

    def _under(self, parse: Parse, candidate: Candidate) -> Verdict:
        if address := addressed(self.scene, parse):
            is_there = any(cell.box.contains(candidate.point) for cell in address.cells)
            return (
                SPELLED
                if is_there
                else Verdict(f"{address.name} is {'elsewhere' if address.cells else 'not on the screen'}")
            )
        parse, element = self.grounded(parse), self._element_of(candidate)
        if reason := self.anchors.absence(parse.target):
            return Verdict(reason)
        verdict = self.admits(parse, element)
        if verdict.contradicted or not parse.target.is_qualified:
            return verdict
        if element.id < 0:
            return Verdict(f"there is no element at {tuple(candidate.point)} to be {where_of(parse.target)}")
        fitting = [
            (spans, choice) for spans, choice in self.anchors.placements(parse.target) if np.isfinite(spans[element.id])
        ]
        for spans, choice in fitting:
            if not verdict.spelled or self._is_its_turn(parse, element, np.isfinite(spans).tolist()):
                return replace(verdict, anchors=tuple(box for each in choice for box in _boxes_of(each)))
        return Verdict(f'"{element.text}" is not {where_of(parse.target)}')

    def _is_its_turn(self, parse: Parse, element: Element, in_place: list[bool]) -> bool:
        """Whether it is the nth of those that say the same."""
        if not parse.target.nth:
            return True
        series = [
            each for each in self._namesakes(element) if in_place[each.id] and not self.admits(parse, each).contradicted
        ]
        # Others may be misread, or be counted that are worded a little differently. Those can only come on top.
        place = series.index(element) + 1 if parse.target.nth > 0 else series.index(element) - len(series)
        return abs(place) <= abs(parse.target.nth) or nth_of(series, parse.target.nth) == [element]

    def _namesakes(self, element: Element) -> list[Element]:
        return [
            each
            for each in self.scene.elements
            if (each.text, each.role) == (element.text, element.role) and not each.covered
        ]

    def _heads_a_column(self, name: Target, record: Anchor) -> bool:
        """Whether a name is that of a column over the record, and of nothing in the record itself."""
        rows = [
            row
            for each in self.anchors.referents(record)
            if (row := each.members or (each.element and self.scene.row_of(each.element)))
        ]
        named = [
            each.element
            for each in self.anchors.referents(name)
            if each.element and self.naming.of_target(Parse(name), each.element).spelled
        ]
        if not rows or not named or any(each in row for each in named for row in rows):
            return False
        cells = [self.scene.cell_of(each) for each in named]
        is_header = any(cell and cell.row < 0 for cell in cells)
        return is_header or (
            len(named) == 1
            and named[0].role == "text"
            and len(rows[0]) > 1
            and len(self.scene.row_of(named[0])) > 1
            and named[0].box.bottom < rows[0][0].box.top
        )

    def _element_of(self, candidate: Candidate) -> Element:
        """Another grounder may have a scene of its own."""
        element = candidate.element
        if element and 0 <= element.id < len(self.scene.elements) and self.scene.elements[element.id] is element:
            return element
        if element := self.scene.element_at(candidate.point):
            return element
        inside = [each for each in self.scene.elements if candidate.box.contains(each.box.center)]
        if len(inside) == 1:
            return inside[0]
        is_covered = any(group.covered and group.box.contains(candidate.point) for group in self.scene.all_groups)
        return Element(-1, candidate.box, "image", "", covered=is_covered)


def _is_another_kind(words: Comparison) -> bool:
    """A name such as "step 1" says nothing of a 1B, which is no step."""
    literals = [term.text for term in words.asked_terms if term.is_literal]
    is_counted = len(literals) < len(words.asked_terms) and all(len(each) == 1 for each in literals)
    return is_counted and all(each.terms[0].is_literal for each in words.shared)


def _covered(element: Element) -> Verdict:
    return Verdict(f'"{element.text}" is behind a dialog')


def _a(role: str) -> str:
    return f"{'an' if role[0] in 'aeiou' else 'a'} {role.replace('_', ' ')}"


def _boxes_of(referent: Referent) -> tuple[Box, ...]:
    return (referent.box,) if referent.element or (referent.members and len(referent.members) < 20) else ()

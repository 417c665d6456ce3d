"""What each anchor of a `Target` is on a screen."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache
from itertools import product
from typing import TypeVar, get_args

import numpy as np
from rapidfuzz import fuzz

from pointat.core.arrays import Floats
from pointat.core.boxes import centres
from pointat.core.geometry import Box
from pointat.core.parse import Parse
from pointat.core.scene import Element, Scene
from pointat.core.target import FIELD_ROLES, Anchor, Target
from pointat.core.vocabulary import GroupRole
from pointat.language.spelling import spelled_out
from pointat.verification import traits
from pointat.verification.naming import Naming
from pointat.verification.proofreading import is_close
from pointat.verification.relations import Referent, between, distances

T = TypeVar("T")
Propose = Callable[[Target], Mapping[int, float]]
"""The chance that each likely element answers to a name and a role, by its id."""

_GROUPS = {*get_args(GroupRole), "column"}
_ROW_STEPS = {"below": 1, "after": 1, "above": -1, "before": -1}
# Where a bar is when perception has not marked it out, in shares of the screen.
_USUAL_PLACES: dict[str, list[tuple[float, float, float, float]]] = {
    "toolbar": [(0, 0, 1, 0.25)],
    "menu_bar": [(0, 0, 1, 0.12)],
    "tab_bar": [(0, 0, 1, 1)],
    "status_bar": [(0, 0.9, 1, 1)],
    "sidebar": [(0, 0, 0.3, 1), (0.7, 0, 1, 1)],
    **{role: [(0, 0, 1, 1)] for role in ("window", "form", "list", "table", "pane", "section", "card", "calendar")},
}


class Anchors:
    def __init__(self, scene: Scene, naming: Naming, propose: Propose) -> None:
        self._scene, self._naming, self._propose = scene, naming, propose
        self.referents = cache(self._referents)

    def placements(self, target: Target) -> Iterator[tuple[Floats, tuple[Referent, ...]]]:
        """For each choice of the target's anchors, how far each element is from where the target is said to be."""
        scene = self._scene
        base = traits.zone_distances(scene, target.at) if target.at else np.zeros(len(scene.elements), np.float32)
        if target.excluding is not None:
            for excluded in self.referents(_in_full(target.excluding, target)):
                base = base + distances(scene, "excluding", excluded)
        stated = [(relation, anchor) for relation, anchor in target.anchors() if relation != "excluding"]
        for choice in product(*(self.referents(_in_full(anchor, target)) for _, anchor in stated)):
            pairs = [(relation, referent) for (relation, _), referent in zip(stated, choice, strict=True)]
            ends = [referent for relation, referent in pairs if relation == "between"]
            found = sum((distances(scene, *pair) for pair in pairs if pair[0] != "between"), base)
            yield found + between(scene, *ends) if ends else found, choice

    def absence(self, target: Target) -> str | None:
        """Why the first of the target's anchors that is not on the screen is not."""
        for relation, anchor in target.anchors():
            if isinstance(anchor, Target) and relation != "excluding" and not self.referents(_in_full(anchor, target)):
                return (
                    self.absence(anchor)
                    or self.nearest(anchor)
                    or f"there is no {spelled_out(anchor).removeprefix('the ').strip()}"
                )
        return None

    def named(self, name: Target) -> list[Referent]:
        """The elements that answer to a name, wherever they are. Those that spell it out leave no room for others."""
        proposed, parse = self._propose(name), Parse(name)
        elements = [each for each in self._scene.elements if each.id in proposed or self._is_close(each, name.words)]
        verdicts = [(each, self._naming.of_anchor(parse, each)) for each in elements if not each.covered]
        likely = [(each, verdict) for each, verdict in verdicts if not verdict.contradicted]
        if any(verdict.spelled for _, verdict in likely):
            likely = [
                (each, verdict)
                for each, verdict in likely
                if verdict.spelled or (name.role and proposed.get(each.id, 0) > 0.5)
            ]
        chances = {
            each.id: 1.0 if verdict.proved and each.role != "icon" and name.words else proposed.get(each.id, 0.8)
            for each, verdict in likely
        }
        # An icon goes with its caption. A label goes with its field if that is what the role asks for.
        chosen = [each for each, _ in likely if each.caption not in chances]
        wants_field = name.role in FIELD_ROLES
        labels = {each.holder: each.id for each in chosen if each.role != "icon" and each.holder in chances}
        dropped = set(labels.values() if wants_field else labels)
        return [Referent(each.box, each, chance=chances[each.id]) for each in chosen if each.id not in dropped]

    def _referents(self, anchor: Anchor) -> tuple[Referent, ...]:
        if not isinstance(anchor, Target):
            return (Referent(Box.checked(anchor)),)  # type: ignore[arg-type]
        if anchor.role == "row" and (not anchor.words or anchor.words.isdigit()):
            return tuple(self._rows(anchor))
        if anchor.role in _GROUPS and not anchor.words:
            return self._narrowed(anchor, list(self._groups(anchor)))
        role = None if anchor.role in _GROUPS else anchor.role
        name = Target(anchor.words, role=role or (None if anchor.words else "text"), exact=anchor.exact)
        found = self._narrowed(anchor, self.named(name))
        if (
            found
            and anchor.role in ("menu", "dialog")
            and not any(group.title == x.element.text for x in found if x.element for group in self._scene.all_groups)
        ):
            # An open menu's name is outside it.
            return (*found, *self._groups(Target(role=anchor.role)))
        return found

    def _narrowed(self, anchor: Target, found: list[Referent]) -> tuple[Referent, ...]:
        """By the anchor's own place and traits."""
        if not anchor.is_qualified:
            return tuple(found)
        ids = [(each.element or (each.members or self._scene.elements)[0]).id for each in found]
        namesakes = [self._scene.elements[at] for at in ids]
        kept: dict[int, Referent] = {}
        for spans, choice in self.placements(anchor):
            fitting = [
                at
                for at, each in enumerate(namesakes)
                if np.isfinite(spans[each.id]) and not traits.objection(self._scene, anchor, each, namesakes)
            ]
            if anchor.nth:
                fitting = nth_of(fitting, anchor.nth)
            nearest = min((spans[ids[at]] for at in fitting), default=0)
            chance = float(np.prod([each.chance for each in choice]))
            kept |= {
                at: replace(found[at], chance=found[at].chance * chance)
                for at in fitting
                if spans[ids[at]] < nearest + 0.2
            }
        return tuple(kept.values())

    def _groups(self, anchor: Target) -> Iterator[Referent]:
        scene = self._scene
        if anchor.role == "column":
            columns = (column for table in scene.tables for column in zip(*table.cells, strict=True))
            yield from (
                _of([each for cell in column for each in cell.elements])
                for column in columns
                if any(cell.elements for cell in column)
            )
            return
        groups = [
            group for group in scene.all_groups if group.role == anchor.role and not group.covered and group.elements
        ]
        if anchor.is_qualified:
            yield from (Referent(group.box, members=group.elements) for group in groups)
            return
        # "In the toolbar" means any of them.
        inside = np.zeros(len(scene.elements), bool)
        inside[[each.id for group in groups for each in group.elements]] = True
        if anchor.role in ("dialog", "menu"):
            inside |= scene.chances("overlay")[:, 0] > 0.5
        x, y = (centres(scene.boxes) / (scene.width, scene.height)).T
        for left, top, right, bottom in _USUAL_PLACES.get(str(anchor.role), ()):
            is_anywhere = (left, top, right, bottom) == (0, 0, 1, 1)
            inside |= (left <= x) & (x <= right) & (top <= y) & (y <= bottom) & (not (groups and is_anywhere))
        if inside.any():
            yield _of([scene.elements[at] for at in np.flatnonzero(inside)])

    def _rows(self, anchor: Target) -> Iterator[Referent]:
        scene = self._scene
        for relation, other in anchor.anchors():
            if relation in _ROW_STEPS:
                for each in self.referents(other):
                    start = each.element or (each.members[0] if each.members else None)
                    if row := start and scene.row_of(start, _ROW_STEPS[relation] * abs(anchor.nth or 1)):
                        yield replace(_of(list(row)), chance=each.chance)
                return
        for group in scene.all_groups:
            rows = [
                Referent(row.box, members=row.elements)
                for row in group.children
                if not isinstance(row, Element) and row.role == "row" and row.elements and not row.covered
            ]
            if anchor.words:
                # Rows go by the numbers that they show, and are counted only if they show none.
                numbered = [row for row in rows if row.members and row.members[0].text.isdigit()]
                counted = nth_of(rows, int(anchor.words)) if int(anchor.words) and not numbered else []
                yield from counted or (row for row in numbered if row.members and row.members[0].text == anchor.words)
            else:
                yield from self._narrowed_rows(anchor, rows)

    def _narrowed_rows(self, anchor: Target, rows: list[Referent]) -> list[Referent]:
        """A row is where any of its elements is."""
        if rows and anchor.is_qualified:
            spans = np.minimum.reduce(
                [spans for spans, _ in self.placements(anchor)] or [np.full(len(self._scene.elements), np.inf)]
            )
            held = [
                each
                for each in self._scene.elements
                if not traits.objection(self._scene, replace(anchor, at=None), each, ())
                and (np.isfinite(spans[each.id]))
            ]
            ids = {each.id for each in held} | {
                x.element.id
                for relation, other in anchor.anchors()
                if relation == "inside"
                for x in self.referents(other)
                if x.element
            }
            rows = [row for row in rows if any(each.id in ids for each in row.members or ())]
        return nth_of(rows, anchor.nth) if anchor.nth else rows

    def nearest(self, anchor: Target) -> str | None:
        """Why the text that is spelled most like it is not it."""
        texts = [each for each in self._scene.elements if each.role != "icon" and self._is_close(each, anchor.words)]
        best = max(texts, key=lambda each: fuzz.ratio(each.text.casefold(), anchor.words.casefold()), default=None)
        if best is None:
            return None
        verdict = self._naming.of_anchor(Parse(Target(anchor.words, exact=anchor.exact)), best)
        return verdict.reason or (f'"{best.text}" is behind a dialog' if best.covered else None)

    @staticmethod
    def _is_close(element: Element, words: str) -> bool:
        return (
            any(is_close(text.string, words) or not (text.legible or words.isascii()) for text in element.texts)
            if words
            else False
        )


def nth_of(items: Sequence[T], nth: int) -> list[T]:
    return [items[nth - (nth > 0)]] if abs(nth) <= len(items) else []


def _in_full(anchor: Anchor, target: Target) -> Anchor:
    """In "Edit, but not the first one", the one is an Edit."""
    if isinstance(anchor, Target) and not anchor.words and not anchor.role and (target.words or target.role):
        return replace(anchor, words=target.words, role=target.role, exact=target.exact)
    return anchor


def _of(elements: list[Element]) -> Referent:
    return Referent(Box.union(each.box for each in elements), members=tuple(elements))

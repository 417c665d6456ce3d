"""Groups while they are being found, before their elements are final."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from pointat.core.arrays import Floats
from pointat.core.scene import Element
from pointat.core.vocabulary import WORDLESS, GroupRole


class CellDraft(NamedTuple):
    box: Floats
    members: list[int]
    text: str
    name: str = ""


@dataclass(eq=False, slots=True)
class Draft:
    role: GroupRole
    box: Floats
    title: str = ""
    members: list[int] = field(default_factory=list)
    """The ids of its own elements."""
    parts: "list[Draft]" = field(default_factory=list)
    cells: list[CellDraft] = field(default_factory=list)
    """Of a table's row or header."""


def shown(element: Element) -> str:
    """The words that are printed on it."""
    if element.role in WORDLESS or element.checked is not None:
        return ""
    return element.text if element.value is None else "" if element.placeholder else element.value


def words_in(elements: Sequence[Element]) -> str:
    """A link inside a sentence is not said twice."""
    own = (each for each in elements if each.role != "link" or not _lies_in_another(each, elements))
    return " ".join(filter(None, map(shown, own)))


def _lies_in_another(link: Element, elements: Sequence[Element]) -> bool:
    return any(
        each is not link and link.text in shown(each) and each.box.contains(link.box.center) for each in elements
    )

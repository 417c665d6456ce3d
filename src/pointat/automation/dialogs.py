"""What is said around a control."""

import re
from collections.abc import Sequence

from pointat.core.geometry import Box, Point
from pointat.core.scene import Element, Scene
from pointat.core.vocabulary import WORDLESS

# How far a dialog reaches from its button or its last line, in pixels at scale 1.
_ACROSS, _UP, _DOWN = 450, 250, 45
_SENTENCE_END = re.compile(r"(?<=[.?!])\s+|(?<=[。？！])")
# The text encoder reads no further than about this many words.
_LONGEST = 16


def dialog_of(control: Element, scene: Scene) -> list[Element]:
    """The elements of the dialog that a control is in, in reading order.

    A question may also stand in a page, or in a dialog that perception missed, so near texts count where there is
    none. A wizard's may be a long way from its buttons.
    """
    dialog = next((group for group in control.groups if group.role == "dialog"), None)
    if dialog is not None and any(map(speaks, dialog.elements)):
        return list(dialog.elements)
    layer = [each for each in scene.elements if each.covered == control.covered]
    above = [each.box for each in layer if speaks(each) and each.box.bottom <= control.box.top]
    last_line = min(above, key=lambda box: sum(_gaps(box, control.box)), default=control.box)

    def within(box: Box, origin: Box) -> bool:
        across, down = (gap / scene.scale for gap in _gaps(box, origin))
        return across < _ACROSS and down < (_UP if box.top < origin.top else _DOWN)

    return [each for each in layer if within(each.box, control.box) or within(each.box, last_line)]


def control_at(point: Point, scene: Scene) -> Element:
    """Where perception sees nothing, there may be a button all the same."""
    return scene.element_at(point) or Element(-1, Box.around(*point, *point), "button", "")


def speaks(element: Element) -> bool:
    """Whether it is part of a message. Roles are guesses, so a whole sentence is one whatever it was taken for."""
    if element.role in WORDLESS or element.checked is not None:
        return False
    return element.role == "text" or element.text.endswith(tuple("?!。？！")) or len(element.text.split()) > 4


def sentences_of(elements: Sequence[Element]) -> list[str]:
    """What they say, with wrapped lines joined. A long sentence is given in parts that overlap."""
    paragraphs: list[list[Element]] = []
    for line in filter(speaks, elements):
        if earlier := next((each for each in paragraphs if _runs_on(each[-1], line)), None):
            earlier.append(line)
        else:
            paragraphs.append([line])
    texts = (" ".join(line.text for line in paragraph) for paragraph in paragraphs)
    sentences = (sentence.split() for text in texts for sentence in _SENTENCE_END.split(text) if sentence)
    half = _LONGEST // 2
    return [
        " ".join(words[at : at + _LONGEST]) for words in sentences for at in range(0, max(len(words) - half, 1), half)
    ]


def _runs_on(upper: Element, lower: Element) -> bool:
    across, down = _gaps(upper.box, lower.box)
    is_under = not across and lower.box.center.y > upper.box.bottom and down < 0.8 * lower.box.height
    return is_under and not lower.text[:1].isupper() and len(upper.text.split()) > 2


def _gaps(first: Box, second: Box) -> tuple[int, int]:
    across = max(first.left - second.right, second.left - first.right, 0)
    return across, max(first.top - second.bottom, second.top - first.bottom, 0)

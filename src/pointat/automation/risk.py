"""Whether an action may do harm, judged by what its control and that control's dialog mean."""

import math
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from pointat.automation.dialogs import control_at, dialog_of, sentences_of
from pointat.caution.meanings import meaning_of, meanings_of
from pointat.core.geometry import Box, Point
from pointat.core.neighbours import lettered
from pointat.core.scene import Element, Scene
from pointat.language.words import stem, words_of

RISKY_WORDS = frozenset({"delete", "pay", "send"})
UNSURE = 0.25
"""The chance of harm from which to ask. A needless question costs far less than a missing one."""

# More is asked of a text that may have nothing to do with the action: a screen always has some that are doubtful.
_LIKELY, _SURE = 0.5, 0.8
_FEW = 3
_ARTICLES = frozenset({"a", "an", "the", "my", "your"})
_CAPTION_REACH = 30
_LONGEST_QUOTE = 200


class Risk(NamedTuple):
    reason: str
    source: Element | None = None
    """What a key may set off."""


@dataclass(frozen=True, slots=True)
class Judge:
    """Judges actions on one screen. `shown` makes a text of the screen fit to quote."""

    scene: Scene
    risky_words: Collection[str] = RISKY_WORDS
    shown: Callable[[str], str] = str

    def click(self, words: str, point: Point, *, filling: bool = False) -> Risk | None:
        """Innocent words do not excuse the element, nor the element the words, nor either the question."""
        under = [element for element in self.scene.elements if element.box.contains(point)]
        # A text area is large enough to hide a button that was not seen.
        under = [each for each in under if filling or each.subrole != "text_area"]
        if under and all(element.role == "input" for element in under):
            under = [each for each in under if _may_be_pressed(each) and not filling]
            if not under:
                return None
            words = ""
        labels, captions = [each.text for each in under if each.text], self._captions(under, point)
        said = (
            ("the element says", labels, UNSURE),
            ("the words say", [words], _SURE if labels else UNSURE),
            ("the text beside it says", captions, _SURE if labels else UNSURE),
        )
        cause = next((f'{who} "{harm}"' for who, texts, limit in said if (harm := self._harm(texts, limit))), None)
        control = control_at(point, self.scene)
        question = self._question(control, labels or captions or [words], is_harmful=cause is not None)
        if question is None:
            return Risk(cause) if cause else None
        return Risk(f'{cause}, under "{question}"' if cause else f'it answers "{question}"')

    def keys(self, keys: Collection[str], *, in_field: bool) -> list[Risk]:
        """Pixels do not show which control has the focus, so Enter is as risky as any in sight."""
        if not in_field and ("delete" in keys or "backspace" in keys):  # A Mac's Delete key is Backspace.
            return [Risk("a key that deletes is pressed outside a field")]
        return list(self.in_sight()) if "enter" in keys or ("space" in keys and not in_field) else []

    def in_sight(self) -> Iterator[Risk]:
        """All that a key may set off, buttons first."""
        elements = [each for each in self.scene.elements if each.text and _may_be_pressed(each)]
        elements.sort(key=lambda each: each.role != "button")
        for element, meaning in zip(elements, meanings_of([each.text for each in elements]), strict=True):
            is_button = element.role == "button"
            # An icon's name is a guess, and few icons take the focus.
            limit = _LIKELY if is_button else math.inf if element.role == "icon" else _SURE
            harm = self._harm([element.text], limit)
            answers = is_button or max(meaning.assent, meaning.denial) >= limit
            question = self._question(element, [element.text], is_harmful=bool(harm)) if answers else None
            if harm or question:
                under = f', under "{question}"' if question else ""
                yield Risk(f'the key may set off "{harm or self.shown(element.text)}"{under}', element)

    def command(self, text: str) -> Risk | None:
        """Of text that is typed with an Enter where no field is known, as at a terminal. It is not quoted."""
        lines = [line for line in text.split("\n")[:-1] if line.strip()]
        harmful = any(meaning.danger >= _SURE for meaning in meanings_of(lines))
        return Risk("what is typed reads as a command that does harm") if harmful else None

    def _harm(self, texts: Sequence[str], limit: float) -> str | None:
        """A risky word among them, or else the first whose meaning is dangerous."""
        if word := self._risky_word(texts):
            return word
        texts = list(filter(words_of, texts))
        harmful = (text for text, meaning in zip(texts, meanings_of(texts), strict=True) if meaning.danger >= limit)
        return next(map(self.shown, harmful), None)

    def _question(self, control: Element, labels: Sequence[str], *, is_harmful: bool) -> str | None:
        """The harm that the control's dialog speaks of, if the control would bring it about."""
        if control.checked is not None or control.role in ("dropdown", "tab"):
            return None
        dialog = [each for each in dialog_of(control, self.scene) if each != control and each.text not in labels]
        sentences, answers = sentences_of(dialog), meanings_of(labels)
        said = dict(zip(sentences, meanings_of(sentences), strict=True))
        questions = [text for text in said if text.endswith(("?", "？"))]
        is_dialog = any(group.role == "dialog" for group in control.groups) or _has_way_out(control.box, dialog)
        # Under "Cancel your plan?", who can say what Cancel does?
        is_asked = any(_stems(label) in _stems(text) for label in labels for text in questions if words_of(label))
        if all(answer.retreat >= _LIKELY for answer in answers) and not (is_harmful or is_asked):
            denies = any(answer.denial >= UNSURE for answer in answers)
            return self._quote([text for text in said if denies and said[text].saving >= UNSURE])
        # An assent takes up whatever is said near it. Any other control answers only what is plainly put to it.
        if is_asked or any(answer.assent >= UNSURE for answer in answers):
            limits = dict.fromkeys(sentences, UNSURE if questions or is_dialog or len(sentences) <= _FEW else _LIKELY)
            if control.role == "icon" and not (questions or is_dialog):
                # Beside a tool, a lone word is mostly a brand or a title, whose meaning is a guess.
                limits |= {text: _SURE for text in sentences if text.isascii() and text.isalpha()}
        elif control.role in ("icon", "image") and control.text:
            return None
        else:
            statements = sentences if is_dialog and control.role == "button" else []
            limits = dict.fromkeys(statements, _SURE) | dict.fromkeys(questions, _LIKELY)
        harms = (text for text, limit in limits.items() if said[text].danger >= limit or self._risky_word([text]))
        return self._quote(list(harms))

    def _quote(self, sentences: list[str]) -> str | None:
        return " ".join(map(self.shown, sentences))[:_LONGEST_QUOTE] or None

    def _captions(self, under: list[Element], point: Point) -> list[str]:
        """The text by an icon, or by a button's padding."""
        if any(element.role not in ("icon", "image") for element in under):
            return []
        reach = _CAPTION_REACH * self.scene.scale
        return [
            each.text
            for each in (lettered(self.scene) if under else self.scene.elements)
            if max(each.box.left - point.x, point.x - each.box.right, each.box.top - point.y, point.y - each.box.bottom)
            < reach
        ]

    def _risky_word(self, texts: Iterable[str]) -> str | None:
        said = [_stems(text) for text in texts]
        return next((word for word in sorted(self.risky_words) if any(_stems(word) in each for each in said)), None)


def _may_be_pressed(element: Element) -> bool:
    """A field labelled "Send to" only takes the caret, but a box with "Delete" in it may be a button."""
    return element.role != "input" or bool(element.value and element.value == element.text)


def _has_way_out(control: Box, dialog: Sequence[Element]) -> bool:
    """Whether a "Cancel" or the like stands beside the control, or just over or under it."""
    reach = 2.5 * control.height
    near = (each for each in dialog if abs(each.box.center.y - control.center.y) < reach and each.role != "icon")
    return any(meaning_of(each.text).retreat >= _SURE for each in near if each.text)


def _stems(text: str) -> str:
    return f" {' '.join(stem(word) for word in words_of(text) if word not in _ARTICLES)} "

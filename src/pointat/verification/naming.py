"""Whether an element is called what the instruction calls it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from pointat.core.boxes import as_boxes, overlapping
from pointat.core.geometry import Box
from pointat.core.parse import Parse
from pointat.core.scene import Element, Scene, Text
from pointat.language.captions import Captions
from pointat.language.dictionary import Dictionary
from pointat.language.glossary import gloss
from pointat.language.terms import Term, terms_of
from pointat.verification import wording
from pointat.verification.comparison import VAGUE, Comparison, is_in_literal
from pointat.verification.proofreading import Reread, settled
from pointat.verification.verdict import OPEN, PROVED, SPELLED, Verdict

_RECORDS = ("row", "card")
_SETTING = ("set", "change", "adjust")
_LIKELY_NAME, _SURE_NAME = 0.3, 0.5
# The widest space within a label, in its heights: that of a fixed-width font.
_SPACE = 0.9


@dataclass(frozen=True, slots=True)
class Naming:
    scene: Scene
    reread: Reread
    dictionary: Dictionary
    captions: Captions

    def of_target(self, parse: Parse, element: Element) -> Verdict:
        target = parse.target
        if not target.words:
            return PROVED
        comparisons = self.comparisons(parse, element)
        if target.exact:
            return self._exactly(target.words, element, comparisons)
        if not comparisons:
            return self._of_picture(parse, element)
        words = max(comparisons, key=lambda each: (each.is_same, each.is_contained, len(each.shared)))
        reason = wording.contradiction(words, rules := self._rules(parse, element, words)) or self._left_over(
            parse, element, words
        )
        is_other_name = target.role and not words.shared and len(words.lacking) <= 2 and wording.sibling in rules
        if is_other_name and words.extra and not parse.verb:
            reason = reason or wording.mismatch(words)
        if reason := reason or self._with_its_neighbours(element, words):
            return Verdict(reason)
        if words.is_contained or self._is_cut_from(element, words):
            return SPELLED if words.is_same else PROVED
        return PROVED if self._pictures(element, target.words) else OPEN

    def of_anchor(self, parse: Parse, element: Element) -> Verdict:
        """An anchor is most often data, so all its words must be there: on it, in its row or over its column."""
        verdict = self.of_target(parse, element)
        comparisons = self.comparisons(parse, element)
        if verdict.contradicted or verdict.proved or parse.target.exact:
            return verdict
        terms = terms_of(parse.target.words)
        is_description = all(map(self.dictionary.is_everyday, terms))
        if is_description and (
            parse.target.role or not comparisons or element.value is not None or gloss(element.text)
        ):
            return verdict
        if not comparisons:
            return Verdict(f'nothing says "{parse.target.words}"')
        words = max(comparisons, key=lambda each: len(each.shared))
        context = self._context(element, words.asked)
        if words.shared and all(_is_among(term, context) for each in words.lacking for term in each.terms):
            return verdict
        return Verdict(wording.mismatch(words))

    def comparisons(self, parse: Parse, element: Element) -> list[Comparison]:
        """With each text that speaks for an element, its label first."""
        target = parse.target
        strings = [settled(text, target.words, self.reread, exact=target.exact) for text in self._texts(element)]
        if target.words.isascii():
            strings = [gloss(string) or string for string in strings]
        return [Comparison(target.words, string, self.dictionary, parse.verb) for string in strings if string]

    def _texts(self, element: Element) -> Iterator[Text]:
        if element.caption is not None:
            yield from self.scene.elements[element.caption].texts
        elif element.role != "icon":
            is_labelled = any(text.source == "label" for text in element.texts)
            yield from (text for text in element.texts if not (is_labelled and text.source == "guess"))

    def _exactly(self, words: str, element: Element, comparisons: list[Comparison]) -> Verdict:
        is_label = element.role != "text" or element.holder is not None
        if any(
            each.is_exact(is_label=is_label)
            or (not element.text.isalnum() and len(element.text) == 1 and each.is_same and words.isalpha())
            for each in comparisons
        ):
            return SPELLED
        if words.isascii() and gloss(element.text):  # A translation has no exact words.
            return Verdict(wording.contradiction(comparisons[0], wording.POLARITY)) if comparisons else OPEN
        if element.role == "icon" and not comparisons and self._pictures(element, words):
            return PROVED
        return Verdict(f'nearest is "{comparisons[0].shown if comparisons else element.text}", not exactly "{words}"')

    def _of_picture(self, parse: Parse, element: Element) -> Verdict:
        words = Comparison(parse.target.words, element.text, self.dictionary, parse.verb)
        is_sure = element.glyph is not None and element.glyph.chances[0] >= _SURE_NAME
        is_named = self._pictures(element, parse.target.words)
        # A pin also unpins, so only a negation or a listed opposite counts against an icon.
        undoes = any(
            term.key == f"un{shown.key}" or shown.key == f"un{term.key}"
            for term in words.asked_terms
            for shown in words.shown_terms
        )
        rules = (wording.negation, wording.tense) + (wording.opposite,) * (not undoes and not is_named)
        reason = wording.contradiction(words, rules) if is_sure else None
        reason = reason or self._left_over(parse, element, words)
        return Verdict(reason) if reason else PROVED if is_named else OPEN

    def _rules(self, parse: Parse, element: Element, words: Comparison) -> list[wording.Rule]:
        rules = [*wording.POLARITY, *wording.IDENTITY]
        # A field may go by what it holds ("the currency" is EUR), and a label by its icon.
        shows_a_value = words.shown == element.value or parse.verb.casefold() in _SETTING
        shows_a_value |= (
            not any(map(self.dictionary.is_everyday, words.shown_terms))
            and all(map(self.dictionary.is_everyday, words.asked_terms))
            and words.asked.islower()
        )
        is_translated = words.asked.isascii() and gloss(element.text)
        if (
            is_translated
            or self._is_cut_from(element, words)
            or (not words.shared and (shows_a_value or self._pictures(element, words.asked)))
        ):
            rules = [rule for rule in rules if rule in (*wording.POLARITY, wording.tense)]
        return rules

    def _with_its_neighbours(self, element: Element, words: Comparison) -> str | None:
        """A label may have been taken for two, with the word that matters in the other half."""
        if not words.shared or element.id < 0:
            return None
        if not words.lacking:
            start = _start_of_label(self.scene, element)
            return start and wording.contradiction(replace(words, shown=f"{start} {words.shown}"), [wording.negation])
        ours, reach = element.box, self.scene.line_height
        touching = (
            each
            for each in self.scene.row_of(element)
            if max(each.box.left - ours.right, ours.left - each.box.right) < reach
        )
        joined = " ".join(each.text for each in touching if each.role == element.role)
        return wording.contradiction(replace(words, shown=joined), [*wording.POLARITY, wording.other_data])

    def _left_over(self, parse: Parse, element: Element, words: Comparison) -> str | None:
        """A name or a number that the element does not show must be in its row or card, or else on its screen."""
        in_record = any(group.role in _RECORDS for group in element.groups)
        if self._is_cut_from(element, words):
            return None
        said = [term for each in words.lacking for term in each.terms]
        said += terms_of(parse.purpose) if in_record else ()
        said += terms_of(parse.value) if in_record and element.value is None else ()
        data = [term for term in said if self._is_data(term, words, element, in_record)]
        if not data:
            return None
        context = self._context(element, f"{words.asked} {parse.purpose} {parse.value}")
        if not in_record:
            context += [
                term
                for _, text in self.scene.texts()
                for term in terms_of(text.string)
                if not words.shared or not term.is_literal
            ]
        missing = " ".join(term.text for term in data if not _is_among(term, context))
        return f'"{element.text}" has nothing to do with "{missing}"' if missing else None

    def _is_data(self, term: Term, words: Comparison, element: Element, in_record: bool) -> bool:
        if element.value is not None and not in_record:
            # It may be what is to be typed, but the 2 of "Address 2" is not.
            return (
                term.is_literal
                and words.asked_terms[-1:] == (term,)
                and words.asked_terms[-2:-1] == words.shown_terms[-1:]
            )
        if term.is_literal:
            # "Heading 1" and "3D" may be drawn on an icon.
            return in_record or element.role != "icon" or len(term.text) > 3
        if words.shared and words.is_like_a_label and element.role != "icon":
            return term.key not in VAGUE  # "Save draft" is not Save.
        if self.dictionary.is_everyday(term) or len(term.text) < 3:
            return False
        is_name = term.text[0].isupper() and (len(words.asked_terms) > 1 and term != words.asked_terms[0])
        # In "delete ann lee", all that the button leaves over is a name.
        is_all_strange = not any(self.dictionary.is_everyday(each.terms[0]) for each in words.lacking)
        return is_name or (in_record and bool(words.shared) and is_all_strange and not words.is_spoken)

    def _context(self, element: Element, asked: str) -> list[Term]:
        card = next((group.elements for group in element.groups if group.role == "card"), ())
        others = (element, *self.scene.row_of(element), *card)
        strings = [settled(text, asked, self.reread) for each in others for text in each.texts]
        # "The Backup folder" is Backup, with the picture of a folder.
        strings += [self.scene.elements[at].text for at in (self.scene.captions == element.id).nonzero()[0]]
        strings += [group.title for group in element.groups if group.role != "row"]
        strings += [cell.header for each in others if (cell := self.scene.cell_of(each))]
        return [term for string in strings for term in terms_of(string)]

    def _pictures(self, element: Element, words: str) -> bool:
        """Whether the words are a name of its icon. "Saved" is none of a floppy disk's."""
        icons = [element, *(self.scene.elements[at] for at in (self.scene.captions == element.id).nonzero()[0])]
        glyphs = [each.glyph for each in icons if each.glyph is not None and each.role == "icon"]
        if not glyphs or (
            words.casefold().endswith(("ed", "ing")) and all(each.text != words.casefold() for each in icons)
        ):
            return False
        named = self.captions.concepts_called(words)
        return any(glyph.chances @ named[glyph.guesses] >= _LIKELY_NAME for glyph in glyphs)

    @staticmethod
    def _is_cut_from(element: Element, words: Comparison) -> bool:
        start = words.shown.rstrip(".… ").casefold()
        return element.cut and len(start) > 3 and words.asked.casefold().startswith(start)


def _start_of_label(scene: Scene, element: Element) -> str | None:
    """The text that ends only a space before an element's own."""
    ours = next((text.boxes[0] for text in element.texts if text.boxes and text.source != "guess"), element.box)
    reach = Box(ours.left - round(_SPACE * ours.height), ours.top, ours.left + ours.height // 3, ours.bottom)
    near = overlapping(as_boxes([reach]), scene.boxes)[1].tolist()
    texts = (text for at in near for text in scene.elements[at].texts if text.source == "own" and text.boxes)
    return next((x.string for x in texts if reach.contains((x.boxes[-1].right, x.boxes[-1].center.y))), None)


def _is_among(term: Term, others: list[Term]) -> bool:
    return any(term.key == other.key or is_in_literal(term, other) for other in others)

"""The words that were asked for beside the words that a screen shows."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from pointat.language.dictionary import Dictionary
from pointat.language.terms import Term, terms_of, typed
from pointat.language.thesaurus import Expression, expressions_of

_NEGATIONS = "not no never without unable nicht kein pas не без μη μην δεν χωρίς לא אל ללא בלי لا عدم بدون 不 未"
NEGATIONS = frozenset(_NEGATIONS.casefold().split())
_ARTICLES = "a an the my your our this that these those it its i me all"
_LINKS = "of to for and or as at by with from in on into is are be been was were has have"
_GRAMMAR = frozenset(f"{_ARTICLES} {_LINKS}".split())
# "Save my work" and "Save changes" name no two different things.
VAGUE = {
    term.key
    for term in terms_of("document change work item thing content data text selection current one now here everything")
}
_DECORATION = re.compile(r"(?:\s*(?:\.\.\.|[:*]))+$")


@dataclass(frozen=True)
class Comparison:
    asked: str
    shown: str
    dictionary: Dictionary
    verb: str = ""
    """It goes before what is asked, and the screen may or may not show it."""

    @cached_property
    def asked_terms(self) -> tuple[Term, ...]:
        return terms_of(self.verb) + terms_of(self.asked)

    @cached_property
    def shown_terms(self) -> tuple[Term, ...]:
        return terms_of(self.shown)

    @cached_property
    def _sides(self) -> tuple[tuple[Expression, ...], tuple[Expression, ...]]:
        return expressions_of(self.asked_terms), expressions_of(self.shown_terms)

    @cached_property
    def unshown(self) -> list[Expression]:
        """What is asked, and has no counterpart on the screen."""
        ours, theirs = self._sides
        return [each for each in ours if not any(self._answers(each, other) for other in theirs)]

    @cached_property
    def unasked(self) -> list[Expression]:
        ours, theirs = self._sides
        return [other for other in theirs if not any(self._answers(each, other) for each in ours)]

    @cached_property
    def lacking(self) -> list[Expression]:
        """The unshown words that carry meaning."""
        verb = set(terms_of(self.verb))
        return [each for each in self.unshown if _has_content(each) and not verb.issuperset(each.terms)]

    @cached_property
    def extra(self) -> list[Expression]:
        return [each for each in self.unasked if _has_content(each)]

    @cached_property
    def shared(self) -> list[Expression]:
        return [each for each in self._sides[0] if each not in self.unshown and _has_content(each)]

    @cached_property
    def is_same(self) -> bool:
        """The same words in the same order, however they are spaced and whatever their number."""
        asked = terms_of(self.asked)
        return bool(asked) and _run_together(self.shown_terms) in map(_run_together, (asked, self.asked_terms))

    @cached_property
    def is_contained(self) -> bool:
        """Whether the screen shows the very words, perhaps among others."""
        ours, theirs = ([term.key for term in terms] for terms in (terms_of(self.asked), self.shown_terms))
        return self.is_same or (bool(ours) and any(theirs[at : at + len(ours)] == ours for at in range(len(theirs))))

    @property
    def is_spoken(self) -> bool:
        """Whether the words are put as a goal is, and not as a label is printed."""
        return any(term.text in ("the", "a", "an", "my", "this", "these", "it", "I") for term in terms_of(self.asked))

    @property
    def is_like_a_label(self) -> bool:
        return self.asked[:1].isupper() and len(terms_of(self.asked)) <= 4 and not self.is_spoken

    def is_exact(self, *, is_label: bool) -> bool:
        """A label's colon, asterisk or ellipsis is no part of its name."""
        ours, theirs = (typed(text).casefold() for text in (self.asked, self.shown))
        names = (theirs, _DECORATION.sub("", theirs)) if is_label else (theirs,)
        return any(_closed_up(ours) == _closed_up(name) for name in names)

    def _answers(self, ours: Expression, theirs: Expression) -> bool:
        if ours.means(theirs):
            return True
        if ours.opposes(theirs):
            return False
        first, second = ({term.key for term in each.terms} for each in (ours, theirs))
        if first <= second or second <= first:
            # "Turn" is a part of "turn on", unless an "off" stands elsewhere.
            return not any(
                each.opposes(other) for side, other in zip(self._sides, (theirs, ours), strict=True) for each in side
            )
        one, other = ours.terms[0], theirs.terms[0]
        return is_in_literal(one, other, self.asked_terms) or self.dictionary.is_typo(one, other)


def is_in_literal(part: Term, whole: Term, company: Sequence[Term] = ()) -> bool:
    """ "report" and 2024 are in report_2024.txt, and 42 is in INV-42. It is not in 42-B, 4.42 or 2026-42."""
    pieces = whole.pieces
    if not part.is_literal:
        return part.key in pieces and not part.key.isdigit()
    if not part.key.isdigit() or part.key not in pieces or not pieces[0].isalpha():
        return False
    after = pieces[pieces.index(part.key) + 1 :]
    is_extension = len(after) == 1 and whole.text.casefold().endswith(
        f"{part.key}.{whole.text.rpartition('.')[2].casefold()}"
    )
    return is_extension or set(after) <= {term.key for term in company}


def _has_content(expression: Expression) -> bool:
    (first, *rest) = expression.terms
    # The A of "Plan A" is no article.
    return bool(rest) or first.text == "A" or first.text.casefold() not in _GRAMMAR | NEGATIONS


def _run_together(terms: Sequence[Term]) -> str:
    """ "Post code" is "postcode", but "4 2" is not "42"."""
    return "".join(
        f" {term.key} "
        if term.is_literal
        else term.text.casefold()
        if at < len(terms) - 1 and len(term.text) < 5
        else term.key
        for at, term in enumerate(terms)
    )


def _closed_up(text: str) -> str:
    """Only between two letters or two digits can a reader be sure of a space."""
    return re.sub(r"(?<![a-z\d]) | (?![a-z\d])", "", text)

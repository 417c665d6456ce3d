"""From marked tokens to a `Target`. No word is dropped unless it is known to say nothing."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby, pairwise
from typing import Any

from pointat.core.parse import Parse
from pointat.core.target import Target
from pointat.language.lexicon import (
    ARTICLES,
    bar_of,
    is_bare_role,
    is_filler,
    is_kind,
    is_role_word,
    qualities,
    role_of,
)
from pointat.language.tagger import FILLER, LEADS, OF_ANCHOR, OF_TARGET, PURPOSE, VALUE, VERB
from pointat.language.tokens import Token, quotation

_RELATIONS = {"left": "left_of", "right": "right_of", "in": "inside", "level": "in_row_of", "not": "excluding"}
_LINES = {"row": "in_row_of", "column": "in_column_of"}


@dataclass(slots=True)
class _Mention:
    """The words about the target, or about one anchor."""

    lead: str = ""
    leading: list[Token] = field(default_factory=list)
    name: list[Token] = field(default_factory=list)
    role: list[Token] = field(default_factory=list)
    qualifiers: list[list[Token]] = field(default_factory=list)
    anchors: list["_Mention"] = field(default_factory=list)

    @property
    def is_empty(self) -> bool:
        return not (self.name or self.role or self.qualifiers)

    def take(self, part: str, tokens: list[Token]) -> None:
        if part == "q":
            self.qualifiers.append(tokens)
        else:
            (self.name if part == "n" else self.role).extend(tokens)


def assemble(sentence: str, tokens: Sequence[Token], marks: Sequence[str]) -> Parse:
    own, anchors, asides = _Mention(), list[_Mention](), {mark: list[Token]() for mark in (VERB, VALUE, PURPOSE)}
    current, joined = own, False
    # Only what is typed or set can be a value: the Google of "Sign in with Google" is none.
    if VERB not in marks and "r" not in marks:
        marks = ["n" if mark == VALUE else mark for mark in marks]
    neighbours = ["", *(token.text for token in tokens), ""]
    known = {token for at, token in enumerate(tokens) if is_filler(token.text, neighbours[at], neighbours[at + 2])}
    for mark, run in groupby(zip(tokens, marks, strict=True), lambda pair: pair[1]):
        words = [token for token, _ in run]
        if mark in asides:
            asides[mark] += words
        elif mark == FILLER:
            current.name += [token for token in words if token not in known]
            joined = joined or any(token.text.casefold() in ("and", ",") for token in words)
        elif mark in OF_TARGET:
            (current := own).take(mark, words)
        else:
            if mark in LEADS or current is own or _is_full(current, mark):
                lead = mark if mark in LEADS else "in"
                anchor = _Mention(lead, words if mark in LEADS else [])
                parent = own if joined or not _leads_on(current, lead) else current
                parent.anchors.append(current := anchor)
                anchors.append(anchor)
            if mark in OF_ANCHOR:
                current.take(mark.lower(), words)
            joined = False
    # In "insert a row above", nothing follows what looked like a relation.
    own.name += [token for anchor in anchors if anchor.is_empty and not anchor.anchors for token in anchor.leading]
    verb, value, purpose = (_text(words) for words in asides.values())
    fields = _fields(own)
    if not fields:
        own.name = asides[VALUE] or asides[VERB] or list(tokens)  # "Type '8'" on a calculator
        return Parse(Target(**_fields(own) or {"words": sentence}))
    return Parse(Target(**fields), verb, value, purpose)


def _is_full(anchor: _Mention, mark: str) -> bool:
    return mark != "Q" and bool(anchor.name and anchor.role)


def _leads_on(anchor: _Mention, lead: str) -> bool:
    """Whether the next anchor says which this one is, as in "the row below Order 42", and not where the target is."""
    if not anchor.lead or "between" in (lead, anchor.lead) or lead == "not":
        return False
    return not (anchor.name and (role_of(_text(anchor.role)) or {}).get("role") in _LINES)


def _fields(mention: _Mention) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    name = list(mention.name)
    for run in mention.qualifiers:
        known, unknown = qualities([token.text.casefold() for token in run], fields)
        fields |= known
        name += [run[at] for at in unknown]
    if mention.role and name and name[-1].text.islower() and is_bare_role(f"{name[-1].text} {_text(mention.role)}"):
        mention = replace(mention, role=[name.pop(), *mention.role])  # The "scroll" of "scroll bar" is no name.
    if mention.role:
        role = role_of(_text(mention.role))
        name += mention.role if role is None and not (mention.lead and name and is_kind(_text(mention.role))) else []
        if role is not None and not mention.lead:
            # The tagger may take all of "unit dropdown" for a role.
            name += [token for token in mention.role[:-1] if not (is_role_word(token.text) or is_filler(token.text))]
        fields |= role or {}
    quoted = [text for token in name if (text := quotation(token.text))]
    is_exact = len(quoted) == 1 and all(quotation(token.text) or is_filler(token.text) for token in name)
    fields |= {"words": quoted[0], "exact": True} if is_exact else {"words": _text(name)}
    for anchor in mention.anchors:
        if anchor.lead == "in" and not anchor.name and (zone := bar_of(_text(anchor.role))):
            fields.setdefault("at", zone)
        elif described := _fields(anchor):
            if anchor.lead == "in" and described.keys() == {"at"}:  # "In the top right of the screen"
                fields |= described
            else:
                _attach(fields, anchor.lead, Target(**described))
    if len(fields.get("between", ())) == 1:
        fields["near"] = fields.pop("between")[0]
    return {key: value for key, value in fields.items() if value}


def _attach(fields: dict[str, Any], lead: str, anchor: Target) -> None:
    relation = _RELATIONS.get(lead, lead)
    if relation == "between" and len(fields.get(relation, ())) < 2:
        fields[relation] = (*fields.get(relation, ()), anchor)
        return
    if relation == "inside" and anchor.role in _LINES:
        relation = _LINES[anchor.role]
        if anchor.words and not anchor.words.isdigit():
            anchor = replace(anchor, role=None)
    relation = "near" if relation == "between" else relation
    # A second anchor of one sort holds the first, as a pane does a toolbar.
    fields[relation] = _within(fields[relation], anchor) if relation in fields else anchor


def _within(inner: Target, outer: Target) -> Target:
    return replace(inner, inside=_within(inner.inside, outer) if isinstance(inner.inside, Target) else outer)


def _text(tokens: list[Token]) -> str:
    """As it was typed, without an article."""
    tokens = sorted(tokens, key=lambda token: token.start)
    if len(tokens) > 1 and tokens[0].text in ARTICLES:
        tokens = tokens[1:]
    spaces = [" " * (before.end < after.start) for before, after in pairwise(tokens)]
    return "".join(token.text + space for token, space in zip(tokens, [*spaces, ""], strict=False))

"""Instructions and `Target`s to the readings that ranking weighs."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import cast

from pointat.core.errors import InputError
from pointat.core.geometry import Box
from pointat.core.target import Anchor, Target
from pointat.language.phrases import masked, unwrapped, wordings_of
from pointat.language.query import Query, Reading, Relation, Wording

MAX_LENGTH = 500

_RELATIONS: dict[Relation, str] = {
    "in_row_of": r"(?:in|on|of|for|from|at the end of) the (?:same )?(?:row|line) "
    r"(?:of|for|with|as|containing|that (?:has|says|contains|shows)|labell?ed|named|showing|where)"
    r"|in (?:the )?row(?= \D)|in line with|level with",
    "in_column_of": r"(?:in|of|from) the (?:same )?column (?:of|for|with|as|headed|titled|named|labell?ed)",
    "left_of": r"(?:(?:to|on|at) the )?left(?:-hand)?(?: side)? of|before",
    "right_of": r"(?:(?:to|on|at) the )?right(?:-hand)?(?: side)? of|after",
    "above": r"above|on top of|over",
    "below": r"below|under(?:neath)?|beneath",
    "near": r"next to|beside|near(?:est)?(?: to)?|adjacent to|closest to|alongside|by",
    "between": r"(?:in )?between",
    "inside": r"inside(?: of)?|within|belonging to|(?:at|on|in) the (?:\w+ )?(?:end|start|corner) of",
}
_LEAD = (
    r"(?:(?:that|which) (?:is|sits) |located |just |directly |immediately "
    r"|right (?=next|above|below|under|after|before|beside))*"
)
_SPATIAL = re.compile(
    rf" {_LEAD}(?:" + "|".join(f"(?P<{name}>{words})" for name, words in _RELATIONS.items()) + ") (?=.)", re.IGNORECASE
)
_LOOSE_SPATIAL = {"before", "after", "over", "by"}
_BELONGING = re.compile(r" (?:of|for|on|in|from) (?=.)", re.IGNORECASE)
_PURPOSE = re.compile(
    r",? (?:in order to|so that|(?<!next )(?<!closest )(?<!nearest )(?<!adjacent )to(?= [a-z])(?! the | last))"
)
_POSSESSIVE = re.compile(r"^(?P<verb>(?:[a-z]+ )*?)(?P<owner>[A-Z][\w .-]*)['’]s (?P<owned>.+)$")
_TRAILING_LINE = re.compile(r"(?P<anchor>.+) (?:(?P<in_row_of>row|line)|(?P<in_column_of>column))$", re.IGNORECASE)

_VERTICAL, _HORIZONTAL = r"(?P<v>top|upper|bottom|lower)", r"(?P<h>left|right)(?:-hand)?"
_PLACE = r"(?: (?:corner|side|edge|part|area))?(?: of the (?:screen|window|page|app|application|image|display))?"
_ZONE_LAST = re.compile(
    rf"(?:^|,? )\(?(?:(?:at|in|on|near|from) the (?:very |far )?|(?<=[,(])|(?<=, ))"
    rf"(?:{_VERTICAL}[- ]?)?(?:{_HORIZONTAL}|(?P<c>cent(?:er|re)|middle))?(?<=\w){_PLACE}\)?$",
    re.IGNORECASE,
)
_ZONE_FIRST = re.compile(rf"^(?:the )?{_VERTICAL}[- ]{_HORIZONTAL}{_PLACE}(?: |$)", re.IGNORECASE)
# Parts of a window that have no title to find them by.
_AREAS = {
    r"dialog(?:ue)?(?: box)?|pop-?up|modal|(?:open |context )?menu": "overlay",
    r"side ?(?:bar|panel|pane)": "side",
    r"(?:status|task|bottom)[ ]?bar|footer": "bottom",
    r"(?:tool|title|menu|top|app|nav|navigation|header)[ ]?bar|header|top navigation": "top",
    r"list|table|page|screen|window|form|grid": None,
}
_AREA = re.compile(
    r" (?:in|on|of|from|inside) the (?:(?:left|right|main|open) )?(?:"
    + "|".join(f"({area})" for area in _AREAS)
    + ")$",
    re.IGNORECASE,
)
_COUNTING = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth")
_ORDINALS = {word: at for at, word in enumerate(_COUNTING, start=1)}
_ORDINALS |= {"last": -1, "final": -1, "second to last": -2, "second-to-last": -2, "second last": -2, "penultimate": -2}
_ORDINALS |= {"leftmost": 1, "topmost": 1, "rightmost": -1, "bottommost": -1}
_ORDINAL = re.compile(
    r"\b(?:the )?(?:very )?("
    + "|".join(sorted(_ORDINALS, key=len, reverse=True))
    + r"|[1-9]\d{0,2}(?:st|nd|rd|th)) (?=\S)",
    re.IGNORECASE,
)


def readings_of(target: str | Target) -> list[Reading]:
    """Every reading that does not depend on the screen."""
    if isinstance(target, Target):
        query = _query_of(target)
        return [Reading(query, "firm" if query.placed else "whole")]
    text, named = unwrapped(_checked(target))
    found = [Reading(Query(wordings_of(text, named=named)), "whole")]
    for query, firm in _placings(text, named):
        found.append(Reading(query, "firm" if firm else "loose"))
    return list(dict.fromkeys(found))


def _checked(words: str) -> str:
    if not isinstance(words, str):
        raise InputError(f"what to find must be words or a Target, not {type(words).__name__}")
    if not words.strip():
        raise InputError("the words are empty: say what to find, such as 'the save button'")
    if len(words) > MAX_LENGTH:
        raise InputError(f"the words are {len(words)} characters long, and the limit is {MAX_LENGTH}")
    return words.encode(errors="replace").decode()


def _query_of(target: Target) -> Query:
    words = _checked(target.words) if target.words.strip() else ""
    wordings = (Wording(words, exact=target.exact, named=True),) if target.exact or not words else wordings_of(words)
    if target.role:
        wordings = tuple(replace(wording, hint=target.role) for wording in wordings)
    anchors = ((name, getattr(target, name, None)) for name in _RELATIONS)
    relations = tuple((name, _anchor_of(anchor)) for name, anchor in anchors if anchor is not None)
    return Query(wordings, relations, target.nth, target.at, target.role)


def _anchor_of(anchor: Anchor) -> Query | Box:
    if isinstance(anchor, str | Target):
        return _query_of(anchor if isinstance(anchor, Target) else Target(anchor))
    return Box.checked(anchor)


def _placings(text: str, named: bool) -> Iterator[tuple[Query, bool]]:
    """Readings in which some words say where the element is, and whether they can mean nothing else."""
    if named and (purpose := _PURPOSE.search(masked(text))):
        text = text[: purpose.start()]
    rest, zone = _zoned(text)
    spatial = list(_SPATIAL.finditer(masked(rest)))[:2]
    for split in spatial or list(_BELONGING.finditer(masked(rest)))[-2:]:
        query = replace(_counted(rest[: split.start()], named), zone=zone)
        firm = bool(spatial) and split[0].strip().lower() not in _LOOSE_SPATIAL and query.wordings[-1].named
        yield from _related(query, cast(Relation, split.lastgroup or "inside"), rest[split.end() :], firm)
        if stacked := {"before": "above", "after": "below"}.get(split[0].strip().lower()):
            yield from _related(query, cast(Relation, stacked), rest[split.end() :], firm=False)
    if owner := _POSSESSIVE.match(rest):
        query = replace(_counted(owner["verb"] + owner["owned"], named), zone=zone)
        yield from _related(query, "inside", owner["owner"], firm=False)
    query = replace(_counted(rest, named), zone=zone)
    if query.placed and not spatial:
        # "Align at the top" may be a command, but "the X at the top right" is surely about a corner.
        yield query, bool(zone and " " in zone and query.wordings[-1].named)


def _related(query: Query, relation: Relation, anchor: str, firm: bool) -> Iterator[tuple[Query, bool]]:
    if relation == "between":
        ends = anchor.split(" and ", 1)
        if len(ends) == 2:
            yield replace(query, relations=tuple((relation, _anchor(end)) for end in ends)), firm
        return
    if relation in ("inside", "in_row_of") and not query.nth and (nth := _anchor(anchor).nth):
        # "Edit in the third row" is the third Edit.
        yield replace(query, nth=nth), False
    elif relation == "inside" and re.search(r" (?:menu|dialog|pop-?up)$", anchor):
        # Its title is outside it, or may not be shown at all.
        yield replace(query, zone="overlay"), False
    elif relation == "inside" and (line := _TRAILING_LINE.match(anchor)):
        relation, anchor = cast(Relation, line.lastgroup), line["anchor"]
    yield replace(query, relations=((relation, _anchor(anchor)),)), firm or relation in ("in_row_of", "in_column_of")
    tabular = relation in ("inside", "in_row_of") and not re.search(r" (?:card|panel|dialog|menu|window)$", anchor)
    if tabular and query.wordings[0].text and not query.wordings[-1].dropped_role:
        # "The price of Marigold" may be a cell, under the heading Price.
        crossing: tuple[tuple[Relation, Query], ...]
        crossing = ("in_row_of", _anchor(anchor)), ("in_column_of", Query(query.wordings))
        yield Query((Wording("", hint="text"),), crossing), False


def _anchor(text: str) -> Query:
    rest, zone = _zoned(text)
    # "The first tab" counts; "First name" does not.
    query = _counted(rest, named=True) if re.match(r"the [a-z\d]", rest) else Query(wordings_of(rest, named=True))
    return replace(query, zone=zone)


def _zoned(text: str) -> tuple[str, str | None]:
    """The text without the part of the screen that it names, and that part."""
    zone = None
    if area := _AREA.search(masked(text)):
        text, zone = text[: area.start()], list(_AREAS.values())[(area.lastindex or 0) - 1]
    place = _ZONE_LAST.search(masked(text)) or _ZONE_FIRST.match(masked(text))
    if place and any(place.groups()):
        vertical = {"upper": "top", "lower": "bottom"}.get((place["v"] or "").lower(), place["v"])
        zone = " ".join(filter(None, (vertical, place["h"]))).lower() or "center"
        text = text[: place.start()] + text[place.end() :]
    return text, zone


def _counted(text: str, named: bool) -> Query:
    ordinal = _ORDINAL.search(masked(text))
    if ordinal is None:
        return Query(wordings_of(text, named=named))
    word, before, after = ordinal[1].lower(), text[: ordinal.start()], text[ordinal.end() :]
    nth = _ORDINALS.get(word) or int(word[:-2])
    return Query(wordings_of(f"{before}the {after}", named=named), nth=nth)

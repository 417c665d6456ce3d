"""Readings that only the screen suggests: in "edit invoice 42", the text Invoice 42 says where and "edit" says what."""

import re
from dataclasses import replace

from pointat.language.phrases import unwrapped, wordings_of
from pointat.language.query import Query, Reading, Wording
from pointat.language.words import FILLER, plain
from pointat.retrieval.index import Index

_LINKS = r"(?:the|a|an|my|this|to|of|for|on|in|from|with|by|about|called|named)"
_HOLDER = re.compile(r"(?:tab|card|panel|row|section|window|dialog|item|entry)\b", re.IGNORECASE)
_LEFT_OVER = re.compile(rf"(?:\b{_LINKS} )+\x00|\x00(?: {_HOLDER.pattern})?", re.IGNORECASE)
_MAX_MENTIONS = 2


def with_its_verb(whole: Reading, instruction: str, index: Index) -> Reading:
    """In "Push notifications" or "Click here" the verb is part of the name, if the screen spells it so."""
    spelled = plain(instruction)
    if spelled == plain(unwrapped(instruction)[0]) or spelled not in index.plain:
        return whole
    return replace(whole, query=Query((Wording(instruction.strip()), *whole.query.wordings)))


def mentions(instruction: str, index: Index) -> list[Reading]:
    text, named = unwrapped(instruction)
    tokens = text.split()[:24]
    labels = {f" {label} " for label in index.plain if label.count(" ") < 8}
    joined, found, taken = "|".join(labels), [], set[int]()
    spans = [
        (start, start + length)
        for length in range(min(len(tokens) - 1, 6), 0, -1)
        for start in range(len(tokens) - length + 1)
    ]
    for start, end in spans:
        name = " ".join(tokens[start:end])
        words = plain(name).split()
        if not words or words[0] in FILLER or words[-1] in FILLER or taken.intersection(range(start, end)):
            continue
        # Part of a label will do, if it is too particular to be there by chance.
        particular = len(words) > 1 or words[0].isdigit() or (start > 0 and name[0].isupper())
        if f" {' '.join(words)} " not in (joined if particular else labels) or (start == 0 and not particular):
            continue
        # In "open the recent files", an everyday word is there by chance. In "close the Home tab" it is meant.
        if not particular and index.overlap.is_everyday(words[0]) and not _HOLDER.match(" ".join(tokens[end:])):
            continue
        marked = " ".join([*tokens[:start], "\x00", *tokens[end:]])
        rest = " ".join(_LEFT_OVER.sub("\x00", _LEFT_OVER.sub("\x00", marked)).replace("\x00", "").split())
        asked = set(plain(rest).split()) - FILLER
        # In "the 2024 report", both words are in the one label report_2024.txt.
        if asked and not any(f" {' '.join(words)} " in label and asked.intersection(label.split()) for label in labels):
            taken.update(range(start, end))
            wordings = tuple(replace(each, dropped_clause=False) for each in wordings_of(rest, named=named))
            anchor = Query((Wording(name, named=True),))
            found.append(Reading(Query(wordings, (("inside", anchor),)), "mention"))
    # "The Email field" mentions Email, but is no relation.
    return [reading for reading in found if all(each.text for each in reading.query.wordings)][:_MAX_MENTIONS]

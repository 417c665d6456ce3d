"""The concepts that the encoder tells apart: those of concepts.txt, then every other name that several families use.

A line of concepts.txt, which is model-labelled, is `name :: other names in icon sets :: captions`.
"""

import re
from collections import defaultdict
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from pointat.synthetic.icon_families import families
from recipes.common import kept

MIN_FAMILIES = 4
_ORDERED = re.compile(r"\b(to|a z|z a|up down|down up|left right|right left|\d \d)\b")


@dataclass(frozen=True, slots=True)
class Concept:
    name: str
    synonyms: tuple[str, ...] = ()
    captions: tuple[str, ...] = ()


def key_of(name: str) -> str:
    """Families disagree on word order: "arrow left" is "left arrow". But "a z" is not "z a"."""
    return name if _ORDERED.search(name) else " ".join(sorted(name.split()))


@cache
def written_concepts() -> list[Concept]:
    lines = Path(__file__).with_name("concepts.txt").read_text(encoding="utf-8").splitlines()
    rows = [[field.split(" | ") for field in line.split(" :: ")] for line in lines if " :: " in line]
    return [
        Concept(name, tuple(word for word in synonyms if word != "-"), tuple(captions))
        for (name,), synonyms, captions in rows
    ]


def name_counts() -> dict[str, int]:
    """How many families use each name. A family that applications really use counts twice."""
    users = defaultdict(set)
    for family in families("training"):
        for icon in family.icons():
            users[icon.names[0]].add(family)
    return {name: sum(1 + family.common for family in used) for name, used in users.items()}


def concepts() -> list[Concept]:
    """Index 0 is "no icon at all"."""
    found = [Concept(""), *written_concepts()]
    taken = set(index_by_key(found))
    for name, count in sorted(kept("icon-names", name_counts).items(), key=lambda item: (-item[1], item[0])):
        if count > MIN_FAMILIES + 1 and key_of(name) not in taken:
            taken.add(key_of(name))
            found.append(Concept(name))
    return found


def index_by_key(vocabulary: list[Concept]) -> dict[str, int]:
    index = {key_of(name): at for at, concept in enumerate(vocabulary) for name in concept.synonyms}
    return index | {key_of(concept.name): at for at, concept in enumerate(vocabulary)}

"""Ways to ask for a control, paired with what the control is called."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

from pointat.language.words import plain
from pointat.synthetic import lexicon
from pointat.synthetic.assets import debian_package, npm_package
from pointat.synthetic.office import command_labels
from recipes.icons.vocabulary import written_concepts

_APPLICATIONS = ("common", "writer", "calc", "impress", "draw")


@dataclass(frozen=True, slots=True)
class Meaning:
    asks: tuple[str, ...]
    names: tuple[str, ...]


Group = list[Meaning]
"""Meanings that are seen side by side, and so must be told apart."""


def _group(pairs: Iterable[tuple[Iterable[str], Iterable[str]]]) -> Group:
    meanings = (Meaning(*(tuple(filter(None, map(plain, texts))) for texts in pair)) for pair in pairs)
    return [meaning for meaning in meanings if meaning.asks and meaning.names]


def lexicon_groups() -> list[Group]:
    """Model-labelled intents. A control's other labels are ways to ask for it, too."""
    return [
        _group(
            ([*control.intents("training"), *control.labels[1:3]], [control.labels[0], *control.labels])
            for control in group.controls
        )
        for group in lexicon.groups()
    ]


def tooltip_groups() -> list[Group]:
    """The label and the tip of each widget in LibreOffice's dialogs, and of each of its commands."""
    files = (path for name in _APPLICATIONS for path in sorted(debian_package(f"libreoffice-{name}").rglob("*.ui")))
    commands = [(labels[1:], labels[:1]) for labels in command_labels().values()]
    return [_group(_tips(path)) for path in files] + _in_eights(_group(commands))


def _tips(path: Path) -> Iterator[tuple[list[str], list[str]]]:
    widgets = list(ElementTree.parse(path).iter("object"))
    label = "property[@name='label']"
    labels = {each.findtext("property[@name='mnemonic-widget']"): each.findtext(label) for each in widgets}
    for widget in widgets:
        name = widget.findtext(label) or labels.get(widget.get("id", ""))
        tip = widget.findtext("child/object/property[@name='AtkObject::accessible-description']")
        tip = tip or widget.findtext("property[@name='tooltip-text']")
        if name and tip and "%" not in tip:
            # "Inserts a row." is asked for as "insert a row".
            ask = re.sub(r"^(\w+?)(?<!s)s\b", r"\1", re.sub(r"^(\w+)ies\b", r"\1y", tip.split(". ")[0]))
            yield [" ".join(ask.split()[:16])], [name.replace("_", "")]


def icon_groups() -> list[Group]:
    """What icons are called and tagged."""
    tags = defaultdict(list)
    for name, words in json.loads((npm_package("lucide-static") / "tags.json").read_bytes()).items():
        tags[name] += words[:4]
    for name, icon in json.loads((npm_package("@vscode/codicons") / "dist/metadata.json").read_bytes()).items():
        tags[name] += [icon["description"]]
    for icon in json.loads((npm_package("@mdi/svg") / "meta.json").read_bytes()):
        tags[icon["name"]] += icon["aliases"] if icon["name"].count("-") < 2 else []
    written = [([*concept.synonyms, *concept.captions[:3]], [concept.name]) for concept in written_concepts()]
    return _in_eights(_group(written)) * 8 + _in_eights(_group((words, [name]) for name, words in tags.items()))


def _in_eights(meanings: Group) -> list[Group]:
    return [meanings[at : at + 8] for at in range(0, len(meanings), 8)]

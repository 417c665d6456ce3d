"""The crawl as datasets: model-labelled instructions, and more that are made from the names in its trees.

A file in `instructions/` is one application's. A line in brackets starts a screen, which it knows by a few rare keys,
so that it is found again in a new crawl. Each line after it has, between tabs: the kind and the wording, a marked
sentence, and the key of each right answer, of which an absent target has none.
"""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from random import Random
from typing import NamedTuple

from pointat import Target
from pointat.language.words import words_of
from recipes.captures.screens import Node, Screen, read_screens
from recipes.common import CRAWL, WORK
from recipes.parser.generated import VERBS
from recipes.parser.grammar import Speaker
from recipes.parser.markup import Marked

INSTRUCTIONS = Path(__file__).with_name("instructions")
_LOOKS, _SCREENS_PER_APPLICATION, _MADE_PER_SCREEN = 2, 10, 20
_ROLES = {"text_area": "input", "stepper": "input", "split_button": "button", "list_item": "menu_item"}
_ROLES |= {"window_control": "button", "column_header": "text", "cell": "text"}
_FIELDS = ("input", "dropdown", "checkbox", "radio", "switch", "slider")


class Written(NamedTuple):
    screen: tuple[str, ...]
    kind: str
    wording: str
    marked: Marked
    keys: tuple[str, ...]


def written(application: str) -> Iterator[Written]:
    path, screen = INSTRUCTIONS / f"{application}.txt", ()
    for line in path.read_text(encoding="utf-8").splitlines() if path.exists() else ():
        if line.startswith("["):
            screen = tuple(line[1:-1].split("\t"))
        else:
            labels, sentence, *keys = line.split("\t")
            yield Written(screen, *labels.split(), Marked.read(sentence), tuple(keys))


def dataset(source: str, split: str) -> Path:
    """`source` is "written" or "made"."""
    folder = WORK / f"crawl-{source}-{split}"
    if not (folder / "samples.jsonl").exists():
        by_application = defaultdict(list)
        for screen in read_screens(CRAWL, split):
            by_application[screen.application.name].append(screen)
        rows = [
            row for screens in by_application.values() for row in {"written": _written, "made": _made}[source](screens)
        ]
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "samples.jsonl").write_text("".join(f"{json.dumps(row)}\n" for row in rows), encoding="utf-8")
    return folder


def short_key(node: Node) -> str:
    return node.key.partition("/")[2]


def varied(screens: list[Screen], count: int) -> list[Screen]:
    """Each in turn is the one with the most controls that the earlier ones lack."""
    chosen, seen = [], set()
    keys = {
        screen.id: {node.key for node in screen.elements if node.name and node.role not in ("text", "cell")}
        for screen in screens
    }
    for _ in range(count):
        best = max(screens, key=lambda screen: min(len(keys[screen.id] - seen), 40))
        if len(keys[best.id] - seen) < 4:
            break
        chosen.append(best)
        seen |= keys[best.id]
    return chosen


def _written(screens: list[Screen]) -> Iterator[dict]:
    nodes = {screen.id: {short_key(node): node for node in screen.elements} for screen in screens}
    for each in written(screens[0].application.name):
        showing = [screen for screen in screens if nodes[screen.id].keys() >= {*each.screen, *each.keys[:1]}]
        for screen in list(
            {screen.id.partition("/")[2].partition("-")[0]: screen for screen in reversed(showing)}.values()
        )[:_LOOKS]:
            answers = [nodes[screen.id][key] for key in each.keys if key in nodes[screen.id]]
            if not any("covered" in node.states for node in answers[:1]):
                yield _row(screen, each.marked.sentence, answers, each.kind, each.wording)


def _made(screens: list[Screen]) -> Iterator[dict]:
    rng = Random(screens[0].application.name)
    speaker, elsewhere = (
        Speaker(rng),
        [node for screen in screens for node in screen.elements if _name_of(node) and node.role != "text"],
    )
    for screen in varied(screens, _SCREENS_PER_APPLICATION):
        nodes = [node for node in screen.elements if _name_of(node) and "covered" not in node.states]
        weights = [
            4 if node.shows == "icon" or node.role in _FIELDS else 0.3 if node.role in ("text", "cell") else 1
            for node in nodes
        ]
        for node in dict.fromkeys(rng.choices(nodes, weights, k=_MADE_PER_SCREEN) if nodes else ()):
            namesakes = [each for each in nodes if words_of(_name_of(each)) == words_of(_name_of(node))]
            # A field's name is its label's too, but a click on the label may do nothing.
            is_label = any(_role_of(each) in _FIELDS for each in namesakes)
            if is_label and node.role == "text":
                continue
            namesakes = [each for each in namesakes if not (is_label and each.role == "text")]
            kind = "field" if _role_of(node) in _FIELDS else "icon" if node.shows == "icon" else "text"
            if len(namesakes) <= 3:
                yield _row(screen, _asking_for(node, speaker, rng), namesakes, kind, "name")
        # What another screen of the application has is a near miss on this one.
        said = [
            set(words_of(text))
            for node in screen.nodes
            for text in (node.name, node.description, *(line.text for line in node.lines))
        ]
        for node in rng.sample(elsewhere, min(len(elsewhere), 2)) if len(screen.unlabelled) < 3 else ():
            if not any(set(words_of(_name_of(node))) <= words for words in said):
                yield _row(screen, _asking_for(node, speaker, rng), [], "absent", "name")


def _name_of(node: Node) -> str:
    """What a person could call it, from the picture alone."""
    shown = " ".join(line.text for line in node.lines)
    name = (
        node.label or shown * (node.role in ("checkbox", "radio", "switch")) if _role_of(node) in _FIELDS else shown
    ) or (node.name or node.description) * (node.shows == "icon")
    name = re.sub(r"\s*\(.*\)$|\s*:$", "", name.partition("\n")[0])
    return (
        name
        if 0 < len(name.split()) <= 6
        and re.search(r"[a-z]{2}", name)
        and not re.search(r"[{}_]|[a-z][A-Z]|\w-\w+-\w", name)
        else ""
    )


def _role_of(node: Node) -> str:
    return _ROLES.get(node.role, node.role)


def _asking_for(node: Node, speaker: Speaker, rng: Random) -> str:
    role, name = _role_of(node), _name_of(node)
    role = rng.choice(["icon", "button"]) if node.shows == "icon" and role == "button" else role
    is_sayable = role in (*_FIELDS, "button", "icon", "link", "tab", "menu_item", "text")
    target = Target(
        name.lower() if rng.random() < 0.25 else name,
        role=role if is_sayable and rng.random() < 0.5 else None,
        exact=bool(node.lines) and rng.random() < 0.08,
    )
    verb = rng.choice(VERBS.get(role, VERBS[None])) if rng.random() < (0.3 if role in VERBS else 0.05) else ""
    return Marked.read(speaker.say(target, verb=verb)).sentence


def _row(screen: Screen, instruction: str, answers: list[Node], kind: str, wording: str) -> dict:
    first, *others = [node.box for node in answers] or [None]
    application = screen.application
    return {
        "image": str(screen.image),
        "instruction": instruction,
        "bbox": first,
        "also": others,
        "kind": kind,
        "wording": wording,
        "app": application.name,
        "platform": application.toolkit,
    }

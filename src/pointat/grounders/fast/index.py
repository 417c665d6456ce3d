"""Each element of a screen, described once for any number of instructions."""

from collections.abc import Container
from typing import get_args

import numpy as np

from pointat.core.arrays import Floats
from pointat.core.boxes import centres, sizes
from pointat.core.scene import Element, Scene
from pointat.core.vocabulary import SORTS, GroupRole, TextSource
from pointat.grounders.fast.twins import twins_of
from pointat.language.encoder import TextEncoder
from pointat.language.glossary import gloss
from pointat.language.overlap import Overlap
from pointat.language.words import plain, stem
from pointat.perception.icons import Glyphs

SOURCES = (*get_args(TextSource), "caption", "header", "title")
"""The last three speak for an element from a distance: an icon's caption, a cell's column, and its group."""
RANKED_AS = {"slider": "input", "scroll_bar": "image", "swatch": "icon", "text_area": "input", "stepper": "input"}
RANKED_AS |= {"split_button": "button", "expander": "icon", "window_control": "icon"}
"""People ask for these too seldom for the ranker to learn them, so it takes each for what it is most like."""
_RANKED_SORTS = np.array(
    [[RANKED_AS.get(sort, sort) == each for each in SORTS if each not in RANKED_AS] for sort in SORTS], np.float32
)
_GROUPS = get_args(GroupRole)
# A longer line is a sentence of a document. It is found by its words, which saves most of the encoding.
_LONGEST_LABEL = 9


class Index:
    def __init__(self, scene: Scene, encode: TextEncoder, everyday: Container[str]) -> None:
        self.scene = scene
        rows = [
            (each.id, SOURCES.index(source), text) for each in scene.elements for source, text in _texts(scene, each)
        ]
        self.labels = list(dict.fromkeys(text for _, _, text in rows))
        """Each different text, once."""
        places = {label: at for at, label in enumerate(self.labels)}
        self.texts: list[list[tuple[int, int]]] = [[] for _ in scene.elements]
        """For each element, the source and the label of each of its texts."""
        for element, source, text in rows:
            self.texts[element].append((source, places[text]))
        self.owners, self.sources, self.rows = (
            np.array([(*row[:2], places[row[2]]) for row in rows], np.intp).reshape(-1, 3).T
        )
        self.overlap = Overlap(self.labels, everyday)
        bare = [plain(label) for label in self.labels]
        self.spellings = frozenset(bare)
        self.usual = np.array([all(stem(word) in everyday for word in text.split()) for text in bare], bool)
        """Whether a label is made of the words that interfaces use, as a command is and data seldom is."""
        self.encoded = np.array([_has_meaning(text) for text in bare], bool)
        encodings = iter(encode.with_words([text for text, wanted in zip(bare, self.encoded, strict=True) if wanted]))
        self.encodings = [next(encodings) if wanted else None for wanted in self.encoded]
        self.vectors = np.array([each.vector for each in self.encodings if each], np.float32).reshape(-1, encode.width)
        drawn = [each for each in scene.elements if each.glyph]
        self.glyphs = Glyphs.stacked([each.glyph for each in drawn if each.glyph])
        self.pictures = np.full(len(scene.elements), -1)
        """The row of `glyphs` that each element shows, or that lies in it or stands before it."""
        for row, each in reversed(list(enumerate(drawn))):
            self.pictures[[at for at in (each.caption, each.holder) if at is not None and each.role == "icon"]] = row
        self.pictures[[each.id for each in drawn]] = np.arange(len(drawn))
        self.twins = twins_of(scene)
        """The id of the first of the elements that nothing but their place tells apart."""
        self.traits = _traits(scene, self.twins)

    def __len__(self) -> int:
        return len(self.scene.elements)


def _texts(scene: Scene, element: Element) -> list[tuple[str, str]]:
    texts: list[tuple[str, str]] = [(text.source, text.string) for text in element.texts]
    if element.role in ("swatch", "scroll_bar") and not any(source == "label" for source, _ in texts):
        texts.append(("label", f"{element.text} {element.role}"))
    if element.caption is not None:
        texts.append(("caption", scene.elements[element.caption].text))
    if (cell := scene.cell_of(element)) and cell.row >= 0:
        texts.append(("header", cell.header))
    texts += [("title", group.title) for group in element.groups if group.title not in ("", element.text)][:2]
    return [(source, form) for source, text in texts for form in (text, gloss(text)) if form and plain(form)]


def _has_meaning(text: str) -> bool:
    return text.count(" ") < _LONGEST_LABEL and any("a" <= char <= "z" for char in text)


def _traits(scene: Scene, twins: np.ndarray) -> Floats:
    """What ranking knows of each element, whatever is asked."""
    overlay = scene.chances("overlay")
    flags = [
        [
            each.covered,
            each.selected,
            each.placeholder,
            bool(each.checked),
            bool(each.value),
            each.role == "icon",
            each.caption is not None,
            each.holder is not None,
            each.color not in (None, "black", "white", "gray"),
            *map({group.role for group in each.groups}.__contains__, _GROUPS),
        ]
        for each in scene.elements
    ]
    places = centres(scene.boxes) / (scene.width, scene.height)
    margins = np.hstack([scene.boxes[:, :2], (scene.width, scene.height) - scene.boxes[:, 2:]]) / scene.line_height
    columns = [
        scene.chances(*SORTS) @ _RANKED_SORTS,
        scene.chances("disabled"),
        overlay,
        np.sort(overlay[:, 0])[-5:].sum() / 5 * (1 - overlay),
        np.array(flags, np.float32).reshape(len(twins), 9 + len(_GROUPS)),
        np.log(sizes(scene.boxes) / scene.line_height).clip(-1, 3.5) / 2,
        places,
        np.exp(-margins / 3),
        np.log(np.bincount(twins)[twins])[:, None] / 2,
        np.full((len(twins), 1), np.log1p(len(twins)) / 4),
    ]
    return np.hstack(columns, dtype=np.float32)

"""A perceived screen, made ready for any number of instructions."""

from collections import defaultdict
from collections.abc import Container, Hashable
from typing import get_args

import numpy as np

from pointat.core.arrays import Floats, Indices, Mask
from pointat.core.boxes import centres, holds, sizes
from pointat.language.encoder import TextEncoder
from pointat.language.glossary import gloss
from pointat.language.overlap import Overlap
from pointat.language.words import plain, stem
from pointat.perception.detector import STATES
from pointat.perception.perceiver import Sight
from pointat.perception.pieces import SORTS, Source

SOURCES: tuple[Source, ...] = get_args(Source)
OVERLAY, DISABLED = STATES.index("overlay"), STATES.index("disabled")
# A longer line is a sentence of a document. It is found by its words, which saves most of the encoding.
_LONGEST_LABEL = 9
_DIM = 0.25


class Index:
    def __init__(self, sight: Sight, encode: TextEncoder, everyday: Container[str]) -> None:
        self.sight = sight
        rows = [
            (element, form, SOURCES.index(source), form != text)
            for element, text, source in sight.words
            for form in (text, gloss(text))
            if form and plain(form)
        ]
        self.labels = [label for _, label, _, _ in rows]
        self.owners = np.array([element for element, _, _, _ in rows], np.intp)
        self.sources = np.array([source for _, _, source, _ in rows], np.intp)
        self.glossed = np.array([glossed for _, _, _, glossed in rows], bool)
        self.overlap = Overlap(self.labels, everyday)
        self.plain = [plain(label) for label in self.labels]
        self.usual = np.array([all(stem(word) in everyday for word in text.split()) for text in self.plain], bool)
        """Whether a label is made of the words that interfaces use, as a command is and data seldom is."""
        self.encoded = np.array([_has_meaning(text) for text in self.plain], bool)
        self.vectors = encode([text for text, wanted in zip(self.plain, self.encoded, strict=True) if wanted])
        drawn = np.flatnonzero(sight.glyph >= 0)
        lent = np.array([at for at in drawn.tolist() if _speaks_for_input(sight, at)], np.intp)
        self.pictured = np.concatenate([drawn, sight.holder[lent]])
        """The element that each row of `glyphs` speaks for."""
        self.glyphs = sight.glyph[np.concatenate([drawn, lent])]
        dimness = sight.panels.dimness(sight.boxes)
        veil = dimness * _is_veiled(sight, dimness)
        self.twins = _twins(sight, veil > _DIM)
        """The same number for elements that nothing but their place tells apart."""
        self.shadowed = _shadowed(sight, veil > _DIM)
        """Whether an element lies behind a modal dialog that has one with the same words."""
        self.traits = _traits(sight, dimness, veil)
        self.joins = _joins(sight)

    def __len__(self) -> int:
        return len(self.sight.boxes)


def _speaks_for_input(sight: Sight, at: int) -> bool:
    elements = sight.scene.elements
    return bool(elements[at].role == "icon" and sight.holder[at] >= 0 and elements[sight.holder[at]].role == "input")


def _has_meaning(text: str) -> bool:
    return text.count(" ") < _LONGEST_LABEL and any("a" <= char <= "z" for char in text)


def _joins(sight: Sight) -> list[tuple[int, int, float]]:
    """Each part of a larger control, that control, and how many times likelier the part must be to stand for both."""
    icons = np.flatnonzero(sight.caption >= 0).tolist()
    labels = [at for at in np.flatnonzero(sight.holder >= 0).tolist() if sight.scene.elements[at].role != "icon"]
    joins = [(at, int(sight.holder[at]), 6.0) for at in labels]
    for at in icons:
        caption = int(sight.caption[at])
        joins.append((at, caption, 2.0) if sight.holder[caption] < 0 else (at, int(sight.holder[caption]), 12.0))
    return joins


def _is_veiled(sight: Sight, dimness: Floats) -> bool:
    """Whether a modal dialog dims the screen: most of it, or all but an island."""
    dim = dimness > _DIM
    if dim.sum() < 2 or dim.mean() > 0.5:
        return bool(dim.sum() > 1)
    island = np.concatenate([sight.boxes[~dim, :2].min(axis=0), sight.boxes[~dim, 2:].max(axis=0)])
    shares = island / np.tile([sight.scene.width, sight.scene.height], 2)
    return bool(shares.min() > 0.1 and shares.max() < 0.9 and not holds(island[None], sight.boxes[dim]).any())


def _shadowed(sight: Sight, behind: Mask) -> Mask:
    texts = [element.text.casefold() for element in sight.scene.elements]
    in_front = {text for text, hidden in zip(texts, behind, strict=True) if text and not hidden}
    return np.array([hidden and text in in_front for text, hidden in zip(texts, behind, strict=True)], bool)


def _traits(sight: Sight, dimness: Floats, veil: Floats) -> Floats:
    """What ranking knows of each element, whatever is asked."""
    overlay = sight.states[:, OVERLAY]
    in_front = float(np.sort(overlay)[-5:].sum()) / 5
    is_icon = np.array([element.role == "icon" for element in sight.scene.elements], bool)
    held = sight.holder >= 0
    flags = [
        overlay,
        in_front * (1 - overlay),
        sight.states[:, DISABLED],
        dimness,
        veil,
        held & ~is_icon,
        sight.caption >= 0,
    ]
    return np.hstack(
        [sight.sorts, np.array(flags, np.float32).T, np.log(sizes(sight.boxes) / sight.line).clip(-1, 3.5)]
    )


def _twins(sight: Sight, behind: Mask) -> Indices:
    """Elements that say or show the same are twins if they line up, or are of one sort on one layer."""
    prose = sight.sorts[:, SORTS.index("prose")] > 0.7
    alike: dict[Hashable, list[int]] = defaultdict(list)
    for element in sight.scene.elements:
        kind = element.role if element.checked is not None or element.value is not None else element.role == "icon"
        alike[element.text.casefold(), kind, behind[element.id], prose[element.id]].append(element.id)
    twins = np.arange(len(sight.boxes))
    places = np.hstack([centres(sight.boxes), sight.boxes[:, :1]]) / sight.line
    sort = sight.sorts.argmax(axis=1) + len(SORTS) * (sight.states[:, OVERLAY] > 0.5)
    sort += 2 * len(SORTS) * ((sight.holder >= 0) + 2 * (sight.caption >= 0))
    for members in map(np.array, alike.values()):
        if len(members) == 1:
            continue
        if sight.scene.elements[members[0]].role == "icon":
            # One name covers many pictures.
            looks = sight.glyphs.vectors[sight.glyph[members]]
            groups = _groups(looks)
        else:
            groups = [np.arange(len(members))]
        for group in (members[each] for each in groups):
            for key in (*places[group].T, sort[group]):
                order = np.argsort(key, kind="stable")
                for run in np.split(group[order], np.flatnonzero(np.diff(key[order]) > 0.2) + 1):
                    if len(run) > 1:
                        twins[np.isin(twins, twins[run])] = twins[run].min()
    return twins


def _groups(looks: Floats) -> list[Indices]:
    left, groups = np.arange(len(looks)), []
    while len(left):
        same = looks[left] @ looks[left[0]] > 0.85
        groups.append(left[same])
        left = left[~same]
    return groups

"""A name beside each element of a shortlist, as the ranking network reads them."""

from functools import lru_cache
from typing import Any, NamedTuple, get_args

import numpy as np
from numpy.typing import NDArray

from pointat.core.arrays import Floats, Indices
from pointat.core.parse import Parse
from pointat.core.vocabulary import GroupRole, Role
from pointat.grounders.fast.index import RANKED_AS, SOURCES, Index
from pointat.language import overlap
from pointat.language.captions import Affinity, Captions
from pointat.language.encoder import TextEncoder
from pointat.language.words import FILLER, plain, stem, words_of
from pointat.perception.icons import NO_ICON
from pointat.verification.roles import role_fits

SHORTLIST, LONGEST_NAME = 32, 14
ROLES = (
    None,
    *(role for role in get_args(Role) if role not in RANKED_AS),
    *get_args(GroupRole),
    "slider",
    "cell",
    "column",
)
_OWN = SOURCES.index("title")
"""The sources before this one name an element. A title only says where it is."""
_SHARPNESS = 16
_SAME, _MISREAD, _GIVEN, _ASKED = map(
    overlap.FEATURES.index, ("same", "misread", "share of the instruction", "share of the label")
)
_LIKENESS = 2


class Features(NamedTuple):
    """Nothing of one candidate depends on another, so training can take any of them away."""

    candidates: Floats  # (shortlist, features)
    pairs: Floats  # (shortlist, words, features): each asked word against each candidate
    words: Floats  # (words, features)
    vectors: Floats  # (1 + words, width): of the name, and then of each word in it
    name: Floats  # (features,)

    def inputs(self) -> dict[str, NDArray[Any]]:
        return {key: value[None] for key, value in self._asdict().items()}


class Comparer:
    def __init__(self, encode: TextEncoder, captions: Captions) -> None:
        self._encode, self._captions = encode, captions
        self._affinity = lru_cache(maxsize=256)(lambda text: captions(text, encode([text])[0]))

    def __call__(self, index: Index, parse: Parse) -> tuple[Indices, Features]:
        """The first twin of each shortlisted element, and their features."""
        name, typed = parse.target.words, parse.phrase
        asked = words_of(typed)[:LONGEST_NAME] or (typed,)
        # In "filter the inbox" the verb alone says most.
        texts = [plain(name), " ".join(asked), asked[0] if len(asked) > 1 else "", plain(parse.purpose)]
        encodings = self._encode.with_words([text or texts[1] for text in texts])
        given = np.array([bool(text) for text in texts], np.float32)
        shared = index.overlap(name)
        if parse.verb:
            with_verb = index.overlap(typed)
            shared = np.maximum(shared, with_verb * (with_verb[:, _SAME, None] > 0))
        likeness = np.zeros((len(index.labels), len(texts)), np.float32)
        likeness[:, :2] = (0.85 * shared[:, _GIVEN] * (0.6 + 0.4 * shared[:, _ASKED]))[:, None]
        likeness[index.encoded] = index.vectors @ np.array([each.vector for each in encodings]).T * given
        # One wrong letter throws a vector far off.
        likeness[:, 0] = np.maximum(likeness[:, 0], np.maximum(shared[:, _SAME], 0.93 * shared[:, _MISREAD]))
        affinities = [self._affinity(text or texts[1]) for text in texts]
        pictures = [_pictures(index, affinity) * weight for affinity, weight in zip(affinities, given, strict=True)]
        fits = role_fits(index.scene, parse.target.role)

        merits = likeness[:, :2].max(axis=1) + 0.3 * shared[:, _GIVEN]
        shortlist = _shortlist(
            index,
            np.maximum(merits, 0.8 * likeness[:, 2:].max(axis=1)),
            np.max(
                [each[:, _LIKENESS] * weight for each, weight in zip(pictures, (1, 1, 0.9, 0.9), strict=True)], axis=0
            ),
            fits,
        )
        best = np.array([_best_text(index, at, merits) for at in shortlist], np.intp).reshape(-1, 2)
        by_label = _padded(np.hstack([likeness, shared, index.usual[:, None], index.encoded[:, None]]))
        by_picture = _padded(np.hstack([pictures[0], *(each[:, :3] for each in pictures[1:])]))
        by_source = np.zeros((len(shortlist), len(SOURCES), 2), np.float32)
        for row, at in enumerate(shortlist):
            for source, label in index.texts[at]:
                by_source[row, source] = np.maximum(by_source[row, source], (likeness[label, 1], shared[label, _GIVEN]))
        stated = parse.target.role is not None
        candidates: list[NDArray[Any]] = [
            by_label[best[:, 1]],
            np.eye(len(SOURCES) + 1)[best[:, 0], :_OWN],
            by_source.reshape(len(shortlist), -1),
            by_picture[index.pictures[shortlist]],
            index.traits[shortlist],
            np.column_stack([fits[shortlist] * stated, np.log(fits[shortlist] + 0.03) * stated / 3]),
        ]
        vectors = encodings[1].words[: len(asked)]
        features = Features(
            np.hstack(candidates, dtype=np.float32),
            self._pairs(index, shortlist, best[:, 1], asked, vectors),
            self._words(parse, asked),
            np.vstack([encodings[1].vector, vectors], dtype=np.float32),
            self._name(parse, asked, affinities),
        )
        return shortlist, features

    def _pairs(
        self, index: Index, shortlist: Indices, labels: Indices, asked: tuple[str, ...], vectors: Floats
    ) -> Floats:
        """Word with word: what each candidate's label, picture and surroundings make of each asked word."""
        spelled = _padded(index.overlap.of_words(asked).T)
        drawn = _padded(self._captions.uses(asked, index.glyphs.guesses, index.glyphs.chances))
        pairs = np.zeros((len(shortlist), len(asked), 8), np.float32)
        for row, (at, label) in enumerate(zip(shortlist, labels, strict=True)):
            if label >= 0 and (encoding := index.encodings[label]):
                alike = vectors @ encoding.words.T
                pairs[row, :, :3] = np.column_stack([alike.max(axis=1), alike[:, 0], alike[:, -1]])
            for source, other in index.texts[at]:
                pairs[row, :, 4 + (source >= _OWN)] = np.maximum(pairs[row, :, 4 + (source >= _OWN)], spelled[other])
        pairs[:, :, 3], pairs[:, :, 6:] = spelled[labels], drawn[index.pictures[shortlist]]
        return pairs

    def _words(self, parse: Parse, asked: tuple[str, ...]) -> Floats:
        verb, capitals = (
            len(words_of(parse.verb)),
            set(words_of(" ".join(x for x in parse.phrase.split() if x[0].isupper()))),
        )
        rows = [
            [
                at == 0,
                at == len(asked) - 1,
                at < verb,
                at / 8,
                word in FILLER,
                stem(word) in self._captions.everyday,
                word[0].isdigit(),
                word in capitals,
            ]
            for at, word in enumerate(asked)
        ]
        return np.array(rows, np.float32)

    def _name(self, parse: Parse, asked: tuple[str, ...], affinities: list[Affinity]) -> Floats:
        target, typed = parse.target, parse.target.words.split()
        flags = [
            target.exact,
            target.is_qualified,
            bool(parse.verb),
            bool(parse.value),
            bool(parse.purpose),
            # Title Case and an ellipsis are how labels are printed, not how people speak.
            target.words.endswith(("...", "…"))
            or (len(typed) > 1 and typed[0][0].isupper() and typed[-1][0].isupper()),
            target.words[0].isupper(),
            np.log(len(asked)),
            # A known label that fits far better than any on the screen is a strong sign of absence.
            affinities[0].best,
            affinities[1].best,
        ]
        return np.array(
            [*flags, *(role == RANKED_AS.get(target.role or "", target.role) for role in ROLES)], np.float32
        )


def _shortlist(index: Index, by_label: Floats, by_picture: Floats, fits: Floats) -> Indices:
    merits = _padded(by_picture[:, None])[index.pictures, 0]
    own = index.sources < _OWN
    np.maximum.at(merits, index.owners[own], by_label[index.rows[own]])
    # A field with no label has nothing else to be chosen by.
    merits += 0.15 * fits + 0.1 * index.scene.chances("input", "dropdown").sum(axis=1)
    firsts = np.flatnonzero(index.twins == np.arange(len(index)))
    return firsts[np.argsort(-merits[firsts], kind="stable")[:SHORTLIST]]


def _best_text(index: Index, element: int, merits: Floats) -> tuple[int, int]:
    texts = [(source, label) for source, label in index.texts[element] if source < _OWN]
    return max(texts, key=lambda text: merits[text[1]], default=(-1, -1))


def _pictures(index: Index, affinity: Affinity) -> Floats:
    guesses, chances = index.glyphs.guesses, index.glyphs.chances
    similarity = affinity.similarity[:, guesses]  # (tiers, icons, guesses)
    # A soft maximum: one likely guess that fits well is enough, since a picture has many meanings.
    soft = np.log((chances * np.exp(_SHARPNESS * similarity)).sum(axis=2)) / _SHARPNESS
    expected = (chances * similarity).sum(axis=2) / chances.sum(axis=1)
    named = np.sqrt((chances * affinity.named[:, guesses]).sum(axis=2))
    sureness = [chances[:, 0], chances[:, :5].sum(axis=1), (chances * (guesses == NO_ICON)).sum(axis=1)]
    return np.array([*soft, *expected, *named, *similarity[:, :, 0], *sureness], np.float32).T


def _padded(rows: NDArray[Any]) -> Floats:
    """With a last row of zeros, which the index -1 picks for an element that has none."""
    return np.concatenate([rows, np.zeros((1, *rows.shape[1:]))], dtype=np.float32)

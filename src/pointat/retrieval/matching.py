"""How well each element answers to a name, wherever it is.

A text branch scores every label and an icon branch every picture, each on the one scale of log-odds against "nothing
here is it". They are fused by a soft maximum, and a third score adds what the element's role and layer say.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from pointat.core.arrays import Floats, Indices
from pointat.language import overlap
from pointat.language.captions import TIERS, Affinity, Captions
from pointat.language.encoder import TextEncoder
from pointat.language.query import HINTS, Wording
from pointat.language.words import FILLER, plain, stem, words_of
from pointat.perception.icons import NO_ICON
from pointat.perception.pieces import SORTS
from pointat.retrieval.index import SOURCES, Index
from pointat.retrieval.scorer import Scorer

IMPOSSIBLE = -30.0
BRANCHES = ("text", "icon")
_FITS = {hint: np.array([fits.get(sort, 0) for sort in SORTS], np.float32) for hint, fits in HINTS.items()}
_SHARPNESS, _SHADOW, _NAMED_HEADING = 16, 2.5, 1.5
# The columns of a picture's features that take in every tier of captions.
LIKENESS, _NAMED = TIERS - 1, 3 * TIERS - 1
_RIVALLED = [0, 1, 2 * TIERS, 2 * TIERS + 1]
_SAME, _MISREAD, _GIVEN, _ASKED = map(
    overlap.FEATURES.index, ("same", "misread", "share of the instruction", "share of the label")
)
_LOST_NUMBER, _OTHER_NUMBER = map(overlap.FEATURES.index, ("numbers the label lacks", "another number"))


@dataclass(frozen=True, slots=True)
class Evidence:
    """One branch's features for one wording: a row for each label or picture, with the element that it is part of."""

    branch: str
    elements: Indices
    features: Floats
    context: Floats


@dataclass(frozen=True, slots=True)
class Match:
    """A value for each element."""

    odds: Floats
    """Log-odds that it answers to the name."""
    parts: Mapping[str, Floats]
    spelled: Floats
    """1 where its text is the name, letter for letter."""


def role_fit(index: Index, hint: str) -> Floats:
    return index.sight.sorts @ _FITS[hint]


class Matcher:
    def __init__(self, encode: TextEncoder, captions: Captions) -> None:
        self._encode, self._captions = encode, captions
        self._affinity = lru_cache(maxsize=64)(lambda text: captions(text, encode([text])[0]))

    def prepare(self, wordings: Sequence[Wording]) -> None:
        """Encoding in one batch is quicker than one by one."""
        self._encode([text for wording in wordings for text in (plain(wording.text), _verb(wording)) if text])

    def evidence(self, index: Index, wording: Wording) -> list[Evidence]:
        (vector,) = self._encode([plain(wording.text)])
        affinity = self._affinity(plain(wording.text))
        shared = index.overlap(wording.text)
        similarity = 0.85 * shared[:, _GIVEN] * (0.6 + 0.4 * shared[:, _ASKED])
        similarity[index.encoded] = index.vectors @ vector
        # One wrong letter throws a vector far off.
        similarity = np.maximum(similarity, np.maximum(shared[:, _SAME], 0.93 * shared[:, _MISREAD]))
        pictures = _picture_features(index, affinity)
        rivals = [affinity.best, float(similarity.max(initial=0)), float(pictures[:, LIKENESS].max(initial=0))]
        asked = self._wording_features(wording, rivals, shared)
        verb_text, verb_icon = self._verb_likeness(index, _verb(wording))

        sources = np.eye(len(SOURCES), dtype=np.float32)[index.sources]
        text = [
            similarity,
            *(similarity - rival for rival in rivals),
            index.encoded,
            *shared.T,
            *sources.T,
            index.usual,
            verb_text,
        ]
        # These are rules and not features: no likeness makes 41 into 42, or a near miss into a quotation.
        possible = shared[:, _LOST_NUMBER if wording.named else _OTHER_NUMBER] == 0
        if wording.exact:
            possible &= shared[:, [_SAME, _MISREAD]].any(axis=1) | index.glossed  # A gloss has no exact words.

        # An icon beside words that say something else is a decoration.
        best_label = np.zeros(len(index) + 1, np.float32)
        np.maximum.at(best_label, index.owners, similarity)
        caption = index.sight.caption[index.pictured]
        beside = np.where(caption >= 0, best_label[caption], best_label[index.pictured])
        margins = [pictures[:, LIKENESS] - rival for rival in rivals]
        icon = [*pictures.T, *margins, beside, beside > 0, index.sight.sorts[index.pictured, SORTS.index("icon")]]
        # A floppy disk is "save" by name. Beside it, a download arrow that only may mean so is another command.
        icon += [*(pictures[:, _RIVALLED] - pictures[:, _RIVALLED].max(axis=0, initial=0)).T, verb_icon]
        shown = pictures[:, _NAMED] > 0.3 if wording.exact else np.ones(len(pictures), bool)

        context = _context(index, wording)
        return [
            Evidence(
                branch,
                elements[rows],
                _with(np.array(own, np.float32).T[rows], asked),
                _with(context[elements[rows]], asked),
            )
            for branch, elements, own, rows in (
                ("text", index.owners, text, possible),
                ("icon", index.pictured, icon, shown),
            )
        ]

    def match(self, index: Index, wordings: Sequence[Wording], scorers: Mapping[str, Scorer]) -> Match:
        parts = {name: np.full(len(index), IMPOSSIBLE, np.float32) for name in BRANCHES}
        odds, spelled = np.full(len(index), IMPOSSIBLE, np.float32), np.zeros(len(index), np.float32)
        for wording in wordings:
            if not wording.text:
                fit = role_fit(index, wording.hint or "text")
                odds = np.logaddexp(odds, 2.5 + 2.5 * np.log(fit + 0.01))
                continue
            for rows in self.evidence(index, wording):
                own = scorers[rows.branch](rows.features)
                np.logaddexp.at(parts[rows.branch], rows.elements, own)
                np.logaddexp.at(odds, rows.elements, own + scorers["context"](rows.context))
                if rows.branch == "text":
                    np.maximum.at(spelled, rows.elements, rows.features[:, 5 + _SAME])
        # A heading is an unlikely thing to click, but a test may well wait for one.
        odds = np.where(spelled * index.traits[:, SORTS.index("heading")] > 0.5, odds.clip(_NAMED_HEADING), odds)
        odds -= _SHADOW * index.shadowed
        # Twins differ only by noise, which must not choose between them.
        possible = odds > IMPOSSIBLE + 1
        mean = np.bincount(index.twins, odds * possible) / np.maximum(np.bincount(index.twins, possible), 1)
        odds = np.where(possible, mean[index.twins], odds).astype(np.float32)
        fused = np.logaddexp(*parts.values())
        return Match(odds, parts | {"role": odds - np.where(fused > IMPOSSIBLE + 1, fused, 0)}, spelled)

    def _verb_likeness(self, index: Index, verb: str) -> tuple[Floats, Floats]:
        """Of each label and each picture. "Filter the inbox" asks for a funnel, however like an envelope it sounds."""
        labels = np.zeros(len(index.labels), np.float32)
        if not verb:
            return labels, np.zeros(len(index.glyphs), np.float32)
        labels[index.encoded] = index.vectors @ self._encode([verb])[0]
        return labels, _picture_features(index, self._affinity(verb))[:, 1]

    def _wording_features(self, wording: Wording, rivals: list[float], shared: Floats) -> Floats:
        words = [word for word in words_of(wording.text) if word not in FILLER]
        rare = sum(stem(word) not in self._captions.everyday for word in words)
        flags = [wording.dropped_role, wording.dropped_verb, wording.dropped_clause, wording.named, wording.exact]
        typed = wording.text.split()
        # Title Case and an ellipsis are how labels are printed, not how people speak.
        printed = wording.text.endswith(("...", "…")) or (
            len(typed) > 1 and typed[0][0].isupper() and typed[-1][0].isupper()
        )
        style = [
            printed,
            wording.text[0].isupper(),
            len(words) < len(words_of(wording.text)),
            np.log1p(len(words)),
            min(rare, 2),
            bool(_verb(wording)),
        ]
        return np.array([*flags, *style, *rivals, shared[:, _SAME].max(initial=0)], np.float32)


def _verb(wording: Wording) -> str:
    """The first word of a goal that has an object."""
    words = words_of(wording.text)
    return words[0] if not wording.named and len(words) > 2 and FILLER.intersection(words[1:3]) else ""


def _picture_features(index: Index, affinity: Affinity) -> Floats:
    glyphs, rows = index.sight.glyphs, index.glyphs
    guesses, chances = glyphs.guesses[rows], glyphs.chances[rows]
    similarity = affinity.similarity[:, guesses]  # (tiers, icons, guesses)
    # A soft maximum: one likely guess that fits well is enough, since a picture has many meanings.
    soft = np.log((chances * np.exp(_SHARPNESS * similarity)).sum(axis=2)) / _SHARPNESS
    expected = (chances * similarity).sum(axis=2) / chances.sum(axis=1)
    named = np.sqrt((chances * affinity.named[:, guesses]).sum(axis=2))
    covered = (chances * affinity.covered[guesses]).sum(axis=1)
    sureness = [chances[:, 0], chances[:, :5].sum(axis=1), (chances * (guesses == NO_ICON)).sum(axis=1)]
    return np.array([*soft, *expected, *named, *similarity[:, :, 0], *sureness, covered], np.float32).T


def _context(index: Index, wording: Wording) -> Floats:
    fit = role_fit(index, wording.hint) if wording.hint else np.zeros(len(index), np.float32)
    misfit = np.log(fit + 0.03) * bool(wording.hint)
    # A role word is a stronger claim than the verb "type" or "turn on".
    stated = wording.dropped_role or not wording.dropped_verb
    return np.hstack(
        [index.traits, np.array([fit * stated, misfit * stated, fit * (not stated), misfit * (not stated)]).T]
    )


def _with(rows: Floats, shared: Floats) -> Floats:
    return np.hstack([rows, np.broadcast_to(shared, (len(rows), len(shared)))], dtype=np.float32)

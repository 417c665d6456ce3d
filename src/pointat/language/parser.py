"""Words to the `Target`s that they may mean."""

from dataclasses import replace
from functools import lru_cache

from pointat.core.geometry import Box
from pointat.core.parse import Parse
from pointat.core.target import Anchor, Target
from pointat.language.assembly import assemble
from pointat.language.encoder import TextEncoder
from pointat.language.lexicon import is_bare_role, role_of
from pointat.language.tagger import FILLER, OF_TARGET, PURPOSE, VALUE, VERB, Tagger, Tagging
from pointat.language.tokens import Token, checked, quotation, tokenise

_MOST, _UNLIKELY = 4, 0.03
_REMEMBERED = 1024
_NAME, _ROLE, _ = OF_TARGET


class Parser:
    def __init__(self, encode: TextEncoder) -> None:
        self._tag = Tagger(encode)
        self._of_sentence = lru_cache(_REMEMBERED)(self._parse_sentence)

    def __call__(self, target: str | Target) -> tuple[Parse, ...]:
        """Likeliest first. Only the screen can say whether "insert a row above" is a command or a place."""
        if not isinstance(target, Target):
            return self._of_sentence(checked(target))
        stated = self._with_plain_anchors(target)
        bare = self._bare(stated)
        return (bare,) if bare.target == stated else (bare, Parse(stated, chance=0, stated=True))

    def _parse_sentence(self, sentence: str) -> tuple[Parse, ...]:
        tokens = tokenise(sentence)
        taggings = self._tag(tokens)
        chances: dict[Parse, float] = {}
        for marks, chance in taggings:
            parse = _with_its_role(assemble(sentence, tokens, marks))
            chances[parse] = chances.get(parse, 0) + chance
        ranked = sorted(chances, key=chances.__getitem__, reverse=True)[:_MOST]
        likely = [each for each in ranked if chances[each] >= _UNLIKELY * chances[ranked[0]]]
        labels = (assemble(sentence, tokens, marks) for marks in _as_labels(tokens, taggings[0]))
        return (
            *(replace(each, chance=chances[each]) for each in likely),
            *(replace(each, chance=0) for each in dict.fromkeys(labels) if each not in likely),
        )

    def _bare(self, target: Target) -> Parse:
        """A `Target`'s words may be "the Save button", but they never say where it is."""
        if target.words.strip():
            target = replace(target, words=checked(target.words))
        if target.words.strip() and not target.exact:
            said = self._of_sentence(target.words)[0]
            name = said.target
            if name.words and not (name.is_qualified or said.purpose or said.value):
                role = target.role or name.role
                bare = replace(target, words=name.words, exact=name.exact, role=role)
                return Parse(bare, verb=said.verb, stated=role == target.role)
        return Parse(target, stated=True)

    def _with_plain_anchors(self, target: Target) -> Target:
        return target.with_anchors(self._plain_anchor)

    def _plain_anchor(self, anchor: Anchor) -> Target | Box:
        if not isinstance(anchor, str | Target):
            return Box.checked(anchor)
        stated = self._with_plain_anchors(anchor if isinstance(anchor, Target) else Target(anchor))
        bare = self._bare(stated)
        # An anchor is often data, and "Gift card" is no card called Gift. Only "the" says that it is a phrase.
        return bare.target if bare.target.exact or stated.words.startswith("the ") else stated


def _with_its_role(parse: Parse) -> Parse:
    """ "The editor" is a kind of thing, unless the screen turns out to have a label that says so."""
    target = parse.target
    if target.role or target.exact or not is_bare_role(target.words):
        return parse
    return replace(parse, target=replace(target, words="", **role_of(target.words) or {}))


def _as_labels(tokens: list[Token], best: Tagging) -> list[tuple[str, ...]]:
    """Any words may be a label, whatever they look like: all of them, or those between "click the" and "button"."""
    if any(quotation(token.text) for token in tokens) and len(tokens) == 1:
        return []
    inner = [at for at, mark in enumerate(best.marks) if mark not in (FILLER, VALUE, PURPOSE)] or [0]
    named = [at for at in inner if best.marks[at] not in (VERB, _ROLE)] or inner
    spans = (0, len(tokens) - 1), (inner[0], inner[-1]), (named[0], named[-1]), (named[0], inner[-1])
    after_verb = [(1, len(tokens) - 1)] * (inner[0] > 1)  # "Click Click me"
    return [
        tuple(_NAME if first <= at <= last else mark for at, mark in enumerate(best.marks))
        for first, last in (*spans, *after_verb)
    ]

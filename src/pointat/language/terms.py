"""A text as terms that can be compared: words, and literals such as amounts, addresses and identifiers."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

from pointat.core.lookalikes import as_it_looks
from pointat.language.words import stem, words_of

_PLAINER = str.maketrans("‘’‚“”„−–—‐‑", "'''\"\"\"-----")
_CURRENCY = "$€£¥₹₽₩₺₪¢"
_UNITS = r"[kmgt]i?b|[kmg]?hz|[kmc]?m|[km]?g|m?l|m?s|h|min|px|pt|dpi|fps|lbs?|oz|ft|mi|k?w|v|[ap]m|°[cf]?|usd|eur|gbp"
_AMOUNT = re.compile(rf"([-+±(]?)([{_CURRENCY}]?)([-+]?)(\d[\d,]*\.?\d*|\.\d+)(%|[{_CURRENCY}]|)(\)?)")
# "Total: - $5" is negative, and "Plan - $5" is not.
_LOOSE_SIGN = re.compile(rf"((?:^|: )[-+]) (?=[{_CURRENCY}\d])|([{_CURRENCY}]) (?=\d)|(?<=\d) ([%{_CURRENCY}])(?!\d)")
_MEASURE = re.compile(rf"(?<![\w-])(\d+(?:[.,]\d+)*) ?({_UNITS})\b", re.IGNORECASE)
_UNSPACED = re.compile(r"([\u3040-\u30ff\u3400-\u9fff])")
_LITERAL = re.compile(r".*(?:\d|\w[@_\\]\w|\w\.\w\w|://|\w[+#]+$)|[/.~]\w")
_NEGATED = re.compile(r"\b(?:can'?t|cannot|(?:do|does|did|is|are|was|were|has|have|could|would|should|wo)n'?t)\b", re.I)
# Japanese and Korean put their "not" after what it negates.
_NEGATIVE_ENDING = re.compile(r"ない|ません|않\w*|\b안 ?[함됨하되]\w*")
_NEGATED_BY_ENDING = re.compile(rf"(.+?)(?:{_NEGATIVE_ENDING.pattern})")
_NUMBERS = "zero one two three four five six seven eight nine ten eleven twelve"


class Term(NamedTuple):
    key: str
    """Equal for two spellings of one thing: "Colours" and "color", or "$1,200.00" and "$1200"."""
    text: str
    is_literal: bool

    @property
    def pieces(self) -> tuple[str, ...]:
        """The keys of the words and numbers inside a literal, as "report" is inside report_2024.txt."""
        return tuple(map(stem, words_of(self.text))) if self.is_literal else ()


def typed(text: str) -> str:
    """With one form for the characters that a keyboard and a typesetter give differently."""
    return " ".join(as_it_looks(unicodedata.normalize("NFKC", text)).translate(_PLAINER).split())


@lru_cache(maxsize=8192)
def terms_of(text: str) -> tuple[Term, ...]:
    text = _NEGATED.sub("not", typed(text))
    if _NEGATIVE_ENDING.search(text):  # Where there is none, the longer pattern would start over at every letter.
        text = _NEGATED_BY_ENDING.sub(r"not \1 ", text)
    text = _MEASURE.sub(r"\1 \2", _LOOSE_SIGN.sub(r"\1\2\3", text))
    chunks = _UNSPACED.sub(r" \1 ", text).split()
    if len(chunks) == 1 and not any(map(str.isalnum, text)):  # A lone sign is the whole label of a button.
        return tuple(Term(stem(word), text, False) for word in words_of(text))
    terms = []
    for chunk in chunks:
        if _LITERAL.match(bare := _unpunctuated(chunk)):
            terms.append(Term(_literal_key(bare), bare, True))
        else:
            parts = re.findall(r"[^\W_][^\W_\u0300-\u036f]*(?:[\u0300-\u036f]+[^\W_]*)*|&", bare.removesuffix("'s"))
            terms += [Term(_word_key(part), part, False) for part in parts]
    return tuple(terms)


def is_unit(term: Term) -> bool:
    return re.fullmatch(_UNITS, term.text, re.IGNORECASE) is not None


def _unpunctuated(chunk: str) -> str:
    """Accountants' brackets are a sign, and a point before a digit is a part of the number."""
    chunk = chunk.rstrip(",;:!?.\"'*，。：").lstrip("\"'#*•·")
    is_negative = chunk.startswith("(") and _AMOUNT.fullmatch(chunk) and re.search(r"\.\d\d\)$", chunk)
    return chunk if is_negative else chunk.strip("()[]{}<>").rstrip(",;:!?.").removesuffix("'s").lstrip("#")


def _literal_key(text: str) -> str:
    amount = _AMOUNT.fullmatch(text)
    if amount is None:
        return text.casefold()
    sign, currency, inner_sign, digits, suffix, _ = amount.groups()
    if re.fullmatch(r"\d{1,3}(,\d{3})+(\.\d*)?", digits):
        digits = digits.replace(",", "")
    if currency or suffix not in "%":
        digits = digits.removesuffix(".00")
    return f"{(sign + inner_sign).replace('(', '-')}{digits}{currency}{suffix}"


def _word_key(word: str) -> str:
    plain = "".join(words_of(word))
    return str(_NUMBERS.split().index(plain)) if plain in _NUMBERS.split() else stem(plain)

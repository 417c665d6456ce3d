"""The words of a label or an instruction, in the form in which they are compared."""

import re
import unicodedata
from functools import lru_cache

from pointat.core.lookalikes import as_it_looks

# Signs that are the whole label of a button.
_SIGNS = {"+": "plus", "-": "minus", "=": "equals", "*": "times", "×": "times", "/": "divide", "÷": "divide"}
_SIGNS |= {"%": "percent", "<": "previous", ">": "next", "‹": "previous", "›": "next", "«": "first", "»": "last"}
_SIGNS |= {"?": "help", "...": "more", "$": "currency", ".": "point", "#": "hash"}
_WORD = re.compile(r"[\u3400-\u9fff]|\d+(?:[.,:]\d+)*|[^\W\d_\u3400-\u9fff]+")
_FOREIGN = re.compile(r"(?=[^\W\d_])[\u0370-\u1dff\u3040-\u30ff\uac00-\ud7af]")
FILLER = frozenset(
    {"a", "an", "the", "my", "this", "that", "these", "of", "to", "for", "and", "it", "its", "s", "your"}
)


@lru_cache(maxsize=16384)
def words_of(text: str) -> tuple[str, ...]:
    """Lower-case words and numbers without accents or punctuation. A Chinese character is a word."""
    if text.strip() in _SIGNS:
        return (_SIGNS[text.strip()],)
    letters = unicodedata.normalize("NFKD", as_it_looks(text).casefold().replace("&", " and "))
    # The voicing marks of Japanese are no accents: they make パス another word than バス.
    return tuple(_WORD.findall(unicodedata.normalize("NFC", re.sub("[\u0300-\u036f]", "", letters))))


def is_foreign(text: str) -> bool:
    """Whether it is mostly in a script of which the text encoder and the glossary know no words."""
    return 2 * len(_FOREIGN.findall(text)) > sum(map(str.isalpha, text)) - len(re.findall("[\u3400-\u9fff]", text))


def plain(text: str) -> str:
    """What the text encoder reads."""
    return " ".join(words_of(text))


@lru_cache(maxsize=16384)
def stem(word: str) -> str:
    """Folds plurals, verb endings and British spellings together. The result need not be a word."""
    if len(word) < 4 or not word.isalpha():
        return word
    word = re.sub(r"(?<=..)our(?=s?$|ite|ed)", "or", re.sub(r"(?<=...[iy])s(?=e|ing|ation)", "z", word))
    word = re.sub(r"ies$", "y", re.sub(r"(?<=[tb])re(s?)$", r"er\1", word))
    return re.sub(r"(?<=...)(ing|ed|es|(?<!s)s|e)$", "", word)

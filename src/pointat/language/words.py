"""The words of a label or an instruction, in the form in which they are compared."""

import re
import unicodedata
from functools import lru_cache

# Signs that are the whole label of a button.
_SIGNS = {"+": "plus", "-": "minus", "=": "equals", "*": "times", "×": "times", "/": "divide", "÷": "divide"}
_SIGNS |= {"%": "percent", "<": "previous", ">": "next", "‹": "previous", "›": "next", "«": "first", "»": "last"}
_SIGNS |= {"?": "help", "...": "more", "$": "currency", ".": "point", "#": "hash"}
_WORD = re.compile(r"[\u3400-\u9fff]|\d+(?:[.,:]\d+)*|[^\W\d_\u3400-\u9fff]+")
FILLER = frozenset(
    {"a", "an", "the", "my", "this", "that", "these", "of", "to", "for", "and", "it", "its", "s", "your"}
)


@lru_cache(maxsize=16384)
def words_of(text: str) -> tuple[str, ...]:
    """Lower-case words and numbers without accents or punctuation. A Chinese character is a word."""
    if text.strip() in _SIGNS:
        return (_SIGNS[text.strip()],)
    letters = unicodedata.normalize("NFKD", text.casefold().replace("&", " and "))
    return tuple(_WORD.findall(re.sub("[\u0300-\u036f]", "", letters)))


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

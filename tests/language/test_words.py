import pytest

from pointat.language.encoder import TextEncoder
from pointat.language.glossary import gloss
from pointat.language.words import stem, words_of


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Save As…", ("save", "as")),
        ("Zoë & Größe", ("zoe", "and", "grosse")),
        ("report_2024.txt", ("report", "2024", "txt")),
        ("1.5x", ("1.5", "x")),
        ("+", ("plus",)),
    ],
)
def test_words(text, words):
    assert words_of(text) == words


@pytest.mark.parametrize(
    "pair", ["colours color", "minimise minimize", "centre center", "entries entry", "saving save"]
)
def test_spellings_of_a_word_share_a_stem(pair):
    first, second = pair.split()

    assert stem(first) == stem(second)


def test_chinese_labels_are_glossed_by_longest_match():
    assert [gloss(label) for label in ("加入购物车", "保存(S)", "搜索 Acme", "Save")] == [
        "add to cart",
        "save",
        "search Acme",
        None,
    ]


def test_a_vector_does_not_depend_on_the_batch():
    texts = ["save", "zoom in", "zoom out", "print", "look for typos", "sign in", "make the text bigger"]
    together = TextEncoder(threads=2)(texts)
    alone = TextEncoder(threads=1)

    assert [alone([text]).tobytes() for text in texts] == [row.tobytes() for row in together]

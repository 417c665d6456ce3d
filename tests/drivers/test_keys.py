import pytest

from pointat import InputError
from pointat.drivers.keys import NAMED_KEYS, check_text, parse_chord


@pytest.mark.parametrize(
    ("chord", "keys"),
    [
        ("Enter", ("enter",)),
        ("Return", ("enter",)),
        ("Control+Shift+S", ("ctrl", "shift", "s")),
        ("ctrl + a", ("ctrl", "a")),
        ("super+Page_Down", ("meta", "pagedown")),
        ("ARROWLEFT", ("left",)),
        ("ctrl++", ("ctrl", "+")),
        ("ctrl+minus", ("ctrl", "-")),
        ("+", ("+",)),
        (" ", ("space",)),
        ("A", ("A",)),
        ("KP_7", ("7",)),
        ("Shift+KeyA", ("shift", "a")),
        ("Backquote", ("`",)),
    ],
)
def test_every_spelling_of_a_key_has_one_name(chord, keys):
    assert parse_chord(chord) == keys


def test_a_name_is_its_own_spelling():
    assert [parse_chord(key) for key in NAMED_KEYS] == [(key,) for key in NAMED_KEYS]


@pytest.mark.parametrize("chord", ["", "ctrl+", "Entre", "\x1b"])
def test_an_unknown_key_is_refused(chord):
    with pytest.raises(InputError, match="there is no key"):
        parse_chord(chord)


@pytest.mark.parametrize("text", ["ab\x1b[0m", "ab\r\n", "ab\ud800", "ab\0"])
def test_what_no_keyboard_types_is_refused_by_its_place(text):
    with pytest.raises(InputError, match=r"^character 3 of the text"):
        check_text(text)

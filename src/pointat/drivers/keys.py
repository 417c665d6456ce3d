"""One name for each key, from the spellings of Playwright, xdotool and the computer-use models."""

import re
import string
import sys
import unicodedata

from pointat.core.errors import InputError

MODIFIERS = ("ctrl", "alt", "shift", "meta")
FUNCTION_KEYS = tuple(f"f{number}" for number in range(1, 13))
NAMED_KEYS = (
    *MODIFIERS,
    *("enter", "tab", "space", "escape", "backspace", "delete", "insert", "menu", "capslock", "printscreen"),
    *("up", "down", "left", "right", "home", "end", "pageup", "pagedown"),
    *("back", "homescreen", "recents"),
    *FUNCTION_KEYS,
)

_SPELLINGS = {
    "ctrl": "control controll controlr controlleft controlright",
    "alt": "option altl altr altleft altright",
    "shift": "shiftl shiftr shiftleft shiftright",
    "meta": "cmd command super superl superr win windows metaleft metaright",
    "enter": "return kpenter numpadenter",
    "escape": "esc",
    "delete": "del",
    "space": "spacebar",
    "menu": "contextmenu",
    "printscreen": "print",
    "pageup": "prior pgup",
    "pagedown": "next pgdn",
    **{arrow: f"arrow{arrow}" for arrow in ("up", "down", "left", "right")},
}
_SIGNS = {"plus": "+", "minus": "-", "equal": "=", "comma": ",", "period": ".", "slash": "/", "backslash": "\\"}
_SIGNS |= {"semicolon": ";", "apostrophe": "'", "grave": "`", "bracketleft": "[", "bracketright": "]"}
_SIGNS |= {"quote": "'", "backquote": "`", "underscore": "_", "asterisk": "*", "question": "?", "at": "@", "colon": ":"}
_SIGNS |= {"kpadd": "+", "numpadadd": "+", "kpsubtract": "-", "numpadsubtract": "-"}
_KEYS = {key: key for key in NAMED_KEYS} | _SIGNS | {"controlormeta": "meta" if sys.platform == "darwin" else "ctrl"}
_KEYS |= {spelling: key for key, spellings in _SPELLINGS.items() for spelling in spellings.split()}
_KEYS |= {f"{pad}{digit}": digit for pad in ("kp", "digit", "numpad") for digit in string.digits}
_KEYS |= {f"key{letter}": letter for letter in string.ascii_lowercase}


def parse_chord(chord: str) -> tuple[str, ...]:
    """The keys of "Control+Shift+S", in the order in which they go down."""
    if not isinstance(chord, str):
        raise InputError(f"keys are one string, such as 'ctrl+s', not {type(chord).__name__}")
    names = [" "] if chord == " " else re.split(r"(?<=[^+])\+", chord.replace(" ", ""))
    keys = tuple(map(_key, names))
    # In a shortcut a capital names the key; it does not ask for Shift.
    return tuple(key.lower() for key in keys) if len(keys) > 1 else keys


def check_text(text: str) -> None:
    """Refuse what no keyboard types. The text may be a secret, so the message gives a place and no character."""
    if not isinstance(text, str):
        raise InputError(f"the text to type must be a string, not {type(text).__name__}")
    for place, character in enumerate(text, start=1):
        if character not in "\n\t" and unicodedata.category(character) in ("Cc", "Cs"):
            raise InputError(f"character {place} of the text is a control code or half a character; nothing was typed")


def _key(name: str) -> str:
    if len(name) == 1 and name.isprintable():
        return "space" if name == " " else name
    try:
        return _KEYS[re.sub("[_-]", "", name.lower())]
    except KeyError:
        raise InputError(f"there is no key {name!r}: use a character or a name, as in 'Enter' or 'ctrl+s'") from None

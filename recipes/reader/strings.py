"""Strings like those on screens, and pictures of them."""

import re
import string
import unicodedata
from random import Random

import numpy as np

from pointat.core.arrays import Pixels
from pointat.perception.reader import UNREAD
from pointat.perception.reader.scripts import as_drawn
from pointat.synthetic.assets import debian_package
from pointat.synthetic.fonts import font_families
from recipes.reader.pictures import Painter

_ACCENTED = "àáâãäåæçèéêëìíîïñòóôõöøùúûüßÀÁÄÅÇÈÉÑÓÖØÜ"
ALPHABET = " " + string.digits + string.ascii_letters + string.punctuation + _ACCENTED + "€£¥©®°×·•«»›‹" + UNREAD
_PLAINER = str.maketrans({"‘": "'", "’": "'", "“": '"', "”": '"', "–": "-", "—": "-", "−": "-", "…": "..."})
_ACCENTS_OF = {"a": "àáâãäåæ", "e": "èéêë", "i": "ìíîï", "o": "òóôõöø", "u": "ùúûü", "c": "ç", "n": "ñ", "s": "ß"}
_ACCENTS_OF |= {"A": "ÀÁÄÅ", "C": "Ç", "E": "ÈÉ", "N": "Ñ", "O": "ÓÖØ", "U": "Ü"}
_RARER_ACCENTS = dict(zip("acdeglnorstuzCLSZ", "ąćđęğłńőřšťůžČŁŚŽ", strict=True))
_FORM_LIST = r"""
# ## ### #### #,### #.## ##.## ##% $##.## €#,### £##.## ¥### ##:## ##/##/20## 20##-##-## #.#.# (##) -#.## +##
##° #×# ##px #.#MB ^ ^# ^## ^^^-#### ~.txt ~_~.py ~-20##.pdf ~.csv ~@~.org https://~.com/~?~=## /~/{~} ~(~);
~[#] Ctrl+^ Shift+Ctrl+^ Alt+F# F## <~> ~="~" ©20## ~® ~: '~' “~” ~’s ~… ~›~ «~» ‹~ ~·~ •~ ~—~ ~&~ ~|~ ~\~ *~ ~!
"""
_FORMS = _FORM_LIST.split()


def spelling(text: str, alphabet: str = ALPHABET) -> str:
    """What a reader of that alphabet should answer for `text`."""
    shown = " ".join(as_drawn(text.translate(_PLAINER)).split())
    # A syllable of Hangul is three letters to a reader that knows it, and one sign to any other.
    signs = shown if "\u1100" in alphabet else unicodedata.normalize("NFC", shown)
    return "".join(char if char in alphabet else UNREAD for char in signs if unicodedata.category(char) != "Mn")


class Lines:
    def __init__(self, seed: int) -> None:
        self.random, self.paint = Random(seed), Painter(seed)
        files = [
            path
            for name in ("common", "writer", "calc")
            for path in debian_package(f"libreoffice-{name}").rglob("*.ui")
        ]
        found = (re.findall(r'translatable="yes"[^>]*>([^<&\n]+)<', path.read_text("utf-8")) for path in sorted(files))
        self.phrases = sorted({text.replace("_", "") for texts in found for text in texts if text.isascii()} - {""})
        dictionary = (debian_package("wamerican") / "usr/share/dict/american-english").read_text("utf-8")
        self.words = [word for word in dictionary.split() if word.isascii() and word.isalpha() and len(word) < 10]
        faces = [(family, face) for family in font_families("training") for face in family.faces()]
        self.faces = [face.path for _, face in faces]
        self.shares = np.cumsum(
            [(0.12 if face.italic else 1) * (4 if face.weight == 400 else 1) for _, face in faces]
        ).tolist()
        self.wide_faces = sorted(debian_package("fonts-liberation2").rglob("*.ttf"))

    def draw(self) -> tuple[Pixels, str]:
        pick, kind = self.random.choice, self.random.random()
        text, face = self.text(), self.random.choices(self.faces, cum_weights=self.shares)[0]
        if kind < 0.015:
            text, face = self._accented(text, _RARER_ACCENTS), pick(self.wide_faces)
        elif kind < 0.07:
            text = self._accented(text, _ACCENTS_OF)
        return self.paint(text, face), spelling(text)

    def text(self) -> str:
        pick, kind = self.random.choice, self.random.random()
        if kind < 0.36:
            words = pick(self.phrases).split() or ["OK"]
            words = words[self.random.randrange(max(len(words) - 3, 1)) :][:4]
        elif kind < 0.68:
            words = [pick(self.words) for _ in range(self.random.randint(1, 3))]
        elif kind < 0.96:
            words = [self._form() for _ in range(pick([1, 1, 2]))]
            if self.random.random() < 0.3:
                words.insert(pick([0, 0, 2]), pick(self.words).title())
        else:
            words = ["".join(self.random.choices(ALPHABET[1:95], k=self.random.randint(1, 6)))]
        text = " ".join(words)[:28].strip()
        return pick([text] * 8 + [text.title()] * 3 + [text.upper()])

    def _form(self) -> str:
        fillers = {"#": string.digits, "^": string.ascii_uppercase, "~": self.words}
        form = self.random.choice(_FORMS + ["#", "##", "####"] * 5)
        return "".join(self.random.choice(fillers.get(char, char)) for char in form)

    def _accented(self, text: str, accents: dict[str, str]) -> str:
        return "".join(
            self.random.choice(accents.get(char, char)) if self.random.random() < 0.3 else char for char in text
        )

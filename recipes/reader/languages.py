"""Interface text in other scripts, from LibreOffice's translations, and the open fonts that can set it."""

import gettext
import re
import string
import unicodedata
from dataclasses import dataclass
from functools import cache
from itertools import accumulate, chain
from pathlib import Path
from random import Random
from typing import NamedTuple, Self

from fontTools.ttLib import TTFont

from pointat.synthetic.assets import debian_package, npm_package

_WIDE = "noto-core dejavu-core liberation2 open-sans freefont-ttf"
_EUROPEAN = f"{_WIDE} roboto-unhinted inter crosextra-carlito lato cantarell firacode"
_ON_THE_WEB = "fira-sans ibm-plex-sans source-sans-3 ubuntu jetbrains-mono roboto-slab"


class Script(NamedTuple):
    letters: str
    """As the inside of a character class."""
    locales: str
    fonts: str
    """Debian's packages, without their "fonts-"."""
    web_fonts: str = ""
    """Fontsource's, whose files for a script have no digits or Latin letters."""


SCRIPTS = {
    "cyrillic": Script("Ё-џҐґ", "ru uk bg sr", _EUROPEAN, f"{_ON_THE_WEB} merriweather montserrat pt-sans rubik"),
    "greek": Script("Ά-ώ", "el", _EUROPEAN, f"{_ON_THE_WEB} sofia-sans geologica play comfortaa vollkorn"),
    "korean": Script(
        "가-힣", "ko", "noto-cjk nanum unfonts-core baekmuk", "gowun-dodum sunflower hahmlet noto-sans-kr"
    ),
    "hebrew": Script("א-ת", "he", f"{_WIDE} sil-ezra", "rubik alef varela-round arimo miriam-libre open-sans"),
    "arabic": Script(
        "ء-غف-ي", "ar", f"{_WIDE} kacst-one sil-harmattan", "cairo almarai mada readex-pro vazirmatn changa rubik zain"
    ),
    "japanese": Script("ぁ-ヿ一-鿿", "ja", "noto-cjk"),
    "chinese": Script("一-鿿", "zh-cn", "noto-cjk"),
    "other": Script("ა-ჰक-हก-ฮ", "ka hi th", "noto-core dejavu-core freefont-ttf"),
}
_UNUSUAL = re.compile(r"Thin|Light|Black|Hairline|Heavy|Extra|Display|Rashi|Nastaliq|Math|Pen|Pilgi|Gungseo|hline")
_RARE = re.compile("Italic|Oblique|Serif|Myeongjo|Batang|batang|Mono")
_MARKUP = re.compile(r"\([~_][A-Z0-9]\)|[~_&\u064b-\u0652\u0640\u200e\u200f\u05b0-\u05c7]")
_LONGEST = 26


@dataclass(frozen=True)
class Language:
    script: Script
    phrases: list[list[str]]
    words: list[str]
    faces: dict[Path, frozenset[str]]
    """Each with the characters that it has."""
    shares: list[float]

    @classmethod
    @cache
    def of(cls, name: str) -> Self:
        script = SCRIPTS[name]
        catalogues = [
            path for each in script.locales.split() for path in debian_package(f"libreoffice-l10n-{each}").rglob("*.mo")
        ]
        phrases = [text.split() for text in translations(sorted(catalogues), script)]
        words = sorted({word for phrase in phrases for word in phrase})
        sample = set(re.findall(f"[{script.letters}]", "".join(words[:: len(words) // 20])))
        files = (
            path
            for each in script.fonts.split()
            for path in sorted(debian_package(f"fonts-{each}").rglob("*.[ot]t[fc]"))
        )
        webs = (npm_package(f"@fontsource/{each}") / "files" for each in script.web_fonts.split())
        files = chain(files, (path for web in webs for path in sorted(web.glob(f"*-{name}-[457]00-normal.woff"))))
        usual = (path for path in files if not _UNUSUAL.search(path.name) and not path.is_symlink())
        faces = {path: has for path in usual if len(sample & (has := _characters(path))) > 0.3 * len(sample)}
        shares = ((0.25 if _RARE.search(path.name) else 1) * (0.4 if "Bold" in path.name else 1) for path in faces)
        return cls(script, phrases, words, faces, list(accumulate(shares)))

    def face(self, rng: Random) -> Path:
        return rng.choices(list(self.faces), cum_weights=self.shares)[0]

    def text(self, rng: Random, face: Path) -> str:
        """A part of a phrase, or words at random so that the rare ones are seen, with now and then a number."""
        for _ in range(50):
            kind, phrase = rng.random(), rng.choice(self.phrases)
            words = phrase[rng.randrange(len(phrase)) if kind < 0.2 else 0 :][: rng.randint(1, 3)]
            if kind > 0.45:
                words = rng.sample(self.words, rng.randint(1, 2))
            if kind > 0.9:
                words = [self._nonsense(rng)]
            if rng.random() < 0.08:
                words.append("".join(rng.choices(string.digits, k=rng.randint(1, 4))))
            text = " ".join(words)[:_LONGEST].strip()
            text = rng.choice([text] * 8 + [text.capitalize()] * 4 + [text.upper()])
            # A line that starts in Latin runs from the left, whatever follows.
            if self.faces[face].issuperset(text) and not re.match(r"\W*[A-Za-z]", text):
                break
        return unicodedata.normalize("NFC", text)

    def _nonsense(self, rng: Random) -> str:
        """Names have letters in orders that no interface has."""
        return "".join(rng.choice(rng.choice(self.words)) for _ in range(rng.randint(2, 5)))


def translations(catalogues: list[Path], script: Script) -> list[str]:
    """The strings of gettext's files that are in a script, without their mnemonics and vowel points."""
    found = set()
    for path in catalogues:
        with path.open("rb") as file:
            found.update(_MARKUP.sub("", text) for text in gettext.GNUTranslations(file)._catalog.values())
    return sorted(
        text.replace("…", "...")
        for text in found
        if re.search(f"[{script.letters}]", text) and not re.search(r"[%$<>{}\\\n]", text)
    )


@cache
def _characters(face: Path) -> frozenset[str]:
    with TTFont(face, fontNumber=0, lazy=True) as font:
        return frozenset(map(chr, font.getBestCmap() or ()))

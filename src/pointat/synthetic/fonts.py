"""The open fonts that generated text is set in, from npm's Fontsource packages."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from pointat.synthetic.assets import Split, npm_package

Style = Literal["sans", "serif", "mono"]

_FAMILIES: dict[Split, dict[Style, str]] = {
    "training": {
        "sans": "inter roboto open-sans noto-sans source-sans-3 lato arimo cantarell dejavu-sans ubuntu fira-sans "
        "ibm-plex-sans montserrat poppins nunito carlito pt-sans roboto-condensed work-sans raleway oxygen "
        "hind rubik red-hat-text geist-sans barlow",
        "serif": "tinos noto-serif merriweather gelasio dejavu-serif roboto-slab",
        "mono": "dejavu-mono cousine source-code-pro jetbrains-mono inconsolata courier-prime",
    },
    "calibration": {"sans": "mulish public-sans dm-sans", "serif": "pt-serif", "mono": "ibm-plex-mono"},
    "reserved": {"sans": "karla manrope sarabun", "serif": "lora", "mono": "overpass-mono"},
}
_FACE_FILE = re.compile(r"-latin-(300|400|500|600|700)-(normal|italic)\.woff2$")


@dataclass(frozen=True, slots=True)
class Face:
    path: Path
    weight: int
    italic: bool


@dataclass(frozen=True, slots=True)
class FontFamily:
    name: str
    style: Style

    def faces(self) -> list[Face]:
        """Its Latin faces from light to bold, as WOFF2 files, fetched on first use."""
        files = sorted((npm_package(f"@fontsource/{self.name}") / "files").iterdir())
        found = [(path, _FACE_FILE.search(path.name)) for path in files]
        return [Face(path, int(match[1]), match[2] == "italic") for path, match in found if match]


def font_families(split: Split) -> list[FontFamily]:
    return [FontFamily(name, style) for style, names in _FAMILIES[split].items() for name in names.split()]

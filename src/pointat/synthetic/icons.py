"""Finding a family's icon for a control, and the plain glyphs that toolkits draw themselves."""

import base64
import io
import re
from collections import defaultdict
from functools import cache
from random import Random

from PIL import Image

from pointat.synthetic.icon_families import Family, Icon
from pointat.synthetic.lexicon import Control

# Paths in a 16 px square. One that ends in "z" is filled, and the rest are stroked.
GLYPHS = {
    "chevron down": "M4 6l4 4 4-4",
    "chevron up": "M4 10l4-4 4 4",
    "chevron right": "M6 4l4 4-4 4",
    "chevron left": "M10 4l-4 4 4 4",
    "caret down": "M4 6l4 4.500 4-4.500z",
    "caret up": "M4 10l4-4.500 4 4.500z",
    "caret right": "M6 4l4.500 4-4.500 4z",
    "caret left": "M10 4l-4.500 4 4.500 4z",
    "close": "M4 4l8 8M12 4l-8 8",
    "window minimize": "M4 10.500h8",
    "window maximize": "M4 4h8v8H4V3.500",
    "window restore": "M3.500 6.500h6v6h-6V6M6 3.500h6.500V10",
    "plus": "M8 3v10M3 8h10",
    "minus": "M3 8h10",
    "check": "M3 8.500l3.500 3.500L13 4.500",
    "dot": "M5 8a3 3 0 106 0 3 3 0 10-6 0z",
    "ring": "M2.500 8a5.500 5.500 0 1011 0 5.500 5.500 0 10-11 0",
    "menu": "M2 4h12M2 8h12M2 12h12",
    "search": "M10 10l4 4M2 6.500a4.500 4.500 0 109 0 4.500 4.500 0 10-9 0",
}


@cache
def word_set(name: str) -> frozenset[str]:
    """What two names must share to count as the same: their words, in any order and case."""
    return frozenset(re.findall(r"\w+", name.casefold()) or [name])


def matching_icons(family: Family, control: Control) -> list[Icon]:
    """The icons that go by the first of the control's icon names, or else labels, that the family knows."""
    known = _by_name(family) if control.icons else {}
    return next((known[key] for key in map(word_set, control.icons + control.labels) if key in known), [])


def best_at(rng: Random, icons: list[Icon], pixels: float) -> Icon:
    """One of the icons, preferring a bitmap drawn for about this size to a stretched one."""

    def misfit(icon: Icon) -> float:
        return rng.random() * 4 + (abs(Image.open(io.BytesIO(icon.png)).width - pixels) if icon.png else 2)

    return min(icons, key=misfit)


@cache
def emblems(family: Family) -> list[Icon]:
    """The icons that bear being drawn large, one of each name: neither small bitmaps nor long wordmarks."""

    def fits(icon: Icon) -> bool:
        if icon.png:
            return Image.open(io.BytesIO(icon.png)).width >= 32
        view = re.search(r'viewBox="0 0 ([\d.]+) ([\d.]+)"', icon.svg or "")
        return view is None or float(view[1]) < 1.4 * float(view[2])

    # The largest file of a name wins: the small ones are a theme's grey, symbolic versions.
    plainest_first = sorted(family.icons(), key=lambda icon: len(icon.png or icon.svg or ""))
    return list({icon.names[0]: icon for icon in plainest_first if len(icon.names[0]) < 20 and fits(icon)}.values())


def picture_markup(icon: Icon, *, colour: bool) -> str:
    if icon.svg and not colour:
        return icon.svg
    kind, data = ("svg+xml", icon.svg.encode()) if icon.svg else ("png", icon.png or b"")
    return f'<img src="data:image/{kind};base64,{base64.b64encode(data).decode()}">'


def glyph_markup(name: str, stroke: float) -> str:
    path = GLYPHS[name]
    paint = (
        'fill="currentColor"' if path.endswith("z") else f'fill="none" stroke="currentColor" stroke-width="{stroke}"'
    )
    return f'<svg viewBox="0 0 16 16"><path d="{path}" {paint}/></svg>'


@cache
def _by_name(family: Family) -> dict[frozenset[str], list[Icon]]:
    found = defaultdict(list)
    for icon in family.icons():
        for name in icon.names:
            found[word_set(name)].append(icon)
    return dict(found)

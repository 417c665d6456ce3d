"""How often a label in another script is found by its words, in fonts and in a program's words that no model has seen.

python -m benchmarks.reading.scripts [--pages 6]
"""

from collections.abc import Iterator
from pathlib import Path
from random import Random

import typer

from benchmarks.reading.sheets import ROWS, sheets
from pointat import Finder
from pointat.evaluation import Rate
from pointat.synthetic.assets import debian_package, npm_package
from recipes.reader.languages import SCRIPTS, translations

LANGUAGES = {
    "cyrillic": ("ru", "manrope commissioner literata"),
    "greek": ("el", "manrope commissioner literata"),
    "japanese": ("ja", "m-plus-1p zen-kaku-gothic-new"),
    "korean": ("ko", "gothic-a1 ibm-plex-sans-kr"),
    "hebrew": ("he", "heebo assistant"),
    "arabic": ("ar", "ibm-plex-sans-arabic tajawal"),
}
"""For each script, a language of VLC's translations, and families of Fontsource's."""
ABSENT = 6


def labels_of(script: str) -> list[str]:
    catalogue = debian_package("vlc-l10n") / f"usr/share/locale/{LANGUAGES[script][0]}/LC_MESSAGES/vlc.mo"
    texts = (text.strip(" .:") for text in translations([catalogue], SCRIPTS[script]))
    short = (text for text in texts if len(text) < 24 and text.count(" ") < 3 and text.replace(" ", "").isalpha())
    return sorted({text.casefold(): text for text in short}.values())


def pages_of(script: str, count: int, labels: list[str], random: Random) -> Iterator[tuple[list[str], list[Path]]]:
    families = LANGUAGES[script][1].split()
    for at in range(count):
        files = npm_package(f"@fontsource/{(name := families[at % len(families)])}") / "files"
        yield random.sample(labels, 2 * ROWS), [files / f"{name}-{each}-400-normal.woff2" for each in (script, "latin")]


def main(pages: int = 6, misses: bool = False) -> None:
    finder = Finder()
    print("| script | labels | found | read exactly | absent labels | wrong clicks |\n|---|--:|--:|--:|--:|--:|")
    for script in LANGUAGES:
        random, labels = Random(script), labels_of(script)
        found, exact, wrong, absent = [], [], 0, 0
        for sheet in sheets(pages_of(script, pages, labels, random), random):
            scene = finder.parse(sheet.pixels)
            for text, box in zip(sheet.texts, sheet.boxes, strict=True):
                point, element = finder.find(sheet.pixels, text).point, scene.element_at(box.center)
                found.append(point is not None and box.contains(point))
                exact.append(element is not None and finder.read(sheet.pixels, element) == text)
                wrong += point is not None and not found[-1]
                if misses and not found[-1]:
                    print(f"{text!r} as {element and element.text!r} in {sheet.style}: {point}")
            shown = " ".join(sheet.texts).casefold()
            for text in random.sample([each for each in labels if each.casefold() not in shown], ABSENT):
                absent, wrong = absent + 1, wrong + bool(finder.find(sheet.pixels, text))
        shares = " | ".join(f"{Rate.of(each).value:.1%}" for each in (found, exact))
        print(f"| {script} | {len(found)} | {shares} | {absent} | {wrong} |")


if __name__ == "__main__":
    typer.run(main)

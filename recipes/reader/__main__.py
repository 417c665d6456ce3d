"""Rebuild reader.onnx, which learns from drawn strings and then from screens, and scripts.onnx, which goes on from it.

python -m recipes.reader SCORED ...
"""

import string
from collections.abc import Container, Iterator, Mapping
from pathlib import Path
from random import Random

import numpy as np
import torch
import typer

from pointat.core.arrays import Pixels
from pointat.core.screenshot import load_screenshot
from pointat.language.words import plain
from pointat.perception.crops import line_crop
from pointat.perception.reader import UNREAD
from pointat.perception.reader.scripts import as_drawn
from recipes.captures.screens import read_screens
from recipes.captures.type_boxes import type_boxes
from recipes.common import CRAWL, freeze_norms, instructions_of, kept, start, train
from recipes.degrade import jpeg
from recipes.reader.languages import SCRIPTS, Language
from recipes.reader.network import Line, Reader, ctc_losses, export
from recipes.reader.pictures import Painter
from recipes.reader.strings import ALPHABET, Lines, spelling
from recipes.screens import TRAINING, labelled_screens

SEED = 1
DRAWN_STEPS, SCREEN_STEPS, SCRIPT_STEPS = 14_000, 2_400, 17_000
DRAWN = 60_000
FOREIGN = {"korean": 56_000, "arabic": 26_000, "cyrillic": 22_000, "greek": 16_000, "hebrew": 14_000}
FOREIGN |= {"japanese": 3_000, "chinese": 3_000, "other": 3_000}
"""Lines of each script. The last three are there to be marked as unread."""
_SPANS = ("Ёќ", "ўџ", "Ґґ", "Ύώ", "ΆΆ", "ΈΊ", "ΌΌ", "את", "ءغ", "في", "\u1100\u1112", "\u1161\u1175", "\u11a8\u11c2")
_LETTERS = (chr(code) for first, last in _SPANS for code in range(ord(first), ord(last) + 1))
_SHAPES = "".join(sorted({as_drawn(each) for each in _LETTERS if each.isalpha()} - {*string.ascii_letters}))
SCRIPTS_ALPHABET = " " + string.digits + string.ascii_letters + string.punctuation + "«»№،؟" + _SHAPES + UNREAD
_LONGEST, _MOST_REPEATS = 45, 3


def drawn_lines() -> list[Line]:
    lines = Lines(SEED)
    return [lines.draw() for _ in range(DRAWN)]


def foreign_lines(name: str, barred: Container[str]) -> list[Line]:
    """As they are typed. Hangul and Arabic are not legible at the sizes of Latin small print."""
    language, paint, rng, lines = Language.of(name), Painter(SEED + list(SCRIPTS).index(name)), Random(name), []
    while len(lines) < FOREIGN[name]:
        text = language.text(rng, face := language.face(rng))
        if text and plain(text) not in barred:
            lines.append((paint(text, face, smallest=12 if name in ("korean", "arabic") else 10), text))
    return lines


def screens() -> Iterator[tuple[Pixels, list[tuple[str, list[float]]]]]:
    """Generated ones, and the real programs of the crawl with their own smoothing and hinting."""
    for pixels, _, parts in labelled_screens(TRAINING):
        yield pixels, [(part["text"], part["box"]) for part in parts if part["kind"] == "text"]
    for screen in read_screens(CRAWL, "training"):
        texts = [line.text for line in screen.lines]
        yield load_screenshot(screen.image), list(zip(texts, type_boxes(screen.lines), strict=True))


def screen_lines() -> list[Line]:
    """Cut a little off, as the detector would."""
    rng, lines, seen = np.random.default_rng(SEED), [], dict[tuple[str, int], int]()
    for pixels, texts in screens():
        pixels = jpeg(pixels, rng) if rng.random() < 0.2 else pixels
        for text, box in texts:
            key = text, round(box[2] - box[0])
            seen[key] = seen.get(key, 0) + 1
            if len(text) < _LONGEST and seen[key] <= _MOST_REPEATS:
                slack = (box[3] - box[1]) * np.array([0.07, 0.04, 0.07, 0.04])
                lines.append((line_crop(pixels, box + rng.normal(0, slack)), spelling(text)))
    return lines


def widened(latin: Reader) -> Reader:
    """The same network with the other scripts' letters, of which it knows nothing yet."""
    model = Reader(SCRIPTS_ALPHABET)
    model.body = latin.body
    shared = [0, *(at for at, letter in enumerate(SCRIPTS_ALPHABET, 1) if letter in ALPHABET)]
    known = [0, *(ALPHABET.index(SCRIPTS_ALPHABET[at - 1]) + 1 for at in shared[1:])]
    for new, old in zip(model.head.parameters(), latin.head.parameters(), strict=True):
        new.data.unflatten(0, (2, -1))[:] += old.data.unflatten(0, (2, -1))[:, known[1:]].mean(dim=1, keepdim=True)
        new.data.unflatten(0, (2, -1))[:, shared] = old.data.unflatten(0, (2, -1))[:, known]
    return model


def respelled(lines: Mapping[str, list[Line]], alphabet: str) -> list[Line]:
    return [(crop, spelling(text, alphabet)) for each in lines.values() for crop, text in each]


def main(scored: list[Path]) -> None:
    start(SEED)
    barred = instructions_of(scored)
    model, drawn = Reader(ALPHABET).to(memory_format=torch.channels_last), kept("drawn-lines", drawn_lines)
    foreign = {name: kept(f"lines-{name}", lambda name=name: foreign_lines(name, barred)) for name in FOREIGN}
    train("reader-drawn", model, ctc_losses(model, drawn), steps=DRAWN_STEPS, rate=3e-3, seed=SEED)

    freeze_norms(model)
    # Taught to mark the letters of other alphabets too, it takes many Latin capitals for them.
    ideographs = {name: foreign[name][:1500] for name in ("chinese", "japanese", "korean")}
    mixed = drawn + kept("screen-lines", screen_lines) + respelled(ideographs, ALPHABET)
    train("reader", model, ctc_losses(model, mixed), steps=SCREEN_STEPS, rate=4e-4, seed=SEED, decay=0.01)
    export(model, mixed[:: len(mixed) // 1000], "reader.onnx")

    model = widened(model)
    mixed = respelled(foreign | {"latin": drawn[:8000]}, SCRIPTS_ALPHABET)
    train("scripts", model, ctc_losses(model, mixed), steps=SCRIPT_STEPS, rate=2e-3, seed=SEED, decay=0.01)
    export(model, mixed[:: len(mixed) // 1000], "scripts.onnx")


if __name__ == "__main__":
    typer.run(main)

"""Generated screens as the detector's labels. Some are typed over in other scripts, which the generator lacks."""

from pathlib import Path
from random import Random
from typing import Any

import numpy as np
from PIL import Image, ImageDraw

from pointat.core.arrays import Pixels
from pointat.core.vocabulary import STATES, TEXT_ROLES
from pointat.perception.crops import median_colour
from pointat.perception.detector import ATOMS
from recipes.detector.labels import Part, Screen
from recipes.reader.languages import SCRIPTS, Language
from recipes.reader.pictures import font_of
from recipes.screens import labelled_screens

_RETYPED = 0.2


def generated(folder: Path) -> list[Screen]:
    rng, screens = Random(folder.name), []
    for at, (pixels, scale, parts) in enumerate(labelled_screens(folder)):
        if rng.random() < _RETYPED:
            pixels = _retyped(pixels, parts, Language.of(rng.choice(list(SCRIPTS))), rng)
        if parts:
            screens.append(Screen.of(pixels, scale, list(map(_part, parts)), ((), ()), at))
    return screens


def _part(part: dict[str, Any]) -> Part:
    job = part.get("subrole") or "none"
    # The cross of a docked pane is drawn as a window's is, and trees call it a button.
    is_docked = job == "close" and part["groups"][-1:] and part["groups"][-1][0] not in ("window", "dialog")
    return Part(
        part["kind"],
        part["box"],
        (part["role"],) if part["kind"] == "text" else TEXT_ROLES,
        (job, "none") if is_docked else (job,),
        {state: part[state] for state in STATES if state in part},
        part.get("area", part["box"]) if part["kind"] in ATOMS[:2] else None,
        part.get("fraction", np.nan),
    )


def _retyped(pixels: Pixels, parts: list[dict[str, Any]], language: Language, rng: Random) -> Pixels:
    """Each new line starts where the old one did, and the part's box is moved to its end."""
    picture, face = Image.fromarray(pixels), language.face(rng)
    draw = ImageDraw.Draw(picture)
    for part in parts:
        left, top, right, bottom = part["box"]
        patch = pixels[max(int(top), 0) : int(bottom) + 1, max(int(left), 0) : int(right) + 1]
        if part["kind"] != "text" or not patch.size or not any(map(str.isalpha, part["text"])):
            continue
        em = (bottom - top) / 1.1
        font = font_of(face, max(round(em), 6))
        texts = (language.text(rng, face) for _ in range(6))
        fitting = [(length, text) for text in texts if (length := font.getlength(text)) <= right - left + 2]
        if fitting:
            (length, text), ground, colours = max(fitting), median_colour(patch), patch.reshape(-1, 3)
            ink = colours[np.abs(colours - ground).sum(axis=1).argmax()].tolist()
            draw.rectangle((left - 1, top - 1, right + 1, bottom), tuple(ground))
            draw.text((left, top + 0.85 * em), text, tuple(ink), font, "ls")
            part["box"] = [left, top, left + length, bottom]
    return np.asarray(picture)

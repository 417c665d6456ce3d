"""Deciding which look-alike, if any, is a lesson's element."""

import numpy as np

from pointat.memory.landmarks import familiarity, has_its_row, has_required, support
from pointat.memory.lesson import Look
from pointat.memory.sightings import Present, Shortlist, Sighting, sightings_of

# Shares of the landmarks.
_AT_HOME, _FAMILIAR, _LEAD = 0.5, 0.75, 0.3
# Shares of brightness and of contrast.
_VEIL, _FADED = 0.78, 0.55
_COMPANY = 6


def recognise(look: Look, present: Present, shortlist: Shortlist) -> list[Sighting]:
    """The element; nothing if it is gone; or several if there is no telling which it is."""
    found = _choose(look, sightings_of(look, present, shortlist), present)
    return [each for each in found if not _is_dimmed(look, each, present) and not _is_faded(look, each, present)]


def _choose(look: Look, alike: list[Sighting], present: Present) -> list[Sighting]:
    found = [each for each in alike if each.is_same and has_required(look, each, present)]
    at, among = look.rank
    if among > 1:
        return [found[at]] if len(found) == among and is_at_home(look, found[at], present) else []
    if len(found) > 1:
        # A list has grown round it. Its top row has the old neighbours above, so only the row's own words will do.
        found = [each for each in found if not _is_stacked(each, found) or has_its_row(look, each, present)]
    if len(found) > 1:
        shares = [support(look, each, present) for each in found]
        if max(shares) >= _AT_HOME:
            return [each for each, share in zip(found, shares, strict=True) if share > max(shares) - _LEAD]
    return [each for each in found if _may_roam(look, each, present) or is_at_home(look, each, present)]


def is_at_home(look: Look, sighting: Sighting, present: Present) -> bool:
    return support(look, sighting, present) >= _AT_HOME


def is_its_screen(look: Look, present: Present) -> bool:
    """Whether this is where the element should be. A row that goes takes some of its landmarks with it."""
    return familiarity(look, present) >= 0.3


def _may_roam(look: Look, sighting: Sighting, present: Present) -> bool:
    left, _, right, _ = sighting.box
    restyled = look.form == "text" and not 0.8 < (right - left) / (look.size[0] * sighting.zoom) < 1.25
    if look.needs == "place" or restyled or _is_a_part(sighting, present):
        return False
    # Words say more of themselves than a plain glyph does.
    return look.needs == "nothing" or familiarity(look, present) >= (_AT_HOME if look.form == "text" else _FAMILIAR)


def _is_dimmed(look: Look, sighting: Sighting, present: Present) -> bool:
    """Whether it has been dimmed behind a dialog, where a click would hit the veil and not it."""
    (ground, ink), (old_ground, old_ink) = present.tones(sighting), look.tones
    lightest = max(ground, ink)
    dimmed = lightest < _VEIL * max(look.tones) and ground <= _VEIL * old_ground and ink <= old_ink + 40
    if not dimmed or (ink > ground) != (old_ink > old_ground):
        return False
    # A screen that is dim all over has nothing in front.
    return bool((present.pixels[::2, ::2].min(axis=2) > 1.2 * lightest).mean() > 0.001)


def _is_faded(look: Look, sighting: Sighting, present: Present) -> bool:
    """Any other veil, pale or on a new theme: it and its neighbours have lost their contrast, and something has not."""
    contrast = present.contrast(sighting.box)
    if contrast >= _FADED * abs(look.tones[0] - look.tones[1]):
        return False
    others = [each.box for each in present.elements if not sighting.covers(each.box.center)]
    others.sort(key=lambda box: float(np.hypot(*np.subtract(box.center, sighting.centre))))
    contrasts = [present.contrast(box) for box in others]
    faint = _FADED * max(contrasts, default=0)
    return contrast < faint and sum(each < faint for each in contrasts[:_COMPANY]) >= 2


def _is_stacked(sighting: Sighting, all_found: list[Sighting]) -> bool:
    left, _, right, _ = sighting.box
    return sum(left <= each.centre[0] < right for each in all_found) > 1


def _is_a_part(sighting: Sighting, present: Present) -> bool:
    """A letter in a word, or the plus on a larger icon."""
    left, top, right, bottom = sighting.box
    side = max(right - left, bottom - top)
    return any(
        element.box.contains(sighting.centre) and max(element.box.width, element.box.height) > 1.3 * side
        for element in present.elements
        if element.role in ("text", "link", "icon") and element.box != sighting.box
    )

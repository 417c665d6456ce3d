"""Two lessons that say the same become one."""

from dataclasses import replace

from pointat.memory.lesson import Lesson, Look
from pointat.memory.pictures import Picture, from_png


def repeats(new: Lesson, old: Lesson) -> bool:
    """Whether two lessons for one instruction are about one element."""
    ours, theirs = new.look, old.look
    if (ours.form, ours.digest, ours.rank, _required(ours)) != (
        theirs.form,
        theirs.digest,
        theirs.rank,
        _required(theirs),
    ):
        return False
    if ours.needs != "nothing" and not _in_the_same_company(ours, theirs):
        return False
    if ours.form != "picture" or ours.crop == theirs.crop:
        return True
    crop = from_png(ours.crop)
    height, width = crop.shape[:2]
    match = Picture(theirs.crop, theirs.size).near(crop, (width / 2, height / 2), width / theirs.size[0], spread=2)
    return match.is_same


def merged(old: Lesson, new: Lesson) -> Lesson:
    """The newer one speaks for both, unless only the older was taught."""
    return replace(
        old if old.taught and not new.taught else new,
        successes=max(old.successes, new.successes),
        created=min(old.created, new.created),
        used=max(old.used, new.used),
        id=old.id,
    )


def _required(look: Look) -> list[tuple[str, bytes]]:
    return sorted((mark.digest, mark.crop) for mark in look.landmarks if mark.required)


def _in_the_same_company(first: Look, second: Look) -> bool:
    ours, theirs = ({mark.digest for mark in look.landmarks if mark.digest} for look in (first, second))
    return 2 * len(ours & theirs) >= max(len(ours), len(theirs))

"""What an approval covers."""

import hashlib
import math
import re
import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from pointat.automation.dialogs import dialog_of
from pointat.core.scene import Element, Scene
from pointat.core.vocabulary import WORDLESS

_CLOCK = re.compile(r"\d+(?::\d\d){1,2}")
# A reader is unsure of spaces, and may see a caret.
_NOISE = re.compile(r"[\s|]")
# A focus ring moves a box's edges by a pixel or two.
_DRIFT = 3
_CLOCK_SLACK = 5


@dataclass(frozen=True, slots=True)
class ApprovalScope:
    """The controls that an action may set off, with their dialogs and rows, as they were when someone was asked.

    It holds none of their text, which may be secret.
    """

    spots: tuple[tuple[int, int], ...]
    digest: str
    clocks: tuple[int, ...]
    taken: float

    @classmethod
    def of(cls, controls: Sequence[Element], scene: Scene) -> Self:
        """With no control to go by, as for a shortcut, it is the whole screen."""
        near = {each.id for control in controls for each in (*dialog_of(control, scene), *scene.row_of(control))}
        covered = [each for each in scene.elements if each.id in near or not controls]
        # What the icon network makes of a spinner or a photograph changes from one moment to the next.
        lettered = [each for each in covered if each.role not in WORDLESS]
        said = repr([(each.text, each.value or each.text, each.checked) for each in (*controls, *lettered)])
        digest = hashlib.sha256(_NOISE.sub("", _CLOCK.sub("", said)).encode()).hexdigest()
        clocks = (
            sum(60**at * int(part) for at, part in enumerate(each.split(":")[::-1])) for each in _CLOCK.findall(said)
        )
        return cls(tuple(each.box.center for each in controls), digest, tuple(clocks), time.monotonic())

    def covers(self, later: Self) -> bool:
        """Whether nothing has changed, but for clocks and countdowns that have run on meanwhile."""
        if (self.digest, len(self.spots), len(self.clocks)) != (later.digest, len(later.spots), len(later.clocks)):
            return False
        elapsed = later.taken - self.taken + _CLOCK_SLACK
        still = all(math.dist(*pair) <= _DRIFT for pair in zip(self.spots, later.spots, strict=True))
        return still and all(abs(then - now) <= elapsed for then, now in zip(self.clocks, later.clocks, strict=True))

"""The answer to an instruction."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from pointat.core.geometry import Box, Point
from pointat.core.scene import Role

Status = Literal["found", "ambiguous", "not_found"]


@dataclass(frozen=True, slots=True)
class Candidate:
    """An element that the instruction may mean."""

    box: Box
    score: float
    """The probability that this element is the one meant."""
    text: str
    role: Role
    evidence: Mapping[str, float] = field(default_factory=dict, compare=False)
    """What each branch of the ranking added to its log-odds. The names are for people and may change."""

    @property
    def point(self) -> Point:
        return self.box.center

    def to_dict(self) -> dict[str, Any]:
        return {"point": self.point, "box": self.box, "score": self.score, "text": self.text, "role": self.role}


@dataclass(frozen=True, slots=True)
class Result:
    """Where to click, or why not to. It is true only when the target was found."""

    status: Status
    confidence: float
    """The probability that the best candidate is right."""
    candidates: tuple[Candidate, ...] = ()
    """Best first, whatever the status."""
    action: str = "tap"

    @property
    def box(self) -> Box | None:
        return self.candidates[0].box if self else None

    @property
    def point(self) -> Point | None:
        return self.candidates[0].point if self else None

    def __bool__(self) -> bool:
        return self.status == "found"

    def to_dict(self) -> dict[str, Any]:
        return {
            "status": self.status,
            "point": self.point,
            "box": self.box,
            "confidence": self.confidence,
            "action": self.action,
            "candidates": [candidate.to_dict() for candidate in self.candidates],
        }

"""The answer to an instruction."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Self

from pointat.core.action import TAP
from pointat.core.geometry import NO_MARGINS, Box, Margins, Point
from pointat.core.json_shapes import CandidateJson, ResultJson
from pointat.core.scene import Element
from pointat.core.target import Target
from pointat.core.vocabulary import Role, Source, Status


@dataclass(frozen=True, slots=True)
class Candidate:
    """An element that the instruction may mean."""

    box: Box
    score: float
    """The probability that this element is the one meant."""
    text: str
    role: Role
    evidence: Mapping[str, float] = field(default_factory=dict, compare=False)
    """What each part of the ranking added to its log-odds. The names are for people and may change."""
    element: Element | None = field(default=None, compare=False, repr=False)
    """The scene's element. A lesson or a map of patches may point where there is none."""
    aim: Point | None = field(default=None, repr=False)
    """Where to click, if that is not the middle of the box."""
    margins: Margins = field(default=NO_MARGINS, compare=False, repr=False)

    @classmethod
    def of(cls, element: Element, score: float, evidence: Mapping[str, float] | None = None) -> Self:
        return cls(element.box, score, element.text, element.role, evidence or {}, element, margins=element.margins)

    @classmethod
    def from_dict(cls, fields: CandidateJson) -> Self:
        box = Box(*fields["box"])
        point = Point(*fields.get("point", box.center))
        aim = None if point == box.center else point
        margins = box.margins_to(Box(*fields.get("area", box)))
        return cls(box, fields["score"], fields["text"], fields["role"], fields.get("evidence", {}), None, aim, margins)

    @property
    def area(self) -> Box:
        """All that takes the click, as far as it is known."""
        return self.box.with_margins(self.margins)

    @property
    def point(self) -> Point:
        return self.aim or self.box.center

    def to_dict(self, *, explain: bool = False) -> CandidateJson:
        fields = CandidateJson(
            point=self.point, box=self.box, area=self.area, score=self.score, text=self.text, role=self.role
        )
        if explain:
            fields["evidence"] = dict(self.evidence)
        return fields


@dataclass(frozen=True, slots=True)
class Result:
    """Where to click, or why not to. It is true only when the target was found."""

    status: Status
    """One of "found", "ambiguous" and "not_found"."""
    confidence: float
    """The probability that the best candidate is right."""
    candidates: tuple[Candidate, ...] = ()
    """Up to five, best first, whatever the status."""
    action: str = TAP
    """What a lesson recalls, or else "tap"."""
    reason: str | None = None
    """Why it is not found or ambiguous, as one line."""
    source: Source = "model"
    """Who answered: "model", "memory" or "fallback"."""
    understood: Target | None = field(default=None, compare=False, repr=False)
    """What the words were taken to mean."""
    proved: bool = field(default=False, compare=False, repr=False)
    """Whether the screen shows the very words, as against something that means them."""
    anchors: tuple[Box, ...] = field(default=(), compare=False, repr=False)
    """What picked the answer out from its twins, such as the name in its row."""

    @classmethod
    def from_dict(cls, fields: ResultJson) -> Self:
        candidates = tuple(map(Candidate.from_dict, fields["candidates"]))
        return cls(
            fields["status"],
            fields["confidence"],
            candidates,
            fields["action"],
            fields.get("reason"),
            fields.get("source", "model"),
        )

    @property
    def box(self) -> Box | None:
        """(left, top, right, bottom) in the image's own pixels. None unless it is found."""
        return self.candidates[0].box if self else None

    @property
    def point(self) -> Point | None:
        """Where to click, as (x, y). None unless it is found."""
        return self.candidates[0].point if self else None

    def __bool__(self) -> bool:
        return self.status == "found"

    def to_dict(self, *, explain: bool = False) -> ResultJson:
        fields: ResultJson = {
            "status": self.status,
            "point": self.point,
            "box": self.box,
            "confidence": self.confidence,
            "action": self.action,
            "reason": self.reason,
            "source": self.source,
            "candidates": [candidate.to_dict(explain=explain) for candidate in self.candidates],
        }
        if explain and self.understood:
            fields["understood"] = repr(self.understood)
        return fields

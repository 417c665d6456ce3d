"""Turns predictions into scores. Nothing here runs a model or opens a file."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass
from statistics import fmean, median
from typing import Any, Self

from pointat.datasets import LABELS
from pointat.evaluation.predictions import Prediction
from pointat.evaluation.statistics import Calibration, Latency, Rate

UNLABELLED = "(none)"

MEASURES = {
    "accuracy": "Best candidate right",
    "top_3": "One of the best three right",
    "iou_accuracy": "Best candidate’s IoU over 0.5",
    "correct": "Right, with refusals",
    "found_and_right": "Present targets found and right",
    "precision": "“Found” answers that are right",
    "false_hits": "Absent targets reported as found",
    "ambiguous": "Answered “ambiguous”",
    "proposal_recall": "Proposal recall",
}
"""The fields of `Scores`, and what to call them in front of a reader."""
ATTENTION_MEASURES = {
    "in_box_mass": "In-box mass",
    "entropy": "Entropy",
    "density_ratio": "Density ratio",
    "median_density_ratio": "Its median",
}
"""The same for `Attention`."""


@dataclass(frozen=True, slots=True)
class Scores:
    accuracy: Rate
    """Of present targets, those whose best candidate is right, whatever the status."""
    top_3: Rate
    """Of present targets, those with a right one among their best three candidates."""
    iou_accuracy: Rate
    """Of present targets, those whose best candidate's box has an intersection over union above 0.5."""
    correct: Rate
    """Of all samples, those found at a right point or, if absent, not found. This is a public benchmark's score."""
    found_and_right: Rate
    """Of present targets, those answered "found" at a right point."""
    precision: Rate
    """Of all "found" answers, those that are right. Finding an absent target is wrong."""
    false_hits: Rate
    """Of absent targets, those answered "found"."""
    ambiguous: Rate
    """Of all samples, those answered "ambiguous"."""
    proposal_recall: Rate
    """Of present targets, those that hold the centre of some element: the ceiling on `accuracy`."""

    @classmethod
    def of(cls, predictions: Sequence[Prediction]) -> Self:
        present = [each for each in predictions if each.sample.present]
        return cls(
            accuracy=Rate.of(each.hit for each in present),
            top_3=Rate.of(each.hit_in_top_3 for each in present),
            iou_accuracy=Rate.of(each.iou > 0.5 for each in present),
            correct=Rate.of(each.outcome in ("right", "rejected") for each in predictions),
            found_and_right=Rate.of(each.found and each.hit for each in present),
            precision=Rate.of(each.hit for each in predictions if each.found),
            false_hits=Rate.of(each.found for each in predictions if not each.sample.present),
            ambiguous=Rate.of(each.result.status == "ambiguous" for each in predictions),
            proposal_recall=Rate.of(each.proposed for each in present),
        )

    def to_dict(self) -> dict[str, Any]:
        return {name: getattr(self, name).to_dict() for name in MEASURES}


@dataclass(frozen=True, slots=True)
class Attention:
    """Means over present targets. A few sharp maps can carry the mean density ratio, so its median is given too."""

    in_box_mass: float
    entropy: float
    density_ratio: float | None
    median_density_ratio: float | None

    @classmethod
    def of(cls, predictions: Iterable[Prediction]) -> Self:
        focuses = [each.focus for each in predictions if each.focus]
        mass, entropy = fmean(each.in_box_mass for each in focuses), fmean(each.entropy for each in focuses)
        ratios = [each.density_ratio for each in focuses if each.density_ratio is not None]
        return cls(mass, entropy, fmean(ratios) if ratios else None, median(ratios) if ratios else None)


@dataclass(frozen=True, slots=True)
class Summary:
    samples: int
    screens: int
    overall: Scores
    by: Mapping[str, Mapping[str, Scores]]
    """Such as `by["kind"]["icon"]`. A label that no sample has is left out."""
    calibration: Calibration
    first_latency: Latency | None
    """The first instruction on a screen: decoding, perceiving and ranking."""
    later_latency: Latency | None
    """Further instructions on the same screen."""
    attention: Mapping[str, Attention]
    """Under "all", and for each kind. It is empty unless a checkpoint answered."""

    def to_dict(self) -> dict[str, Any]:
        return {
            "samples": self.samples,
            "screens": self.screens,
            "overall": self.overall.to_dict(),
            "by": {
                label: {name: scores.to_dict() for name, scores in groups.items()} for label, groups in self.by.items()
            },
            "calibration": self.calibration.to_dict(),
            "attention": {name: asdict(means) for name, means in self.attention.items()},
            "latency": {
                "first": self.first_latency.to_dict() if self.first_latency else None,
                "later": self.later_latency.to_dict() if self.later_latency else None,
            },
        }


def summarise(predictions: Iterable[Prediction]) -> Summary:
    """Score any set of predictions, such as a filtered part of one run."""
    predictions = list(predictions)
    breakdowns = {label: _scores_by(label, predictions) for label in LABELS}
    return Summary(
        samples=len(predictions),
        screens=len({each.sample.image for each in predictions}),
        overall=Scores.of(predictions),
        by={label: groups for label, groups in breakdowns.items() if groups.keys() - {UNLABELLED}},
        # An answer with no candidate claims nothing, and counting it would flatter the error.
        calibration=Calibration.of(
            (each.result.confidence, each.hit) for each in predictions if each.result.candidates
        ),
        first_latency=Latency.of([each.seconds for each in predictions if each.first_on_screen]),
        later_latency=Latency.of([each.seconds for each in predictions if not each.first_on_screen]),
        attention=_attention([each for each in predictions if each.focus]),
    )


def _attention(predictions: Sequence[Prediction]) -> dict[str, Attention]:
    kinds = sorted({each.sample.kind for each in predictions if each.sample.kind})
    groups = {kind: [each for each in predictions if each.sample.kind == kind] for kind in kinds} | {
        "all": [*predictions]
    }
    return {name: Attention.of(group) for name, group in groups.items() if group}


def _scores_by(label: str, predictions: Sequence[Prediction]) -> dict[str, Scores]:
    groups: defaultdict[str, list[Prediction]] = defaultdict(list)
    for prediction in predictions:
        for name in prediction.sample.groups(label) or [UNLABELLED]:
            groups[name].append(prediction)
    return {name: Scores.of(groups[name]) for name in sorted(groups)}

"""What each screen of the set is for. It depends only on the screen's number, so a small set begins a large one."""

from random import Random
from typing import Literal, NamedTuple, get_args

from pointat.core.errors import InputError

Task = Literal["icon", "text", "menu"]
Perturbation = Literal["shift", "inversion", "contrast", "jitter", "distractors", "paraphrase"]

TASKS: tuple[Task, ...] = get_args(Task)
PERTURBATIONS: tuple[Perturbation, ...] = get_args(Perturbation)
CHOICES = ("half", "all", "none", *PERTURBATIONS)

_MIX: tuple[Task, ...] = ("icon", "text", "menu", "text", "icon", "menu", "text", "icon", "text", "menu")
_STRENGTHS = (0.1, 0.2, 0.3, 0.4, 0.5)
_ALL_OR_NOTHING = ("inversion", "paraphrase")


class Plan(NamedTuple):
    task: Task
    perturbation: Perturbation | None
    strength: float


def check_choice(perturb: str, strength: float | None) -> None:
    if perturb not in CHOICES:
        raise InputError(f"there is no perturbation {perturb!r}: choose from {', '.join(CHOICES)}")
    if strength is not None and not 0 < strength <= 1:
        raise InputError(f"the strength must be above 0 and at most 1, not {strength}")
    if strength is not None and perturb in ("none", *_ALL_OR_NOTHING):
        raise InputError(f"{perturb!r} has no strength to set")


def plan(index: int, seed: int, perturb: str, strength: float | None) -> Plan:
    # Each ten screens have the paper's mix. It turns by one each time, so that no task keeps to the even screens.
    task = _MIX[(index + index // len(_MIX)) % len(_MIX)]
    if perturb == "none" or (perturb == "half" and index % 2 == 0):
        return Plan(task, None, 0)
    turn = index // 2 if perturb == "half" else index
    perturbation = perturb if perturb in PERTURBATIONS else PERTURBATIONS[turn % len(PERTURBATIONS)]
    drawn = strength or Random(f"strength {seed} {index}").choice(_STRENGTHS)
    return Plan(task, perturbation, 1 if perturbation in _ALL_OR_NOTHING else drawn)

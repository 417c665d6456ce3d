"""What can go wrong. Each message is one line that a user can act on."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pointat.core.result import Candidate


class PointatError(Exception):
    """The base of every error that pointat raises on purpose."""


class InputError(PointatError, ValueError):
    """An image, instruction, argument or dataset cannot be used."""


class ModelError(PointatError):
    """A model's file is missing or cannot be loaded."""


class DriverError(PointatError):
    """A screen cannot be reached, or cannot take the input that it was asked to."""


class TargetError(PointatError):
    """A `Screen` gave up waiting for a target, and did not act."""

    def __init__(self, message: str, candidates: "tuple[Candidate, ...]" = ()) -> None:
        super().__init__(message)
        self.candidates = candidates
        """The closest elements at the last look, best first."""


class NotFound(TargetError):
    """The target did not appear, or did not hold still."""


class Ambiguous(TargetError):
    """Several elements fit the target equally well."""


class ExpectationFailed(PointatError, AssertionError):
    """The screen did not come to look as expected."""


class Refused(PointatError):
    """A safeguard stopped an action before anything was sent."""


class PlannerError(PointatError):
    """An agent's planner cannot be reached, or does not answer in the schema."""

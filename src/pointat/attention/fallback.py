"""When a second grounder is worth asking."""

from pointat.attention.regions.grounder import RegionsGrounder
from pointat.core.grounder import Grounder
from pointat.core.result import Result
from pointat.core.target import Target

SURELY_ABSENT = 0.05
"""Below this confidence the first grounder is sure, and one that cannot say "not there" would only guess."""


def worth_asking(second: Grounder, target: str | Target, first: Result) -> bool:
    """Equals stay ambiguous, and the rules of a `Target` stay rules."""
    if first.status != "not_found" or isinstance(target, Target):
        return False
    return isinstance(second, RegionsGrounder) or first.confidence >= SURELY_ABSENT

"""Give it a screenshot and plain words; it says where to click, or that the thing is not there.

The public surface is the names here, and those that the manual documents. All else may change between releases.
"""

import os
from importlib import import_module
from typing import TYPE_CHECKING

from pointat.core.errors import (
    Ambiguous,
    DriverError,
    ExpectationFailed,
    InputError,
    ModelError,
    NotFound,
    PlannerError,
    PointatError,
    Refused,
)
from pointat.core.geometry import Box, Point
from pointat.core.result import Candidate, Result
from pointat.core.scene import Element, Scene
from pointat.core.target import Target

# ONNX Runtime reports its use to its makers unless this is set before it loads.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

# NumPy, OpenCV and ONNX Runtime load on first use, so that importing pointat costs nothing.
_LAZY = {
    "Agent": "automation.agent",
    "Driver": "drivers.protocol",
    "Finder": "finder",
    "Memory": "memory",
    "Paper": "retrieval.paper.settings",
    "Safeguards": "automation.safeguards",
    "Screen": "automation.screen",
    "find": "finder",
}

if TYPE_CHECKING:
    from pointat.automation.agent import Agent
    from pointat.automation.safeguards import Safeguards
    from pointat.automation.screen import Screen
    from pointat.drivers.protocol import Driver
    from pointat.finder import Finder, find
    from pointat.memory import Memory
    from pointat.retrieval.paper.settings import Paper
else:

    def __getattr__(name: str) -> object:
        if name in _LAZY:
            return getattr(import_module(f"pointat.{_LAZY[name]}"), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


__all__ = [
    "Agent",
    "Ambiguous",
    "Box",
    "Candidate",
    "Driver",
    "DriverError",
    "Element",
    "ExpectationFailed",
    "Finder",
    "InputError",
    "Memory",
    "ModelError",
    "NotFound",
    "Paper",
    "PlannerError",
    "Point",
    "PointatError",
    "Refused",
    "Result",
    "Safeguards",
    "Scene",
    "Screen",
    "Target",
    "find",
]

"""Give it a screenshot and plain words; it says where to click, or that the thing is not there.

The names here are the public surface. Everything in the packages below may change between releases.
"""

from typing import TYPE_CHECKING

from pointat.core.errors import InputError, ModelError, PointatError
from pointat.core.geometry import Box, Point
from pointat.core.result import Candidate, Result
from pointat.core.scene import Element, Scene
from pointat.core.target import Target

if TYPE_CHECKING:
    from pointat.finder import Finder, find
else:

    def __getattr__(name: str) -> object:
        # NumPy, OpenCV and ONNX Runtime load on first use, so that importing pointat costs nothing.
        if name in ("Finder", "find"):
            from pointat import finder

            return getattr(finder, name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


__all__ = [
    "Box",
    "Candidate",
    "Element",
    "Finder",
    "InputError",
    "ModelError",
    "Point",
    "PointatError",
    "Result",
    "Scene",
    "Target",
    "find",
]

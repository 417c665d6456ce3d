"""What a server needs of whoever draws its pictures."""

from collections.abc import Callable
from typing import TypeAlias

from PIL import Image

from pointat.core.arrays import Pixels
from pointat.core.scene import Scene

MarkScene: TypeAlias = Callable[[Pixels, Scene], Image.Image]
"""Outlines each element on a copy of the screenshot, and numbers it with its id."""

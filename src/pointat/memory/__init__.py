"""Elastic Visual Memory: lessons about elements, kept in one file and recognised on later screens."""

from pointat.memory.lesson import Lesson
from pointat.memory.store import Memory

__all__ = ["Lesson", "Memory"]

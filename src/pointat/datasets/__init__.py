"""Labelled examples on disk."""

from pointat.datasets.folder import read_dataset
from pointat.datasets.sample import LABELS, Sample, some_screens

__all__ = ["LABELS", "Sample", "read_dataset", "some_screens"]

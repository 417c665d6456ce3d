"""Labelled examples on disk."""

from pointat.datasets.folder import read_dataset
from pointat.datasets.sample import LABELS, Sample

__all__ = ["LABELS", "Sample", "read_dataset"]

"""Scoring a finder on labelled samples."""

from pointat.evaluation.journal import Journal
from pointat.evaluation.predictions import Outcome, Prediction, SupportsFind, predict
from pointat.evaluation.report import render_report
from pointat.evaluation.statistics import Calibration, Latency, Rate
from pointat.evaluation.summary import Attention, Scores, Summary, summarise
from pointat.evaluation.teaching import teach

__all__ = [
    "Attention",
    "Calibration",
    "Journal",
    "Latency",
    "Outcome",
    "Prediction",
    "Rate",
    "Scores",
    "Summary",
    "SupportsFind",
    "predict",
    "render_report",
    "summarise",
    "teach",
]

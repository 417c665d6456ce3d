"""Screenshots of real applications with model-labelled instructions, for fitting and calibrating the ranker."""

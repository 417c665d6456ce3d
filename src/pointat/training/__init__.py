"""Training attention grounders, with or without Attention Cycle-Consistency."""

"""What training gains: the ACC ablation, a real SmolVLM, and adapting to one application."""

"""What training gains: the ACC ablation, a patch grounder, and adapting to one application."""

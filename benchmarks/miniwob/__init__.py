"""MiniWoB++ from pixels alone, with a scripted plan for each task."""

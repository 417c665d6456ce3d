"""The values that every other package speaks: geometry, screenshots, scenes, targets, results and errors."""

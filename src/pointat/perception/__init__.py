"""Pixels to a scene of elements."""

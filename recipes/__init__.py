"""Seeded recipes that rebuild the shipped models. README.md has the order."""

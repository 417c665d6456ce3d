"""The `pointat` command. Heavy modules are imported inside the commands, so that it starts quickly."""

from pointat.cli.app import main

__all__ = ["main"]

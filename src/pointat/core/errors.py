"""What can go wrong. Each message is one line that a user can act on."""


class PointatError(Exception):
    """The base of every error that pointat raises on purpose."""


class InputError(PointatError, ValueError):
    """An image, instruction, argument or dataset cannot be used."""


class ModelError(PointatError):
    """A model's file is missing or cannot be loaded."""

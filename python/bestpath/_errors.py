"""The package's exceptions, and its way to warn."""

import sys


class NoPathError(ValueError):
    """Every path is forbidden.

    `step` is the first step that nothing reaches, or the last if only `end` forbids every path.
    `sequence` says which one of a batch.
    """

    __module__ = "bestpath"

    def __init__(self, message: str, step: int | None = None, sequence: int | None = None) -> None:
        super().__init__(message)
        self.step = step
        self.sequence = sequence


class ModelFileError(ValueError):
    """A model file is cut short, altered, of another kind, or from a newer release."""

    __module__ = "bestpath"


def warn(message: str) -> None:
    """A warning that points at the nearest code outside the package."""
    import warnings

    level, frame = 1, sys._getframe()
    while frame.f_back and frame.f_globals.get("__name__", "").startswith("bestpath."):
        level, frame = level + 1, frame.f_back
    warnings.warn(message, stacklevel=level)

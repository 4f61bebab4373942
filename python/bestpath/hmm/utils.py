"""Helpers for hooks, as in `hmmlearn.utils`."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._hmm.normal import fill_covars

__all__ = ["fill_covars", "log_normalize", "normalize"]


def normalize(a: NDArray[Any], axis: int | None = None) -> None:
    """Scale `a` in place to sum to 1, along `axis` if given. What sums to 0 stays as it is."""
    totals = a.sum(axis, keepdims=True)
    np.divide(a, totals, out=a, where=totals != 0)


def log_normalize(a: NDArray[Any], axis: int | None = None) -> None:
    """Shift logarithms in place so that their exponentials sum to 1, along `axis` if given."""
    if axis is not None and a.shape[axis] == 1:
        a.fill(0)  # Even -inf, as the only choice.
        return
    with np.errstate(under="ignore"):
        a -= np.logaddexp.reduce(a.ravel() if axis is None else a, axis or 0, keepdims=True)

"""Random draws, and where they lead in the long run."""

from bisect import bisect

import numpy as np
from numpy.typing import NDArray

from .._arguments import whole_number
from .input import Floats


def thresholds(rows: Floats) -> Floats:
    """Running totals that end at exactly 1, so a uniform draw never picks a zero probability."""
    totals = np.cumsum(rows, axis=-1)
    return totals / totals[..., -1:]


def choose(rows: Floats, states: NDArray[np.intp], rng: np.random.Generator) -> NDArray[np.intp]:
    """For each of `states`, a random column by the probabilities in its row."""
    draws, chosen = rng.random(len(states)), np.empty_like(states)
    for state, limits in enumerate(thresholds(rows)):
        visits = states == state
        chosen[visits] = np.searchsorted(limits, draws[visits], side="right")
    return chosen


def walk(start: Floats, transitions: Floats, draws: Floats, first: int | None) -> NDArray[np.intp]:
    """A state for each of the uniform `draws`."""
    limits, *onward = thresholds(np.vstack([start, transitions])).tolist()
    if first is not None:
        limits = [0.0] * whole_number("currstate", first, 0, len(onward) - 1)
    states = np.empty(len(draws), np.intp)
    for step, draw in enumerate(draws.data):
        states[step] = state = bisect(limits, draw)
        limits = onward[state]
    return states


def long_run_shares(start: Floats, transitions: Floats) -> Floats:
    # Squaring never subtracts, so rare transitions keep their precision. Staying put half the
    # time changes no share, and ends any cycling.
    limit = (transitions + np.eye(len(start))) / 2
    with np.errstate(under="ignore"):
        for _ in range(64):
            limit = limit @ limit
            limit /= limit.sum(axis=1, keepdims=True)
        shares: Floats = start @ limit
    return shares

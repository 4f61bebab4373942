"""Decoding problems for the tests, and their answers by brute force."""

import itertools
from typing import NamedTuple

import numpy as np
from hypothesis import strategies as st

import bestpath as bp

HEURISTICS = ("zero", "emission", "transition+emission", "auto")


class Problem(NamedTuple):
    emissions: np.ndarray
    transitions: np.ndarray
    start: np.ndarray
    end: np.ndarray

    def trellis(self):
        return bp.Trellis(*self[1:])

    def lists(self):
        return [array.tolist() for array in self]

    def score(self, states):
        total = self.start[states[0]] + self.emissions[0, states[0]]
        for step in range(1, len(states)):
            total += self.transitions[states[step - 1], states[step]]
            total += self.emissions[step, states[step]]
        return total + self.end[states[-1]]

    def ranking(self):
        """Every possible path with its score: best first, and then by Viterbi's rule for ties."""
        steps, size = self.emissions.shape
        paths = [(list(p), self.score(p)) for p in itertools.product(range(size), repeat=steps)]
        possible = [path for path in paths if path[1] > -np.inf]
        return sorted(possible, key=lambda path: (-path[1], path[0][::-1]))


# Whole numbers add exactly, so ties are common and equality can be strict.
WHOLE = st.sampled_from([-np.inf, -3.0, -2.0, -1.0, 0.0, 1.0, 2.0])
REAL = st.floats(-50, 50) | st.sampled_from([-np.inf, -1e9, -1e30, 0.1, 0.2, 0.3])


@st.composite
def problems(draw, scores=WHOLE):
    size, steps = draw(st.integers(1, 4)), draw(st.integers(1, 4))
    row = st.lists(scores, min_size=size, max_size=size)
    rows = np.array([draw(row) for _ in range(steps + size + 2)])
    return Problem(rows[:steps], rows[steps:-2], rows[-2], rows[-1])


def random_problem(size, steps, seed=0, spread=1.0):
    rng = np.random.default_rng(seed)
    emissions = spread * rng.normal(size=(steps, size))
    return Problem(emissions, rng.normal(size=(size, size)), *rng.normal(size=(2, size)))


def numpy_viterbi(emissions, transitions, start, end):
    """The plain algorithm, for problems too large for `bestpath.reference`."""
    scores, links = start + emissions[0], []
    for row in emissions[1:]:
        moves = scores[:, None] + transitions
        links.append(moves.argmax(axis=0))
        scores = moves.max(axis=0) + row
    states = [(scores + end).argmax()]
    for row in reversed(links):
        states.append(row[states[-1]])
    return bp.Path(np.array(states[::-1]), (scores + end).max())

"""Decoding any scores: a network's logits, a pitch tracker's frames, a genome."""

from collections.abc import Callable, Iterable
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .._arguments import thread_count, whole_number
from .._core import trellis as _core
from .._pictures.svg import Picture
from .._pictures.trellis import check_size, draw_trellis
from . import probabilities
from .arguments import path_count, sample_arguments
from .batches import as_batch
from .names import StateNames, check_same_index, of_transitions
from .paths import Expectations, Path, Paths, Stats
from .scores import (
    Layout,
    Scores,
    States,
    as_array,
    as_boundaries,
    as_indices,
    as_matrix,
    as_vector,
    is_sparse,
)
from .stream import Stream

Heuristic = Literal["auto", "zero", "emission", "transition+emission"]

_MAX_STATES = 10_000_000
_MAX_STATES_TO_EXPAND = 16_384
_MAX_COLUMN = 2**32 - 1


class Trellis:
    """The scores of moving between K states, and of starting and ending in each.

    Scores are natural logarithms: they add up along a path, higher is better, and `-inf` forbids.
    `transitions` is (K, K), indexed [from, to]; `start` and `end` are (K,), all zero by default.
    The methods take `emissions`, (T, K): the score of each state at each step. With `columns`,
    (K,), state s reads `emissions[:, columns[s]]` instead, so many states can share a column.

    Data frames and series are aligned by their labels, to the order of `transitions`.

    A trellis is immutable, picklable, and safe to share between threads.

    >>> sticky = Trellis([[0, -3], [-3, 0]])
    >>> sticky.viterbi([[2, 0], [0, 1], [2, 0]]).states
    array([0, 0, 0])
    """

    __module__ = "bestpath"

    __slots__ = ("_arcs", "_core", "_layout", "_names")

    # The sources, targets and scores as they were given, unless they came as a matrix.
    _arcs: tuple[NDArray[np.uint32], NDArray[np.uint32], Scores] | None

    def __init__(
        self,
        transitions: ArrayLike,
        start: ArrayLike | None = None,
        end: ArrayLike | None = None,
        columns: ArrayLike | None = None,
    ) -> None:
        matrix = as_matrix("transitions", transitions)
        first, last, names = as_boundaries(start, end, len(matrix), of_transitions(transitions))
        self._core, self._arcs = _core.Trellis.from_matrix(matrix, first, last), None
        self._lay_out(names, columns)

    @classmethod
    def from_probabilities(
        cls,
        transitions: Any,
        start: ArrayLike | None = None,
        end: ArrayLike | None = None,
        columns: ArrayLike | None = None,
    ) -> Self:
        """From probabilities, with `transitions` dense or SciPy sparse. Emissions stay logarithms.

        `start` sums to 1, and so does each row, alone or with its `end`; a row of zeros is a state
        that nothing follows. A sum within 0.02 of 1 is renormalised, and any other is an error.
        """
        if is_sparse(transitions):
            states = transitions.shape[0]
            start, end, names = as_boundaries(start, end, states, StateNames())
            sources, targets, scores, end = probabilities.arc_scores(transitions, end)
            start = probabilities.start_scores(start, states)
            trellis = cls.from_arcs(states, sources, targets, scores, start, end)
        else:
            matrix = as_matrix("transitions", transitions)
            start, end, names = as_boundaries(start, end, len(matrix), of_transitions(transitions))
            scores, end = probabilities.matrix_scores(matrix, end)
            trellis = cls(scores, probabilities.start_scores(start, len(scores)), end)
        trellis._lay_out(names, columns)
        return trellis

    @classmethod
    def from_arcs(
        cls,
        n_states: int,
        sources: ArrayLike,
        targets: ArrayLike,
        scores: ArrayLike,
        start: ArrayLike | None = None,
        end: ArrayLike | None = None,
        columns: ArrayLike | None = None,
    ) -> Self:
        """From the allowed moves alone: `sources[i]` to `targets[i]` scores `scores[i]`."""
        states = whole_number("n_states", n_states, maximum=_MAX_STATES)
        arcs = as_array("sources", sources).size
        check_same_index(sources=sources, targets=targets, scores=scores)
        trellis = cls.__new__(cls)
        first, last, names = as_boundaries(start, end, states, StateNames())
        trellis._arcs = (
            as_indices("sources", sources, arcs, "arc", states - 1).astype(np.uint32),
            as_indices("targets", targets, arcs, "arc", states - 1).astype(np.uint32),
            as_vector("scores", scores, arcs, "arc").copy(),
        )
        trellis._core = _core.Trellis.from_arcs(states, *trellis._arcs, first, last)
        trellis._lay_out(names, columns)
        return trellis

    def _lay_out(self, names: StateNames, columns: ArrayLike | None) -> None:
        self._names, self._layout = names, Layout(self.n_states, False, names)
        if columns is not None:
            numbers = as_indices("columns", columns, self.n_states, "state", _MAX_COLUMN)
            self._core = self._core.with_columns(names.align("columns", columns, numbers))
            self._layout = Layout(int(numbers.max()) + 1, shared=True)

    @property
    def n_states(self) -> int:
        """K, the number of states."""
        return self._core.states

    @property
    def transitions(self) -> Scores:
        """A read-only copy of the (K, K) scores. For a very large sparse trellis, use `arcs`."""
        if (matrix := self._core.matrix()) is None:
            if self.n_states > _MAX_STATES_TO_EXPAND:
                raise ValueError(f"a matrix of {self.n_states:,} states is too large; use arcs()")
            sources, targets, scores = self.arcs()
            matrix = np.full((self.n_states, self.n_states), -np.inf)
            matrix[sources, targets] = scores
        return _read_only(matrix)

    @property
    def start(self) -> Scores:
        """A read-only copy of the (K,) start scores."""
        return _read_only(self._core.start())

    @property
    def end(self) -> Scores:
        """A read-only copy of the (K,) end scores."""
        return _read_only(self._core.end())

    @property
    def columns(self) -> States | None:
        """A read-only copy of the (K,) columns that the states read, if any were given."""
        columns = self._core.columns()
        return None if columns is None else _read_only(columns)

    def arcs(self) -> tuple[States, States, Scores]:
        """The sources, targets and scores of the allowed moves, in the order given."""
        if self._arcs is None:
            return self._core.arcs()
        sources, targets, scores = (array[self._arcs[2] > -np.inf] for array in self._arcs)
        return sources.astype(np.intp), targets.astype(np.intp), scores.astype(np.float64)

    def viterbi(self, emissions: ArrayLike) -> Path:
        """The best path. Among equals it has the lowest last state, then the lowest predecessors.

        Raises `NoPathError` if every path is forbidden.
        """
        found: Any = self._core.viterbi(emissions) or self._core.viterbi(self._read(emissions))
        states, score = found
        return Path(states, score)

    def viterbi_batch(
        self,
        emissions: ArrayLike | Iterable[ArrayLike],
        lengths: ArrayLike | None = None,
        mask: ArrayLike | Iterable[ArrayLike] | None = None,
        threads: int | None = None,
    ) -> Paths:
        """The best path of each sequence in an (N, T, K) array, or in a list of (T_i, K) arrays.

        A step at or past its sequence's length, or where the (N, T) `mask` is 0, is skipped: its
        scores aren't read, the steps around it become neighbours, and its state is -1. The
        result's `.paths` are not padded, which suits sequences of very different lengths.
        """
        batch = as_batch(emissions, lengths, mask, self._layout)
        states, scores = self._core.viterbi_batch(batch, thread_count(threads))
        return Paths._joined(states, scores, batch)

    def astar(self, emissions: ArrayLike, heuristic: Heuristic = "auto") -> Path:
        """The best path by A* search, with the search's work in `.stats`.

        Every heuristic is exact, and among equal paths any may be returned. "auto" is the fastest:
        it searches dense trellises of 128 states or more, and runs Viterbi where it can't win.
        Viterbi also takes over where extreme scores blur a search. `stats` says which ran.
        """
        states, score, stats = self._core.astar(self._read(emissions), str(heuristic))
        return Path(states, score, Stats(*stats))

    def nbest(self, emissions: ArrayLike, n: int) -> list[Path]:
        """The `n` best paths, best first, or all of them if there are fewer."""
        found = self._core.nbest(self._read(emissions), path_count(n))
        return [Path(states, score) for states, score in found]

    def log_likelihood(self, emissions: ArrayLike) -> float:
        """The log of the summed probability of every path; `-inf` if no path is possible."""
        return _core.log_likelihood(self._core, self._read(emissions))

    def posteriors(self, emissions: ArrayLike) -> Scores:
        """The probability of each state at each step, given all the steps: shape (T, K)."""
        return _core.posteriors(self._core, self._read(emissions), False)

    def filter(self, emissions: ArrayLike) -> Scores:
        """The probability of each state at each step, given the steps so far: shape (T, K).

        The end scores play no part.
        """
        return _core.posteriors(self._core, self._read(emissions), True)

    def sample(self, emissions: ArrayLike, n: int, random_state: Any = None) -> States:
        """`n` paths drawn independently from the posterior: shape (n, T).

        `random_state` is a seed, a `Generator` or a `RandomState`; None draws on `np.random`.
        """
        return _core.sample(self._core, self._read(emissions), *sample_arguments(n, random_state))

    def expectations(
        self,
        emissions: ArrayLike | Iterable[ArrayLike],
        lengths: ArrayLike | None = None,
        mask: ArrayLike | Iterable[ArrayLike] | None = None,
        weights: ArrayLike | None = None,
        threads: int | None = None,
    ) -> Expectations:
        """The likelihoods, posteriors and expected moves of a batch like `viterbi_batch`'s.

        `weights`, (N,), says what each sequence counts for in the sums; 1 by default.
        """
        check_same_index(emissions=emissions, weights=weights)
        batch = as_batch(emissions, lengths, mask, self._layout)
        count, arcs = len(batch.lengths), self._arcs and self._arcs[:2]
        each = (
            np.ones(count) if weights is None else as_vector("weights", weights, count, "sequence")
        )
        posteriors, sums = _core.expectations(self._core, batch, each, arcs, thread_count(threads))
        logs, moves, start, end = sums
        moves = moves if arcs else moves.reshape(len(start), -1)
        return Expectations(logs, posteriors, moves, start, end)

    def stream(self) -> Stream:
        """A decoder for one sequence that arrives in chunks."""
        return Stream(self)

    def draw(
        self,
        emissions: ArrayLike,
        heuristic: Heuristic | None = None,
        *,
        states: Iterable[object] | None = None,
        steps: Iterable[object] | None = None,
    ) -> Picture:
        """A small trellis as SVG, with its scores and best path. `states` and `steps` are labels.

        With a `heuristic`, A* finds the path, and the nodes that it expanded are shaded.
        """
        emissions = self._read(emissions)
        path = self.viterbi(emissions) if heuristic is None else self.astar(emissions, heuristic)
        check_size(len(path.states), self.n_states)
        columns = slice(None) if self.columns is None else self.columns
        scores = (
            np.asarray(emissions, np.float64)[:, columns],
            self.transitions,
            self.start,
            self.end,
        )
        expanded = None
        if heuristic is not None and path.stats is not None and path.stats.expanded:
            expanded = self._core.expanded_nodes(emissions, heuristic)
        return draw_trellis(scores, path.states.tolist(), path.score, expanded, states, steps)

    def _read(self, emissions: ArrayLike) -> ArrayLike:
        return emissions if self._core.takes(emissions) else self._layout.read(emissions)

    def __reduce__(self) -> tuple[Callable[..., Self], tuple[Any, ...], tuple[Any, ...]]:
        state = tuple(self._names), self.columns, self._arcs is None
        if self._arcs is None and (matrix := self._core.matrix()) is not None:
            return type(self), (matrix, self.start, self.end), state
        arcs = self._arcs or self.arcs()
        return type(self).from_arcs, (self.n_states, *arcs, self.start, self.end), state

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        names, columns, came_as_matrix = state
        self._lay_out(StateNames(*names), columns)
        if came_as_matrix:
            self._arcs = None

    def __repr__(self) -> str:
        return f"<{type(self).__name__} of {self.n_states:,} state{'s' * (self.n_states > 1)}>"


def _read_only(array: NDArray[Any]) -> NDArray[Any]:
    array.flags.writeable = False
    return array

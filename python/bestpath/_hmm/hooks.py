"""Runs a model's emission hooks a sequence at a time, hiding the steps that are missing."""

from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._core.hmm import Model
from .._errors import NoPathError
from .input import Data, Floats, Integers
from .parameters import Parameters, chain_arrays

_SCORING = "_compute_log_likelihood"


def lengths_of(data: Data) -> Integers:
    rows, lengths, states = data
    if states is not None and len(states) != len(rows):
        raise ValueError(f"states has {len(states)} labels, but X has {len(rows)} observations")
    if lengths is None:
        return np.array([len(rows)])
    if (lengths < 0).any():
        raise ValueError(f"lengths[{lengths.argmin()}] is {lengths.min()}, which is negative")
    if (total := sum(lengths.tolist())) != len(rows):
        raise ValueError(f"lengths add up to {total}, but X has {len(rows)} observations")
    return lengths


def observed(model: Any, data: Data) -> tuple[NDArray[Any], Integers]:
    """The rows that aren't wholly missing, and how many each sequence has."""
    rows, lengths, seen = data[0], lengths_of(data), _seen(data[0])
    if seen is not None:
        totals = np.concatenate([[0], np.cumsum(seen)])[np.cumsum(lengths)]
        rows, lengths = rows[seen], np.diff(totals, prepend=0)
    if not rows.size:
        raise ValueError("X has no observations to fit")
    return model._VIEW.for_hooks(rows), lengths[lengths > 0]


def log_emissions(model: Any, data: Data) -> Floats:
    parts = [scores for _, _, scores in _scored(model, data)]
    return (
        parts[0] if len(parts) == 1 else np.concatenate([np.empty((0, model.n_components)), *parts])
    )


def expect(
    model: Any, data: Data, stats: dict[str, Any], core: Model | None = None, hook: str = _SCORING
) -> float:
    """Add every sequence to `stats`, and return their log-likelihood: under the model's own chain
    and densities, unless another `core` and `hook` are given."""
    core, total = core or Parameters(model).build(), 0.0
    is_scaled = model.implementation == "scaling"
    for steps, seen, scores in _scored(model, data, hook):
        try:
            passes = Passes(core, scores, None if data[2] is None else data[2][steps], is_scaled)
        except NoPathError as error:
            if len(scores) == len(data[0]):
                raise
            index = int(np.searchsorted(np.cumsum(lengths_of(data)), steps.start, side="right"))
            raise NoPathError(f"sequence {index}: {error}", error.step, index) from None
        total += passes.log_likelihood
        shown = slice(None) if seen is None else seen
        rows, scores, posteriors = data[0][steps][shown], scores[shown], passes.posteriors[shown]
        if not len(rows):
            passes.add_chain(stats, model.params, passes.posteriors[0])
            continue
        if is_scaled:
            with np.errstate(under="ignore", over="ignore"):
                scores = np.exp(scores)
        forward, backward = (
            Lattice(passes, side, shown) for side in (Passes.forward, Passes.backward)
        )
        rows = model._VIEW.for_hooks(rows)
        model._accumulate_sufficient_statistics(stats, rows, scores, posteriors, forward, backward)
    return total


def _seen(rows: NDArray[Any]) -> NDArray[np.bool_] | None:
    """Which rows have any value, unless all do."""
    if rows.dtype.kind != "f" or not rows.size or not np.isnan(rows.max()):
        return None
    seen: NDArray[np.bool_] = ~np.isnan(rows).all(axis=1)
    return None if seen.all() else seen


def _scored(
    model: Any, data: Data, hook: str = _SCORING
) -> Iterator[tuple[slice, NDArray[np.bool_] | None, Floats]]:
    """For each sequence with any steps: those, which are observed, and their log densities."""
    end, seen_anywhere = 0, _seen(data[0])
    for length in filter(None, lengths_of(data).tolist()):
        steps, end = slice(end, end + length), end + length
        rows, seen = data[0][steps], None if seen_anywhere is None else seen_anywhere[steps]
        if seen is None:
            scores = _densities(model, hook, rows)
        else:
            scores = np.zeros((length, model.n_components))
            if seen.any():
                scores[seen] = _densities(model, hook, rows[seen])
        if not scores.max() < np.inf:
            step, state = np.argwhere(~(scores < np.inf))[0]
            cause = ", which is partly missing" if np.isnan(rows[step]).any() else ""
            raise ValueError(
                f"{hook} gave {scores[step, state]} for state {state} "
                f"at X[{steps.start + step}]{cause}"
            )
        yield steps, seen, scores


def _densities(model: Any, hook: str, rows: NDArray[Any]) -> Floats:
    scores = np.ascontiguousarray(getattr(model, hook)(model._VIEW.for_hooks(rows)), np.float64)
    if scores.shape != (expected := (len(rows), model.n_components)):
        raise ValueError(f"{hook} gave shape {scores.shape}; expected {expected}")
    return scores


class Passes:
    """What the forward and backward passes find in one sequence's log densities."""

    def __init__(
        self, core: Model, scores: Floats, states: Integers | None, is_scaled: bool
    ) -> None:
        self._core, self._scores, self._states, self._is_scaled = core, scores, states, is_scaled
        self.posteriors, self.log_likelihood, self._moves = core.expectations(
            (scores, None, states)
        )

    def add_chain(self, stats: dict[str, Any], learned: str, first: Floats) -> None:
        stats["nobs"] += 1
        if "s" in learned:
            stats["start"] += first
        if "t" in learned:
            stats["trans"] += self._moves.reshape(len(first), -1)

    def forward(self) -> Floats:
        logs = self._logs[0]
        return (
            np.exp(logs - np.logaddexp.reduce(logs, 1, keepdims=True)) if self._is_scaled else logs
        )

    def backward(self) -> Floats:
        forward, logs = self._logs
        before = np.append(0.0, np.logaddexp.reduce(forward[:-1], 1))[:, None]
        return np.exp(logs + before - self.log_likelihood) if self._is_scaled else logs

    @cached_property
    def _logs(self) -> tuple[Floats, Floats]:
        scores = self._scores
        if self._states is not None:
            known = self._states[:, None]
            scores = np.where((known < 0) | (known == np.arange(scores.shape[1])), scores, -np.inf)
        with np.errstate(divide="ignore"):
            start, moves = map(np.log, chain_arrays(self._core))
        forward, backward = scores + start, np.zeros(scores.shape)
        for step in range(1, len(scores)):
            forward[step] = np.logaddexp.reduce(forward[step - 1] + moves.T, 1) + scores[step]
            backward[-step - 1] = np.logaddexp.reduce(moves + scores[-step] + backward[-step], 1)
        return forward, backward


class Lattice(np.lib.mixins.NDArrayOperatorsMixin):
    """A forward or backward table. Few hooks read one, so it is worked out only if they do."""

    def __init__(self, passes: Passes, side: Callable[[Passes], Floats], shown: Any) -> None:
        self.passes, self._side, self._shown = passes, side, shown
        self.begins_observed = isinstance(shown, slice) or bool(shown[0])

    @cached_property
    def _table(self) -> Floats:
        with np.errstate(under="ignore"):
            return np.asarray(self._side(self.passes)[self._shown])

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        return self._table.astype(dtype, copy=bool(copy))

    def __array_ufunc__(self, ufunc: Any, method: str, *inputs: Any, **options: Any) -> Any:
        def plain(values: Any) -> tuple[Any, ...]:
            return tuple(each._table if isinstance(each, Lattice) else each for each in values)

        if "out" in options:
            options["out"] = plain(options["out"])
        return getattr(ufunc, method)(*plain(inputs), **options)

    def __getitem__(self, index: Any) -> Any:
        return self._table[index]

    def __len__(self) -> int:
        return len(self._table)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return getattr(self._table, name)

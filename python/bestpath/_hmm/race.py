"""Finds a good optimum for a built-in family by running Baum-Welch from several starts."""

import math
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from copy import copy
from typing import Any, NamedTuple

import numpy as np

from .._arguments import thread_count
from .._core.hmm import Model, Stop
from .._trellis.arguments import generator
from .family import FamilyView
from .input import Data, Floats
from .monitor import ConvergenceMonitor, is_usual
from .parameters import Values
from .training import Tick, climb, no_tick
from .view import log

# Every run gets at least this many iterations before any is dropped...
_LEAST_ITERATIONS = 25
# ...and on small data, as many as this many steps times states allow.
_ROUND_CELLS = 2_000_000
# With fewer steps times states than this, an iteration is worth neither a thread nor a report.
_SLOW_CELLS = 10_000
# With this many labels for every state, they alone make a good start.
_AMPLE_LABELS = 100


class Run:
    """A built-in family part of the way through a fit, with its parameters left in the core."""

    def __init__(self, start: Model, monitor: ConvergenceMonitor) -> None:
        self.start = self.model = start
        self.monitor = _Trial(monitor)
        self.threads = 1
        self.stop: Stop | None = None
        self.gain = 0.0

    def merit(self) -> float:
        """The objective, less what it owes to densities narrower than the data can show."""
        return self.monitor.history[-1] - self.gain

    def _do_estep(self, X: Any, lengths: Any, states: Any = None, *_: Any) -> tuple[Floats, float]:
        return self.model.statistics((X, lengths, states), self.threads, self.stop)

    def _compute_lower_bound(self, log_likelihood: float) -> float:
        return log_likelihood + self.model.log_prior()

    def _do_mstep(self, stats: Floats) -> None:
        self.gain = self.model.spurious_gain(stats)
        self.model = self.model.maximized(stats, self.stop)


class _Trial(ConvergenceMonitor):
    """Stops a start's trial where the model's monitor would, and reports nothing to it."""

    def __init__(self, monitor: ConvergenceMonitor) -> None:
        super().__init__(getattr(monitor, "tol", None), 0, False)
        self._rule = None if is_usual(monitor) else copy(monitor)

    @property
    def converged(self) -> bool:
        if self._rule is not None and self.iter:
            self._rule.history, self._rule.iter = self.history, self.iter
            # A rule that needs what its own `report` gathers can't judge a trial.
            with suppress(AttributeError, LookupError, TypeError, ValueError):
                if self._rule.converged:
                    return True
        return super().converged


class _Race(NamedTuple):
    fresh: str
    starts: int
    seed: int
    n_iter: int
    threads: int
    monitor: ConvergenceMonitor
    tick: Tick

    def winner(self, model: Model, data: Data, states: int) -> Run:
        """Each round drops the worse two thirds and doubles the iterations. The last run left is
        returned as it stands."""
        starts, path = self.starts if self.n_iter else 1, None
        if starts > 1 and _has_few_labels(data, states):
            # A few labels say which state is which, but little about what each is like.
            unlabelled = data[0], data[1], None
            found = self.winner(model, unlabelled, states).model
            path, _ = found.decode(unlabelled, self.threads, "viterbi")
        models = model.starts(data, self.fresh, starts, self.seed, path, self.threads)
        runs = [Run(start, self.monitor) for start in models]
        cells = len(data[0]) * states
        limit = max(_LEAST_ITERATIONS, _ROUND_CELLS // cells)
        while len(runs) > 1:
            self._advance(runs, data, min(limit, self.n_iter), cells >= _SLOW_CELLS)
            runs = sorted(runs, key=Run.merit, reverse=True)[: math.ceil(len(runs) / 3)]
            limit *= 2
        runs[0].threads, runs[0].stop = self.threads, None
        return runs[0]

    def _advance(self, runs: list[Run], data: Data, limit: int, is_slow: bool) -> None:
        tick = self.tick if is_slow else no_tick

        def advance(run: Run) -> None:
            if not run.monitor.converged:
                climb(run, data, run.monitor, limit - run.monitor.iter, tick)

        if self.threads == 1 or not is_slow:
            for run in runs:
                advance(run)
            return
        stop = Stop()
        for run in runs:
            run.stop = stop
        with ThreadPoolExecutor(self.threads) as pool:
            try:
                list(pool.map(advance, runs))
            finally:
                stop.set()


def _has_few_labels(data: Data, states: int) -> bool:
    known = () if data[2] is None else data[2][(data[2] >= 0) & (data[2] < states)]
    if not 0 < len(known) < len(data[0]):
        return False
    return bool(np.bincount(known, minlength=states).min() < _AMPLE_LABELS)


def race(view: FamilyView, data: Data, fresh: str, n_iter: int, tick: Tick) -> tuple[Run, Values]:
    """The run that wins, of those with new `fresh` parameters, and the parameters' shapes."""
    for letter in fresh:
        view.warn_if_users(letter, view.ATTRIBUTES[letter], view.stored(letter))
    features = view.features_for(data[0], fresh)
    values = view.values(features, fresh)
    core = view.build(values, view.model.params)
    free = sum(n for letter, n in view.free_values(features).items() if letter in view.model.params)
    if n_iter and data[0].size < free:
        log.warning(
            "%d values are too few to fit %d free parameters: expect a degenerate solution",
            data[0].size,
            free,
        )
    seed = int.from_bytes(generator(view.model.random_state).bytes(8)) if fresh else 0
    starts = view.model.n_init if list(view.ATTRIBUTES)[2] in fresh else 1
    rules = _Race(
        fresh, starts, seed, n_iter, thread_count(view.model.threads), view.monitor(), tick
    )
    run = rules.winner(core, data, view.model.n_components)
    view.remember(data[0])
    return run, values

"""The families whose hooks the core fills in. Where none is overridden, it skips them."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .._core.hmm import Model
from .._trellis.arguments import generator
from . import room, saving, settings
from .base import BaseHMM
from .family import FamilyView
from .input import Data, Floats, Observations
from .monitor import is_usual
from .race import race
from .statistics import Statistics, Sums, add, add_with_chain, sums_in
from .training import Tick, climb, no_tick

if TYPE_CHECKING:
    from .._files import FilePath

_SCORING = "_compute_log_likelihood", "_compute_likelihood"
_DECODING = *_SCORING, "_check"
_EXPECTING = *_SCORING, "_initialize_sufficient_statistics", "_accumulate_sufficient_statistics"
_FITTING = (
    *_EXPECTING,
    *("_init", "_check_and_set_n_features", "_needs_init", "_check"),
    *("_estep_begin", "_do_estep", "_compute_lower_bound", "_do_mstep"),
)


class BuiltinHMM(BaseHMM):
    """What the built-in families share. Each has a `FamilyView` of its own.

    n_init: how many starts to try when `fit` initialises the emissions.
    """

    _VIEW: ClassVar[type[FamilyView]]

    # For a subclass whose constructor calls only `BaseHMM`'s.
    n_init: int = 10

    _n_features: int | None = None
    _seen_features: int | None = None
    _compiled: tuple[object, Model] | None = None

    # The hooks

    def _init(self, X: NDArray[Any], lengths: Any = None) -> None:
        """Set the parameters in `init_params`, and any unset, to the best of `n_init` starts."""
        self._start(self._VIEW(self).coded(X, lengths), self.n_iter, no_tick)

    def _check_and_set_n_features(self, X: NDArray[Any]) -> None:
        view = self._VIEW(self)
        data = view.coded(X)
        features = view.features_for(data[0], view.fresh_letters())
        view.build(view.values(features, "".join(view.ATTRIBUTES))).check(data)
        self._seen_features = features

    def _check(self) -> None:
        view = self._VIEW(self)
        view.core()
        if self._overrides(*_FITTING):  # An override may count on arrays.
            for letter in self._VIEW.ATTRIBUTES:
                if isinstance(view.stored(letter), list | tuple):
                    view.store(letter, view.values()[letter])

    def _compute_log_likelihood(self, X: NDArray[Any]) -> Floats:
        if self._overridden_scoring() == (False, True):
            return super()._compute_log_likelihood(X)
        return self._own_scores(X)

    def _compute_likelihood(self, X: NDArray[Any]) -> Floats:
        if self._overridden_scoring() == (True, False):
            return super()._compute_likelihood(X)
        with np.errstate(under="ignore"):
            return np.exp(self._own_scores(X))

    def _generate_sample_from_state(self, state: int, random_state: Any = None) -> Any:
        return self._own_draws(np.array([state]), generator(random_state))[0]

    def _get_n_fit_scalars_per_param(self) -> dict[str, int]:
        return self._VIEW(self).free_values(self.n_features or 1)

    def _initialize_sufficient_statistics(self) -> dict[str, Any]:
        view = self._VIEW(self)
        stats = Sums(super()._initialize_sufficient_statistics())
        values, stats.exact = view.values(), np.zeros(view.core().emission_sum_count())
        stats.update(view.as_stats(stats.exact.copy(), values))
        stats.update(view.prior_stats(values))
        return stats

    def _accumulate_sufficient_statistics(
        self,
        stats: dict[str, Any],
        X: NDArray[Any],
        lattice: Floats,
        posteriors: Floats,
        fwdlattice: Any,
        bwdlattice: Any,
    ) -> None:
        view = self._VIEW(self)
        super()._accumulate_sufficient_statistics(
            stats, X, lattice, posteriors, fwdlattice, bwdlattice
        )
        weights = np.ascontiguousarray(posteriors, np.float64)
        add(view, stats, view.core().accumulate(view.coded(X), weights))

    def _do_estep(
        self, X: NDArray[Any], lengths: Any, states: Any = None
    ) -> tuple[dict[str, Any], float]:
        view = self._VIEW(self)
        data = view.coded(X, lengths, states)
        if self._overrides(*_EXPECTING):
            stats, log_likelihood = super()._do_estep(*data)
        else:
            stats = self._initialize_sufficient_statistics()
            self._estep_begin()
            core = view.core()
            core.check(data)
            sums, log_likelihood = core.statistics(data, view.thread_count(data), None)
            stats["nobs"] += room.sequence_count(data)
            add_with_chain(view, stats, sums)
        stats = stats if isinstance(stats, Sums) else Sums(stats)
        stats.survey = view.core().survey(data)
        return stats, log_likelihood

    def _do_mstep(self, stats: dict[str, Any]) -> None:
        view = self._VIEW(self)
        super()._do_mstep(stats)
        values = view.values()
        core = view.build(values, self.params)
        if (survey := getattr(stats, "survey", None)) is not None:
            core = core.resolved(survey)
        no_moves = np.zeros(values["s"].size + values["t"].size)
        core = core.maximized(np.concatenate([no_moves, sums_in(view, stats, values)]), None)
        view.adopt(core, values, "".join(set(self.params) - set("st")))

    def _overrides(self, *hooks: str) -> bool:
        return settings.overrides(self, BuiltinHMM, hooks)

    def _overridden_scoring(self) -> tuple[bool, ...]:
        return tuple(map(self._overrides, _SCORING))

    def _own_scores(self, X: NDArray[Any]) -> Floats:
        view = self._VIEW(self)
        return view.core().scores(view.coded(X))

    def _own_draws(self, states: NDArray[np.intp], rng: np.random.Generator) -> NDArray[Any]:
        view = self._VIEW(self)
        return view.emit(view.extract(view.core(), view.values()), states, rng)

    # Shortcuts past the hooks

    def _job(self, X: Observations, lengths: ArrayLike | None) -> tuple[Model, Data, int]:
        view = self._VIEW(self)
        if settings.overrides(self, BuiltinHMM, _DECODING):
            if any(self._overridden_scoring()):
                return super()._job(X, lengths)
            self._check()
        core, data = view.core(), view.read(X, lengths)
        return core, data, view.thread_count(data)

    def _draw(self, states: NDArray[np.intp], rng: np.random.Generator) -> NDArray[Any]:
        if self._overrides("_generate_sample_from_state"):
            return super()._draw(states, rng)
        return self._own_draws(states, rng)

    def _train(self, data: Data, tick: Tick) -> None:
        view = self._VIEW(self)
        fresh, monitor = view.fresh_letters(), self.monitor_
        is_plain = not self._overrides(*_FITTING)
        if not (is_plain and is_usual(monitor)):
            super()._train(data, tick)
            if is_plain and view.may_sort(data, fresh):
                core = view.build(values := view.values(), self.params)
                view.adopt(core, values, fresh, core)
            return
        run, values = race(view, data, fresh, self.n_iter, tick)
        for objective in run.monitor.history:
            monitor.report(objective)
        if not monitor.converged:
            climb(run, data, monitor, self.n_iter - monitor.iter, tick)
        like = run.model if view.may_sort(data, fresh) else None
        view.adopt(run.model, values, self.params + fresh, like)
        room.leave_after_fit(view, fresh, data)

    def _begin(self, data: Data, n_iter: int, tick: Tick) -> None:
        if self._overrides("_init"):
            return super()._begin(data, n_iter, tick)
        self._start(data, n_iter, tick)
        return self._check()

    def _start(self, data: Data, n_iter: int, tick: Tick) -> None:
        """Go to the start that wins the race, numbering the states as they end up."""
        view = self._VIEW(self)
        if self._overrides("_check_and_set_n_features"):
            self._check_and_set_n_features(data[0])
        fresh = view.fresh_letters()
        run, values = race(view, data, fresh, n_iter, tick)
        view.adopt(run.start, values, fresh, run.model if view.may_sort(data, fresh) else None)

    def update(self, statistics: Statistics) -> float:
        if isinstance(sums := getattr(statistics, "_sums", None), np.ndarray):  # Release 0.1.0's.
            statistics = replace(statistics, _sums=self._initialize_sufficient_statistics())
            add_with_chain(self._VIEW(self), statistics._sums, sums)
        return super().update(statistics)

    def save(self, path: "FilePath") -> None:
        """Write the model for `hmm.load`: as JSON if `path` ends in .json, else as a model file."""
        view = self._VIEW(self)
        if any(self._overridden_scoring()):
            super().save(path)
        # Whatever is written must load again.
        self._check()
        view.check_settings()
        entries = {"model": self._VIEW.KIND, **view.file_settings()}
        if names := view.column_names(""):
            entries["feature_names"] = names
        arrays = {view.ATTRIBUTES[letter][:-1]: array for letter, array in view.values().items()}
        arrays |= {key: np.asarray(getattr(self, name)) for key, name in view.OTHER_ARRAYS.items()}
        saving.save(path, entries, arrays)

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_compiled"}

    @property
    def n_features(self) -> int | None:
        """The values in an observation; for a categorical model, the number of symbols."""
        return self._VIEW(self).feature_count("") or self._seen_features

    @n_features.setter
    def n_features(self, count: int | None) -> None:
        self._n_features = count

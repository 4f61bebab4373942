"""The base of every model: how it learns, through hooks, and how it keeps its settings."""

import string
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from copy import deepcopy
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .._progress import progress
from .._trellis.arguments import generator
from . import hooks, room, settings
from .inference import Inference
from .input import Data, Floats, Observations, read_rows
from .labels import column_names
from .monitor import ConvergenceMonitor, ConvergenceWarning
from .parameters import Parameters, maximized_chain
from .statistics import Statistics, Sums
from .training import Tick, climb, no_tick

if TYPE_CHECKING:
    from .._files import FilePath

_NEVER_CALLED = {"_decode_viterbi", "_decode_map", "_compute_log_weighted_gaussian_densities"} | {
    f"_{step}_{implementation}"
    for step in ("fit", "score", "compute_posteriors", "accumulate_sufficient_statistics")
    for implementation in ("log", "scaling")
}


class BaseHMM(Inference):
    """A hidden Markov model. Subclass it, and fill in the hooks, for emissions of your own.

    `X` has a row for each step, or is one-dimensional for a single feature; NaN is a missing
    value. Several sequences are a list of such arrays, or one array and their `lengths`; either
    way the results are joined end to end. The hooks get 2-D arrays, without wholly missing rows.

    n_components: the number of hidden states.
    startprob_prior, transmat_prior: Dirichlet concentrations; 1 is flat.
    algorithm: how `decode` and `predict` search: "viterbi", "astar" or "map".
    random_state: a seed, `RandomState` or `Generator`, for `fit` and `sample`.
    n_iter, tol: a fit stops when an iteration changes the log-likelihood plus log-prior by less
        than `tol`, or with a warning after `n_iter` iterations. With no `tol` it aims for 0.0001,
        and is content with 0.01 if the iterations run out.
    verbose: whether to print each iteration to standard error.
    params, init_params: the letters of the parameters that `fit` learns, and of those that it
        initialises. It also initialises any that is not set.
    implementation: "log" or "scaling", the form of the lattices that hooks get. Results are equal.
    threads: how many to use, across sequences and starts; None is all. No result depends on it.
    state_names: names that `fit(states=...)` accepts and that are saved with the model.
    """

    # Between `initialize` and the next `fit`: see `room.keep_plain`.
    _plain: tuple[str, dict[str, Floats]] = "", {}

    startprob_prior: Any
    transmat_prior: Any
    n_iter: int
    tol: float | None
    verbose: bool
    params: str
    init_params: str
    implementation: str
    threads: int | None

    startprob_: Floats
    transmat_: Floats
    n_features: Any
    feature_names_in_: NDArray[np.object_]

    def __init__(
        self,
        n_components: int = 1,
        startprob_prior: Any = 1.0,
        transmat_prior: Any = 1.0,
        algorithm: str = "viterbi",
        random_state: Any = None,
        n_iter: int = 1000,
        tol: float | None = None,
        verbose: bool = False,
        params: str = string.ascii_letters,
        init_params: str = string.ascii_letters,
        implementation: str = "log",
        *,
        threads: int | None = None,
        state_names: Sequence[Any] | None = None,
    ) -> None:
        self._setup(locals())

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        for name in sorted(_NEVER_CALLED & vars(cls).keys()):
            message = f"{cls.__name__}.{name} overrides a step that bestpath never calls"
            warnings.warn(message, RuntimeWarning, stacklevel=2)

    def fit(self, X: Observations, lengths: ArrayLike | None = None, states: Any = None) -> Self:
        """Learn the parameters by Baum-Welch.

        `states` gives each step's state where it is known, and -1 or None where it is not.
        """
        with (
            self._learning(X, lengths, states) as data,
            progress("fitting", unit="iteration", show=not self.verbose) as tick,
        ):
            self._train(data, tick)
        if self.n_iter and not self.monitor_.converged:
            warnings.warn(
                f"the fit stopped after n_iter={self.n_iter} iterations, before it converged; "
                "raise n_iter or tol",
                ConvergenceWarning,
                stacklevel=2,
            )
        return self

    def initialize(
        self, X: Observations, lengths: ArrayLike | None = None, states: Any = None
    ) -> Self:
        """Set the parameters to the first start that `fit` would try, and learn nothing."""
        with self._learning(X, lengths, states) as data:
            fresh = (view := self._VIEW(self)).fresh_letters()
            self._begin(data, 0, no_tick)
            room.keep_plain(view, fresh)
        return self

    def statistics(
        self, X: Observations, lengths: ArrayLike | None = None, states: Any = None
    ) -> Statistics:
        """The first half of a Baum-Welch iteration, for some of the sequences."""
        view = self._VIEW(self)
        self._check()
        data = view.read(X, lengths, states)
        labels = () if data[2] is None else data[2:]
        learner = room.without_room(view)
        stats, log_likelihood = learner._do_estep(data[0], hooks.lengths_of(data), *labels)
        counts = view.label_counts(data)
        return Statistics(log_likelihood, len(data[0]), stats, view.checksum(), 1, counts)

    def update(self, statistics: Statistics) -> float:
        """The second half of an iteration, from the summed `statistics` of all the sequences.

        Returns the log-likelihood plus log-prior before the update, and reports it to `monitor_`.
        """
        view = self._VIEW(self)
        if not isinstance(statistics, Statistics):
            raise TypeError(f"expected the result of statistics(), got {type(statistics).__name__}")
        view.check_settings()
        self._check()
        if statistics._model_checksum != view.checksum():
            raise ValueError(
                "these statistics were made with other parameters than the model has now"
            )
        stats = deepcopy(statistics._sums)
        # Each shard began from the initial statistics, which may hold a prior.
        for name, initial in self._initialize_sufficient_statistics().items():
            if isinstance(initial, int | float | np.number | np.ndarray):
                stats[name] = stats[name] - (statistics._shards - 1) * initial
        plain = room.plain(view)
        for letter, value in plain.items():
            view.keep(letter, value)
        objective = self._compute_lower_bound(statistics.log_likelihood)
        watch = room.Watch(self, "".join(plain))
        watch._do_mstep(stats)
        room.keep_plain(view, watch.letters)
        if watch.letters:
            sizes = stats["nobs"], statistics.n_samples, statistics._label_counts
            room.leave(view, watch.letters, *sizes)
        view.monitor().report(objective)
        return objective

    # Hooks, under hmmlearn's names

    def _init(self, X: NDArray[Any], lengths: Any = None) -> None:
        """Hook: set the parameters that a fit starts from. This one sets the chain's."""
        self._check_and_set_n_features(X)
        chain = Parameters(self)
        states, rng = chain.state_count(), generator(self.random_state)
        if self._needs_init("s", "startprob_"):
            chain.keep("s", np.full(states, 1 / states))
        if self._needs_init("t", "transmat_"):
            # Uneven, so that states which start with equal emissions can part.
            chain.keep("t", (np.eye(states) + rng.dirichlet([4] * states, states)) / 2)

    def _needs_init(self, code: str, name: str) -> bool:
        """For `_init`: whether to set the attribute `name`, whose letter is `code`."""
        value = getattr(self, name, None)
        if code in self.init_params:
            self._VIEW(self).warn_if_users(code, name, value)
        return value is None or code in self.init_params

    def _check_and_set_n_features(self, X: NDArray[Any]) -> None:
        """For `_init`: set `n_features` from `X`, which must agree with it if it is set."""
        expected = getattr(self, "n_features", None)
        if expected not in (None, X.shape[1]):
            raise ValueError(f"X has {X.shape[1]} features, but the model has {expected}")
        self.n_features = X.shape[1]

    def _initialize_sufficient_statistics(self) -> dict[str, Any]:
        """Hook: the statistics of no data. These are the count of sequences, `nobs`, and the
        expected `start` and `trans` counts."""
        states = self.n_components
        return Sums(nobs=0, start=np.zeros(states), trans=np.zeros((states, states)))

    def _accumulate_sufficient_statistics(
        self,
        stats: dict[str, Any],
        X: NDArray[Any],
        lattice: Floats,
        posteriors: Floats,
        fwdlattice: Any,
        bwdlattice: Any,
    ) -> None:
        """Hook: add one sequence to `stats`, given its `posteriors`.

        `lattice` holds the densities, and the last two the forward and backward tables: as
        logarithms, unless `implementation` is "scaling".
        """
        if isinstance(fwdlattice, hooks.Lattice):
            passes, is_observed = fwdlattice.passes, fwdlattice.begins_observed
        else:
            with np.errstate(divide="ignore"):
                scores = np.log(lattice) if self.implementation == "scaling" else read_rows(lattice)
            passes, is_observed = hooks.Passes(Parameters(self).build(), scores, None, False), True
        passes.add_chain(stats, self.params, (posteriors if is_observed else passes.posteriors)[0])

    def _estep_begin(self) -> None:
        """Hook: prepare whatever all the sequences of one iteration share."""

    def _do_estep(
        self, X: NDArray[Any], lengths: Any, states: Any = None
    ) -> tuple[dict[str, Any], float]:
        """Hook: the statistics and log-likelihood of all the sequences, missing rows included.
        `states` is passed only if some are known."""
        stats = self._initialize_sufficient_statistics()
        self._estep_begin()
        sizes = None if lengths is None else np.asarray(lengths)
        return stats, hooks.expect(self, (X, sizes, states), stats)

    def _compute_lower_bound(self, curr_logprob: float) -> float:
        """Hook: what the fit maximises, given the log-likelihood. This one adds the log-prior."""
        return curr_logprob + self._VIEW(self).build(learned=self.params).log_prior()

    def _do_mstep(self, stats: dict[str, Any]) -> None:
        """Hook: update the parameters in `params` from `stats`. This one updates the chain's."""
        for letter, value in maximized_chain(self, stats).items():
            Parameters(self).keep(letter, value)

    # Files and settings

    def save(self, path: "FilePath") -> None:
        """Write the model for `hmm.load`: as JSON if `path` ends in .json, else as a model file."""
        raise TypeError(f"a file can't hold the emissions of {type(self).__name__}; pickle it")

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """The constructor's arguments."""
        return {name: getattr(self, name) for name in sorted(settings.defaults(self.__class__))}

    def set_params(self, **params: Any) -> Self:
        """Change some of the constructor's arguments."""
        known = settings.defaults(self.__class__).keys()
        if unknown := params.keys() - known:
            raise ValueError(
                f"{type(self).__name__} has no parameter {min(unknown)!r}; "
                f"it has {', '.join(sorted(known))}"
            )
        for name, value in params.items():
            setattr(self, name, value)
        return self

    def __repr__(self) -> str:
        changed = ", ".join(f"{name}={value!r}" for name, value in settings.changed(self).items())
        return f"{type(self).__name__}({changed})"

    def __setstate__(self, state: dict[str, Any]) -> None:
        # A model that hmmlearn pickled lacks the settings that it doesn't have.
        own = next(cls for cls in type(self).__mro__ if cls.__module__.startswith("bestpath."))
        usual: dict[str, Any] = settings.defaults(own) | {"_fitted": {}, "_own_monitor": None}
        usual.pop("n_features", None)
        vars(self).update(usual, **state)
        if "monitor_" not in state:
            self.monitor_ = self._own_monitor = ConvergenceMonitor(self.tol, self.n_iter, False)
        elif "_own_monitor" not in state and type(monitor := self.monitor_) is ConvergenceMonitor:
            self._own_monitor, monitor._followed = monitor, (self.tol, monitor.n_iter, self.verbose)

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "transmat_")

    def __sklearn_tags__(self) -> Any:
        # Only scikit-learn calls this, so it is installed.
        from importlib import import_module

        utils = import_module("sklearn.utils")
        return utils.Tags(
            estimator_type=None,
            target_tags=utils.TargetTags(required=False),
            input_tags=utils.InputTags(allow_nan=True),
        )

    # What the built-in families do another way

    def _train(self, data: Data, tick: Tick) -> None:
        fresh = (view := self._VIEW(self)).fresh_letters()
        self._begin(data, self.n_iter, tick)
        watch = room.Watch(self, room.untouched(view, fresh))
        climb(watch, (data[0], hooks.lengths_of(data), data[2]), self.monitor_, self.n_iter, tick)
        room.leave_after_fit(view, watch.letters, data)  # What a hook has ruled out gets none.

    def _begin(self, data: Data, n_iter: int, tick: Tick) -> None:
        """Set and check the start of a fit of `n_iter` iterations."""
        self._init(*hooks.observed(self, data))
        self._check()

    # What all do alike

    def _setup(self, arguments: dict[str, Any]) -> None:
        """Keep a constructor's `locals()`."""
        for name in arguments.keys() - {"self", "__class__"}:
            setattr(self, name, arguments[name])
        self.monitor_ = self._own_monitor = ConvergenceMonitor(self.tol, self.n_iter, self.verbose)
        # What the last fit set, to tell it from what the user did.
        self._fitted: dict[str, Floats] = {}

    @contextmanager
    def _learning(self, X: Observations, lengths: Any, states: Any) -> Iterator[Data]:
        """Gives the data to learn from. If that fails, the attributes stay as they were."""
        view = self._VIEW(self)
        view.check_settings()
        fresh, before = view.fresh_letters(), dict(vars(self))
        data = view.read(X, lengths, states, fresh)
        names = column_names(X) or view.column_names(fresh)
        view.monitor()._reset()
        try:
            vars(self).pop("_plain", None)
            vars(self).pop("feature_names_in_", None)
            if names:
                self.feature_names_in_ = np.array(names, object)
            yield data
        except BaseException:
            self.__dict__ = before
            raise

"""What a model can say of data, given its parameters, and the hooks that this needs."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .._arguments import one_of, whole_number
from .._core.hmm import Model
from .._trellis.arguments import generator, sample_arguments
from . import hooks, sampling, settings
from .input import Data, Floats, Observations
from .labels import axes_of
from .parameters import Parameters, chain_arrays
from .results import RankedPath
from .view import View

if TYPE_CHECKING:
    from matplotlib.axes import Axes


class Inference:
    """The part of `BaseHMM` that changes no parameter."""

    _VIEW: ClassVar[type[View]] = View

    n_components: int
    algorithm: str
    random_state: Any
    state_names: Sequence[Any] | None

    def score(self, X: Observations, lengths: ArrayLike | None = None) -> float:
        """The log-likelihood of `X`; `-inf` if it is impossible."""
        core, data, threads = self._job(X, lengths)
        return core.log_likelihood(data, threads)

    def score_samples(
        self, X: Observations, lengths: ArrayLike | None = None
    ) -> tuple[float, Floats]:
        """The log-likelihood, and each step's state probabilities given its whole sequence."""
        core, data, threads = self._job(X, lengths)
        posteriors, log_likelihood = core.posteriors(data, threads)
        return log_likelihood, posteriors

    def predict_proba(self, X: Observations, lengths: ArrayLike | None = None) -> Floats:
        """Each step's state probabilities given its whole sequence."""
        return self.score_samples(X, lengths)[1]

    def filter(self, X: Observations, lengths: ArrayLike | None = None) -> Floats:
        """Each step's state probabilities given only that step and those before it."""
        core, data, threads = self._job(X, lengths)
        return core.filter(data, threads)

    def decode(
        self, X: Observations, lengths: ArrayLike | None = None, algorithm: str | None = None
    ) -> tuple[float, NDArray[np.intp]]:
        """The joint log-probability of `X` and a path of states, and that path.

        "viterbi" and "astar" find the likeliest path. "map" takes the likeliest state at each
        step, which may make a path that is impossible.
        """
        algorithm = self.algorithm if algorithm is None else algorithm
        one_of("algorithm", algorithm, settings.ALGORITHMS)
        core, data, threads = self._job(X, lengths)
        states, score = core.decode(data, threads, algorithm)
        return score, states

    def predict(self, X: Observations, lengths: ArrayLike | None = None) -> NDArray[np.intp]:
        """The path that `decode` finds."""
        return self.decode(X, lengths)[1]

    def nbest(self, X: Observations, n: int) -> list[RankedPath]:
        """The `n` likeliest paths through one sequence, best first; fewer if fewer are possible."""
        core, data, _ = self._job(X, None)
        return [RankedPath(*path) for path in core.nbest(data, whole_number("n", n, minimum=0))]

    def log_emissions(self, X: Observations, lengths: ArrayLike | None = None) -> Floats:
        """Each state's log density at each step, ready for a `Trellis`; 0 at a missing step."""
        core, data, _ = self._job(X, lengths)
        return core.scores(data)

    def sample_states(
        self, X: Observations, n: int, lengths: ArrayLike | None = None, random_state: Any = None
    ) -> NDArray[np.intp]:
        """`n` paths drawn from the posterior, in shape (n, steps)."""
        core, data, _ = self._job(X, lengths)
        source = self.random_state if random_state is None else random_state
        return core.sample_states(data, *sample_arguments(n, source))

    def aic(self, X: Observations, lengths: ArrayLike | None = None) -> float:
        """Akaike's information criterion; lower is better."""
        return -2 * self.score(X, lengths) + 2 * sum(self._get_n_fit_scalars_per_param().values())

    def bic(self, X: Observations, lengths: ArrayLike | None = None) -> float:
        """The Bayesian information criterion, over the steps observed; lower is better."""
        score, rows = self.score(X, lengths), self._VIEW(self).read(X, lengths)[0]
        observed = len(rows) - np.isnan(rows).all(axis=1).sum()
        free = sum(self._get_n_fit_scalars_per_param().values())
        return -2 * score + free * float(np.log(max(observed, 1)))

    def sample(
        self, n_samples: int = 1, random_state: Any = None, currstate: int | None = None
    ) -> tuple[NDArray[Any], NDArray[np.intp]]:
        """A random sequence and its states, which begin with `currstate` if that is given."""
        self._check()
        rng = generator(self.random_state if random_state is None else random_state)
        draws = rng.random(whole_number("n_samples", n_samples, minimum=0))
        states = sampling.walk(*chain_arrays(Parameters(self).build()), draws, currstate)
        return self._draw(states, rng), states

    def get_stationary_distribution(self) -> Floats:
        """The share of time spent in each state in the long run.

        If that depends on where the chain starts, it is the share expected from `startprob_`.
        """
        chain = Parameters(self)
        values = chain.values(fresh="s" if chain.stored("s") is None else "")
        return sampling.long_run_shares(*chain_arrays(chain.build(values)))

    def plot(
        self,
        X: Observations,
        lengths: ArrayLike | None = None,
        *,
        x: ArrayLike | None = None,
        ax: "Axes | None" = None,
    ) -> "Axes":
        """Plot `X` against `x`, such as years, over bands of its states. Needs matplotlib."""
        from .._pictures.states import plot_states, positions_of

        view, states = self._VIEW(self), self.predict(X, lengths)
        rows, sizes, _ = view.read(X, lengths)
        return plot_states(
            rows,
            states,
            sizes,
            positions_of(X, x, len(rows)),
            symbols=view.symbols(),
            features=view.column_names(""),
            state_names=self.state_names,
            ax=ax,
        )

    # Hooks, under hmmlearn's names

    def _check_sum_1(self, name: str) -> None:
        """For `_check`: raise `ValueError` unless each row of the attribute `name` sums to 1."""
        totals = np.ravel(np.sum(getattr(self, name), axis=-1))
        if wrong := totals[~np.isclose(totals, 1)].tolist():
            raise ValueError(f"{name} must sum to 1 in each row, but one sums to {wrong[0]:g}")

    def _check(self) -> None:
        """Hook: raise `ValueError` unless the parameters are valid. This one checks the chain's."""
        Parameters(self).build()
        for name in Parameters.ATTRIBUTES.values():
            if isinstance(value := getattr(self, name), list | tuple) and not axes_of(value):
                setattr(self, name, np.asarray(value))

    def _compute_log_likelihood(self, X: NDArray[Any]) -> Floats:
        """Hook: each state's log density at each step of a sequence, in shape (steps, states)."""
        if not settings.overrides(self, Inference, ("_compute_likelihood",)):
            raise NotImplementedError(f"{type(self).__name__} needs a _compute_log_likelihood")
        with np.errstate(divide="ignore"):
            return np.log(self._compute_likelihood(X))

    def _compute_likelihood(self, X: NDArray[Any]) -> Floats:
        """Hook: the densities themselves. Either this or their logarithms is enough."""
        with np.errstate(under="ignore"):
            return np.exp(self._compute_log_likelihood(X))

    def _generate_sample_from_state(self, state: int, random_state: Any = None) -> Any:
        """Hook: one random observation from `state`, drawn with a `RandomState`."""
        return ()

    def _get_n_fit_scalars_per_param(self) -> dict[str, int]:
        """Hook: how many numbers each letter's parameter is free to choose, for `aic` and `bic`."""
        raise NotImplementedError(f"{type(self).__name__} needs a _get_n_fit_scalars_per_param")

    # What the built-in families do another way

    def _job(self, X: Observations, lengths: ArrayLike | None) -> tuple[Model, Data, int]:
        """The core, its data and the threads with which to score or decode `X`."""
        view = self._VIEW(self)
        self._check()
        data = view.read(X, lengths)
        scores = hooks.log_emissions(self, data)
        return Parameters(self).build(), (scores, data[1], None), view.thread_count(data)

    def _draw(self, states: NDArray[np.intp], rng: np.random.Generator) -> NDArray[Any]:
        source = np.random.RandomState(rng.bit_generator)
        rows = [self._generate_sample_from_state(s, random_state=source) for s in states.tolist()]
        return np.array([np.atleast_1d(row) for row in rows]) if rows else np.empty((0, 0))

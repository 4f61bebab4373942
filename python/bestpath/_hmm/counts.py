"""States that emit counts."""

from collections.abc import Sequence
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from .._arguments import whole_number
from .._core.hmm import Family
from .builtin import BuiltinHMM
from .family import FamilyView, OutcomesView
from .input import Data, Floats
from .parameters import Shape, Values
from .room import count_labels


class PoissonView(FamilyView):
    KIND = "poisson"
    ATTRIBUTES: ClassVar = {"s": "startprob_", "t": "transmat_", "l": "lambdas_"}

    def emission_shapes(self, states: int, features: int) -> dict[str, Shape]:
        return {"l": (states, features)}

    def family(self, values: Values, learned: str) -> Family:
        shape, prior = values["l"].shape, None
        if "l" in learned:
            prior = self.prior("lambdas_prior", shape), self.prior("lambdas_weight", shape)
        return Family.poisson(values["l"], prior)

    def free_emission_values(self, states: int, features: int) -> dict[str, int]:
        return {"l": states * features}

    def emit(
        self, values: Values, states: NDArray[np.intp], rng: np.random.Generator
    ) -> NDArray[Any]:
        return rng.poisson(values["l"][states])

    def as_stats(self, sums: Floats, values: Values) -> Values:
        events, steps = sums.reshape(2, -1, len(values["l"])).swapaxes(1, 2)
        post = steps.mean(axis=1)
        # A missing count stands at its expectation.
        return {"post": post, "obs": events + (post[:, None] - steps) * values["l"]}

    def as_sums(self, stats: Values, values: Values) -> Floats:
        return np.stack(np.broadcast_arrays(stats["obs"].T, stats["post"]))


class PoissonHMM(BuiltinHMM):
    """A hidden Markov model of independent counts.

    `lambdas_` ("l") holds each state's rate for each feature. Its Gamma prior acts as
    `lambdas_prior` events seen in `lambdas_weight` steps. See `BaseHMM` for the rest.
    """

    _VIEW = PoissonView

    lambdas_: Floats

    def __init__(
        self,
        n_components: int = 1,
        startprob_prior: Any = 1.0,
        transmat_prior: Any = 1.0,
        lambdas_prior: Any = 0.0,
        lambdas_weight: Any = 0.0,
        algorithm: str = "viterbi",
        random_state: Any = None,
        n_iter: int = 1000,
        tol: float | None = None,
        verbose: bool = False,
        params: str = "stl",
        init_params: str = "stl",
        implementation: str = "log",
        *,
        n_init: int = 10,
        threads: int | None = None,
        state_names: Sequence[Any] | None = None,
    ) -> None:
        self._setup(locals())


class MultinomialView(OutcomesView):
    KIND = "multinomial"

    def features_for(self, rows: NDArray[Any], fresh: str) -> int:
        features = super().features_for(rows, fresh)
        if rows.shape[1] == 1:
            raise ValueError(
                "X has one column, but needs one for each outcome; "
                "for a sequence of symbols use CategoricalHMM"
            )
        if self.model.n_trials is not None:
            totals = rows.sum(axis=1, dtype=np.float64)
            trials = self.prior("n_trials", totals.shape)
            if len(wrong := np.flatnonzero(np.abs(totals - trials) > 0)):
                step = wrong[0]
                raise ValueError(
                    f"X[{step}] adds up to {totals[step]:g}, but n_trials is {trials[step]:g}"
                )
        return features

    def remember(self, rows: NDArray[Any]) -> None:
        totals = rows.sum(axis=1, dtype=np.float64)
        least, most = np.nanmin(totals), np.nanmax(totals)
        self.model._fitted_trials = int(least) if least == most else None

    def file_settings(self) -> dict[str, Any]:
        trials = self.model._fitted_trials
        return ({} if trials is None else {"n_trials": trials}) | super().file_settings()

    def family(self, values: Values, learned: str) -> Family:
        return Family.outcomes(self.rows("e", values, learned), True)

    def emit(
        self, values: Values, states: NDArray[np.intp], rng: np.random.Generator
    ) -> NDArray[Any]:
        given: Any = (
            self.model._fitted_trials if self.model.n_trials is None else self.model.n_trials
        )
        trials = set(np.ravel(given))
        if len(trials) != 1 or None in trials:
            raise ValueError("to sample, set n_trials to a single number")
        return rng.multinomial(whole_number("n_trials", trials.pop(), 0), values["e"][states])

    def label_counts(self, data: Data) -> Any:
        return count_labels(data, self.model.n_components, np.nansum(data[0], 1, np.float64))

    def as_sums(self, stats: Values, values: Values) -> Floats:
        return stats["obs"].T


class MultinomialHMM(BuiltinHMM):
    """A hidden Markov model of how often each of `n_features` outcomes occurs in some trials.

    `emissionprob_` ("e") holds each state's probabilities of the outcomes. The trials may vary
    from step to step; `n_trials`, if given, is what `fit` checks and `sample` draws. See `BaseHMM`
    for the rest.
    """

    _VIEW = MultinomialView

    emissionprob_: Floats
    n_trials: Any
    # The trials at every step that was fitted, if they were all the same.
    _fitted_trials: int | None = None

    def __init__(
        self,
        n_components: int = 1,
        n_trials: Any = None,
        startprob_prior: Any = 1.0,
        transmat_prior: Any = 1.0,
        algorithm: str = "viterbi",
        random_state: Any = None,
        n_iter: int = 1000,
        tol: float | None = None,
        verbose: bool = False,
        params: str = "ste",
        init_params: str = "ste",
        implementation: str = "log",
        *,
        n_init: int = 10,
        threads: int | None = None,
        state_names: Sequence[Any] | None = None,
    ) -> None:
        self._setup(locals())

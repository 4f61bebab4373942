"""Variational Bayes: each parameter has a prior and a posterior, and a fit raises a lower bound on
the evidence. It runs the same loop as any model, through the hooks."""

from abc import abstractmethod
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from .._core.hmm import Family, Model, digamma, ln_gamma
from . import hooks, room, settings
from .builtin import BuiltinHMM
from .family import FamilyView
from .input import Data, Floats
from .parameters import Shape, Values
from .pruning import Prunable, prune
from .race import race
from .statistics import Sums
from .training import Tick

# A fit of fewer iterations than the first makes no search for a start. Any other gives Baum-Welch
# up to the second, since states that have had no time to part would all be merged.
_SEARCHING_ITERATIONS = 10
_START_ITERATIONS = 100
_SCORING = "_compute_subnorm_log_likelihood", "_compute_subnorm_likelihood"
_EXPECTING = *_SCORING, "_initialize_sufficient_statistics", "_accumulate_sufficient_statistics"


def expected_logs(counts: Floats) -> Floats:
    """Of probabilities whose rows have Dirichlet distributions."""
    return digamma(counts) - digamma(counts.sum(axis=-1, keepdims=True))


def divergence(posterior: Floats, prior: Floats) -> float:
    """Kullback-Leibler's, between rows of Dirichlet distributions, added up."""

    def log_beta(counts: Floats) -> float:
        return float(ln_gamma(counts).sum() - ln_gamma(counts.sum(axis=-1, keepdims=True)).sum())

    gain = np.vdot(posterior - prior, expected_logs(posterior))
    return float(gain) + log_beta(prior) - log_beta(posterior)


def file_names(stems: dict[str, tuple[str, ...]]) -> dict[str, str]:
    """The side comes first in a file, where `transmat_prior` is the constructor's argument."""
    every = [stem for own in stems.values() for stem in own]
    return {f"{side}_{s}": f"{s}_{side}_" for s in every for side in ("prior", "posterior")}


class VariationalView(FamilyView, Prunable):
    """These methods serve parameters with Dirichlet distributions. Other families extend them."""

    # For each letter, the `stem` of each pair of attributes `stem_prior_` and `stem_posterior_`.
    STEMS: ClassVar[dict[str, tuple[str, ...]]]

    @abstractmethod
    def expected_family(self, rows: NDArray[Any]) -> tuple[Family, Floats | None]:
        """The log densities to be expected under the posteriors: a family's, plus any offsets."""

    @abstractmethod
    def emission_divergence(self) -> float: ...

    def pair(self, stem: str) -> tuple[Floats, Floats]:
        return getattr(self.model, f"{stem}_posterior_"), getattr(self.model, f"{stem}_prior_")

    def stored_values(self) -> Values:
        """Quicker than `values`, for use within a fit, which has checked them."""
        return {letter: self.stored(letter) for letter in self.ATTRIBUTES}

    def stem_shape(self, stem: str, shape: Shape) -> Shape:
        """That of the attributes of `stem`, whose letter's parameter has this `shape`."""
        return shape

    def first_prior(self, stem: str, shape: Shape, rows: NDArray[Any]) -> Floats:
        """The constructor's argument, or its default for a fit to `rows`."""
        return self.prior(f"{stem}_prior", shape, 1 / shape[-1]).copy()

    def check_values(self, name: str, array: Floats) -> None:
        if not array.min() > 0:
            raise ValueError(f"{name} holds {array.min():g}; expected positive numbers")

    def check(self, features: int, letters: str) -> None:
        """Check the priors and posteriors of `letters`, and leave them as arrays."""
        shapes = self.shapes(features)
        for letter in letters:
            for stem in self.STEMS[letter]:
                for side in ("posterior", "prior"):
                    self.check_one(letter, f"{stem}_{side}_", self.stem_shape(stem, shapes[letter]))

    def check_one(self, letter: str, name: str, shape: Shape) -> None:
        value: Any = getattr(self.model, name, None)
        array = self.array(letter, name, value, shape)
        if np.shape(value) != shape:
            raise ValueError(f"{name} must have shape {shape}, got {np.shape(value)}")
        if not np.isfinite(array).all():
            raise ValueError(f"{name} must hold finite numbers")
        self.check_values(name, array)
        setattr(self.model, name, array if shape else array[()])

    def estimate(self, letter: str) -> Floats:
        """The one value of a parameter with which to score, decode and sample."""
        counts = self.pair(self.STEMS[letter][0])[0]
        return np.asarray(counts / counts.sum(axis=-1, keepdims=True))

    def publish(self, letters: str) -> None:
        for letter in filter(letters.__contains__, self.STEMS):
            self.keep(letter, self.estimate(letter))

    def learn(self, stats: dict[str, Any], letters: str) -> None:
        self.set_posteriors(stats, letters)
        self.publish(letters)

    def set_posteriors(self, stats: dict[str, Any], letters: str) -> None:
        """Set the posteriors of `letters` to their priors plus `stats`."""
        for letter, name in [("s", "start"), ("t", "trans"), ("e", "obs")]:
            if letter in letters and letter in self.STEMS:
                stem = self.STEMS[letter][0]
                prior = getattr(self.model, f"{stem}_prior_")
                setattr(self.model, f"{stem}_posterior_", prior + stats[name])

    def expected(self, family: Family, offsets: Floats | None = None) -> Model:
        start, moves = (expected_logs(self.pair(stem)[0]) for stem in ("startprob", "transmat"))
        return Model.from_logs(start, moves, family, offsets)

    def expect(self, core: Model, data: Data) -> tuple[Sums, float]:
        """The statistics and log-likelihood of `data` under `core`."""
        core.check(data)
        sums, log_likelihood = core.statistics(data, self.thread_count(data), None)
        states = self.model.n_components
        chain_end = states + states**2
        stats = Sums(
            nobs=room.sequence_count(data),
            start=sums[:states],
            trans=sums[states:chain_end].reshape(states, states),
        )
        values = self.stored_values()
        stats.exact = self.in_own_layout(sums[chain_end:], values)
        stats.update(self.as_stats(stats.exact.copy(), values))
        return stats, log_likelihood

    def bound(self, log_likelihood: float) -> float:
        chain = sum(divergence(*self.pair(stem)) for stem in ("startprob", "transmat"))
        return log_likelihood - chain - self.emission_divergence()

    def iterate(self, stats: Sums, data: Data) -> tuple[Sums, float]:
        self.learn(stats, "".join(self.STEMS))
        stats, log_likelihood = self.expect(self.expected(*self.expected_family(data[0])), data)
        return stats, self.bound(log_likelihood)

    def in_own_layout(self, sums: Floats, values: Values) -> Floats:
        """The `sums` of an `expected_family` as those of this view's own family."""
        return sums

    def is_fresh(self, letter: str) -> bool:
        names = [f"{stem}_posterior_" for stem in self.STEMS[letter]]
        if self.model._overrides("_needs_init"):
            return bool(self.model._needs_init(letter, names[0]))
        is_unset = any(getattr(self.model, name, None) is None for name in names)
        return letter in self.model.init_params or is_unset

    def roomy_letters(self) -> str:
        return ""  # The priors leave room.

    def start(self, data: Data, n_iter: int, tick: Tick) -> None:
        """Keep the posteriors that are given. The others are those of the statistics of a short
        maximum-likelihood fit, pruned if nothing is given."""
        model, fresh, emitted = self.model, self.fresh_letters(), list(self.STEMS)[2]
        if emitted not in fresh:  # It has the features' number and labels.
            self.store(emitted, getattr(model, f"{self.STEMS[emitted][0]}_posterior_"))
        features = self.features_for(data[0], fresh)
        for letter, shape in self.shapes(features).items():
            for stem in self.STEMS[letter]:
                name, own = f"{stem}_prior_", self.stem_shape(stem, shape)
                if letter in model.init_params or getattr(model, name, None) is None:
                    setattr(model, name, self.first_prior(stem, own, data[0]))
                if letter in fresh:
                    self.check_one(letter, name, own)
        given = "".join(letter for letter in self.STEMS if letter not in fresh)
        self.check(features, given)
        self.publish(given)
        if not fresh:
            return
        searches, is_free = n_iter >= _SEARCHING_ITERATIONS, self.may_sort(data, fresh)
        run, values = race(self, data, fresh, _START_ITERATIONS if searches else 0, tick)
        self.adopt(run.model, values, fresh, run.model if is_free else None)
        self.adapt_defaults(data)
        stats = self.expect(self.core(), data)[0]
        if searches and is_free and set(fresh) <= set(model.params):
            stats = prune(self, stats, data, tick)
        self.learn(stats, fresh)
        if not searches and is_free:
            self.loosen()

    def adapt_defaults(self, data: Data) -> None:
        """Suit what the user left to the defaults to the maximum-likelihood fit just adopted."""

    def loosen(self) -> None:
        """Let the states of a start that was not searched for compete for the data."""


class VariationalHMM(BuiltinHMM):
    """What the variational models share.

    A parameter such as `transmat_` has a Dirichlet prior, `transmat_prior_`, and a posterior,
    `transmat_posterior_`, whose mean it is. Scoring, decoding and sampling use those means. A fit
    raises a lower bound on the evidence, which `monitor_.history` holds. To start from posteriors
    of your own, set them and take their letters out of `init_params`.
    """

    _VIEW: ClassVar[type[VariationalView]]

    startprob_prior_: Floats
    startprob_posterior_: Floats
    transmat_prior_: Floats
    transmat_posterior_: Floats

    def _check(self) -> None:
        view = self._VIEW(self)
        view.check(self.n_features or 1, "".join(view.STEMS))
        view.core()

    def _compute_subnorm_log_likelihood(self, X: NDArray[Any]) -> Floats:
        """Hook: each state's log density at each step, as expected under the posteriors."""
        if [settings.overrides(self, VariationalHMM, (hook,)) for hook in _SCORING] == [
            False,
            True,
        ]:
            with np.errstate(divide="ignore"):
                return np.log(self._compute_subnorm_likelihood(X))
        return self._expected_scores(X)

    def _compute_subnorm_likelihood(self, X: NDArray[Any]) -> Floats:
        """Hook: the exponentials of those. Either is enough."""
        with np.errstate(under="ignore"):
            return np.exp(self._expected_scores(X))

    def _expected_scores(self, X: NDArray[Any]) -> Floats:
        view = self._VIEW(self)
        data = view.coded(X)
        return view.expected(*view.expected_family(data[0])).scores(data)

    def _do_estep(
        self, X: NDArray[Any], lengths: Any, states: Any = None
    ) -> tuple[dict[str, Any], float]:
        view = self._VIEW(self)
        data = view.coded(X, lengths, states)
        self._estep_begin()
        if not settings.overrides(self, VariationalHMM, _EXPECTING):
            return view.expect(view.expected(*view.expected_family(data[0])), data)
        stats = self._initialize_sufficient_statistics()
        core = view.expected(Family.scored(self.n_components))
        return stats, hooks.expect(self, data, stats, core, _SCORING[0])

    def _compute_lower_bound(self, curr_logprob: float) -> float:
        return self._VIEW(self).bound(curr_logprob)

    def _do_mstep(self, stats: dict[str, Any]) -> None:
        self._VIEW(self).learn(stats, self.params)

    def _start(self, data: Data, n_iter: int, tick: Tick) -> None:
        if self._overrides("_check_and_set_n_features"):
            self._check_and_set_n_features(data[0])
        self._VIEW(self).start(data, n_iter, tick)

    def _begin(self, data: Data, n_iter: int, tick: Tick) -> None:
        if not self._overrides("_init"):
            return super()._begin(data, n_iter, tick)
        self._init(*hooks.observed(self, data))
        view = self._VIEW(self)
        view.check(self.n_features or view.features_for(data[0], ""), "".join(view.STEMS))
        view.publish("".join(view.STEMS))
        return self._check()

"""States that each emit one Gaussian, learned by variational Bayes under Normal-Wishart priors."""

import math
import warnings
from collections.abc import Sequence
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from .._core.hmm import Family, digamma, ln_gamma
from .gaussian import GaussianHMM, GaussianView
from .input import Data, Floats
from .moments import Moments
from .parameters import NotFittedError, Shape, Values
from .pruning import move_row
from .statistics import Sums, sums_in
from .variational import VariationalHMM, VariationalView, file_names

# The default prior's scale, or its share of a feature's variance if that is under 1.
_SCALE = 1e-3
# A state this many deviations from the default prior's mean would be widened by its pull.
_FAR = 10


class VariationalGaussianView(VariationalView, GaussianView):
    KIND = "variationalgaussian"
    STEMS: ClassVar = {
        "s": ("startprob",),
        "t": ("transmat",),
        "m": ("means", "beta"),
        "c": ("scale", "dof"),
    }
    OTHER_ARRAYS = file_names(STEMS)

    def stem_shape(self, stem: str, shape: Shape) -> Shape:
        if stem == "dof" and self.model.covariance_type == "tied":
            return ()
        return shape[:1] if stem in ("beta", "dof") else shape

    def first_prior(self, stem: str, shape: Shape, rows: NDArray[Any]) -> Floats:
        name, features = f"{stem}_prior", rows.shape[1]
        if stem in ("beta", "dof"):
            return self.prior(name, shape, 1 if stem == "beta" else features).copy()
        if stem not in ("means", "scale"):
            return super().first_prior(stem, shape, rows)
        if (given := getattr(self.model, name)) is not None:
            prior = self.prior(name, shape, minimum=-np.inf)
            is_variance = stem == "scale" and self.has_matrices() and not np.ndim(given)
            return prior * np.eye(features) if is_variance else prior.copy()
        with warnings.catch_warnings(action="ignore"):  # Of a feature that is never observed.
            summary = np.nanmean if stem == "means" else np.nanvar
            usual = np.nan_to_num(summary(rows, axis=0, dtype=np.float64))
        if stem == "scale":
            usual = _SCALE * np.where((usual > 0) & (usual < 1), usual, 1)
            if self.model.covariance_type != "diag":
                usual = np.diag(usual) if self.has_matrices() else usual.mean()
        return np.broadcast_to(usual, shape).copy()

    def check_values(self, name: str, array: Floats) -> None:
        if name.startswith("scale") and self.has_matrices():
            try:
                np.linalg.cholesky(array)
            except np.linalg.LinAlgError:
                raise ValueError(f"{name} must be positive definite") from None
        elif not name.startswith("means"):
            super().check_values(name, array)

    def estimate(self, letter: str) -> Floats:
        if letter == "c":
            scale, dof = self.model.scale_posterior_, self.model.dof_posterior_
            return np.asarray((scale.T / dof).T)
        return self.pair("means")[0] if letter == "m" else super().estimate(letter)

    def halves(self, side: str) -> Floats:
        """The arguments of the Gamma functions in a Wishart density: a row for each covariance."""
        features = self.model.means_posterior_.shape[1]
        dof = np.atleast_1d(getattr(self.model, f"dof_{side}_"))
        if dof.min() <= features - 1:
            raise ValueError(
                f"dof_{side}_ holds {dof.min():g}; with {features} features it must be over "
                f"{features - 1}"
            )
        return np.asarray((dof[:, None] - np.arange(features)) / 2)

    def expected_family(self, rows: NDArray[Any]) -> tuple[Family, Floats]:
        model, covariances, kind = self.model, self.estimate("c"), self.model.covariance_type
        means = model.means_posterior_
        states, features = means.shape
        # Only the sums of matrices tell how many steps were observed in part.
        if not self.has_matrices() and features > 1 and len(rows) and np.isnan(rows.max()):
            kind, covariances = "full", self.expanded(covariances, features)
        elif kind == "spherical":
            covariances = self.for_each_feature(covariances, features)
        no_prior = np.zeros(means.shape)
        family = Family.gaussian(
            kind,
            states if kind == "tied" else 1,
            ("", np.ones((states, 1)), None),
            means,
            covariances,
            (no_prior, no_prior, False),
            None,
        )
        # Like hmmlearn's, the bound leaves out each density's factor of 2π.
        each = np.log(4 * math.pi / model.dof_posterior_) - 1 / model.beta_posterior_
        return family, (digamma(self.halves("posterior")).sum(axis=1) + features * each) / 2

    def in_own_layout(self, sums: Floats, values: Values) -> Floats:
        means = values["m"]
        if self.has_matrices() or sums.size == len(means) + 3 * means.size:
            return sums
        weights, deviations, products = Moments.of(sums, means, None)
        return Moments(weights, deviations, np.diagonal(products, axis1=1, axis2=2)).sums().ravel()

    def emission_divergence(self) -> float:
        (means, centres), (beta, beta_0) = self.pair("means"), self.pair("beta")
        (scale, scale_0), (dof, dof_0) = self.pair("scale"), self.pair("dof")
        shifts, features = means - centres, means.shape[1]
        if self.has_matrices():
            inverse = np.linalg.inv(scale)
            distances = ((shifts[:, None, :] @ inverse)[:, 0] * shifts).sum(axis=1)
            traces = (inverse * scale_0).sum(axis=(-2, -1))
            log_ratios = np.linalg.slogdet(scale)[1] - np.linalg.slogdet(scale_0)[1]
        else:
            scale, scale_0 = (self.for_each_feature(each, features) for each in (scale, scale_0))
            distances, traces = (shifts**2 / scale).sum(axis=1), (scale_0 / scale).sum(axis=1)
            log_ratios = np.log(scale / scale_0).sum(axis=1)
        normal = features * (np.log(beta / beta_0) + beta_0 / beta - 1) + beta_0 * dof * distances
        halves = self.halves("posterior")
        wishart = (dof - dof_0) * digamma(halves).sum(axis=1) + dof_0 * log_ratios
        wishart += dof * (traces - features)
        gammas = ln_gamma(self.halves("prior")).sum() - ln_gamma(halves).sum()
        return float((normal.sum() + wishart.sum()) / 2 + gammas)

    def adapt_defaults(self, data: Data) -> None:
        model = self.model
        variances = np.diagonal(model.covars_, axis1=1, axis2=2)
        if self.has_floor():
            model._survey, least = self.core().survey(data), variances.min(axis=0)
            least = least[0] if model.covariance_type == "spherical" else least
            model.scale_prior_ = np.minimum(model.scale_prior_, least)
        if "m" in model.init_params and model.means_prior is None and model.beta_prior is None:
            farthest = (np.abs(model.means_ - model.means_prior_) / np.sqrt(variances)).max()
            if farthest > _FAR:
                model.beta_prior_ = np.full(model.n_components, min(farthest, 1e100) ** -2)

    def has_floor(self) -> bool:
        """Whether the covariances, with no prior or start of the user's, have the usual floor."""
        return self.model.scale_prior is None and set("mc") <= set(self.model.init_params)

    def floored(self, scale: Floats, dof: Floats) -> Floats:
        """The scale that gives the highest bound among those whose covariances meet the floor.

        The bound depends on scale / dof as a likelihood does on a covariance, so the core finds it.
        """
        values = self.stored_values()
        states, features = values["m"].shape
        products = self.for_each_feature(scale, features)
        if self.model.covariance_type == "tied":
            products = np.broadcast_to(scale, (states, features, features))
        sums = Moments(np.broadcast_to(dof, states), np.zeros((states, features)), products).sums()
        core = self.build(values, "c").resolved(self.model._survey)
        core = core.maximized(np.concatenate([np.zeros(states + states**2), sums.ravel()]), None)
        return np.asarray((self.extract(core, values)["c"].T * dof).T)

    def loosen(self) -> None:
        """Each covariance takes in the spread between the means."""
        spread = self.model.means_posterior_.var(axis=0)
        if self.model.covariance_type != "diag":
            spread = np.diag(spread) if self.has_matrices() else spread.mean()
        self.model.scale_posterior_ += np.multiply.outer(self.model.dof_posterior_, spread)
        self.publish("c")

    def merging_losses(self, stats: Sums, state: int) -> Floats:
        """As if the features were independent."""
        values = self.stored_values()
        seen = self.moments(sums_in(self, stats, values), values)
        if self.has_matrices():
            seen = seen._replace(products=np.diagonal(seen.products, axis1=1, axis2=2))
        scale = self.model.scale_prior_
        least = np.diagonal(scale, axis1=-2, axis2=-1) if self.has_matrices() else scale
        least = least.reshape(-1, 1) if self.model.covariance_type == "spherical" else least

        def costs(weights: Floats, deviations: Floats, squares: Floats) -> Floats:
            counts = np.maximum(weights, 1e-9)[:, None]
            scatter = np.maximum(squares - deviations**2 / counts, 0) + least
            return np.asarray((counts * np.log(scatter / counts)).sum(axis=1) / 2)

        apart = costs(*seen)
        joined = (part + part[state] for part in seen.shifted(values["m"] - values["m"][state]))
        return np.asarray(costs(*joined) - apart - apart[state])

    def merge_emissions(self, stats: Sums, kept: int, emptied: int) -> None:
        values = self.stored_values()
        shifts = np.zeros(values["m"].shape)
        shifts[emptied] = values["m"][emptied] - values["m"][kept]
        sums = self.moments(sums_in(self, stats, values), values).shifted(shifts).sums()
        move_row(sums, kept, emptied)
        stats.exact = sums.ravel()
        stats.update(self.as_stats(sums.ravel(), values))

    def set_posteriors(self, stats: dict[str, Any], letters: str) -> None:
        super().set_posteriors(stats, letters)
        model, kind = self.model, self.model.covariance_type
        values = self.stored_values()
        # Measured from the present means, so that a large offset costs no precision.
        seen = self.moments(sums_in(self, stats, values), values)
        imagined = Moments(model.beta_prior_, *map(np.zeros_like, seen[1:]))
        both = Moments(*map(np.add, seen, imagined.shifted(model.means_prior_ - values["m"])))
        if "m" in letters:
            model.beta_posterior_ = both.weights
            model.means_posterior_ = values["m"] + both.deviations / both.weights[:, None]
        if "c" in letters:
            shifts = model.means_posterior_ - values["m"]
            pulls = imagined.shifted(model.means_prior_ - model.means_posterior_)
            scatter, counts = seen.shifted(-shifts).products + pulls.products, seen.weights
            if kind == "tied":
                scatter, counts = scatter.sum(axis=0), counts.sum()
            elif kind == "spherical":
                scatter = scatter.mean(axis=1)
            if self.has_matrices():
                scatter = (scatter + np.swapaxes(scatter, -1, -2)) / 2
            model.dof_posterior_ = model.dof_prior_ + counts
            model.scale_posterior_ = model.scale_prior_ + scatter
            if model._survey is not None and self.has_floor():
                model.scale_posterior_ = self.floored(model.scale_posterior_, model.dof_posterior_)


class VariationalGaussianHMM(VariationalHMM, GaussianHMM):
    """A `GaussianHMM` learned by variational Bayes, which leaves needless states unused.

    Each mean has a prior worth `beta_prior` observations (1, or less if the states lie far apart)
    at `means_prior` (the data's mean).
    Each covariance has an inverse-Wishart prior with `dof_prior` degrees of freedom (the number of
    features) and the scale `scale_prior` (0.001, times a feature's variance if that is under 1,
    and at most the narrowest state's).
    A fit keeps them as `means_prior_` and so on, and learns `means_posterior_` and so on. `means_`
    is `means_posterior_`, and `covars_` is `scale_posterior_` over `dof_posterior_`.
    """

    _VIEW = VariationalGaussianView

    means_prior_: Floats
    means_posterior_: Floats
    beta_prior_: Floats
    beta_posterior_: Floats
    dof_prior_: Floats
    dof_posterior_: Floats
    scale_prior_: Floats
    scale_posterior_: Floats

    # What the maximum-likelihood fit that makes the start reads.
    means_weight = covars_prior = None
    # The spacing of the features in the data that the start was made from.
    _survey: Floats | None = None

    def __init__(
        self,
        n_components: int = 1,
        covariance_type: str = "full",
        startprob_prior: Any = None,
        transmat_prior: Any = None,
        means_prior: Any = None,
        beta_prior: Any = None,
        dof_prior: Any = None,
        scale_prior: Any = None,
        algorithm: str = "viterbi",
        random_state: Any = None,
        n_iter: int = 1000,
        tol: float | None = None,
        verbose: bool = False,
        params: str = "stmc",
        init_params: str = "stmc",
        implementation: str = "log",
        *,
        n_init: int = 10,
        threads: int | None = None,
        state_names: Sequence[Any] | None = None,
    ) -> None:
        self._setup(locals())

    @property
    def means_(self) -> Floats:
        """`means_posterior_`, under the name that other models have."""
        if "means_posterior_" not in vars(self):
            raise NotFittedError("this VariationalGaussianHMM has no means_: call fit")
        return self.means_posterior_

    @means_.setter
    def means_(self, value: Floats) -> None:
        self.means_posterior_ = value

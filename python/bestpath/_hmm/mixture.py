"""States that each emit a mixture of Gaussians."""

from collections.abc import Sequence
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from .._arguments import whole_number
from .builtin import BuiltinHMM
from .family import rising_order
from .input import Floats
from .labels import Axis
from .moments import Moments
from .normal import NormalView
from .parameters import Axes, Shape, Values


class MixtureView(NormalView):
    KIND = "gmm"
    ATTRIBUTES: ClassVar = {
        "s": "startprob_",
        "t": "transmat_",
        "m": "means_",
        "c": "covars_",
        "w": "weights_",
    }

    def layout(self) -> tuple[object, ...]:
        return *super().layout(), self.model.n_mix

    def components(self, states: int) -> Shape:
        return states, whole_number("n_mix", self.model.n_mix)

    def emission_shapes(self, states: int, features: int) -> dict[str, Shape]:
        return {**super().emission_shapes(states, features), "w": self.components(states)}

    def emission_axes(self, states: Axis, features: Axis) -> Axes:
        covariances = {
            "spherical": (states, None),
            "diag": (states, None, features),
            "full": (states, None, features, features),
        }.get(self.model.covariance_type, (states, features, features))
        return {"m": (states, None, features), "c": covariances, "w": (states, None)}

    def state_means(self, values: Values) -> Floats:
        # Measured from the first Gaussian, so that states tie exactly on a constant feature.
        means, weights = values["m"], values["w"][..., None]
        return np.asarray(means[:, 0] + (weights * (means - means[:, :1])).sum(axis=1))

    def reordered(self, values: Values, order: NDArray[np.intp]) -> Values:
        """Each state's Gaussians are put in rising order too."""
        places = order[:, None], np.array([rising_order(values["m"][state]) for state in order])
        own = "mw" if self.model.covariance_type == "tied" else "mcw"
        return super().reordered(values, order) | {letter: values[letter][places] for letter in own}

    def covariance_prior(self, shape: Shape, features: int) -> tuple[Floats, Floats]:
        if self.has_matrices():
            # Each mean that shares the matrix adds one observation.
            offset = (
                features + 1 + (self.model.n_mix if self.model.covariance_type == "tied" else 1)
            )
            freedom = self.prior("covars_weight", shape[:-2], -offset, minimum=-np.inf)
            return self.prior("covars_prior", shape, minimum=-np.inf), freedom + offset
        pooled = features if self.model.covariance_type == "spherical" else 1
        default = -(self.model.n_mix + 2) / 2 if self.model.covariance_type == "spherical" else -1.5
        power = self.prior("covars_prior", shape, default, minimum=-np.inf)
        return 2 * self.prior("covars_weight", shape) / pooled, 1 + 2 * (power + 1) / pooled

    def as_stats(self, sums: Floats, values: Values) -> Values:
        moments = self.moments(sums, values)
        # Scatter is about the present means, and pooled as the covariances are.
        pooled = {"spherical": (2,), "tied": (1,)}.get(self.model.covariance_type, ())
        return {
            "post_mix_sum": moments.weights,
            "post_sum": moments.weights.sum(axis=1),
            "m_n": moments.shifted(values["m"]).deviations,
            "c_n": moments.products.sum(axis=pooled),
        }

    def as_sums(self, stats: Values, values: Values) -> Floats:
        weights, scatter, means = stats["post_mix_sum"], stats["c_n"], values["m"]
        mixes, features = means.shape[1:]
        if self.model.covariance_type == "tied":
            scatter = np.repeat(scatter[:, None], mixes, axis=1) / mixes
        elif self.model.covariance_type == "spherical":
            scatter = self.for_each_feature(scatter, features) / features
        return Moments(weights, stats["m_n"] - weights[..., None] * means, scatter).sums()

    def prior_stats(self, values: Values) -> Values:
        shape = values["m"].shape
        centres = self.prior("means_prior", shape, minimum=-np.inf)
        return {"m_n": self.prior("means_weight", shape[:-1])[..., None] * centres}


class GMMHMM(BuiltinHMM):
    """A hidden Markov model whose states each mix `n_mix` Gaussians.

    It learns `weights_` ("w"), `means_` ("m") and `covars_` ("c"), whose first axes are the state
    and the Gaussian; "tied" gives each state one matrix. `weights_prior` holds Dirichlet
    concentrations. For variances, `covars_prior` and `covars_weight` are the shape and scale of an
    inverse-Gamma prior; for matrices, the scale and degrees of freedom of an inverse-Wishart one.
    See `GaussianHMM` and `BaseHMM` for the rest.
    """

    _VIEW = MixtureView

    n_mix: int
    covariance_type: str
    means_: Floats
    weights_: Floats
    covars_: Floats

    def __init__(
        self,
        n_components: int = 1,
        n_mix: int = 1,
        min_covar: float | None = None,
        startprob_prior: Any = 1.0,
        transmat_prior: Any = 1.0,
        weights_prior: Any = 1.0,
        means_prior: Any = 0.0,
        means_weight: Any = 0.0,
        covars_prior: Any = None,
        covars_weight: Any = None,
        algorithm: str = "viterbi",
        covariance_type: str = "diag",
        random_state: Any = None,
        n_iter: int = 1000,
        tol: float | None = None,
        verbose: bool = False,
        params: str = "stmcw",
        init_params: str = "stmcw",
        implementation: str = "log",
        *,
        n_init: int = 10,
        threads: int | None = None,
        state_names: Sequence[Any] | None = None,
    ) -> None:
        self._setup(locals())

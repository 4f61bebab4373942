"""What single Gaussians and mixtures of them share."""

import math
from abc import abstractmethod
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .._arguments import one_of
from .._core.hmm import Family
from .family import FamilyView
from .input import Floats
from .moments import Moments
from .parameters import Parameters, Shape, Values
from .sampling import choose

COVARIANCE_TYPES = ("spherical", "diag", "full", "tied")


def fill_covars(
    covars: ArrayLike, covariance_type: str = "full", n_components: int = 1, n_features: int = 1
) -> NDArray[Any]:
    """A matrix for each state, from covariances in the brief form of their type."""
    one_of("covariance_type", covariance_type, COVARIANCE_TYPES)
    brief = np.asarray(covars)
    if covariance_type == "full":
        return brief
    if covariance_type == "tied":
        return np.repeat(brief[None], n_components, axis=0)
    if covariance_type == "spherical":
        brief = np.repeat(brief.reshape(-1, 1), n_features, axis=1)
    return np.where(np.eye(brief.shape[-1], dtype=bool), brief[:, None, :], 0)


class NormalView(FamilyView):
    """Of a model whose `means_` have a row for each Gaussian, in one or two leading axes."""

    @abstractmethod
    def components(self, states: int) -> Shape:
        """The leading axes of `means_`."""

    @abstractmethod
    def covariance_prior(self, shape: Shape, features: int) -> tuple[Floats, Floats]:
        """What the prior adds to covariances of this `shape`: a scatter, and a number of
        observations for each variance or for each matrix."""

    def spread_prior(self, name: str, shape: Shape) -> Floats:
        """A prior for each state and feature. A vector runs along the features, as in hmmlearn,
        unless only the states are that many."""
        if shape[:1] != shape[1:] and np.shape(getattr(self.model, name)) == shape[:1]:
            return np.broadcast_to(self.prior(name, shape[:1])[:, None], shape)
        return self.prior(name, shape)

    def has_matrices(self) -> bool:
        one_of("covariance_type", self.model.covariance_type, COVARIANCE_TYPES)
        return self.model.covariance_type in ("full", "tied")

    def layout(self) -> tuple[object, ...]:
        return super().layout(), self.model.covariance_type

    def lacks_feature_axis(self, shape: Shape) -> bool:
        components = self.components(self.model.n_components)
        return shape == components and shape[-1] > 1

    def emission_shapes(self, states: int, features: int) -> dict[str, Shape]:
        components = self.components(states)
        if self.has_matrices():
            owners = components[:-1] if self.model.covariance_type == "tied" else components
            covariances = (*owners, features, features)
        else:
            covariances = (
                (*components, features) if self.model.covariance_type == "diag" else components
            )
        return {"m": (*components, features), "c": covariances}

    def placeholder(self, letter: str, shape: Shape) -> Floats:
        if letter == "c" and self.has_matrices():
            return np.broadcast_to(np.eye(shape[-1]), shape)
        return super().placeholder(letter, shape)

    def unflatten(self, letter: str, flat: Floats, shape: Shape) -> Floats:
        if letter == "c" and self.model.covariance_type == "spherical":
            return flat.reshape(*shape, -1)[..., 0].copy()
        return flat.reshape(shape)

    def for_each_feature(self, variances: Floats, features: int) -> Floats:
        """Spherical variances as diagonal ones, which is how the core takes them."""
        if self.model.covariance_type != "spherical":
            return variances
        return np.broadcast_to(variances[..., None], (*variances.shape, features))

    def family(self, values: Values, learned: str) -> Family:
        means, covariances = values["m"], values["c"]
        components, features = means.shape[:-1], means.shape[-1]
        is_mixture = "w" in values
        centres, weights = np.zeros(means.shape), np.zeros(means.shape)
        if "m" in learned or "c" in learned:
            centres = self.prior("means_prior", means.shape, minimum=-np.inf)
            if is_mixture:
                weights = weights + self.prior("means_weight", components)[..., None]
            else:
                weights = self.spread_prior("means_weight", means.shape)
        prior = None
        if "c" in learned:
            scatter, counts = self.covariance_prior(covariances.shape, features)
            if self.has_matrices():
                scatter = (scatter + np.swapaxes(scatter, -1, -2)) / 2
                counts = np.broadcast_to(counts[..., None], covariances.shape[:-1])
            scatter, counts = (self.for_each_feature(part, features) for part in (scatter, counts))
            is_own_start = not any(Parameters.is_fresh(self, letter) for letter in "mc")
            prior = scatter, counts, float(self.prior("min_covar", ())), is_mixture, is_own_start
        return Family.gaussian(
            self.model.covariance_type,
            components[-1] if self.model.covariance_type == "tied" else 1,
            self.rows("w", values, learned) if is_mixture else ("", np.ones((len(means), 1)), None),
            means,
            self.for_each_feature(covariances, features),
            (centres, weights, "m" in learned),
            prior,
        )

    def free_emission_values(self, states: int, features: int) -> dict[str, int]:
        shapes = self.emission_shapes(states, features)
        sizes = {letter: math.prod(shape) for letter, shape in shapes.items()}
        if self.has_matrices():
            sizes["c"] = sizes["c"] * (features + 1) // (2 * features)
        if "w" in sizes:
            sizes["w"] -= states
        return sizes

    def emit(
        self, values: Values, states: NDArray[np.intp], rng: np.random.Generator
    ) -> NDArray[Any]:
        features = values["m"].shape[-1]
        means, chosen = values["m"].reshape(-1, features), states
        if "w" in values:
            chosen = states * values["w"].shape[1] + choose(values["w"], states, rng)
        noise = rng.standard_normal((len(states), features))
        if self.has_matrices():
            factors = np.linalg.cholesky(values["c"].reshape(-1, features, features))
            owners = chosen // (len(means) // len(factors))
            for owner, factor in enumerate(factors):
                noise[owners == owner] @= factor.T
        else:
            noise *= np.sqrt(values["c"].reshape(len(means), -1))[chosen]
        return np.add(means[chosen], noise, out=noise)

    def moments(self, sums: Floats, values: Values) -> Moments:
        means = values["m"]
        variances = (
            None if self.has_matrices() else self.for_each_feature(values["c"], means.shape[-1])
        )
        return Moments.of(sums, means, variances)

"""States that each emit one Gaussian."""

from collections.abc import Sequence
from copy import copy
from typing import Any, ClassVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .builtin import BuiltinHMM
from .input import Floats, as_floats
from .labels import Axis, axes_of
from .moments import Moments
from .normal import NormalView, fill_covars
from .parameters import Axes, NotFittedError, Shape, Values, reshaped


class GaussianView(NormalView):
    KIND = "gaussian"
    ATTRIBUTES: ClassVar = {"s": "startprob_", "t": "transmat_", "m": "means_", "c": "covars_"}

    def brief(self, array: Floats, shape: Shape, features: int) -> Floats:
        """Covariances in `shape`, from any form that says the same."""
        states, kind = self.model.n_components, self.model.covariance_type
        if kind == "spherical" and array.shape == (states, features):
            array = array[:, None, :] * np.eye(features)
        if kind == "full" or array.shape != (states, features, features):
            return reshaped(f"covars_ of type {kind!r}", array, shape)
        variances = np.diagonal(array, axis1=1, axis2=2)
        forms = {"tied": array[0], "diag": variances, "spherical": variances[:, 0]}
        brief: Floats = forms[kind].copy()
        if not np.array_equal(self.expanded(brief, features), array, equal_nan=True):
            raise ValueError(f"covars_ holds matrices that are not of covariance_type {kind!r}")
        return brief

    def expanded(self, brief: Floats, features: int) -> Floats:
        return fill_covars(brief, self.model.covariance_type, self.model.n_components, features)

    def stored(self, letter: str) -> Any:
        return getattr(self.model, "_covars_" if letter == "c" else self.ATTRIBUTES[letter], None)

    def store(self, letter: str, value: Floats) -> None:
        setattr(self.model, "_covars_" if letter == "c" else self.ATTRIBUTES[letter], value)

    def components(self, states: int) -> Shape:
        return (states,)

    def reordered(self, values: Values, order: NDArray[np.intp]) -> Values:
        shared = {"c": values["c"]} if self.model.covariance_type == "tied" else {}
        return super().reordered({k: values[k] for k in values if k not in shared}, order) | shared

    def emission_axes(self, states: Axis, features: Axis) -> Axes:
        covariances = {
            "spherical": (states,),
            "diag": (states, features),
            "full": (states, features, features),
        }.get(self.model.covariance_type, (features, features))
        return {"m": (states, features), "c": covariances}

    def covariance_prior(self, shape: Shape, features: int) -> tuple[Floats, Floats]:
        if self.has_matrices():
            if len(shape) == 2 and np.ndim(self.model.covars_prior) == 3:  # As `covars_` reads.
                each = self.prior("covars_prior", (self.model.n_components, *shape), 0, -np.inf)
                if (each != (scatter := each[0])).any():
                    raise ValueError("covars_prior differs between states, whose covars_ are tied")
            else:
                scatter = self.prior("covars_prior", shape, minimum=-np.inf)
            freedom = self.prior("covars_weight", shape[:-2], minimum=-np.inf)
            return scatter, np.maximum(freedom - features, 0)
        scatter = self.spread_prior("covars_prior", (shape[0], features))
        counts = np.maximum(self.prior("covars_weight", shape, minimum=-np.inf) - 1, 0)
        is_spherical = self.model.covariance_type == "spherical"
        return scatter.mean(axis=1) if is_spherical else scatter, counts

    def as_stats(self, sums: Floats, values: Values) -> Values:
        post, obs, products = self.moments(sums, values).shifted(values["m"])
        if self.has_matrices():
            return {"post": post, "obs": obs, "obs**2": np.zeros(obs.shape), "obs*obs.T": products}
        return {"post": post, "obs": obs, "obs**2": products}

    def as_sums(self, stats: Values, values: Values) -> Floats:
        products = stats["obs*obs.T" if self.has_matrices() else "obs**2"]
        return Moments(stats["post"], stats["obs"], products).shifted(-values["m"]).sums()


class GaussianHMM(BuiltinHMM):
    """A hidden Markov model of real vectors.

    It learns `means_` ("m") and `covars_` ("c"). `covariance_type` gives each state one variance
    ("spherical"), one for each feature ("diag") or a matrix ("full"), or all states one matrix
    ("tied"). No fitted variance is below `min_covar`, nor below what the data's spacing can show.
    `means_prior` counts as `means_weight` observations, and `covars_prior` and `covars_weight` are
    the scale and degrees of freedom of a prior on the covariances. See `BaseHMM` for the rest.
    """

    _VIEW = GaussianView

    covariance_type: str
    means_: Floats
    _covars_: Any = None

    def __init__(
        self,
        n_components: int = 1,
        covariance_type: str = "diag",
        min_covar: float | None = None,
        startprob_prior: Any = 1.0,
        transmat_prior: Any = 1.0,
        means_prior: Any = 0.0,
        means_weight: Any = 0.0,
        covars_prior: Any = None,
        covars_weight: Any = 1.0,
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
    def covars_(self) -> Floats:
        """Each state's covariance matrix, whatever the `covariance_type`.

        It can be set to such matrices, or in brief: to shape (n_components,) if spherical,
        (n_components, n_features) if diagonal, and (n_features, n_features) if tied.
        """
        if self._covars_ is None:
            raise NotFittedError("this GaussianHMM has no covars_: call fit, or set it")
        view = GaussianView(self)
        brief: Floats = self._covars_
        features = self.n_features or 1
        if axes_of(brief):
            brief = view.given("c", view.shapes(features)["c"])
        if self.covariance_type == "full":
            return brief
        matrices = view.expanded(brief, features)
        matrices.flags.writeable = False  # A change to this copy would be lost.
        return matrices

    @covars_.setter
    def covars_(self, value: ArrayLike) -> None:
        view, array = GaussianView(self), as_floats("covars_", value)
        is_per_state = array.size == self.n_components and self.covariance_type != "tied"
        features = 1 if is_per_state or not array.ndim else array.shape[-1]
        shapes = view.shapes(features)
        brief = view.brief(array, shapes["c"], features)
        view.family({"m": np.zeros(shapes["m"]), "c": brief}, "")
        # Labels are aligned on use, when the other parameters' are known.
        self._covars_ = copy(value) if axes_of(value) else brief

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(state)
        if self.covariance_type == "spherical" and np.ndim(self._covars_) > 1:
            # hmmlearn repeats each state's variance.
            self._covars_ = np.reshape(self._covars_, (self.n_components, -1))[:, 0].copy()

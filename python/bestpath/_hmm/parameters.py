"""A model's parameters and priors, read from whatever form they were set in."""

import math
import sys
from functools import cache
from typing import Any, ClassVar, Self, TypeAlias

import numpy as np

from .._arguments import whole_number
from .._core.hmm import Family, Model
from .input import Floats, as_floats
from .labels import Axis, aligned, axes_of

MAX_STATES = 4096

Shape: TypeAlias = tuple[int, ...]
# Arrays by the letters that `params` and `init_params` use for them.
Values: TypeAlias = dict[str, Floats]
# What each axis of each of those stands for.
Axes: TypeAlias = dict[str, tuple[Axis | None, ...]]


class NotFittedError(ValueError, AttributeError):
    """A model is used before its parameters are fitted or set.

    Once scikit-learn is imported, this is caught as its `NotFittedError` too.
    """

    def __new__(cls, *arguments: object) -> Self:
        theirs = getattr(sys.modules.get("sklearn.exceptions"), "NotFittedError", None)
        return super().__new__(
            _also(theirs) if theirs and cls is NotFittedError else cls, *arguments
        )

    def __reduce__(self) -> tuple[Any, ...]:
        return NotFittedError, self.args


@cache
def _also(other: type) -> Any:
    return type("NotFittedError", (NotFittedError, other), {"__module__": "bestpath.hmm"})


class Parameters:
    """The Markov chain that every model has. The built-in families add their emissions.

    It holds nothing but the model, and is made on demand.
    """

    # Each letter's attribute, in the core's order.
    ATTRIBUTES: ClassVar[dict[str, str]] = {"s": "startprob_", "t": "transmat_"}

    def __init__(self, model: Any) -> None:
        self.model = model

    def stored(self, letter: str) -> Any:
        """A parameter as it was set, or None."""
        return getattr(self.model, self.ATTRIBUTES[letter], None)

    def store(self, letter: str, value: Floats) -> None:
        setattr(self.model, self.ATTRIBUTES[letter], value)

    def keep(self, letter: str, value: Floats, watch: bool = False) -> None:
        """Set a parameter, and remember that it was not the user who did. To notice a change in
        place takes a copy, which emissions get only if they are to be watched."""
        self.store(letter, value)
        known = value.copy() if watch or letter in "st" else value
        self.model._fitted = {**self.model._fitted, letter: known}

    def is_as_kept(self, letter: str, value: Any) -> bool:
        return np.array_equal(value, self.model._fitted.get(letter, ()))

    def state_count(self) -> int:
        states = whole_number("n_components", self.model.n_components, 1, MAX_STATES)
        names = self.model.state_names
        if names is not None and not len(names) == len(set(names)) == states:
            raise ValueError(f"state_names must be {states} different names")
        return states

    def feature_count(self, fresh: str) -> int | None:
        """What the settings and the parameters that are not `fresh` say of `n_features`."""
        return getattr(self.model, "n_features", None)

    def shapes(self, features: int | None = None) -> dict[str, Shape]:
        states = self.state_count()
        return {"s": (states,), "t": (states, states)}

    def bare_axes(self, states: Axis, fresh: str) -> Axes:
        return {"s": (states,), "t": (states, states)}

    def axes(self, fresh: str = "") -> Axes:
        """The axes, as the parameters that are not `fresh` label them."""
        known = self.bare_axes(Axis("state_names", self.model.state_names), fresh)
        for letter, axes in known.items():
            if letter not in fresh and axes_of(value := self.stored(letter)):
                shape = self.shapes(self.feature_count(fresh) or np.shape(value)[-1])[letter]
                aligned(self.ATTRIBUTES[letter], value, axes, shape)
        return known

    def fresh_letters(self) -> str:
        """The letters of the parameters that a fit would initialise."""
        return "".join(filter(self.is_fresh, self.ATTRIBUTES))

    def is_fresh(self, letter: str) -> bool:
        return letter in self.model.init_params or self.stored(letter) is None

    def array(self, letter: str, name: str, value: Any, shape: Shape) -> Floats:
        """A copy in `shape` of `value`, the attribute `name`, which has the axes of `letter`."""
        if value is None:
            kind = type(self.model).__name__
            raise NotFittedError(f"this {kind} has no {name}: call fit, or set it")
        if axes_of(value):
            value = aligned(name, value, self.axes()[letter][: len(shape)], shape)
        return reshaped(name, as_floats(name, value), shape)

    def given(self, letter: str, shape: Shape) -> Floats:
        return self.array(letter, self.ATTRIBUTES[letter], self.stored(letter), shape)

    def placeholder(self, letter: str, shape: Shape) -> Floats:
        """A valid value, for the core to replace."""
        return np.full(shape, 1 / shape[-1])

    def values(self, features: int | None = None, fresh: str = "") -> Values:
        return {
            letter: (self.placeholder if letter in fresh else self.given)(letter, shape)
            for letter, shape in self.shapes(features).items()
        }

    def prior(self, name: str, shape: Shape, default: float = 0.0, minimum: float = 0.0) -> Floats:
        """The setting `name`, checked and broadcast to `shape`."""
        if (value := getattr(self.model, name, None)) is None:
            value = default
        if type(value) in (int, float) and math.isfinite(value) and value >= minimum:
            return np.full(shape, value, np.float64)  # The rest would slow a short fit.
        if axes_of(value):
            known = self.axes(self.fresh_letters())
            axes = next(
                (known[k] for k, own in self.ATTRIBUTES.items() if name.startswith(own)), ()
            )
            value = aligned(name, value, [*axes, *[None] * len(shape)][: len(shape)], shape)
        array = as_floats(name, value)
        if wrong := array[~(np.isfinite(array) & (array >= minimum))].tolist():
            bound = f" of at least {minimum:g}" if np.isfinite(minimum) else ""
            raise ValueError(f"{name} holds {wrong[0]}; expected finite numbers{bound}")
        if _squeezed(array.shape) == _squeezed(shape):
            return array.reshape(shape)
        try:
            return np.broadcast_to(array.reshape(()) if array.size == 1 else array, shape)
        except ValueError:
            message = f"{name} must be a number or have shape {shape}, got {array.shape}"
            raise ValueError(message) from None

    def rows(self, letter: str, values: Values, learned: str) -> tuple[str, Floats, Floats | None]:
        """Probabilities as the core takes them: with their name and, if `learned`, their prior."""
        name, rows = self.ATTRIBUTES[letter], values[letter]
        prior = self.prior(f"{name}prior", rows.shape, 1.0) if letter in learned else None
        return name, rows, prior

    def family(self, values: Values, learned: str) -> Family:
        """The emissions, with the priors of what is `learned`. The chain's take log densities."""
        return Family.scored(len(values["s"]))

    def build(self, values: Values | None = None, learned: str = "") -> Model:
        """The checked model, by default with the values that are set."""
        values = values or self.values()
        start, transitions = (self.rows(letter, values, learned) for letter in "st")
        return Model(start, transitions, self.family(values, learned))


def chain_arrays(core: Model) -> tuple[Floats, Floats]:
    """The start and the transitions."""
    start, transitions = core.parameters()[:2]
    return start, transitions.reshape(len(start), -1)


def maximized_chain(model: Any, stats: dict[str, Any]) -> Values:
    """The chain's parameters that are learned, as `stats` and the priors give them."""
    counts = np.concatenate([stats["start"], np.ravel(stats["trans"])], dtype=np.float64)
    core = Parameters(model).build(learned=model.params).maximized(counts, None)
    updated = zip("st", chain_arrays(core), strict=True)
    return {letter: value for letter, value in updated if letter in model.params}


def reshaped(name: str, array: Floats, shape: Shape) -> Floats:
    """`array` in `shape`, from which it may differ only by axes of length one."""
    if array.shape != shape and _squeezed(array.shape) != _squeezed(shape):
        raise ValueError(f"{name} must have shape {shape}, got {array.shape}")
    return array.reshape(shape)


def _squeezed(shape: Shape) -> Shape:
    return tuple(length for length in shape if length != 1)

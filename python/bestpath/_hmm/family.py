"""A built-in family's parameters: their shapes, priors and labels, and their form in the core."""

import math
import zlib
from abc import ABC, abstractmethod
from contextlib import suppress
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from .._arguments import whole_number
from .._core.hmm import Model, fingerprint
from . import settings
from .input import Data, Floats, Observations, as_floats, read_lengths, read_rows
from .labels import Axis, axes_of
from .parameters import Axes, Shape, Values
from .view import View

MAX_VALUES = 100_000_000
MAX_STARTS = 10_000


class FamilyView(View, ABC):
    """Each family fills in `family` and the abstract methods. The third of its `ATTRIBUTES` has a
    last axis of `n_features`."""

    # The model's name in files.
    KIND: ClassVar[str]
    # Further attributes that a file holds, by their names in it.
    OTHER_ARRAYS: ClassVar[dict[str, str]] = {}

    @abstractmethod
    def emission_shapes(self, states: int, features: int) -> dict[str, Shape]: ...

    @abstractmethod
    def free_emission_values(self, states: int, features: int) -> dict[str, int]: ...

    @abstractmethod
    def emit(
        self, values: Values, states: NDArray[np.intp], rng: np.random.Generator
    ) -> NDArray[Any]:
        """A random observation from each of `states`."""

    @abstractmethod
    def as_stats(self, sums: Floats, values: Values) -> Values:
        """The core's sums under hmmlearn's names. It is linear in them."""

    @abstractmethod
    def as_sums(self, stats: Values, values: Values) -> Floats:
        """The reverse."""

    def feature_count(self, fresh: str) -> int | None:
        letter, name = list(self.ATTRIBUTES.items())[2]
        value = None if letter in fresh else getattr(self.model, name, None)
        # As in hmmlearn, means overrule the setting.
        if self.model._n_features is not None and (value is None or letter != "m"):
            return whole_number("n_features", self.model._n_features)
        if value is None:
            return None
        shape = value.shape if type(value) is np.ndarray else as_floats(name, value).shape
        return int(shape[-1]) if shape and not self.lacks_feature_axis(shape) else 1

    def lacks_feature_axis(self, shape: Shape) -> bool:
        """Whether this is the shape of means or rates with their one feature left out."""
        return shape == (self.model.n_components,) and self.model.n_components > 1

    def layout(self) -> tuple[object, ...]:
        """The settings that the parameters' shapes depend on."""
        return self.model.n_components, self.model._n_features

    def shapes(self, features: int | None = None) -> dict[str, Shape]:
        shapes = super().shapes()
        shapes |= self.emission_shapes(shapes["s"][0], features or self.model.n_features or 1)
        for letter, shape in shapes.items():
            if math.prod(shape) > MAX_VALUES:
                name = self.ATTRIBUTES[letter]
                raise ValueError(
                    f"{name} would have shape {shape}; the limit is {MAX_VALUES:,} values"
                )
        return shapes

    def free_values(self, features: int) -> dict[str, int]:
        states = self.model.n_components
        chosen = {"s": states - 1, "t": states * (states - 1)}
        return chosen | self.free_emission_values(states, features)

    def core(self) -> Model:
        """The checked model, built again only if a parameter has changed, even in place."""
        stored = list(map(self.stored, self.ATTRIBUTES))
        if (contents := fingerprint(stored) or _fingerprint_copies(stored)) is None:
            return self.build()
        key = self.layout(), contents
        compiled: tuple[object, Model] | None = self.model._compiled
        if compiled is None or compiled[0] != key:
            compiled = self.model._compiled = key, self.build()
        return compiled[1]

    def extract(self, model: Model, like: Values) -> Values:
        """The parameters of `model`, shaped `like` those that it was built from."""
        flat = dict(zip(self.ATTRIBUTES, model.parameters(), strict=False))
        return {
            letter: self.unflatten(letter, flat[letter], old.shape) for letter, old in like.items()
        }

    def unflatten(self, letter: str, flat: Floats, shape: Shape) -> Floats:
        return flat.reshape(shape)

    def adopt(self, model: Model, old: Values, changed: str, like: Model | None = None) -> None:
        """Keep the `changed` parameters of `model`, with its states sorted as `like`'s would be."""
        values = self.extract(model, old)
        if like is not None:
            order = rising_order(self.state_means(self.extract(like, old)))
            ordered = self.reordered(values, order)
            # Priors that tell the states apart fix their order.
            before = model.log_prior()
            after = self.build(ordered, self.model.params).log_prior() if before else 0.0
            values = ordered if abs(before - after) <= 1e-10 * abs(before) else values
        for letter in filter(changed.__contains__, values):
            self.keep(letter, values[letter])

    def state_means(self, values: Values) -> Floats:
        """A row for each state, by which they are sorted."""
        return list(values.values())[2]

    def reordered(self, values: Values, order: NDArray[np.intp]) -> Values:
        """State `n` becomes what state `order[n]` was."""
        moved = {letter: value[order] for letter, value in values.items()}
        return moved | {"t": np.ascontiguousarray(moved["t"][:, order])}

    def emission_axes(self, states: Axis, features: Axis) -> Axes:
        return dict.fromkeys(list(self.ATTRIBUTES)[2:], (states, features))

    def bare_axes(self, states: Axis, fresh: str) -> Axes:
        emitted = self.emission_axes(states, self.feature_axis(fresh))
        return super().bare_axes(states, fresh) | emitted

    def feature_axis(self, fresh: str) -> Axis:
        axis = Axis()
        if hasattr(self.model, "feature_names_in_") and self.feature_count(fresh) is not None:
            axis.agree("the data that was fitted", list(self.model.feature_names_in_))
        return axis

    def column_names(self, fresh: str) -> list[str] | None:
        features = list(self.axes(fresh).values())[2][-1]
        return list(map(str, features.first[1])) if features and features.first else None

    def coded(self, X: Observations, lengths: Any = None, states: Any = None) -> Data:
        """The data that a hook is given. An array of numbers holds codes, whatever the symbols."""
        is_coded = type(X) is np.ndarray and X.dtype.kind in "biuf"
        rows = read_rows(X) if is_coded else self.read(X)[0]
        return rows, None if lengths is None else read_lengths(lengths), states

    def remember(self, rows: NDArray[Any]) -> None:
        """Keep what later calls need to know of the data that was fitted."""

    def is_fresh(self, letter: str) -> bool:
        if self.model._overrides("_needs_init"):
            return bool(self.model._needs_init(letter, self.ATTRIBUTES[letter]))
        return super().is_fresh(letter)

    def features_for(self, rows: NDArray[Any], fresh: str) -> int:
        """The `n_features` of a model that is to be fitted to `rows`."""
        if not rows.size:
            raise ValueError("X has no observations to fit")
        return self.feature_count(fresh) or int(rows.shape[1])

    def checksum(self) -> int:
        return zlib.crc32(np.concatenate(self.core().parameters()).data)

    def check_settings(self) -> None:
        super().check_settings()
        whole_number("n_init", self.model.n_init, maximum=MAX_STARTS)

    def file_settings(self) -> dict[str, Any]:
        """The arguments to save: those that aren't defaults and don't belong to this process."""
        entries = settings.changed(self.model)
        entries.pop("threads", None)
        for name, value in entries.items():
            if axes_of(value) and name.endswith(("_prior", "_weight")):
                raise TypeError(f"{name} can't be saved with its labels; set it to an array")
        if isinstance(self.model.random_state, np.random.RandomState | np.random.Generator):
            del entries["random_state"]
        return entries

    def prior_stats(self, values: Values) -> Values:
        """The statistics that hmmlearn starts from a prior rather than from zero."""
        return {}

    def may_sort(self, data: Data, fresh: str) -> bool:
        return len(fresh) == len(self.ATTRIBUTES) and (data[2] is None or (data[2] == -1).all())


class OutcomesView(FamilyView):
    """A family in which each state has a row of probabilities, one for each outcome."""

    ATTRIBUTES: ClassVar = {"s": "startprob_", "t": "transmat_", "e": "emissionprob_"}

    def emission_shapes(self, states: int, features: int) -> dict[str, Shape]:
        return {"e": (states, features)}

    def free_emission_values(self, states: int, features: int) -> dict[str, int]:
        return {"e": states * (features - 1)}

    def state_means(self, values: Values) -> Floats:
        return np.asarray((values["e"] * np.arange(values["e"].shape[1])).sum(axis=1))[:, None]

    def roomy_letters(self) -> str:
        return "st" if self.model._overrides("_init", "_do_mstep") else "ste"

    def as_stats(self, sums: Floats, values: Values) -> Values:
        states, symbols = values["e"].shape
        return {"obs": sums.reshape(-1, states)[:symbols].T}


def rising_order(rows: Floats) -> NDArray[np.intp]:
    """By the first column, and among equals by the next."""
    return np.lexsort(rows.T[::-1])


def _fingerprint_copies(stored: list[Any]) -> int | None:
    """For lists and other arrays than the core reads; None where a change can't be told."""
    with suppress(TypeError, ValueError):  # Building the model says what is wrong.
        # Labels and masks can change too.
        if all(type(x) is np.ndarray or not (hasattr(x, "shape") or axes_of(x)) for x in stored):
            return fingerprint([np.require(x, np.float64, ["C", "A"]) for x in stored])
    return None

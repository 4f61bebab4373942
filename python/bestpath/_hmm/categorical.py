"""States that emit one symbol a step."""

from collections.abc import Hashable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._core.hmm import Family
from .alphabet import Alphabet, alphabet
from .builtin import BuiltinHMM
from .family import MAX_VALUES, OutcomesView
from .input import Data, Floats, Observations, holds_sequences, is_sized, read_rows
from .labels import Axis
from .parameters import Values
from .room import count_labels
from .sampling import choose


class CategoricalView(OutcomesView):
    KIND = "categorical"

    def alphabet(self) -> Alphabet | None:
        if self.model.symbols is None:
            if self.model.missing is not None:
                raise ValueError("missing names labels, so it needs symbols too")
            return None
        if isinstance(self.model.symbols, set | frozenset | Mapping) or not len(self.model.symbols):
            raise ValueError("symbols must be a string or list of one or more labels, in order")
        return alphabet(tuple(self.model.symbols), self.missing_labels())

    def symbols(self) -> Sequence[Any]:
        named: Sequence[Any] | None = self.model.symbols
        return range(self.model.n_features or 0) if named is None else named

    def missing_labels(self) -> tuple[Hashable, ...]:
        missing = () if self.model.missing is None else self.model.missing
        # A word such as "NA" is one label, unless the symbols too are a string of letters.
        is_one = not is_sized(missing) and not (
            isinstance(missing, str) and isinstance(self.model.symbols, str)
        )
        return (missing,) if is_one else tuple(missing)

    def feature_count(self, fresh: str) -> int | None:
        if self.model.symbols is None:
            return super().feature_count(fresh)
        count, given = len(self.model.symbols), self.model._n_features
        if given not in (None, count):
            raise ValueError(f"n_features is {given}, but there are {count} symbols")
        return count

    def feature_axis(self, fresh: str) -> Axis:
        return Axis("symbols", self.model.symbols)

    def column_names(self, fresh: str) -> list[str] | None:
        is_kept = hasattr(self.model, "feature_names_in_") and "e" not in fresh
        return list(self.model.feature_names_in_) if is_kept else None

    def layout(self) -> tuple[object, ...]:
        return *super().layout(), self.model.symbols is not None and len(self.model.symbols)

    def holds_sequences(self, X: Any, fresh: str) -> bool:
        named = self.alphabet()
        if named is None or not X:
            return holds_sequences(X, 1)
        if all(isinstance(item, str) for item in X):
            return named.has_only_letters and any(
                len(item) != 1 and item not in named for item in X
            )
        return not (isinstance(X[0], tuple) and X[0] in named) and holds_sequences(X, 1)

    def read_sequence(self, X: Observations) -> NDArray[Any]:
        if named := self.alphabet():
            X = named.encode(X)
        try:
            rows = read_rows(X)
        except TypeError as error:
            raise TypeError(f"{error}, or name the symbols with symbols=") from None
        if rows.shape[1] != 1 and len(rows) != 1:
            raise ValueError(
                f"X must hold one symbol for each step, got shape {rows.shape}; "
                "pass several sequences as a list, or joined and with lengths"
            )
        return rows if rows.shape[1] == 1 else rows.T

    @staticmethod
    def for_hooks(rows: NDArray[Any]) -> NDArray[Any]:
        """Codes that can index, though missing steps have made them floats."""
        is_whole = (
            rows.dtype.kind == "f" and ((rows == rows.round()) & (abs(rows) < MAX_VALUES)).all()
        )
        return rows.astype(np.intp) if is_whole else rows

    def features_for(self, rows: NDArray[Any], fresh: str) -> int:
        super().features_for(rows, fresh)
        if known := self.feature_count(fresh):
            return known
        largest = float(np.fmax.reduce(rows, axis=None))
        if largest >= MAX_VALUES:
            raise ValueError(
                f"X holds the symbol {largest:g}; "
                "number the symbols from 0, or name them with symbols="
            )
        return int(largest) + 1 if largest > 0 else 1

    def check_settings(self) -> None:
        super().check_settings()
        self.alphabet()

    def family(self, values: Values, learned: str) -> Family:
        return Family.outcomes(self.rows("e", values, learned), False)

    def emit(
        self, values: Values, states: NDArray[np.intp], rng: np.random.Generator
    ) -> NDArray[Any]:
        codes, named = choose(values["e"], states, rng)[:, None], self.alphabet()
        return named.decode(codes) if named else codes

    def label_counts(self, data: Data) -> Any:
        return count_labels(data, self.model.n_components)

    def as_sums(self, stats: Values, values: Values) -> Floats:
        # The last row is that of the missing steps.
        return np.vstack([stats["obs"].T, np.zeros(len(values["e"]))])


class CategoricalHMM(BuiltinHMM):
    """A hidden Markov model of symbols, numbered from 0 or named by `symbols`.

    `emissionprob_` ("e") has a row for each state and a column for each of `n_features` symbols;
    `emissionprob_prior` holds its Dirichlet concentrations. With `symbols`, `X` may be a string or
    a list of them, and the labels in `missing` are read as missing. See `BaseHMM` for the rest.
    """

    _VIEW = CategoricalView

    emissionprob_: Floats
    symbols: Sequence[Hashable] | None
    missing: Sequence[Hashable] | None

    def __init__(
        self,
        n_components: int = 1,
        startprob_prior: Any = 1.0,
        transmat_prior: Any = 1.0,
        *,
        emissionprob_prior: Any = 1.0,
        n_features: int | None = None,
        algorithm: str = "viterbi",
        random_state: Any = None,
        n_iter: int = 1000,
        tol: float | None = None,
        verbose: bool = False,
        params: str = "ste",
        init_params: str = "ste",
        implementation: str = "log",
        symbols: Sequence[Hashable] | None = None,
        missing: Sequence[Hashable] | None = None,
        n_init: int = 10,
        threads: int | None = None,
        state_names: Sequence[Any] | None = None,
    ) -> None:
        self._setup(locals())

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """The constructor's arguments."""
        return {**super().get_params(), "n_features": self._n_features}

    @property
    def missing_labels(self) -> tuple[Hashable, ...]:
        """The labels that `missing` names, one by one."""
        return CategoricalView(self).missing_labels()

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(state)
        if "n_features" in state:  # As hmmlearn keeps it.
            self.n_features = vars(self).pop("n_features")

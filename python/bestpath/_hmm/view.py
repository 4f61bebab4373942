"""The private work around a model, kept off it so that a subclass's names can't clash."""

import logging
import zlib
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .._arguments import thread_count
from . import settings
from .input import (
    Data,
    Observations,
    holds_sequences,
    join,
    read_lengths,
    read_rows,
    read_states,
    refuse_groupby,
    refuse_keyed_rows,
    unpacked,
)
from .labels import check_columns, check_index, named_features
from .monitor import ConvergenceMonitor
from .parameters import Parameters

log = logging.getLogger("bestpath.hmm")


class View(Parameters):
    """Reads a model's input and settings, as well as its parameters."""

    def read(
        self, X: Observations, lengths: ArrayLike | None = None, states: Any = None, fresh: str = ""
    ) -> Data:
        """The data for this model, or for one whose `fresh` parameters are about to be replaced."""
        sizes = None if lengths is None else read_lengths(lengths)
        if type(X) is np.ndarray and states is None and not X.dtype.hasobject:
            return self.read_sequence(X), sizes, None  # The checks would slow a short call.
        refuse_groupby("X", X)
        refuse_groupby("states", states)
        given, X = X, unpacked(X)
        several = isinstance(X, list | tuple) and self.holds_sequences(X, fresh)
        if X is not given and not several and self.feature_count(fresh) is None:
            refuse_keyed_rows(given)
        if type(X) is not np.ndarray:
            if found := named_features(X, several):
                check_columns(found, self.column_names(fresh))
            check_index(X, states)
        if several:
            rows, own = join(X, self.read_sequence)
            if sizes is not None and not np.array_equal(sizes, own):
                raise ValueError("X is a list of sequences, and lengths differs from their own")
            sizes = own
        else:
            rows = self.read_sequence(X)
        return rows, sizes, None if states is None else read_states(states, self.model.state_names)

    def holds_sequences(self, X: Any, fresh: str) -> bool:
        return holds_sequences(X, self.feature_count(fresh))

    def read_sequence(self, X: Observations) -> NDArray[Any]:
        return read_rows(X)

    @staticmethod
    def for_hooks(rows: NDArray[Any]) -> NDArray[Any]:
        """Observed `rows` as the hooks get them."""
        return rows

    def column_names(self, fresh: str) -> list[str] | None:
        """The columns that a data frame must have."""
        return list(getattr(self.model, "feature_names_in_", ())) or None

    def symbols(self) -> Sequence[Any] | None:
        """What the observations stand for, if they are codes."""
        return None

    def roomy_letters(self) -> str:
        """The parameters in which a fit that initialised them leaves room for later data."""
        return "st"

    def label_counts(self, data: Data) -> Any:
        """For emissions that get room: the symbols with no known state, then with each state."""
        return 0

    def checksum(self) -> int:
        """Tells whether two copies of a model have the same parameters."""
        checksum = 0
        for name, value in sorted(vars(self.model).items()):
            is_array = isinstance(value, np.ndarray) and value.dtype != object
            if name.endswith("_") and (is_array or isinstance(value, int | float)):
                checksum = zlib.crc32(np.asarray(value).tobytes(), checksum)
        return checksum

    def check_settings(self) -> None:
        settings.check(self.model)

    def monitor(self) -> ConvergenceMonitor:
        """`monitor_`, which follows the settings unless the user has replaced it."""
        monitor: ConvergenceMonitor = self.model.monitor_
        if monitor is self.model._own_monitor:
            monitor._follow(self.model.tol, self.model.n_iter, self.model.verbose)
        monitor._stops_early = 0 < (getattr(monitor, "n_iter", 0) or 0) < self.model.n_iter
        return monitor

    def thread_count(self, data: Data) -> int:
        threads = self.model.threads
        return 1 if data[1] is None and threads is None else thread_count(threads)

    def warn_if_users(self, letter: str, name: str, value: Any) -> None:
        if value is not None and not self.is_as_kept(letter, value):
            log.warning(
                "%s will be overwritten; take %r out of init_params to start from it", name, letter
            )

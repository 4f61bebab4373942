"""Sufficient statistics, in hmmlearn's dictionaries."""

from copy import copy
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np

from .._core.hmm import merge_surveys
from .family import FamilyView
from .input import Floats
from .parameters import Values


class Sums(dict[str, Any]):
    """The statistics that hooks see. A built-in family keeps two more things beside them."""

    __module__ = "bestpath.hmm.base"

    # The core's own sums for the emissions, and what the data shows of each feature's spacing.
    exact: Floats | None = None
    survey: Floats | None = None

    def __or__(self, more: Any) -> Any:
        joined = copy(self)
        joined.update(more)
        return joined


@dataclass(frozen=True, eq=False)
class Statistics:
    """All that one Baum-Welch update needs to know of some sequences.

    Those that one model made of different sequences add up, with `+` or `sum`.
    """

    log_likelihood: float
    n_samples: int
    _sums: dict[str, Any] = field(repr=False)
    _model_checksum: int = field(repr=False)
    _shards: int = field(default=1, repr=False)
    _label_counts: Any = field(default=0, repr=False)

    def __add__(self, other: "Statistics") -> Self:
        if not isinstance(other, Statistics):
            return NotImplemented
        if other._model_checksum != self._model_checksum:
            raise ValueError("these statistics were made with different model parameters")
        return replace(
            self,
            log_likelihood=self.log_likelihood + other.log_likelihood,
            n_samples=self.n_samples + other.n_samples,
            _sums=_added(self._sums, other._sums),
            _shards=self._shards + other._shards,
            _label_counts=self._label_counts + other._label_counts,
        )

    def __radd__(self, other: int) -> Self:
        return self if other == 0 else NotImplemented


def _added(first: dict[str, Any], second: dict[str, Any]) -> Sums:
    total = Sums(first | second)
    total.update({name: first[name] + second[name] for name in first.keys() & second.keys()})
    if isinstance(first, Sums) and isinstance(second, Sums):
        if first.exact is not None and second.exact is not None:
            total.exact = first.exact + second.exact
        if first.survey is not None and second.survey is not None:
            total.survey = merge_surveys(first.survey, second.survey)
    return total


def add(view: FamilyView, stats: dict[str, Any], sums: Floats) -> None:
    """Add the core's `sums` for some emissions."""
    for name, value in view.as_stats(sums, view.values()).items():
        stats[name] += value
    if isinstance(stats, Sums) and stats.exact is not None:
        stats.exact = stats.exact + sums


def add_with_chain(view: FamilyView, stats: dict[str, Any], sums: Floats) -> None:
    """Add all of the core's `sums`, which begin with the starts and the transitions."""
    count, learned = view.model.n_components, view.model.params
    start, moves, emitted = np.split(sums, [count, count + count**2])
    stats["start"] += start * ("s" in learned)
    stats["trans"] += moves.reshape(count, count) * ("t" in learned)
    add(view, stats, emitted)


def sums_in(view: FamilyView, stats: dict[str, Any], values: Values) -> Floats:
    """The core's own sums, which are more exact, unless a hook has changed `stats`."""
    offsets, exact = view.prior_stats(values), getattr(stats, "exact", None)

    def is_kept(name: str, value: Floats) -> bool:
        expected = value + offsets.get(name, 0.0)
        return bool(np.abs(stats[name] - expected).max() <= 1e-11 * np.abs(expected).max())

    if exact is not None and all(is_kept(*each) for each in view.as_stats(exact, values).items()):
        return np.asarray(exact)
    plain = {**stats, **{name: stats[name] - offset for name, offset in offsets.items()}}
    return view.as_sums(plain, values).ravel()

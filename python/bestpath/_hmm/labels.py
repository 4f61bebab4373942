"""The labels on pandas objects, which are followed or refused but never ignored."""

from collections.abc import Hashable, Sequence
from typing import Any, TypeAlias

import numpy as np

from .._trellis.names import fields_of, is_numbering

Labels: TypeAlias = list[Hashable]


def axes_of(value: Any) -> list[Labels | None]:
    """The labels along each axis of a table, a series or a list of them; none for anything else."""
    if type(value) is np.ndarray:
        return []
    if hasattr(value, "iloc"):
        return [list(axis) for axis in value.axes]
    if isinstance(value, list | tuple):
        parts = [axes_of(part) for part in value if hasattr(part, "iloc")]
        if others := [part for part in parts if part != parts[0]]:
            raise ValueError(
                f"in one list, {_has('a row', parts[0][-1] or [])}, but "
                f"{_has('another', others[0][-1] or [])}; label and order them alike"
            )
        return [None, *parts[0]] if parts else []
    return [None, columns] if (columns := _columns(value)) else []


def _columns(table: Any) -> Labels:
    # The `columns` of an Arrow table are its data.
    is_arrow = hasattr(type(table), "column_names")
    return list(table.column_names if is_arrow else getattr(table, "columns", ()))


class Axis:
    """What one axis of the parameters stands for, such as the states.

    Labels are aligned with the `names` that a `setting` gives. Without those, all must agree.
    """

    def __init__(self, setting: str | None = None, names: Sequence[Any] | None = None) -> None:
        self._setting = setting
        self._names = None if names is None else list(names)
        self.first: tuple[str, Labels] | None = None

    def order(self, owner: str, labels: Labels) -> list[int]:
        """Where each place on the axis stands among `labels`."""
        places = {label: place for place, label in enumerate(labels)}
        names = self._names
        if names is not None and len(names) == len(labels) and places.keys() == set(names):
            return [places[name] for name in names]
        if is_numbering(labels) and not any(isinstance(n, int | np.number) for n in names or ()):
            return [places[number] for number in range(len(labels))]
        if labels == list(range(len(labels))):
            return list(range(len(labels)))
        if names is not None:
            raise ValueError(f"{_has(owner, labels)}, but {self._setting} is {names!r:.200}")
        if self._setting and any(isinstance(label, int | np.number) for label in labels):
            raise ValueError(f"{_has(owner, labels)}; number them from 0, or set {self._setting}")
        self.agree(owner, labels)
        return list(range(len(labels)))

    def agree(self, owner: str, labels: Labels) -> None:
        """Refuse `labels` unless they are those seen before."""
        self.first = self.first or (owner, labels)
        if list(map(str, labels)) != list(map(str, self.first[1])):
            remedy = f", or set {self._setting}" if self._setting else ""
            raise ValueError(
                f"{_has(owner, labels)}, but {_has(*self.first)}; put them in one order{remedy}"
            )


def aligned(name: str, value: Any, axes: Sequence[Axis | None], shape: tuple[int, ...]) -> Any:
    """`value` in the order of its `axes`, if it has labels. It is to fill `shape`."""
    own = axes_of(value)
    if not own:
        return value
    array = np.asarray(value)
    # Axes of length one may be left out, and leading ones are broadcast.
    long = [axis for axis, length in zip(axes, shape, strict=True) if length > 1]
    places = [place for place, length in enumerate(array.shape) if length > 1]
    if array.ndim == len(shape):
        long = [axes[place] for place in places]
    pairs = list(zip(reversed(places), reversed(long), strict=False))
    for place, axis in pairs:
        if axis is None or (labels := own[place]) is None:
            continue
        order = axis.order(name, labels)
        if order != sorted(order) and not is_numbering(labels):
            # Nothing says whether the other side of a square is in this order or in the model's.
            sides = [own[other] for other, same in pairs if same is axis]
            if any(side is None or side == sorted(order) for side in sides):
                raise ValueError(
                    f"{_has(name, labels)} on one side only, which is not the model's order; "
                    "label both its rows and its columns, or pass .to_numpy() to go by position"
                )
        array = array.take(order, place)
    return array


def column_names(X: Any) -> list[str] | None:
    """The columns of a data frame, or of the first of a list of them, unless merely numbered."""
    columns = _columns(X[0] if isinstance(X, list | tuple) and X else X)
    return None if columns == list(range(len(columns))) else list(map(str, columns))


def named_features(X: Any, several: bool) -> list[Labels]:
    """The names that `X` gives its features: as a table, `several` of them, or a list of rows."""
    if several or not isinstance(X, list | tuple):
        return [columns for table in (X if several else [X]) if (columns := _columns(table))]
    indexes = {tuple(row.index) for row in X if hasattr(row, "iloc") and row.ndim == 1}
    return list(map(list, indexes | fields_of(X)))


def check_columns(found: list[Labels], expected: list[str] | None) -> None:
    """Refuse columns that differ from each other or from those `expected`."""
    for columns in found:
        names = list(map(str, columns))
        numbers = list(map(str, range(len(names))))
        if expected is None or (names == numbers and set(names) != set(expected)):
            expected = expected or (names if names != numbers else None)
        elif names != expected:
            raise ValueError(f"X has the columns {names}; expected {expected}")


def are_rows(series: Sequence[Any]) -> bool:
    """Whether pandas series are a frame's rows, as `iterrows` gives, rather than sequences."""
    first, names = series[0].index, {each.name for each in series}
    if len(first) != len(series[-1]) or not all(each.index.isin(first).all() for each in series):
        return False
    if first.inferred_type == "string":
        return len(names) > 1 or names == {None}
    is_numbered = np.array_equal(first, range(len(first)))
    return is_numbered and len(names) > 1 and not any(isinstance(name, str) for name in names)


def check_index(X: Any, states: Any) -> None:
    """Refuse known `states` whose index says that they belong to other rows of `X`."""
    if isinstance(X, list | tuple) and isinstance(states, list | tuple):
        for pair in zip(X, states, strict=False):
            check_index(*pair)
    elif hasattr(X, "iloc") and hasattr(states, "iloc") and not X.index.equals(states.index):
        indexes = X.index, states.index
        is_unlabelled = any(np.array_equal(index, range(len(index))) for index in indexes)
        if not is_unlabelled or X.index.isin(states.index).all():
            raise ValueError(
                "states has another index than X; pass states.reindex(X.index) to match them by "
                "label, or states.to_numpy() to match them by position"
            )


def _has(owner: str, labels: Labels) -> str:
    return f"{owner} is labelled {labels!r:.200}"

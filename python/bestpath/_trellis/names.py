"""The names that data frames and series give to states, and the alignment of scores by them."""

from collections.abc import Hashable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Labels = tuple[Hashable, ...]


class StateNames(NamedTuple):
    """The labels of the states, as far as any argument has given them.

    The labels of the transitions fix the order, and other arguments are aligned to them. Without
    those, nothing says which of two orders the transitions have, so the others must agree.
    """

    labels: Labels | None = None
    source: str = "transitions"

    def after(self, name: str, value: Any) -> "StateNames":
        """These names, or those of `value` if there are none yet."""
        if self.labels is None and (labels := labels_of(name, value)) and not is_numbering(labels):
            return StateNames(labels, name)
        return self

    def align(self, name: str, value: Any, array: NDArray[Any]) -> NDArray[Any]:
        """`array`, which was made from `value`, with its last axis in the order of the states."""
        labels = labels_of(name, value)
        if labels is None or labels == self.labels:
            return array
        if is_numbering(labels) and not (self.labels and is_numbering(self.labels)):
            wanted: Labels = tuple(range(len(labels)))
        elif self.labels is None:
            return array
        elif self.source == "transitions" and set(labels) == set(self.labels):
            wanted = self.labels
        else:
            advice = "order them alike" if set(labels) == set(self.labels) else "rename them"
            raise ValueError(
                f"{name} is labelled {_show(labels)}, but {self.source} {_show(self.labels)}; "
                f"{advice}, or pass .to_numpy() to go by position"
            )
        if labels == wanted:
            return array
        places = {label: place for place, label in enumerate(labels)}
        if len(places) < len(labels):
            raise ValueError(f"{name} can't be aligned: its labels {_show(labels)} repeat")
        return np.take(array, [places[label] for label in wanted], axis=-1)


def of_transitions(value: Any) -> StateNames:
    """The names in a matrix, whose rows and columns must have the same."""
    rows = columns = labels_of("transitions", value)
    if columns is None:
        return StateNames()
    if hasattr(value, "iloc"):
        rows = tuple(value.index)
    numbers = tuple(range(len(columns)))
    if rows is not None and rows != columns:
        if set(rows) == set(columns):
            raise ValueError(
                "transitions has its rows and its columns in different orders; "
                "pass frame.loc[states, states], with the states in the order of the emissions"
            )
        if numbers not in (rows, columns):
            raise ValueError(
                f"transitions has the rows {_show(rows)}, but the columns {_show(columns)}; "
                "label them alike, or pass .to_numpy() to go by position"
            )
    labels = rows if columns == numbers else columns
    return StateNames(None if labels == numbers else labels)


def labels_of(name: str, value: Any) -> Labels | None:
    """The labels along the last axis of a series, a table, or a list of labelled rows."""
    if isinstance(value, list | tuple):
        rows = {tuple(row.index) for row in value if hasattr(row, "iloc")} | fields_of(value)
        if len(rows) > 1:
            raise ValueError(f"the rows of {name} are labelled differently; pass a data frame")
        return rows.pop() if rows else None
    if hasattr(value, "iloc"):
        return tuple(value.axes[-1])
    labels = getattr(value, "column_names", None) or getattr(value, "columns", None)
    if labels is None:
        return None
    # Polars names the columns of an array by their places.
    is_default = all(label == f"column_{place}" for place, label in enumerate(labels))
    return None if is_default else tuple(labels)


def fields_of(rows: Sequence[Any]) -> set[Labels]:
    """The fields of any named tuples among `rows`, but not where some only stand in for names."""
    found = {kind._fields for kind in set(map(type, rows)) if hasattr(kind, "_fields")}
    # `itertuples` writes _0, _1, ... for labels that are no identifiers.
    return {fields for fields in found if not any(field.startswith("_") for field in fields)}


def check_same_index(**series: Any) -> None:
    """Refuse series that are read side by side if their rows are labelled differently."""
    indexes = [value.index for value in series.values() if hasattr(value, "iloc")]
    if not all(index.equals(indexes[0]) for index in indexes):
        raise ValueError(f"{', '.join(series)} have different indexes; take them from one frame")


def is_numbering(labels: Sequence[Hashable]) -> bool:
    """Whether the labels are the numbers from 0, in any order."""
    return set(labels) == set(range(len(labels)))


def _show(labels: Labels) -> str:
    return f"[{', '.join(map(repr, labels[:6]))}{', ...' * (len(labels) > 6)}]"


class StepNames(dict[int, tuple[Labels, str]]):
    """For steps with states of their own, the labels first seen and the argument that had them."""

    def check(self, name: str, value: Any, *steps: int) -> None:
        """Refuse labels along the last axis of `value` that differ from those of these steps."""
        labels = labels_of(name, value)
        if labels is None or labels == tuple(range(len(labels))):
            return
        for step in steps:
            known, source = self.setdefault(step, (labels, name))
            if known != labels:
                raise ValueError(
                    f"{name} is labelled {_show(labels)}, but {source} {_show(known)}; "
                    "label and order them alike, or pass .to_numpy() to go by position"
                )

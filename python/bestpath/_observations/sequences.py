"""Finds the columns that say which of a table's rows belong together."""

from collections import defaultdict
from itertools import count
from operator import eq

import numpy as np

from .._reader import most
from .clocks import CLOCK_NAME
from .columns import Column, Groups
from .timeline import Timeline

IDENTIFIER = "seq|sequence|series|subject|participant|patient|animal|session|ticker|(.*[_ ])?id"
# These divide a day or a year, in words as well as in numbers.
_PERIOD = f"{CLOCK_NAME}|season|shift|weekday|monat|mois|mese?"


def repeats(*columns: Column) -> int:
    """How many rows have the same cells in these columns as an earlier row."""
    hashes = np.fromiter(map(hash, zip(*columns, strict=True)), np.int64)
    hashes.sort()  # Far smaller than a set.
    return int((hashes[1:] == hashes[:-1]).sum())


def is_label(column: Column) -> bool:
    """Whether a column has text or runs of codes, which may name series."""
    cells = column.sample
    are_codes = all(map(str.isdecimal, cells)) and most(map(eq, cells, cells[1:]))
    return (column.kind == "text" or are_codes) and not column.is_named(_PERIOD)


def stacked_by(known: list[Column], labels: list[Column], timeline: Timeline) -> list[Column]:
    """The `known` keys, and the labels that change where the time starts again, and only there.

    Text that takes turns is refused, since it could as well name the parts of a day or a year.
    """
    hashes = ((column, column.parsed(hash, np.int64)) for column in (*known, *labels))
    changes = {column: cells[1:] != cells[:-1] for column, cells in hashes}
    restarts, keys = timeline.restarts(), known.copy()
    for column in sorted(labels, key=lambda column: -changes[column].sum()):
        is_at_restarts = 10 * (changes[column] & ~restarts).sum() < changes[column].sum()
        if is_at_restarts and (not keys or repeats(*keys, column) < repeats(*keys)):
            keys.append(column)
    if keys != known:
        inside = ~np.any([changes[key] for key in keys], axis=0)
        # Each series has one run of rows, within which the time goes on.
        if repeats(*keys) == inside.sum() and 2 * (restarts & inside).sum() < restarts.sum():
            return keys

    if known:
        return known
    rows, clocks = len(restarts) + 1, timeline.clocks
    texts = [column for column in labels if column.kind == "text" and 2 * repeats(column) >= rows]
    if texts and 100 * repeats(*texts, *clocks) <= rows <= 3 * repeats(*clocks):
        column = min(texts, key=repeats)
        problem = "seems to begin another series, as the times repeat; "
        problem += "name the column, or give an empty name if the rows are one series"
        column.refuse(np.append(False, changes[column]), problem, sequence_column=column.label)
    return []


def groups_of(keys: list[Column]) -> tuple[list[str], Groups]:
    """The sequences' names, and their rows."""
    keys[0].refuse(~keys[0].parsed(bool, bool), "should name the row's sequence")
    names: defaultdict[tuple[str, ...], int] = defaultdict(count().__next__)
    codes = np.fromiter(map(names.__getitem__, zip(*keys, strict=True)), np.intc)
    rows, ends = np.argsort(codes, kind="stable").astype(np.intc), np.cumsum(np.bincount(codes))
    return list(map(" ".join, names)), np.split(rows, ends[:-1])

"""Finds the column that says which of a table's rows belong together."""

from collections import defaultdict
from itertools import count, pairwise
from operator import eq

import numpy as np

from .._reader import most
from .clocks import CALENDAR, COUNTER, TIME
from .columns import Column, Groups

IDENTIFIER = "seq|sequence|series|subject|participant|patient|animal|session|ticker|(.*[_ ])?id"
# These divide a day or a year, in words as well as in numbers.
_PERIOD = f"{CALENDAR}|{TIME}|{COUNTER}|season|shift|weekday|monat|mois|mese?"


def repeats(*columns: Column) -> int:
    """How many rows have the same cells in these columns as an earlier row."""
    hashes = np.fromiter(map(hash, zip(*columns, strict=True)), np.int64)
    hashes.sort()  # Far smaller than a set.
    return int((hashes[1:] == hashes[:-1]).sum())


def stacked_by(columns: list[Column], clocks: list[Column]) -> Column | None:
    """The column with one run of rows for each value, if the runs go over the same times again.

    Text that takes turns is refused, since it could as well name the parts of a day or a year.
    """
    labels = [column for column in columns if clocks and _is_label(column)]
    if not (labels and (shared := repeats(*clocks))):
        return None
    overlaps = {column: shared - repeats(column, *clocks) for column in labels}
    # Runs that follow each other in time have fewer overlaps than values.
    values = {column: column.length - repeats(column) for column in labels}
    # A level that was measured may have runs too, but hardly one for each round of the clock.
    found = [c for c in labels if overlaps[c] >= max(values[c], 0.9 * shared * (c.kind != "text"))]
    found.sort(key=overlaps.__getitem__, reverse=True)
    if in_runs := [c for c in found if sum(a != b for a, b in pairwise(c)) < values[c]]:
        return in_runs[0]
    for column in (c for c in found if c.kind == "text" and 3 * overlaps[c] >= c.length):
        problem = "seems to begin another series, as the times repeat; "
        problem += "remove the column if the rows are one series, or else name it"
        changes = column.parsed(next(iter(column)).__ne__, bool)
        column.refuse(changes, problem, sequence_column=column.label)
    return None


def _is_label(column: Column) -> bool:
    cells = column.sample
    are_codes = all(map(str.isdecimal, cells)) and most(map(eq, cells, cells[1:]))
    return (column.kind == "text" or are_codes) and not column.is_named(_PERIOD)


def groups_of(by: Column) -> tuple[list[str], Groups]:
    """The sequences' names, and their rows."""
    names: defaultdict[str, int] = defaultdict(count().__next__)
    codes = by.parsed(names.__getitem__, np.intc)
    by.refuse(codes == names.get("", -1), "should name the row's sequence")
    ends = np.cumsum(np.bincount(codes))
    return list(names), np.split(np.argsort(codes, kind="stable"), ends[:-1])

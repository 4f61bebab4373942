"""The order in time that a table's clocks give its rows."""

import re
from collections.abc import Sequence
from functools import partial
from itertools import groupby, product
from math import nan
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .cells import ORDERS, is_missing, moment
from .clocks import CALENDAR, COMPACT_DATE, MONTH, WRITTEN_YEAR, has_times_of_day
from .columns import Column, Floats, Places


class Timeline:
    """The first clock of each rank, with each likely way to read them."""

    def __init__(self, clocks: list[Column]) -> None:
        self.clocks = [next(alike) for _, alike in groupby(sorted(clocks, key=_rank), _rank)]
        readings = {column: list(map(_filled_down, _readings(column))) for column in self.clocks}
        self._ways = list(product(*readings.values()))
        self._doubtful = max(readings, key=lambda column: len(readings[column]))
        # Without their centuries, or as bare numbers, times show a direction and no more.
        first, full = self.clocks[0], r"\d{4}" if self.clocks[0].kind == "date" else COMPACT_DATE
        self._may_sort = all(re.search(full, cell) for cell in first.sample)

    def restarts(self) -> NDArray[np.bool_]:
        """Whether each row but the first goes against the usual direction."""
        steps = sum(_moves(self._ways[0]))
        return np.less(steps, 0) if np.sum(steps) >= 0 else np.greater(steps, 0)

    def order(self, rows: Any) -> Places | None:
        """The places of these `rows` from the earliest to the latest, or `None` if they are so."""
        order, *others = (_order([key[rows] for key in way], self._may_sort) for way in self._ways)
        if not all(np.array_equal(order, other) for other in others):  # type: ignore[arg-type]
            doubt = "could have its day or its month first"
            doubt = "has no month that can be read" if self._doubtful.kind == "text" else doubt
            problem = f"{doubt}, so the rows' order is in doubt; write dates as 2024-03-01"
            self._doubtful.refuse(self._doubtful.parsed(bool, bool), problem)
        return order


def _rank(column: Column) -> int:
    """Whole dates and times count first, then parts from the year down, then times of day."""
    if has_times_of_day(column):
        return 3 + len(CALENDAR)
    parts = (at for at, name in enumerate(CALENDAR, 3) if column.is_named(name))
    return 0 if column.kind == "date" else next(parts, 1 + (column.kind == "text"))


def _readings(column: Column) -> list[Floats]:
    """The likeliest times: those with the fewest faults, and then changes of direction."""
    if column.kind == "number":
        return [column.numbers()]
    if column.kind == "text":
        return [column.parsed(partial(_rough_time, trusting=one)) for one in (True, False)]
    orders = ORDERS[:1] if all(re.match(r"\d{4}|\d+:", cell) for cell in column.sample) else ORDERS
    faults = {one: np.isinf([moment(cell, one) for cell in column.sample]).sum() for one in orders}
    likely = [order for order in orders if faults[order] == min(faults.values())]
    ways = [column.parsed(partial(moment, order=order)) for order in likely]
    costs = [(np.isinf(way).sum(), min(_directions(*_moves([way])))) for way in ways]
    return [way for way, cost in zip(ways, costs, strict=True) if cost == min(costs)]


def _rough_time(cell: str, trusting: bool) -> float:
    """Sorts by a date's year, its month and, given a month or if `trusting`, its other numbers."""
    year = [*re.findall(WRITTEN_YEAR, cell), 0][0]
    month = [match.lastindex or 0 for match in re.finditer(MONTH, cell.lower())][-1:]
    others = re.findall(r"\d\d?", re.sub(WRITTEN_YEAR, " ", cell)) if month or trusting else []
    fields = enumerate([year, *month, *others])
    return nan if is_missing(cell) else sum(int(field) * 0.01**at for at, field in fields)


def _filled_down(times: Floats) -> Floats:
    """A row without a time takes that of the nearest row above, or else of the first with one."""
    if (known := np.isfinite(times)).all():
        return times
    return times[np.maximum.accumulate(np.where(known, np.arange(len(times)), known.argmax()))]


def _moves(keys: Sequence[Floats]) -> list[NDArray[np.int8]]:
    """For each clock, 1 or -1 where it is the first to rise or fall from one row to the next."""
    moves: list[NDArray[np.int8]] = []
    for key in keys:
        signs = (key[1:] > key[:-1]).astype(np.int8) - (key[1:] < key[:-1])
        moves.append(signs * (sum(moves) == 0))
    return moves


def _directions(moves: NDArray[np.int8]) -> tuple[int, int]:
    return int((moves > 0).sum()), int((moves < 0).sum())


def _order(keys: list[Floats], may_sort: bool) -> Places | None:
    """Rows with one time are never sorted, since a table may hold one series after another."""
    directions = list(map(_directions, _moves(keys)))
    are_falling = [falls >= 2 * rises for rises, falls in directions if rises or falls]
    if (may_sort and all(directions[0])) or len(set(are_falling)) > 1:
        order = np.lexsort(keys[::-1])
        if np.all(sum(_moves([key[order] for key in keys]))):
            return order
    return np.arange(len(keys[0]))[::-1] if are_falling[:1] == [True] else None

"""Columns that tell when a step was rather than what was observed, and the order that they give."""

import re
from functools import partial
from math import nan

import numpy as np

from .._reader import most
from .cells import ORDERS, is_missing, moment, number
from .columns import Column, Floats, Groups, Places

_YEAR = "year|yr|年份?"
CALENDAR = f"{_YEAR}|quarter|qtr|季度|month|月份?|week|day|日|hour|minute"
TIME = (
    r"(.*[ _.])?(date|time|datetime|timestamp|epoch|ts|year|日期|时间戳?)([ _.(\[].*)?"
    r"|t(_\w{1,3}| ?[(\[].*)?|sec(ond)?s|elapsed.*|datum|fecha|дата|日付|날짜"
)
COUNTER = r"(period|step|frame|index|row|position|sample|obs|序号)(_\w{1,3}| ?[(\[].*)?"

_WRITTEN_YEAR = r"(?<!\d)(?:1[89]|20)\d\d(?!\d)|(?<=\d\W\w{3}\W)\d\d$"
# How the months start in German, French, Spanish, Italian, Portuguese and Dutch.
_MONTH = re.compile(
    r"\b(?:(j[aä]n|ene|gen)|(f[eé][bv])|(m[aä]+r|mr)|(a[bpv]r)|(m[ae][giy])|(jui?n|giu)|(jui?l|lug)"
    r"|(aug|ago|ao[uû])|(se[pt])|(o[cktu]t)|(nov)|(d[eéi][cz]))"
)


def clock(column: Column, is_first: bool, groups: Groups) -> tuple[str, bool] | None:
    """Why a column is a clock, and whether it tells the time or only counts the rows."""
    if not (sample := column.sample):
        return None
    if column.kind == "text":
        is_dated = column.is_named(f"{CALENDAR}|{TIME}|data")
        sign = r"\d\W|\W\d|\d{4}|\d月" if is_dated else _WRITTEN_YEAR
        are_dates = (is_dated or is_first) and most(re.search(sign, cell) for cell in sample)
        return ("dates in an unknown spelling", True) if are_dates else None
    is_compact = all(re.fullmatch(r"(1[89]|20)\d\d(0[1-9]|1[0-2])[0-3]\d", c) for c in sample)
    if column.kind == "date" or is_compact:
        return "dates", True
    is_named = column.is_named(f"{CALENDAR}|{TIME}|{COUNTER}")
    if not (is_first or is_named or number(sample[0], column.decimal) > 6e8):
        return None
    values = column.numbers()
    is_whole = not (values[:1000] > np.floor(values[:1000])).any()
    if column.is_named(_YEAR) or (is_whole and column.is_named(CALENDAR)):
        return "part of a date", column.is_named(_YEAR) or _is_monotonic(values, groups)
    if np.isinf(values).any() or not _is_monotonic(values, groups):
        return None
    if column.is_named(f"{TIME}|{COUNTER}"):
        return "named like a clock, and it only rises or only falls", column.is_named(TIME)
    if not (strides := abs(np.diff(values[groups[0]][:1000]))).any():
        return None
    for second in (1, 1e3, 1e6, 1e9):
        # A population passes a billion too, but not in whole hours, nor so slowly.
        is_ticking = np.median(strides) < 86_400 * second or not (strides % (3600 * second)).any()
        if 6e8 * second < values.min() <= values.max() < 2.2e9 * second and is_ticking:
            return "Unix times", True
    steps = (np.ptp(np.diff(part)) for rows in groups if len(part := values[rows]) > 1)
    if is_first and len(strides) > 2 and all(step < strides[0] / 1e5 for step in steps):
        are_years = is_whole and 1000 < values.min() < values.max() < 2200
        return "an evenly spaced first column", are_years
    return None


def _directions(values: Floats) -> tuple[int, int]:
    """How often the values rise, and how often they fall, from one known value to the next."""
    values = values if (known := np.isfinite(values)).all() else values[known]
    return int((values[1:] > values[:-1]).sum()), int((values[1:] < values[:-1]).sum())


def _is_monotonic(values: Floats, groups: Groups) -> bool:
    """Whether in each sequence the values only rise or only fall, but for restarts and glitches."""
    rises = falls = 0
    for part in (values[rows] for rows in groups):
        up, down = _directions(part)
        restarts = _directions(part == np.fmin.reduce(part))[0] if up else 0
        rises, falls = rises + up, falls + down - restarts
    return min(rises, falls) <= len(values) / 100


def time_orders(clocks: list[Column], groups: Groups) -> list[Places | None]:
    """For each sequence, its rows from the earliest to the latest, or `None` if they are so.

    The first clock that moves decides, and every likely reading of it must give the same order.
    """
    orders: dict[int, Places | None] = {}
    for column in sorted(clocks, key=_precedence):
        if len(orders) == len(groups):
            break
        # Without their centuries, or as bare numbers, times show a direction and no more.
        may_sort = column.kind == "date" and all(re.search(r"\d{4}", c) for c in column.sample)
        times, *others = _readings(column, groups)
        for at, rows in enumerate(groups):
            if at in orders or not any(_directions(times[rows])):
                continue
            order = orders[at] = _order(times[rows], may_sort)
            if not all(np.array_equal(order, _order(one[rows], may_sort)) for one in others):  # type: ignore[arg-type]
                doubt = "has no month that can be read"
                doubt = doubt if column.kind == "text" else "could have its day or its month first"
                problem = f"{doubt}, so the rows' order is in doubt; write dates as 2024-03-01"
                column.refuse(np.isfinite(times), problem)
    return list(map(orders.get, range(len(groups))))


def _precedence(column: Column) -> tuple[bool, ...]:
    """Months and days count after years; then dates that can't be read, and times of day."""
    is_part = column.is_named(CALENDAR) and not column.is_named(_YEAR) and column.kind == "number"
    return ":" in column.sample[0][:3], column.kind == "text", is_part


def _readings(column: Column, groups: Groups) -> list[Floats]:
    """The likeliest times: those with the fewest faults, and then changes of direction."""
    if column.kind == "number":
        return [column.numbers()]
    if column.kind == "text":
        return [column.parsed(partial(_rough_time, trusting=one)) for one in (True, False)]
    orders = ORDERS[:1] if all(cell[:4].isdecimal() for cell in column.sample) else ORDERS
    faults = {one: np.isinf([moment(cell, one) for cell in column.sample]).sum() for one in orders}
    likely = [order for order in orders if faults[order] == min(faults.values())]
    ways = [column.parsed(partial(moment, order=order)) for order in likely]
    turns = [sum(min(_directions(way[rows])) for rows in groups) for way in ways]
    costs = list(zip((np.isinf(way).sum() for way in ways), turns, strict=True))
    return [way for way, cost in zip(ways, costs, strict=True) if cost == min(costs)]


def _rough_time(cell: str, trusting: bool) -> float:
    """Sorts by a date's year, its month and, given a month or if `trusting`, its other numbers."""
    year = [*re.findall(_WRITTEN_YEAR, cell), 0][0]
    month = [match.lastindex or 0 for match in _MONTH.finditer(cell.lower())][-1:]
    others = re.findall(r"\d\d?", re.sub(_WRITTEN_YEAR, " ", cell)) if month or trusting else []
    fields = enumerate([year, *month, *others])
    return nan if is_missing(cell) else sum(int(field) * 0.01**at for at, field in fields)


def _order(times: Floats, may_sort: bool) -> Places | None:
    """Rows with one time are never sorted, since a table may hold one series after another."""
    rises, falls = _directions(times)
    may_sort = may_sort and bool(falls and rises and np.isfinite(times).all())
    if may_sort and np.diff(times[order := np.argsort(times)]).all():
        return order
    return np.arange(len(times))[::-1] if falls >= max(1, 2 * rises) else None

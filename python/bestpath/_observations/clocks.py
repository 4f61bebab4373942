"""Columns that tell when a step was, rather than what was observed."""

import re

import numpy as np

from .._reader import most
from .cells import number
from .columns import Column, Floats, Groups

_YEAR = "year|yr|yy(yy)?|年份?"
CALENDAR = (_YEAR, "quarter|qtr|季度", "month|月份?", "week", "day|日", "hour", "minute")
_PART = "|".join(CALENDAR)
_TIME = (
    r"(.*[ _.])?(date|time|datetime|timestamp|epoch|ts|year|日期|时间戳?)([ _./(\[].*)?|yyyymm"
    r"|t(_\w{1,3}| ?[(\[](?!°|[kcf]\W).*)?|sec(ond)?s|millis|elapsed.*|datum|fecha|дата|日付|날짜"
)
_COUNTER = r"(period|step|frame|index|row|position|sample|obs|序号)(_\w{1,3}| ?[(\[].*)?"
CLOCK_NAME = f"{_PART}|{_TIME}|{_COUNTER}"
PART_OF_A_DATE = "part of a date"

COMPACT_DATE = r"^(1[89]|20)\d\d(0[1-9]|1[0-2])[0-3]\d$"
WRITTEN_YEAR = r"(?<!\d)(?:1[89]|20)\d\d(?!\d)|(?<=\d\W\w{3}\W)\d\d$"
# How the months start in English, German, French, Spanish, Italian, Portuguese and Dutch.
MONTH = (
    r"\b(?:(j[aä]n|ene|gen)|(f[eé][bv])|(m[aä]+r|mr)|(a[bpv]r)|(m[ae][giy])|(jui?n|giu)|(jui?l|lug)"
    r"|(aug|ago|ao[uû])|(se[pt])|(o[cktu]t)|(nov)|(d[eéi][cz]))"
)


def clock(column: Column, is_first: bool, groups: Groups) -> tuple[str, bool] | None:
    """Why a column is a clock, and whether it tells the time or only counts the rows."""
    if not (sample := column.sample):
        return None
    is_dated = column.is_named(f"{_PART}|{_TIME}")
    if column.kind == "text":
        sign = rf"\d\W|\W\d|\d{{4}}|\d月|{MONTH}" if is_dated else WRITTEN_YEAR
        are_dates = (is_dated or is_first) and most(re.search(sign, c.lower()) for c in sample)
        return ("dates in an unknown spelling", True) if are_dates else None
    if column.kind == "date" and has_times_of_day(column):  # These may be durations, or sunrises.
        return "times of day", is_dated or not column.name
    if column.kind == "date" or all(re.match(COMPACT_DATE, cell) for cell in sample):
        return "dates", True
    if not (is_first or column.is_named(CLOCK_NAME) or number(sample[0], column.decimal) > 6e8):
        return None
    values = column.numbers()
    is_whole = not (values[:1000] > np.floor(values[:1000])).any()
    if column.is_named(_YEAR) or (is_whole and column.is_named(_PART)):
        return PART_OF_A_DATE, column.is_named(_YEAR) or _is_monotonic(values, groups)
    if np.isinf(values).any() or not _is_monotonic(values, groups):
        return None
    if column.is_named(f"{_TIME}|{_COUNTER}"):
        return "named like a clock, and it only rises or only falls", is_dated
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


def has_times_of_day(column: Column) -> bool:
    return ":" in column.sample[0][:3]


def _is_monotonic(values: Floats, groups: Groups) -> bool:
    """Whether in each sequence the values only rise or only fall, but for restarts and glitches."""
    for goes_back, first in (np.less, np.fmin), (np.greater, np.fmax):
        setbacks = 0
        for part in (values[rows] for rows in groups):
            part = part[~missing] if (missing := np.isnan(part)).any() else part
            starts = part == first.reduce(part, initial=np.nan)
            setbacks += (goes_back(part[1:], part[:-1]) & ~(starts[1:] & (starts.sum() > 1))).sum()
        if setbacks <= len(values) / 100:
            return True
    return False

"""Decides what each column of a table is for, and reads the observations from it."""

from collections.abc import Sequence
from math import isinf
from typing import NamedTuple

import numpy as np

from .._files import ReadError
from .._numbers import DECIMAL_MARKS
from .._reader import TOTAL, Choice, Reading
from .cells import is_missing, is_text, number, symbol_key, whole_spelling
from .clocks import clock, time_orders
from .columns import Column, Floats, Groups, take
from .grid import find_separator, read_columns
from .sequences import IDENTIFIER, groups_of, repeats, stacked_by

_ROW_NAME = r"unnamed: \d+|row ?names?"
_STATE_NAME = "((true|hidden)[_ ])?(state|regime|label)s?"
# Whole numbers are symbols, as a die's are, if there are so few and they repeat so often.
_MOST_CODES, _LEAST_REPEATS = 8, 5


class Choices(NamedTuple):
    """The arguments of `read` that concern tables."""

    columns: Sequence[str | int] | None
    sequence_column: Choice
    state_column: Choice
    decimal: str | None
    numeric: bool | None
    symbols: Sequence[str] | None


class Table:
    """A table's sequences, with their `names` and `lengths`, and the `order` of their rows."""

    def __init__(self, reading: Reading, choices: Choices, usual: Sequence[str] | None) -> None:
        self._reading, self.separator = reading, find_separator(reading, choices.decimal)
        columns = self.columns = read_columns(reading, self.separator, choices.symbols)
        self.header, self.length = [column.name for column in columns], columns[0].length
        by, self._state = self._find(choices.sequence_column), self._find(choices.state_column)
        is_named = any(self.header) and not (choices.numeric is False and len(columns) == 1)
        wanted = choices.columns or (usual if is_named else None) or ()
        chosen = list(filter(None, map(self._find, wanted)))
        self._marks = [choices.decimal] if choices.decimal else self._decimal_marks(chosen)
        for column in columns:
            column.decimal = self._marks[0]

        filled = [one for one in columns if one.name or not all(map(is_missing, one))]
        several = filled if len(filled) > 1 else []  # A lone column is what was observed.
        free = [one for one in filled or columns if one not in (by, self._state, *chosen)]
        named = [one for one in free if several and one.is_named(IDENTIFIER)]
        groups: Groups = [slice(None)]
        self.names, self.lengths = [reading.name], [self.length]
        if not (by := by or next(filter(repeats, named), None)):
            clocks = _clocks(several, groups)
            others = [one for one in free if one not in clocks]
            if chosen or (choices.numeric is not False and any(c.kind == "number" for c in others)):
                times = [one for one in clocks if clocks[one][1] or one is not columns[0]]
                by = stacked_by(others, times or [*clocks])
        if by:
            self.names, groups = groups_of(by)
            self.lengths, clocks = list(map(len, groups)), _clocks(several, groups)

        unused = dict.fromkeys(named, "an identifier") | {one: clocks[one][0] for one in clocks}
        unused |= {by: "it names the sequences"} if by else {}
        self.observed = chosen or self._observed(free, unused, choices.numeric)
        if choices.numeric is False and len(self.observed) > 1:
            raise self._columns_error("choose the one column of symbols")
        if (first := columns[0]) in free and first not in (by, *self.observed):
            is_odd = TOTAL.fullmatch if first.kind == "text" else is_text
            odd = first.parsed(lambda cell: cell[:1].isalpha() and bool(is_odd(cell)), bool)
            first.refuse(odd, "is unlike the rest; remove totals and notes")

        times = [column for column, (_, is_time) in clocks.items() if is_time]
        orders = time_orders(times, groups)
        if any(order is not None for order in orders):
            unused[times[0]] += "; the steps go from its earliest row to its latest"
        self.order = np.concatenate(list(map(take, groups, orders))) if by else orders[0]
        for column in free:
            if column not in self.observed:
                reading.leave_column(unused.get(column, "not chosen"), column.label)

    def _find(self, name: Choice) -> Column | None:
        return None if name is None else self.columns[self._reading.find_column(self.header, name)]

    def _decimal_marks(self, chosen: list[Column]) -> list[str]:
        """Those that the first rows allow. Only semicolons or commas in cells raise a doubt."""
        columns = chosen or [column for column in self.columns if column.kind == "number"]
        if self.separator != ";" and not any("," in c for one in columns for c in one.chunks):
            return ["."]
        cells = [cell for column in columns for cell in column.sample]
        faults = {mark: sum(isinf(number(cell, mark)) for cell in cells) for mark in DECIMAL_MARKS}
        marks = [mark for mark in faults if faults[mark] == min(faults.values())]
        return marks[:1] if self.separator == "," else marks

    def _observed(
        self, columns: list[Column], unused: dict[Column, str], numeric: bool | None
    ) -> list[Column]:
        """The columns of numbers that are no clocks or labels, or else the one column of text."""
        for column in columns if len(self.columns) > 1 else ():
            if column.is_named(_ROW_NAME) or (any(self.header) and not column.name):
                unused.setdefault(column, "row names")
            elif all(map(is_missing, column)):
                unused[column] = "it has no numbers"
        free = [column for column in columns if column not in unused]
        states = [column for column in free if column.is_named(_STATE_NAME)]
        unused |= dict.fromkeys(states, "named like a column of states")
        free = [column for column in free if column not in states] or states
        numbers = [column for column in free if column.kind == "number"]
        if numbers and numeric is not False:
            unused |= {column: "text" for column in free if column not in numbers}
            return numbers
        if len(free) != 1:
            wanted = "one column of symbols" if free and not numeric else "observations"
            raise self._columns_error(f"choose the {wanted}")
        return free

    @property
    def holds_numbers(self) -> bool:
        first, *others = self.observed
        is_number = first.kind == "number"
        if others or not is_number or {len(whole_spelling(c)) for c in first.sample} != {1}:
            return bool(others) or is_number
        codes = {whole_spelling(cell) for cell in set(first) if not is_missing(cell)}
        most_codes = min(_MOST_CODES, self.length / _LEAST_REPEATS)
        return not codes <= set("0123456789") or len(codes) > most_codes

    def numbers(self) -> Floats:
        """The observations as (steps, features)."""
        columns, marks = self.observed, self._marks
        if len(marks) > 1:  # A later row may settle the mark for the whole table.
            faults = {m: sum(np.isinf(one.numbers(m)).sum() for one in columns) for m in marks}
            marks = [mark for mark in marks if faults[mark] == min(faults.values())]
        values = np.empty((self.length, len(columns)))
        for column, out in zip(columns, values.T, strict=True):
            column.refuse(np.isinf(column.numbers(marks[0], out)), "is not a number, or too large")
            for other in map(column.numbers, marks[1:]):
                at = (differ := (out < other) | (out > other)).argmax()
                problem = f"could be {out[at]:g} or {other[at]:g}; name the decimal mark"
                column.refuse(differ, problem, decimal=",")
            out[:] = take(out, self.order)
        return values

    def states(self) -> list[str | None]:
        spellings: dict[str, str] = {}

        def state(cell: str) -> str | None:
            is_known = (cell := whole_spelling(cell)) != "-1" and not is_missing(cell)
            return spellings.setdefault(symbol_key(cell), cell) if is_known else None

        return list(take(self._state.parsed(state, object), self.order)) if self._state else []

    def _columns_error(self, problem: str) -> ReadError:
        labels = [column.label for column in self.columns[:20]]
        problem = f"the columns are {', '.join(labels)}; {problem}"
        return self._reading.error(problem, 0, columns=labels[-1:])


def _clocks(columns: list[Column], groups: Groups) -> dict[Column, tuple[str, bool]]:
    return {one: why for one in columns if (why := clock(one, one is columns[0], groups))}

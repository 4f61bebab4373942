"""Decides what each column of a table is for, and reads the observations from it."""

from collections.abc import Sequence
from math import isinf
from typing import NamedTuple

import numpy as np

from .._files import ReadError
from .._numbers import DECIMAL_MARKS
from .._reader import TOTAL, Choice, Reading
from .cells import is_missing, is_text, number, symbol_key, whole_spelling
from .clocks import PART_OF_A_DATE, clock
from .columns import Column, Floats, Groups, take
from .grid import find_separator, read_columns
from .sequences import IDENTIFIER, groups_of, is_label, repeats, stacked_by
from .timeline import Timeline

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

        filled = [one for one in columns if one.name or one.sample] or columns
        several = filled if len(filled) > 1 else []  # A lone column is what was observed.
        free = [one for one in filled if one not in (by, self._state, *chosen)]
        named = [one for one in free if several and one.is_named(IDENTIFIER)]
        may_guess = choices.sequence_column is None
        by = by or (next(filter(repeats, named), None) if may_guess else None)
        keys = [by] if by else []
        whole: tuple[list[str], Groups] = [reading.name], [slice(None)]
        self.names, groups = groups_of(keys) if keys else whole

        clocks = {one: why for one in several if (why := clock(one, one is filled[0], groups))}
        times = [column for column, (_, is_time) in clocks.items() if is_time]
        parts = [column for column, (why, _) in clocks.items() if why == PART_OF_A_DATE]
        timeline = Timeline(times + parts) if times else None
        others = [one for one in free if one not in (*clocks, *keys)]
        # Text that is all there is to observe names no series.
        has_more = chosen or (choices.numeric is not False and any(map(_is_numeric, others)))
        if may_guess and clocks and has_more and (labels := list(filter(is_label, others))):
            stacked = stacked_by(keys, labels, timeline or Timeline(parts or [*clocks][-1:]))
            if stacked != keys:
                keys, (self.names, groups) = stacked, groups_of(stacked)
        self.lengths = list(map(len, groups)) if keys else [self.length]

        unused = dict.fromkeys(named, "an identifier") | {one: clocks[one][0] for one in clocks}
        unused |= dict.fromkeys(keys, "it names the sequences")
        self.observed = chosen or self._observed(free, unused, choices.numeric)
        if choices.numeric is False and len(self.observed) > 1:
            raise self._columns_error("choose the one column of symbols")
        for column in free:
            if column in (columns[0], *times) and column not in (*keys, *self.observed):
                _refuse_totals(column)

        orders = [timeline.order(rows) if timeline else None for rows in groups]
        if any(order is not None for order in orders):
            unused[times[0]] += "; the steps go from its earliest row to its latest"
        ordered = map(take, groups, orders)
        self.order = np.concatenate(list(ordered), dtype=np.intp) if keys else orders[0]
        for column in free:
            if column not in self.observed:
                reading.leave_column(unused.get(column, "not chosen"), column.label)

    def _find(self, name: Choice) -> Column | None:
        if name is None or name == "":
            return None
        return self.columns[self._reading.find_column(self.header, name)]

    def _decimal_marks(self, chosen: list[Column]) -> list[str]:
        """Those that the first rows allow. Only semicolons or commas in cells raise a doubt."""
        columns = chosen or list(filter(_is_numeric, self.columns))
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
            elif not column.sample:
                unused[column] = "it has no numbers"
        free = [column for column in columns if column not in unused]
        states = [column for column in free if column.is_named(_STATE_NAME)]
        unused |= dict.fromkeys(states, "named like a column of states")
        free = [column for column in free if column not in states] or states
        numbers = list(filter(_is_numeric, free))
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


def _is_numeric(column: Column) -> bool:
    return column.kind == "number"


def _refuse_totals(column: Column) -> None:
    is_odd = TOTAL.fullmatch if column.kind == "text" else is_text
    odd = column.parsed(lambda cell: cell[:1].isalpha() and bool(is_odd(cell)), bool)
    column.refuse(odd, "is unlike the rest; remove totals and notes")

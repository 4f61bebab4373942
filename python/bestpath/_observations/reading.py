"""`observations.read`."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import accumulate
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from .._arguments import one_of
from .._files import ReadError
from .._numbers import DECIMAL_MARKS
from .._reader import LeftOut, Reading, most
from .cells import folded, is_missing, is_text
from .columns import Column, take
from .grid import SEPARATORS
from .symbols import Sequences, encode, fasta, find_alphabet, text, words_of
from .table import Choices, Table

if TYPE_CHECKING:
    from .._files import Source

FORMATS = ("csv", "tsv", "text", "fasta")

# A lone number, a fraction, a negative or a large value. A long run of digits is symbols instead.
_MEASUREMENT = re.compile(r"^\d{1,6}[KMB]?$|\d\.\d|(?<!\w)-\d|[\s,;]\d{3}")
_FRACTION = re.compile(r"[+-]?\d*\.\d+")


@dataclass(frozen=True)
class Observations:
    """Sequences laid end to end, each in time order, as `fit(values, lengths)` takes them."""

    __module__ = "bestpath.observations"

    values: NDArray[np.floating[Any]]
    """(steps, features) numbers, or (steps, 1) indices into `symbols`. NaN is missing."""
    lengths: list[int]
    names: list[str]
    """Each sequence's FASTA name, identifier, or place in its file."""
    symbols: list[str] | None = None
    columns: list[str] | None = None
    """The names of the columns that were read, if the table has a header."""
    states: list[str | None] | None = None
    """Each step's known state, if a column of them was named."""
    rows: NDArray[np.intp] | None = None
    """Each step's place among the `table_rows`, or `None` if the steps are in the files' order."""
    left_out: list[LeftOut] = field(default_factory=list)
    """The rows and columns that are not in `values`, each with the reason."""
    header: list[str] | None = None
    """The names of all the first table's columns, if it has a header."""
    separator: str | None = None
    """What separates the first table's cells; `None` if the files are no tables."""
    _tables: list[list[Column]] = field(default_factory=list, repr=False, compare=False)

    def table_rows(self) -> Iterator[list[str]]:
        """The cells of the tables' rows, in the files' order, under the columns of `header`."""
        for table in self._tables:
            named, columns = {folded(column.name): column for column in table}, table
            if self.header and any(named) and self.header != [column.name for column in table]:
                columns = [named[name] for name in map(folded, self.header) if name in named]
            if not len(table) == len(columns) == len(self._tables[0]):
                raise ReadError(table[0].source, None, "its columns differ from the first file's")
            yield from map(list, zip(*columns, strict=True))


def read(
    *sources: Source,
    format: str | None = None,
    numeric: bool | None = None,
    symbols: Sequence[str] | None = None,
    columns: Sequence[str | int] | None = None,
    usual_columns: Sequence[str] | None = None,
    sequence_column: str | int | None = None,
    state_column: str | int | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
) -> Observations:
    """Read tables, symbol text or FASTA from one or more paths or open files.

    Args:
        format: one of `FORMATS`; by default, the one that fits.
        numeric: whether the observations are numbers or symbols; by default the files decide.
        symbols: the alphabet, in order.
        columns: a table's observations, by name or by number, counted from 1; by default, all
            but its clocks, identifiers and labels.
        usual_columns: such as a model's `feature_names_in_`; they count only under a header.
        sequence_column: says which sequence a row is in; with "", each table is one sequence.
        state_column: has the known states.
        decimal: "." or ",", where a number could be read either way.
    """
    one_of("format", format, (None, *FORMATS))
    one_of("decimal", decimal, (None, *DECIMAL_MARKS))
    if not sources:
        raise TypeError("read() needs at least one path or open file")
    if symbols is not None:
        numeric, symbols = False, [str(symbol) for symbol in symbols]
    columns = [columns] if isinstance(columns, str | int) else columns
    choices = Choices(columns, sequence_column, state_column, decimal, numeric, symbols)

    tables: list[Table] = []
    files: list[Table | Sequences] = []
    readings: list[Reading] = []
    for source in sources:
        readings.append(reading := Reading(source, encoding))
        reading.format = _format(reading, format, choices)
        if reading.format != readings[0].format:
            raise reading.error(f"it is {reading.format}, unlike the files before it", 0)
        if reading.format in ("csv", "tsv"):
            tables.append(Table(reading, choices, _names(tables[0]) if tables else usual_columns))
            files.append(tables[-1])
        elif numeric:
            raise reading.error(f"expected a table of numbers, not {reading.format}", 0)
        else:
            lines = fasta(reading) if reading.format == "fasta" else text(reading, symbols)
            files.append(Sequences(reading.name, list(lines)))

    arrays: list[NDArray[np.floating[Any]]]
    if numeric or (numeric is None and any(table.holds_numbers for table in tables)):
        symbols, arrays = None, [table.numbers() for table in tables]
        if len({array.shape[1] for array in arrays}) > 1:
            raise ValueError("the files have different numbers of columns")
    else:
        is_fasta = reading.format == "fasta"
        symbols = list(symbols or find_alphabet([f.observed[0] for f in files], fasta=is_fasta))
        has_fractions = numeric is None and any(map(_FRACTION.fullmatch, symbols))
        if has_fractions and not any(map(is_text, symbols)):
            raise readings[0].error("measurements need a row for each step", 0)
        codes = ((encode(file.observed[0], symbols, fasta=is_fasta), file.order) for file in files)
        arrays = [take(*pair)[:, None] for pair in codes]
    if not any(map(len, arrays)):
        raise readings[0].error("there are no observations", 0)

    return Observations(
        np.concatenate(arrays) if len(arrays) > 1 else arrays[0],
        [length for file in files for length in file.lengths],
        [name for file in files for name in file.names],
        symbols,
        _names(tables[0]) if tables else None,
        [state for table in tables for state in table.states()] if state_column else None,
        _rows(tables),
        [left for reading in readings for left in reading.left_out.values()],
        tables[0].header if tables and any(tables[0].header) else None,
        tables[0].separator if tables else None,
        [table.columns for table in tables],
    )


def _names(table: Table) -> list[str] | None:
    names = [column.name for column in table.observed]
    return names if all(names) else None


def _rows(tables: list[Table]) -> NDArray[np.intp] | None:
    if all(table.order is None for table in tables):
        return None
    orders = [np.arange(table.length) if table.order is None else table.order for table in tables]
    return np.concatenate(list(map(np.add, orders, accumulate(map(len, orders), initial=0))))


def _format(reading: Reading, declared: str | None, choices: Choices) -> str:
    """No two claim a file: FASTA has a `>` and no rows of numbers, and text is no table."""
    if not reading.head:
        raise reading.error("the file is empty", 0)
    has_numbers = most(re.match(r"-?\d[^\s,;]*([,;\t]|$)", line) for line in reading.head)
    if declared or (any(line.lstrip()[0] == ">" for line in reading.head) and not has_numbers):
        return declared or "fasta"
    is_table = any(choices[:4]) or choices.numeric or _is_table(reading, *choices[4:])
    return "csv" if is_table else "text"


def _is_table(reading: Reading, numeric: bool | None, symbols: Sequence[str] | None) -> bool:
    lines = [line.strip() for line in reading.head]
    if _has_a_sequence_a_row(lines, symbols):
        return False
    if reading.name.lower().removesuffix(".gz").endswith((".csv", ".tsv")):
        return True
    tail = lines[len(lines) // 2 :]
    body = [re.sub(r'"[^"]*"', "_", line) for line in tail]
    for separator in [*SEPARATORS, None]:
        first, *rows = [[cell.strip(' "') for cell in line.split(separator)] for line in lines]
        has_values = most(len(row) >= len(first) > 1 and not all(map(is_text, row)) for row in rows)
        counts = {line.count(separator or "\t") for line in body}
        is_tall = len(counts) == 1 and 0 < min(counts) < len(lines)  # Many rows of one width.
        if is_tall or (has_values and all(map(is_text, first)) and symbols is None):
            return True
    return numeric is None and len(lines) > 1 and any(map(_MEASUREMENT.search, tail))


def _has_a_sequence_a_row(lines: list[str], symbols: Sequence[str] | None) -> bool:
    """Whether a sheet holds symbols and nothing else, of one kind in every column."""
    rows = [words for line in lines if (words := words_of(line))]
    if not rows or not any(mark in line for line in lines for mark in ",;\t"):
        return False
    counts = Counter(folded(word) for words in rows for word in words if not is_missing(word))
    width = max(map(len, rows))
    if symbols is None:
        repeats = all(counts[folded(word)] != 1 for word in rows[0])
        is_mixed = len(rows) < len(rows[0]) or {row[0] for row in rows} & {row[-1] for row in rows}
        return bool(repeats and is_mixed and width > 2 and all(map(is_text, counts)))
    # Two columns of digits may well be observations and their states.
    is_wide = width > (1 if all(map(is_text, counts)) else 2)
    return is_wide and counts.keys() <= set(map(folded, symbols))

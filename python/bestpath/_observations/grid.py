"""Finds the table in a delimited file: its separator, its header and its columns."""

import re
from array import array
from collections import Counter
from collections.abc import Collection, Iterator
from itertools import islice

from .._reader import Reading, Row, filled_width, most, separator
from .cells import is_missing, is_number, is_text
from .columns import CHUNK, JOINT, Column

SEPARATORS = "\t;,|"
_SUFFIXES = ("K", "M", "B")
_YEAR = re.compile(r"(19|20)\d\d(?!\d)")
_CLOCK_NAME = re.compile("date|time|year|日期", re.IGNORECASE)
_FAILED = re.compile(r"#\S+[!?]|[<>].*|ERR|ND|BDL")  # In place of a measurement.


def is_comment(line: str) -> bool:
    """Any line that starts with #, but for a spreadsheet's `#N/A`, `#DIV/0!` and `#NAME?`."""
    return not re.match(r"\s*#(N/A|[A-Z/0]+[!?])", line)


def find_separator(reading: Reading, decimal: str | None) -> str:
    lines = reading.head[len(reading.head) // 2 :]  # These are past any title.
    has_values = all(len(row := line.split()) > 1 and not all(map(is_text, row)) for line in lines)
    # Dates hold commas and lists hold bars, but the header has only what separates.
    has_bars = sum(("|" in line) - ("," in line) for line in reading.head) > 0
    mark = separator(lines, ("\t;|," if has_bars else SEPARATORS).replace(decimal or ".", ""))
    return mark or (" " if has_values else "\t")


def read_columns(reading: Reading, mark: str, symbols: Collection[str] | None) -> list[Column]:
    head, rows = reading.ahead(reading.rows(reading.lines(is_comment), mark))
    filled = [(line, list(map(str.strip, cells))) for line, cells in head if _is_filled(cells)]
    sample = [cells for _, cells in filled]
    widths = [len(cells) for cells in sample[len(sample) // 2 :]]
    width = max(widths, key=widths.count, default=0)
    start, valued = _first_data_row(sample, width, symbols)
    if start == len(sample):
        raise reading.error("there are no rows of observations", 0)
    head[:] = [row for row in head if row[0] >= filled[start][0]]
    names = _names(reading, filled, start, valued) if start else [""] * width

    lines = array("I")
    rows = _fitted(reading, rows, len(names), mark, lines)
    chunks: list[list[str]] = [[] for _ in names]
    while part := list(islice(rows, CHUNK)):
        for column, cells in zip(chunks, zip(*part, strict=True), strict=True):
            column.append(JOINT.join(map(str.strip, cells)))
    return [
        Column(reading.name, lines.__getitem__, chunks[at], name or str(at + 1), name, len(lines))
        for at, name in enumerate(names)
    ]


def _fitted(
    reading: Reading, rows: Iterator[list[str]], width: int, mark: str, lines: "array[int]"
) -> Iterator[list[str]]:
    """The rows that are not empty, each of the table's width. Notes their `lines`."""
    empty = []
    for cells in rows:
        if len(cells) != width or not any(cells):
            if not _is_filled(cells):
                empty.append(reading.line)
                continue
            if not len(cells) >= width >= filled_width(cells):
                problem = f"expected {width} fields, found {max(filled_width(cells), 1)}"
                if mark == "," and len(cells) > width:
                    raise reading.error(f"{problem}; name a decimal comma", decimal=",")
                raise reading.error(problem)
            del cells[width:]
        if empty:  # Those after the last row lose nothing.
            for line in empty:
                reading.leave("empty; a missing step is NA", line, "")
            empty = []
        lines.append(reading.line)
        yield cells


def _is_filled(cells: list[str]) -> bool:
    """A lone "" is how a table of one column writes a missing value."""
    return cells == [""] or any(map(str.strip, cells))


def _names(reading: Reading, rows: list[Row], start: int, valued: list[int]) -> list[str]:
    """The columns' names, from the rows before `start`. Any above the header are a title."""
    above, (end, last), (begin, first) = rows[:start], rows[start - 1], rows[start]
    # R gives its row names no heading. A decimal comma too makes rows wider than their header.
    has_points = "," not in reading.head[-1] or "." in reading.head[-1]
    is_r = not is_number(first[0]) or (has_points and first[0].isdecimal())
    is_wider = most(len(row) == len(last) + 1 for _, row in rows[start:])
    if (is_r or reading.head[-1][0] == '"') and is_wider and any(r[-1] for _, r in rows[start:]):
        last.insert(0, "")
    # Of several rows, as pandas and units make, one names the columns, or all do together.
    near = [row for at, row in enumerate(above, 1 - start) if row[0] == end + at]
    full = [(line, row) for line, row in near if len(row) == len(last) and filled_width(row) > 1]
    levels = [(line, row) for line, row in full if all(any(row[at:][:1]) for at in valued if at)]
    # One cell, padded or set apart, names no columns, unless a decimal comma made two of one.
    is_apart = end + 1 < begin and (len(first) > 2 or not first[-1].isdecimal())
    if not levels and filled_width(last) == 1 < len(first) and (last[1:] or is_apart):
        reading.take_title(above, start)
        return [""] * max(filled_width(row) for _, row in rows[start:])
    levels = levels or above[-1:]
    distinct = [row for row in levels if not _repeated(row[1])]
    dated = [row for row in distinct if any(map(_CLOCK_NAME.fullmatch, row[1]))]
    stacks = zip(*(row for _, row in levels), strict=True)
    joined = [" ".join(filter(None, cells)) for cells in stacks]
    top, names = (dated or levels)[0][0], (dated or distinct or [(0, joined)])[0][1]
    if twice := _repeated(names):
        raise reading.error(f"no header names two columns {twice[0]!r}; a missing value is NA", top)
    if names is not last and filled_width(last) == 1:
        names = [last[0], *names[1:]]  # pandas names the index in a row of its own.
    reading.take_title(above, start, sum(line >= top for line, _ in above))
    return names[: filled_width(names)] or [""]


def _repeated(names: list[str]) -> list[str]:
    return [name for name, count in Counter(names).items() if name and count > 1]


def _first_data_row(
    rows: list[list[str]], width: int, symbols: Collection[str] | None
) -> tuple[int, list[int]]:
    """Where the data start, and the columns that hold numbers or dates rather than text."""
    body = [cells for cells in rows[len(rows) // 2 :] if len(cells) == width]
    columns = [list(filter(None, column)) for column in zip(*body, strict=True)]
    # The last cell breaks a tie with the header, in a very short table.
    valued = [at for at, one in enumerate(columns) if most(not is_text(c) for c in one + one[-1:])]
    if body and not valued:
        # In a table of words, the header is the first full row, unless it holds observations.
        full = max(map(filled_width, body))
        index = next(at for at, cells in enumerate(rows) if filled_width(cells) >= full)
        known = {cell.lower() for cell in symbols or (c for row in rows[index + 1 :] for c in row)}
        return index + known.isdisjoint(cell.lower() for cell in rows[index] if cell), []

    labels, start = {cell for row in body[1:] for cell in row if is_text(cell)}, 0
    has_suffixes = any(row[at].endswith(_SUFFIXES) for row in rows[1:] for at in valued if row[at:])
    for index, cells in enumerate(rows):
        values = [cells[at] for at in valued if at < len(cells) and cells[at]]
        if start and values and (labels & {*cells} or all(map(_FAILED.fullmatch, values))):
            break
        # `3M` is a term above plain numbers, `Na` is sodium, and a dash among units means none.
        names = [c for c in values if is_text(c) or (c.endswith(_SUFFIXES) and not has_suffixes)]
        is_units = index == start > 0 and values and not cells[0]
        is_names = (names or is_units) and all(c in names or is_missing(c) for c in values)
        is_dated = any(map(_CLOCK_NAME.fullmatch, values))
        if is_names or is_dated or _is_numbered_header(cells[: filled_width(cells)], body):
            start = index + 1
        elif values and len(cells) >= width and not any(map(is_text, values)):
            break
    return start, valued


def _is_numbered_header(cells: list[str], body: list[list[str]]) -> bool:
    """Whether this is the ",0,1" that pandas writes for unnamed columns, or a run of years."""
    names = [cell for cell in cells if cell and not is_text(cell)]
    first = int(names[0]) if names and _YEAR.fullmatch(names[0]) else 0
    if not names or names != [str(first + at) for at in range(len(names))]:
        return False
    if first:
        return len(names) > 1 and not all(_YEAR.match(row[-1]) for row in body)
    if cells == ["", *names]:
        return all(row[0] for row in body)
    return cells == names != ["0"] and all("." in row[-1] for row in body)

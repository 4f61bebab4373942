"""Dictionaries in CSV and TSV."""

import re
from collections.abc import Iterator
from itertools import pairwise, zip_longest

from .._reader import HEADER, Reading, Row, filled_width, most, separator
from .entries import Entry, Parser, count_of, is_comment, is_count, is_field
from .tags import CHINESE, HAN, headings

_MARKS = ",;，|"
_IDENTIFIER = re.compile(r".*(id|code|index|rank|no\.?|[序编]号|[代编]码|排名)", re.IGNORECASE)


def table(reading: Parser) -> list[Entry]:
    is_quoted = all(re.fullmatch('"[^:]+"', line) for line in reading.head)
    is_named = reading.name.lower().endswith((".csv", ".csv.gz")) and "," not in reading.head
    mark = _separator(reading) or ("," if is_quoted or is_named or reading.column else "")
    reading.claim(mark and (mark == "\t") == (reading.format == "tsv"))
    mark = "\t" if reading.format == "tsv" else mark or ","
    head, rows = reading.ahead(filter(any, reading.word_rows(reading.lines(is_comment), mark)))
    names = _take_header(reading, head)
    at, unused = _roles(reading, names, [cells for _, cells in head])

    def body() -> Iterator[list[str]]:
        for cells in rows:
            if cells == names:  # Files that were joined repeat their header.
                reading.leave(HEADER, reading.line, cells)
            elif at or unused:
                others = (cell for i, cell in enumerate(cells) if i != at and i not in unused)
                yield ["".join(cells[at : at + 1]), *others]
            else:
                yield cells

    def parse(cells: list[str]) -> Entry:
        if reading.like_jieba and len(filled := [*filter(None, cells)]) == 1:
            cells = filled  # jieba strips tabs from both ends of a line.
        if len(cells) == 1:
            word, count, tag = reading.spaced(cells[0])
            if reading.like_jieba:
                return word, count, tag
            if tag or (count is not None and not word.isascii()):
                problem = f"has spaces between its fields, but other lines have {mark!r}"
                raise reading.error(f"{cells[0]!r} {problem}")
        return reading.entry(*cells)

    return reading.entries(parse, body() if names or at or unused else rows)


def _separator(reading: Reading) -> str:
    """Words can hold commas, so one counts only where fields follow it."""
    # Less the commas of `12,500` and of `云杉 1,200 n`.
    lines = [re.sub(r"(^| )\d+(,\d{3})+( |$)", " 1 ", line) for line in reading.head]
    lines = [line for line in lines if line.strip(f"{_MARKS} ")]
    if mark := separator(lines, "\t") or separator(lines, _MARKS, _has_fields):
        return mark
    for mark in _MARKS:
        rows = [line.split(mark) for line in lines if mark in line]
        # Bare words, and a title, say nothing against a mark that only counts follow.
        are_counted = all(is_count(row[1].strip()) and not row[0][-1:].isdigit() for row in rows)
        has_spaced = any(re.search(r"\s\d+( \w+)?$", line) for line in lines if mark not in line)
        repeats = len(rows) == len(lines) >= 2 * len({row[-1] for row in rows})
        if rows and (repeats or (are_counted and not has_spaced)):
            return mark
    return "\t" * any("\t" in line for line in reading.head)


def _has_fields(row: list[str]) -> bool:
    word, *cells = map(str.strip, row)
    labels = (c for c in cells if c.isascii() and c.isidentifier())
    has_label = any(label.isupper() or not word.isascii() for label in labels)
    is_numbered = word.isdecimal() and "".join(cells)[:1].isalpha()
    has_field = any(map(is_field, cells)) or headings(cells) or not {"", "_"}.isdisjoint(cells)
    # In `云杉 5 n,v` the fields have begun before the comma.
    return bool(has_label or is_numbered or has_field) and not re.search(rf"{HAN} +\d+ ", word)


def _take_header(reading: Reading, head: list[Row]) -> list[str]:
    """Remove the header, and any title, from the first rows. Returns its names."""
    rows = [cells for _, cells in head]
    start = next((at for at, row in enumerate(rows) if any(map(is_count, row))), len(rows))
    below = zip(*rows[start:], strict=False) if rows[start + 1 :] else ()
    numeric = [at for at, column in enumerate(below) if all(map(is_count, column))]

    def is_header(cells: list[str]) -> bool:
        """It tops pandas' index, or has known headings, or text just above a column of numbers."""
        is_indexed = {row[0].isdecimal() for row in rows[rows.index(cells) + 1 :]} == {True}
        if not cells[0] and (is_indexed or cells[1:] == ["0"]):
            return True
        found = headings(cells)
        is_known = len(found) > 1 or found.get("count") or ("word" in found and cells is rows[0])
        is_above = start and cells is rows[start - 1] and any(cells[1:])
        tops = (at == 0 or "".join(cells[at:])[:1].isalpha() for at in numeric if is_above)
        return bool(is_known or any(tops)) and not any(is_field(cell.lower()) for cell in cells)

    header = reading.take_header(
        head, is_header, lambda cells: "".join(cells).isalpha() or any(map(is_field, cells))
    )
    gaps = [below - above for (above, _), (below, _) in pairwise(head)]
    is_apart = not header and len(head) > 3 and gaps[0] > 1 == max(gaps[1:])
    if is_apart and not any(rows[0][1:]) and all(any(cells[1:]) for cells in rows[1:]):
        advice = "start it with '# ', or remove the empty line under it"
        raise reading.error(f"{rows[0][0]!r} looks like a title; {advice}")
    if not header or any(map(str.isdecimal, header)):
        return []
    is_r = most(
        filled_width(cells) == len(header) + 1 and cells[0].isdecimal() for _, cells in head
    )
    return [""] * is_r + header  # R gives its row names no heading.


def _roles(reading: Reading, names: list[str], rows: list[list[str]]) -> tuple[int, set[int]]:
    """The place of the words, and the places that have neither them nor counts nor tags."""
    stacks = list(zip_longest(names or [""], *rows, fillvalue=""))
    labels, named = [stack[0] for stack in stacks], headings(names)
    columns = {at: cells for at, one in enumerate(stacks) if (cells := [*filter(None, one[1:])])}
    numeric = [at for at, cells in columns.items() if most(map(is_count, cells))]
    texts = [at for at, cells in columns.items() if at not in numeric and not _are_tags(cells)]
    # Input methods put the keys first, as in `yun'shan 云杉`.
    likely = [at for at in texts if not most(map(str.isascii, columns[at]))]
    likely += [at for at in columns if at not in numeric and not CHINESE.issuperset(columns[at])]
    word = named.get("word", [*likely, *columns, 0][0])
    word = word if reading.column is None else reading.find_column(labels, reading.column)

    counts = [at for at in numeric if at != word and not _IDENTIFIER.fullmatch(labels[at])]
    for at in [at for at in counts if at < word]:  # These number the rows, or else count.
        steps = {b - a for a, b in pairwise(count_of(cell) or 0 for cell in columns[at])}
        if at != counts[-1] or steps == {1}:
            counts.remove(at)
    tags = [at for at in columns if at > word and at not in (*numeric, *texts)]
    if names:
        known = [at for at in tags if most(cell in CHINESE for cell in columns[at])]
        counts = [named["count"]] if "count" in named else counts[:1]
        tags = [named["tag"]] if "tag" in named else known
    unused = {at for at, stack in enumerate(stacks) if any(stack)} - {word, *counts, *tags}
    for at in sorted(unused):
        reading.leave_column("neither words, counts nor tags", labels[at] or str(at + 1))
    return word, unused


def _are_tags(cells: list[str]) -> bool:
    """Unlike words, notes and spellings, tags repeat, or are known, or are single Latin words."""
    are_labels = most(cell in CHINESE or re.fullmatch("[!-&(-~]+", cell) for cell in cells)
    return are_labels or 2 * len(set(cells)) <= len(cells) or len(cells) == 1

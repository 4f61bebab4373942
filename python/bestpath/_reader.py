"""The one reader: it runs a file's formats, and keeps account of what they leave out.

A *format* is a function from a `Reading` to items. It first `claim`s the file, on the evidence of
its first lines; from then on it accounts for every row, or fails at a line.
"""

import csv
import re
from codecs import BOM_UTF8
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from copy import copy
from itertools import chain, groupby, islice, tee
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from ._arguments import one_of
from ._errors import warn
from ._files import ReadError, read_blocks, source_name, split_lines

if TYPE_CHECKING:
    from ._files import Source

Item = TypeVar("Item")
Text = TypeVar("Text", str, list[str])  # A line, or its cells.
File = TypeVar("File", bound="Reading")
Formats = Mapping[str, Callable[[File], Iterable[Item]]]
Choice = str | int | None  # A column's name or number.
Row = tuple[int, list[str]]  # A line's number and its cells.

SAMPLE = 500  # So many of a file's first lines are the evidence.
HEADER, COMMENT, TITLE, MARK_UP = "a header", "a comment", "a title", "mark-up"
TOTAL = re.compile(r"((grand )?totals?|sum|average|mean|[合总總][计計和])[:：]?", re.IGNORECASE)


class LeftOut(NamedTuple):
    """The `lines` of `source`, or with none a column, that the result lacks, and the `reason`.

    `text` is the first of those lines, or the column's name or number.
    """

    source: str
    reason: str
    lines: list[int]
    text: str

    def __str__(self) -> str:
        what = f"line {self.lines[0]}" if self.lines else "column"
        text = f" {self.text[:40]!r}" if self.text else ""
        more = f" and {len(self.lines) - 1:,} more" if len(self.lines) > 1 else ""
        return f"{self.source}: left out {what}{text}{more}: {self.reason}"


class _Unclaimed(Exception):
    """Nothing suggests that the file has this format."""


class Reading:
    """One format's single pass over a file, which has reached `line`.

    `top` has the first lines, and `head` the evidence: those of them that are not empty and could
    be no comment, less any `mark_up`. Empty lines part it into so many `groups`. The `format` is
    `declared` if the caller named it.
    """

    format, declared, mark_up = "", False, re.compile("^$")

    def __init__(
        self, source: "Source", encoding: str | None, reader: str = "", column: Choice = None
    ) -> None:
        self.name, self.reader, self.column = source_name(source), reader, column
        # Files that were joined have byte-order marks inside.
        lines = split_lines(block.replace(BOM_UTF8, b"") for block in read_blocks(source, encoding))
        self.top = list(islice(lines, SAMPLE))
        texts = [self.mark_up.sub("", line) for line in self.top]
        plain = [text for text in texts if not text.lstrip().startswith(("#", "```"))]
        self.head = [*filter(str.strip, plain)] or [*filter(str.strip, texts)]
        self.groups = sum(is_filled for is_filled, _ in groupby(bool(t.strip()) for t in plain))
        self.unread: Iterator[str] = chain(self.top, lines)
        self.line = texts.index(self.head[0]) + 1 if self.head else 1
        self.left_out: dict[tuple[str, str], LeftOut] = {}
        for number, line in enumerate(self.top, 1):
            if "\0" in line:
                raise self.error("it holds NUL characters; is the encoding right?", number)

    def claim(self, evidence: object) -> None:
        if not (evidence or self.declared):
            raise _Unclaimed

    def error(self, problem: str, line: int | None = None, **arguments: object) -> ReadError:
        """An error at `line`: by default the present one, and with 0 the whole file."""
        place = self.line if line is None else line or None
        error = ReadError(self.name, place, problem, **arguments)
        error.reader = self.reader
        return error

    def leave(self, reason: str, line: int, text: Text) -> None:
        if (reason, "") not in self.left_out:
            first = text if isinstance(text, str) else " ".join(filter(None, text))
            self.left_out[reason, ""] = LeftOut(self.name, reason, [], first)
        self.left_out[reason, ""].lines.append(line)

    def leave_column(self, reason: str, label: str) -> None:
        self.left_out[reason, label] = LeftOut(self.name, reason, [], label)

    def lines(self, is_comment: Callable[[str], object]) -> Iterator[str]:
        """The lines, less Markdown's fences and those that start with # and `is_comment`."""
        for self.line, line in enumerate(self.unread, 1):  # noqa: B020
            is_fence = "`" in line and line.startswith("```")
            if is_fence or ("#" in line and line.lstrip()[0] == "#" and is_comment(line)):
                self.leave(COMMENT, self.line, line)
            else:
                yield line

    def rows(self, lines: Iterable[str], mark: str) -> Iterator[list[str]]:
        ended, last = (line.rstrip(" ") + "\n" for line in lines), 0
        try:
            for cells in csv.reader(ended, delimiter=mark, skipinitialspace=True, strict=True):
                yield cells
                last = self.line
        except csv.Error as error:
            raise self.error(f"a quote is not closed, or not doubled ({error})", last + 1) from None

    def word_rows(self, lines: Iterable[str], mark: str) -> Iterator[list[str]]:
        """Rows of words: no cell spans lines, and between tabs a lone quote is a word."""

        def checked(cells: list[str]) -> list[str]:
            if "\n" in (text := "".join(cells)):
                raise self.error("a quote is not closed", self.line - text.count("\n"))
            return cells if text.isalnum() else list(map(str.strip, cells))

        return map(between_tabs, lines) if mark == "\t" else map(checked, self.rows(lines, mark))

    def ahead(self, items: Iterator[Item]) -> tuple[list[tuple[int, Item]], Iterator[Item]]:
        """The first items with their lines, and all the items, less any taken off that list."""
        head = [(self.line, item) for item in islice(items, SAMPLE)]
        self.line = next((line for line, item in head if item), self.line)

        def again() -> Iterator[Item]:
            for self.line, item in head:
                yield item

        return head, chain(again(), items)

    def take_title(self, head: list[tuple[int, Text]], rows: int, headers: int = 0) -> None:
        """Take so many `rows` off `head`. The last are `headers`, and the others a title."""
        for at, (line, text) in enumerate(head[:rows]):
            if any(text):
                self.leave(TITLE if at < rows - headers else HEADER, line, text)
        del head[:rows]

    def take_header(
        self,
        head: list[tuple[int, Text]],
        is_header: Callable[[Text], object],
        is_data: Callable[[Text], int],
    ) -> Text | None:
        """Take off the first header, and its title: at most one row that resembles data."""
        for at, (line, header) in enumerate(head[:12]):
            if is_header(header):
                is_apart = at and not (head[at - 1][0] + 1 == line and any(head[at - 1][1]))
                if sum(is_data(text) for _, text in head[:at]) > 1 + bool(is_apart):
                    problem = f"this could be data, or the title of a header in line {line}"
                    raise self.error(f"{problem}; remove the header, or start a title with '# '")
                self.take_title(head, at + 1, 1)
                return header
        return None

    def find_column(self, names: Sequence[str], wanted: str | int) -> int:
        """The place of the column with this name, in any letter case, or number, counted from 1."""
        places, text = range(len(names)), str(wanted).strip().casefold()
        found = (
            [at for at in places if names[at] == wanted]
            or [at for at in places if names[at].casefold() == text]
            or [at for at in places if text in (str(at + 1), str(at - len(names)))]
        )
        if len(found) != 1:
            labels = ", ".join(names[at] or str(at + 1) for at in places[:20])
            problem = "several columns are" if found else "no column is"
            raise self.error(f"{problem} called {wanted!r}; the columns are {labels}", 0)
        return found[0]


def read(
    file: File, format: str | None, *tiers: Formats[File, Item], expected: str = "text"
) -> tuple[Iterable[Item], File]:
    """The items of `format`, or those that the formats agree on, with their reading.

    A tier of formats runs only if none before it claims the file, and the last only by name. The
    items come as the file is read, unless several formats claim it.
    """
    formats = {name: function for tier in tiers for name, function in tier.items()}
    one_of("format", format, (None, *formats))
    fits: dict[File, Iterable[Item]] = {}
    errors: list[ReadError] = []
    for tier in [[format]] if format else tiers[:-1]:
        for name in [] if fits or errors else tier:
            reading = copy(file)
            reading.format, reading.declared, reading.left_out = name, bool(format), {}
            file.unread, reading.unread = tee(file.unread)
            with _noting(errors):
                fits[reading] = formats[name](reading)
    file.unread = iter(())  # It would hold on to every line.
    for reading in list(fits) if len(fits) > 1 else ():
        with _noting(errors):
            fits[reading] = list(fits.pop(reading))
    if not fits:
        problem = f"expected {expected}; if the file has that, name the format"
        unclaimed = file.error(problem, format=[*formats][-len(tiers[-1]) - 1])
        raise max(errors, key=lambda error: error.line or 0, default=unclaimed)
    errors.clear()  # So would their tracebacks.
    (reading, items), *others = fits.items()
    if any(other != items for _, other in others):
        names = " and as ".join(one.format for one in fits)
        raise file.error(f"it reads differently as {names}; choose one", format=reading.format)
    return items, reading


@contextmanager
def _noting(errors: list[ReadError]) -> Iterator[None]:
    try:
        yield
    except _Unclaimed:
        pass
    except ReadError as error:
        if not error.line or "encoding" in error.arguments:  # No other format would do better.
            raise
        errors.append(error)


def most(facts: Iterable[object]) -> bool:
    """Whether over half of the facts are true."""
    return sum(1 if fact else -1 for fact in facts) > 0


def separator(lines: list[str], marks: str, is_row: Callable[[list[str]], object] = len) -> str:
    """The first of the marks that cuts most of the lines into a row of cells, if any does."""
    lines = [re.sub(r'"[^"]*"', "_", line) for line in lines]
    fits = (m for m in marks if most(m in line and is_row(line.split(m)) for line in lines))
    return next(fits, "")


def filled_width(cells: Sequence[str]) -> int:
    return max((at for at, cell in enumerate(cells, 1) if cell.strip()), default=0)


def unquoted(cell: str) -> str:
    """A cell without the quotes that a spreadsheet put around it."""
    return cell[1:-1].replace('""', '"') if re.fullmatch('"([^"]|"")+"', cell) else cell


def between_tabs(line: str) -> list[str]:
    cells = [cell.strip() for cell in line.split("\t")]
    return list(map(unquoted, cells)) if '"' in line else cells


def warn_of_lost_rows(result: Item) -> Item:
    """For callers that hand on no record of what was `left_out` of a reader's result."""
    for rows in getattr(result, "left_out", ()):
        if rows.lines and rows.reason not in (HEADER, COMMENT, MARK_UP):
            warn(str(rows))
    return result

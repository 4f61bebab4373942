"""Sequences of symbols: FASTA, plain text, and their numbering."""

import re
from bisect import bisect
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, chain

import numpy as np
from numpy.typing import NDArray

from .._reader import COMMENT, TITLE, Reading, Row, unquoted
from .cells import folded, is_missing, is_number, symbol_key, whole_spelling
from .columns import Cells
from .grid import is_comment

# A line's number, the name of the sequence that it starts, if any, and its symbols.
Line = tuple[int, str | None, Sequence[str]]

_NUCLEOTIDES = "ACGTU"
_UNSURE_NUCLEOTIDES = "NRYKMSWBDHVX"
_GAPS = "-.?*~"
_EMPTY_CELL = re.compile(r"[,;](?=\s*[,;])")


class Sequences:
    """The lines' `cells` end to end, as sequences with `names` and `lengths`."""

    order = None

    def __init__(self, source: str, lines: list[Line]) -> None:
        ends = list(accumulate((len(symbols) for _, _, symbols in lines), initial=0))
        chunks = [symbols for _, _, symbols in lines]
        self.observed = [Cells(source, lambda at: lines[bisect(ends, at) - 1][0], chunks)]
        self.names = [name for _, name, _ in lines if name]
        starts = [end for end, (_, name, _) in zip(ends, lines, strict=False) if name]
        self.lengths: list[int] = np.diff([*starts, ends[-1]]).tolist()


def fasta(reading: Reading) -> Iterator[Line]:
    has_begun = False
    for line in map(str.strip, reading.lines(is_comment)):
        if line.startswith(">"):
            has_begun = True
            yield reading.line, [*line[1:].split(), f"line {reading.line}"][0], ""
        elif has_begun and not line.startswith(";"):
            if not line.isalpha():  # GenBank's layout has spaces and position numbers.
                line = "".join(word for word in line.split() if not word.isdigit())
            yield reading.line, None, line.upper()  # Lower case only marks repeats.
        elif re.fullmatch("[A-Z*.-]+|[acgtun.-]+", line):
            raise reading.error("a sequence needs a '>' line above it")
        elif line:
            reading.leave(COMMENT if line[0] == ";" else TITLE, reading.line, line)


def text(reading: Reading, symbols: Sequence[str] | None) -> Iterable[Line]:
    """A sequence on each line, or a single sequence with one symbol on each line."""
    first = reading.line
    rows = [(reading.line, words) for words in map(words_of, reading.lines(is_comment)) if words]
    if len(rows) > 2 and rows[0][1][0].startswith("@") and rows[2][1][0].startswith("+"):
        raise reading.error("this is FASTQ; convert it to FASTA", first)
    if _has_heading(rows, symbols):
        reading.take_title(rows, 1, 1)
    elif symbols is None and _has_title(rows):
        problem = "this is unlike the other lines; start a title with #, or else list the symbols"
        raise reading.error(problem, rows[0][0], symbols=["rain", "sun"])

    spelled = all(len(words) == 1 for _, words in rows)
    is_long = any(len(word) > 1 for word in symbols or ())
    if spelled and (is_long or all(len(words[0]) == 1 for _, words in rows)):
        return ((at, reading.name if at == rows[0][0] else None, words) for at, words in rows)
    if spelled and symbols is None and 2 * len(found := {w[0] for _, w in rows}) <= len(rows):
        problem = "each line could be one symbol or a sequence of letters; list the symbols"
        raise reading.error(problem, first, symbols=sorted(found)[:3])
    spelled = spelled if symbols is None else not is_long
    return ((at, f"{reading.name}:{at}", "".join(one) if spelled else one) for at, one in rows)


def words_of(line: str) -> list[str]:
    """What stands between spaces, commas or semicolons. An empty cell is a missing symbol."""
    line = _EMPTY_CELL.sub(" ? ", line.replace('""', "").rstrip(",; \t"))
    words = line.replace(",", " ").replace(";", " ").split()
    return list(map(unquoted, words)) if '"' in line else words


def _has_heading(rows: list[Row], symbols: Sequence[str] | None) -> bool:
    """Whether a name stands above a column of single letters."""
    if len(rows) < 3 or any(len(words) > 1 or len(words[0]) > 1 for _, words in rows[1:]):
        return False
    letters = "".join(rows[0][1])
    known = {symbol.lower() for symbol in symbols or (words[0] for _, words in rows[1:])}
    return len(letters) > 1 and letters.lower() not in known and not known >= set(letters.lower())


def _has_title(rows: list[Row]) -> bool:
    """Whether the first line is foreign to the rest, whose own symbols keep coming back."""
    if len(rows) < 2:
        return False
    spelled = all(len(words) == 1 for _, words in rows[1:])
    first = set("".join(rows[0][1]) if spelled else rows[0][1])
    rest = Counter(item for _, words in rows[1:] for item in (words[0] if spelled else words))
    foreign = first - rest.keys()
    is_foreign = len(foreign) > max(2, len(first) / 2) if spelled else foreign == first
    return is_foreign and min(rest.values()) > 1 and not all(map(is_number, first))


def find_alphabet(files: list[Cells], *, fasta: bool) -> list[str]:
    """The symbols that occur, in order, with one spelling for each and without the unknowns."""
    counts = Counter(chain.from_iterable(files))
    if fasta:
        letters = set(counts) - set(_GAPS)
        least = 0.5 if letters <= set(_NUCLEOTIDES + _UNSURE_NUCLEOTIDES) else 0.9
        bases = sum(counts[base] for base in _NUCLEOTIDES + "N")
        is_dna = bases > least * sum(counts[letter] for letter in letters)
        return sorted(letters - set(_UNSURE_NUCLEOTIDES if is_dna else "X"))

    spellings: dict[str, str] = {}
    for symbol, _ in counts.most_common():
        if not is_missing(symbol) or symbol.lower() == "none" or symbol in ("-", "."):
            spellings.setdefault(symbol_key(whole_spelling(symbol)), whole_spelling(symbol))
    symbols = spellings.values()
    return sorted(symbols, key=float if all(map(str.isdecimal, symbols)) else None)


def encode(cells: Cells, alphabet: Sequence[str], *, fasta: bool) -> NDArray[np.float32]:
    """Each step's index in `alphabet`, or NaN where it is missing."""
    known = {folded(symbol): at for at, symbol in enumerate(alphabet)}
    known |= {symbol: at for at, symbol in enumerate(alphabet)}
    is_dna = {symbol.upper() for symbol in alphabet} <= set(_NUCLEOTIDES)
    unknown = set(_GAPS + (_UNSURE_NUCLEOTIDES if is_dna else "X") if fasta else "")

    def code(cell: str) -> float:
        other = np.nan if is_missing(cell) or cell in unknown else np.inf
        return known.get(cell, known.get(folded(whole_spelling(cell)), other))

    codes = cells.parsed(code, np.float32)
    listed = ", ".join(alphabet[:20]) + ", ..." * (len(alphabet) > 20)
    cells.refuse(np.isinf(codes), f"is none of the symbols {listed}")
    return codes

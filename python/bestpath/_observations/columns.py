"""Cells that are kept as compact text, and parsed into arrays once their use is known."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache, partial
from itertools import chain, filterfalse, islice
from typing import Any
from unicodedata import normalize

import numpy as np
from numpy.typing import NDArray

from .._files import ReadError
from .._reader import most
from .cells import is_date, is_missing, is_number, number

Floats = NDArray[np.float64]
Places = NDArray[np.intp]
Groups = Sequence[Any]  # The rows of each sequence: an array of them, or a slice of them all.

CHUNK, JOINT = 512, "\r"  # A column joins so many cells into each string. No cell has a CR.


@dataclass(eq=False)
class Cells:
    """The items of `chunks`, each from the line of `source` that `line_of` its index gives."""

    source: str
    line_of: Callable[[int], int]
    chunks: list[Any] = field(default_factory=list)
    label: str = ""

    def __iter__(self) -> Iterator[str]:
        return chain.from_iterable(self.chunks)

    def parsed(self, parse: Callable[[str], object], dtype: Any = float) -> NDArray[Any]:
        return np.fromiter(map(lru_cache(4096)(parse), self), dtype)

    def refuse(self, faults: NDArray[np.bool_], problem: str, **arguments: object) -> None:
        """Blame the first cell that is among the `faults`, if any is."""
        if faults.any():
            at = int(faults.argmax())
            cell, place = next(islice(self, at, None)), self.label and f" in column {self.label}"
            problem = f"{cell!r}{place} {problem}"
            raise ReadError(self.source, self.line_of(at), problem, **arguments)


@dataclass(eq=False)
class Column(Cells):
    """A table's column. A `sample` of its first values shows its `kind`."""

    name: str = ""
    length: int = 0
    decimal: str = "."

    def __post_init__(self) -> None:
        self.sample = list(islice(filterfalse(is_missing, self), CHUNK))
        others = [cell for cell in self.sample if not is_number(cell)]
        self.kind = "number"
        if 2 * len(others) > len(self.sample):
            self.kind = "date" if most(map(is_date, others)) else "text"

    def __iter__(self) -> Iterator[str]:
        return chain.from_iterable(chunk.split(JOINT) for chunk in self.chunks)

    def is_named(self, pattern: str) -> bool:
        words = re.sub("(?<=[a-z])(?=[A-Z])", " ", normalize("NFKC", self.name))  # As in `timeMs`.
        return bool(re.fullmatch(pattern, words, re.IGNORECASE))

    def numbers(self, decimal: str = "", out: Floats | None = None) -> Floats:
        decimal, out = decimal or self.decimal, np.empty(self.length) if out is None else out
        parse = lru_cache(4096)(partial(number, decimal=decimal))
        for at, chunk in enumerate(self.chunks):
            try:  # This is ten times faster, but would take `1_0`, and a point for a comma.
                plain = chunk.replace("_", "?").replace(".", "." if decimal == "." else "?")
                values = [float(cell or "nan") for cell in plain.replace(decimal, ".").split(JOINT)]
            except ValueError:
                values = list(map(parse, chunk.split(JOINT)))
            out[at * CHUNK : (at + 1) * CHUNK] = values
        return out


def take(values: NDArray[Any], order: Places | None) -> NDArray[Any]:
    return values if order is None else values[order]

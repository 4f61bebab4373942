"""The word and word-pair counts of Lucene's smartcn analyser.

As a script, this extracts them from lucene-analyzers-smartcn-8.7.0.jar into DATA/lexicons/smartcn.
Debian has that jar in liblucene8-java.
"""

import argparse
import gzip
import io
import struct
import zipfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

_FOLDER = "lexicons/smartcn"
START, END = "始##始", "末##末"

_TABLES = "org/apache/lucene/analysis/cn/smart/hhmm"
_FNV_BASIS, _FNV_PRIME = 0xCBF29CE484222325, 1099511628211
_MIN_PAIR_COUNT = 3
_STRUCT_CODES = {"S": "h", "C": "H", "I": "i", "J": "q"}


def read_counts(data: Path) -> tuple[dict[str, int], dict[tuple[str, str], int]]:
    """The counts of words and of pairs, sorted so that the order of the files does not matter."""
    words = _read_table(data, "words")
    pairs = _read_table(data, "bigrams")
    return {word: int(n) for word, n in words}, {(left, right): int(n) for left, right, n in pairs}


def _read_table(data: Path, name: str) -> list[list[str]]:
    with gzip.open(data / _FOLDER / f"{name}.tsv.gz", "rt", encoding="utf-8") as file:
        return sorted(line.rstrip("\n").split("\t") for line in file)


def extract(jar: Path, data: Path) -> None:
    """Write the jar's two tables as text."""
    with zipfile.ZipFile(jar) as archive:
        _, _, tails, counts = _java_arrays(archive.read(f"{_TABLES}/coredict.mem"))
        hashes, pair_counts = _java_arrays(archive.read(f"{_TABLES}/bigramdict.mem"))
    words: Counter[str] = Counter()
    for row, (row_tails, row_counts) in enumerate(zip(tails, counts, strict=True)):
        for tail, count in zip(row_tails or (), row_counts or (), strict=True):
            words[_row_head(row) + "".join(map(chr, tail or ()))] += count
    by_hash = {key % 2**64: count for key, count in zip(hashes, pair_counts, strict=True) if key}
    frequent = [word for word, count in words.items() if count >= _MIN_PAIR_COUNT]

    (data / _FOLDER).mkdir(parents=True, exist_ok=True)
    for name, rows in ("words", words.items()), ("bigrams", _recover_pairs(frequent, by_hash)):
        with gzip.open(data / _FOLDER / f"{name}.tsv.gz", "wt", encoding="utf-8") as file:
            file.writelines("\t".join(map(str, row)) + "\n" for row in rows)


def _row_head(row: int) -> str:
    """There is a row for each character of GB 2312, which its words leave out."""
    return bytes([0xA1 + row // 94, 0xA1 + row % 94]).decode("gb2312", "ignore")


def _recover_pairs(words: list[str], counts: dict[int, int]) -> Iterator[tuple[str, str, int]]:
    """The table keeps only a hash of `left@right`, so hash every pair and see which are there."""
    shift = np.uint64(40)
    is_plausible = np.zeros(1 << 24, bool)
    is_plausible[np.fromiter(counts, np.uint64) >> shift] = True
    lefts = np.array([_fnv(_FNV_BASIS, f"{word}@") for word in words], np.uint64)
    for right in words:
        hashes = _fnv(lefts, right)
        hits = np.flatnonzero(is_plausible[hashes >> shift])
        for left, key in zip(hits.tolist(), hashes[hits].tolist(), strict=True):
            if key in counts:
                yield words[left], right, counts[key]


def _fnv(state: Any, text: str) -> Any:
    """Continue one FNV-1a hash, or an array of them."""
    for byte in text.encode("utf-16-le"):
        state = (state ^ byte) * _FNV_PRIME & (2**64 - 1)
    return state


def _java_arrays(serialised: bytes) -> Iterator[Any]:
    """The objects of a Java serialisation stream that holds nothing but arrays."""
    stream = io.BytesIO(serialised[4:])
    handles: list[str | None] = []

    def unpack(layout: str) -> tuple[Any, ...]:
        return struct.unpack(f">{layout}", stream.read(struct.calcsize(f">{layout}")))

    def read() -> Any:
        match stream.read(1):
            case b"\x70":  # Null.
                return None
            case b"\x71":  # A class seen before.
                return handles[unpack("I")[0] - 0x7E0000]
            case b"\x72":  # A new class: its name, then 13 bytes that say nothing about an array.
                handles.append(stream.read(unpack("H")[0]).decode())
                stream.read(13)
                return handles[-1]
            case b"\x75":
                item_type = read()[1:]
                handles.append(None)
                (length,) = unpack("I")
                if item_type.startswith("["):
                    return [read() for _ in range(length)]
                return unpack(f"{length}{_STRUCT_CODES[item_type]}")
            case other:
                raise ValueError(f"expected a serialised array, found the marker {other!r}")

    while stream.tell() < len(serialised) - 4:
        yield read()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("jar", type=Path)
    parser.add_argument("--data", type=Path, required=True)
    extract(**vars(parser.parse_args()))

"""CoNLL-U, the format of Universal Dependencies."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from .._arguments import one_of
from .._files import ReadError, read_lines, replacing, source_name
from .tags import UNIVERSAL

if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator, Sequence

    from .._files import FilePath, Source

COLUMNS = ("upos", "xpos", "upos+feats")

_FIELDS = 10
_ID, _FORM, _UPOS, _XPOS, _FEATS = 0, 1, 3, 4, 5
# A word is numbered 3, a multiword token 3-4, and an empty node 3.1.
_ANY_ID = re.compile(r"[0-9]+([-.][0-9]+)?")


@dataclass(frozen=True)
class Sentence:
    """One sentence of a CoNLL-U file. `str()` gives it back in that format."""

    rows: list[list[str]]
    """The fields of each line. A comment has one."""
    source: Source
    line_numbers: list[int]

    @property
    def words(self) -> list[str]:
        """The syntactic words, which leave out multiword tokens and empty nodes."""
        return [row[_FORM] for row in self.rows if _is_word(row)]

    @property
    def text(self) -> str | None:
        """The raw sentence, if a `# text = ...` comment gives it."""
        matches = (re.fullmatch(r"#\s*text\s*=\s*(.*?)\s*", row[0]) for row in self.rows)
        return next((match[1] for match in matches if match), None)

    def tags(self, column: str = "upos") -> list[str]:
        """Each word's tag: "upos", "xpos", or "upos+feats" as in `NOUN|Number=Plur`."""
        one_of("column", column, COLUMNS)
        field, name = (_XPOS, "XPOS") if column == "xpos" else (_UPOS, "UPOS")
        tags = []
        for number, row in zip(self.line_numbers, self.rows, strict=True):
            if not _is_word(row):
                continue
            if row[field] == "_":
                raise ReadError(
                    source_name(self.source), number, f"{row[_FORM]!r} has no {name} tag"
                )
            has_features = column == "upos+feats" and row[_FEATS] != "_"
            tags.append(f"{row[field]}|{row[_FEATS]}" if has_features else row[field])
        return tags

    def with_tags(self, tags: Sequence[str], column: str = "upos") -> Sentence:
        """A copy with these tags in `column`, and everything else as it was."""
        one_of("column", column, COLUMNS)
        rows = [row.copy() for row in self.rows]
        words = [row for row in rows if _is_word(row)]
        if len(tags) != len(words):
            raise ValueError(f"tags: expected one for each of {len(words)} words, got {len(tags)}")
        for row, tag in zip(words, tags, strict=True):
            if not isinstance(tag, str):
                raise TypeError(f"tags: expected text (str) for {row[_FORM]!r}, got {tag!r}")
            if not re.fullmatch(r"[^\t\n\r]+", tag):
                raise ValueError(f"tags: {tag!r} is empty, or has a tab or a line end")
            if column == "upos+feats":
                row[_UPOS], _, features = tag.partition("|")
                row[_FEATS] = features or "_"
            else:
                row[_XPOS if column == "xpos" else _UPOS] = tag
        return replace(self, rows=rows)

    def __str__(self) -> str:
        return "".join("\t".join(row) + "\n" for row in self.rows) + "\n"


def read_conllu(source: Source, *, encoding: str | None = None) -> Iterator[Sentence]:
    """The sentences of a CoNLL-U file, one at a time. It may be gzipped, or already open."""
    return parse_conllu(read_lines(source, encoding), source)


def write_conllu(sentences: Iterable[Sentence], path: FilePath) -> None:
    """Write sentences as they come, gzipped if the name ends in .gz.

    The file is replaced only once all are written.
    """
    with replacing(path) as file:
        file.writelines(str(sentence).encode() for sentence in sentences)


def column_for(tags: Iterable[str]) -> str:
    """The column where tags such as these belong."""
    parts = [tag.partition("|") for tag in tags]
    # Most, not all: older treebanks have CONJ, and NLTK's universal tags have PRT too.
    if 2 * sum(bool(re.fullmatch(UNIVERSAL, upos)) for upos, _, _ in parts) <= len(parts):
        return "xpos"
    return "upos+feats" if any(features for _, _, features in parts) else "upos"


def is_conllu(lines: Iterable[str]) -> bool:
    """Whether the first line that is neither blank nor a comment marks a file as CoNLL-U."""
    line = next((line for line in lines if line.strip()[:1] not in ("", "#")), "")
    fields = line.split()
    numbered = len(fields) >= _FIELDS - 1 and _ANY_ID.fullmatch(fields[0]) is not None
    return (
        numbered
        and line.strip().count("\t") < _FIELDS
        and ("_" in fields or line.count("\t") == _FIELDS - 1)
    )


def parse_conllu(lines: Iterable[str], source: Source) -> Iterator[Sentence]:
    """The sentences in all the `lines` of `source`."""
    rows: list[list[str]] = []
    numbers: list[int] = []
    words = end = 0  # Comments after the `end` of a sentence belong to the next.
    for number, line in enumerate(lines, 1):
        if not (line := line.strip(" \t\ufeff")):
            continue
        row = [line] if line[0] == "#" else _fields(line, source, number)
        # The numbering marks sentences, so missing and extra blank lines do no harm.
        if words and (row[_ID] in ("1", "0.1") or row[_ID].startswith("1-")):
            yield Sentence(rows[:end], source, numbers[:end])
            rows, numbers, words = rows[end:], numbers[end:], 0
        if _is_word(row) and row[_ID] != str(words := words + 1):
            problem = f"expected word number {words}, got {row[_ID]}"
            raise ReadError(source_name(source), number, problem)
        rows.append(row)
        numbers.append(number)
        end = len(rows) if len(row) > 1 else end
    if words:
        yield Sentence(rows, source, numbers)


def _fields(line: str, source: Source, number: int) -> list[str]:
    fields = line.split("\t")
    if len(fields) != _FIELDS and len(spaced := line.split()) == _FIELDS:
        fields = spaced
    elif " " in line:
        fields = [field.strip(" ") for field in fields]
    if len(fields) != _FIELDS:
        problem = f"expected {_FIELDS} fields separated by tabs, found {len(fields)}"
    elif not _ANY_ID.fullmatch(fields[_ID]):
        problem = f"expected a word's number, or # before a comment, found {fields[_ID]!r}"
    elif not fields[_FORM]:
        problem = "the word is missing"
    else:
        return fields if all(fields) else [field or "_" for field in fields]
    raise ReadError(source_name(source), number, f"not CoNLL-U: {problem}")


def _is_word(row: list[str]) -> bool:
    return row[_ID].isdigit()

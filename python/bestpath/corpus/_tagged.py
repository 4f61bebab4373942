"""Tagged sentences, from CoNLL-U or plain text."""

from __future__ import annotations

import re
from itertools import chain
from typing import TYPE_CHECKING

from .._arguments import one_of
from .._files import line_error, read_lines
from ._conllu import COLUMNS, is_conllu, parse_conllu

if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

    from .._files import Source

_HEADER = re.compile("(word|token|form)s? (tag|pos|upos|xpos|label)s?", re.IGNORECASE)
# As a spreadsheet saves a field.
_QUOTED = re.compile('"([^"]|"")+"')


def read_tagged(
    source: Source, column: str = "upos", *, encoding: str | None = None
) -> Iterator[list[tuple[str, str]]]:
    """The sentences of a corpus as lists of (word, tag), one at a time.

    The file may be gzipped, or already open. Its first line of data shows which form it has:

    - CoNLL-U, where `column` chooses "upos", "xpos" or "upos+feats";
    - a sentence a line, as in `Dogs/NOUN bark/VERB`;
    - a word and its tag on each line, and a blank line after each sentence.
    """
    one_of("column", column, COLUMNS)
    first, lines = peek_data(read_lines(source, encoding))
    if is_conllu(first):
        for sentence in parse_conllu(lines, source):
            yield list(zip(sentence.words, sentence.tags(column), strict=True))
    else:
        yield from parse_tagged(first, lines, source)


def parse_tagged(
    first: str, lines: Iterable[str], source: Source
) -> Iterator[list[tuple[str, str]]]:
    """The sentences of plain tagged text whose first line of data is `first`."""
    if len(fields := _two_columns(first)) == 2 and "/" not in fields[1]:
        return _word_a_line(lines, source)
    return _sentence_a_line(lines, source)


def peek_data(lines: Iterator[str]) -> tuple[str, Iterator[str]]:
    """The first line that is not blank and has no # in front, and all the lines again."""
    seen = []
    for line in lines:
        seen.append(line)
        if line.strip() and not line.lstrip().startswith("#"):
            return line, chain(seen, lines)
    return "", iter(seen)


def _sentence_a_line(lines: Iterable[str], source: Source) -> Iterator[list[tuple[str, str]]]:
    for number, line in enumerate(lines, 1):
        tokens = line.split()
        if not tokens or (tokens[0].startswith("#") and "/" not in tokens[0]):
            continue
        sentence = []
        for token in tokens:
            word, _, tag = token.rpartition("/")
            if not (word and tag):
                raise line_error(source, number, f"expected word/TAG, found {token!r}")
            sentence.append((word, tag))
        yield _without_phrase_brackets(sentence) if "]" in line else sentence


def _without_phrase_brackets(sentence: list[tuple[str, str]]) -> list[tuple[str, str]]:
    """The People's Daily corpus marks names so: `[北京/ns 大学/n]nt`."""
    opened = None
    for position, (word, tag) in enumerate(sentence):
        if word.startswith("[") and word != "[":
            opened = position
        if opened is not None and "]" in tag[1:]:
            sentence[position] = word, tag.rpartition("]")[0]
            first_word, first_tag = sentence[opened]
            sentence[opened], opened = (first_word[1:], first_tag), None
    return sentence


def _word_a_line(lines: Iterable[str], source: Source) -> Iterator[list[tuple[str, str]]]:
    sentence: list[tuple[str, str]] = []
    first_line, tabbed = 0, False
    for number, line in enumerate(lines, 1):
        fields = _two_columns(line)
        if not fields and sentence:
            yield sentence
            sentence = []
        if not fields or _is_comment(line, fields):
            continue
        if len(fields) != 2:
            raise line_error(source, number, f"expected a word and a tag, found {line!r}")
        if not first_line:
            first_line, tabbed = number, "\t" in line.strip()
            if _HEADER.fullmatch(" ".join(fields)):
                continue
            if _HEADER.fullmatch(" ".join(reversed(fields))):
                raise line_error(source, number, "the word's column must come before the tag's")
        elif "\t" in line.strip() and not tabbed:
            problem = f"has no tab, unlike line {number}; if it is a title, put # before it"
            raise line_error(source, first_line, problem)
        sentence.append((fields[0], fields[1]))
    if sentence:
        yield sentence


def _is_comment(line: str, fields: list[str]) -> bool:
    """`# my corpus` and `# corpus` are comments; `# SYM` is the word # with its tag."""
    is_tagged = len(fields) == 2 and ("\t" in line.strip() or fields[1] == fields[1].upper())
    return line.startswith("#") and not is_tagged


def _two_columns(line: str) -> list[str]:
    """Only tabs separate the fields of a line that has them, so a word may hold spaces."""
    if "\t" not in line.strip():
        return line.split()
    fields = filter(None, map(str.strip, line.split("\t")))
    return [f[1:-1].replace('""', '"') if _QUOTED.fullmatch(f) else f for f in fields]

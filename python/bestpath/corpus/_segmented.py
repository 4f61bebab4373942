"""Sentences that are already cut into words."""

from __future__ import annotations

from itertools import chain, islice, pairwise
from typing import TYPE_CHECKING

from .._files import read_lines, source_name
from ._conllu import is_conllu, parse_conllu
from ._tagged import parse_tagged, peek_data

if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

    from .._files import Source

_SAMPLE_LINES = 200
_PLACES_IN_WORD = frozenset("BMIESbmies")

# Lines without a space that are longer than this on average are sentences, not words.
_LONGEST_USUAL_WORD = 7


def read_segmented(source: Source, *, encoding: str | None = None) -> Iterator[list[str]]:
    """The sentences of a corpus as lists of words, one at a time.

    The file may be gzipped, or already open. Its first lines show which form it has:

    - a sentence a line, with spaces, tabs, / or | between the words;
    - CoNLL-U, or tagged text as `read_tagged` takes it, whose tags are ignored;
    - a character and its place in the word (B, M or I, E, S) on each line.
    """
    first, lines = peek_data(read_lines(source, encoding))
    head = list(islice(lines, _SAMPLE_LINES))
    rows = [line.split() for line in head if line.strip() and not line.startswith("#")]
    lines = chain(head, lines)
    if is_conllu(first):
        yield from (sentence.words for sentence in parse_conllu(lines, source))
    elif _is_tagged(rows):
        by_character = all(len(row[0]) == 1 and row[-1] in _PLACES_IN_WORD for row in rows)
        for sentence in parse_tagged(lines, source):
            yield _join_characters(sentence) if by_character else [word for word, _ in sentence]
    elif separator := _other_separator(rows):
        yield from filter(None, (line.replace(separator, " ").split() for line in lines))
    elif _is_unsegmented(rows):
        raise ValueError(
            f"{source_name(source)}: expected spaces between the words, as in 今天 下雨"
        )
    else:
        yield from filter(None, map(str.split, lines))


def _is_tagged(rows: list[list[str]]) -> bool:
    def is_tag(field: str) -> bool:
        return field.isascii() and field[:1].isalpha()

    tokens = [token.rpartition("/") for row in rows for token in row]
    has_slashes = bool(rows) and all(word and tag.isascii() for word, _, tag in tokens)
    has_tag_column = all(len(row) == 2 and is_tag(row[1]) for row in rows)
    return has_slashes or (has_tag_column and sum(not row[0].isascii() for row in rows) > 1)


def _other_separator(rows: list[list[str]]) -> str | None:
    """A mark that stands between all the words, with or without spaces around it."""
    for mark in "/|":
        marked = [row for row in rows if any(mark in token for token in row)]
        always_between = all(mark in left + right for row in rows for left, right in pairwise(row))
        if always_between and 2 * len(marked) > len(rows):
            return mark
    return None


def _is_unsegmented(rows: list[list[str]]) -> bool:
    unspaced = [row[0] for row in rows if len(row) == 1]
    is_usual = len(unspaced) > 0.8 * len(rows)
    return is_usual and sum(map(len, unspaced)) > _LONGEST_USUAL_WORD * len(unspaced)


def _join_characters(characters: Iterable[tuple[str, str]]) -> list[str]:
    words: list[str] = []
    for character, place in characters:
        if place in "BSbs" or not words:
            words.append(character)
        else:
            words[-1] += character
    return words

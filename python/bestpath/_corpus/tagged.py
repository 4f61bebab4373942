"""Tagged sentences."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import TYPE_CHECKING

from .._reader import Choice, Item, LeftOut, Reading, most, read
from .conllu import COLUMNS, is_conllu, parse_conllu
from .lines import Corpus, Tokens
from .table import conll, csv
from .tags import is_known

if TYPE_CHECKING:
    from .._files import Source

TAGGED_FORMATS = ("conllu", "word/tag", "conll", "tsv", "csv")

_PINYIN = re.compile(r"(?<=.)\{[a-z\d]+\}$")  # As in People's Daily's `地{de5}/u`.


class Sentences(Iterator[list[Item]]):
    """An iterator that reads a file's sentences one at a time, and knows its `format`."""

    __module__ = "bestpath.corpus"

    def __init__(self, tokens: Iterable[Item | None], reading: Reading) -> None:
        self._sentences = (list(group) for filled, group in groupby(tokens, bool) if filled)
        self._reading, self.format = reading, reading.format

    @property
    def left_out(self) -> list[LeftOut]:
        """What was left out of the file so far, which always includes any title."""
        return list(self._reading.left_out.values())

    def __next__(self) -> list[Item]:
        return next(self._sentences)  # type: ignore[arg-type]


def read_tagged(
    source: "Source",
    column: Choice = None,
    *,
    format: str | None = None,
    encoding: str | None = None,
) -> Sentences[tuple[str, str]]:
    """The sentences of a corpus as lists of (word, tag), one at a time.

    Args:
        source: a path or an open file, gzipped or not.
        column: which tags: CoNLL-U's "upos" (the default), "xpos" or "upos+feats", or a table's
            column by name or by number, counted from 1 (by default, its first column of tags).
        format: one of `TAGGED_FORMATS`; by default, the one that fits.
    """
    file = Corpus(source, encoding, "corpus.read_tagged", column)
    tiers = SPECIFIC, {"conll": conll}, {"tsv": conll}
    expected = "word/TAG, or a word and its tag on each line"
    return Sentences(*read(file, format, *tiers, expected=expected))


def _conllu(reading: Corpus) -> Tokens:
    reading.claim(is_conllu(reading.head) or not reading.head)
    column = str(reading.column).lower()
    name = {"none": "upos", "4": "upos", "5": "xpos"}.get(column, column)
    if name not in COLUMNS:
        raise reading.error(f"CoNLL-U has no tags in {column!r}; choose some", 0, column="xpos")

    def tokens() -> Tokens:
        for one in parse_conllu(reading.unread, reading.name):
            tags = one.tags(name) if reading.wants_tags else ["_"] * len(one.rows)
            yield from [*zip(one.words, tags, strict=False), None]

    return tokens()


def _marked(reading: Corpus) -> Tokens:
    """A sentence a line, as in `Dogs/NOUN bark/VERB`; `_`, `#` or `|` may stand for the slash."""
    sample = [token for line in reading.head for token in line.split() if token.strip("[]=")]
    lines = len(reading.head)
    mark = max("/_#|", key=lambda mark: sum(mark in token[1:-1] for token in sample))
    reading.claim(most(mark in token[1:] for token in sample))
    if not reading.wants_tags:  # As `今天/t` and `今天/时间 下雨/动词`, not `今天/下雨/OK`.
        tags = [token[1:].partition(mark)[2].split("]")[0] for token in sample]
        are_single = len(sample) > lines and most(tag and mark not in tag for tag in tags)
        reading.claim(are_single or most(map(is_known, tags)))
    elif reading.column not in (None, *COLUMNS):
        raise reading.error(f"word{mark}TAG text has no column {reading.column!r}", 0)
    is_listed = len(sample) == lines and reading.groups > 1  # A word a line.

    def tokens() -> Tokens:
        for line in reading.text(lambda line: mark not in line.split()[0][1:]):
            for token in (row := _without_brackets(line, mark) if "]" in line else line.split()):
                word, _, tag = token.rpartition(mark)
                if not (word and tag):
                    advice = "; start a title with '# '" * (mark not in line)
                    raise reading.error(f"expected word{mark}TAG, found {token!r}{advice}")
                yield _PINYIN.sub("", word) if "{" in word else word, tag
            if not is_listed or len(row) != 1:
                yield None

    return tokens()


def _without_brackets(line: str, mark: str) -> list[str]:
    """People's Daily marks names as `[北京/ns 大学/n]nt`, or with `]/nt`, and nests them."""
    tokens, opened, joint = line.split(), [], re.escape(mark)
    for at, token in enumerate(tokens):
        if brackets := re.match(rf"\[+(?=[^{joint}].*{joint})", token):
            opened += [at] * brackets.end()
        while opened and (closed := re.fullmatch(rf"(.+{joint}\w.*)\]{joint}?\w*", tokens[at])):
            tokens[at], first = closed[1], opened.pop()
            tokens[first] = tokens[first][1:]
    return tokens


SPECIFIC = {"conllu": _conllu, "word/tag": _marked, "csv": csv}

"""Dictionary files, and those of their formats that are no tables."""

import re
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

from .._reader import LeftOut, most, read
from .dictionary_table import table
from .entries import Entry, Parser, is_comment, is_field
from .tags import CHINESE, HAN, headings, is_known

if TYPE_CHECKING:
    from .._files import Source

DICTIONARY_FORMATS = ("jieba", "hanlp", "word/tag", "rime", "words", "csv", "tsv")

# Forms in which other programs' fields would become part of a word.
_OTHER_FORMS = {
    "looks like JSON": r'^[\[{ ]*".*"([:,\]]|$)',
    "looks like several words": rf"({HAN}{{2}}[,，、;；| ]+\S*?){{2}}{HAN}",
    "has a number before the word": r"^\d+([.、)] ?| )[^\W\d]",
    "has a spelling before the word": rf"^[a-z'|]+\d? {HAN}",
    "seems to have a tag that follows no count, or a spelling": rf"{HAN} +(?![A-Z][a-z])\S",
    "has an unknown separator before a field": rf"{HAN}[:：=/|,;#@_(\[<]+ ?[a-zA-Z\d.]|\D:\d+$",
}


class Entries(list[Entry]):
    """A list of (word, count, tag), with the file's `format` and what was `left_out` of it."""

    __module__ = "bestpath.corpus"
    format: str
    left_out: list[LeftOut]


def read_dictionary(
    source: "Source",
    *,
    format: str | None = None,
    column: str | int | None = None,
    encoding: str | None = None,
    like_jieba: bool = False,
) -> Entries:
    """The (word, count, tag) of each row, in order, with `None` for what a row does not give.

    Args:
        source: a path or an open file, gzipped or not.
        format: one of `DICTIONARY_FORMATS`; by default, the one that fits.
        column: the name or number of a table's column of words.
        like_jieba: follow jieba where it differs: any last field of lower-case letters is a tag,
            `Python 3.7` is one word, and lines with spaces may stand among lines with tabs.
    """
    file = Parser(source, encoding, "corpus.read_dictionary", column)
    file.like_jieba = like_jieba
    specific = {"tsv": table, "csv": table, "hanlp": _hanlp, "word/tag": _slashed}
    tiers = {"rime": _rime}, specific, {"jieba": _jieba}, {"words": _words}
    found, reading = read(file, format, *tiers)
    entries = Entries(found)
    entries.format, entries.left_out = reading.format, list(reading.left_out.values())
    return entries


def _by_line(reading: Parser, parse: Callable[[str], Entry]) -> list[Entry]:
    """The entries under any header. In a plain list, `word count` is a word like any other."""
    head, lines = reading.ahead(filter(str.strip, reading.lines(is_comment)))
    if any(is_field(field) for _, line in head[:20] for field in line.split()[1:]):
        reading.take_header(
            head,
            lambda line: (found := headings(line.split())).get("word") == 0 and len(found) > 1,
            lambda line: (line.isalpha() or is_field(line.split()[-1])) + (len(line) <= 4),
        )
    return reading.entries(parse, lines)


def _words(reading: Parser) -> list[Entry]:
    lines = (line.strip() for reading.line, line in enumerate(reading.unread, 1))
    return reading.entries(reading.entry, filter(None, lines))


def _rime(reading: Parser) -> list[Entry]:
    """Under a YAML header, a word with its keys and its weight, between tabs and in any order."""
    reading.claim(reading.head[:1] == ["---"] and "..." in reading.head)
    head, lines = reading.ahead(filter(str.strip, reading.lines(bool)))
    reading.take_title(head, next((at for at, row in enumerate(head, 1) if row[1] == "..."), 0))

    def parse(line: str) -> Entry:
        cells = line.strip().split("\t")
        word = cells.pop(next((at for at, cell in enumerate(cells) if not cell.isascii()), 0))
        if len(counts := [cell for cell in cells if cell.isdecimal()][-1:]) < len(cells):
            reading.leave_column("the keys, or a share of them", "code")
        return reading.entry(word, *counts)

    return reading.entries(parse, lines)


def _slashed(reading: Parser) -> list[Entry]:
    """`云杉/nz`. With no tag after its slash, as in `TCP/IP`, a line is a word."""

    def split(line: str) -> tuple[str, str]:
        word, _, tag = line.strip().rpartition("/")
        is_label = tag.isascii() and tag.isidentifier() and not word.isascii()
        is_tag = is_label or (is_known(tag) and (word[2:] or tag[1:]))
        return (word.rstrip(), tag) if is_tag else (line.strip(), "")

    def parse(line: str) -> Entry:
        word, tag = split(line)
        if not word.isalpha() and re.search(rf"{HAN}(/|\s+\d+$)|\t", word):
            raise reading.error(f"expected one word/tag, found {line!r}")
        return reading.entry(word, tag)

    pairs = list(map(split, reading.head))
    has_some = 10 * sum(tag in CHINESE and not word.isascii() for word, tag in pairs) > len(pairs)
    reading.claim(has_some or most(tag for _, tag in pairs))
    return _by_line(reading, parse)


def _hanlp(reading: Parser) -> list[Entry]:
    """`word tag count tag count ...`"""
    has_pairs = re.compile(r"\s*\S+(\s+(?![A-Z][a-z])[A-Za-z]\w*\s+\d+)+\s*").fullmatch

    def parse(line: str) -> Entry:
        return reading.entry(*line.split()) if has_pairs(line) else reading.spaced(line)

    # Between Latin words, as in `machine learning 5`, only a known tag is evidence.
    rows = [(line, line.split()) for line in reading.head]
    tagged = [(line, row[1]) for line, row in rows if len(row) > 1 + (row[-1] in CHINESE)]
    signs = (has_pairs(line) and (_is_tag(tag) or not line.isascii()) for line, tag in tagged)
    reading.claim(most(signs) and not any("\t" in line for line, _ in tagged))
    return _by_line(reading, parse)


def _is_tag(field: str) -> bool:
    return field in CHINESE or (len(field) > 1 and is_known(field))  # Unlike `Vitamin B 12`.


def _jieba(reading: Parser) -> Iterator[Entry]:
    """`word [count] [tag]`. Nearly any line is that, so it looks out for other forms."""
    entries = _by_line(reading, reading.spaced)
    is_other = re.compile("|".join(_OTHER_FORMS.values())).search
    doubtful = [(line, entry) for line, entry in reading.unusual if is_other(entry[0])]
    if doubtful and 2 * len(doubtful) <= len(entries) - 2 * (entries[0][0] in "{["):
        is_labelled = re.compile(rf"{HAN} +[a-z]\w*( |$)", re.ASCII).search
        labelled = [(line, one) for line, one in doubtful if is_labelled(one[0]) and not one[2]]
        doubtful = labelled if labelled and most(tag for _, _, tag in entries) else []
    for line, (word, _, _) in () if reading.declared or reading.like_jieba else doubtful:
        problem = next(name for name, form in _OTHER_FORMS.items() if re.search(form, word))
        advice = "make it `word [count] [tag]`, or if it is one word, name the format"
        format = "jieba" if any(count for _, count, _ in entries) else "words"
        raise reading.error(f"{word!r} {problem}; {advice}", line, format=format)
    yield from entries

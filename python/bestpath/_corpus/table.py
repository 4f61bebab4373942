"""Corpora with a word on each line: CoNLL's columns, and tables with or without a header."""

import re
from collections.abc import Iterator
from itertools import groupby, pairwise
from operator import eq, itemgetter
from statistics import multimode

from .._reader import HEADER, Row, between_tabs, filled_width, most, separator
from .conllu import COLUMNS, is_conllu
from .lines import MARK_UP_LINE, Corpus, Tokens
from .tags import PLACE, headings, is_known


def conll(reading: Corpus) -> Tokens:
    """Columns between tabs or, on a line without any, spaces."""
    reading.claim(not is_conllu(reading.head))
    lines = reading.text(_is_comment, MARK_UP_LINE)
    rows = (between_tabs(line) if "\t" in line.strip() else line.split() for line in lines)
    return _tokens(reading, rows, typed=True)


def csv(reading: Corpus) -> Tokens:
    """Columns between commas or semicolons, unlike the commas of `1,000 NUM` and `a/X ,/,`."""
    lines = [line for line in reading.head if not re.match("[,; ]*$|[,;] ", line)]
    is_bare = re.compile(r" ?[^\s/]+ *").fullmatch
    mark = separator(lines, ";,", lambda row: any(map(is_bare, row[1:])))
    reading.claim(mark and not separator(lines, "\t"))
    rows = reading.word_rows(reading.text(_is_comment, MARK_UP_LINE), mark or ",")
    return _tokens(reading, rows, typed=False)


def _is_comment(line: str) -> bool:
    """`# my corpus` and `#corpus` are comments; `# SYM`, `# # O` and `#topic n` are tagged."""
    first, *others = re.split(r"[\s,;]+", line.strip())
    if first != "#":
        return not others or (line.count(" ") > 1 and not is_known(others[-1]))
    return line.lstrip()[1:2] in " " and not (others and most(map(_is_label, others)))


def _is_label(cell: str) -> bool:
    return is_known(cell) or bool(re.fullmatch(r"[A-Z][-\w]{0,3}|[!-/:-`]+", cell) and cell != "=")


def _tokens(reading: Corpus, rows: Iterator[list[str]], typed: bool) -> Tokens:
    """The sentences end at empty rows, unless a header names their column, and by their numbers."""

    def is_header(cells: list[str]) -> bool:
        found = headings(cells)
        # Between spaces, "words" and "tags" may just be part of a title or a sentence.
        is_prose = typed and len(cells) > 2 * len(found) and "\t" not in "".join(reading.head)
        has_more = "tag" in found or column in cells or ("sentence" in found and not wants_tags)
        return "word" in found and has_more and not is_prose

    column, wants_tags = reading.column, reading.wants_tags
    head, rows = reading.ahead(rows)
    names = reading.take_header(head, is_header, lambda cells: any(map(is_known, cells[1:]))) or []
    named = headings(names)
    if names:
        width, word = len(names), named["word"]
        tag = named.get("tag", word) if wants_tags else [*_places(head, word), word][0]
        if most(re.match(r"\[[\"']", row[word]) for _, row in head if row[word:]):
            raise reading.error("a cell holds a list; expected a word in each row", head[0][0])
    else:
        if typed:  # Typed columns have as many tabs as it takes to align them.
            head, rows = reading.ahead(list(filter(None, cells)) for cells in rows)
        width, word, tag = _bare_layout(reading, head)
    labels, by, restart = names or [""] * width, named.get("sentence"), None
    numbers = [cells[0] for _, cells in head if cells and cells[0].isdecimal()]
    if word and numbers and by is None:  # They are those of the sentences, or start again in each.
        is_shared = most(map(eq, numbers, numbers[1:]))
        by, restart = (0, None) if is_shared else (None, min(numbers, key=float))
    document = named.get("document", by or 0)
    if column not in (None, *COLUMNS) or column in [name.lower() for name in names]:
        tag = reading.find_column(labels, column or 0)
    if len(head) > 3 and most(a[word:][:1] == b[word:][:1] for (_, a), (_, b) in pairwise(head)):
        raise reading.error("the words seem to be in another column; name the columns word and tag")
    for at in set(range(width)) - {word, tag if wants_tags else word, by}:
        reading.leave_column("neither the words nor the chosen tags", labels[at] or str(at + 1))

    def tokens() -> Tokens:
        key = itemgetter(document, by or 0)
        name, least = ("", ""), max(word, tag, by or 0, document, 0 if names else width - 1) + 1
        for cells in rows:
            # In two columns, `,,,` is no empty row but an unquoted comma with the Penn tag for one.
            if not any(cells) and (len(cells), width, typed) != (4, 2, False):
                yield from [None] * ("sentence" not in named)
                continue
            if cells == names:  # Files that were joined repeat their header.
                reading.leave(HEADER, reading.line, cells)
                yield None
                continue
            if len(cells) < least or any(cells[width:]) or not (cells[word] and cells[tag]):
                problem = f"expected a word and a tag in {width} columns, found {' '.join(cells)!r}"
                raise reading.error(f"{problem}; start a title with '# ', or add a header")
            if cells[0] == restart or (by is not None and cells[by] and key(cells) != name):
                name = key(cells)
                yield None
            yield cells[word], cells[tag]

    return tokens()


def _bare_layout(reading: Corpus, head: list[Row]) -> tuple[int, int, int]:
    """The width, and the places of the word, which is first or after its number, and its tag."""
    filled = [cells for _, cells in head if any(cells)]
    width = max(2, min(multimode(map(filled_width, filled)), default=2))
    rows = [cells for cells in filled if filled_width(cells) == width]
    reading.claim(2 * len(rows) >= len(filled))
    columns = [[row[at] for row in rows] for at in range(width)]
    steps = pairwise([0, *map(float, columns[0])] if all(map(str.isdecimal, columns[0])) else ())
    is_numbered = most(b - a in (0, 1) or b <= 1 for a, b in steps)
    word = int(width > 2 and is_numbered)
    # A column that mostly repeats the words has their lemmas, and CoNLL leaves `_` in an empty one.
    unused = {at for at in range(width) if most(_is_lemma(row[at], row[word]) for row in rows)}
    tags = [at for at in range(word + 1, width) if at not in unused] or [word + 1]
    repeating = [at for at in tags if 2 * len(set(columns[at])) <= len(rows)]
    first = columns[tags[0]]

    if not reading.wants_tags:  # Lines of a few words are just as wide, so it takes evidence.
        is_closed = any(sum(map(is_known, columns[at])) >= 0.8 * len(filled) > 1 for at in tags)
        is_coded = "".join(first).isascii() and not most(map(str.isascii, columns[word]))
        groups = sum(is_filled for is_filled, _ in groupby(any(cells) for _, cells in head))
        is_grouped = 1 < groups < len(filled) and len(rows) >= 0.9 * len(filled)
        signs = is_coded + is_numbered + bool(repeating)
        reading.claim(is_closed or is_grouped or signs > 1)
        has_repeats = is_numbered or repeating or len(set(first)) < sum(map(str.isupper, first))
        if not (is_closed or (is_grouped and signs and has_repeats) or reading.declared):
            problem = "the lines fit spaces, as short sentences, and conll, as tagged words"
            raise reading.error(f"{problem}; choose one", format="spaces")
        word = max(word, is_numbered and is_grouped)
        return width, word, (_places(head, word) or tags)[0]
    if reading.column in (None, *COLUMNS):
        reading.claim(width == 2 or tags[0] in repeating or most(map(_is_label, first)))
        tabs = ["\t" in line.strip() for line in reading.head]
        if tabs[:1] == [False] and most(tabs[1:]):
            raise reading.error("it has no tab, unlike the other lines; start a title with '# '")
        if most(" " in tag for tag in first):
            raise reading.error("the tags have spaces; expected one word and one tag a line")
        if len(set(first)) > 2 * len(set(columns[word])) + 20:
            raise reading.error("the tags seem to come first; name the columns tag and word")
        if "tag" in headings(first[:1]):  # Penn's POS never starts a sentence.
            raise reading.error(f"if {columns[word][0]!r} heads the words, rename it word")
    return width, word, tags[0]


def _is_lemma(cell: str, word: str) -> bool:
    is_like = cell == word or (cell.islower() and len(cell) > 2 and word.lower()[:2] == cell[:2])
    return cell == "_" or (is_like and not is_known(cell))


def _places(head: list[Row], word: int) -> list[int]:
    """The columns that could give characters' places in their words, last first."""
    rows = [cells for _, cells in head if any(cells[word + 1 :])]
    columns = list(enumerate(zip(*rows, strict=False)))[:word:-1]
    return [at for at, cells in columns if most(c == "O" or PLACE.fullmatch(c) for c in cells)]

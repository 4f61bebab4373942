"""Makes a dictionary's entries from lines and cells, by the rules that all its formats share."""

import re
from collections.abc import Callable, Iterable
from itertools import pairwise
from unicodedata import normalize

from .._numbers import plain_number
from .._reader import TOTAL, Item, Reading, between_tabs
from .tags import CHINESE

Entry = tuple[str, float | None, str | None]

MAX_WORD_LENGTH = 256


def count_of(field: str) -> float | None:
    """Reads `50`, `0.018`, `1e3`, `1,200`, `0,5` and `５０`, but not `nan` or `5K`."""
    if not field[-1:].isdecimal():
        return None
    if field.replace(".", "", 1).isdecimal():
        return float(field)
    field = normalize("NFKC", field)
    return value if (value := plain_number(field, ".")) is not None else plain_number(field, ",")


def is_count(field: str) -> bool:
    return count_of(field) is not None


def is_field(field: str) -> bool:
    return field in CHINESE or is_count(field)


def is_comment(line: str) -> bool:
    """`#` can start a word, or be one, so a comment has a space after it and then no count."""
    fields = line.split()
    first = next((field for field in fields[1:] if field not in CHINESE), "")
    return line.lstrip().startswith("# ") and len(fields) > 1 and not is_count(first)


class Parser(Reading):
    """A reading of a dictionary."""

    like_jieba = False

    def entries(self, parse: Callable[[Item], Entry], rows: Iterable[Item]) -> list[Entry]:
        """Leaves out a spreadsheet's sum, and refuses counts whose points may group thousands."""
        self._fractions: list[tuple[int, str]] = []
        self.unusual: list[tuple[int, Entry]] = []  # Spaced lines that took a closer look.
        entries, last = [], 0
        for entry in map(parse, rows):
            entries.append(entry)
            last = self.line
        if self.like_jieba or len(entries) < 2:
            return entries
        word, total, _ = entries[-1]
        is_total = len(entries) > 2 and TOTAL.fullmatch(word)
        if is_total and total and abs(sum(entry[1] or 0 for entry in entries) / total - 2) < 1e-6:
            self.leave("the total of the counts", last, entries.pop()[0])
        grouped = re.compile(r"[1-9]\d{0,2}\.\d{3}").fullmatch
        are_grouped = self._fractions and all(grouped(field) for _, field in self._fractions)
        if are_grouped and any(count and count.is_integer() for _, count, _ in entries):
            line, field = self._fractions[0]
            advice = f"write {field.replace('.', '')} or {field}0"
            raise self.error(f"the count {field} is ambiguous; {advice}", line)
        return entries

    def entry(self, word: str, first: str = "", second: str = "", *others: str) -> Entry:
        """A count and a tag are told apart by their spelling, so they may come in either order."""
        if not others and word.isalpha() and len(word) + len(first + second) < MAX_WORD_LENGTH:
            digits, known = (second, first) if first in CHINESE else (first, second)
            if (digits.isdecimal() or not digits) and (known in CHINESE or not known):
                return word, float(digits) if digits else None, known or None
        fields = list(filter(None, (first, second, *others)))
        counts = list(filter(is_count, fields))
        tags = [field for field in fields if field not in counts]
        count, tag = count_of(counts[0]) if counts else None, tags[0] if tags else None
        is_paired = len(tags) > 1 and tags == fields[::2] and len(tags) == len(counts)
        if is_paired:  # HanLP's counts add up, and the commonest tag is the word's.
            values = [count_of(field) or 0 for field in counts]
            count, tag = sum(values), tags[values.index(max(values))]
        if count and count % 1:
            self._fractions.append((self.line, counts[0]))

        if not word:
            problem = "there is no word in the column of words"
        elif self.format == "tsv" and re.fullmatch(r'"\w[^"]*', word) and (tags or not counts):
            problem = f"the quote in {word!r} is not closed"
        elif len(tags) > 1 and not counts:
            problem = f"expected a count, found {tag!r}"
        elif max(len(counts), len(tags)) > 1 and not is_paired:
            problem = "too many fields; a header such as word,count can name those to use"
        elif tag and not tag[0].isalpha():
            problem = f"{tag!r} is neither a count nor a tag"
        elif count and not 0 < count < float("inf"):
            problem = f"the count of {word!r} is {'negative' if count < 0 else 'too large'}"
        elif len(word) > MAX_WORD_LENGTH:
            problem = f"a word has at most {MAX_WORD_LENGTH} characters; expected one word a line"
        else:  # Text pasted from the web has zero-width spaces.
            is_chinese = tag and tag.lower() in CHINESE and tag not in ("NN", "CC")  # Penn's too.
            tag = tag.lower() if tag and is_chinese else tag
            return word.strip("\u200b") or word, count, tag
        raise self.error(problem)

    def spaced(self, line: str) -> Entry:
        """Takes a count and a tag, in either order, off the end. The rest is the word."""
        if len(line) < MAX_WORD_LENGTH and "\t" not in line:  # The commonest lines need no checks.
            match line.split():
                case [word, count, tag] if count.isdecimal() and tag in CHINESE and word.isalpha():
                    return word, float(count), tag
                case [word, count] if count.isdecimal() and word.isalpha():
                    return word, float(count), None
                case [word] if word.isalpha():
                    return word, None, None
        if "\t" in line.lstrip():
            return self.entry(*between_tabs(line.lstrip()))
        word, count, tag = line.strip(), "", ""
        while len(parts := word.rsplit(None, 1)) == 2:
            rest, field = parts
            is_version = self.like_jieba and rest.isascii() and "." in field
            if is_count(field) and not (count or is_version):
                word, count = rest, field
            elif not (is_count(field) or tag) and self._is_tag(rest, field, is_last=not count):
                word, tag = rest, field
            else:
                break
        # As in `河口 n v` and `river 5 n extra`, unlike `iPhone 15 Pro Max`.
        first, *parts = word.split() or [""]
        has_pair = any(map(is_count, parts)) and any(map(all, pairwise(map(is_field, parts))))
        if has_pair or (parts and parts[0] in CHINESE and not first.isascii()):
            advice = "expected `word [count] [tag]`, or tabs between the fields"
            raise self.error(f"too many fields in {line!r}; {advice}")
        self.unusual.append((self.line, entry := self.entry(word, count, tag)))
        return entry

    def _is_tag(self, rest: str, field: str, is_last: bool) -> bool:
        """As in `灯塔 N` and `云杉 50 brand`, unlike `Vitamin C` and `iPhone 15 Pro`."""
        if field.lower() in CHINESE and (not field.isupper() or not rest[-1].isascii()):
            return True
        *word, before = rest.rsplit(None, 1)
        if word and is_count(before):
            return is_last and not (word[0].isascii() and re.match("[A-Z][a-z]", field))
        return is_last and self.like_jieba and bool(re.fullmatch("[a-z]+", field))

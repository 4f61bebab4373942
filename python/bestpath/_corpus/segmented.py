"""Sentences that are already cut into words."""

import re
from collections.abc import Iterator
from itertools import chain, pairwise
from typing import TYPE_CHECKING

from .._reader import most, read
from .lines import Corpus, Tokens
from .table import conll
from .tagged import SPECIFIC, TAGGED_FORMATS, Sentences
from .tags import HAN, PLACE

if TYPE_CHECKING:
    from .._files import Source

SEGMENTED_FORMATS = ("spaces", "separated", "words", *TAGGED_FORMATS, "bmes")

Words = Iterator[str | None]  # `None` or an empty word stands between sentences.

_TAGGED = {**SPECIFIC, "conll": conll}
_PLACES = "B, M, E or S for each character"
# A quote, a separator or a tag clings to a word, a bracket to a tree's label, or one tab parts the
# sentence from its number or its labels.
_OTHER_FORM = re.compile(
    rf"""["',;:/|-]{HAN}|{HAN}[(\\][A-Za-z]|^{{"|^\( ?\(?[A-Z]+ |^(?=.* )[^\t]+\t[^\t]+$"""
)


def read_segmented(
    source: "Source", *, format: str | None = None, encoding: str | None = None
) -> Sentences[str]:
    """The sentences of a corpus as lists of words, one at a time. Any tags are ignored.

    Args:
        source: a path or an open file, gzipped or not.
        format: one of `SEGMENTED_FORMATS`; by default, the one that fits.
    """
    file = Corpus(source, encoding, "corpus.read_segmented")
    file.wants_tags = False
    general = {"separated": _separated}, {"words": _word_a_line}, {"spaces": _spaces}
    named = {"tsv": _untagged, "bmes": _bmes}
    return Sentences(*read(file, format, dict.fromkeys(_TAGGED, _untagged), *general, named))


def _bmes(reading: Corpus) -> Words:
    tokens, inner = read(reading, None, _TAGGED, {}, expected=_PLACES)
    reading.left_out = inner.left_out
    return _joined(inner, iter(tokens))


def _untagged(reading: Corpus) -> Words:
    """The words, which are put together if they are characters whose tags give their places."""
    head, tokens = reading.ahead(_TAGGED.get(reading.format, conll)(reading))
    pairs = [pair for _, pair in head if pair]
    tags = [tag for word, tag in pairs if len(word) == 1 or tag in ("B", "M", "E", "S")]
    places = [tag for tag in tags if tag == "O" or PLACE.fullmatch(tag)]
    if len(places) > 0.8 * len(pairs):
        return _joined(reading, tokens)
    return (pair[0] if pair else None for pair in tokens)


def _joined(reading: Corpus, tokens: Tokens) -> Words:
    word = ""
    for pair in chain(tokens, [None]):
        character, tag = pair or ("", "S")
        if not PLACE.fullmatch(tag):
            cause = ", which marks characters outside names and shows no words" * (tag == "O")
            raise reading.error(f"expected {_PLACES}, found {tag!r}{cause}")
        if word and tag[0] in "BSbs" and not tag[1:2].isdigit():
            yield word
            word = ""
        word += character
        if tag[0] in "ESes":
            yield word
            word = ""


def _lines(reading: Corpus) -> Iterator[str]:
    """Only lines at the top can be comments: lower down, `#` may start a sentence."""
    first = reading.line
    return reading.text(lambda line: reading.line < first and re.fullmatch("# [^#]*", line))


def _are_short(words: list[str]) -> bool:
    """The words of a Chinese corpus average under three characters, and its clauses over."""
    return sum(map(len, words)) <= 3 * len(words)


def _separated(reading: Corpus) -> Words:
    """A mark stands between all the words, with or without spaces around it."""
    gaps = [a[-1] + b[0] for line in reading.head for a, b in pairwise(line.split())]
    text = " ".join(reading.head)
    marks = "/|," if _are_short(text.replace(",", " ").split()) and text[:1] != "[" else "/|"
    between = [mark for mark in marks if sum(mark in gap for gap in gaps) >= 0.8 * len(gaps)]
    reading.claim(found := [m for m in between if most(m in line for line in reading.head)])
    mark = [*found, "/"][0]
    return chain.from_iterable([*line.replace(mark, " ").split(), None] for line in _lines(reading))


def _word_a_line(reading: Corpus) -> Words:
    words = " ".join(reading.head).split()
    are_words = _are_short(words) or not re.search(HAN, "".join(words))
    reading.claim(1 < reading.groups < len(words) == len(reading.head) and are_words)
    return map(str.strip, _lines(reading))


def _spaces(reading: Corpus) -> Words:
    lines = [line.strip() for line in reading.head]
    is_spaced = any(len(line.split()) > 1 for line in lines)
    is_other = is_spaced and most(map(_OTHER_FORM.search, lines))
    # Raw text has spaces too, around its Latin words, but its clauses are longer than words.
    is_raw = sum(len(run) - 4 for run in re.findall(f"{HAN}+", " ".join(lines))) > 20
    if lines and (is_other or is_raw or not is_spaced) and not reading.declared:
        cause = "the words come with tags, quotes or columns; " * is_other
        problem = "expected spaces between the words, as in 今天 下雨; to insist, name the format"
        raise reading.error(cause + problem, format="spaces")
    return chain.from_iterable([*line.split(), None] for line in _lines(reading))

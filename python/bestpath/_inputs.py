"""The forms in which words and sentences can be passed to a segmenter or a tagger."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Mapping, Set
from contextlib import contextmanager
from io import StringIO
from itertools import chain

from ._arguments import whole_number
from ._files import is_source, read_lines
from ._progress import progress

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, TypeAlias

    from ._files import Source

    Entry: TypeAlias = tuple[str, float | None, str | None]
    Words: TypeAlias = Source | Mapping[str, float] | Iterable[str | tuple[Any, ...]]
    Sentences: TypeAlias = Source | Iterable[Iterable[str]]
    Tagged: TypeAlias = Iterable[Iterable[tuple[str, str]]]


def entries(words: Any, name: str, encoding: str | None) -> Iterable[Entry]:
    """The (word, count, tag) of a dictionary file, a mapping to counts, or words or tuples."""
    if is_source(words):
        from ._corpus.dictionary import read_dictionary
        from ._reader import warn_of_lost_rows

        if isinstance(words, str) and not os.path.exists(words):
            raise FileNotFoundError(
                f"{name}: there is no dictionary file {words!r}; to give one word, put it in a list"
            )
        return warn_of_lost_rows(read_dictionary(words, encoding=encoding))
    if hasattr(words, "left_out"):  # The reader's entries are in form already.
        return words  # type: ignore[no-any-return]
    _expect_iterable(words, name, "words or a dictionary file")
    # A pandas Series holds either words, or the counts of the words in its index.
    if isinstance(words, Mapping) or (
        hasattr(words, "items") and not isinstance(next(iter(words), ""), str)
    ):
        return ((word, count, None) for word, count in words.items())
    words = list(words)
    if _are_lines(words):
        return entries(_file_of(words, name), name, None)
    return map(_entry, words)


def _are_lines(words: list[Any]) -> bool:
    """Whether these came from `file.readlines()`, so that as words they would never occur."""
    return (
        all(isinstance(word, str) for word in words)
        and all(word.endswith("\n") for word in words[:-1] or words)
        and any(word.strip() for word in words)
    )


def _entry(item: Any) -> Entry:
    if isinstance(item, tuple | list) and 1 <= len(item) <= 3:
        fields: list[Any] = [*item, None, None]
        return fields[0], fields[1], fields[2]
    return item, None, None


def word_lists(sentences: Any, encoding: str | None) -> Iterator[list[str]]:
    """The sentences of a corpus file, of its lines, or of lists of words."""
    from ._corpus.segmented import read_segmented
    from ._reader import warn_of_lost_rows

    if is_source(sentences):
        return warn_of_lost_rows(read_segmented(sentences, encoding=encoding))
    _expect_iterable(sentences, "sentences", "lists of words or a file")
    sentences = iter(sentences)
    first = next(sentences, ())
    sentences = chain([first], sentences)
    if not isinstance(first, str):
        return _checked(sentences)
    lines = list(sentences)
    if not all(isinstance(line, str) for line in lines):
        return _checked(line.split() if isinstance(line, str) else line for line in lines)
    if not any(len(line.split()) > 1 for line in lines):
        raise TypeError("sentences: expected lists of words, got strings with no spaces in them")
    return word_lists(_file_of(lines, "sentences"), None)


def tagged(sentences: Any, tags: Iterable[str] | None, encoding: str | None) -> Tagged:
    """Lists of (word, tag), or those of a corpus file. Of CoNLL-U, the column that suits `tags`."""
    from ._reader import warn_of_lost_rows
    from .corpus import column_for, read_tagged

    if is_source(sentences):
        column = "upos" if tags is None else column_for(tags)
        return warn_of_lost_rows(read_tagged(sentences, column, encoding=encoding))
    _expect_iterable(sentences, "sentences", "lists of (word, tag)")
    return sentences  # type: ignore[no-any-return]


def raw_texts(texts: Any, encoding: str | None) -> Iterable[str]:
    """One text, many, or the lines of a file. Here a `str` is text."""
    from ._columns import texts_of

    if isinstance(texts, str):
        if len(texts) < 4096 and os.path.isfile(texts):
            raise TypeError(f"texts: {texts!r} is taken as text; to read that file, pass a Path")
        return [texts]
    if is_source(texts):
        return read_lines(texts, encoding)
    _expect_iterable(texts, "texts", "texts or a file")
    return texts_of(texts)


def pairs(name: str, mapping: Mapping[str, str] | None) -> list[tuple[str, str]]:
    """The items of a mapping from text to text, in order."""
    if mapping is None:
        return []
    if not hasattr(mapping, "items"):
        raise TypeError(f"{name}: expected a mapping, got {type(mapping).__name__}")
    for key, value in mapping.items():
        if not (isinstance(key, str) and isinstance(value, str)):
            raise TypeError(f"{name}: expected text (str) for both, got {key!r}: {value!r}")
    return sorted(mapping.items())


def variant_pairs(variants: Mapping[str, str] | None) -> list[tuple[str, str]]:
    characters = pairs("variants", variants)
    for pair in characters:
        if list(map(len, pair)) != [1, 1]:
            raise ValueError(f"variants must map one character to another, got {pair!r}")
    return characters


@contextmanager
def training_plan(
    epochs: int, seed: int, *, title: str = "training", counted: bool = True
) -> Iterator[tuple[int, int, Callable[[int], object]]]:
    """A perceptron's checked settings and its progress bar, whose end is known if `counted`."""
    epochs, seed = whole_number("epochs", epochs), whole_number("seed", seed, 0, 2**64 - 1)
    with progress(title, epochs if counted else None, "epoch") as advance:
        yield epochs, seed, advance


def _file_of(lines: list[str], name: str) -> StringIO:
    file = StringIO("\n".join(line.rstrip("\r\n") for line in lines))
    file.name = name
    return file


def _checked(sentences: Iterable[Any]) -> Iterator[list[str]]:
    """Each sentence as a list, without the line end that `line.split(" ")` leaves on a word."""
    has_boundary = is_unsplit = False
    for index, sentence in enumerate(sentences):
        if isinstance(sentence, str):
            sentence = sentence.split()
        elif not isinstance(sentence, Iterable) or isinstance(sentence, Set | Mapping):
            raise TypeError(f"sentences[{index}]: expected a list of words, got {sentence!r}")
        words = list(sentence)
        for place, word in enumerate(words):
            if not isinstance(word, str):
                raise TypeError(f"sentences[{index}][{place}]: expected text (str), got {word!r}")
            words[place] = word.strip() or word
        has_boundary = has_boundary or len(words) > 1
        is_unsplit = not has_boundary and (is_unsplit or any(" " in word for word in words))
        yield words
    if is_unsplit:
        raise TypeError("sentences: expected lists of words, got lists of one string; split them")


def _expect_iterable(value: object, name: str, expected: str) -> None:
    if hasattr(value, "columns"):  # A data frame would be taken for the names of its columns.
        raise TypeError(f"{name}: got a whole table; pick a column, as in frame['text']")
    if not isinstance(value, Iterable) or isinstance(value, bytes):
        raise TypeError(f"{name}: expected {expected}, got {type(value).__name__}")

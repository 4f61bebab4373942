"""The forms in which words and sentences can be passed."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Mapping

from .._files import is_source

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, TypeAlias

    from .._files import Source

    Entry: TypeAlias = tuple[str, float | None, str | None]
    Words: TypeAlias = Source | Mapping[str, float] | Iterable[str | tuple[Any, ...]]
    Sentences: TypeAlias = Source | Iterable[Iterable[str]]


def entries(words: Any, name: str, encoding: str | None) -> Iterable[Entry]:
    """The (word, count, tag) of a dictionary file, a mapping to counts, or words or tuples."""
    if is_source(words):
        from ..corpus import read_dictionary

        if isinstance(words, str) and not os.path.exists(words):
            raise FileNotFoundError(
                f"{name}: there is no dictionary file {words!r}; to give one word, put it in a list"
            )
        return read_dictionary(words, encoding=encoding)
    # A pandas Series holds either words, or the counts of the words in its index.
    if isinstance(words, Mapping) or (
        hasattr(words, "items") and not isinstance(next(iter(words), ""), str)
    ):
        return ((word, count, None) for word, count in words.items())
    if not isinstance(words, Iterable) or isinstance(words, bytes):
        raise TypeError(f"{name}: expected words or a dictionary file, got {type(words).__name__}")
    return map(_entry, words)


def _entry(item: Any) -> Entry:
    if isinstance(item, tuple | list) and 1 <= len(item) <= 3:
        fields: list[Any] = [*item, None, None]
        return fields[0], fields[1], fields[2]
    return item, None, None


def word_lists(sentences: Any, encoding: str | None) -> Iterator[Iterable[str]]:
    """The sentences of a corpus file, or of lists of words or strings with spaces between words."""
    if is_source(sentences):
        from ..corpus import read_segmented

        yield from read_segmented(sentences, encoding=encoding)
        return
    if not isinstance(sentences, Iterable):
        raise TypeError(f"sentences: expected lists of words or a file, got {sentences!r}")
    pieces_per_string = set()
    for index, sentence in enumerate(sentences):
        if isinstance(sentence, str):
            sentence = sentence.split()
            pieces_per_string.add(len(sentence))
        elif not isinstance(sentence, Iterable):
            raise TypeError(f"sentences[{index}]: expected a list of words, got {sentence!r}")
        yield sentence
    if max(pieces_per_string, default=0) == 1:
        raise TypeError("sentences: expected lists of words, got strings with no spaces in them")

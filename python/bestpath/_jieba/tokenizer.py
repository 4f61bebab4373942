"""`jieba.Tokenizer`."""

from __future__ import annotations

import io
import os

from .. import _models
from .._arguments import one_of, whole_number
from .._core.jieba import Dictionary
from . import loading, unsupported

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator, Mapping, MutableMapping
    from typing import IO, Any, TypeVar

    from .._files import FilePath, Source

    Token = TypeVar("Token")

PART_LENGTH = 1 << 16
"""A generator cuts about so many characters ahead of its reader, for each thread."""


class Tokenizer(unsupported.Guarded):
    """Cuts text as jieba's Tokenizer does, with the bundled dictionary or the file `dictionary`.

    Threads may share one, even while words are added. It pickles with its added words.
    """

    __module__ = "bestpath.jieba"

    # Where jieba would keep its cache. There is none here, so any value is as good as another.
    tmp_dir: str | None = None
    cache_file: str | None = None

    def __init__(self, dictionary: FilePath | None = None, *, encoding: str | None = None) -> None:
        self._threads = 1
        self.set_dictionary(dictionary, encoding=encoding)

    def __init_subclass__(cls) -> None:
        list_overridden(cls, "cut", "cut_for_search")

    def cut(
        self,
        sentence: str | bytes,
        cut_all: bool = False,
        HMM: bool = True,
        use_paddle: bool = False,
    ) -> Iterator[str]:
        """Yield the words of `sentence`, or with `cut_all` every dictionary word in it.

        `HMM` also finds words that are not in the dictionary.
        """
        if use_paddle:
            raise unsupported.paddle_error()
        return self._lazily(sentence, lambda part, _: Tokenizer.lcut(self, part, cut_all, HMM))

    def lcut(
        self,
        sentence: str | bytes,
        cut_all: bool = False,
        HMM: bool = True,
        use_paddle: bool = False,
    ) -> list[str]:
        """`cut` as a list."""
        if use_paddle:
            raise unsupported.paddle_error()
        text = sentence if type(sentence) is str else as_text("sentence", sentence)
        return self._words.cut(text, cut_all, HMM, self._threads)

    def cut_for_search(self, sentence: str | bytes, HMM: bool = True) -> Iterator[str]:
        """Yield each word, after the dictionary words of two or three characters inside it."""
        return self._lazily(sentence, lambda part, _: Tokenizer.lcut_for_search(self, part, HMM))

    def lcut_for_search(self, sentence: str | bytes, HMM: bool = True) -> list[str]:
        """`cut_for_search` as a list."""
        return self._words.cut_for_search(as_text("sentence", sentence), HMM, self._threads)

    def tokenize(
        self, unicode_sentence: str, mode: str = "default", HMM: bool = True
    ) -> Iterator[tuple[str, int, int]]:
        """Yield (word, start, end) as `cut` cuts or, in "search" mode, `cut_for_search`."""
        if not isinstance(unicode_sentence, str):  # ValueError, because jieba's callers catch that.
            raise ValueError(f"tokenize expected text (str), got {type(unicode_sentence).__name__}")
        one_of("mode", mode, ("default", "search"))
        search = mode == "search"
        return self._lazily(
            unicode_sentence,
            lambda part, start: self._words.tokenize(part, start, search, HMM, self._threads),
        )

    def _lazily(
        self, sentence: str | bytes, cut: Callable[[str, int], list[Token]]
    ) -> Iterator[Token]:
        """Yield from `cut(part, start)` for runs of whole lines, so that few tokens are held."""
        text, start = as_text("sentence", sentence), 0
        while start < len(text):
            end = text.find("\n", start + PART_LENGTH * self._threads) + 1 or len(text)
            yield from cut(text[start:end], start)
            start = end

    def add_word(self, word: str | bytes, freq: int | None = None, tag: str | None = None) -> None:
        """Add `word` or change its count. By default the count is just enough to keep it whole."""
        count = None if freq is None else _as_count(freq)
        self._words.add([(as_text("word", word), count, as_text("tag", tag) if tag else None)])

    def del_word(self, word: str | bytes) -> None:
        """Remove `word`, and keep the HMMs from joining it again."""
        self.add_word(word, 0)

    def suggest_freq(self, segment: str | bytes | Iterable[str | bytes], tune: bool = False) -> int:
        """The count that keeps a word whole or, given its pieces, splits it. `tune` applies it."""
        if isinstance(segment, str | bytes):
            word = as_text("segment", segment)
            count = self._words.count_to_join(word)
        else:
            pieces = [as_text("segment", piece) for piece in segment]
            word, count = "".join(pieces), self._words.count_to_split(pieces)
        if tune:
            self.add_word(word, count)
        return count

    def load_userdict(
        self, f: Source | Iterable[str | bytes], *, encoding: str | None = None
    ) -> None:
        """Add `word [count] [tag]` lines from a path, an open file or a list: all or none."""
        source = _as_source(f)
        if loading.is_bundled(source):
            self._words.add_default_words()
        else:
            self._words.add(loading.read_lines(source, encoding))

    def set_dictionary(
        self, dictionary_path: FilePath | None, *, encoding: str | None = None
    ) -> None:
        """Replace every word by the `word count [tag]` lines of a file, or by the bundled ones."""
        path = None if dictionary_path is None else os.path.abspath(dictionary_path)
        self._words = loading.open_dictionary(path, encoding)
        self._path, self._encoding = path, encoding

    def initialize(self, dictionary: FilePath | None = None) -> None:
        """Switch to `dictionary`, unless it is in use already. Nothing else needs setting up."""
        if dictionary and os.path.abspath(dictionary) != self.dictionary:
            self.set_dictionary(dictionary)

    def check_initialized(self) -> None:
        """Does nothing: a tokenizer is ready once it is made."""

    def get_dict_file(self) -> IO[bytes]:
        """The main dictionary as an open file, without the words added since."""
        if self.dictionary and not loading.is_bundled(self.dictionary):
            return open(self.dictionary, "rb")
        rows = sorted(Dictionary(loading.MODEL, True).rows())
        return io.BytesIO("".join(f"{word} {n} {tag}\n" for word, n, tag, _ in rows).encode())

    @property
    def initialized(self) -> bool:
        """Always true. Setting it to false drops every change to the words, as in jieba."""
        return True

    @initialized.setter
    def initialized(self, value: bool) -> None:
        if not value:
            self.set_dictionary(self._path, encoding=self._encoding)

    @property
    def dictionary(self) -> str | None:
        """The main dictionary's path, or `None` for the bundled one."""
        return self._path

    @property
    def FREQ(self) -> MutableMapping[str, int]:
        """The words' counts. As in jieba, deleting a key hides the words that start with it too."""
        from .views import Frequencies

        return Frequencies(self._words)

    @property
    def user_word_tag_tab(self) -> MutableMapping[str, str]:
        """The tags that were given to words, and differ from the bundled ones."""
        from .views import UserTags

        return UserTags(self._words)

    @property
    def total(self) -> int:
        """The sum of every count given so far, replaced and deleted ones included."""
        return self._words.total()

    @total.setter
    def total(self, value: int) -> None:
        self._words.set_total(whole_number("total", value, 1, 2**128 - 1))

    def get_DAG(self, sentence: str) -> dict[int, list[int]]:
        """For each offset, the last offset of each word that starts there, or else itself."""
        return dict(enumerate(self._words.word_ends(sentence)))

    def calc(
        self, sentence: str, DAG: Mapping[int, Iterable[int]], route: dict[int, tuple[float, int]]
    ) -> None:
        """Fill `route` with the best score from each offset on, and where its first word ends."""
        from math import log

        count, log_total = self._words.count, log(self.total)

        def through(first: int, last: int) -> tuple[float, int]:
            score = log(count(sentence[first : last + 1]) or 1) - log_total
            return score + route[last + 1][0], last

        route[len(sentence)] = (0, 0)
        for first in reversed(range(len(sentence))):
            route[first] = max(through(first, last) for last in DAG[first])

    # A `__getattr__` could explain this too, but would slow every call.
    gen_pfdict = unsupported.attribute("gen_pfdict")

    def __getstate__(self) -> dict[str, object]:
        return {**vars(self), "_words": (loading.CHECKSUM, *self._words.state())}

    def __setstate__(self, state: dict[str, Any]) -> None:
        checksum, *words = state["_words"]
        if checksum != loading.CHECKSUM:
            _models.replace_earlier(loading.MODEL_NAME, checksum)
        vars(self).update(state, _words=Dictionary.restore(loading.MODEL, *words))

    def __repr__(self) -> str:
        return f"<Tokenizer dictionary={self.dictionary!r}>"


def list_overridden(subclass: type, *names: str) -> None:
    """As in jieba, `lcut` and its like list the generators `names` that `subclass` overrides."""

    def listing(name: str) -> Callable[..., list[object]]:
        return lambda self, *args, **kwargs: list(getattr(self, name)(*args, **kwargs))

    for name in names:
        if name in vars(subclass) and f"l{name}" not in vars(subclass):
            setattr(subclass, f"l{name}", listing(name))


def as_text(name: str, value: str | bytes) -> str:
    if isinstance(value, str):
        return value
    if not isinstance(value, bytes | bytearray):
        raise TypeError(f"{name}: expected text (str or UTF-8 bytes), got {type(value).__name__}")
    try:
        return value.decode()
    except UnicodeDecodeError as error:
        raise ValueError(
            f"{name}: byte {error.start} is not UTF-8, and unlike jieba this module does not "
            "guess at GBK; decode the bytes first, as in .decode('gbk')"
        ) from None


def _as_source(lines: Any) -> Source:
    from .._files import is_source

    if not is_source(lines):
        texts = (as_text(f"f[{index}]", line) for index, line in enumerate(lines))
        return io.StringIO("\n".join(text.removesuffix("\n") for text in texts))
    return lines  # type: ignore[no-any-return]


def _as_count(freq: int) -> int:
    """Like jieba, this takes whatever `int` does, such as "50" or 50.0."""
    try:
        count = int(freq)
    except (ValueError, OverflowError):
        raise ValueError(f"freq must be a whole number, got {freq!r}") from None
    return whole_number("freq", count, 0, loading.MAX_COUNT)


DEFAULT = Tokenizer()
"""`jieba.dt`."""

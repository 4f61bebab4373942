"""`Segmenter`. Whatever cutting does not need is imported where it is used."""

from __future__ import annotations

from .._arguments import one_of, thread_count, whole_number
from .._core.segment import Segmenter as CoreSegmenter
from .._core.segment import train_perceptron, train_unigram
from .._core.store import Container
from .._text_model import TextModel, from_nothing

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator, Mapping
    from typing import Any, overload

    from .._columns import Column
    from .._files import Source
    from .._inputs import Sentences, Words
    from .evaluation import SegmentationScores
    from .lattice import Lattice


class Segmenter(TextModel):
    """Cuts text into words along the best path through a DAG of candidates.

    Get one from `bundled`, `from_counts`, `train` or `load`. It is immutable, can be shared between
    threads, and pickles.
    """

    __module__ = "bestpath"
    __slots__ = ()
    _CORE, _KIND, _MAKERS = CoreSegmenter, "segmenter", "bundled, from_counts, train or load"
    _BUNDLED = dict.fromkeys(["zh"])

    _core: CoreSegmenter

    @classmethod
    def bundled(cls, name: str = "zh") -> Segmenter:
        """The model that comes with the package: "zh", for simplified and traditional Chinese."""
        return cls._bundled(name)

    @classmethod
    def from_counts(cls, counts: Words, *, encoding: str | None = None) -> Segmenter:
        """The maximum-probability segmenter of a mapping to counts, or of a dictionary file.

        It suits any language. A word without a count has 1, and a repeated word's counts add up.
        Counts that sum to less than 1 are taken as probabilities. A character that is not listed
        counts as 1, or as the smallest count if that is less.
        """
        from .._inputs import entries

        return cls._wrap(CoreSegmenter.from_counts(entries(counts, "counts", encoding)))

    @from_nothing
    def train(
        cls,
        sentences: Sentences,
        model: str = "perceptron",
        *,
        lexicon: Words | None = None,
        variants: Mapping[str, str] | None = None,
        epochs: int = 12,
        min_count: int = 1,
        seed: int = 0,
        encoding: str | None = None,
    ) -> Segmenter:
        """Learn from lists of words, or from a file that `corpus.read_segmented` can read.

        `model` is "perceptron", which uses context and finds new words, or "unigram", which only
        counts. The dictionary holds the `lexicon` (words, tuples of word, count and tag, or a
        dictionary file) and the words that occur `min_count` times. `variants` maps characters to
        those that they are read as, such as traditional to simplified. The same input and `seed`
        give the same model.
        """
        from .._inputs import entries, training_plan, variant_pairs, word_lists

        one_of("model", model, ("perceptron", "unigram"))
        min_count = whole_number("min_count", min_count, maximum=2**32 - 1)
        characters = variant_pairs(variants)
        if characters and model == "unigram":
            raise ValueError('variants apply only to model="perceptron"')
        with training_plan(epochs, seed) as plan:
            listed = entries(() if lexicon is None else lexicon, "lexicon", encoding)
            corpus = word_lists(sentences, encoding)
            if model == "unigram":
                return cls._wrap(train_unigram(corpus, listed, min_count))
            return cls._wrap(train_perceptron(corpus, listed, min_count, characters, plan))

    def cut(self, text: str) -> list[str]:
        """The words of `text`. Whitespace is kept, so they always join back to `text`."""
        return self._core.cut(text)

    def spans(self, text: str) -> list[tuple[int, int]]:
        """The (start, end) of each word, as indices into `text`."""
        return self._core.spans(text)

    def cut_for_search(self, text: str) -> list[str]:
        """Each word, after the dictionary words of two or more characters that lie inside it."""
        return self._core.cut_for_search(text)

    def spans_for_search(self, text: str) -> list[tuple[int, int]]:
        """The (start, end) of each token of `cut_for_search`, to highlight what a search found."""
        return self._core.spans_for_search(text)

    if TYPE_CHECKING:

        @overload
        def cut_batch(self, texts: Column, threads: int | None = None) -> Any: ...
        @overload
        def cut_batch(
            self, texts: Iterable[str], threads: int | None = None
        ) -> list[list[str]]: ...

    def cut_batch(self, texts: Column | Iterable[str], threads: int | None = None) -> Any:
        """`cut` each text, on `threads` threads: by default, as many as there are CPUs.

        A list gives a list. A pyarrow, Polars or pandas column gives a column of the same library,
        made without Python strings, in which a null stays null.
        """
        from .._columns import Batch
        from .._core.pipeline import cut_column

        count = thread_count(threads)

        def cut_list(texts: Iterable[str]) -> list[list[str]]:
            if isinstance(texts, str | bytes) or not hasattr(texts, "__iter__"):
                found = type(texts).__name__
                raise TypeError(
                    f"texts: expected a list of texts, got {found}; for one text use cut"
                )
            return self._core.cut_batch(texts, count)

        return Batch(str, lambda column: cut_column(self._core, column, count), cut_list).apply(
            texts
        )

    # DuckDB gives a function a column for each parameter that its signature shows.
    vars(cut_batch)["__text_signature__"] = "(self, texts)"

    def nbest(self, text: str, n: int) -> list[tuple[list[str], float]]:
        """The `n` best segmentations and their scores, best first; fewer if fewer exist."""
        return self._core.nbest(text, whole_number("n", n))

    def lattice(self, text: str, search: str = "viterbi") -> Lattice:
        """The candidate words of `text`, each with its score and its best predecessor.

        With `search="astar"`, A* finds the path and the lattice tells which offsets it expanded.
        A trained model allows any span as a word; of those that are not in its dictionary, the
        lattice lists the single characters and the ones that are the best way to their end.
        """
        from .lattice import build_lattice

        one_of("search", search, ("auto", "viterbi", "astar"))
        return build_lattice(self._core, text, search == "astar")

    def with_words(
        self, words: Words, force: bool | None = None, *, encoding: str | None = None
    ) -> Segmenter:
        """A new segmenter that also has these words, or those of a dictionary file.

        A word wins unless that breaks the words around it. One with a space, a symbol, a digit or
        a Latin letter always wins, and with `force=True` they all do, except inside a grapheme
        cluster or a longer run of letters or digits. With `force=False` they only compete with the
        model's words, which suits large lexicons. A count of 0 removes a word, as in jieba.
        """
        from .._inputs import entries

        if isinstance(force, str):
            raise TypeError(f"force must be True, False or None, got {force!r}")
        listed = entries(words, "words", encoding)
        core = self._core.with_words(listed, None if force is None else bool(force))
        return self._wrap(core, self._origin)

    def without_words(self, words: Words, *, encoding: str | None = None) -> Segmenter:
        """A new segmenter that splits these words, or those of a dictionary file."""
        from .._inputs import entries

        return self._wrap(self._core.without_words(entries(words, "words", encoding)), self._origin)

    def fine_tune(
        self, sentences: Sentences, *, epochs: int = 12, seed: int = 0, encoding: str | None = None
    ) -> Segmenter:
        """A new segmenter that has also learned from sentences like those of `train`.

        A few hundred teach a perceptron the words of a field, or another convention. A model of
        word counts adds their counts to its own. Added and removed words stay as they are.
        """
        from .._inputs import training_plan, word_lists

        with training_plan(epochs, seed, title="fine-tuning", counted=False) as plan:
            return self._wrap(self._core.fine_tune(word_lists(sentences, encoding), plan))

    def discover(
        self, texts: Source | Iterable[str], min_count: int = 4, *, encoding: str | None = None
    ) -> list[tuple[str, int]]:
        """The names and terms that recur in `texts` and that the dictionary lacks, best first.

        Each comes with its count, ready for `with_words`. They have two to six characters of a
        script without spaces. `texts` is one text, many, a `Path` or an open file.
        """
        from .._inputs import raw_texts

        min_count = whole_number("min_count", min_count, maximum=2**32 - 1)
        return self._core.discover(raw_texts(texts, encoding), min_count)

    def words(self) -> Iterator[str]:
        """The words of the dictionary, as the user's words have changed it, in sorted order.

        Each comes in one spelling: the bundled model's are in simplified characters and lower case.
        """
        return iter(self._core.words())

    def evaluate(self, sentences: Sentences, *, encoding: str | None = None) -> SegmentationScores:
        """Precision, recall, F1 and unknown-word recall on sentences like those of `train`."""
        from .._inputs import word_lists
        from .evaluation import evaluate

        def is_known(word: str) -> bool:
            return self._core.contains(word, by_shape=True)

        return evaluate(self.cut, is_known, word_lists(sentences, encoding))

    def __contains__(self, word: object) -> bool:
        """Whether `word` is in the dictionary, as the user's words have changed it."""
        return isinstance(word, str) and self._core.contains(word, by_shape=False)

    def __repr__(self) -> str:
        model = self._core.kind.removeprefix("segmenter-")
        return f"<Segmenter: {model}{f', bundled {self._origin[0]!r}' if self._origin else ''}>"

    def __reduce__(self) -> tuple[Any, tuple[object, ...]]:
        if self._origin is None:
            return super().__reduce__()
        return self._from_bundled, (*self._origin, self._core.user_words_to_bytes())

    @classmethod
    def _from_bundled(cls, name: str, checksum: int, user_words: bytes) -> Segmenter:
        base = cls._from_origin(name, checksum)
        return cls._wrap(base._core.read_user_words(Container.from_bytes(user_words)), base._origin)


# Pickles of release 0.1.0 name these.
_from_bytes, _from_bundled = Segmenter._from_bytes, Segmenter._from_bundled

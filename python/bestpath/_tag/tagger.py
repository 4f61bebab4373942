"""`Tagger` and `tag`."""

from __future__ import annotations

from .._arguments import one_of, thread_count, whole_number
from .._core.tag import Tagger as CoreTagger
from .._core.tag import by_language, train_hmm, train_perceptron
from .._text_model import TextModel, from_nothing

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator, Mapping
    from typing import Any, overload

    from .._columns import Column
    from .._files import Source
    from .._inputs import Tagged
    from .._segment.segmenter import Segmenter
    from .evaluation import TaggingScores

_SEARCHES = ("auto", "viterbi", "astar")
_EPOCHS = 10


class Tagger(TextModel):
    """Gives each word of a sentence its tag. Immutable, thread-safe and picklable.

    Get one from `bundled`, `train` or `load`.
    """

    __module__ = "bestpath"
    __slots__ = ()
    _CORE, _KIND, _MAKERS = CoreTagger, "tagger", "bundled, train or load"
    _BUNDLED = dict.fromkeys(["en", "en-ptb", "zh"])

    _core: CoreTagger

    @classmethod
    def bundled(cls, name: str = "en") -> Tagger:
        """A packaged model: "en" or "zh" for Universal tags, "en-ptb" for Penn Treebank tags."""
        return cls._bundled(name)

    @from_nothing
    def train(
        cls,
        sentences: Tagged | Source,
        model: str = "perceptron",
        *,
        order: int | None = None,
        epochs: int | None = None,
        seed: int = 0,
        lexicon: Mapping[str, str] | None = None,
        variants: Mapping[str, str] | None = None,
        encoding: str | None = None,
    ) -> Tagger:
        """Learn from lists of (word, tag), or from a file that `corpus.read_tagged` reads.

        Args:
            model: "perceptron" is the more accurate, and "hmm" the faster.
            order: for the HMM, how many earlier tags count: 1 or 2 (the default).
            epochs: for the perceptron, the passes over the sentences; 10 by default.
            seed: for the perceptron's shuffling. The same input and seed give the same model.
            lexicon: for the perceptron, a class for each of many words, in any tag set. It
                helps with the words that the sentences lack.
            variants: characters to read as others, such as `{"’": "'"}`. Output keeps its own.
        """
        from .._inputs import pairs, tagged, training_plan, variant_pairs

        one_of("model", model, ("perceptron", "hmm"))
        if model == "hmm" and (epochs is not None or lexicon is not None):
            raise ValueError('epochs and lexicon apply only to model="perceptron"')
        if model != "hmm" and order is not None:
            raise ValueError('order applies only to model="hmm"')
        order = 2 if order is None else whole_number("order", order, 1, 2)
        characters, classes = variant_pairs(variants), pairs("lexicon", lexicon)
        if plain := [pair for pair in characters if pair[0].isascii()]:
            raise ValueError(f"variants must map non-ASCII characters, got {plain[0]}")
        with training_plan(_EPOCHS if epochs is None else epochs, seed) as plan:
            corpus = tagged(sentences, None, encoding)
            if model == "hmm":
                return cls._wrap(train_hmm(corpus, characters, order))
            return cls._wrap(train_perceptron(corpus, characters, classes, plan))

    def fine_tune(
        self,
        sentences: Tagged | Source,
        *,
        epochs: int = _EPOCHS,
        seed: int = 0,
        encoding: str | None = None,
    ) -> Tagger:
        """A new tagger that keeps what this perceptron knows, and learns `sentences` too.

        They are lists of (word, tag) or a corpus file, and may bring new tags. In CoNLL-U, the
        column is the one where this tagger's tags belong.
        """
        from .._inputs import tagged, training_plan

        with training_plan(epochs, seed, title="fine-tuning") as plan:
            return self._wrap(self._core.fine_tune(tagged(sentences, self.tags, encoding), plan))

    @property
    def tags(self) -> tuple[str, ...]:
        """Every tag that it can give."""
        return tuple(self._core.tags)

    def knows(self, word: str) -> bool:
        """Whether `word` was in the training sentences."""
        return self._core.knows(word)

    def tag(self, words: Iterable[str], search: str = "auto") -> list[tuple[str, str]]:
        """Each word of one sentence with its tag.

        `search` is "viterbi" or "astar". Both are exact; "auto" takes the faster, Viterbi.
        """
        if search != "auto":
            one_of("search", search, _SEARCHES)
        return self._core.tag(words, search == "astar")

    if TYPE_CHECKING:

        @overload
        def tag_batch(self, sentences: Column, threads: int | None = None) -> Any: ...
        @overload
        def tag_batch(
            self, sentences: Iterable[Iterable[str]], threads: int | None = None
        ) -> list[list[tuple[str, str]]]: ...

    def tag_batch(
        self, sentences: Column | Iterable[Iterable[str]], threads: int | None = None
    ) -> Any:
        """`tag` for each sentence, on up to `threads` threads (all the CPUs by default).

        A column such as `Segmenter.cut_batch` makes gives a column of lists of `{word, tag}`.
        """
        from .._columns import Batch
        from .._core.pipeline import tag_column

        count = thread_count(threads)
        return Batch(
            list,
            lambda column: tag_column(self._core, column, count),
            lambda lists: self._core.tag_batch(lists, count),
        ).apply(sentences)

    # DuckDB gives a function a column for each parameter that its signature shows.
    vars(tag_batch)["__text_signature__"] = "(self, sentences)"

    def tag_text(self, text: str, segmenter: Segmenter | None = None) -> list[tuple[str, str]]:
        """The words of raw text, of any number of sentences, with their tags; no whitespace.

        `segmenter` finds the words. Without one, a tagger that was trained on Chinese uses the
        bundled segmenter, and any other splits the text as English. A word that was added to the
        segmenter with a tag keeps it.
        """
        if segmenter is None and not self._core.is_chinese:
            return self._core.tag_english(text)
        from .segmenters import tag_cut_text

        return tag_cut_text(self._core, text, segmenter)

    def nbest(self, words: Iterable[str], n: int) -> list[tuple[list[str], float]]:
        """The `n` best taggings of a sentence as (tags, score), best first; fewer if fewer exist.

        An HMM's score is the log-probability of the words and tags together. A perceptron's
        means something only beside the others for the same sentence.
        """
        return self._core.nbest(words, whole_number("n", n))

    def evaluate(self, sentences: Tagged | Source, *, encoding: str | None = None) -> TaggingScores:
        """Compare its tags with lists of (word, tag), or with a corpus file.

        In CoNLL-U, the column is the one where this tagger's tags belong.
        """
        from .._inputs import tagged
        from .evaluation import evaluate

        return evaluate(self._core, tagged(sentences, self.tags, encoding))

    def __repr__(self) -> str:
        if self._origin:
            return f"Tagger.bundled({self._origin[0]!r})"
        return f"<Tagger: {self._core.model}, {len(self.tags)} tags>"


# Pickles of release 0.1.0 name these.
_from_bytes, _from_origin = Tagger._from_bytes, Tagger._from_origin


def tag(
    text: str, lang: str | None = None, *, segmenter: Segmenter | None = None
) -> list[tuple[str, str]]:
    """The words of raw text with their parts of speech, by a bundled tagger.

    `lang` is "en", "zh", or "en-ptb" for Penn Treebank tags. Without it, the lines that are mostly
    Chinese go to "zh" and all others to "en". For Chinese with words of your own, pass
    `segmenter=Segmenter.bundled("zh").with_words(...)`.
    """
    if lang is not None:
        return Tagger._bundled(lang, "lang").tag_text(text, segmenter)
    tagged = []
    for tagger, stretch in with_bundled_taggers(text):
        tagged += tagger.tag_text(stretch, segmenter)
    return tagged


def with_bundled_taggers(text: str) -> Iterator[tuple[Tagger, str]]:
    """`text` in stretches of whole lines, each after the tagger for its language."""
    start = 0
    for is_chinese, length in by_language(text):
        yield Tagger.bundled("zh" if is_chinese else "en"), text[start : start + length]
        start += length

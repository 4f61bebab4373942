"""How well a tagger agrees with a tagged corpus."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass
from typing import TYPE_CHECKING

from .._core.tag import Tagger, pairs_of

if TYPE_CHECKING:
    from .._inputs import Tagged

_CONFUSIONS_SHOWN = 10


@dataclass(frozen=True)
class TaggingScores:
    """What `Tagger.evaluate` found. `str()` gives a report."""

    __module__ = "bestpath"

    words: int
    accuracy: float
    unknown_words: int
    """How many of the words were not in the training sentences."""
    unknown_accuracy: float | None
    """`None` if there were none."""
    confusions: list[tuple[str, str, int]]
    """(right tag, tag given, count) for every kind of mistake, commonest first."""

    def __str__(self) -> str:
        lines = [f"accuracy: {self.accuracy:.2%} of {self.words:,} words"]
        if self.unknown_accuracy is not None:
            lines.append(f"unknown words: {self.unknown_accuracy:.2%} of {self.unknown_words:,}")
        if self.confusions:
            lines.append("commonest confusions:")
        shown = self.confusions[:_CONFUSIONS_SHOWN]
        lines += [f"{count:8,}  {right} tagged as {given}" for right, given, count in shown]
        return "\n".join(lines)


def evaluate(tagger: Tagger, gold: Tagged) -> TaggingScores:
    mistakes: Counter[tuple[str, str]] = Counter()
    gold_tags = set()
    words = unknown = unknown_right = 0
    for number, sentence in enumerate(gold):
        pairs = pairs_of(sentence, number)
        words += len(pairs)
        tagged = tagger.tag([word for word, _ in pairs], astar=False)
        for (word, right), (_, given) in zip(pairs, tagged, strict=True):
            gold_tags.add(right)
            if given != right:
                mistakes[right, given] += 1
            if not tagger.knows(word):
                unknown += 1
                unknown_right += given == right
    if not words:
        raise ValueError("there are no tagged words to evaluate on")
    # Unrelated tag sets may still share a name or two, as Penn's and the Universal share SYM.
    own = set(tagger.tags)
    if 3 * len(gold_tags & own) < min(len(gold_tags), len(own)):
        raise ValueError(
            f"the corpus has few or none of this tagger's tags: it has {min(gold_tags - own)!r} "
            f"and the like, and the tagger {min(own - gold_tags)!r}"
        )
    return TaggingScores(
        words=words,
        accuracy=(words - mistakes.total()) / words,
        unknown_words=unknown,
        unknown_accuracy=unknown_right / unknown if unknown else None,
        confusions=[(right, given, count) for (right, given), count in mistakes.most_common()],
    )

"""The segmenter that finds a tagger's words."""

from __future__ import annotations

from weakref import WeakKeyDictionary

from .._core.tag import Tagger as CoreTagger
from .._errors import warn
from .._segment.segmenter import Segmenter

_reported: WeakKeyDictionary[Segmenter, set[str]] = WeakKeyDictionary()


def tag_cut_text(tagger: CoreTagger, text: str, given: Segmenter | None) -> list[tuple[str, str]]:
    """The words that `given` or the bundled segmenter finds, with their tags."""
    segmenter = Segmenter.bundled("zh") if given is None else given
    if not isinstance(segmenter, Segmenter):
        raise TypeError(f"segmenter: expected a Segmenter, got {type(given).__name__}")
    if unknown := tagger.unknown_tags(segmenter._core):
        reported = _reported.setdefault(segmenter, set())
        if fresh := [name for name in unknown if name not in reported]:
            reported.update(fresh)
            warn(
                "these tags of added words are ignored, since they are neither the tagger's nor "
                f"any of jieba's that it has a match for: {', '.join(map(repr, fresh))}"
            )
    return tagger.tag_pieces(segmenter.cut(text), segmenter._core)

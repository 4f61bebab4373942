"""Maximum-probability segmentation, held to the reference and to brute force."""

from itertools import pairwise, product
from math import isclose, log

import pytest
from hypothesis import given
from hypothesis import strategies as st

import bestpath as bp
from bestpath import reference

TEXTBOOK = {"有": 0.018, "有意": 0.0005, "意见": 0.001, "见": 0.0002, "分歧": 0.0001}

dictionaries = st.dictionaries(
    st.text("ab中𩽾", min_size=1, max_size=4),
    st.integers(1, 9) | st.floats(1e-4, 0.1),
    min_size=1,
    max_size=12,
)
texts = st.text("ab中𩽾x", max_size=8)


def every_segmentation(text, counts):
    total, unknown = max(sum(counts.values()), 1), min(1, *counts.values())
    for cuts in product([False, True], repeat=max(len(text) - 1, 0)):
        ends = [0, *(end for end, cut in enumerate(cuts, 1) if cut), len(text)]
        words = tuple(text[start:end] for start, end in pairwise(ends) if start < end)
        if all(len(word) == 1 or word in counts for word in words):
            yield words, sum(log(counts.get(word, unknown) / total) for word in words)


@given(dictionaries, texts)
def test_every_search_finds_the_best_of_all_segmentations(counts, text):
    segmenter, scores = bp.Segmenter.from_counts(counts), dict(every_segmentation(text, counts))
    found = [segmenter.cut(text), reference.segment(text, counts)]
    found += [segmenter.lattice(text, search).words for search in ("viterbi", "astar")]
    assert [scores[tuple(words)] for words in found] == pytest.approx([max(scores.values())] * 4)


@given(dictionaries, texts)
def test_nbest_lists_every_segmentation_once_and_in_order(counts, text):
    scores = dict(every_segmentation(text, counts))
    ranked = bp.Segmenter.from_counts(counts).nbest(text, 1000)
    assert {tuple(words): score for words, score in ranked} == pytest.approx(scores)
    assert [score for _, score in ranked] == pytest.approx(sorted(scores.values(), reverse=True))


@given(dictionaries, texts)
def test_the_lattice_holds_every_candidate_with_its_best_predecessor(counts, text):
    lattice = bp.Segmenter.from_counts(counts).lattice(text)
    spans = [(start, end) for start in range(len(text)) for end in range(start + 1, len(text) + 1)]
    assert [(word.start, word.end) for word in lattice] == [
        (start, end) for start, end in spans if end - start == 1 or text[start:end] in counts
    ]
    for word in lattice:
        before = max(score for _, score in every_segmentation(text[: word.start], counts))
        assert isclose(word.total, before + word.score, abs_tol=1e-9)
        assert word.in_dictionary == (word.word in counts)
        if word.start:
            predecessor = lattice[word.predecessor]
            assert (predecessor.end, predecessor.total) == (word.start, pytest.approx(before))
        else:
            assert word.predecessor is None


def test_the_textbook_example():
    segmenter = bp.Segmenter.from_counts(TEXTBOOK)
    assert segmenter.cut("有意见分歧") == ["有", "意见", "分歧"]
    assert segmenter.spans("有意见分歧") == [(0, 1), (1, 3), (3, 5)]
    scores = [score for _, score in segmenter.nbest("有意见分歧", 2)]
    assert scores == pytest.approx([log(1.8e-9), log(1e-11)])


def test_astar_leaves_hopeless_offsets_alone():
    segmenter = bp.Segmenter.from_counts(TEXTBOOK)
    assert segmenter.lattice("有意见分歧", "astar").expanded == (0, 1, 3)
    assert segmenter.lattice("有意见分歧").expanded is None


def test_runs_of_letters_are_cut_but_grapheme_clusters_are_not():
    segmenter = bp.Segmenter.from_counts({"the": 50, "table": 9, "tab": 2, "cafe": 5, "👩": 5})
    assert segmenter.cut("thetable") == ["the", "table"]
    assert segmenter.cut("cafe\u0301👩‍🍳\r\n") == ["c", "a", "f", "e\u0301", "👩‍🍳", "\r\n"]


def test_repeated_words_add_up_and_a_count_of_zero_is_no_word():
    repeated = bp.Segmenter.from_counts([("ab", 1), ("ab", 2), "c", ("cc", 0)])
    assert repeated.nbest("abcc", 9) == bp.Segmenter.from_counts({"ab": 3, "c": 1}).nbest("abcc", 9)


@pytest.mark.parametrize(
    ("counts", "error", "message"),
    [
        ({}, ValueError, "at least one word"),
        ({"词": -1}, ValueError, "词.* -1"),
        ({"词": float("nan")}, ValueError, "词.* NaN"),
        ({"词": "many"}, TypeError, "count of '词'"),
        ({"词": 1, "": 1}, ValueError, r"counts\[1\].*empty"),
        ({"词" * 257: 1}, ValueError, "limit is 256"),
        ({3: 1}, TypeError, r"counts\[0\]: expected text"),
        (3, TypeError, "expected words or a dictionary file"),
    ],
)
def test_bad_counts_are_refused(counts, error, message):
    with pytest.raises(error, match=message):
        bp.Segmenter.from_counts(counts)


def test_a_lattice_has_a_limit():
    with pytest.raises(ValueError, match="limit for a lattice is 1000000"):
        bp.Segmenter.from_counts({"a": 1}).lattice("a" * 1_000_001)

"""The reference implementation against brute force."""

import itertools
from math import exp, inf, log, nan

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bestpath import NoPathError, reference

# Whole numbers add exactly, so ties are common and equality can be strict.
SCORES = st.sampled_from([-inf, -3.0, -2.0, -1.0, 0.0, 1.0, 2.0])


@st.composite
def problems(draw):
    size = draw(st.integers(1, 3))
    row = st.lists(SCORES, min_size=size, max_size=size)
    emissions = draw(st.lists(row, min_size=1, max_size=5))
    return emissions, [draw(row) for _ in range(size)], draw(row), draw(row)


def path_score(path, emissions, transitions, start, end):
    moves = sum(transitions[a][b] for a, b in itertools.pairwise(path))
    return (
        start[path[0]]
        + moves
        + sum(row[s] for row, s in zip(emissions, path, strict=True))
        + end[path[-1]]
    )


@given(problems(), st.sampled_from(reference.HEURISTICS))
def test_both_searches_find_the_best_of_all_paths(problem, heuristic):
    paths = itertools.product(range(len(problem[1])), repeat=len(problem[0]))
    best = min(paths, key=lambda path: (-path_score(path, *problem), path[::-1]))
    score = path_score(best, *problem)
    if score == -inf:
        for search in (reference.viterbi, reference.astar):
            with pytest.raises(NoPathError):
                search(*problem)
        return
    assert reference.viterbi(*problem)[:2] == (list(best), score)
    found = reference.astar(*problem, heuristic)
    assert found.score == path_score(found.states, *problem) == score
    assert found.stats.reopened == 0


@given(problems(), st.sampled_from(reference.HEURISTICS))
def test_estimates_are_admissible_and_consistent(problem, heuristic):
    emissions, transitions, _, end = problem
    rest = reference.estimates(emissions, transitions, end, heuristic)
    states = range(len(end))
    exact = end
    for step in reversed(range(len(emissions))):
        assert all(rest[step][state] >= exact[state] for state in states)
        arcs = [[transitions[a][b] + emissions[step][b] for b in states] for a in states]
        if step > 0:
            for a, b in itertools.product(states, states):
                assert rest[step - 1][a] >= arcs[a][b] + rest[step][b]
        exact = [max(arcs[a][b] + exact[b] for b in states) for a in states]


def all_cuts(text):
    if not text:
        yield []
    for end in range(1, len(text) + 1):
        yield from ([text[:end], *rest] for rest in all_cuts(text[end:]))


@given(
    st.text("甲乙丙丁", max_size=7),
    st.dictionaries(st.text("甲乙丙", min_size=1, max_size=3), st.integers(1, 50), min_size=1),
)
def test_the_cut_is_the_most_probable(text, counts):
    def score(words):
        if any(len(word) > 1 and word not in counts for word in words):
            return -inf
        return sum(log(counts.get(word, 1) / sum(counts.values())) for word in words)

    words = reference.segment(text, counts)
    assert "".join(words) == text
    assert score(words) == pytest.approx(max(map(score, all_cuts(text))))


def test_the_coin_example():
    moves = [[0.9, 0.05, 0.05], [0.45, 0.1, 0.45], [0.45, 0.45, 0.1]]
    heads = [0.5, 0.75, 0.25]
    emissions = [[log(p if toss == "H" else 1 - p) for p in heads] for toss in "HHT"]
    path = reference.viterbi(emissions, [[log(p) for p in row] for row in moves], [log(1 / 3)] * 3)
    assert (path.states, exp(path.score)) == ([0, 0, 0], pytest.approx(0.03375))


def test_the_segmentation_example():
    probabilities = {"有": 0.018, "有意": 0.0005, "意见": 0.001, "见": 0.0002, "分歧": 0.0001}
    assert reference.segment("有意见分歧", probabilities) == ["有", "意见", "分歧"]


@pytest.mark.parametrize("search", [reference.viterbi, reference.astar])
def test_bad_input_is_named(search):
    stay = [[0, -inf], [-inf, 0]]
    with pytest.raises(NoPathError, match="step 1"):
        search([*stay, [0, 0]], stay)
    with pytest.raises(ValueError, match=r"emissions\[0\]\[1\] is nan"):
        search([[0, nan]], stay)
    with pytest.raises(ValueError, match=r"emissions\[0\] has 3 scores"):
        search([[0, 0, 0]], stay)

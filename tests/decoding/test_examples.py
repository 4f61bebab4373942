"""Worked examples, and inputs that other libraries get wrong."""

import numpy as np
import pytest

import bestpath as bp
from trellis_cases import HEURISTICS

COINS = bp.Trellis.from_probabilities(
    [[0.9, 0.05, 0.05], [0.45, 0.1, 0.45], [0.45, 0.45, 0.1]], start=[1 / 3] * 3
)
TOSSES = {"H": np.log([0.5, 0.75, 0.25]), "T": np.log([0.5, 0.25, 0.75])}
STUCK = bp.Trellis.from_probabilities(np.eye(2), start=[1, 0])


@pytest.mark.parametrize(
    ("tosses", "best", "likelihood"),
    [
        ("HHT", {"000": 0.03375, "100": 0.0253125, "212": 0.0094921875}, 0.11953125),
        ("HHTHTT", {"000000": 0.00307546875, "100000": 0.0023066015625}, 0.0153629219055),
    ],
)
def test_three_coins(tosses, best, likelihood):
    emissions = [TOSSES[toss] for toss in tosses]
    paths = COINS.nbest(emissions, len(best))
    assert ["".join(map(str, path.states)) for path in paths] == list(best)
    assert np.exp([path.score for path in paths]) == pytest.approx(list(best.values()))
    assert np.exp(COINS.log_likelihood(emissions)) == pytest.approx(likelihood)
    assert COINS.viterbi(emissions) == paths[0]
    assert all(COINS.astar(emissions, heuristic) == paths[0] for heuristic in HEURISTICS)


def test_a_million_steps_do_not_underflow():
    states, score = COINS.viterbi(np.broadcast_to(TOSSES["H"], (10**6, 3)))
    assert (states[1:] == 0).all()
    assert score == pytest.approx(np.log(0.5 / 3) + (10**6 - 1) * np.log(0.45), rel=1e-9)


def test_an_impossible_sequence_names_its_step():
    emissions = [[0, -np.inf], [-np.inf, 0]]
    for decode in (STUCK.viterbi, STUCK.astar, STUCK.stream().push, lambda e: STUCK.nbest(e, 2)):
        with pytest.raises(bp.NoPathError, match="step 1"):
            decode(emissions)


def test_a_tiny_likelihood_beats_a_forbidden_move():
    likelihoods = np.array([[1, 1e-30, 1e-30], [0, 1, 1]], np.float32).T
    with np.errstate(divide="ignore"):
        assert STUCK.viterbi(np.log(likelihoods)).states.tolist() == [0, 0, 0]


@pytest.mark.parametrize("size", [1, 2, 5, 20, 140])
def test_equal_scores_give_the_lowest_states(size):
    trellis, emissions = bp.Trellis(np.zeros((size, size))), np.zeros((4, size))
    assert trellis.viterbi(emissions).states.tolist() == [0, 0, 0, 0]
    assert not trellis.viterbi_batch([emissions] * 9).states.any()


def test_float32_is_summed_in_float64():
    emissions = np.random.default_rng(0).standard_normal((2_200_000, 3), np.float32) - 5
    assert COINS.viterbi(emissions) == COINS.viterbi(emissions.astype(np.float64))


@pytest.mark.parametrize("empty", [[], np.zeros((0, 2)), np.zeros((0, 2), np.float32)])
def test_an_empty_sequence_is_an_empty_path(empty):
    paths = [STUCK.viterbi(empty), *STUCK.nbest(empty, 3)]
    paths += [STUCK.astar(empty, heuristic) for heuristic in HEURISTICS]
    assert [(path.states.shape, path.states.dtype, path.score) for path in paths] == [
        ((0,), np.intp, 0.0)
    ] * 6

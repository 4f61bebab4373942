"""Trellises from probabilities, from arcs and from span labels."""

import itertools
import pickle
import re

import numpy as np
import pytest

import bestpath as bp
from trellis_cases import numpy_viterbi, random_problem

from_probabilities = bp.Trellis.from_probabilities


@pytest.fixture
def sparse():
    return pytest.importorskip("scipy.sparse")


@pytest.mark.parametrize("half", [0.49, 0.51])
def test_a_sum_at_the_edge_of_the_tolerance_is_renormalised(half):
    trellis = from_probabilities([[half, half]] * 2, start=[half, half])
    assert np.exp([*trellis.transitions, trellis.start]) == pytest.approx(0.5)


def test_rows_from_a_book_are_renormalised():
    trellis = from_probabilities([[0.333, 0.666], [0.5, 0.501]], start=[0.334, 0.667])
    assert np.exp(trellis.transitions).sum(axis=1) == pytest.approx(1, abs=1e-15)
    assert np.exp(trellis.start).sum() == pytest.approx(1, abs=1e-15)


def test_a_row_may_share_its_sum_with_the_end_or_be_empty():
    moves, end = [[0.5, 0.4, 0], [0.2, 0.3, 0.5], [0, 0, 0]], [0.1, 1, 0.5]
    trellis = from_probabilities(moves, end=end)
    np.testing.assert_allclose(np.exp(trellis.transitions), moves)
    np.testing.assert_allclose(np.exp(trellis.end), end)
    assert not trellis.start.any()


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (([[1, 0], [1.2, -0.2]],), r"transitions\[1, 0\] is 1.2"),
        (([[1, 0], [0.5, 0.3]],), r"transitions\[1\] sums to 0.8"),
        (([[1, np.nan], [0, 1]],), r"transitions\[0, 1\] is nan"),
        ((np.eye(2), [0.5, 0.3]), "start sums to 0.8"),
        ((np.eye(2), None, [1, -1]), r"end\[1\] is -1"),
    ],
)
def test_wrong_probabilities(arguments, words, sparse):
    for form in (np.array, sparse.csr_array):
        with pytest.raises(ValueError, match=words):
            from_probabilities(form(arguments[0]), *arguments[1:])


@pytest.mark.parametrize("layout", ["coo", "csr", "csc", "lil", "dok", "dia"])
def test_sparse_matrices_with_duplicates_and_explicit_zeros(layout, sparse):
    entries = ([0.25, 0.25, 0.5, 0.0, 1.0], ([0, 0, 0, 1, 1], [0, 0, 1, 0, 1]))
    matrix = sparse.coo_matrix(entries).asformat(layout)
    stored = matrix.nnz
    np.testing.assert_equal(np.exp(from_probabilities(matrix).transitions), [[0.5, 0.5], [0, 1]])
    assert matrix.nnz == stored


def test_sparse_scores_are_ambiguous(sparse):
    with pytest.raises(TypeError, match="from_probabilities"):
        bp.Trellis(sparse.eye(3))


def test_fifty_thousand_states(sparse):
    rng, size = np.random.default_rng(0), 50_000
    sources = np.arange(size).repeat(10)
    targets = (sources + np.tile(rng.choice(size, 10, replace=False), size)) % size
    matrix = sparse.csr_array((np.full(10 * size, 0.1), (sources, targets)))
    trellis = pickle.loads(pickle.dumps(from_probabilities(matrix)))
    walk = [7]
    for _ in range(59):
        walk.append(targets[10 * walk[-1] + rng.integers(10)])
    emissions = rng.random((60, size), np.float32)
    emissions[range(60), walk] = 5
    for path in (
        trellis.viterbi(emissions),
        trellis.astar(emissions),
        trellis.nbest(emissions, 2)[0],
    ):
        assert path.states.tolist() == walk
    with pytest.raises(ValueError, match="use arcs"):
        _ = trellis.transitions


@pytest.mark.parametrize("density", [0.05, 0.5])
def test_arcs_matrix_and_pickle_hold_the_same_trellis(density):
    problem = random_problem(60, 30)
    problem.transitions[np.random.default_rng(1).random((60, 60)) > density] = -np.inf
    arcs = [column[::-1] for column in problem.trellis().arcs()]
    trellis = pickle.loads(pickle.dumps(bp.Trellis.from_arcs(60, *arcs, *problem[2:])))
    np.testing.assert_equal((trellis.transitions, trellis.start, trellis.end), problem[1:])
    assert trellis.viterbi(problem.emissions) == numpy_viterbi(*problem)


@pytest.mark.parametrize(
    ("arcs", "words"),
    [
        (([0, 0], [1, 1], [0, -1]), "from state 0 to state 1 is given twice"),
        (([0], [2], [0]), r"targets\[0\] is 2"),
        (([-1], [0], [0]), r"sources\[0\] is -1"),
        (([0], [1], [0, 0]), "scores has shape"),
        (([0], [1], [np.nan]), r"transitions\[0, 1\] is NaN"),
    ],
)
def test_wrong_arcs(arcs, words):
    with pytest.raises(ValueError, match=words):
        bp.Trellis.from_arcs(2, *arcs)


def test_a_trellis_is_immutable():
    transitions = np.zeros((2, 2))
    trellis = bp.Trellis(transitions)
    transitions[0, 0] = -np.inf
    assert trellis.viterbi(np.zeros((2, 2))).states.tolist() == [0, 0]
    with pytest.raises(ValueError, match="read-only"):
        trellis.transitions[0, 0] = 1
    with pytest.raises(AttributeError):
        trellis.start = [0, 0]


@pytest.mark.parametrize(
    ("labels", "grammar"),
    [
        ("O B-x I-x B-y I-y", r"(O|B-(.)(I-\2)*)*"),
        ("O B-x I-x E-x S-x B-y E-y", r"(O|S-.|B-(.)(I-\2)*E-\2)*"),
        ("B_x I_x L_x U_x O", r"(O|U_x|B_x(I_x)*L_x)*"),
        ("B M E S", r"(S|BM*E)*"),
    ],
)
def test_label_constraints_allow_exactly_the_well_formed_sequences(labels, grammar):
    labels = labels.split()
    trellis = bp.Trellis(*bp.label_constraints(dict(reversed(list(enumerate(labels))))))
    paths = trellis.nbest(np.zeros((4, len(labels))), 10**9)
    allowed = {"".join(labels[state] for state in path.states) for path in paths}
    texts = map("".join, itertools.product(labels, repeat=4))
    assert allowed == {text for text in texts if re.fullmatch(grammar, text)}


@pytest.mark.parametrize(
    "labels", [{"2": "I-x", "0": "O", "1": "B-x"}, {"I-x": 2, "O": 0, "B-x": 1}]
)
def test_labels_as_a_models_configuration_holds_them(labels):
    np.testing.assert_equal(bp.label_constraints(labels), bp.label_constraints(["O", "B-x", "I-x"]))


@pytest.mark.parametrize(
    ("labels", "scheme", "words"),
    [
        (["O", "PER"], None, r"labels\[1\] is 'PER'"),
        (["O", "I-PER"], None, "no label begins"),
        (["O", "B-PER", "I-PER"], "BIOES", "no label ends"),
        (["O", "S-PER"], "BIO", "not part of the BIO"),
        (["O"], "IOB1", "scheme must be one of"),
        ({"O": 1}, None, "numbers 0 to 0"),
        ([], None, "empty"),
    ],
)
def test_wrong_labels(labels, scheme, words):
    with pytest.raises(ValueError, match=words):
        bp.label_constraints(labels, scheme)

"""Scores in the forms that users hold them in, and the errors for those that can't be used."""

from fractions import Fraction

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import bestpath as bp
from trellis_cases import HEURISTICS, Problem, random_problem

TRELLIS = bp.Trellis([[0, -1, -2], [-3, 0, -1], [-1, -1, 0]])
SCORES = np.random.default_rng(0).integers(0, 9, (1500, 3)).astype(float)
DECODERS = [
    TRELLIS.viterbi,
    *(lambda scores, name=name: TRELLIS.astar(scores, name) for name in HEURISTICS),
    lambda scores: TRELLIS.nbest(scores, 2),
    lambda scores: TRELLIS.stream().push(scores),
]


class Tensor:
    """Stands in for a torch tensor that has gradients."""

    def __init__(self, array, requires_grad=True):
        self.array, self.requires_grad = array, requires_grad

    def detach(self):
        return Tensor(self.array, requires_grad=False)

    def __array__(self, dtype=None, copy=None):
        if self.requires_grad:
            raise RuntimeError("detach first")
        return self.array


def unaligned(array):
    return np.frombuffer(b"x" + array.tobytes(), offset=1).reshape(array.shape)


FORMS = {
    "list": np.ndarray.tolist,
    "fortran": np.asfortranarray,
    "strided": lambda a: a.repeat(2, axis=-1)[..., ::2],
    "strided float32": lambda a: np.asfortranarray(a, np.float32),
    "reversed": lambda a: a[::-1].copy()[::-1],
    "unaligned": unaligned,
    "field": lambda a: np.rec.fromarrays([a.astype("u1"), a])["f1"],
    "tensor": Tensor,
    "unmasked": np.ma.array,
    "fractions": np.vectorize(Fraction, otypes=[object]),
    **{t: lambda a, t=t: a.astype(t) for t in ["f2", "f4", "longdouble", ">f8", "u1", "i8"]},
}


@pytest.mark.parametrize("form", FORMS.values(), ids=FORMS)
def test_every_form_gives_the_same_result(form):
    problem = Problem(SCORES, SCORES[:3], SCORES[3], SCORES[4])
    assert bp.viterbi(*map(form, problem)) == bp.viterbi(*problem)
    batch = SCORES.reshape(100, 15, 3)
    np.testing.assert_equal(TRELLIS.viterbi_batch(form(batch)), TRELLIS.viterbi_batch(batch))


def test_data_frames():
    pandas = pytest.importorskip("pandas")
    for dtype in ("float64", "Float64", "Int32"):
        assert TRELLIS.viterbi(pandas.DataFrame(SCORES).astype(dtype)) == TRELLIS.viterbi(SCORES)


@pytest.mark.parametrize("decode", DECODERS)
@pytest.mark.parametrize(
    ("score", "words"), [(np.nan, "NaN"), (np.inf, r"\+inf"), (1e308, "1e308.*overflow")]
)
def test_a_bad_emission_is_named(decode, score, words):
    scores = SCORES.copy()
    scores[1234, 2] = score
    with pytest.raises(ValueError, match=rf"emissions\[1234, 2\] is {words}"):
        decode(scores)


@pytest.mark.parametrize("score", [np.nan, np.inf])
@pytest.mark.parametrize(("name", "place"), [("transitions", (3, 1)), ("start", 2), ("end", 4)])
def test_a_bad_model_score_is_named(name, place, score):
    problem = random_problem(5, 1)
    getattr(problem, name)[place] = score
    with pytest.raises(ValueError, match=rf"{name}\[{str(place).strip('()')}\] is"):
        problem.trellis()


@pytest.mark.parametrize("decode", DECODERS[:-1])
def test_overflow_is_not_called_an_impossible_sequence(decode):
    with pytest.raises(ValueError, match="overflows"):
        decode(np.full((3, 3), np.finfo(float).min))


def test_huge_scores_that_fit_are_decoded():
    assert TRELLIS.viterbi([[0, 1e300, 0], [-1e300, 0, 1e300]]).states.tolist() == [1, 2]
    with pytest.raises(ValueError, match=r"transition.*overflow"):
        bp.viterbi(np.zeros((4, 1)), [[1e308]])


@pytest.mark.parametrize(
    ("emissions", "error", "words"),
    [
        (np.zeros((5, 4)), ValueError, r"emissions has shape \(5, 4\); expected \(steps, 3\)"),
        (np.zeros(3), ValueError, r"shape \(3,\)"),
        (np.zeros((2, 5, 3)), ValueError, "viterbi_batch"),
        ([[0, 0, 0], [0]], ValueError, "emissions must be a rectangular"),
        ([[0, None, 0]], ValueError, r"emissions\[0, 1\] is NaN"),
        (None, TypeError, "emissions"),
        ([["0", "1", "2"]], TypeError, "emissions must hold real numbers"),
        (np.zeros((2, 3), complex), TypeError, "real numbers"),
        (np.zeros((2, 3), bool), TypeError, "booleans"),
        (np.ma.masked_equal(SCORES, 0), TypeError, "masked"),
        (list(np.ma.masked_equal(SCORES, 0)), TypeError, "masked"),
    ],
)
def test_wrong_emissions(emissions, error, words):
    with pytest.raises(error, match=words):
        TRELLIS.viterbi(emissions)


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda: bp.Trellis(np.zeros((2, 3))), ValueError, r"transitions has shape \(2, 3\)"),
        (lambda: bp.Trellis(np.zeros((0, 0))), ValueError, "transitions has shape"),
        (lambda: bp.Trellis([[0]], start=[0, 0]), ValueError, r"start has shape \(2,\)"),
        (lambda: bp.Trellis([[0]], end=0), ValueError, r"end has shape \(\)"),
        (lambda: TRELLIS.astar(SCORES, "best"), ValueError, "heuristic must be one of"),
        (lambda: TRELLIS.astar(SCORES, None), ValueError, "heuristic must be one of"),
        (lambda: TRELLIS.nbest(SCORES, 0), ValueError, "n must be at least 1"),
        (lambda: TRELLIS.nbest(SCORES, 2.0), TypeError, "n must be a whole number"),
    ],
)
def test_wrong_arguments(call, error, words):
    with pytest.raises(error, match=words):
        call()


def test_a_labelled_matrix_must_have_one_order():
    frame = pd.DataFrame([[0.1, 0.9], [0.8, 0.2]], index=["rain", "sun"], columns=["sun", "rain"])
    for build in (bp.Trellis, bp.Trellis.from_probabilities):
        with pytest.raises(ValueError, match="different orders"):
            build(frame)
    assert bp.Trellis(frame[frame.index]).transitions.tolist() == [[0.9, 0.1], [0.2, 0.8]]


@pytest.mark.parametrize("column", [pa.array, pl.Series, pd.Series])
def test_a_batch_may_be_a_column_of_lists(column):
    sequences, mask = [[[2.0, 0.0], [0.0, 1.0]], [[0.0, 1.0]]], [[0, 1], [1]]
    paths = bp.Trellis(np.zeros((2, 2))).viterbi_batch(column(sequences), mask=column(mask))
    assert paths.states.tolist() == [[-1, 1], [1, -1]]

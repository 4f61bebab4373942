import numpy as np
import pytest

import bestpath as bp
from trellis_cases import random_problem

STAY = bp.Trellis([[0, -np.inf], [-np.inf, 0]], end=[0, -np.inf])


@pytest.mark.parametrize("size", [1, 3, 20, 140])
@pytest.mark.parametrize("chunks", [1, 7, 6000])
def test_a_stream_gives_viterbis_path_and_holds_little(size, chunks):
    problem = random_problem(size, 5000)
    stream, parts = problem.trellis().stream(), []
    for chunk in np.array_split(problem.emissions, chunks):
        parts.append(stream.push(chunk))
        assert stream.pending < 50
    assert stream.score is None
    assert bp.Path(np.concatenate([*parts, stream.finish()]), stream.score) == bp.viterbi(*problem)


def test_states_come_out_as_soon_as_they_are_certain():
    stream = STAY.stream()
    assert all(len(stream.push([[0, 1]])) == 0 for _ in range(50_000))
    assert stream.pending == 50_000
    assert stream.push([[0, -np.inf]]).tolist() == [0] * 50_001
    assert (stream.finish().tolist(), stream.score) == ([], 0)


def test_a_refused_chunk_leaves_the_stream_as_it_was():
    stream = STAY.stream()
    stream.push([[1, 0]])
    with pytest.raises(ValueError, match="NaN"):
        stream.push([[0, 0]] * 5000 + [[0, np.nan]])
    assert (stream.finish().tolist(), stream.score) == ([0], 1)


def test_a_dead_end_is_named_by_its_step_in_the_whole_stream():
    stream = STAY.stream()
    stream.push([[0, -np.inf]] * 3)
    with pytest.raises(bp.NoPathError, match="step 4"):
        stream.push([[0, 0], [-np.inf, 0], [0, 0]])
    with pytest.raises(bp.NoPathError, match="step 4"):
        stream.finish()


def test_the_end_scores_count():
    stream = STAY.stream()
    stream.push([[-np.inf, 0]] * 2)
    with pytest.raises(bp.NoPathError, match="step 1"):
        stream.finish()


def test_a_finished_stream_takes_no_more():
    stream = STAY.stream()
    assert (stream.finish().tolist(), stream.score) == ([], 0)
    with pytest.raises(ValueError, match="finished"):
        stream.push([[0, 0]])

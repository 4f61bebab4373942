"""bp.align and bp.align_batch. The crate's tests hold each SIMD level to brute force."""

import pickle
import signal
import time
import tracemalloc
from itertools import groupby

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import bestpath as bp


def speech(frames, labels=6, peak=4, seed=0):
    """Whole scores, whose sums are exact and often tie, and the targets that they favour."""
    rng = np.random.default_rng(seed)
    spoken = rng.integers(1, labels, frames) * (rng.random(frames) < 0.4)
    scores = rng.integers(-9, -5, (frames, labels)).astype(float)
    scores[np.arange(frames), spoken] += peak
    return scores, [int(label) for label, _ in groupby(spoken) if label]


def as_trellis(targets, blank):
    columns = np.full(2 * len(targets) + 1, blank)
    columns[1::2] = targets
    states = np.arange(len(columns))
    ahead = states - states[:, None]
    allowed = (ahead == 0) | (ahead == 1) | (ahead == 2) & (columns != columns[:, None])
    parts = allowed, states < 2, states >= len(states) - 2
    return bp.Trellis(*(np.where(part, 0, -np.inf) for part in parts), columns=columns), columns


@given(st.integers(1, 700), st.integers(2, 40), st.sampled_from([0, 4]), st.integers(0, 99))
def test_the_path_is_that_of_a_trellis(frames, labels, peak, seed):
    scores, targets = speech(frames, labels, peak, seed)
    del targets[seed : 2 * seed]
    blank = seed % labels
    scores, targets = np.roll(scores, blank, axis=1), (np.array(targets, int) + blank) % labels
    trellis, columns = as_trellis(targets, blank)
    path, found = trellis.viterbi(scores[:, : columns.max() + 1]), bp.align(scores, targets, blank)
    assert (found.labels.tolist(), found.score) == (columns[path.states].tolist(), path.score)
    assert [span.label for span in found.spans] == targets.tolist()


def test_spans_have_their_frames_and_mean_scores():
    scores = np.full((7, 3), -9.0)
    scores[range(7), [0, 1, 1, 0, 1, 2, 2]] = [-1, -1, -2, 0, -3, 0, -1]
    found = bp.align(scores, [1, 1, 2])
    assert found.spans == [(1, 1, 3, -1.5), (1, 4, 5, -3), (2, 5, 7, -0.5)]
    assert (found.frame_scores.tolist(), found.score) == ([-1, -1, -2, 0, -3, 0, -1], -8)
    assert pickle.loads(pickle.dumps(found)) == found != bp.align(scores, [1, 2])
    assert b"_align" not in pickle.dumps(found)


def test_nothing_to_align():
    silence = bp.align(np.ones((3, 2)), [])
    assert (silence.labels.tolist(), silence.score, silence.spans) == ([0, 0, 0], 3, [])
    nothing = bp.align(np.ones((0, 2)), [])
    assert (nothing.labels.tolist(), nothing.score, nothing.spans) == ([], 0, [])
    assert bp.align_batch([], []) == bp.align_batch([], [], []) == []


@pytest.mark.parametrize(
    "layout",
    [
        np.ndarray.tolist,
        np.asfortranarray,
        lambda scores: scores.astype(np.float16),
        lambda scores: scores.astype(">f4"),
        lambda scores: scores[::-1, ::-1].copy()[::-1, ::-1],
        lambda scores: np.stack([scores, scores + np.nan], axis=1).astype(np.float32)[:, 0],
    ],
)
def test_any_layout_gives_the_same_alignment(layout):
    scores, targets = speech(99)
    assert bp.align(layout(scores), np.array(targets, np.uint8)) == bp.align(scores, targets)


def test_float32_is_read_in_place():
    scores, targets = speech(2000, labels=500)
    scores = scores.astype(np.float32)[:, ::-1]
    tracemalloc.start()
    bp.align(scores, targets)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < scores.nbytes / 10


@pytest.mark.parametrize("mask", [-1e9, -1e38, np.finfo(np.float32).min])
def test_a_masked_frame_spoils_no_other(mask):
    level, targets = speech(300)
    level[[0, 150]] = 0
    masked = level.astype(np.float32)
    masked[150] = masked[0, [0, targets[0]]] = mask
    assert bp.align(masked, targets).labels.tolist() == bp.align(level, targets).labels.tolist()


@pytest.mark.parametrize("mask", [-1e9, -1e30, np.finfo(np.float64).min])
@pytest.mark.parametrize("seed", range(8))
def test_a_mask_that_every_path_takes_is_taken_at_the_best_frames(seed, mask):
    _, targets = speech(60, seed=seed)
    scores = np.random.default_rng(seed).normal(3, 2, (120, 6))
    mild = scores.copy()
    scores[:, targets[2]], mild[:, targets[2]] = mask, -1e4
    assert bp.align(scores, targets).labels.tolist() == bp.align(mild, targets).labels.tolist()


def test_too_few_frames_say_how_many_are_needed():
    with pytest.raises(bp.NoPathError, match="4 targets need 6 frames, but log_probs has 5"):
        bp.align(np.zeros((5, 3)), [1, 1, 2, 2])
    assert bp.align(np.zeros((6, 3)), [1, 1, 2, 2]).labels.tolist() == [1, 0, 1, 2, 0, 2]


def test_a_forbidden_frame_is_named():
    scores, targets = speech(99)
    scores[41] = -np.inf
    with pytest.raises(bp.NoPathError, match=r"for sequence 1: .* by frame 41") as raised:
        bp.align_batch([scores[:9], scores], [[1], targets])
    assert (raised.value.step, raised.value.sequence) == (41, 1)


@pytest.mark.parametrize(("score", "name"), [(np.nan, "NaN"), (np.inf, "+inf"), (1e305, "1e305")])
def test_a_bad_score_is_named_even_if_no_path_reads_it(score, name):
    scores = np.zeros((20, 4))
    scores[17, 3] = score
    with pytest.raises(ValueError, match=r"log_probs\[17, 3\]") as raised:
        bp.align(scores, [1])
    assert name in str(raised.value)


@pytest.mark.parametrize(
    ("shape", "targets", "blank", "error", "message"),
    [
        ((5, 3), [1, 0], 0, ValueError, r"targets\[1\] is 0, the blank"),
        ((5, 3), [1, 2, 3], 0, ValueError, r"targets\[2\] is 3; expected a label from 0 to 2"),
        ((5, 3), [-100], 0, ValueError, r"targets\[0\] is -100"),
        ((5, 3), [1.5], 0, TypeError, "targets must hold label numbers"),
        ((5, 3), "ab", 0, TypeError, "targets must hold label numbers"),
        ((5, 3), [[1]], 0, ValueError, r"targets has shape \(1, 1\)"),
        ((5, 3), [1], 3, ValueError, "blank is 3, but log_probs has only 3 labels"),
        ((5, 3), [1], -1, ValueError, "blank must be at least 0"),
        ((5, 0), [], 0, ValueError, "only 0 labels"),
        ((1, 5, 3), [1], 0, ValueError, "align_batch takes many"),
    ],
)
def test_bad_arguments(shape, targets, blank, error, message):
    with pytest.raises(error, match=message):
        bp.align(np.zeros(shape), targets, blank)


@pytest.mark.parametrize("threads", [1, 3])
def test_a_batch_is_its_sequences_alone(threads):
    scores, targets = zip(*(speech(frames, seed=frames) for frames in (50, 0, 400, 7)), strict=True)
    alone = list(map(bp.align, scores, targets))
    assert bp.align_batch(scores, targets, threads=threads) == alone

    padded, padded_targets = np.full((4, 400, 6), np.nan), np.zeros((4, 400), int)
    lengths, counts = list(map(len, scores)), list(map(len, targets))
    for index in range(4):
        padded[index, : lengths[index]] = scores[index]
        padded_targets[index, : counts[index]] = targets[index]
    assert bp.align_batch(padded, padded_targets, lengths, target_lengths=counts) == alone


def test_a_bad_batch_names_its_sequence():
    scores = np.zeros((2, 5, 3))
    with pytest.raises(ValueError, match=r"sequence 1: targets\[0\] is 7"):
        bp.align_batch(scores, [[1], [7]])
    with pytest.raises(ValueError, match="2 sequences, but targets has 1"):
        bp.align_batch(scores, [[1]])
    with pytest.raises(ValueError, match=r"lengths\[1\] is 6"):
        bp.align_batch(scores, [[1], [1]], [5, 6])
    with pytest.raises(bp.NoPathError, match="sequence 0: 2 targets need 2 frames"):
        bp.align_batch(scores, [[1, 2], [1]], [1, 5])


@pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="needs POSIX timers")
def test_ctrl_c_stops_a_long_alignment():
    scores, targets = np.broadcast_to(0.0, (2_000_000, 3)), np.tile([1, 2], 300_000)
    previous = signal.signal(signal.SIGVTALRM, signal.default_int_handler)
    start = time.process_time()
    signal.setitimer(signal.ITIMER_VIRTUAL, 0.2)
    try:
        with pytest.raises(KeyboardInterrupt):
            bp.align(scores, targets)
    finally:
        signal.signal(signal.SIGVTALRM, previous)
    assert time.process_time() - start < 2

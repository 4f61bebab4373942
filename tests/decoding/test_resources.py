"""Limits, memory, threads, forks, Ctrl-C and SIMD levels."""

import multiprocessing
import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import bestpath as bp
from trellis_cases import numpy_viterbi, random_problem

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="reads /proc, or forks")


def python(code, **environment):
    command = [sys.executable, "-c", f"import numpy as np, bestpath as bp\n{code}"]
    return subprocess.run(command, env=os.environ | environment, capture_output=True, text=True)


def zeros(*shape):
    """An array of any size that takes no memory."""
    return np.broadcast_to(0.0, shape)


def test_searches_past_their_limits_are_refused():
    trellis = bp.Trellis(zeros(10, 10))
    with pytest.raises(ValueError, match="limit is 50000000 nodes"):
        trellis.astar(zeros(10**7, 10), "zero")
    with pytest.raises(ValueError, match="limit is 50000000 nodes"):
        trellis.nbest(zeros(10**7, 10), 2)
    with pytest.raises(ValueError, match="limit for 1000 steps is 20000 paths"):
        trellis.nbest(zeros(1000, 10), 20_001)
    with pytest.raises((MemoryError, ValueError)):
        trellis.viterbi(zeros(10**15, 10))
    assert len(trellis.nbest(zeros(2, 10), 10**30)) == 100


@linux_only
@pytest.mark.parametrize(("steps", "size", "megabytes"), [(10**7, 4, 100), (30_000, 200, 8)])
def test_viterbi_needs_little_beyond_its_result(steps, size, megabytes):
    result = python(f"""
import re
def peak(): return int(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1])
trellis, emissions = bp.Trellis(np.eye({size})), np.ones(({steps}, {size}), np.float32)
before = peak()
trellis.viterbi(emissions)
print(peak() - before)""")
    assert int(result.stdout) < 1000 * megabytes


@linux_only
@pytest.mark.parametrize(
    "call",
    [
        "astar(zeros(10**12))",
        "astar(zeros(10**7), 'zero')",
        "astar(zeros(10**6), 'transition+emission')",
        "nbest(zeros(10**12), 1)",
        "nbest(zeros(500_000), 40)",
        "nbest(zeros(20), 10**6)",
        "stream().push(zeros(10**7))",
    ],
)
def test_running_out_of_memory_is_an_error(call):
    result = python(f"""
import resource
trellis, zeros = bp.Trellis(np.eye(2)), lambda steps: np.broadcast_to(0.0, (steps, 2))
in_use = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (in_use + 50_000_000,) * 2)
trellis.{call}""")
    assert "ValueError: there is not enough memory" in result.stderr


def test_threads_share_a_trellis_while_it_learns_to_prune():
    problems = [random_problem(150, 40, seed, spread=6) for seed in range(16)]
    trellis = problems[0].trellis()
    with ThreadPoolExecutor(4) as pool:
        paths = list(pool.map(trellis.viterbi, [problem.emissions for problem in problems]))
    assert paths == [numpy_viterbi(problem.emissions, *problems[0][1:]) for problem in problems]


@linux_only
@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_forked_child_can_use_threads():
    problem = random_problem(20, 20_000)
    trellis, batch = problem.trellis(), problem.emissions.reshape(1000, 20, 20)
    expected = trellis.viterbi_batch(batch, threads=2)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        found = pool.apply_async(trellis.viterbi_batch, (batch, None, None, 2)).get(timeout=60)
    np.testing.assert_equal(found, expected)


@linux_only
@pytest.mark.parametrize(
    "call",
    [
        lambda trellis: trellis.viterbi(zeros(10**6, 500)),
        lambda trellis: trellis.viterbi_batch(zeros(4, 10**6, 500), threads=2),
        lambda trellis: trellis.astar(zeros(20_000, 500), "transition+emission"),
        lambda trellis: trellis.nbest(zeros(200, 500), 100_000),
        lambda trellis: trellis.stream().push(zeros(10**6, 500)),
    ],
)
def test_ctrl_c_stops_a_long_call(call):
    trellis = random_problem(500, 0).trellis()
    previous = signal.signal(signal.SIGPROF, signal.default_int_handler)
    started = time.process_time()
    signal.setitimer(signal.ITIMER_PROF, 0.05)
    try:
        with pytest.raises(KeyboardInterrupt):
            call(trellis)
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
        signal.signal(signal.SIGPROF, previous)
    assert time.process_time() - started < 1


def test_each_simd_cap_gives_the_same_paths():
    code = """
rng = np.random.default_rng(0)
print(bp.simd_level())
for size in (2, 4, 7, 30, 140):
    trellis, scores = bp.Trellis(rng.normal(size=(size, size))), 3 * rng.normal(size=(9, 9, size))
    print(trellis.viterbi(scores[0]), trellis.astar(scores[0]), trellis.viterbi_batch(scores))"""
    caps = ["avx512", "avx2", "neon", "portable"]
    outputs = [python(code, BESTPATH_SIMD=cap).stdout.split("\n", 1) for cap in caps]
    assert all(level in caps[index:] for index, (level, _) in enumerate(outputs))
    assert len({paths for _, paths in outputs}) == 1


def test_an_unknown_simd_cap_is_an_error():
    assert "ValueError: BESTPATH_SIMD" in python("bp.Trellis([[0]])", BESTPATH_SIMD="mmx").stderr

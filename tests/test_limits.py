"""Under a memory cap, a job that is too large raises, and one that fits still runs."""

import subprocess
import sys

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")

PROGRAM = """
import resource, numpy as np, bestpath as bp
from bestpath import hmm, jieba
from bestpath.jieba import posseg
segmenter, tagger = bp.Segmenter.bundled("zh"), bp.Tagger.bundled("en")
posseg.lcut("我")
text, words = "今天我们去北京看电影，" * 10**6, ["that", "can", "blorp"] * 10**6
zeros = np.broadcast_to(0.0, (1700, 1700))
in_use = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (in_use + 100_000_000,) * 2)
try:
    {call}
except (ValueError, MemoryError) as error:
    print(type(error).__name__, error)
print(len(bp.cut(text[:110_000])) > 0)
"""


@pytest.mark.parametrize(
    ("call", "message"),
    [
        ("bp.cut(text)", "not enough memory"),
        ("segmenter.spans(text[:3_000_000])", "emory"),
        ("segmenter.cut_batch([text[:11]] * 10**6, 1)", "emory"),
        ("segmenter.nbest(text[:900_000], 2)", "not enough memory"),
        ("segmenter.lattice(text[:900_000])", "not enough memory"),
        ("jieba.lcut(text)", "not enough memory"),
        ("posseg.lcut(text)", "not enough memory"),
        ("tagger.tag(words)", "not enough memory"),
        ("tagger.tag(words[:600_000])", "not enough memory"),
        ("tagger.tag_batch([words[:3]] * 10**6, 1)", "not enough memory"),
        ("bp.Trellis(zeros).posteriors(zeros[:3])", "not enough memory"),
        # While one thread takes the last memory, another's smallest request would abort.
        ("hmm.GaussianHMM(600, threads=1).fit(np.arange(50.0))", "emory"),
        ("hmm.GaussianHMM(3000).fit(np.arange(50.0))", "emory"),
        ("hmm.CategoricalHMM(2).fit([0, 4 * 10**7])", "emory"),
        ("hmm.GaussianHMM(4097).fit([0.0])", "4,096"),
        ("bp.Tagger.train([[(str(n), str(n))] for n in range(4097)])", "4096"),
        ("tagger.nbest(words[:1000], 10**6)", "the limit"),
    ],
)
def test_too_large_a_job_is_refused(call, message):
    command = [sys.executable, "-c", PROGRAM.format(call=call)]
    result = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert result.returncode == 0, result.stderr
    refusal, carries_on = result.stdout.splitlines()
    assert message in refusal
    assert carries_on == "True"

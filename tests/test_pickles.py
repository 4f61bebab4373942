"""Pickles made by release 0.1.0 still load, and new ones name only public paths."""

import io
import pickle
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import bestpath as bp
from bestpath import hmm

FORMATS = Path(__file__).parent / "formats"
SAMPLES = sorted(path.stem for path in FORMATS.glob("*.pickle"))
ROWS = [[3, 0], [2, 1], [3, 0], [0, 3], [1, 2]]
EMISSIONS = [[0, 1], [3, 0], [0, 9]]

pytestmark = pytest.mark.filterwarnings("ignore:this pickle names an earlier release")


def old(name):
    return pickle.loads((FORMATS / f"{name}.pickle").read_bytes())


@pytest.mark.parametrize(
    ("family", "X", "score", "path"),
    [
        ("categorical", "AANBB", -4.985574383756745, [0, 0, 1, 1, 1]),
        ("gaussian", ROWS, 1.0446520026492834, [1, 0, 1, 0, 0]),
        ("gmm", ROWS, 7.629140448804311, [1, 1, 1, 0, 0]),
        ("multinomial", ROWS, -6.07606407820463, [0, 0, 0, 1, 1]),
        ("poisson", ROWS, -13.555679564666374, [1, 1, 1, 0, 0]),
    ],
)
def test_an_old_hmm_decodes_saves_and_fits(family, X, score, path, tmp_path):
    model = old(f"hmm-{family}")
    model.save(tmp_path / "model.bestpath")
    for copy in (model, hmm.load(tmp_path / "model.bestpath")):
        found = copy.decode(X)
        assert (found[0], found[1].tolist()) == (pytest.approx(score), path)
    assert model.monitor_.converged
    assert np.isfinite(model.fit(X * 20).score(X))


def test_old_hmm_settings_and_results_are_whole():
    assert old("hmm-unfitted").get_params()["n_iter"] == 7
    model = old("hmm-gaussian")
    assert (list(model.state_names), list(model.feature_names_in_)) == (["a", "b"], ["x", "y"])
    ranked, intervals, statistics = old("hmm-results")
    assert ranked[1].states.tolist() == [1, 1, 1, 0, 1]
    assert intervals == hmm.intervals([1, 1, 1, 0, 0])
    assert statistics.log_likelihood == pytest.approx(-13.53367535208824)
    updated, expected = old("hmm-poisson"), old("hmm-poisson")
    updated.update(statistics)
    expected.update(expected.statistics(ROWS))
    np.testing.assert_allclose(updated.lambdas_, expected.lambdas_)


def test_old_text_models_keep_their_words():
    assert old("segmenter-unigram").cut("今天下雨云杉协议") == ["今天", "下雨", "云杉协议"]
    assert old("segmenter-bundled").cut("完美的云杉协议") == ["完", "美的", "云杉协议"]
    saved = bp.Tagger.load(FORMATS / "tagger-bigram.bestpath")
    words = ["we", "can", "fill", "the", "tin"]
    assert old("tagger-bigram").nbest(words, 3) == saved.nbest(words, 3)
    bundled = [bp.Tagger.bundled(name) for name in ("en", "en-ptb", "zh")]
    assert [tagger.tags for tagger in old("tagger-bundled")] == [tagger.tags for tagger in bundled]
    tokenizer, tagger, pair = old("jieba")
    assert tokenizer.lcut("支持云杉协议") == ["支", "持", "云杉协议"]
    assert [tuple(found) for found in tagger.lcut("云杉协议")] == [("云杉协议", "nz")]
    assert tuple(pair) == ("云杉", "n")


def test_old_trellises_and_results_are_whole():
    dense, sparse, path, searched, batch, constraints = old("trellis")
    assert dense.viterbi(EMISSIONS).score == path.score == searched.score == 11
    assert sparse.viterbi(EMISSIONS).states.tolist() == path.states.tolist() == [0, 0, 1]
    assert searched.stats.expanded == 3
    assert (batch.states.tolist(), batch.scores.tolist()) == ([[0, 0, 1], [0, 0, -1]], [11, 2])
    np.testing.assert_array_equal(constraints.start, [0, 0, -np.inf])
    [sentence], lattice, cutting, tagging = old("text-results")
    assert sentence.rows[0][1] == "we"
    assert [lattice[index].word for index in lattice.path] == ["今天", "下雨"]
    assert (cutting.f1, tagging.accuracy) == (1, 1)


@pytest.mark.parametrize("name", ["hmm-gmm", "jieba", "text-results"])
def test_an_old_pickle_loads_with_nothing_imported(name):
    code = "import pickle, sys; pickle.load(open(sys.argv[1], 'rb'))"
    subprocess.run([sys.executable, "-c", code, FORMATS / f"{name}.pickle"], check=True)


@pytest.mark.parametrize("name", SAMPLES)
def test_a_new_pickle_names_only_public_modules(name):
    modules = set()

    class Recorder(pickle.Unpickler):
        def find_class(self, module, name):
            modules.add(module)
            return super().find_class(module, name)

    Recorder(io.BytesIO(pickle.dumps(old(name)))).load()
    assert [module for module in modules if module.startswith("bestpath") and "._" in module] == []


@pytest.mark.parametrize("kind", ["segmenter", "tagger"])
def test_the_warning_of_an_earlier_model_points_at_the_caller(kind):
    with pytest.warns(UserWarning, match="earlier release") as caught:
        old(f"{kind}-bundled")
    assert caught[0].filename == __file__

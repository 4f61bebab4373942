"""Other processes get the same results: forked children, Dask and Spark."""

import copy
import multiprocessing
import os
import pickle
import sys

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from dask.distributed import Client, LocalCluster
from examples import dask_baum_welch, dask_corpus

import bestpath as bp
from bestpath import hmm, jieba

SEGMENTER = bp.Segmenter.bundled("zh").with_words(["云杉协议"])
TAGGER = bp.Tagger.bundled("zh")
TEXTS = [f"第{n}批设备明天改用云杉协议。" if n % 7 else None for n in range(60)]


def test_bundled_models_pickle_small():
    for model in (SEGMENTER, TAGGER, bp.Tagger.bundled("en"), jieba.Tokenizer()):
        assert len(pickle.dumps(model)) < 3000
    assert "云杉协议" in pickle.loads(pickle.dumps(SEGMENTER)).cut(TEXTS[1])


def everything_on_threads():
    texts = [text for text in TEXTS if text] * 200
    words = SEGMENTER.cut_batch(texts, threads=2)
    scores = np.random.default_rng(0).normal(size=(400, 50, 8))
    model = hmm.GaussianHMM(2, random_state=0, threads=2, n_init=2, tol=1.0)
    return (
        words,
        SEGMENTER.cut_batch(pa.array(texts), threads=2).to_pylist(),
        TAGGER.tag_batch(words, threads=2),
        bp.Trellis(scores[0, :8]).viterbi_batch(scores, threads=2).states.tolist(),
        model.fit(list(scores[:, :, :1])).means_.tolist(),
        jieba.lcut(texts[0]),
    )


@pytest.mark.skipif(sys.platform != "linux", reason="fork is safe only on Linux")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning", "ignore:.*fork:RuntimeWarning")
def test_a_forked_child_works_after_threads_were_used():
    expected = everything_on_threads()
    context = multiprocessing.get_context("fork")
    receiver, sender = context.Pipe(duplex=False)
    child = context.Process(target=lambda: sender.send(everything_on_threads()), daemon=True)
    child.start()
    assert receiver.poll(120), "the child hung"
    assert receiver.recv() == expected


@pytest.fixture
def corpus(tmp_path):
    (tmp_path / "corpus").mkdir()
    for part in range(3):
        table = pa.table({"id": range(part, len(TEXTS), 3), "text": TEXTS[part::3]})
        pq.write_table(table, tmp_path / "corpus" / f"{part}.parquet")
    return str(tmp_path / "corpus")


def assert_annotated(folder):
    words = SEGMENTER.cut_batch(pa.array(TEXTS))
    expected = pa.table({"text": TEXTS, "words": words, "tags": TAGGER.tag_batch(words)})
    expected = expected.append_column("id", pa.array(range(len(TEXTS))))
    found = pq.read_table(folder, columns=expected.column_names)
    assert len(pd.read_parquet(folder)) == len(TEXTS)
    assert sorted(found.to_pylist(), key=str) == sorted(expected.to_pylist(), key=str)


@pytest.fixture(scope="module")
def client():
    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, **options) as cluster,
        Client(cluster) as client,
    ):
        yield client


@pytest.mark.usefixtures("client")
def test_dask_annotates_a_corpus(corpus, tmp_path):
    dask_corpus.annotate_corpus(corpus, str(tmp_path / "out"), SEGMENTER, TAGGER)
    assert_annotated(tmp_path / "out")


def test_baum_welch_over_shards_equals_one_process(client):
    shards = client.map(dask_baum_welch.make_shard, range(3))
    sequences = [sequence for shard in client.gather(shards) for sequence in shard]
    start = hmm.GaussianHMM(2, random_state=0).initialize(sequences[:10])
    alone = copy.deepcopy(start).set_params(init_params="").fit(sequences)
    spread = dask_baum_welch.fit_on_shards(client, start, shards)
    assert spread.monitor_.iter == alone.monitor_.iter
    for name in ("startprob_", "transmat_", "means_", "covars_"):
        np.testing.assert_allclose(getattr(spread, name), getattr(alone, name), rtol=1e-9)


def test_spark_annotates_a_corpus(corpus, tmp_path, monkeypatch):
    sql = pytest.importorskip("pyspark.sql", reason="optional: needs pyspark and Java")
    from examples import spark_corpus

    monkeypatch.setenv("PYSPARK_PYTHON", sys.executable)
    monkeypatch.setenv("SPARK_LOCAL_IP", "127.0.0.1")
    builder = sql.SparkSession.builder.master("local[2]").config("spark.ui.enabled", "false")
    with builder.config("spark.driver.host", "127.0.0.1").getOrCreate() as spark:
        spark_corpus.annotate_corpus(spark, corpus, os.fspath(tmp_path / "out"), SEGMENTER, TAGGER)
    assert_annotated(tmp_path / "out")

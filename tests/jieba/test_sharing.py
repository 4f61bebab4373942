"""Tokenizers in several threads and processes."""

import copy
import multiprocessing
import os
import pickle
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

import bestpath as bp
from bestpath import jieba
from bestpath.jieba import posseg

LINE = "他来到了网易杭研大厦，\r\n签了云杉协议和3.5%的C++合同。\n"
LONG = LINE * 2000


def every_mode(text):
    return [
        jieba.lcut(text),
        jieba.lcut(text, cut_all=True),
        jieba.lcut_for_search(text, HMM=False),
        list(jieba.tokenize(text, "search")),
        posseg.lcut(text),
    ]


def test_parallel_mode_gives_the_same_tokens():
    expected = every_mode(LONG + "完")
    try:
        jieba.enable_parallel(3)
        assert every_mode(LONG + "完") == expected
    finally:
        jieba.disable_parallel()


def test_a_pickle_is_small_and_keeps_the_changes():
    tagger = posseg.POSTokenizer()
    tagger.add_word("云杉协议", tag="品牌")
    tagger.add_word("\ud800", 2)
    tagger.del_word("杭研")
    pickled = pickle.dumps(tagger)
    assert len(pickled) < 1000
    other = pickle.loads(pickled)
    assert pickle.loads(pickle.dumps(other.lcut(LINE))) == tagger.lcut(LINE) != posseg.lcut(LINE)
    assert (other.total, other.FREQ["\ud800"]) == (tagger.total, 2)


def test_a_pickle_needs_no_dictionary_file(tmp_path):
    path = tmp_path / "main.txt"
    path.write_text("来到了 5\n", "utf-8")
    pickled = pickle.dumps(jieba.Tokenizer(path).lcut)
    path.unlink()
    assert pickle.loads(pickled)("来到了北京", HMM=False) == ["来到了", "北", "京"]


def test_a_pickle_of_another_model_is_refused():
    state = jieba.Tokenizer().__getstate__()
    checksum, *words = state["_words"]
    with pytest.raises(bp.ModelFileError, match="differs from the one that was pickled"):
        jieba.Tokenizer().__setstate__({**state, "_words": (checksum ^ 1, *words)})


def test_a_copy_has_words_of_its_own():
    copy.copy(jieba.dt).add_word("云杉协议")
    assert jieba.get_FREQ("云杉协议") is None


def test_a_cut_sees_a_change_wholly_or_not_at_all():
    tokenizer = jieba.Tokenizer()
    with ThreadPoolExecutor(3) as pool:
        cuts = [pool.submit(tokenizer.lcut, LONG) for _ in range(20)]
        while not cuts[-1].done():
            tokenizer.add_word("云杉协议", 100)
            tokenizer.del_word("云杉协议")
    assert {cut.result().count("云杉协议") for cut in cuts} <= {0, 2000}


def test_no_word_is_lost_when_threads_add_at_once():
    tokenizer, words = jieba.Tokenizer(), [f"词{number}" for number in range(2000)]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(tokenizer.add_word, words, [1] * len(words)))
    assert tokenizer.total == jieba.dt.total + len(words)
    assert all(tokenizer.FREQ[word] == 1 for word in words)


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*multi-threaded:DeprecationWarning")
def test_a_child_forked_while_threads_cut_and_add():
    tokenizer, stop = jieba.Tokenizer(), threading.Event()

    def keep_busy():
        while not stop.is_set():
            tokenizer.add_word("杭研", 5)
            tokenizer.lcut(LONG)
            jieba.lcut(LONG)

    def child():
        tokenizer.add_word("云杉协议")
        sys.exit("云杉协议" not in tokenizer.lcut(LONG) or "".join(jieba.cut(LONG)) != LONG)

    jieba.enable_parallel(2)
    with ThreadPoolExecutor(2) as pool:
        try:
            busy = [pool.submit(keep_busy) for _ in range(2)]
            for _ in range(5):
                process = multiprocessing.get_context("fork").Process(target=child, daemon=True)
                process.start()
                process.join(20)
                assert process.exitcode == 0
        finally:
            stop.set()
            jieba.disable_parallel()
    assert [thread.exception() for thread in busy] == [None, None]

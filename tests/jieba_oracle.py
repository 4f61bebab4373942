"""jieba 0.42.1 itself, as the oracle for bestpath.jieba."""

import copy
from collections import ChainMap
from functools import cache

import jieba.posseg

import jieba
from bestpath.jieba import posseg


@cache
def _loaded():
    """The default tokenizer, built without the cache that jieba keeps in the temporary folder."""
    tokenizer = jieba.Tokenizer()
    tokenizer.FREQ, tokenizer.total = tokenizer.gen_pfdict(tokenizer.get_dict_file())
    tokenizer.initialized = True
    return tokenizer


def fresh_tagger():
    """An unchanged POSTokenizer of jieba's. Its `tokenizer` shares the large tables."""
    jieba.finalseg.Force_Split_Words.clear()
    tokenizer = copy.copy(_loaded())
    tokenizer.FREQ, tokenizer.user_word_tag_tab = ChainMap({}, tokenizer.FREQ), {}
    tagger = object.__new__(jieba.posseg.POSTokenizer)
    tagger.tokenizer, tagger.word_tag_tab = tokenizer, ChainMap({}, jieba.posseg.dt.word_tag_tab)
    return tagger


def assert_same_tokens(ours, tagger, text):
    """The Tokenizer `ours` agrees on `text` with jieba's `tagger`, but for jieba's faults."""
    theirs = tagger.tokenizer
    for hmm in (True, False):
        assert ours.lcut(text, HMM=hmm) == theirs.lcut(text, HMM=hmm)
        assert ours.lcut_for_search(text, hmm) == theirs.lcut_for_search(text, hmm)
        for mode in ("default", "search"):
            assert list(ours.tokenize(text, mode, hmm)) == list(theirs.tokenize(text, mode, hmm))
        tagged = posseg.POSTokenizer(ours).lcut(text, hmm)
        assert list(map(tuple, tagged)) == list(_with_deletions(tagger, text, hmm))

    found = ours.lcut(text, cut_all=True)
    expected = [word for word in theirs.cut(text, cut_all=True) if word]
    invented = [word for word in expected if word not in text]
    if invented:
        assert all(word and word in text for word in found)
        assert set(expected) - set(invented) <= set(found)
    else:
        assert found == expected


def _with_deletions(tagger, text, hmm):
    """jieba's pairs, with the deleted words that its HMM joined again taken apart."""
    for word, flag in tagger.cut(text, hmm):
        deleted = word in jieba.finalseg.Force_Split_Words and not tagger.FREQ[word]
        if deleted and len(word) > 1 and jieba.finalseg.re_han.fullmatch(word):
            yield from ((c, tagger.word_tag_tab.get(c, "x")) for c in word)
        else:
            yield word, flag

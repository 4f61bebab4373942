import itertools
import pickle
import random

import numpy as np
import pytest

import bestpath as bp

BIO = [
    "John/B-PER Smith/I-PER left/O New/B-LOC York/I-LOC",
    "Mary/B-PER Ann/I-PER Smith/I-PER saw/O Paris/B-LOC",
    "they/O left/O Mary/B-PER in/O New/B-LOC York/I-LOC City/I-LOC",
]
OPTIONS = [{}, {"model": "hmm"}, {"model": "hmm", "order": 1}]


def parsed(lines):
    return [[tuple(pair.split("/")) for pair in line.split()] for line in lines]


def closed(sentence, letters="BIES"):
    """The same spans in BIOES, or its like with other letters."""
    following = [tag for _, tag in sentence[1:]] + ["O"]
    for (word, tag), after in zip(sentence, following, strict=True):
        role = "BI".find(tag[0]) if after[0] == "I" else 3 - "BI".find(tag[0])
        yield word, tag if tag == "O" else letters[role] + tag[1:]


def assert_well_formed(tagger, vocabulary, usual_spelling=str):
    moves, start, end = bp.label_constraints(list(map(usual_spelling, tagger.tags)))
    rng = random.Random(0)
    for length in [1, 2, 3, 6] * 25:
        words = rng.choices(vocabulary, k=length)
        results = [tagger.tag(words), tagger.tag(words, "astar"), *tagger.tag_batch([words])]
        results.append(tagger.tag_text(" \u200b ".join(words)))
        taggings = [[tag for _, tag in pairs] for pairs in results]
        for tags in taggings + [tags for tags, _ in tagger.nbest(words, 30)]:
            path = [tagger.tags.index(tag) for tag in tags]
            assert np.isfinite(start[path[0]] + moves[path[:-1], path[1:]].sum() + end[path[-1]])


@pytest.mark.parametrize("options", OPTIONS)
@pytest.mark.parametrize("letters", [None, "BIES", "BILU"])
@pytest.mark.parametrize("copies", [1, 300])
def test_well_formed_spans_teach_only_well_formed_ones(options, letters, copies):
    sentences = [list(closed(s, letters)) if letters else s for s in parsed(BIO)]
    tagger = pickle.loads(pickle.dumps(bp.Tagger.train(sentences * copies, **options)))
    assert_well_formed(tagger, [word for word, _ in itertools.chain(*sentences)] + ["Zug"])
    assert tagger.evaluate(sentences).accuracy == 1


@pytest.mark.parametrize("options", OPTIONS)
@pytest.mark.parametrize("letters", [None, "BIES"])
@pytest.mark.parametrize(
    "spell",
    [
        str.lower,
        lambda tag: "-".join(tag.split("-")[::-1]),
        lambda tag: "_".join(tag.lower().split("-")[::-1]),
        # A kind that is a span letter itself, as one of the tags of jieba is.
        lambda tag: "-".join(tag.replace("PER", "m").split("-")[::-1]),
    ],
)
def test_labels_may_be_in_lower_case_or_end_with_their_letter(options, letters, spell):
    sentences = [list(closed(s, letters)) if letters else s for s in parsed(BIO)]
    usual = {spell(tag): tag for _, tag in itertools.chain(*sentences)}
    tagger = bp.Tagger.train([[(w, spell(tag)) for w, tag in s] for s in sentences], **options)
    assert_well_formed(tagger, [word for word, _ in itertools.chain(*sentences)], usual.get)


@pytest.mark.parametrize("options", OPTIONS)
def test_a_word_that_only_continued_spans_can_begin_one(options):
    tagger = bp.Tagger.train(parsed(BIO) * 300, **options)
    assert [tag for _, tag in tagger.tag(["Smith", "left", "York"])] == ["B-PER", "O", "B-LOC"]


def test_one_slip_in_the_corpus_does_not_lift_the_rules():
    tagger = bp.Tagger.train(parsed(BIO * 50 + ["saw/O York/I-LOC"]), "hmm")
    assert tagger.tag(["Smith"]) == [("Smith", "B-PER")]


def test_fine_tuning_keeps_the_rules_for_new_kinds_too():
    tuned = bp.Tagger.train(parsed(BIO) * 20).fine_tune(parsed(["saw/O Acme/B-ORG Ltd/I-ORG"]))
    assert_well_formed(tuned, ["Acme", "Ltd", "Smith", "York", "saw", "Zug"])


@pytest.mark.parametrize("options", OPTIONS)
def test_labels_that_keep_other_rules_are_learned_as_they_are(options):
    iob1 = parsed(["Smith/I-PER left/O York/I-LOC", "Ann/I-PER Bob/B-PER left/O"])
    assert bp.Tagger.train(iob1 * 5, **options).evaluate(iob1).accuracy == 1


def test_a_sentence_too_short_for_any_span_is_refused():
    tagger = bp.Tagger.train(parsed(["a/B b/E"]))
    for call in tagger.tag, lambda w: tagger.tag(w, "astar"), lambda w: tagger.nbest(w, 2):
        with pytest.raises(ValueError, match="well-formed spans"):
            call(["a"])

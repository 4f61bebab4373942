import gzip
import io
import tracemalloc

import pytest

from bestpath import _files
from bestpath.corpus import column_for, read_conllu, read_segmented, read_tagged, write_conllu

CONLLU = """\
# sent_id = 1
# text = Don't go
1-2	Don't	_	_	_	_	_	_	_	_
1	Do	do	AUX	VB	Mood=Imp|VerbForm=Fin	3	aux	_	_
2	n't	not	PART	RB	_	3	advmod	_	_
3	go	go	VERB	VB	VerbForm=Inf	0	root	_	SpaceAfter=No
3.1	gone	go	VERB	VBN	_	_	_	3:conj	_

# sent_id = 2
1	#	#	SYM	NN	_	0	root	_	_
2	1/2	1/2	NUM	CD	_	1	nummod	_	_

"""
SLASHED = "Do/AUX n't/PART go/VERB\n#/SYM 1/2/NUM\n"
COLUMNS = "Do\tAUX\nn't\tPART\ngo\tVERB\n\n#\tSYM\n1/2\tNUM\n"
SENTENCES = [[("Do", "AUX"), ("n't", "PART"), ("go", "VERB")], [("#", "SYM"), ("1/2", "NUM")]]

SAVED_AS = {
    "clean": lambda text: text.encode(),
    "gzip": lambda text: gzip.compress(text.encode()),
    "utf-16": lambda text: text.encode("utf-16"),
    "notepad": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "no last line end": lambda text: text.rstrip().encode(),
    "spaces for tabs": lambda text: text.replace("\t", "   ").encode(),
    "trailing blanks": lambda text: text.replace("\n", " \t\n").encode(),
    "more blank lines": lambda text: ("\n\n" + text.replace("\n\n", "\n\n\n\n")).encode(),
    "a comment on top": lambda text: ("# My tagged corpus\n# Draft\n" + text).encode(),
}


def tagged(text, column="upos"):
    return list(read_tagged(io.StringIO(text), column))


@pytest.mark.parametrize("text", [CONLLU, SLASHED, COLUMNS], ids=["conllu", "slashed", "columns"])
@pytest.mark.parametrize("way", SAVED_AS)
def test_files_as_people_save_them(tmp_path, text, way):
    path = tmp_path / "corpus"
    path.write_bytes(SAVED_AS[way](text))
    assert list(read_tagged(path)) == SENTENCES


def test_conllu_sentences_are_told_apart_by_their_numbering():
    for text in CONLLU.replace("\n\n", "\n"), CONLLU.replace("\n", "\n\n"):
        assert "".join(map(str, read_conllu(io.StringIO(text)))) == CONLLU


@pytest.mark.parametrize("reader", [read_tagged, read_segmented])
@pytest.mark.parametrize("text", [CONLLU, SLASHED, COLUMNS + "\n"], ids=range(3))
def test_sentences_come_one_at_a_time(reader, text, monkeypatch):
    monkeypatch.setattr(_files, "BLOCK_BYTES", 4096)
    file = io.BytesIO(text.encode() * (copies := 15_000 // text.count("\n")) + b"\xff")
    sentences = reader(file)
    assert file.tell() < 40_000
    tracemalloc.start()
    try:
        assert sum(1 for _ in zip(range(copies), sentences, strict=False)) == copies
        assert tracemalloc.get_traced_memory()[1] < 200_000
    finally:
        tracemalloc.stop()
    with pytest.raises(ValueError, match="not valid UTF-8"):
        list(sentences)


def test_each_column():
    first = next(read_conllu(io.StringIO(CONLLU)))
    assert first.text == "Don't go"
    assert first.tags("xpos") == ["VB", "RB", "VB"]
    assert first.tags("upos+feats") == ["AUX|Mood=Imp|VerbForm=Fin", "PART", "VERB|VerbForm=Inf"]
    for column in "upos", "xpos", "upos+feats":
        assert column_for(first.tags(column)) == column
        assert str(first.with_tags(first.tags(column), column)) == str(first)


def test_writing_changes_only_the_tags(tmp_path):
    path = tmp_path / "corpus.conllu"
    path.write_text(CONLLU)
    retagged = (s.with_tags(["?"] * len(s.words), "xpos") for s in read_conllu(path))
    write_conllu(retagged, path)
    expected = CONLLU
    for tag in "VB", "RB", "NN", "CD":
        expected = expected.replace(f"\t{tag}\t", "\t?\t")
    assert path.read_text() == expected


def test_columns_from_a_spreadsheet():
    assert tagged('Word\tTag\n""""\tPUNCT\n","\tPUNCT\n"\tPUNCT\nNew York\tPROPN\n') == [
        [('"', "PUNCT"), (",", "PUNCT"), ('"', "PUNCT"), ("New York", "PROPN")]
    ]


@pytest.mark.parametrize(
    "text",
    [
        'New York,PROPN\n",",PUNCT\n,\n#,SYM\n"""",PUNCT\n',
        'My corpus;\n;\nWord;POS tag\nNew York;PROPN\n,;PUNCT\n;\n#;SYM\n"""";PUNCT\n',
        '"New York", PROPN,,\n",", PUNCT,,\n\n#, SYM,,\n"""", PUNCT,,\n',
        'tag\tword\nPROPN\tNew York\nPUNCT\t,\n\nSYM\t#\nPUNCT\t"\n',
        ',sentence_id,word,tag\n0,1,New York,PROPN\n1,1,",",PUNCT\n2,2,#,SYM\n3,2,"""",PUNCT\n',
        'sentence,word,tag\n1,New York,PROPN\n,,\n1,",",PUNCT\n2,#,SYM\n\n2,"""",PUNCT\n',
        'Word,NE\nNew York,PROPN\n",",PUNCT\nWord,NE\n#,SYM\n"""",PUNCT\n',
        'id\tword\tpos\n1\tNew York\tPROPN\n2\t,\tPUNCT\n1\t#\tSYM\n2\t"\tPUNCT\n',
        'doc_id,sid,token,pos\na,1,New York,PROPN\na,1,",",PUNCT\nb,1,#,SYM\nb,1,"""",PUNCT\n',
        'Sentence #\tWord\tPOS\nS1\tNew York\tPROPN\n\t,\tPUNCT\nS2\t#\tSYM\n\t"\tPUNCT\n',
    ],
)
def test_tables(text):
    assert tagged(text) == [[("New York", "PROPN"), (",", "PUNCT")], [("#", "SYM"), ('"', "PUNCT")]]


@pytest.mark.parametrize("joint", ["/", "_", " ", "\t\t"])
def test_words_may_hold_any_separator(joint):
    pairs = [("1,000", "m"), ("a/b", "n"), ("#topic", "n"), ("a_b", "n"), (";", "w")]
    read = tagged("".join(f"{word}{joint}{tag}\n" for word, tag in pairs))
    assert [pair for sentence in read for pair in sentence] == pairs


def test_older_universal_tags_belong_in_upos():
    assert column_for(["NOUN", "VERB", "CONJ"]) == "upos"
    assert column_for(["NN", "VB", "SYM"]) == "xpos"


def test_a_gzipped_file_is_written_back_gzipped(tmp_path):
    write_conllu(read_conllu(io.StringIO(CONLLU)), tmp_path / "out.conllu.gz")
    assert gzip.decompress((tmp_path / "out.conllu.gz").read_bytes()).decode() == CONLLU


@pytest.mark.parametrize("tag", ["", "A\tB", ("go", "VERB")])
def test_a_tag_that_would_break_the_format_is_refused(tag):
    with pytest.raises((TypeError, ValueError), match="tags: "):
        next(read_conllu(io.StringIO(CONLLU))).with_tags(["A", "B", tag])


def test_phrase_brackets_are_not_part_of_words_or_tags():
    assert tagged("[北京/ns 大学/n]nt [/w") == [[("北京", "ns"), ("大学", "n"), ("[", "w")]]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CONLLU.replace("\tadvmod", ""), "line 5: .*10 fields.*found 9"),
        (CONLLU.replace("PART", "_"), "line 5: .*no UPOS tag"),
        (CONLLU.replace("2\tn't", "7\tn't"), "line 5: expected word number 2"),
        ("a/X b/Y\nc/X d\n", "line 2: expected word/TAG, found 'd'"),
        ("a/X b/\n", "line 1: expected word/TAG"),
        ("a\tX\nb\n", "line 2: expected a word and a tag"),
        ("My corpus\na\tX\n", "line 1: .*title"),
        ("a,X\n,,,\nb,Y\n", "line 2: expected a word and a tag"),
        ("a,X\n1,000,NUM\n", "line 2: expected a word and a tag.*header"),
        ("a X B-NP\nb Y I-NP\nc Y\n", "line 3: .*3 columns"),
        ("These words have no tags\n", "line 1: expected word/TAG"),
        ("These words have no tags\nAnd nor do these ones\n", "line 1: expected word/TAG"),
        ("a b\tX Y\nc d\tY X\n", "line 1: the tags have spaces"),
        ("Wort,POS\na,X\n", "line 1: if 'Wort' heads the words"),
        pytest.param("".join(f"X\tw{n}\n" for n in range(50)), "line 1: .*first", id="swapped"),
    ],
)
def test_errors_name_the_line(text, message):
    with pytest.raises(ValueError, match=message):
        tagged(text)


DOGS = [[("Dogs", "NNS"), ("bark", "VBP")], [("#", "#")]]
CHUNKS = [[("Dogs", "B-NP"), ("bark", "B-VP")], [("#", "O")]]


@pytest.mark.parametrize(
    ("text", "column"),
    [
        ("Dogs NNS B-NP\nbark VBP B-VP\n\n# # O\n", 3),
        ("-DOCSTART- -X- -X- O\n\nDogs NNS B-NP O\nbark VBP B-VP O\n\n# # O O\n", -2),
        ("# id = 1\n1\tDogs\tNNS\tB-NP\n2\tbark\tVBP\tB-VP\n\n1\t#\t#\tO\n", "4"),
        ("Dogs dogs NNS B-NP\nbark bark VBP B-VP\n\n# # # O\n", 4),
        (
            "Sentence #,Word,POS,Tag\nSentence: 1,Dogs,NNS,B-NP\n"
            ",bark,VBP,B-VP\nSentence: 2,#,#,O\n",
            "Tag",
        ),
        ("word\tupos\txpos\nDogs\tNNS\tB-NP\nbark\tVBP\tB-VP\n\n#\t#\tO\n", "xpos"),
    ],
)
def test_the_first_tags_are_read_unless_a_column_is_chosen(text, column):
    found = read_tagged(io.StringIO(text))
    assert list(found) == DOGS
    assert any(not left.lines for left in found.left_out)
    assert tagged(text, column) == CHUNKS
    with pytest.raises(ValueError, match="no column is called 9"):
        tagged(text, 9)

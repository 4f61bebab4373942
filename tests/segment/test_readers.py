"""Dictionaries and segmented text, as people really save them."""

import gzip
import io

import pytest

from bestpath.corpus import read_dictionary, read_segmented

ENTRIES = [
    ("云杉协议", 50, "nz"),
    ("Blue Heron", 1200, None),
    ("灯塔", None, "n"),
    ("河口", None, None),
]
CLEAN = "云杉协议 50 nz\nBlue Heron 1200\n灯塔 n\n河口\n"


def parsed(text, **options):
    return read_dictionary(io.StringIO(text), **options)


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.encode(),
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        gzip.compress(CLEAN.encode(), mtime=0),
        CLEAN.replace("\n", "\r\n").encode(),
        CLEAN.replace("\n", "\r").encode(),
        "# my words\n\n  云杉协议   nz\u3000５０ \n\nBlue Heron  1,200\n灯塔 N\n河口".encode(),
        "云杉协议\t50\tNZ\nBlue Heron\t1200.0\n灯塔\t\tn\n河口\n".encode(),
        '云杉协议,50,nz\r\n"Blue Heron","1,200",\r\n,,\r\n灯塔,,n\r\n河口,,\r\n'.encode(
            "utf-8-sig"
        ),
        "Mine;;\n\n词性;词语;词频\nnz;云杉协议;50\n;Blue Heron;1200\nn;灯塔;\n;河口;\n".encode(),
        "云杉协议，50，nz\nBlue Heron，1200\n灯塔，n\n河口\n".encode(),
        "id,word,count,tag\n1,云杉协议,50,nz\n2,Blue Heron,1\xa0200\n3,灯塔,,n\n4,河口".encode(),
        ",云杉协议,50,nz\n,Blue Heron,1200\n,灯塔,,n\n,河口".encode(),
        f"Word Count Tag\n{CLEAN}".encode(),
    ],
    ids=range(14),
)
def test_every_form_reads_like_the_clean_file(content, tmp_path):
    path = tmp_path / "words.txt"
    path.write_bytes(content)
    with path.open("rb") as file:
        assert read_dictionary(path) == read_dictionary(file) == ENTRIES


@pytest.mark.parametrize(
    ("line", "entry"),
    [
        ("Blue Heron", ("Blue Heron", None, None)),
        ("云杉协议 50 专名", ("云杉协议", 50, "专名")),
        ("Vitamin C", ("Vitamin C", None, None)),
        ("iPhone 15", ("iPhone", 15, None)),
        ("iPhone 15 8", ("iPhone 15", 8, None)),
        ("iPhone 15\t", ("iPhone 15", None, None)),
        ("iPhone 15 Pro Max", ("iPhone 15 Pro Max", None, None)),
        ("1,2-二氯乙烷 5 n", ("1,2-二氯乙烷", 5, "n")),
        ("一不做，二不休", ("一不做，二不休", None, None)),
        ("12,500", ("12,500", None, None)),
        ("#话题# 3", ("#话题#", 3, None)),
        ("有 0.018", ("有", 0.018, None)),
        ("Le Nan inf", ("Le Nan inf", None, None)),
        ('"5"" 屏",3', ('5" 屏', 3, None)),
    ],
)
def test_what_belongs_to_the_word(line, entry):
    assert parsed(line) == [entry]


def test_jiebas_rule_for_tags_is_an_option():
    assert parsed("云杉协议 mine", like_jieba=True) == [("云杉协议", None, "mine")]


def test_a_spaced_tag_among_tabs_is_refused():
    with pytest.raises(ValueError, match="has spaces between its fields"):
        parsed("云杉协议\t5\n杭研 nz")


@pytest.mark.parametrize("word", ["1,3,5-三甲苯", "N,N,N-三甲基", "iPhone 15 Pro"])
def test_a_word_in_a_plain_list_that_looks_like_fields(word):
    words = ["云杉协议", word, "杭研"]
    assert parsed("\n".join(words)) == [(word, None, None) for word in words]


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("灯塔 3\n\n河口 -5 n", "negative"),
        ("灯塔 3\n\n河口 5 n extra", "too many fields"),
        ("灯塔 3\n\n河口 5 6 7", "too many fields"),
        ("灯塔\t3\n\n河口\t5\tn\textra", "too many fields"),
        ("灯塔,3\n山,4\n河口,5,6", "too many fields"),
        ("灯塔\t3\n\n河口\t5o", "neither a count nor a tag"),
        ("灯塔,3\n山,4\n河口,n/a,n", "expected a count"),
        ('灯塔,3\n山,4\n"河\n口",5', "not closed"),
        ("灯塔\t3\n\n\t5\tn", "no word"),
        ("灯塔\t3\n\n河口 5 n", "spaces between its fields"),
        ("灯塔 3\n\n" + "河" * 257, "at most 256"),
    ],
)
def test_a_senseless_line_is_reported_with_its_number(text, problem):
    with pytest.raises(ValueError, match=f"line 3: .*{problem}"):
        parsed(text)


def test_gbk_needs_its_name(tmp_path):
    path = tmp_path / "words.txt"
    path.write_text(CLEAN, "gbk")
    assert read_dictionary(path, encoding="gbk") == ENTRIES
    with pytest.raises(ValueError, match=r'words.txt, line 1: .*encoding="gbk"'):
        read_dictionary(path)


def conllu(*sentences):
    row = "{}\t{}" + "\t_" * 8 + "\n"
    return "\n".join(
        "# text\n" + "".join(row.format(*word) for word in enumerate(words, 1))
        for words in sentences
    )


@pytest.mark.parametrize(
    "text",
    [
        "今天 下雨\n我们 不 去\n",
        "\ufeff 今天\u3000下雨 \r\n\r\n我们\t不  去",
        "今天/t 下雨/v\n我们/r 不/d 去/v\n",
        "今天\tNOUN\n下雨\tVERB\n\n我们\tPRON\n不\tADV\n去\tVERB\n",
        "今 B\n天 E\n下 B\n雨 E\n\n我 B\n们 E\n不 S\n去 S\n",
        "今天/下雨\n我们/不/去\n",
        "今天 / 下雨\n我们 / 不 / 去\n",
        conllu(["今天", "下雨"], ["我们", "不", "去"]),
    ],
)
def test_forms_of_segmented_text(text):
    assert list(read_segmented(io.StringIO(text))) == [["今天", "下雨"], ["我们", "不", "去"]]


def test_text_that_is_not_segmented_is_refused():
    with pytest.raises(ValueError, match="expected spaces between the words"):
        list(read_segmented(io.StringIO("今天下雨所以我们不去了。\n明天再说吧，好不好？\n")))

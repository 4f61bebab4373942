"""Dictionaries, as people really save them."""

import gzip
import io

import pytest

import bestpath as bp
from bestpath import _files
from bestpath.corpus import read_dictionary
from bestpath.files import ReadError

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
        "0,云杉协议,50,nz\n1,Blue Heron,1200\n2,灯塔,,n\n3,河口".encode(),
        ",0,1,2\n0,云杉协议,50,nz\n1,Blue Heron,1200,\n2,灯塔,,n\n3,河口,,".encode(),
        "序号,名称,词频,词性\n1,云杉协议,50,nz\n2,Blue Heron,1200\n3,灯塔,,n\n4,河口".encode(),
        f"{CLEAN}合计 1250".encode(),
        "词,词频,词性\n云杉协议,50,nz\nBlue Heron,1200\n\ufeff词,词频,词性\n".encode()
        + "灯塔,,n\n河口\u200b".encode(),
    ],
    ids=range(19),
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
        ('灯塔\t3\n山\t4\n"河\n口"\t5', "not closed"),
        ("灯塔 3\n\n河\0口", "NUL"),
        ("灯塔\t3\n\n\t5\tn", "no word"),
        ("灯塔\t3\n\n河口 5 n", "spaces between its fields"),
        ("灯塔 3\n\n" + "河" * 257, "at most 256"),
    ],
)
def test_a_senseless_line_is_reported_with_its_number(text, problem):
    with pytest.raises(ValueError, match=f"line 3: .*{problem}"):
        parsed(text)


@pytest.mark.parametrize(
    ("text", "entries"),
    [
        (",count\n云杉,3\n灯塔,4", [("云杉", 3, None), ("灯塔", 4, None)]),
        ("9\t云杉\n4\t灯塔", [("云杉", 9, None), ("灯塔", 4, None)]),
        (",word\n0,云杉\n1,灯塔", [("云杉", None, None), ("灯塔", None, None)]),
        (",w,n\n0,云杉,3\n1,灯塔,4", [("云杉", 3, None), ("灯塔", 4, None)]),
        ("云杉/nz\nv8/nz", [("云杉", None, "nz"), ("v8", None, "nz")]),
        ("云杉,ORG\n灯塔,LOC", [("云杉", None, "ORG"), ("灯塔", None, "LOC")]),
        ("110,5,m\n120,4,m", [("110", 5, "m"), ("120", 4, "m")]),
        ("山 1\n河 2\n合计 9", [("山", 1, None), ("河", 2, None), ("合计", 9, None)]),
        ("山 1.200\n河 2.375", [("山", 1.2, None), ("河", 2.375, None)]),
    ],
)
def test_which_column_holds_what(text, entries):
    assert parsed(text) == entries


@pytest.mark.parametrize(
    "words",
    [
        ["云杉", "word count", "灯塔"],
        ["一不做,二不休", "不怕慢,就怕站"],
        ["小米 Pro", "华为 Pro", "荣耀 Pro"],
        ["360 浏览器", "3.5寸硬盘", "2.4G网卡"],
    ],
)
def test_plain_lists_that_only_resemble_another_form(words):
    assert parsed("\n".join(words)) == [(word, None, None) for word in words]


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ('{"云杉": 3,\n"灯塔": 4}', "JSON"),
        ("云杉、灯塔、河口", "several words"),
        ("云杉 灯塔 河口 杭研", "several words"),
        ("云杉:3\n灯塔:4", "unknown separator"),
        ("spruce:3\nfir:4", "unknown separator"),
        ("    120 the\n     30 of", "number before the word"),
        ("     14 云杉\n      3 灯塔\n      1 河口", "number before the word"),
        ("云杉 brand\n灯塔 brand\n河口 brand", "tag that follows no count"),
        ("云杉;1.200\n灯塔;50", "ambiguous; write 1200 or 1.2000"),
        ("My words\n\n云杉\t5\n灯塔\t3\n河口\t2", "looks like a title"),
    ],
)
def test_a_file_in_another_form_is_refused(text, problem):
    with pytest.raises(ValueError, match=f"line 1: .*{problem}"):
        parsed(text)


def test_gbk_needs_its_name(tmp_path):
    path = tmp_path / "words.txt"
    path.write_text(CLEAN, "gbk")
    assert read_dictionary(path, encoding="gbk") == ENTRIES
    with pytest.raises(ValueError, match=r'words.txt, line 1: .*encoding="gbk"'):
        read_dictionary(path)


@pytest.mark.parametrize(
    ("text", "format", "entries"),
    [
        (
            "云杉学院 ntu 3\n河口镇 ns 12\n灯塔 n 40 nz 2",
            "hanlp",
            [("云杉学院", 3, "ntu"), ("河口镇", 12, "ns"), ("灯塔", 42, "n")],
        ),
        ("灯塔\tv\t2\tn\t40\n河口\tn\t1", "tsv", [("灯塔", 42, "n"), ("河口", 1, "n")]),
        ("云杉 brand 3\n灯塔", "hanlp", [("云杉", 3, "brand"), ("灯塔", None, None)]),
        (
            "云杉/nz\nI/O\n灯塔/LOC",
            "word/tag",
            [("云杉", None, "nz"), ("I/O", None, None), ("灯塔", None, "LOC")],
        ),
        ('的\n,\n了\n。\n"\n#\n;', "jieba", [(word, None, None) for word in '的,了。"#;']),
        (
            "machine learning 5\nkm/h",
            "jieba",
            [("machine learning", 5, None), ("km/h", None, None)],
        ),
        ("云杉\tuserDefine\t9\n灯塔\tn\t4", "tsv", [("云杉", 9, "userDefine"), ("灯塔", 4, "n")]),
        ("yun'shan\t云杉\t9\ndeng'ta\t灯塔\t4", "tsv", [("云杉", 9, None), ("灯塔", 4, None)]),
        (
            "# Rime\n#\n---\nname: mine\n...\n\n云杉\tyun shan\t9\n灯塔\tdeng ta",
            "rime",
            [("云杉", 9, None), ("灯塔", None, None)],
        ),
        ("---\nname: x\n...\n云杉\n#河口\the kou\t3", "rime", [("云杉", None, None)]),
        ("---\n...\n云杉\t7\nde\t的\t99%", "rime", [("云杉", 7, None), ("的", None, None)]),
        ("dog NN 3 VB 1\nrun VB 4 NN 2", "hanlp", [("dog", 4, "NN"), ("run", 6, "VB")]),
        ("云杉 n\n灯塔 n 40 nz 2", "hanlp", [("云杉", None, "n"), ("灯塔", 42, "n")]),
        ('"word","freq"\n"1","山",30\n"2","河",40', "csv", [("山", 30, None), ("河", 40, None)]),
        (",0\n云杉,3\n灯塔,4", "csv", [("云杉", 3, None), ("灯塔", 4, None)]),
        ("山\n河\n江\n海,3", "csv", [*((w, None, None) for w in "山河江"), ("海", 3, None)]),
        (
            "code,city,cityCode\n11,北京,1\n31,上海,3",
            "csv",
            [("北京", None, None), ("上海", None, None)],
        ),
        ("云杉\t5\tn,v\n灯塔\t4\tv,n", "tsv", [("云杉", 5, "n,v"), ("灯塔", 4, "v,n")]),
        (
            "山 n 3\n河 n 2\nMac brand 4",
            "hanlp",
            [("山", 3, "n"), ("河", 2, "n"), ("Mac", 4, "brand")],
        ),
        ("word nature freq\n云杉 n 3\n山 v 4", "hanlp", [("云杉", 3, "n"), ("山", 4, "v")]),
        ("run/VB\ndog/NN", "word/tag", [("run", None, "VB"), ("dog", None, "NN")]),
        (
            "山 3 n\n河 4 n\n江南 style 3 nz",
            "jieba",
            [("山", 3, "n"), ("河", 4, "n"), ("江南 style", 3, "nz")],
        ),
        (
            "灯塔,3\n河口,brand\n山,4\n水,5",
            "csv",
            [("灯塔", 3, None), ("河口", None, "brand"), ("山", 4, None), ("水", 5, None)],
        ),
        ("fir,3\npine,4", "csv", [("fir", 3, None), ("pine", 4, None)]),
    ],
)
def test_lists_made_for_other_programs(text, format, entries):
    found = parsed(text)
    assert (found, found.format) == (entries, format)
    assert parsed(text, format=format) == entries


@pytest.mark.parametrize(
    "text",
    [
        "'yun'shan 云杉\n'deng'ta 灯塔",
        "yun'shan 云杉 5\ndeng'ta 灯塔 3",
        "云杉 yun'shan 5\n灯塔 deng'ta 3",
        "云杉(yun|shan) 5\n灯塔(deng|ta) 3",
        "雲杉 云杉 [yun2 shan1] /spruce/\n燈塔 灯塔 [deng1 ta3] /lighthouse/",
        "云杉 3 n\n灯塔 4 n\n河口 brand",
        "云杉/null\n灯塔/航标\n河口/null",
        "云杉 n 3 v\n灯塔 n 4 v 2",
        "云杉/nz 大学/n\n灯塔/n",
        '{\n"云杉": 3\n}',
        "苹果\n香蕉\n关键词 权重\n云杉 3",
        "苹果手机壳\n香蕉牛奶糖\n关键词 权重\n云杉 3",
        "云杉 n\n灯塔 nz\n山 userDefine",
        "苹果\n香蕉\n关键词\t权重\n云杉\t3",
    ],
)
def test_no_field_becomes_part_of_a_word_and_no_word_a_title(text):
    with pytest.raises(ReadError) as caught:
        parsed(text)
    assert caught.value.line


def test_a_row_that_is_short_of_the_chosen_column_has_no_word():
    with pytest.raises(ReadError, match="line 1: there is no word"):
        parsed("灯塔\n4,山\n5,河", column=2)


def test_formats_that_disagree_are_named():
    with pytest.raises(ReadError, match="differently as csv and as word/tag"):
        parsed("云杉/nz\n灯塔/n", column=1)


def test_a_late_fault_in_the_encoding_ends_every_format(monkeypatch):
    monkeypatch.setattr(_files, "BLOCK_BYTES", 512)
    with pytest.raises(ReadError, match="line 1001: not valid UTF-8"):
        read_dictionary(io.BytesIO("云杉/n\n".encode() * 1000 + b"\xff"), column=1)


def test_the_format_settles_a_doubt():
    with pytest.raises(ReadError, match=r'read_dictionary\(..., format="words"\)') as caught:
        parsed("云杉 brand\n灯塔 brand")
    assert parsed("云杉 brand\niPhone 15", **caught.value.arguments)[1] == ("iPhone 15", None, None)
    assert parsed("a,b\n云杉,灯塔\n", format="csv", column=2)[-1][0] == "灯塔"
    with pytest.raises(ValueError, match="format must be one of"):
        parsed("云杉", format="xml")


def test_what_is_left_out_is_recorded_or_warned_of():
    text = "My words\nid,word,count\n1,云杉,3\n# more\n2,灯塔,4\n,Total,7\n"
    assert {(left.reason, left.text, *left.lines) for left in parsed(text).left_out} == {
        ("a title", "My words", 1),
        ("a header", "id word count", 2),
        ("a comment", "# more", 4),
        ("the total of the counts", "Total", 6),
        ("neither words, counts nor tags", "id"),
    }
    with pytest.warns(UserWarning, match="left out line [16]"):
        bp.Segmenter.from_counts(io.StringIO(text))

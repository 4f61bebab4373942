"""Segmented corpora, as people really save them."""

import io

import pytest

from bestpath.corpus import read_segmented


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
        "今天,下雨,\n我们,不,去\n",
        "今天\n下雨\n\n我们\n不\n去\n",
        "今天 \n下雨 \n \n我们 \n不 \n去 \n",
        '<?xml version="1.0"?>\n今天 下雨\n<br/>\n我们 不 去\n',
        "今天_t 下雨_v\n我们_r 不_d 去_v\n",
        "今天/时间 下雨/动词\n我们/代词 不/副词 去/动词\n",
        "今/B 天/E 下/B 雨/E\n我/B 们/E 不/S 去/S\n",
        "今 B-SEG\n天 E-SEG\n下 B-SEG\n雨 E-SEG\n\n我 B-SEG\n们 E-SEG\n不 S-SEG\n去 S-SEG\n",
        "今,B\n天,I\n下,B\n雨,I\n,\n我,B\n们,I\n不,B\n去,B\n",
        "今天 / 下雨\n我们 / 不 / 去\n",
        "今 CN B\n天 CN E\n下 CN B\n雨 CN E\n\n我 CN B\n们 CN E\n不 CN S\n去 CN S\n",
        "19980101-01-001-001/m [今天/t 下雨/v]/nt\n"
        "19980101-01-001-002/m [[我们/r]n 不{bu4}/d]l 去/v\n",
        "<DOC id=1>\n今天 下雨\n</DOC>\n<DOC id=2>\n我们 不 去\n</DOC>\n",
        "<s> 今天 下雨 </s>\n<s id=2>我们 不 去</s>\n",
        "1 今天\n2 下雨\n\n1 我们\n2 不\n3 去\n",
        "1 今天 t\n2 下雨 v\n1 我们 r\n2 不 d\n3 去 v\n",
        "7 今天 t\n7 下雨 v\n8 我们 r\n8 不 d\n8 去 v\n",
        "# first\n今天 t\n下雨 v\n# second\n我们 r\n不 d\n去 v\n",
        "# my corpus\n今天 下雨\n我们 不 去\n",
        "-DOCSTART- O\n\n1 今天 NT O\n2 下雨 VV O\n\n1 我们 PN O\n2 不 AD O\n3 去 VV O\n",
        "今天 TIME\n下雨 ACT\n\n我们 WHO\n不 NEG\n去 ACT\n",
        "sentence,word\n1,今天\n1,下雨\n2,我们\n2,不\n2,去\n",
        "今天#NT 下雨#VV\n我们#PN 不#AD 去#VV\n",
        "今天/t\n下雨/v\n\n我们/r\n不/d\n去/v\n",
        "今天/ 下雨\n我们/ 不/ 去\n",
        conllu(["今天", "下雨"], ["我们", "不", "去"]),
    ],
)
@pytest.mark.parametrize("top", ["", "# first draft\n"])
def test_forms_of_segmented_text(text, top):
    text = top + text
    assert list(read_segmented(io.StringIO(text))) == [["今天", "下雨"], ["我们", "不", "去"]]


@pytest.mark.parametrize("tag", ["", "\tNOUN|Case={}", ",NOUN|Case={}"])
def test_a_word_a_line_with_accents_and_many_tags(tag):
    sentences = [["Míjíme", "městečko"], ["Každé", "nádraží", "končí"]]
    text = "\n".join("".join(f"{w}{tag.format(w)}\n" for w in words) for words in sentences)
    assert list(read_segmented(io.StringIO(text))) == sentences


def test_a_latin_word_between_slashes_is_not_a_tag():
    sentences = [["今天", "学", "Python"], ["我们", "用", "C"]]
    assert list(read_segmented(io.StringIO("\n".join(map("/".join, sentences))))) == sentences


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("今天下雨所以我们不去了。\n明天再说吧，好不好？\n", "expected spaces between the words"),
        ("今天下雨了,我们不去了\n明天再说吧,好不好\n", "expected spaces between the words"),
        ("今天下雨\n我们不去\n", "expected spaces between the words"),
        ("今天/t 下雨/v\n我们/r 不 去/v\n", "line 2: expected word/TAG"),
        ("['今天', '下雨']\n['我们', '不', '去']\n", "quotes or columns"),
        ("id,text\n1,今天 下雨\n2,我们 不 去\n", "quotes or columns"),
        ("今 B\n天 E\n下 B\n雨 E\n了 S\n啊 X\n", "line 6: expected B, M, E or S"),
        ("今天 t\n下雨 v\n我们 r\n不 d\n\n去\n吧 y\n", "line 6: expected a word and a tag"),
        ("今天(Nd) 下雨(VA)\n我們(Nh) 去(VCL)\n", "quotes or columns"),
        ("1\t今天 下雨\n2\t我们 不 去\n", "quotes or columns"),
        ("今天下雨\tB E B E\n我们去\tB E S\n", "quotes or columns"),
        ("打开 WiFi\n连接 USB\n\n下载 App\n", 'spaces.* conll.*format="spaces"'),
        ("打开 WiFi\n连接 USB\n\n关闭 WiFi\n", 'spaces.* conll.*format="spaces"'),
        ("bc/x 0 In IN\nbc/x 1 the DT\nbc/x 2 end NN\nbc/x 3 . .\n", "in another column"),
        ("打开 App\n连接 App\n", 'spaces.* conll.*format="spaces"'),
        (
            "他说今天下雨所以带了 iPad 去图书馆看书。\n下午我们一起回到宿舍写作业和论文。\n" * 2,
            "expected spaces between the words",
        ),
        ("雨\t名詞,一般,*\nが\t助詞,格助詞,一般\nEOS\n", "quotes or columns"),
        ("A.1: Dogs/NNS bark/VBP\nB.2: Cats/NNS purr/VBP\n", "line 1: expected word/TAG"),
        ("[ Dogs/NNS ]\nbark/VBP\n[ Cats/NNS ]\n", "line 1: expected word/TAG"),
        ("李 B-PER\n明 I-PER\n来 O\n了 O\n", "outside names"),
    ],
)
def test_text_in_another_form_is_refused(text, problem):
    with pytest.raises(ValueError, match=problem):
        list(read_segmented(io.StringIO(text)))


@pytest.mark.parametrize("around", ["{}", "\n\n{}", "{} \n\n", "# commands\n{}", "```\n{}```"])
def test_short_sentences_are_not_taken_for_tagged_words(around):
    lines = "打开 WiFi\n连接 USB\n下载 App\n"
    text = around.format(lines)
    assert list(read_segmented(io.StringIO(text))) == list(map(str.split, lines.splitlines()))
    assert list(read_segmented(io.StringIO(text), format="conll")) == [["打开", "连接", "下载"]]


def test_units_of_several_characters_are_joined_too():
    assert list(read_segmented(io.StringIO("今 B\n天 E\n\nWiFi S\n"))) == [["今天"], ["WiFi"]]


def test_a_row_that_is_short_of_the_column_of_places_is_refused():
    with pytest.raises(ValueError, match="line 1: expected a word and a tag"):
        read_segmented(io.StringIO("a,\nb,#,#,O\n"), format="csv")


def test_a_lone_phrase_loses_its_brackets():
    assert list(read_segmented(io.StringIO("[云杉/nz 大学/n]/nt"))) == [["云杉", "大学"]]


def test_characters_can_be_asked_for():
    found = read_segmented(io.StringIO("2024 B\n年 E\nOK S\n"), format="bmes")
    assert list(found) == [["2024年", "OK"]]

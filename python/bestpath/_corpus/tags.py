"""The closed sets of tags and headings, which are evidence that a field is no word."""

import re

HAN = "[\u3040-\u30ff\u3400-\u9fff]"

# jieba's, which are Peking University's, and those that ICTCLAS and HanLP add.
_CHINESE = """a ad ag al an b bg bl c cc d df dg dl e eng f g gb gbc gc gg gi gm gp h i j k l m mg
    mq n nb nba nbc nbp nf ng nh nhd nhm ni nic nis nit nl nm nmc nn nnd nnt nr nr1 nr2 nrf nrfg nrj
    nrt ns nsf nt ntc ntcb ntcf ntch nth nto nts ntu nw nx nz o p pba pbei q qg qt qv r rg rr ry rys
    ryt ryv rz rzs rzt rzv s t tg u ud ude1 ude2 ude3 udeng udh ug uguo uj ul ule ulian uls usuo uv
    uyy uz uzhe uzhi v vd vf vg vi vl vn vq vshi vx vyou w wb wd wf wh wj wky wkz wm wn wp ws wt ww
    wyy wyz x xu xx y yg z zg 名词 动词 形容词 副词 代词 数词 量词 介词 连词 助词 叹词 专有名词"""
CHINESE = frozenset(_CHINESE.split())
UNIVERSAL = "ADJ|ADP|ADV|AUX|CCONJ|DET|INTJ|NOUN|NUM|PART|PRON|PROPN|PUNCT|SCONJ|SYM|VERB|X"
_PENN = (
    r"CC|CD|DT|EX|FW|IN|JJ[RS]?|MD|NNP?S?|PDT|POS|(PRP|WP)\$?|RB[RS]?|RP|TO|UH|VB[DGNPZ]?|WDT|WRB"
)
_PENN_CHINESE = "AD|AS|BA|CS|DE[CGRV]|ETC|LC|M|N[RT]|OD|P[NU]?|SP|V[ACEV]"
_OTHERS = re.compile(rf"({UNIVERSAL})(\|\S+)?|{_PENN}|{_PENN_CHINESE}|[.,:]|O|[BMIESLU]([-_]\S+)?")

# A character's place in its word. B2 and B3 are the second and third characters.
PLACE = re.compile(r"[BMIES]\d?([-_]\w+)?", re.IGNORECASE)

_HEADING = re.compile(
    "(?P<word>(keyword|word|term|token|form|char|character)s?|name|[单單]?[词詞][语語条條汇彙]?"
    "|字符?|[关關][键鍵][词詞字]|术语|術語|名称)"
    "|(?P<tag>[ux]?pos(tags?)?|(ner)?(tag|label)s?|ner?|chunk|bio|iob|nature|type|[词詞]性|标签|标注)"
    "|(?P<count>counts?|freq(uency)?|weight|[词詞][频頻]|[频頻][率次数數]|(出[现現])?次[数數]|[权權]重)"
    "|(?P<sentence>s(ent(ence)?)?(idx?|no|num(ber)?)|sent(ence)?|句子?(编?号|id)?)"
    "|(?P<document>doc(ument)?(id|no))"
)


def is_known(tag: str) -> bool:
    return tag in CHINESE or bool(_OTHERS.fullmatch(tag))


def headings(cells: list[str]) -> dict[str | None, int]:
    """The places of the cells that head the "word", "tag", "count" and other columns."""
    keys = [re.sub(r"[\W_]", "", cell.lower()) for cell in cells]
    # Of two that mean the same the first counts, unless it is vague.
    places = sorted(range(len(keys)), key=lambda at: keys[at] in ("name", "名称", "type"))
    return {match.lastgroup: at for at in places[::-1] if (match := _HEADING.fullmatch(keys[at]))}

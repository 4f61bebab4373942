"""Build the bundled Chinese tagger. Build the segmenter first: the tagger learns its longer words.

The data folder needs the gzipped CoNLL-U files named below, from the repositories of the same
names at https://github.com/UniversalDependencies: GSDSimp at commit eb3aed31, PUD at 2849afd9, HK
at 77ecd3ca and CFL at c699eaa4. The test files of GSDSimp and GSD are never read.
"""

import argparse
import random
from collections.abc import Iterator
from importlib.resources import files
from itertools import accumulate
from pathlib import Path

import bestpath as bp
from bestpath.corpus import read_conllu, read_dictionary, read_tagged
from tagger_en import MODELS, Sentence, with_emoji
from zh_variants import character_variants

MAIN = "ud/UD_Chinese-GSDSimp/zh_gsdsimp-ud-dev.conllu.gz"
OTHERS = [
    "ud/UD_Chinese-PUD/zh_pud-ud-test.conllu.gz",
    "ud/UD_Chinese-HK/zh_hk-ud-test.conllu.gz",
    "ud/UD_Chinese-CFL/zh_cfl-ud-test.conllu.gz",
]
TUNING_SENTENCES = 100

# The treebanks' conventions differ. GSDSimp's is taken, but its linking adverbs stay adverbs.
CONJUNCTIONS = {"而", "但", "但是", "并", "並", "并且", "並且", "所", "虽然", "雖然"}
ADVERBS = set("也都就还才亦却便则")
NOUN_SUFFIXES = "人者員员家師师會会國国器機机性率品物量度力權权費费廠厂場场室所站區区期法劑剂"

# Chat is full of these, and the treebanks have hardly any.
INTERJECTIONS = [*"嗯哦噢哇唉哎咦嘿嗨", "哈哈", "哈哈哈", "呵呵", "嘿嘿", "嘻嘻", "嗯嗯"]
INTERJECTION_SHARE = 0.03

# The treebanks have few long words, so some of their nouns are swapped for the lexicon's.
SWAP_CLASSES = {"NOUN": ("n",), "PROPN": ("nr", "nrt", "ns", "nt")}
SWAP_SHARE = 0.3
COMMON = 20

FULL_WIDTH = {chr(code + 0xFEE0): chr(code) for code in range(ord("!"), ord("~") + 1)}
# The classes of jieba's lexicon that settle the tag of a word that the treebanks split.
TAG_OF_CLASS = {
    **dict.fromkeys(["t", "s"], "NOUN"),
    **dict.fromkeys(["a", "b", "z"], "ADJ"),
    **dict.fromkeys(["ns", "nt"], "PROPN"),
    "d": "ADV",
    "p": "ADP",
}


def read_lexicon() -> tuple[dict[str, str], dict[str, list[str]]]:
    """Each word's class, from jieba and our list of modern words; and long words to swap in."""
    paths = [files("jieba") / "dict.txt", *sorted(Path(__file__).parent.glob("zh_text/words/*"))]
    entries = [entry for path in paths for entry in read_dictionary(str(path))]
    lexicon = {word: word_class for word, _, word_class in entries if word_class}
    long_words = [word for word, count, _ in entries if len(word) > 2 and count >= COMMON]
    return lexicon, {
        tag: [word for word in long_words if lexicon[word] in classes]
        for tag, classes in SWAP_CLASSES.items()
    }


def read_treebank(path: Path) -> Iterator[Sentence]:
    for sentence in read_conllu(path):
        words = (row for row in sentence.rows if row[0].isdigit())
        yield [(row[1], agreed_tag(word=row[1], tag=row[3], relation=row[7])) for row in words]


def agreed_tag(word: str, tag: str, relation: str) -> str:
    if relation in ("mark:rel", "mark:adv") or (word in CONJUNCTIONS and tag == "ADV"):
        return "SCONJ"
    if word in ADVERBS and tag == "SCONJ":
        return "ADV"
    # PUD often gives a word such as 服务员 the tag of its stem.
    if tag in ("VERB", "ADJ") and len(word) > 2 and word[-1] in NOUN_SUFFIXES:
        return "NOUN"
    return "NUM" if word.startswith("第") and tag == "ADJ" else tag


def joined_tag(parts: Sentence, word_class: str | None) -> str:
    """The tag of a word that the segmenter keeps whole, from those of its parts in a treebank."""
    tags = [tag for _, tag in parts]
    first, last, ending = tags[0], tags[-1], parts[-1][0]
    if first == "NUM":
        return "NOUN" if ending in "年月日号號时時点點分" else "NUM"
    if first in ("DET", "PRON") and word_class != "t":
        return first
    if last in ("NOUN", "PROPN", "PART") and "PROPN" in tags and word_class != "n":
        return "PROPN"
    if word_class in TAG_OF_CLASS:
        return TAG_OF_CLASS[word_class]
    if last == "PART" and ending not in "的地得了着著化":
        return "NOUN"
    if last == "NOUN" and first != "VERB":
        return "NOUN"
    return next((tag for tag in ("VERB", "AUX", "ADJ", "NOUN") if tag in tags), first)


def recut(sentence: Sentence, lexicon: dict[str, str], variants: dict[int, str]) -> Sentence:
    """The sentence with each run of words joined that the segmenter takes for one."""
    text = "".join(word for word, _ in sentence)
    starts = [0, *accumulate(len(word) for word, _ in sentence)]
    number_at = {start: number for number, start in enumerate(starts)}
    result = list(sentence)
    for start, end in reversed(bp.Segmenter.bundled("zh").spans(text)):
        if start in number_at and end in number_at:
            run, word = slice(number_at[start], number_at[end]), text[start:end]
            if len(sentence[run]) > 1 and not word.isascii():
                word_class = lexicon.get(word.translate(variants))
                result[run] = [(word, joined_tag(sentence[run], word_class))]
    return result


def train(treebanks: list[Sentence]) -> bp.Tagger:
    lexicon, swaps = read_lexicon()
    variants = FULL_WIDTH | character_variants()
    table, rng = str.maketrans(variants), random.Random(0)

    # Unlike choice(), random() gives the same numbers in every release of Python.
    def pick(words: list[str]) -> str:
        return words[int(rng.random() * len(words))]

    def swapped(word: str, tag: str) -> tuple[str, str]:
        swap = tag in swaps and len(word) > 1 and rng.random() < SWAP_SHARE
        return pick(swaps[tag]) if swap else word, tag

    sentences = []
    for sentence in treebanks:
        if rng.random() < INTERJECTION_SHARE:
            sentence = [(pick(INTERJECTIONS), "INTJ"), ("，", "PUNCT"), *sentence]
        sentences.append(with_emoji(sentence, "SYM", rng))
        # Beside its original, so that training holds both out of its dictionary together.
        if (longer := recut(sentence, lexicon, table)) != sentence:
            sentences.append([swapped(*pair) for pair in longer])
    return bp.Tagger.train(sentences, lexicon=lexicon, variants=variants)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder of public data")
    parser.add_argument("--out", type=Path, default=MODELS, help="the folder for the model")
    parser.add_argument("--tune", action="store_true", help="score a held-back slice; save nothing")
    arguments = parser.parse_args()
    gsd = list(read_treebank(arguments.data / MAIN))
    others = [sentence for path in OTHERS for sentence in read_treebank(arguments.data / path)]
    if arguments.tune:
        held_back = list(read_tagged(arguments.data / MAIN))[-TUNING_SENTENCES:]
        print(train(gsd[:-TUNING_SENTENCES] + others).evaluate(held_back))
    else:
        train(gsd + others).save(arguments.out / "tagger-zh.bestpath")


if __name__ == "__main__":
    main()

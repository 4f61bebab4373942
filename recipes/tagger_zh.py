"""Build the bundled Chinese tagger. Build the segmenter first: the tagger learns its longer words.

The data folder needs the gzipped CoNLL-U files named below, from the repositories of the same
names at https://github.com/UniversalDependencies: GSDSimp at commit eb3aed31, PUD at 2849afd9, HK
at 77ecd3ca and CFL at c699eaa4. The test files of GSDSimp and GSD are never read. The
model-labelled sentences and words of zh_tagged teach the everyday language that these lack.
"""

import argparse
import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from importlib.resources import files
from itertools import accumulate, chain
from pathlib import Path
from typing import TypeVar

import bestpath as bp
from bestpath.corpus import read_conllu, read_dictionary, read_tagged
from tagger_en import MODELS, Sentence, with_emoji
from zh_variants import character_variants

T = TypeVar("T")

MAIN = "ud/UD_Chinese-GSDSimp/zh_gsdsimp-ud-dev.conllu.gz"
OTHERS = [
    "ud/UD_Chinese-PUD/zh_pud-ud-test.conllu.gz",
    "ud/UD_Chinese-HK/zh_hk-ud-test.conllu.gz",
    "ud/UD_Chinese-CFL/zh_cfl-ud-test.conllu.gz",
]
TUNING_SENTENCES = 100
LABELLED = Path(__file__).parent / "zh_tagged"

# The treebanks' conventions differ. GSDSimp's is taken, except where docs/tagging.md says.
CONJUNCTIONS = {"而", "但", "并", "所"}
ADVERBS = set("也都就还才亦却便则")
PREPOSITIONS = set("在由以")
NOUN_SUFFIXES = "人者員员家師师會会國国器機机性率品物量度力權权費费廠厂場场室所站區区期法劑剂"

# The lexicon's class for a word that is listed with each of these tags.
CLASS_OF_TAG = {
    "NOUN": "n", "PROPN": "nz", "VERB": "v", "AUX": "v", "ADJ": "a", "ADV": "d", "ADP": "p",
    "PRON": "r", "DET": "r", "NUM": "m", "SCONJ": "c", "CCONJ": "c", "PART": "y", "INTJ": "e",
}  # fmt: skip
# A class is enough for these. A listed word with any other tag is also put into sentences.
OPEN_TAGS = ("NOUN", "PROPN", "VERB")
SENTENCES_A_WORD = 2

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

VARIANTS = FULL_WIDTH | character_variants()
SIMPLIFIED = str.maketrans(VARIANTS)
LISTED = {word: tag for line in read_tagged(LABELLED / "words.txt") for word, tag in line}


def read_lexicon() -> tuple[dict[str, str], dict[str, list[str]]]:
    """Each word's class, from jieba and our own lists; and long words to swap in."""
    paths = [files("jieba") / "dict.txt", *sorted(Path(__file__).parent.glob("zh_text/words/*"))]
    entries = [entry for path in paths for entry in read_dictionary(str(path))]
    lexicon = {word: word_class for word, _, word_class in entries if word_class}
    for word, tag in LISTED.items():
        # Nouns of time and place keep their finer classes.
        if len(word) > 1 and not (tag == "NOUN" and lexicon.get(word) in ("t", "s", "f")):
            lexicon[word] = CLASS_OF_TAG[tag]
    long_words = [word for word, count, _ in entries if len(word) > 2 and count >= COMMON]
    return lexicon, {
        tag: [word for word in long_words if lexicon[word] in classes]
        for tag, classes in SWAP_CLASSES.items()
    }


def read_treebank(path: Path) -> Iterator[Sentence]:
    for sentence in read_conllu(path):
        words = (row for row in sentence.rows if row[0].isdigit())
        yield [(row[1], agreed_tag(row[1].translate(SIMPLIFIED), row[3], row[7])) for row in words]


def agreed_tag(word: str, tag: str, relation: str) -> str:
    is_conjunction = word in CONJUNCTIONS or LISTED.get(word) == "SCONJ"
    if relation in ("mark:rel", "mark:adv") or (is_conjunction and tag in ("ADV", "ADP")):
        return "SCONJ"
    if word in ADVERBS and tag == "SCONJ":
        return "ADV"
    if word in PREPOSITIONS and tag == "VERB" and relation.startswith(("advcl", "mark")):
        return "ADP"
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


def recut(sentence: Sentence, lexicon: dict[str, str]) -> Sentence:
    """The sentence with each run of words joined that the segmenter takes for one."""
    text = "".join(word for word, _ in sentence)
    starts = [0, *accumulate(len(word) for word, _ in sentence)]
    number_at = {start: number for number, start in enumerate(starts)}
    result = list(sentence)
    for start, end in reversed(bp.Segmenter.bundled("zh").spans(text)):
        if start in number_at and end in number_at:
            run, word = slice(number_at[start], number_at[end]), text[start:end]
            if len(sentence[run]) > 1 and not word.isascii():
                simplified = word.translate(SIMPLIFIED)
                tag = LISTED.get(simplified) or joined_tag(sentence[run], lexicon.get(simplified))
                result[run] = [(word, tag)]
    return result


def pick(choices: Sequence[T], rng: random.Random) -> T:
    # Unlike choice(), random() gives the same numbers in every release of Python.
    return choices[int(rng.random() * len(choices))]


def with_listed_words(sentences: list[Sentence], rng: random.Random) -> Iterator[list[Sentence]]:
    """For each listed word, sentences in which it replaces another word with its tag."""
    slots = defaultdict(list)
    for sentence in sentences:
        for place, (word, tag) in enumerate(sentence):
            if len(word) > 1:
                slots[tag].append((sentence[:place], sentence[place + 1 :]))
    for word, tag in LISTED.items():
        if tag not in OPEN_TAGS:
            chosen = (pick(slots[tag], rng) for _ in range(SENTENCES_A_WORD))
            yield [[*before, (word, tag), *after] for before, after in chosen]


def train(gsd: list[Sentence], others: list[Sentence]) -> bp.Tagger:
    lexicon, swaps = read_lexicon()
    everyday = list(read_tagged(LABELLED / "train.txt"))
    rng = random.Random(0)

    def swapped(word: str, tag: str) -> tuple[str, str]:
        swap = tag in swaps and len(word) > 1 and rng.random() < SWAP_SHARE
        return pick(swaps[tag], rng) if swap else word, tag

    # The copies of a sentence stay together, so that training holds all out of its dictionary at
    # once. GSDSimp counts twice, or the others would outvote its conventions.
    groups = list(with_listed_words(everyday, rng))
    for sentences, copies in (gsd, 2), (others, 1), (everyday, 1):
        for sentence in sentences:
            groups.append([with_emoji(sentence, "SYM", rng)] * copies)
            if (longer := recut(sentence, lexicon)) != sentence:
                groups[-1].append([swapped(*pair) for pair in longer])
    groups.sort(key=lambda _: rng.random())
    return bp.Tagger.train(chain.from_iterable(groups), lexicon=lexicon, variants=VARIANTS)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder of public data")
    parser.add_argument("--out", type=Path, default=MODELS, help="the folder for the model")
    parser.add_argument("--tune", action="store_true", help="score held-back text; save nothing")
    arguments = parser.parse_args()
    gsd = list(read_treebank(arguments.data / MAIN))
    others = [sentence for path in OTHERS for sentence in read_treebank(arguments.data / path)]
    if arguments.tune:
        held_back = list(read_tagged(arguments.data / MAIN))[-TUNING_SENTENCES:]
        tagger = train(gsd[:-TUNING_SENTENCES], others)
        print("GSDSimp, held back", tagger.evaluate(held_back), sep="\n")
        print("zh_tagged/dev.txt", tagger.evaluate(LABELLED / "dev.txt"), sep="\n")
    else:
        train(gsd, others).save(arguments.out / "tagger-zh.bestpath")


if __name__ == "__main__":
    main()

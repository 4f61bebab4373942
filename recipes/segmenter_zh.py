"""Build the bundled Chinese segmenter, in about three minutes.

No segmented corpus of Chinese has a licence that suits, so the training text is made from:

- sentences drawn from smartcn's word-pair counts, which teach the convention;
- the model-labelled sentences of zh_text, which teach chat, reviews and product titles;
- KdConv's dialogue, as cut by a first model wherever that is sure of itself.

DATA holds lexicons/smartcn (see smartcn.py), lexicons/thuocl/THUOCL_*.txt.gz and raw/kdconv.txt.gz.
"""

import argparse
import gzip
import re
from collections.abc import Iterator
from pathlib import Path
from random import Random

import bestpath as bp
from bestpath.corpus import read_segmented
from smartcn import read_counts
from zh_training.fillers import Fillers
from zh_training.lexicon import build_lexicon, read_jieba
from zh_training.sampling import PairModel, Variation
from zh_variants import character_variants

RECIPES = Path(__file__).parent
TEXT = RECIPES / "zh_text"
MODEL = RECIPES.parent / "python/bestpath/models/segmenter-zh.bestpath"

SAMPLED_SENTENCES, SAMPLED_SWAP_RATE = 200_000, 0.12
WRITTEN_COPIES, WRITTEN_SWAP_RATE = 20, 0.3
DIALOGUE_COPIES, DIALOGUE_SWAP_RATE = 2, 0.3

# By how much the first model's best cut of a line must lead its second best.
SURE_LEAD = 3.0

# Keeps made-up names out of the dictionary.
MIN_COUNT = 10

# No training sentence shares this many characters in a row with one that the tests check.
HELD_OUT_STRETCH = 6

Sentence = list[str]


def build(data: Path) -> bp.Segmenter:
    random = Random(0)
    core, pairs = read_counts(data)
    jieba = read_jieba()
    lexicon = build_lexicon(core, pairs, jieba, data, TEXT)
    listings = [
        (word, count, f"{source} {group}") for word, (count, group, source) in lexicon.items()
    ]
    chain = PairModel(core, pairs, random)
    vary = Variation(lexicon, Fillers(lexicon, core, jieba, random), random)
    held_out = held_out_pattern()

    def variations(words: Sentence, copies: int, swap_rate: float) -> list[Sentence]:
        return [words, *(vary(words, swap_rate) for _ in range(copies - 1))]

    def train(groups: list[list[Sentence]], epochs: int) -> bp.Segmenter:
        # A sentence's copies stay together, so that they fall in one of the trainer's folds.
        random.shuffle(groups)
        allowed = (group for group in groups if not any(map(held_out.search, map("".join, group))))
        sentences = (words for group in allowed for words in group)
        return bp.Segmenter.train(
            sentences,
            lexicon=listings,
            variants=character_variants(),
            epochs=epochs,
            min_count=MIN_COUNT,
        )

    groups = [[vary(chain.sentence(), SAMPLED_SWAP_RATE)] for _ in range(SAMPLED_SENTENCES)]
    groups += [variations(words, WRITTEN_COPIES, WRITTEN_SWAP_RATE) for words in written("train")]
    dialogue = sure_cuts(train(groups, epochs=3), data / "raw/kdconv.txt.gz")
    groups += [variations(words, DIALOGUE_COPIES, DIALOGUE_SWAP_RATE) for words in dialogue]
    return train(groups, epochs=5)


def written(part: str) -> list[Sentence]:
    return [words for path in sorted(TEXT.glob(f"{part}/*.txt")) for words in read_segmented(path)]


def sure_cuts(segmenter: bp.Segmenter, path: Path) -> Iterator[Sentence]:
    with gzip.open(path, "rt", encoding="utf-8") as file:
        lines = sorted(set(file.read().splitlines()))
    for line in lines:
        (words, best), *others = segmenter.nbest(line, 2)
        if others and best - others[0][1] > SURE_LEAD:
            yield [word for word in words if not word.isspace()]


def held_out_pattern() -> re.Pattern[str]:
    stretches = (
        line[start : start + HELD_OUT_STRETCH]
        for line in (RECIPES / "zh_training/held_out.txt").read_text("utf-8").split()
        for start in range(max(len(line) - HELD_OUT_STRETCH, 0) + 1)
    )
    return re.compile("|".join(map(re.escape, stretches)))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--output", type=Path, default=MODEL)
    arguments = parser.parse_args()
    segmenter = build(arguments.data)
    segmenter.save(arguments.output)
    print(f"F1 on zh_text/dev: {100 * segmenter.evaluate(written('dev')).f1:.1f}")

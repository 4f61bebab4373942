"""Build the bundled English taggers from the train file of UD English EWT.

The data folder needs `ud/UD_English-EWT/en_ewt-ud-train.conllu.gz`: the file of that name in
https://github.com/UniversalDependencies/UD_English-EWT at commit 15d613d8, gzipped.
"""

import argparse
import random
from collections.abc import Iterable, Iterator
from pathlib import Path

import bestpath as bp
from bestpath.corpus import read_tagged

Sentence = list[tuple[str, str]]

MODELS = Path(__file__).parent.parent / "python" / "bestpath" / "models"
TRAIN = "ud/UD_English-EWT/en_ewt-ud-train.conllu.gz"

# Typeset text has marks that the treebank's web text seldom or never does.
VARIANTS = {
    **dict.fromkeys("‘’´ʼ", "'"),
    **dict.fromkeys("«„", "“"),
    "»": "”",
    **dict.fromkeys("‐‑−", "-"),
    **dict.fromkeys("£¥€₹₩₽¢", "$"),
}
EMOJI_SHARE = 0.02
CAPITALS_SHARE = 0.04


def with_emoji(sentence: Sentence, tag: str, rng: random.Random) -> Sentence:
    """Now and then, the sentence with an emoji in it. The treebanks have none."""
    if rng.random() >= EMOJI_SHARE:
        return sentence
    place = len(sentence) if rng.random() < 0.6 else int(rng.random() * len(sentence))
    emoji = chr(0x1F300 + int(rng.random() * 0x300))
    return [*sentence[:place], (emoji, tag), *sentence[place:]]


def varied(sentences: Iterable[Sentence], emoticon_tag: str) -> Iterator[Sentence]:
    """The sentences, some with an emoji, and some again in capitals."""
    rng = random.Random(0)
    for sentence in sentences:
        yield with_emoji(sentence, emoticon_tag, rng)
        if rng.random() < CAPITALS_SHARE:
            yield [(word.upper(), tag) for word, tag in sentence]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder of public data")
    parser.add_argument("--out", type=Path, default=MODELS, help="the folder for the models")
    arguments = parser.parse_args()
    for name, column, emoticon_tag in [("en", "upos", "SYM"), ("en-ptb", "xpos", "NFP")]:
        sentences = varied(read_tagged(arguments.data / TRAIN, column), emoticon_tag)
        tagger = bp.Tagger.train(sentences, epochs=15, variants=VARIANTS)
        tagger.save(arguments.out / f"tagger-{name}.bestpath")


if __name__ == "__main__":
    main()

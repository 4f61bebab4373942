"""The bundled Chinese segmenter against jieba and rjieba."""

import subprocess
import sys
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import rjieba

import bestpath as bp
import jieba
from bestpath._segment.evaluation import evaluate
from bestpath.corpus import read_dictionary, read_segmented
from chinese import dialogue, peoples_daily, speeds
from harness import Table, duration, race, times

TREEBANKS = ["CFL", "HK", "PUD", "GSDSimp", "GSD"]

FIRST_RESULT = """
import {0}
list({0}.cut("南京市长江大桥"))
print(next(line.split()[1] for line in open("/proc/self/status") if line.startswith("VmHWM")))
"""


def tables(data: Path) -> Iterator[Table]:
    jieba.setLogLevel("ERROR")
    sentences = peoples_daily()
    news = ["".join(words) for words in sentences]
    yield cutting({"News": news[:5000], "Dialogue": dialogue(data)})
    yield start_up()
    yield scaling(news)
    yield user_words(news[:5000])
    yield accuracy(data)
    yield training(sentences)


def cutting(corpora: dict[str, list[str]]) -> Table:
    table = Table(
        "Cutting",
        "One call a line on new strings, returning `list[str]`, on one core. The news is People's "
        "Daily and the dialogue is KdConv. Speeds are in millions of characters a second.",
        ["Text", "Characters a line", "`bp.cut`", "`rjieba.cut`", "`jieba.lcut`", "Against rjieba"],
    )
    for name, lines in corpora.items():
        samples = {
            "bp": (bp.cut, lines),
            "rjieba": (rjieba.cut, lines),
            "jieba": (jieba.lcut, lines[::10]),
        }
        speed = speeds(samples)
        length = round(sum(map(len, lines)) / len(lines))
        table.add(
            name,
            length,
            *(f"{value:.3g}" for value in speed.values()),
            times(speed["bp"] / speed["rjieba"]),
        )
    return table


def start_up() -> Table:
    table = Table(
        "Start-up",
        "A new process from its start to its exit after one result, and its peak resident memory. "
        "jieba has its cache already.",
        ["Library", "Time", "Share of rjieba's", "Memory"],
    )
    kilobytes = {}

    def run(module: str) -> None:
        command = [sys.executable, "-c", FIRST_RESULT.format(module)]
        kilobytes[module] = int(subprocess.check_output(command, stderr=subprocess.DEVNULL))

    seconds = race({module: partial(run, module) for module in ("bestpath", "rjieba", "jieba")})
    for module, taken in seconds.items():
        table.add(
            module,
            duration(taken),
            f"{taken / seconds['rjieba']:.2f}",
            f"{kilobytes[module] / 1024:.0f} MB",
        )
    return table


def scaling(news: list[str]) -> Table:
    segmenter = bp.Segmenter.bundled("zh")
    size = 10_000_000 // 3
    unbroken = ("".join(filter(str.isalpha, "".join(news))) * 3)[:size]
    jobs = {
        "`cut_batch`, 1 thread": (partial(segmenter.cut_batch, threads=1), news),
        "`cut_batch`, 2 threads": (partial(segmenter.cut_batch, threads=2), news),
        "One line of 100 kB": (segmenter.cut, unbroken[: size // 100]),
        "One line of 1 MB": (segmenter.cut, unbroken[: size // 10]),
        "One line of 10 MB": (segmenter.cut, unbroken),
        "One character, 1,000,000 times": (segmenter.cut, "哈" * 1_000_000),
    }
    table = Table(
        "Threads and long lines",
        "People's Daily, with every result kept. The long lines have no punctuation.",
        ["Job", "Time", "A character"],
    )
    for name, taken in race({name: partial(*job) for name, job in jobs.items()}).items():
        table.add(name, duration(taken), duration(taken / sum(map(len, jobs[name][1]))))
    return table


def user_words(news: list[str]) -> Table:
    segmenter = bp.Segmenter.bundled("zh")
    listed = read_dictionary(Path(jieba.__file__).with_name("dict.txt"))
    words = [word for word, _, _ in listed if len(word) > 2][:150_000]
    table = Table(
        "User words",
        "The time of `with_words`, and the speed of `cut` on news afterwards.",
        ["Words", "Adding them", "Million characters a second"],
    )
    for added in words[:: len(words) // 10], words:
        add = partial(segmenter.with_words, added)
        speed = speeds({"cut": (add().cut, news)})["cut"]
        table.add(f"{len(added):,}", duration(race({"add": add})["add"]), f"{speed:.3g}")
    return table


def accuracy(data: Path) -> Table:
    table = Table(
        "Accuracy",
        "Word F1 on the test sets of Universal Dependencies, none of which is trained on. Much of "
        "the difference is [convention](segmentation.md#the-bundled-model), not correctness.",
        ["Treebank", "`bp.cut`", "jieba"],
    )
    for name in TREEBANKS:
        gold = list(read_segmented(next(data.glob(f"ud/UD_Chinese-{name}/*-test.conllu.gz"))))
        scores = [evaluate(cut, lambda _: True, gold) for cut in (bp.cut, jieba.lcut)]
        table.add(name, *(f"{100 * score.f1:.1f}" for score in scores))
    return table


def training(sentences: list[list[str]]) -> Table:
    split = len(sentences) * 9 // 10
    table = Table(
        "Training",
        "`Segmenter.train` with its defaults on the first 90% of the lines of People's Daily "
        f"({sum(map(len, sentences[:split])):,} words), tested on the rest.",
        ["Model", "Time", "Precision", "Recall", "F1", "Unknown-word recall"],
    )
    for model in "perceptron", "unigram":
        start = time.perf_counter()
        segmenter = bp.Segmenter.train(sentences[:split], model)
        taken = time.perf_counter() - start
        scores = segmenter.evaluate(sentences[split:])
        shares = scores.precision, scores.recall, scores.f1, scores.unknown_recall
        table.add(model, duration(taken), *(f"{100 * share:.1f}" for share in shares))
    return table

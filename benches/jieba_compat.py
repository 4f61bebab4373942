"""The speed of bestpath.jieba against jieba and rjieba. jieba_parity.py compares the tokens."""

import subprocess
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import jieba.posseg
import rjieba

import jieba
from bestpath import jieba as ours
from chinese import dialogue, peoples_daily, speeds
from harness import Table, duration, race, times


def tables(data: Path) -> Iterator[Table]:
    jieba.setLogLevel("ERROR")
    news = ["".join(words) for words in peoples_daily()[:4000]]
    yield cutting({"News": news, "Dialogue": dialogue(data)})
    yield start_up()


def cutting(corpora: dict[str, list[str]]) -> Table:
    table = Table(
        "Cutting and tagging",
        "One call a line on new strings, on one core, in millions of characters a second. The news "
        "is People's Daily and the dialogue is KdConv. jieba gets every 10th line, or for `posseg` "
        "every 40th. rjieba's tokens and tags are not always jieba's.",
        ["Call", "Text", "bestpath", "jieba", "rjieba", "Against jieba", "Against rjieba"],
    )
    calls = {
        "`lcut`": (ours.lcut, jieba.lcut, rjieba.cut, 10),
        "`lcut_for_search`": (
            ours.lcut_for_search,
            jieba.lcut_for_search,
            rjieba.cut_for_search,
            10,
        ),
        "`posseg.lcut`": (ours.posseg.lcut, jieba.posseg.lcut, rjieba.tag, 40),
    }
    for call, (own, original, port, step) in calls.items():
        for name, lines in corpora.items():
            samples = {
                "ours": (own, lines),
                "jieba": (original, lines[::step]),
                "rjieba": (port, lines),
            }
            speed, *peers = speeds(samples).values()
            ratios = (times(speed / peer) for peer in peers)
            table.add(call, name, *(f"{value:.3g}" for value in (speed, *peers)), *ratios)
    return table


def start_up() -> Table:
    table = Table(
        "First result",
        "A new process from its start to its exit after one call. jieba has its cache already.",
        ["Call", "bestpath", "jieba", "Against jieba"],
    )

    def run(module: str) -> None:
        code = f"import {module}; {module}.lcut('南京市长江大桥')"
        subprocess.run([sys.executable, "-c", code], check=True, stderr=subprocess.DEVNULL)

    for module in "jieba", "jieba.posseg":
        runners = {name: partial(run, name) for name in (f"bestpath.{module}", module)}
        own, original = race(runners, rounds=3).values()
        table.add(f"`{module}.lcut`", duration(own), duration(original), times(original / own))
    return table

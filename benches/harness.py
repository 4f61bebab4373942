"""Timing and tables for the comparisons with other libraries."""

import gc
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field


def race(runners: Mapping[str, Callable[[], object]], rounds: int = 5) -> dict[str, float]:
    """Each runner's fastest time in seconds.

    The runners take turns, so that a noisy spell hits them all. The fastest round leaves out
    compilation and cold caches. A runner should last some milliseconds: loop inside it.
    """
    best = dict.fromkeys(runners, float("inf"))
    for _ in range(rounds):
        for name, run in runners.items():
            start = time.perf_counter()
            result = run()
            best[name] = min(best[name], time.perf_counter() - start)
            del result
        gc.collect()
    return best


def times(ratio: float) -> str:
    return f"{ratio:,.0f}x" if ratio >= 20 else f"{ratio:.1f}x" if ratio >= 2 else f"{ratio:.2f}x"


def duration(seconds: float) -> str:
    for unit, size in [("s", 1.0), ("ms", 1e-3), ("µs", 1e-6)]:
        if seconds >= size:
            return f"{seconds / size:.3g} {unit}"
    return f"{seconds * 1e9:.3g} ns"


@dataclass
class Table:
    """One result: what was measured and how, and the figures."""

    title: str
    method: str
    columns: list[str]
    rows: list[list[object]] = field(default_factory=list)

    def add(self, *cells: object) -> None:
        self.rows.append(list(cells))

    def __str__(self) -> str:
        rows = [self.columns, ["---"] * len(self.columns), *self.rows]
        grid = "\n".join(f"| {' | '.join(map(str, row))} |" for row in rows)
        return f"### {self.title}\n\n{self.method}\n\n{grid}\n"

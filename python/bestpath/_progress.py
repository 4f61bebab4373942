"""A progress bar for long jobs, shown only on a terminal."""

from __future__ import annotations

import sys
from contextlib import contextmanager

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator

_QUIET_SECONDS = 1.0


@contextmanager
def progress(
    title: str, total: int | None = None, unit: str = "step", *, show: bool = True
) -> Iterator[Callable[[int], object]]:
    """Yield a function to call with each amount of work done. Short jobs print nothing."""
    if not (show and sys.stderr is not None and sys.stderr.isatty()):
        yield lambda _amount: None
        return

    from tqdm import tqdm

    with tqdm(
        desc=title,
        total=total,
        unit=unit,
        unit_scale=unit == "B",
        delay=_QUIET_SECONDS,
        leave=False,
    ) as bar:
        yield bar.update

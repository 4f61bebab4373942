"""Where results and messages go, and how users' text stays text there."""

from __future__ import annotations

import os
import re
import signal
import stat
import sys
import threading
from argparse import Namespace
from contextlib import contextmanager, suppress

from .. import files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import IO

_DESCRIPTOR_NAMES = ("/dev/stdout", "/dev/stderr", "/dev/fd/", "/proc/self/fd/")
# The options that name a file which is read, other than the `files`.
_OTHER_INPUTS = ("model", "segmenter", "lexicon", "dictionary")


def report(message: object) -> None:
    """One line on standard error."""
    if sys.stderr is not None:  # Without one, print would write among the results.
        print("bestpath:", escaped(" ".join(str(message).split("\n"))), file=sys.stderr)


def escaped(text: str) -> str:
    """`text` with its control characters spelled out, so that no terminal obeys them."""
    controls = "[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]"
    return re.sub(controls, lambda found: ascii(found[0])[1:-1], text)


def cell(text: str) -> str:
    """`text` for a table, where a spreadsheet must not take it for a formula."""
    is_formula = text[:1] in "=@+-" and re.match(
        r"[=@]|[+-](?![-\d.,$€£ ]*([eE][+-]?\d+|[%kKMB])?$)", text
    )
    return (
        escaped("'" + text if is_formula else text)
        if is_formula or not text.isprintable()
        else text
    )


@contextmanager
def open_output(path: str | None) -> Iterator[IO[bytes]]:
    """Standard output, or a file that is gzipped if its name says so."""
    if path in (None, "-"):
        if sys.stdout is None:
            raise ValueError("standard output is closed")
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
        return
    with _unwinding_on_termination(), files.replacing(str(path)) as file:
        yield file


@contextmanager
def _unwinding_on_termination() -> Iterator[None]:
    """Turn a scheduler's or a closed terminal's signal into an exit that removes the draft."""
    known = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]
    may_handle = threading.current_thread() is threading.main_thread()
    fatal = [one for one in known if may_handle and signal.getsignal(one) == signal.SIG_DFL]
    for number in fatal:
        signal.signal(number, lambda received, _frame: sys.exit(128 + received))
    try:
        yield
    finally:
        for number in fatal:
            signal.signal(number, signal.SIG_DFL)


def check(arguments: Namespace) -> None:
    """Refuse to write over an input, or to feed the output back in without end.

    A command whose output holds its input sets `keeps_input`, and may then replace its files.
    """
    given = vars(arguments)
    if "output" not in given:
        return
    output = 1 if arguments.output in (None, "-") else arguments.output
    is_replaced = isinstance(output, str) and not output.startswith(_DESCRIPTOR_NAMES)
    others = [given.get(option) or [] for option in _OTHER_INPUTS]
    names = [name for one in others for name in ([one] if isinstance(one, str) else one)]
    if not (is_replaced and given.get("keeps_input")):
        names += arguments.files or ["-"]
    for name in names:
        if _same_file(0 if name == "-" else name, output):
            shown = "standard input" if name == "-" else name
            if is_replaced:
                raise ValueError(f"{shown} is an input; give the output another name")
            raise ValueError(f"{shown} is also standard output; to replace a file, use -o")


def _same_file(first: str | int, second: str | int) -> bool:
    """Whether two names or descriptors stand for one regular file."""
    with suppress(OSError):
        found = os.stat(first)
        return stat.S_ISREG(found.st_mode) and os.path.samestat(found, os.stat(second))
    return False

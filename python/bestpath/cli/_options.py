"""Options that several commands share, and what they stand for."""

from __future__ import annotations

import os
import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable

from .._segment.segmenter import Segmenter

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .._files import Source

AddParser = Callable[..., ArgumentParser]


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise ArgumentTypeError(f"expected a whole number of at least 1, got {text!r}")
    return int(text)


def add_encoding(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--encoding", help="of the input, such as gbk (default: UTF-8, or its byte-order mark's)"
    )


def add_files(parser: ArgumentParser) -> None:
    """Files or standard input in, a file or standard output out."""
    parser.add_argument(
        "files", nargs="*", metavar="FILE", help="may be gzipped (default, or -: standard input)"
    )
    parser.add_argument("-o", "--output", help="a file that is replaced only if the run succeeds")
    add_encoding(parser)


def add_line_options(parser: ArgumentParser) -> None:
    add_files(parser)
    parser.add_argument(
        "--separator", type=separator, default=" ", help=r"between words; \t is a tab"
    )
    parser.add_argument("--threads", type=positive, help="how many to use (default: all the CPUs)")
    parser.add_argument(
        "--dictionary",
        "--dict",
        "--user-dict",
        action="append",
        default=[],
        metavar="FILE",
        help="words that always come out whole, as `word [count] [tag]` lines; may be repeated",
    )
    parser.add_argument(
        "--dictionary-encoding", metavar="ENCODING", help="if it is not that of --encoding"
    )


def separator(text: str) -> str:
    if not text or "\n" in text:
        raise ArgumentTypeError("expected one or more characters, and no line break")
    return text.replace(r"\t", "\t")


def sources(names: list[str]) -> list[Source]:
    for name in names:
        if name != "-":
            os.stat(name)  # A mistyped name should fail before any work is done.
    return [sys.stdin.buffer if name == "-" else name for name in names or ["-"]]


def segmenter(model: str | None, arguments: Namespace) -> Segmenter:
    """The segmenter in the file `model`, or the bundled one, with the user's dictionaries."""
    result = Segmenter.bundled("zh") if model in (None, "zh") else Segmenter.load(str(model))
    for dictionary in arguments.dictionary:
        encoding = arguments.dictionary_encoding or arguments.encoding
        result = result.with_words(dictionary, encoding=encoding)
    return result

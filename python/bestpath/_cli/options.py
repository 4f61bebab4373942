"""Options that several commands share, and what they stand for."""

from __future__ import annotations

import errno
import os
import stat
import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable

from .. import Segmenter
from ..files import ReadError, model_kind
from .output import report

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import IO, Any, TypeVar

    from .. import Tagger
    from ..corpus import Entries

    Result = TypeVar("Result")

AddParser = Callable[..., ArgumentParser]

# As the readers list them, which `cut` and `tag` would start later for importing.
DICTIONARY_FORMATS = ("jieba", "hanlp", "word/tag", "rime", "words", "csv", "tsv")
TAGGED_FORMATS = ("conllu", "word/tag", "conll", "tsv", "csv")
SEGMENTED_FORMATS = ("spaces", "separated", "words", *TAGGED_FORMATS, "bmes")
OBSERVATION_FORMATS = ("csv", "tsv", "text", "fasta")

_BUNDLED_TAGGERS = {"en": "en", "en-ptb": "en-ptb", "tagger-zh": "zh"}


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


def add_model(parser: ArgumentParser) -> None:
    parser.add_argument(
        "model",
        metavar="MODEL",
        help="a model's file, the bundled segmenter zh, "
        "or the bundled tagger en, en-ptb or tagger-zh",
    )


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
        help="words to add, as `word [count] [tag]` lines; may be repeated",
    )
    parser.add_argument(
        "--force",
        action="store_const",
        const=True,
        help="keep the added words whole even where that breaks the words around them",
    )
    add_dictionary_form(parser)
    parser.set_defaults(keeps_input=True)


def add_training(parser: ArgumentParser) -> None:
    """Corpora in, a model's file out."""
    parser.add_argument(
        "files", nargs="+", metavar="CORPUS", help="may be gzipped; - is standard input"
    )
    parser.add_argument("-o", "--output", required=True, metavar="FILE", help="the file to write")
    parser.add_argument("--seed", type=int, default=0, help="the same seed gives the same model")
    add_encoding(parser)


def add_dictionary_form(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--dictionary-format", choices=DICTIONARY_FORMATS, help="(default: the one that fits)"
    )
    parser.add_argument(
        "--dictionary-column", metavar="NAME", help="a table's column of words, by name or number"
    )
    parser.add_argument("--dictionary-encoding", metavar="ENCODING", help="(default: UTF-8)")


def add_input(parser: ArgumentParser, *formats: str) -> None:
    parser.add_argument(
        "--input", choices=list(dict.fromkeys(formats)), help="(default: the format that fits)"
    )


def add_column(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--column", help="the tags: upos, xpos or upos+feats, or a column's name or number"
    )


def separator(text: str) -> str:
    if not text or "\n" in text or "\r" in text or text == r"\n":
        raise ArgumentTypeError("expected one or more characters, and no line break")
    return text.replace(r"\t", "\t")


def sources(names: list[str]) -> list[str | IO[bytes]]:
    for name in names or ["-"]:
        if name == "-":
            if sys.stdin is None:
                raise ValueError("standard input is closed")
        elif stat.S_ISDIR(os.stat(name).st_mode):  # A wrong name fails before any work is done.
            raise IsADirectoryError(errno.EISDIR, os.strerror(errno.EISDIR), name)
    return [sys.stdin.buffer if name == "-" else name for name in names or ["-"]]


def given(**options: Any) -> dict[str, Any]:
    """The options that the user gave, so that the library's defaults hold for the rest."""
    return {name: value for name, value in options.items() if value is not None}


def line_settings(arguments: Namespace, out: IO[bytes]) -> dict[str, Any]:
    """What `files.cut` and `files.tag` both take."""
    # A bar would garble output on the same terminal, or what the user is typing there.
    is_typed = "-" in (arguments.files or ["-"]) and sys.stdin.isatty()
    names = ("format", "separator", "encoding", "threads")
    settings = {name: getattr(arguments, name) for name in names}
    return {**settings, "progress": not (out.isatty() or is_typed)}


def flag(argument: str, example: object) -> str:
    """A reader's argument as the option that stands for it."""
    name = "input" if argument == "format" else argument.replace("_", "-")
    return f"--{name} {','.join(example) if isinstance(example, list) else example}"


def reported(result: Result) -> Result:
    """A reader's result, once the user has been told what was left out of it."""
    for left_out in getattr(result, "left_out", ()):
        report(left_out)
    return result


def segmented(names: list[str], arguments: Namespace) -> Iterator[list[str]]:
    from ..corpus import read_segmented

    for source in sources(names):
        sentences = read_segmented(source, format=arguments.input, encoding=arguments.encoding)
        yield from sentences
        reported(sentences)


def tagged(
    names: list[str], arguments: Namespace, usual_column: str | None = None
) -> Iterator[list[tuple[str, str]]]:
    from ..corpus import read_tagged

    column = arguments.column or usual_column
    for source in sources(names):
        sentences = read_tagged(source, column, format=arguments.input, encoding=arguments.encoding)
        yield from sentences
        reported(sentences)


def dictionary(name: str, arguments: Namespace, usual_encoding: str | None = None) -> Entries:
    from ..corpus import read_dictionary

    try:
        entries = read_dictionary(
            name,
            format=arguments.dictionary_format,
            column=arguments.dictionary_column,
            encoding=arguments.dictionary_encoding or usual_encoding,
        )
    except ReadError as error:
        error.arguments = {f"dictionary_{name}": value for name, value in error.arguments.items()}
        raise
    return reported(entries)


def text_model(name: str) -> Segmenter | Tagger | None:
    """The segmenter or the tagger that `add_model` names; `None` for another kind of model."""
    from .. import Tagger

    if name in ("zh", *_BUNDLED_TAGGERS) and not os.path.isfile(name):
        return Segmenter.bundled(name) if name == "zh" else Tagger.bundled(_BUNDLED_TAGGERS[name])
    kind = model_kind(name)
    if kind == "segmenter":
        return Segmenter.load(name)
    return Tagger.load(name) if kind == "tagger" else None


def segmenter(model: str | None, arguments: Namespace) -> Segmenter:
    """The segmenter in the file `model`, or the bundled one, with the user's dictionaries."""
    result = Segmenter.bundled("zh") if model in (None, "zh") else Segmenter.load(str(model))
    for name in arguments.dictionary:
        # Not --encoding: UTF-8 often passes for GBK, and the words would silently never match.
        result = result.with_words(dictionary(name, arguments), arguments.force)
    return result

"""The `bestpath` command."""

import argparse
import errno
import io
import os
import signal
import sys
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib import import_module

from .. import __version__
from ..files import ReadError
from . import options, output

# Each is a module with `register(add_parser)`, which sets `run(arguments)` as its parser's default.
_COMMANDS = ("cut", "tag", "decode", "train", "fine_tune", "evaluate", "discover")

# What a shell reports for a process that these signals ended.
_INTERRUPTED, _PIPE_CLOSED = 130, 141


class _Parser(argparse.ArgumentParser):
    def error(self, message: str):  # type: ignore[no-untyped-def]
        self.exit(2, f"{self.prog}: {output.escaped(message)} (see {self.prog} --help)\n")


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command line, and return its exit status."""
    parser = _Parser(prog="bestpath", description="Cut text into words, tag it, and decode HMMs.")
    parser.add_argument("--version", action="version", version=f"bestpath {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    # A short `cut` or `tag` would spend a tenth of its time on the other commands' options.
    first = list(sys.argv[1:] if argv is None else argv)[:1]
    for command in first if first in (["cut"], ["tag"]) else _COMMANDS:
        import_module(f".{command}", __name__).register(commands.add_parser)
    arguments, extra = parser.parse_known_args(argv)
    # argparse gives up on a list of files once an option has interrupted it.
    flags = [word for word in extra if word.startswith("-") and word != "-"]
    if unknown := flags if "files" in arguments else extra:
        parser.error(f"unrecognized arguments: {' '.join(unknown)}")
    if extra:
        arguments.files = [*arguments.files, *extra]

    try:
        with warnings.catch_warnings(), _checked_stdout():
            warnings.showwarning = lambda message, *_, **__: output.report(f"warning: {message}")
            output.check(arguments)
            arguments.run(arguments)
    except BrokenPipeError:
        return _PIPE_CLOSED
    except KeyboardInterrupt:
        if argv is None and os.name == "posix":
            # A shell leaves its loop only if the signal itself ended the command.
            signal.signal(signal.SIGINT, signal.SIG_DFL)
            signal.raise_signal(signal.SIGINT)
        return _INTERRUPTED
    except OSError as error:
        is_piped = not error.filename and getattr(arguments, "output", None) in (None, "-")
        if error.errno == errno.EINVAL and is_piped:  # So Windows reports a closed pipe.
            return _PIPE_CLOSED
        output.report(
            f"{error.filename}: {error.strerror}" if error.filename else error.strerror or error
        )
    except ReadError as error:
        output.report(error.describe(options.flag))
    except (ValueError, TypeError) as error:
        output.report(error)
    except MemoryError:
        output.report("out of memory")
    else:
        return 0
    return 1


@contextmanager
def _checked_stdout() -> Iterator[None]:
    """Whatever is written to standard output arrives whole and in UTF-8, or raises here."""
    if isinstance(getattr(sys.stdout, "buffer", None), io.RawIOBase):
        # Under PYTHONUNBUFFERED a write may stop short, as on a full disk, and not raise.
        sys.stdout = open(sys.stdout.fileno(), "w", encoding="utf-8", closefd=False)  # noqa: SIM115
    elif isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    try:
        yield
    except Exception:  # Not Ctrl-C, which must not wait for a pipe that nobody is reading.
        _flush_stdout()
        raise
    _flush_stdout()


def _flush_stdout() -> None:
    try:
        if sys.stdout is not None:
            sys.stdout.flush()
    except OSError:
        # Python would fail again, and say so, when it flushes standard output on exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        raise

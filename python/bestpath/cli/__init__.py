"""The `bestpath` command."""

import argparse
import os
import sys
import warnings
from collections.abc import Sequence

from .. import __version__
from . import _cut, _decode, _eval, _tag, _train

# What a shell reports for a process that these signals ended.
_INTERRUPTED, _PIPE_CLOSED = 130, 141


class _Parser(argparse.ArgumentParser):
    def error(self, message: str):  # type: ignore[no-untyped-def]
        self.exit(2, f"{self.prog}: {message} (see {self.prog} --help)\n")


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command line, and return its exit status."""
    parser = _Parser(prog="bestpath", description="Cut text into words, tag it, and decode HMMs.")
    parser.add_argument("--version", action="version", version=f"bestpath {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for command in (_cut, _tag, _decode, _train, _eval):
        command.register(commands.add_parser)
    arguments, extra = parser.parse_known_args(argv)
    # argparse gives up on a list of files once an option has interrupted it.
    if unknown := [word for word in extra if word.startswith("-") or "files" not in arguments]:
        parser.error(f"unrecognized arguments: {' '.join(unknown)}")
    if extra:
        arguments.files = [*arguments.files, *extra]

    try:
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *_, **__: _report(f"warning: {message}")
            arguments.run(arguments)
    except BrokenPipeError:
        # Python would fail again, and say so, when it flushes standard output on exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return _PIPE_CLOSED
    except KeyboardInterrupt:
        return _INTERRUPTED
    except OSError as error:
        _report(
            f"{error.filename}: {error.strerror}" if error.filename else error.strerror or error
        )
    except (ValueError, TypeError) as error:
        _report(error)
    except MemoryError:
        _report("out of memory")
    else:
        return 0
    return 1


def _report(message: object) -> None:
    print("bestpath:", " ".join(str(message).splitlines()), file=sys.stderr)

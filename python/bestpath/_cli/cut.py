"""`bestpath cut`."""

from argparse import Namespace

from .. import files
from . import options, output


def register(add_parser: options.AddParser) -> None:
    summary = "cut text into words, one line out for each line in"
    parser = add_parser("cut", help=summary, description=summary)
    parser.add_argument("-m", "--model", help="a segmenter's file (default: the bundled Chinese)")
    parser.add_argument(
        "--format", choices=["plain", "jsonl"], default="plain", help="jsonl adds the offsets"
    )
    options.add_line_options(parser)
    parser.set_defaults(run=run)


def run(arguments: Namespace) -> None:
    sources = options.sources(arguments.files)
    segmenter = options.segmenter(arguments.model, arguments)
    with output.open_output(arguments.output) as out:
        files.cut(sources, out, segmenter, **options.line_settings(arguments, out))

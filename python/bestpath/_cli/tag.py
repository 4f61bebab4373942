"""`bestpath tag`."""

from argparse import Namespace

from .. import files
from . import options, output


def register(add_parser: options.AddParser) -> None:
    summary = "tag parts of speech, one line out for each line in"
    parser = add_parser("tag", help=summary, description=summary)
    which = parser.add_mutually_exclusive_group()
    which.add_argument(
        "--lang",
        choices=["en", "en-ptb", "zh"],
        help="a bundled tagger (default: zh for lines that are mostly Chinese, else en)",
    )
    which.add_argument("-m", "--model", help="a tagger's file")
    parser.add_argument(
        "--segmenter", metavar="MODEL", help="a segmenter's file, to find the words"
    )
    parser.add_argument(
        "--input",
        choices=["text", "words", "conllu"],
        help="words: a sentence a line, already split (default: CoNLL-U if it is, else text)",
    )
    parser.add_argument(
        "--format",
        choices=["plain", "jsonl", "conllu"],
        help="jsonl adds the offsets (default: CoNLL-U for CoNLL-U, else word/TAG)",
    )
    options.add_line_options(parser)
    parser.set_defaults(run=run)


def run(arguments: Namespace) -> None:
    from .. import Tagger

    sources = options.sources(arguments.files)
    tagger = segmenter = None
    if arguments.model or arguments.lang:
        tagger = Tagger.load(arguments.model) if arguments.model else Tagger.bundled(arguments.lang)
    if arguments.dictionary and not arguments.segmenter and arguments.lang in ("en", "en-ptb"):
        raise ValueError(
            "--dictionary applies only to raw text that a segmenter cuts; leave out --lang"
        )
    if arguments.dictionary or arguments.segmenter:
        segmenter = options.segmenter(arguments.segmenter, arguments)
    with output.open_output(arguments.output) as out:
        settings = options.line_settings(arguments, out)
        files.tag(sources, out, tagger, segmenter, input=arguments.input, **settings)

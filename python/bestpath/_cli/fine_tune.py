"""`bestpath fine-tune`."""

import os
from argparse import Namespace

from .. import Segmenter
from . import options


def register(add_parser: options.AddParser) -> None:
    summary = "teach a segmenter or a perceptron tagger from further sentences"
    parser = add_parser("fine-tune", help=summary, description=summary)
    options.add_model(parser)
    options.add_training(parser)
    parser.add_argument("--epochs", type=options.positive, help="passes over the corpus")
    options.add_input(parser, *options.SEGMENTED_FORMATS)
    options.add_column(parser)
    parser.set_defaults(run=run)


def run(arguments: Namespace) -> None:
    from ..corpus import column_for

    os.stat(os.path.dirname(arguments.output) or ".")  # Better to fail now than after the training.
    model = options.text_model(arguments.model)
    if model is None:
        raise ValueError(f"{arguments.model} is neither a segmenter nor a tagger")
    settings = options.given(epochs=arguments.epochs, seed=arguments.seed)
    if isinstance(model, Segmenter):
        model = model.fine_tune(options.segmented(arguments.files, arguments), **settings)
    else:
        sentences = options.tagged(arguments.files, arguments, column_for(model.tags))
        model = model.fine_tune(sentences, **settings)
    model.save(arguments.output)

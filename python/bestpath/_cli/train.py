"""`bestpath train`."""

from __future__ import annotations

import os
import sys
from argparse import ArgumentParser, Namespace

from . import options, output, series
from .options import given

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from ..hmm import BaseHMM
    from ..observations import Observations


def register(add_parser: options.AddParser) -> None:
    summary = "train a segmenter, a tagger or an HMM"
    parser = add_parser("train", help=summary, description=summary)
    kinds = parser.add_subparsers(title="models", metavar="KIND", required=True)

    def add_kind(name: str, corpus: str, train: Callable[[Namespace], Any]) -> ArgumentParser:
        kind = kinds.add_parser(name, help=f"from {corpus}", description=f"train from {corpus}")
        options.add_training(kind)
        kind.set_defaults(run=run, train=train)
        return kind

    segmenter = add_kind("segmenter", "space-separated text or CoNLL-U", _train_segmenter)
    segmenter.add_argument("--model", choices=["perceptron", "unigram"], default="perceptron")
    segmenter.add_argument("--lexicon", metavar="FILE", help="a dictionary of further words")
    segmenter.add_argument("--epochs", type=options.positive, help="passes over the corpus")
    options.add_input(segmenter, *options.SEGMENTED_FORMATS)
    options.add_dictionary_form(segmenter)

    tagger = add_kind("tagger", "CoNLL-U or word/TAG text", _train_tagger)
    tagger.add_argument("--model", choices=["perceptron", "hmm"], default="perceptron")
    tagger.add_argument(
        "--order", type=int, choices=[1, 2], help="the HMM's (default: 2, trigrams)"
    )
    tagger.add_argument("--epochs", type=options.positive, help="the perceptron's passes")
    options.add_input(tagger, *options.TAGGED_FORMATS)
    options.add_column(tagger)

    hmm = add_kind("hmm", "CSV, symbol text or FASTA", _train_hmm)
    hmm.add_argument(
        "-k",
        "--states",
        "--n-components",
        type=options.positive,
        help="how many hidden states (default: 2)",
    )
    hmm.add_argument(
        "--emissions",
        choices=["categorical", "multinomial", "poisson", "gaussian", "gmm"],
        help="(default: gaussian for numbers, categorical for symbols)",
    )
    hmm.add_argument(
        "--symbols", help="the alphabet, as in ACGT or rain,sun (default: those found)"
    )
    hmm.add_argument(
        "--covariance", choices=["diag", "full", "spherical", "tied"], help="(default: diag)"
    )
    hmm.add_argument(
        "--mixtures", type=options.positive, help="Gaussians a state, for gmm (default: 2)"
    )
    hmm.add_argument("--iterations", type=options.positive, help="the most that a fit may take")
    hmm.add_argument("--restarts", type=options.positive, help="how many starts to try")
    hmm.add_argument("--threads", type=options.positive, help="(default: all the CPUs)")
    options.add_input(hmm, *options.OBSERVATION_FORMATS)
    series.add_options(hmm, states=True)


def run(arguments: Namespace) -> None:
    os.stat(os.path.dirname(arguments.output) or ".")  # Better to fail now than after the training.
    arguments.train(arguments).save(arguments.output)


def _train_segmenter(arguments: Namespace) -> object:
    from .. import Segmenter

    lexicon = arguments.lexicon and options.dictionary(
        arguments.lexicon, arguments, arguments.encoding
    )
    return Segmenter.train(
        options.segmented(arguments.files, arguments),
        arguments.model,
        seed=arguments.seed,
        **given(lexicon=lexicon, epochs=arguments.epochs),
    )


def _train_tagger(arguments: Namespace) -> object:
    from .. import Tagger

    return Tagger.train(
        options.tagged(arguments.files, arguments),
        arguments.model,
        seed=arguments.seed,
        **given(order=arguments.order, epochs=arguments.epochs),
    )


def _train_hmm(arguments: Namespace) -> object:
    symbols = arguments.symbols
    if symbols and arguments.emissions not in (None, "categorical"):
        raise ValueError("--symbols applies only to categorical emissions")
    is_gaussian = bool(arguments.covariance or arguments.mixtures)
    found = series.read(
        arguments.files,
        arguments,
        numeric=arguments.emissions != "categorical"
        if arguments.emissions
        else is_gaussian or None,
        symbols=series.comma_list(symbols) if symbols and "," in symbols else symbols,
    )
    if max(found.lengths) < 2:
        raise ValueError("no sequence has more than one step; in a table, each row is a step")
    X = series.for_symbols(found.values, found.symbols)
    model = _untrained_hmm(found, arguments).fit(X, found.lengths, found.states)
    if found.columns and (not found.symbols or arguments.columns):
        model.feature_names_in_ = found.columns  # type: ignore[assignment]

    observed = ", ".join((found.symbols or found.columns or [])[:20]) or "unnamed columns"
    print(
        f"{type(model).__name__} of {model.n_components} states over {output.escaped(observed)}: "
        f"{len(found.values):,} steps in {len(found.lengths):,} sequence(s), "
        f"log-likelihood {model.score(X, found.lengths):,.2f}",
        file=sys.stderr,
    )
    return model


def _untrained_hmm(found: Observations, arguments: Namespace) -> BaseHMM:
    from .. import hmm

    kind = arguments.emissions or (
        "categorical" if found.symbols else "gmm" if arguments.mixtures else "gaussian"
    )
    if arguments.mixtures and kind != "gmm":
        raise ValueError(f"--mixtures does not apply to {kind} emissions")
    if arguments.covariance and kind not in ("gaussian", "gmm"):
        raise ValueError(f"--covariance does not apply to {kind} emissions")

    names = sorted({state for state in found.states or () if state is not None})
    count = arguments.states or len(names) or 2
    if all(name.isdecimal() for name in names):
        names.sort(key=int)
        # Labels such as 0 and 2 of three states are the states' own numbers.
        if names and set(names) <= set(numbers := [str(state) for state in range(count)]):
            names = numbers
    if len(names) > count:
        raise ValueError(f"--states is {count}, but the column of states names {len(names)}")
    unnamed = [f"state{state}" for state in range(len(names), count)]
    classes: dict[str, Callable[..., BaseHMM]] = {
        "categorical": hmm.CategoricalHMM,
        "multinomial": hmm.MultinomialHMM,
        "poisson": hmm.PoissonHMM,
        "gaussian": hmm.GaussianHMM,
        "gmm": hmm.GMMHMM,
    }
    settings = given(
        symbols=found.symbols,
        state_names=names + unnamed if names else None,
        covariance_type=arguments.covariance,
        n_mix=(arguments.mixtures or 2) if kind == "gmm" else None,
        n_iter=arguments.iterations,
        n_init=arguments.restarts,
        threads=arguments.threads,
    )
    return classes[kind](count, random_state=arguments.seed, **settings)

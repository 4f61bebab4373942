"""Hidden Markov models that score, decode and learn, with hmmlearn's interface."""

from ._base import BaseHMM
from ._categorical import CategoricalHMM
from ._counts import MultinomialHMM, PoissonHMM
from ._gaussian import GaussianHMM
from ._loading import load
from ._mixture import GMMHMM
from ._monitor import ConvergenceMonitor, ConvergenceWarning
from ._parameters import NotFittedError
from ._results import Interval, RankedPath, Statistics, intervals

__all__ = [
    "GMMHMM",
    "BaseHMM",
    "CategoricalHMM",
    "ConvergenceMonitor",
    "ConvergenceWarning",
    "GaussianHMM",
    "Interval",
    "MultinomialHMM",
    "NotFittedError",
    "PoissonHMM",
    "RankedPath",
    "Statistics",
    "intervals",
    "load",
]

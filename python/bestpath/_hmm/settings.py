"""A model's constructor arguments, kept by scikit-learn's conventions."""

import inspect
import math
from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

from .._arguments import one_of, whole_number

ALGORITHMS = ("viterbi", "astar", "map")


def _defaults(cls: type) -> dict[str, Any]:
    arguments = inspect.signature(cls).parameters.values()
    return {a.name: a.default for a in arguments if a.kind not in (a.VAR_POSITIONAL, a.VAR_KEYWORD)}


defaults: Callable[[type], dict[str, Any]] = cache(_defaults)


def changed(model: Any) -> dict[str, Any]:
    """The arguments that aren't defaults."""
    usual = defaults(model.__class__)
    return {
        name: value
        for name, value in model.get_params().items()
        if not (isinstance(value, str | int | float | None) and value == usual.get(name))
    }


def check(model: Any) -> None:
    one_of("algorithm", model.algorithm, ALGORITHMS)
    one_of("implementation", model.implementation, ("log", "scaling"))
    whole_number("n_iter", model.n_iter, minimum=0)
    if not isinstance(model.tol, int | float | np.number | None) or math.isnan(model.tol or 0):
        raise TypeError(f"tol must be a number, got {model.tol!r}")
    for name in ("params", "init_params"):
        if not isinstance(letters := getattr(model, name), str):
            raise TypeError(f"{name} must be a string of letters, got {letters!r}")


def overrides(model: object, owner: type, hooks: tuple[str, ...]) -> bool:
    """Whether `model` has other versions of any of these `hooks` than the class `owner`."""
    kind, own = type(model), vars(model)
    for hook in hooks:  # noqa: SIM110 - a generator would slow a short call.
        if hook in own or getattr(kind, hook) is not getattr(owner, hook):
            return True
    return False

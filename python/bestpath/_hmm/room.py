"""Leaves room in fitted probabilities, so that later data may do what the fitted data did not."""

from copy import copy
from typing import Any

import numpy as np

from .input import Data, Floats
from .parameters import Values, maximized_chain
from .view import View

# The log-likelihood given up so that a move which the data never shows stays possible.
_UNSEEN_MOVES = 1e-4


def untouched(view: View, letters: str) -> str:
    """Those of `letters` that may get room, and whose parameters are as the fit left them."""
    roomy = (letter for letter in view.roomy_letters() if letter in letters)
    return "".join(letter for letter in roomy if view.is_as_kept(letter, view.stored(letter)))


def leave(view: View, letters: str, sequences: int, steps: int, label_counts: Any) -> None:
    """In those of `letters` that were learned from so much data."""
    shares = {"s": 1 / (sequences + 1), "t": _UNSEEN_MOVES / max(steps, 1)}
    if np.ndim(label_counts) and label_counts[1:].any():
        # A state's next symbol may be one that its steps never showed, of which there are at most
        # those labelled with it and those with no label.
        shares["e"] = 1 / (label_counts[1:, None] + label_counts[0] + 1)
    for letter in untouched(view, "".join(shares.keys() & set(letters) & set(view.model.params))):
        rows = view.stored(letter)
        raised = np.maximum(rows, shares[letter] / rows.shape[-1])
        view.keep(letter, raised / raised.sum(axis=-1, keepdims=True), watch=True)


def leave_after_fit(view: View, letters: str, data: Data) -> None:
    if letters and view.model.n_iter:
        counts = 0 if data[2] is None else view.label_counts(data)
        leave(view, letters, sequence_count(data), len(data[0]), counts)


def sequence_count(data: Data) -> int:
    return 1 if data[1] is None else int(np.count_nonzero(data[1]))


def count_labels(data: Data, states: int, weights: Floats | None = None) -> Floats:
    """The steps with no known state and then those with each, or the sums of their `weights`."""
    if data[2] is None:
        return np.append(len(data[0]) if weights is None else weights.sum(), np.zeros(states))
    return np.bincount(data[2] + 1, weights, states + 1).astype(np.float64)


class Watch:
    """Learns as `model` does, and keeps those of `letters` with which its M step never meddles."""

    def __init__(self, model: Any, letters: str) -> None:
        self._model, self.letters = model, letters
        self._do_estep, self._compute_lower_bound = model._do_estep, model._compute_lower_bound

    def _do_mstep(self, stats: dict[str, Any]) -> None:
        is_usual = self.letters and isinstance(stats, dict) and {"start", "trans"} <= stats.keys()
        usual = maximized_chain(self._model, stats) if is_usual else {}
        self._model._do_mstep(stats)
        for letter in "st":
            if not np.array_equal(usual.get(letter, ()), View(self._model).stored(letter)):
                self.letters = self.letters.replace(letter, "")


def keep_plain(view: View, letters: str) -> None:
    """Note the parameters that the next update goes on from, before room is left in them."""
    for letter in (letters := untouched(view, letters)):
        view.keep(letter, view.stored(letter), watch=True)
    kept = {letter: view.model._fitted[letter] for letter in letters}
    view.model._plain = view.model.init_params, kept


def plain(view: View) -> Values:
    """What `keep_plain` noted, less any that the user has since made their own."""
    init_params, kept = view.model._plain
    letters = untouched(view, "".join(kept)) if init_params == view.model.init_params else ""
    return {letter: kept[letter] for letter in letters}


def without_room(view: View) -> Any:
    """The model, or a copy that has its `plain` parameters."""
    if kept := plain(view):
        view = type(view)(copy(view.model))
        for letter, value in kept.items():
            view.keep(letter, value)
    return view.model

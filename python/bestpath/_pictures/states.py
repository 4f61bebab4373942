"""An HMM's states as coloured bands behind its observations."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

try:
    from matplotlib import colormaps, pyplot
except ImportError as error:
    raise ImportError(
        "plotting needs matplotlib, which bestpath's `plot` extra installs"
    ) from error

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from numpy.typing import ArrayLike, NDArray

    from ..hmm import BaseHMM

_MOST_NAMED = 20


def plot_states(
    model: BaseHMM, X: Any, lengths: ArrayLike | None, x: ArrayLike | None, ax: Axes | None
) -> Axes:
    states = model.predict(X, lengths)
    rows, sizes, _ = model._read(X, lengths)
    if not len(states):
        raise ValueError("X has no observations to plot")
    if x is None:
        x = X.index if hasattr(X, "iloc") and X.index.is_monotonic_increasing else range(len(rows))
    positions = np.asarray(x.to_timestamp() if hasattr(x, "to_timestamp") else x)
    if positions.shape != states.shape:
        raise ValueError(
            f"x has shape {positions.shape}; expected one value for each of {len(rows)} steps"
        )
    if ax is None:
        ax = pyplot.subplots(figsize=(10, 3.5), layout="constrained")[1]

    if hasattr(model, "symbols"):
        ax.plot(positions, rows[:, 0], "|", color="0.15")
        symbols = range(model.n_features or 0) if model.symbols is None else model.symbols
        if len(symbols) <= _MOST_NAMED:
            ax.set_yticks(range(len(symbols)), map(_literal, symbols))
        ax.margins(y=0.2)
    else:
        names = getattr(
            model, "feature_names_in_", [f"feature {at}" for at in range(rows.shape[1])]
        )
        for values, name in zip(rows.T, names, strict=True):
            style = {"color": "0.15"} if len(names) == 1 else {"label": _literal(name)}
            ax.plot(positions, values, linewidth=1, **style)  # type: ignore[arg-type]

    edges = _edges(np.asarray(ax.lines[-1].get_xdata(orig=False), np.float64))
    _shade(ax, edges, states, model.state_names)
    if sizes is not None and len(sizes) > 1:
        borders = edges[np.cumsum(sizes)[:-1]]
        ax.vlines(borders, 0, 1, "0.4", ":", transform=ax.get_xaxis_transform())
    ax.set_xlim(edges.min(), edges.max())
    if len(ax.get_legend_handles_labels()[0]) <= _MOST_NAMED:
        ax.legend(loc="upper left", bbox_to_anchor=(1, 1), frameon=False)
    return ax


def _edges(centres: NDArray[np.float64]) -> NDArray[np.float64]:
    """The borders between steps: halfway from each to the next."""
    gaps = np.diff(centres) if len(centres) > 1 else np.ones(1)
    return np.concatenate(
        [centres[:1] - gaps[0] / 2, centres + np.append(gaps, gaps[-1])[: len(centres)] / 2]
    )


def _shade(ax: Axes, edges: NDArray[np.float64], states: NDArray[np.intp], names: Any) -> None:
    starts = np.flatnonzero(np.diff(states, prepend=-1))
    bands = np.column_stack([edges[starts], np.diff(edges[np.append(starts, len(states))])])
    count = states.max() + 1
    colours = colormaps["tab10"] if count <= 10 else colormaps["turbo"].resampled(count)
    for state in np.unique(states):
        ax.broken_barh(
            bands[states[starts] == state].tolist(),
            (0, 1),
            transform=ax.get_xaxis_transform(),
            facecolor=colours(state),
            alpha=0.25,
            label=f"state {state}" if names is None else _literal(names[state]),
        )


def _literal(label: object) -> str:
    """matplotlib would read dollar signs as mathematics, and hide a label that starts with _."""
    text = str(label).replace("$", r"\$")
    return " " + text if text.startswith("_") else text

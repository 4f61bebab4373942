"""Models for the tests of `bestpath.hmm`."""

import numpy as np

from bestpath import hmm

COVARIANCE_TYPES = ["spherical", "diag", "full", "tied"]
KINDS = [
    "CategoricalHMM",
    "MultinomialHMM",
    "PoissonHMM",
    *(f"{name}-{kind}" for name in ("GaussianHMM", "GMMHMM") for kind in COVARIANCE_TYPES),
]
ATTRIBUTES = [
    "startprob_",
    "transmat_",
    "emissionprob_",
    "lambdas_",
    "means_",
    "covars_",
    "weights_",
]


def set_parameters(model, start, transitions, **emissions):
    for name, value in {"startprob_": start, "transmat_": transitions, **emissions}.items():
        setattr(model, name, value)
    return model


def categorical(start, transitions, emissions, **settings):
    model = hmm.CategoricalHMM(len(start), init_params="", **settings)
    return set_parameters(model, start, transitions, emissionprob_=emissions)


def gaussian(means, variance=1.0, **settings):
    """One feature, and every transition equally likely."""
    k = len(means)
    model = hmm.GaussianHMM(k, init_params="", **settings)
    chain = np.full(k, 1 / k), np.full((k, k), 1 / k)
    return set_parameters(model, *chain, means_=np.c_[means], covars_=np.full((k, 1), variance))


def unfitted(kind, states, library=hmm, **settings):
    name, _, covariance_type = kind.partition("-")
    if covariance_type:
        settings["covariance_type"] = covariance_type
    settings |= {"GMMHMM": {"n_mix": 2}, "MultinomialHMM": {"n_trials": 6}}.get(name, {})
    return getattr(library, name)(states, **settings)


def random_model(kind, seed=0, library=hmm, states=3, features=3, spread=1.5, **settings):
    """The same model for a seed, whichever library it is made in."""
    rng = np.random.default_rng(seed)
    model = unfitted(kind, states, library, init_params="", **settings)
    name, _, covariance_type = kind.partition("-")
    moves = 0.5 * np.eye(states) + 0.5 * rng.dirichlet(np.ones(states), states)
    set_parameters(model, rng.dirichlet(np.ones(states)), moves)
    if name == "PoissonHMM":
        model.lambdas_ = rng.gamma(3, 2 * spread, (states, features))
    elif not covariance_type:
        model.emissionprob_ = rng.dirichlet(np.full(features, 2.0), states)
    else:
        axes = (states, 2) if name == "GMMHMM" else (states,)
        model.means_ = rng.normal(0, spread, (*axes, features))
        if name == "GMMHMM":
            model.weights_ = rng.dirichlet([5, 5], states)
        if covariance_type in ("full", "tied"):
            root = rng.normal(
                0, 0.4, (*axes[: -1 if covariance_type == "tied" else 2], features, features)
            )
            model.covars_ = root @ np.swapaxes(root, -1, -2) + np.eye(features) / 2
        else:
            model.covars_ = rng.uniform(
                0.5, 2, (*axes, features) if covariance_type == "diag" else axes
            )
    return model


def parameters(model):
    return {name: np.asarray(getattr(model, name)) for name in ATTRIBUTES if hasattr(model, name)}


def assert_same_parameters(actual, expected, tolerance=0.0):
    for name, value in parameters(expected).items():
        np.testing.assert_allclose(
            getattr(actual, name), value, rtol=tolerance, atol=tolerance / 100, err_msg=name
        )

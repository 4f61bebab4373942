import copy
import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn.base import clone
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from bestpath import hmm
from hmm_models import (
    COVARIANCE_TYPES,
    KINDS,
    assert_same_parameters,
    categorical,
    gaussian,
    random_model,
    unfitted,
)

CODES = np.array([0, 1, 1, 0, 1])


def coin(**settings):
    return categorical([0.6, 0.4], [[0.7, 0.3], [0.4, 0.6]], [[0.9, 0.1], [0.2, 0.8]], **settings)


class Tensor:
    def __array__(self, dtype=None, copy=None):
        return CODES


@pytest.mark.parametrize("model", [coin(), gaussian([0, 1])])
@pytest.mark.parametrize(
    "X",
    [
        CODES.tolist(),
        CODES[:, None].tolist(),
        list(CODES[:, None]),
        CODES.astype(bool),
        np.repeat(CODES, 3)[::3],
        CODES[::-1].copy()[::-1],
        np.rec.fromarrays([CODES, CODES], "u1,f8")["f1"],
        pd.Series(CODES, dtype="Int64"),
        pd.DataFrame({"x": CODES}),
        pl.Series(CODES),
        Tensor(),
    ],
)
def test_any_array_like_gives_the_same_result(model, X):
    assert model.score(X) == model.score(CODES[:, None])


def test_an_empty_list_suits_any_number_of_features():
    assert random_model("GaussianHMM-diag").score([]) == 0


def test_memory_order_does_not_matter():
    model = random_model("GaussianHMM-full")
    X = model.sample(20, random_state=0)[0]
    expected = model.score(X)
    model.transmat_, model.means_ = map(np.asfortranarray, (model.transmat_, model.means_))
    assert model.score(np.asfortranarray(X)) == model.score(X.tolist()) == expected


@pytest.mark.parametrize("model", [coin(), gaussian([0, 1])])
def test_lists_of_sequences_and_empty_ones(model):
    expected = model.score(CODES[:3], [2, 1])
    assert model.score(CODES[:3], [2, 0, 1]) == expected
    assert (
        model.score([[0, 1], [], [1]])
        == model.score((CODES[:2, None], CODES[2:3, None]))
        == expected
    )
    assert model.score([[0, 1], [1, 0]]) == model.score(CODES[:4], [2, 2])
    assert (model.score([]), model.predict([]).shape, model.filter([]).shape) == (0, (0,), (0, 2))


@pytest.mark.parametrize(
    ("settings", "X"),
    [
        ({"symbols": "HT", "missing": "N-"}, "HT-H"),
        ({"symbols": "HT", "missing": "N"}, b"HTNH"),
        ({"symbols": "HT"}, ["H", "T", None, "H"]),
        ({"symbols": "HT"}, [["H"], ["T"], [np.nan], ["H"]]),
        ({"symbols": "HT"}, [0, 1, np.nan, 0]),
        ({"symbols": "正反", "missing": "?"}, ["正反?正"]),
        ({"symbols": ["sun", "rain"], "missing": "NA"}, np.array(["sun", "rain", "NA", "sun"])),
        ({"symbols": ["sun", "rain"]}, pd.Series(["sun", "rain", None, "sun"], dtype="string")),
        ({"symbols": [6, 0]}, np.array([6, 0, np.nan, 6])),
        ({"symbols": [6, 0], "missing": -1}, [6, 0, -1, 6]),
        ({}, np.ma.masked_equal([0, 1, 9, 0], 9)),
    ],
)
def test_symbols_and_gaps(settings, X):
    model = coin(**settings)
    assert model.score(X) == coin().score([0, 1, np.nan, 0])
    assert np.isfinite(model.score(model.sample(20)[0]))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: coin().score([0, -1]), r"X\[1\] is -1; expected a symbol from 0 to 1"),
        (lambda: coin().predict([0, 1, 7]), r"X\[2\] is 7"),
        (lambda: coin().score([0.5]), r"X\[0\] is 0.5"),
        (lambda: coin().score(np.zeros((3, 2))), "one symbol for each step"),
        (lambda: coin().score("HT"), "symbols="),
        (lambda: coin(symbols="HT").score(["HT", "Hx"]), r"sequence 1: X\[1\] is 'x'"),
        (lambda: coin(symbols="HH").score("H"), "'H' stands twice"),
        (lambda: coin(symbols="HTX").score("H"), r"emissionprob_ must have shape \(2, 3\)"),
        (lambda: coin().score([0, 1, 0], [-1, 4]), r"lengths\[0\] is -1"),
        (lambda: coin().score([0, 1, 0], [1, 1]), "add up to 2, but X has 3"),
        (lambda: coin().score([0, 1, 0], [1.5, 1.5]), r"lengths\[0\] is 1.5"),
        (lambda: coin().fit([0, 1], states=[0, 2]), r"states\[1\] is 2"),
        (lambda: coin().fit([0, 1], states=[0, -2]), r"states\[1\] is -2"),
        (lambda: coin().fit([0, 1], states=[0]), "1 labels"),
        (lambda: coin(state_names="ab").fit([0, 1], states="ac"), r"states\[1\] is 'c'"),
        (lambda: coin().decode([0], algorithm="beam"), "algorithm must be one of"),
        (lambda: coin().nbest([[0, 1], [1]], 2), "one sequence"),
        (lambda: coin(transmat_prior=[1, 2, 3]).fit([0]), "transmat_prior must be"),
        (lambda: coin(transmat_prior=-1).fit([0]), "transmat_prior holds -1"),
        (
            lambda: categorical([1, 0], [[1.2, -0.2], [0, 1]], np.eye(2)).score([0]),
            r"\[0\]\[1\] is -0.2",
        ),
        (
            lambda: categorical([0.5, 0.4], np.eye(2), np.eye(2)).score([0]),
            "startprob_ must sum to 1",
        ),
        (lambda: gaussian([0, 1]).score([0, np.inf]), r"X\[1\] is inf"),
        (lambda: gaussian([0, 1]).score(np.zeros((4, 2))), "2 features, but the model has 1"),
        (lambda: gaussian([0, 1]).score([1j]), "expected a number"),
        (lambda: gaussian([0, np.nan]).score([0]), r"means_\[1\] holds NaN"),
        (lambda: gaussian([0, 1], -1), r"covars_\[0\] must be"),
        (lambda: random_model("PoissonHMM").score([[1, 2, -3]]), r"X\[0, 2\] is -3"),
        (lambda: random_model("PoissonHMM").score([[1, 2, 3], [1, 2]]), "different lengths"),
        (lambda: random_model("MultinomialHMM").fit([[1, 2, 2]]), "n_trials is 6"),
        (lambda: random_model("MultinomialHMM").score([[1, None, 2]]), "wholly missing"),
        (lambda: hmm.MultinomialHMM(2).fit([0, 1, 2]), "use CategoricalHMM"),
        (lambda: hmm.GaussianHMM(2).predict([0]), "call fit"),
        (lambda: hmm.GaussianHMM(2).fit([]), "no observations"),
        (lambda: hmm.GaussianHMM(2).fit([CODES, CODES]), "may be sequences or rows"),
        (lambda: hmm.GaussianHMM(2).fit([np.nan] * 9), "no observations"),
        (lambda: hmm.GaussianHMM(2, "round").fit([0]), "covariance_type must be one of"),
        (lambda: hmm.GaussianHMM(10**6).fit([0]), "at most 4,096"),
        (lambda: hmm.CategoricalHMM(2).fit([0, 10**12]), "number the symbols from 0"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises((ValueError, TypeError), match=message):
        call()


@pytest.mark.parametrize("scale", [0.999, 1.001])
def test_rows_typed_from_a_book_are_renormalised(scale):
    model = coin()
    model.transmat_ = scale * np.array(model.transmat_)
    assert model.score(CODES) == pytest.approx(coin().score(CODES), rel=1e-14)


def test_a_change_in_place_is_noticed():
    model = gaussian([0.0, 5.0])
    assert model.predict([0])[0] == 0
    model.means_[0] = 9
    assert model.predict([0])[0] == 1


@pytest.mark.parametrize("covariance_type", COVARIANCE_TYPES)
@pytest.mark.parametrize("features", [1, 2, 3])
def test_covariances_can_be_set_to_themselves(covariance_type, features):
    model = random_model(f"GaussianHMM-{covariance_type}", features=features)
    before = copy.deepcopy(model)
    model.covars_ = model.covars_
    assert model.covars_.shape == (3, features, features)
    assert_same_parameters(model, before)


def test_covariances_of_the_wrong_type_are_refused():
    with pytest.raises(ValueError, match="not of covariance_type 'diag'"):
        random_model("GaussianHMM-diag").covars_ = random_model("GaussianHMM-full").covars_


def test_columns_must_be_those_that_were_fitted():
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(30, 2)), columns=["a", "b"])
    model = hmm.GaussianHMM().fit(frame)
    assert model.score(frame) == model.score(frame.to_numpy())
    with pytest.raises(ValueError, match=r"columns \['b', 'a'\]; expected \['a', 'b'\]"):
        model.predict(frame[["b", "a"]])


@pytest.mark.parametrize("kind", KINDS[:5] + KINDS[-1:])
def test_clone_and_pickle(kind):
    X = random_model(kind).sample(100, random_state=0)[0]
    model = unfitted(kind, 2, random_state=0, n_init=2)
    settings = model.get_params()
    score = model.fit(X).score(X)
    assert model.get_params() == settings
    assert not hasattr(clone(model), "transmat_")
    assert clone(model).fit(X).score(X) == pickle.loads(pickle.dumps(model)).score(X) == score


def test_scikit_learn_can_search_a_pipeline():
    X = gaussian([0, 9]).sample(200, random_state=0)[0]
    pipeline = make_pipeline(StandardScaler(), hmm.GaussianHMM(random_state=0))
    search = GridSearchCV(pipeline, {"gaussianhmm__n_components": [1, 2]}, cv=2).fit(X)
    assert set(search.predict(X)) == {0, 1}


def test_neither_scipy_nor_scikit_learn_is_imported():
    script = "import sys; from bestpath import hmm; hmm.GMMHMM().fit([1, 2, 4]).sample(); "
    script += "assert not {'scipy', 'sklearn'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", script], check=True)


@pytest.mark.parametrize("form", [list, np.array, pd.Series])
def test_state_names_that_are_numbers_are_names(form):
    X = [0.0, 0.1, 5.0, 5.1]
    model = hmm.GaussianHMM(2, state_names=[2, 1]).fit(X, states=form([1, 1, 2, -1]))
    assert model.predict(X).tolist() == [1, 1, 0, 0]
    with pytest.raises(ValueError, match=r"states\[0\] is 0; expected one of \[2, 1\]"):
        model.fit(X, states=form([0, 1, 2, 2]))


def test_sequences_may_be_a_column_of_arrays_and_lengths_a_column():
    X = np.random.default_rng(0).normal(size=30)
    model = hmm.GaussianHMM(2, random_state=0).fit(pd.Series([X[:10], X[10:]]))
    expected = hmm.GaussianHMM(2, random_state=0).fit(X, [[10], [20]])
    assert np.array_equal(model.means_, expected.means_)


def test_a_mapping_of_symbols_is_refused_as_its_codes_would_be_ignored():
    with pytest.raises(ValueError, match="in order"):
        hmm.CategoricalHMM(2, symbols={"a": 1, "b": 0}).fit("abba")

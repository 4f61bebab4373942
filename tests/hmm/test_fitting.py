import pickle
import signal
import warnings

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import bestpath as bp
from bestpath import hmm
from hmm_models import (
    COVARIANCE_TYPES,
    KINDS,
    assert_same_parameters,
    categorical,
    gaussian,
    parameters,
    random_model,
    set_parameters,
    unfitted,
)

pytestmark = pytest.mark.filterwarnings("ignore::bestpath.hmm.ConvergenceWarning")
HALVES = [[0.5, 0.5], [0.5, 0.5]]


def test_a_state_that_is_never_left_keeps_its_row():
    model = categorical([0.5, 0.5], [[0.5, 0.5], [0.3, 0.7]], np.eye(2)).fit([0, 0, 0, 1])
    assert model.transmat_ == pytest.approx(np.array([[2 / 3, 1 / 3], [0.3, 0.7]]))


def test_an_unvisited_state_keeps_its_parameters():
    model = gaussian([0, 1000], 2.0).fit(np.random.default_rng(0).normal(size=50))
    assert (model.means_[1, 0], model.covars_[1, 0, 0], *model.transmat_[1]) == (1000, 2, 0.5, 0.5)
    assert model.covars_[0, 0, 0] == pytest.approx(1, abs=0.3)


@pytest.mark.parametrize("covariance_type", COVARIANCE_TYPES)
def test_min_covar_is_a_floor_in_every_direction(covariance_type):
    X = np.array([0, 0, 0, 0, 4, 6, 4, 6])
    for data in (X, np.c_[X, X]):
        model = hmm.GaussianHMM(2, covariance_type, min_covar=0.5, random_state=0).fit(data)
        assert np.linalg.eigvalsh(model.covars_).min() == pytest.approx(0.5 + 1e-6, abs=1.000001e-6)


@pytest.mark.parametrize(
    "model", [hmm.GaussianHMM(2), gaussian([1e9, 1e9 + 10]), gaussian([0, 1e9], 1e18)]
)
def test_a_large_offset_costs_no_precision(model):
    X = 1e9 + np.array([-1, 1] * 10 + [9, 11] * 10)
    visited = np.unique(model.set_params(random_state=0).fit(X).predict(X))
    assert model.covars_.ravel()[visited] == pytest.approx(1 if len(visited) == 2 else 26)


@pytest.mark.parametrize("dtype", [np.uint8, np.int16, np.float16, ">f8", object])
def test_narrow_types_give_the_float_result(dtype):
    X = np.array([199, 201] * 10 + [209, 211] * 10)
    fits = (hmm.GaussianHMM(2, random_state=0).fit(X.astype(t)) for t in (dtype, float))
    assert_same_parameters(*fits)


@pytest.mark.parametrize("prior", [0.0, 0.01, 0.5])
def test_priors_below_one_give_valid_rows(prior):
    priors = dict.fromkeys(["startprob_prior", "transmat_prior", "emissionprob_prior"], prior)
    X = [0, 1, 0, 2, 0, 0, 1, 3]
    model = hmm.CategoricalHMM(3, random_state=0, **priors).fit(X)
    for rows in parameters(model).values():
        assert rows.min() >= 0
        assert rows.sum(axis=-1) == pytest.approx(1)
    assert np.isfinite(model.score(X))


@pytest.mark.parametrize("covariance_type", COVARIANCE_TYPES)
def test_covariances_can_be_learned_about_fixed_means(covariance_type):
    model = hmm.GaussianHMM(1, covariance_type, params="c", init_params="stc")
    model.means_ = [[1.0]]
    assert model.fit([3, 5]).covars_.item() == pytest.approx(10)


def test_stopping_early_is_not_convergence():
    X = random_model("PoissonHMM").sample(200, random_state=0)[0]
    with pytest.warns(hmm.ConvergenceWarning, match="n_iter=2"):
        model = hmm.PoissonHMM(3, n_iter=2).fit(X)
    assert (model.monitor_.converged, model.monitor_.iter) == (False, 2)
    with warnings.catch_warnings(action="error"):
        assert model.set_params(n_iter=500, random_state=0).fit(X).monitor_.converged


def test_with_no_tol_a_small_last_gain_is_convergence():
    X = np.random.default_rng(0).standard_t(5, 500) / 100
    with warnings.catch_warnings(action="error"):
        model = hmm.GaussianHMM(4, n_iter=100, random_state=0).fit(X)
    assert model.monitor_.converged
    assert 1e-4 < np.diff(model.monitor_.history)[-1] < 0.01
    assert not model.set_params(tol=1e-4).fit(X).monitor_.converged


@pytest.mark.parametrize("levels", [[0, 20] * 5, [0, 20]])
@pytest.mark.parametrize("settings", [{}, {"init_params": "stc"}])
def test_a_later_window_may_start_and_move_as_the_series_did_not(levels, settings):
    X = np.random.default_rng(0).normal(np.repeat(levels, 30))
    model = hmm.GaussianHMM(2, random_state=0, **settings)
    model.means_ = [[1], [19]]
    assert model.fit(X).predict([20, 20, 20, 0, 0, 0]).tolist() == [1, 1, 1, 0, 0, 0]


def test_a_later_window_may_start_in_any_known_state():
    model = hmm.GaussianHMM(2).fit([0, 1, 20, 21, 0], states=[0, 0, 1, 1, 0])
    assert model.predict([20, 0]).tolist() == [1, 0]


def test_a_monitor_of_ones_own_decides_when_to_stop():
    class Three(hmm.ConvergenceMonitor):
        converged = property(lambda self: self.iter == 3)

    model = random_model("PoissonHMM")
    model.monitor_ = Three(0, 0, False)
    assert len(model.fit(model.sample(100, 0)[0]).monitor_.history) == 3


@settings(max_examples=300)
@given(
    kind=st.sampled_from(KINDS),
    seed=st.integers(0, 10**6),
    steps=st.sampled_from([3, 12, 80]),
    concentration=st.sampled_from([0.3, 1.0, 4.0]),
    weight=st.sampled_from([0.0, 0.5, 30.0]),
    flaw=st.sampled_from([None, "missing", "rounded", "constant", "collinear", "labelled"]),
    floor=st.sampled_from([None, 0.7]),
)
def test_the_objective_never_falls(kind, seed, steps, concentration, weight, flaw, floor):
    rng = np.random.default_rng(seed)
    X, states = random_model(kind, seed).sample(steps, seed)
    X, is_real = X.astype(float), "-" in kind
    if flaw == "missing":
        X[1:][rng.random(X[1:].shape if is_real else steps - 1) < 0.2] = np.nan
    elif is_real and flaw in ("constant", "collinear"):
        X[:, 0] = 7.0 if flaw == "constant" else 2 * X[:, 1]
    elif flaw == "rounded":
        X = X.round()
    model = random_model(kind, seed + 1, n_iter=25, tol=-np.inf)
    choices = {"min_covar": floor, "means_prior": 1.0, "lambdas_prior": weight}
    choices |= dict.fromkeys(["means_weight", "lambdas_weight"], weight)
    choices |= {
        f"{n}_prior": concentration for n in ("startprob", "transmat", "emissionprob", "weights")
    }
    model.set_params(**{name: choices[name] for name in choices.keys() & model.get_params()})
    known = np.where(rng.random(steps) < 0.5, states, -1) if flaw == "labelled" else None
    history = np.array(model.fit(X, states=known).monitor_.history)
    assert np.diff(history).min() > -1e-7 * (steps + np.abs(history).max())


@pytest.mark.parametrize("kind", KINDS)
def test_defaults_fit_at_least_as_well_as_the_truth(kind):
    truth = random_model(kind, states=2, spread=3)
    X = truth.sample(300, random_state=0)[0]
    model = unfitted(kind, 2, random_state=0).fit(X)
    assert model.monitor_.history[-1] >= truth.score(X)


def test_states_far_apart_keep_their_narrow_variances():
    truth = gaussian(1e4 * np.arange(12))
    X = truth.sample(2000, random_state=0)[0]
    model = hmm.GaussianHMM(12, random_state=0).fit(X)
    assert model.means_ == pytest.approx(truth.means_, abs=0.3)
    assert model.covars_ == pytest.approx(truth.covars_, abs=0.4)


@pytest.mark.parametrize("kind", ["CategoricalHMM", "GMMHMM-full"])
def test_results_do_not_depend_on_threads(kind):
    X, lengths = random_model(kind).sample(30_000, 0)[0], [100] * 300
    one, three = (
        unfitted(kind, 3, random_state=0, n_iter=3, n_init=3, threads=n).fit(X, lengths)
        for n in (1, 3)
    )
    assert_same_parameters(three, one)
    assert one.score(X, lengths) == three.score(X, lengths)
    assert np.array_equal(one.predict(X, lengths), three.predict(X, lengths))


def test_states_are_ordered_only_when_the_fit_chose_everything():
    X = np.repeat([10.0, 0.0], 30) + np.random.default_rng(0).normal(size=60)
    for seed in range(5):
        assert hmm.GaussianHMM(2, random_state=seed).fit(X).predict(X)[0] == 1
    given_means = hmm.GaussianHMM(2, init_params="stc")
    given_means.means_ = [[9], [1]]
    assert given_means.fit(X).predict(X)[0] == 0
    assert hmm.GaussianHMM(2).fit(X, states=[0] + [-1] * 59).predict(X)[0] == 0


def test_zeros_stay_zero_whatever_the_prior():
    X = np.repeat([5.0, -5.0, 0.0], 20) + np.random.default_rng(0).normal(size=60)
    model = hmm.GaussianHMM(
        3, init_params="mc", transmat_prior=3, startprob_prior=3, random_state=0
    )
    moves = np.array([[0.5, 0.5, 0], [0, 0.5, 0.5], [0, 0, 1]])
    set_parameters(model, [1, 0, 0], moves).fit(X)
    assert np.array_equal(model.transmat_ == 0, moves == 0)
    assert np.array_equal(model.predict(X), np.repeat([0, 1, 2], 20))


def test_known_states_give_the_counts():
    model = hmm.CategoricalHMM(2, symbols="ab", state_names="HC")
    model.fit(["aab", "bba"], states=["HHC", "CCC"])
    assert model.startprob_ == pytest.approx([0.5, 0.5])
    assert model.transmat_ == pytest.approx(np.array([[0.5, 0.5], [0, 1]]), abs=1e-5)
    assert model.emissionprob_ == pytest.approx(np.array([[6 / 7, 1 / 7], [0.25, 0.75]]))
    model.set_params(init_params="").fit(["aab", "bba"], states=["HHC", "CCC"])
    assert model.emissionprob_ == pytest.approx(np.array([[1, 0], [0.25, 0.75]]))


def test_a_symbol_that_a_state_never_showed_does_not_rule_it_out(caplog):
    X, path = "ab" * 25 + "cd" * 25, np.repeat([0, 1], 50)
    model = hmm.CategoricalHMM(2, symbols="abcd").fit(X, states=path).fit(X, states=path)
    assert model.predict("ababcabab").tolist() == [0] * 9
    assert model.predict("ababcdcd").tolist() == [0] * 4 + [1] * 4
    assert "overwritten" not in caplog.text
    model.emissionprob_ = [[0.5, 0.5, 0, 0], [0.25] * 4]
    assert not model.set_params(init_params="st").fit(X, states=path).emissionprob_[0, 2:].any()


@pytest.mark.parametrize("name", ["CategoricalHMM", "MultinomialHMM"])
def test_labelled_shards_leave_room_for_a_symbol_as_a_fit_does(name):
    rows = np.arange(4) if name == "CategoricalHMM" else 3 * np.eye(4)
    X, path = rows[[0, 1] * 25 + [2, 3] * 25], np.repeat([0, 1], 50)
    whole = getattr(hmm, name)(2).fit(X, [50, 50], path)
    model = getattr(hmm, name)(2).initialize(X, [50, 50], path)
    for _ in range(2):
        parts = map(model.statistics, np.split(X, 2), [None] * 2, np.split(path, 2))
        model.update(sum(parts))
    np.testing.assert_allclose(model.emissionprob_, whole.emissionprob_)
    mixed = [[0], [2]] if name == "CategoricalHMM" else [[2, 0, 1, 0]]
    assert model.emissionprob_.all()
    assert np.isfinite(model.score(mixed))


def test_known_states_forbid_only_the_moves_that_the_user_does():
    path = np.repeat([0, 1], 30)
    X = np.random.default_rng(0).normal(20 * path)
    model = hmm.GaussianHMM(2).fit(X, states=path)
    assert model.predict([20, 20, 20, 0, 0, 0]).tolist() == [1, 1, 1, 0, 0, 0]
    model = set_parameters(hmm.GaussianHMM(2, init_params="mc"), [1, 0], [[0.5, 0.5], [0, 1]])
    model.fit(X, states=path)
    assert model.startprob_[1] == model.transmat_[1, 0] == 0


def test_known_states_that_the_model_forbids():
    model = categorical([0.5, 0.5], np.eye(2), HALVES)
    with pytest.raises(bp.NoPathError, match="step 1 of sequence 1"):
        model.fit([0, 0, 0], [1, 2], states=[0, 0, 1])
    assert model.emissionprob_ is HALVES


def test_missing_values_are_left_out_of_the_estimates():
    X = np.random.default_rng(0).multivariate_normal([1, 2], [[1, 0.9], [0.9, 1]], 3000)
    X[::7] = np.nan
    X[X[:, 0] > 1, 1] = np.nan
    diagonal = hmm.GaussianHMM(1).fit(X)
    assert diagonal.means_[0] == pytest.approx(np.nanmean(X, axis=0))
    assert np.diag(diagonal.covars_[0]) == pytest.approx(np.nanvar(X, axis=0))
    # A full covariance sees through the bias, since what is missing depends on what is seen.
    full = hmm.GaussianHMM(1, "full", tol=1e-10).fit(X)
    complete = X[~np.isnan(X[:, 1])].T
    line = np.polynomial.Polynomial.fit(*complete, 1).convert()
    mean, variance, slope = np.nanmean(X[:, 0]), np.nanvar(X[:, 0]), line.coef[1]
    rest = np.var(complete[1] - line(complete[0]))
    expected = variance * np.outer([1, slope], [1, slope]) + np.diag([0, rest])
    assert full.means_[0] == pytest.approx([mean, line(mean)], rel=1e-4)
    assert full.covars_[0] == pytest.approx(expected, rel=1e-4)


@pytest.mark.parametrize("kind", KINDS)
def test_statistics_of_shards_add_up_to_a_whole_fit(kind):
    X = random_model(kind).sample(300, random_state=0)[0]
    settings = {"n_iter": 3, "tol": -np.inf, "transmat_prior": 2}
    whole = random_model(kind, 1, **settings).fit(X, [100] * 3)
    model = random_model(kind, 1, **settings)
    for expected in whole.monitor_.history:
        total = sum(pickle.loads(pickle.dumps(model.statistics(part))) for part in np.split(X, 3))
        assert (model.update(total), total.n_samples) == (pytest.approx(expected), 300)
    assert_same_parameters(model, whole, 1e-9)
    with pytest.raises(ValueError, match="other parameters"):
        model.update(total)
    with pytest.raises(ValueError, match="different model parameters"):
        total + model.statistics(X)


@pytest.mark.parametrize("init_params", ["stmc", "mc"])
def test_shards_leave_room_for_later_data_as_a_fit_does(init_params):
    X = np.random.default_rng(0).normal(np.repeat([0, 20], 30))
    settings = {"random_state": 0, "n_init": 1, "n_iter": 20, "tol": -np.inf}
    whole, model = (hmm.GaussianHMM(2, init_params=init_params, **settings) for _ in range(2))
    model.initialize(X)
    for expected in whole.fit(X).monitor_.history:
        total = pickle.loads(pickle.dumps(model)).statistics(X)
        assert model.update(total) == pytest.approx(expected)
    assert_same_parameters(model, whole, 1e-9)
    assert model.predict([20, 20, 20, 0, 0, 0]).tolist() == [1, 1, 1, 0, 0, 0]
    set_parameters(model, [1, 0], [[0.5, 0.5], [0, 1]])
    for _ in range(2):
        model.update(model.statistics(X))
    assert model.startprob_[1] == model.transmat_[1, 0] == 0


def test_initialize_gives_the_first_start_of_a_fit():
    X = random_model("PoissonHMM").sample(100, random_state=0)[0]
    model = hmm.PoissonHMM(3, random_state=0, n_init=1)
    assert model.initialize(X).score(X) == pytest.approx(model.fit(X).monitor_.history[0])


def test_only_the_users_own_parameters_draw_a_warning_when_overwritten(caplog):
    X = np.arange(40) % 7
    model = hmm.PoissonHMM(2).fit(X).fit(X)
    assert not caplog.records
    model.transmat_ = np.eye(2)
    model.fit(X)
    assert "transmat_ will be overwritten" in caplog.text


@pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="needs an interval timer")
@pytest.mark.parametrize("threads", [1, 2])
def test_an_interrupted_fit_changes_nothing(threads):
    model = hmm.GaussianHMM(20, tol=-np.inf, n_iter=10**6, threads=threads)
    X = np.random.default_rng(0).normal(size=50_000)
    before = signal.signal(signal.SIGALRM, signal.default_int_handler)
    signal.setitimer(signal.ITIMER_REAL, 0.3)
    with pytest.raises(KeyboardInterrupt):
        model.fit(X)
    signal.signal(signal.SIGALRM, before)
    assert not parameters(model)


def regimes(rng, states):
    """A path that visits every state ten times, for 30 steps at a time."""
    return np.repeat(np.concatenate([rng.permutation(states) for _ in range(10)]), 30)


@pytest.mark.parametrize("seed", range(5))
def test_one_label_a_state_is_enough(seed):
    rng = np.random.default_rng(seed)
    path = regimes(rng, 4)
    X = np.where(rng.random(len(path)) < 0.6, path, rng.integers(8, size=len(path)))
    labels = np.full(len(path), -1)
    labels[15:120:30] = path[15:120:30]
    model = hmm.CategoricalHMM(4, random_state=seed).fit(X, states=labels)
    assert np.mean(model.predict(X) == path) > 0.9


@pytest.mark.parametrize("seed", range(3))
def test_each_of_many_clusters_gets_a_state(seed):
    rng = np.random.default_rng(seed)
    path = regimes(rng, 24)
    X = 3 * rng.normal(size=(24, 6))[path] + rng.normal(size=(len(path), 6))
    found = hmm.GaussianHMM(24, random_state=seed).fit(X).predict(X)
    assert len({np.bincount(found[path == state]).argmax() for state in range(24)}) == 24


@pytest.mark.parametrize("model", [hmm.CategoricalHMM, hmm.PoissonHMM])
def test_a_long_fit_does_not_round_new_data_to_impossible(model):
    fitted = model(2, random_state=0, tol=-np.inf, n_iter=300).fit(np.repeat([0, 9, 0, 9], 20))
    assert np.isfinite(fitted.score([9, 9, 0]))


def test_emissions_edited_in_place_get_no_room():
    X, states = [0, 1, 2, 3], [0, 0, 1, 1]
    model = hmm.CategoricalHMM(2).initialize(X, states=states)
    model.emissionprob_[:] = [[0.5, 0.5, 0, 0], [0, 0, 0.5, 0.5]]
    model.update(model.statistics(X, states=states))
    assert model.emissionprob_[0].tolist() == [0.5, 0.5, 0, 0]

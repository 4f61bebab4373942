"""Worked examples that are widely used to teach hidden Markov models."""

import numpy as np
import pytest

from bestpath import hmm
from hmm_models import categorical, set_parameters

CASINO_ROLLS = (
    "315116246446644245311321631164152133625144543631656626566666651166453132651245636664631636"
    "663162326455236266666625151631222555441666566563564324364131513465146353411126414626253356"
    "366163666466232534413661661163252562462255265252266435353336233121625364414432335163243633"
    "665562466662632666612355245242"
)
EARTHQUAKES = np.fromstring(
    "13 14 8 10 16 26 32 27 18 32 36 24 22 23 22 18 25 21 21 14 8 11 14 23 18 17 19 20 22 19 13"
    " 26 13 14 22 24 21 22 26 21 23 24 27 41 31 27 35 26 28 36 39 21 17 22 17 19 15 34 10 15 22"
    " 18 15 20 15 22 19 16 30 27 29 23 20 16 21 21 25 16 18 15 18 14 10 15 8 15 6 11 8 7 18 16 "
    "13 12 13 20 15 16 12 18 15 16 13 15 16 11 11",
    sep=" ",
)
BOXES = [[0.5, 0.5], [0.4, 0.6], [0.7, 0.3]]


def test_tree_rings():
    model = categorical([0.6, 0.4], [[0.7, 0.3], [0.4, 0.6]], [[0.1, 0.4, 0.5], [0.7, 0.2, 0.1]])
    X = [0, 1, 0, 2]
    assert np.exp(model.score(X)) == pytest.approx(0.009629, abs=1e-6)
    assert model.predict_proba(X)[:, 0] == pytest.approx(
        [0.188182, 0.519576, 0.228788, 0.804029], abs=2e-4
    )
    assert model.decode(X, algorithm="map")[1].tolist() == [1, 0, 1, 0]
    paths = sorted(model.nbest(X, 100), key=lambda path: path.states.tolist())
    millionths = [412, 35, 706, 212, 50, 4, 302, 91, 1098, 94, 1882, 564, 470, 40, 2822, 847]
    assert [1e6 * np.exp(path.score) for path in paths] == pytest.approx(millionths, abs=1)


@pytest.mark.parametrize("algorithm", ["viterbi", "astar"])
@pytest.mark.parametrize(
    ("parameters", "X", "path", "probability", "likelihood"),
    [
        (
            ([0.6, 0.4], [[0.7, 0.3], [0.4, 0.6]], [[0.1, 0.4, 0.5], [0.7, 0.2, 0.1]]),
            [0, 1, 0, 2],
            [1, 1, 1, 0],
            0.0028224,
            0.0096296,
        ),
        (
            ([0.2, 0.4, 0.4], [[0.5, 0.2, 0.3], [0.3, 0.5, 0.2], [0.2, 0.3, 0.5]], BOXES),
            [0, 1, 0],
            [2, 2, 2],
            0.0147,
            0.130218,
        ),
        (
            ([0.6, 0.4], [[0.7, 0.3], [0.4, 0.6]], [[0.5, 0.4, 0.1], [0.1, 0.3, 0.6]]),
            [0, 1, 2],
            [0, 0, 1],
            0.01512,
            0.03628,
        ),
        (
            ([0.8, 0.2], [[0.6, 0.4], [0.5, 0.5]], [[0.2, 0.4, 0.4], [0.5, 0.4, 0.1]]),
            [2, 0],
            [0, 1],
            0.064,
            0.1094,
        ),
        (
            ([0, 0, 1], [[0.4, 0.3, 0.3], [0.2, 0.6, 0.2], [0.1, 0.1, 0.8]], np.eye(3)),
            [2, 2, 2, 0, 0, 2, 1, 2],
            [2, 2, 2, 0, 0, 2, 1, 2],
            1.536e-4,
            1.536e-4,
        ),
    ],
    ids=["tree rings", "boxes", "fever", "ice cream", "weather"],
)
def test_best_path_and_likelihood(parameters, X, path, probability, likelihood, algorithm):
    model = categorical(*parameters)
    score, states = model.decode(X, algorithm=algorithm)
    assert states.tolist() == path
    assert np.exp([score, model.score(X)]) == pytest.approx([probability, likelihood], rel=1e-9)


def test_boxes_posterior():
    model = categorical([0.2, 0.3, 0.5], [[0.5, 0.1, 0.4], [0.3, 0.5, 0.2], [0.2, 0.2, 0.6]], BOXES)
    assert model.predict_proba([0, 1, 0, 0, 1, 0, 1, 1])[3, 2] == pytest.approx(0.536952, abs=1e-6)


def test_umbrella():
    model = categorical([0.5, 0.5], [[0.7, 0.3], [0.3, 0.7]], [[0.9, 0.1], [0.2, 0.8]])
    X = [0, 0, 1, 0, 0]
    score, states = model.decode(X)
    assert (model.score(X), score) == pytest.approx((-3.3725, -4.459), abs=5e-5)
    assert states.tolist() == X
    assert model.predict_proba(X)[:, 0] == pytest.approx(
        [0.8673, 0.8204, 0.3075, 0.8204, 0.8673], abs=1e-4
    )
    assert model.filter(X)[:, 0] == pytest.approx(
        [0.8182, 0.8834, 0.1907, 0.7308, 0.8673], abs=1e-4
    )


def test_dishonest_casino():
    dice = [[1 / 6] * 6, [0.1] * 5 + [0.5]]
    model = categorical([0.5, 0.5], [[0.95, 0.05], [0.1, 0.9]], dice, symbols="123456")
    runs = hmm.intervals(model.predict(CASINO_ROLLS))
    loaded = [(48, 66), (78, 112), (179, 192), (270, 289)]
    assert [(run.start, run.end) for run in runs if run.state == 1] == loaded


def test_ice_cream_diary():
    model = categorical(
        [0.5, 0.5, 0],
        [[0.8, 0.1, 0.1], [0.1, 0.8, 0.1], [0, 0, 1]],
        [[0.7, 0.2, 0.1, 0], [0.1, 0.2, 0.7, 0], [0, 0, 0, 1]],
        symbols="123.",
    )
    X = "233232322313311121113121112332322."
    assert np.exp(model.score(X)) == pytest.approx(9.13e-19, abs=5e-22)
    assert model.predict_proba(X)[:2, 1] == pytest.approx([0.871, 0.977], abs=5e-4)
    model.update(model.statistics(X))
    expected = np.array([[0.6765, 0.2188, 0.1047], [0.0584, 0.4251, 0.5165]])
    assert model.emissionprob_[:2, :3] == pytest.approx(expected, abs=5e-5)


@pytest.mark.parametrize(
    ("rates", "stay", "score", "aic"),
    [([15, 25], 0.8, -341.8787, 693.7574), ([10, 20, 30], 0.7, -328.5275, 679.055)],
)
def test_earthquakes_from_a_given_start(rates, stay, score, aic):
    k = len(rates)
    model = hmm.PoissonHMM(k, init_params="")
    set_parameters(model, np.full(k, 1 / k), stay * np.eye(k) + 0.1, lambdas_=rates)
    model.fit(EARTHQUAKES)
    assert model.score(EARTHQUAKES) == pytest.approx(score, abs=1e-4)
    assert model.aic(EARTHQUAKES) == pytest.approx(aic, abs=1e-3)

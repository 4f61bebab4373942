import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import bestpath as bp
from bestpath import hmm
from bestpath._core.hmm import write_file
from hmm_models import KINDS, assert_same_parameters, categorical, random_model

BY_HAND = {
    "model": "gaussian",
    "state_names": ["low", "high"],
    "startprob": [0.5, 0.5],
    "transmat": [[0.9, 0.1], [0.333, 0.666]],
    "means": [0, 10],
    "covars": [1, 4],
}
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text("ab", max_size=2),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.just("a"), inner),
    max_leaves=5,
)


@pytest.mark.parametrize("name", ["model.bestpath", "model.json"])
@pytest.mark.parametrize("features", [1, 3])
@pytest.mark.parametrize("kind", KINDS)
def test_a_saved_model_is_the_same_model(tmp_path, kind, features, name):
    model = random_model(kind, features=features, algorithm="map", state_names=["a", "b", "雨"])
    X, path = model.sample(30, random_state=0)[0], tmp_path / name
    model.save(path)
    saved, loaded = path.read_bytes(), hmm.load(path)
    assert (type(loaded), loaded.get_params()) == (type(model), model.get_params())
    assert_same_parameters(loaded, model)
    assert loaded.score(X) == model.score(X)
    loaded.save(path)
    assert path.read_bytes() == saved


def test_symbols_priors_and_column_names_are_saved(tmp_path):
    model = categorical([1], [[1]], [[0.3, 0.7]], symbols=np.array(["x", "yy"]), missing=["?"])
    model.set_params(transmat_prior=np.array([[2.0]]), random_state=np.random.RandomState(0))
    model.feature_names_in_ = ["weather"]
    model.save(tmp_path / "model")
    loaded = hmm.load(tmp_path / "model")
    assert loaded.score(["yy", "?"]) == pytest.approx(np.log(0.7))
    assert (loaded.transmat_prior, list(loaded.feature_names_in_)) == ([[2]], ["weather"])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_json_written_by_hand(tmp_path, encoding):
    path = tmp_path / "model.txt"
    path.write_text("\n" + json.dumps(BY_HAND, indent=1), encoding, newline="\r\n")
    model = hmm.load(path)
    assert model.predict([1, 9]).tolist() == [0, 1]
    assert (model.means_.shape, model.state_names) == ((2, 1), ["low", "high"])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "neither"),
        ("year,volume\n", "neither"),
        ('{\n"model": gaussian}', "line 2: not valid JSON"),
        ('{"a": ' + "[" * 100_000, "recursion|line 1"),
        ('{"means": 1, "means_": 2}', "given twice"),
        (json.dumps(BY_HAND | {"model": "t"}), "must be one of 'categorical'"),
        (json.dumps(BY_HAND | {"mean": 1}), "has no 'mean'"),
        (json.dumps(BY_HAND | {"means": [1, 2, 3]}), "means_ must have shape"),
        (json.dumps(BY_HAND | {"covars": [1, 0]}), r"covars_\[1\]"),
        ('{"model": "poisson"}', "needs 'startprob', 'transmat', 'lambdas'"),
    ],
    ids=range(10),
)
def test_a_faulty_json_file_is_explained(tmp_path, text, message):
    (tmp_path / "m.json").write_text(text)
    with pytest.raises(bp.ModelFileError, match=rf"m\.json.*({message})"):
        hmm.load(tmp_path / "m.json")


@settings(max_examples=150)
@given(kind=st.sampled_from(KINDS), data=st.data(), value=JSON)
def test_nonsense_in_a_sound_container_is_refused_or_harmless(tmp_path_factory, kind, data, value):
    path, model = tmp_path_factory.getbasetemp() / "fuzzed.json", random_model(kind)
    model.save(path)
    entries = json.loads(path.read_text())
    arrays = {
        name: np.array(entries.pop(name)) for name in list(entries) if hasattr(model, name + "_")
    }
    entries["shapes"] = {name: array.shape for name, array in arrays.items()}
    name = data.draw(st.sampled_from([*model.get_params(), *entries, "feature_names", *arrays]))
    (entries["shapes"] if name in arrays else entries)[name] = value
    path.write_bytes(write_file(json.dumps(entries), arrays))
    try:
        loaded = hmm.load(path)
    except bp.ModelFileError:
        return
    assert_same_parameters(loaded, model)


def test_a_failed_save_leaves_the_old_file(tmp_path):
    model, path = random_model("PoissonHMM"), tmp_path / "model"
    model.save(path)
    model.lambdas_[0, 0] = -1
    with pytest.raises(ValueError, match="lambdas_"):
        model.save(path)
    assert hmm.load(path).lambdas_[0, 0] > 0
    path.write_bytes(path.read_bytes()[:-9])
    with pytest.raises(bp.ModelFileError):
        hmm.load(path)


def test_json_may_name_the_class(tmp_path):
    text = '{"model": "PoissonHMM", "startprob": [1], "transmat": [[1]], "lambdas": [3]}'
    (tmp_path / "m.json").write_text(text)
    assert hmm.load(tmp_path / "m.json").lambdas_.tolist() == [[3]]

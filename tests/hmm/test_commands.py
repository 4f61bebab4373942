"""What `bestpath train hmm`, `decode` and `eval` do with states, columns and gaps."""

import subprocess
import sys

import pytest

from bestpath import hmm


@pytest.fixture
def run(tmp_path):
    def run(line, text):
        command = [sys.executable, "-m", "bestpath", *line.split()]
        result = subprocess.run(command, input=text, capture_output=True, text=True, cwd=tmp_path)
        return result.stderr if result.returncode else result.stdout

    return run


def test_numbered_states_keep_their_numbers(run):
    table = "x,s\n0.1,0.0\n0.2,0.0\n5.1,\n5.2,\n5.4,\n9.1,2.0\n9.3,2.0\n"
    assert not run("train hmm - -k 3 --state-column s -o m", table)
    assert run("decode m", table) == "0 0 1 1 1 2 2\n"
    assert "accuracy: 100.00% of 4" in run("eval m - --state-column s", table)


def test_a_chosen_column_of_symbols_is_found_again(run):
    table = "sky,mood,s\n" + "sun,ok,Dry\n" * 3 + "rain,ok,Wet\n" * 3
    assert not run("train hmm - --columns sky --state-column s -o m", table)
    assert run("decode m", table) == "Dry Dry Dry Wet Wet Wet\n"
    assert run("decode m", "sun rain\n") == "Dry Wet\n"
    assert "accuracy: 100.00%" in run("eval m - --state-column s", table.lower())


def test_a_models_own_word_for_a_gap_is_read(run, tmp_path):
    model = hmm.CategoricalHMM(2, symbols=["sun", "rain"], missing="unseen")
    model.fit(["sun"] * 4 + ["rain"] * 4, states=[0] * 4 + [1] * 4).save(tmp_path / "m")
    assert run("decode m", "sun unseen sun rain\n") == "0 0 0 1\n"


def test_one_row_of_numbers_is_not_fitted_as_one_step(run):
    assert "each row is a step" in run("train hmm - --emissions gaussian -o m", "1.5,2.5,0.2\n")

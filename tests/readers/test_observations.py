"""Tables, symbol text and FASTA, as people and spreadsheets save them."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from bestpath import observations

FLOW = [[1120.5], [-960.0], [np.nan], [1210.25], [813.0]]
ROWS = "1871,1120.5\n1872,-960\n1873,\n1874,1210.25\n1875,813\n"
CLEAN = "year,flow\n" + ROWS


@pytest.fixture
def read(tmp_path):
    def read(text, name="data.csv", **options):
        (tmp_path / name).write_text(text, "utf-8")
        return observations.read(tmp_path / name, **options)

    return read


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        ROWS,
        CLEAN.upper(),
        CLEAN.replace("year", "Jahr"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",\n", ",NA\n").replace(",", "   "),
        CLEAN.replace(",", " , "),
        CLEAN.replace(",", ";").replace(".", ","),
        "sep=;\n" + CLEAN.replace(",", ";"),
        CLEAN.replace("1120.5", '"1,120.50"').replace("-960", "\u2212960"),
        CLEAN.replace("-960", "(960)").replace(",\n", ",#N/A\n"),
        "River flow\n\n" + CLEAN,
        "River flow\n\n" + ROWS,
        "River flow,\n" + ROWS,
        ",0,\n0,1120.5,\n1,-960,\n2,,\n3,1210.25,\n4,813,\n",
        "River flow, yearly\nExported,2024-01-05\n,\n" + CLEAN,
        "# a comment\n" + CLEAN.replace("\n", "\n\n,\n"),
        CLEAN.replace("\n", ",,\n"),
        "".join(f",{line}\n" for line in CLEAN.splitlines()),
        CLEAN.replace("\n187", "\n2024-01-0").replace("year", "when"),
        'flow\n1120.5\n-960\n""\n1210.25\n813\n',
        ",0\n0,1120.5\n1,-960\n2,\n3,1210.25\n4,813\n",
        "year,flow\n,m3/s\n" + ROWS,
        "year,flow\n[a],(1000 m3)\n" + ROWS,
        "year,flow\n,-\n" + ROWS,
        "Time (s),flow\n" + ROWS.replace("1873", "1872.4"),
        "Datum,flow\n" + ROWS.replace("187", "2024010").replace("20240105", "20240108"),
        CLEAN.replace("\n", ",1\n").replace("flow,1", "flow,regime"),
        "site,flow\n" + ROWS.replace("187", "gauge "),
    ],
)
@pytest.mark.parametrize("name", ["data.csv", "data.txt"])
def test_a_table_reads_the_same_however_it_is_saved(read, text, name):
    assert_array_equal(read(text, name).values, FLOW)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CLEAN.replace("-960", "96o"), r"line 3: '96o' in column flow is not a number"),
        (CLEAN.replace("1120.5", "oops"), r"line 2: 'oops'"),
        (CLEAN + "Total,2183.75\n", r"line 7: 'Total' .* remove totals"),
        (CLEAN + "1876\n", r"line 7: expected 2 fields, found 1"),
        (CLEAN.replace("813", "1e999"), "too large"),
        ("year;flow\n1871;1,120\n1872;960\n", r"line 2: '1,120' .* could be 1120 or 1\.12"),
        ("flow\n1,5\n2,25\n3,5\n", 'decimal=","'),
        ("flow\n\n1,5\n2,25\n3,5\n", 'decimal=","'),
        ("day,sky\nfirst,sun\n2,rain\n3,sun\n4,sun\n", "line 2: .first."),
        ("month,flow\nJan,1\nFeb,2\nTotal,3\n", "line 4: 'Total'"),
        ("year,flow\n", "no rows"),
        ("\n \n", "empty"),
    ],
)
def test_a_doubtful_table_is_refused_with_its_cause(read, text, message):
    with pytest.raises(ValueError, match=message):
        read(text)


def test_a_decimal_mark_settles_the_doubt(read):
    assert_array_equal(read("flow\n1,5\n2,25\n", decimal=",").values, [[1.5], [2.25]])


def test_columns_are_chosen_by_name_or_number(read):
    text = "t,x,y\n0,1.5,7\n1,0.5,9\n"
    assert read(text).columns == ["x", "y"]
    assert_array_equal(read(text, columns=["Y", "2"]).values, [[7, 1.5], [9, 0.5]])
    with pytest.raises(ValueError, match="no column is called 'z'; the columns are t, x, y"):
        read(text, columns=["z"])


def test_rows_are_grouped_into_sequences_with_their_states(read):
    found = read("subject,x,phase\na,1,up\nb,5,\na,2,down\n", state_column="phase")
    assert (found.names, found.lengths) == (["a", "b"], [2, 1])
    assert found.values.ravel().tolist() == [1, 2, 5]
    assert found.states == ["up", "down", None]


def test_later_files_are_matched_by_column_name(tmp_path):
    (tmp_path / "a.csv").write_text("x,y\n1,2\n")
    (tmp_path / "b.csv").write_text("Y,X\n4,3\n")
    found = observations.read(tmp_path / "a.csv", tmp_path / "b.csv")
    assert (found.values.tolist(), found.lengths) == ([[1, 2], [3, 4]], [1, 1])


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.txt", "sun rain sun sun\n"),
        ("a.txt", "# weather\n\nsun, Rain,  sun,sun"),
        ("a.txt", "sun\nrain\n\nsun\nsun\n"),
        ("a.csv", "weather\nsun\nrain\nsun\nsun\n"),
        ("a.csv", "day,weather\n1,sun\n2,ｒａｉｎ\n3,sun\n4,sun\n"),
        ("a.csv", "sun\nrain\nsun\nsun\n"),
        ("a.csv", 'sun,"rain",sun,sun,,\n'),
        ("a.csv", '"sun","rain","sun","sun",""\n'),
        ("a.csv", "Diary,\nday,weather\n1,sun\n2,rain\n3,sun\n4,sun\n"),
        ("a.csv", "Diary\nday;weather\n1;sun\n2;RAIN\n3;sun\n4;sun\n"),
    ],
)
def test_symbols_read_the_same_however_they_are_laid_out(read, name, text):
    found = read(text, name, symbols=["rain", "sun"])
    assert (found.values.ravel().tolist(), found.lengths) == ([1, 0, 1, 1], [4])


def test_a_line_without_spaces_is_a_sequence_of_letters(read):
    found = read("HHT\nTH?T\n", "tosses.txt")
    assert (found.symbols, found.lengths) == (["H", "T"], [3, 4])
    assert_array_equal(found.values.ravel(), [0, 0, 1, 1, 0, np.nan, 1])
    with pytest.raises(ValueError, match="one symbol or a sequence of letters"):
        read("sun\nrain\nsun\nsun\n", "weather.txt")


def test_fasta_ignores_case_and_layout_and_takes_n_as_missing(read):
    found = read(">one first\nACg\n\n1 tN\n>empty\n>two\n; a comment\nTT\n", "dna.fa")
    assert (found.names, found.lengths) == (["one", "empty", "two"], [5, 0, 2])
    assert found.symbols == list("ACGT")
    assert_array_equal(found.values.ravel(), [0, 1, 2, 3, np.nan, 3, 3])


def test_an_unknown_symbol_is_named_with_its_line(read):
    with pytest.raises(ValueError, match="line 3: 'E' is none of the symbols A, C, G, T"):
        read(">one\nACGT\nEA\n", "dna.fa", symbols="ACGT")


@pytest.mark.parametrize("name", ["position", "index", "step", "time"])
def test_a_column_named_like_a_counter_is_kept_if_it_was_measured(read, name):
    assert read(f"{name},x\n1.5,3\n0.7,4\n1.9,1\n0.2,2\n").columns == [name, "x"]
    assert read(f"{name},x\n0,3\n2,4\n0,1\n5,2\n0,7\n1,2\n").columns == ["x"]
    assert read(f"id,{name},x\na,5,3\nb,1,4\na,6,1\nb,3,2\n").columns == ["x"]


def test_years_can_be_a_header_and_negative_amounts_are_no_units(read):
    assert read("2019,2020\n1.5,2.5\n1.7,2.1\n").columns == ["2019", "2020"]
    assert read("a,b\n($1),($2)\n3,4\n").values.tolist() == [[-1, -2], [3, 4]]


def test_a_few_repeating_digits_are_symbols_unless_numbers_are_asked_for(read):
    rolls = "roll\n" + "1\n6\n6.0\n3\n" * 5
    assert read(rolls).symbols == ["1", "3", "6"]
    assert read(rolls, numeric=True).values[:4, 0].tolist() == [1, 6, 6, 3]


def test_a_state_has_one_name_however_it_is_spelled(read):
    found = read("x,s\n1,0.0\n5,0\n2,-1.0\n7,Up\n3,up\n", state_column="s")
    assert found.states == ["0", "0", None, "Up", "Up"]


def test_a_sheet_may_have_a_sequence_in_each_row(read):
    found = read("H,T,,H\nT,T,H,\n")
    assert (found.symbols, found.lengths) == (["H", "T"], [4, 3])
    assert_array_equal(found.values.ravel(), [0, 1, np.nan, 0, 1, 1, 0])


@pytest.mark.parametrize("symbols", [None, "HT"])
@pytest.mark.parametrize("name", ["a.csv", "a.txt"])
def test_many_short_sequences_of_one_length_are_no_table(read, name, symbols):
    assert read("H,T,H\nT,T,H\n" * 5, name, symbols=symbols).lengths == [3] * 10


@pytest.mark.parametrize("symbols", [None, "HT"])
def test_a_column_of_letters_may_have_a_heading(read, symbols):
    assert read("toss\nH\nT\nH\n", "a.txt", symbols=symbols).values[:, 0].tolist() == [0, 1, 0]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Coin flips\n\nHHTH\nTTHT\n", "line 1: .* title"),
        ("My diary\nsun rain sun\nrain sun\n", "line 1: .* title"),
        ("1.5 2.5 3.1 0.2\n", "a row for each step"),
        ("ACGT\n>a\nACGT\n", "line 1: a sequence needs a '>' line"),
        ("@read\nACGT\n+\nIIII\n", "FASTQ"),
    ],
)
def test_what_is_no_sequence_is_not_read_as_symbols(read, text, message):
    with pytest.raises(ValueError, match=message):
        read(text, "a.txt")


def test_the_public_series(data):
    assert observations.read(data / "series/nile.csv").columns == ["volume"]
    assert observations.read(data / "series/us_realgdp.csv").columns == ["realgdp"]
    assert observations.read(data / "series/BA000025.fa.gz").lengths == [2_229_817]

"""Tables as spreadsheets, pandas and R write them: their clocks, their order, what is left out."""

import io
import pickle
from datetime import UTC, datetime, timedelta

import numpy as np
import pandas as pd
import pytest

from bestpath import observations


def read(text, **options):
    return observations.read(io.StringIO(text), **options)


def left_out(found):
    return {(left.text, *left.lines): left.reason for left in found.left_out}


@pytest.mark.parametrize(
    "spelling",
    [
        *["%Y-%m-%d", "%Y/%m/%d", "%Y.%m.%d", "%d.%m.%Y", "%m/%d/%Y", "%d/%m/%y", "%y-%m-%d"],
        *["%d-%b-%y", "%d %B %Y", '"%b %d, %Y"', '"%a, %d %b %Y %H:%M:%S GMT"', "%d%b%Y"],
        *["%Y-%m-%dT%H:%M:%S%z", "%m/%d/%Y %I:%M %p", "%Y年%m月%d日", "%Y%m%d", "%b %d %Y"],
        *["%a %b %d %H:%M:%S UTC %Y", "%d.%m.%Y."],
        *["%Y-%m", "%m/%Y", "%b-%y", "%B %Y", "%YM%m", "%G-W%V", "%Y年%m月"],
    ],
)
@pytest.mark.parametrize("direction", [1, -1])
def test_steps_are_in_time_order_however_dates_are_spelled(spelling, direction):
    days = [datetime(2023, 9, 5, tzinfo=UTC) + timedelta(36 * n) for n in range(8)]
    levels = [3, 1, 4, 1.5, 9, 2, 6, 5]
    rows = [f"{day.strftime(spelling)},{x}\n" for day, x in zip(days, levels, strict=True)]
    found = read("when,level\n" + "".join(rows[::direction]))
    assert found.values[:, 0].tolist() == levels
    assert found.rows is None if direction == 1 else found.rows.tolist() == list(range(8))[::-1]


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("year,x\n2024,1\n2023,7\n2021,3\n", [3, 7, 1]),
        ("2024,1\n2023,7\n2022,3\n2021,4\n", [4, 3, 7, 1]),
        ("year,month,x\n2024,1,3\n2023,12,7\n2023,11,1\n2023,10,2\n", [2, 1, 7, 3]),
        ("q,x\n2024Q1,3\n2023Q4,7\n2023Q3,1\n", [1, 7, 3]),
        ("at,x\n1709683200,3\n1709596800,7\n1709251200,1\n", [1, 7, 3]),
        ("d,x\n2024-03-02,1\n2024-03-04,7\n2024-03-01,3\n", [3, 1, 7]),
        ("d,x\n23:58,1\n23:59,7\n00:00,3\n00:01,2\n", [1, 7, 3, 2]),
        ("d,x\n1/1/67,1\n1/1/68,7\n1/1/69,3\n1/1/70,2\n", [1, 7, 3, 2]),
        ("id,d,x\na,2024-03-02,1\nb,2024-03-02,7\na,2024-03-01,3\nb,2024-03-01,2\n", [3, 1, 2, 7]),
        ("d;t;x\n16/12/2006;17:25;1\n16/12/2006;17:24;7\n16/12/2006;17:23;3\n", [3, 7, 1]),
        ("date x\n2024-03-02 1\n2024-03-01 5\n", [5, 1]),
        ("year,month,x\n2024,1,3\n2024,2,4.5\n2023,1,1\n2023,2,2\n", [1, 2, 3, 4.5]),
        ("year,month,x\n2024,Jan,3\n2024,Feb,4.5\n2023,Jan,1\n2023,Feb,2\n", [1, 2, 3, 4.5]),
        ("year,month,x\n2023,11,3\n2023,12,4.5\n2023,1,1\n2023,2,2\n2024,7,5\n", [3, 4.5, 1, 2, 5]),
        ("year,month,x\n2024,2,3\n,1,4.5\n2023,12,1\n,11,2\n", [2, 1, 4.5, 3]),
        ("d,time,x\n2024-03-02,9:00,3\n2024-03-02,9:30,4.5\n2024-03-01,9:00,1\n", [1, 3, 4.5]),
        ("d,x\n20240314,3\n20240312,4.5\n20240313,1\n", [4.5, 1, 3]),
        ("sunrise,x\n07:10,1.5\n07:08,2\n07:06,3\n", [1.5, 2, 3]),
        ("land,date,x\nA,2002,1.5\nA,2001,2\nB,2002,3\nB,2001,4\n", [2, 1.5, 4, 3]),
        ("dose,x\n40,1\n30,7\n20,3\n10,2\n", [1, 7, 3, 2]),
    ],
)
def test_other_clocks_give_the_order(text, values):
    assert read(text).values.ravel().tolist() == values


@pytest.mark.parametrize("direction", [1, -1])
@pytest.mark.parametrize(
    "dates",
    [
        "6. Mär 2022|6. Mai 2023|6. Okt 2023|6. Mär 2024",
        "30. Jan 2024|2. Feb 2024|1. Mär 2024|2. Apr 2024",
        "28. Mär 2024|1. Apr 2024|2. Apr 2024|3. Apr 2024",
        "déc. 2023|janv. 2024|févr. 2024|mars 2024",
        "mar. 7 mars 2023|mar. 5 mars 2024|mer. 6 mars 2024|jeu. 7 mars 2024",
        "12月 2023|1月 2024|2月 2024|3月 2024",
        "2023년 12월|2024년 1월|2024년 2월|2024년 3월",
        "FY2021|FY2022|FY2023|FY2024",
        "mai 2024|juin 2024|juillet 2024|août 2024",
        "28 de enero de 2024|25 de febrero de 2024|24 de marzo de 2024|21 de abril de 2024",
        "8-Mär-24|9-Mär-24|10-Mär-24|11-Mär-24",
    ],
)
def test_dates_in_other_languages_give_the_order(dates, direction):
    rows = [f"{date};{x}\n" for date, x in zip(dates.split("|"), [3, 1, 4, 2], strict=True)]
    assert read("when;x\n" + "".join(rows[::direction])).values.ravel().tolist() == [3, 1, 4, 2]


@pytest.mark.parametrize("spelling", ["{} lokakuuta 2024", "{}-bře-24"])
def test_unread_dates_whose_days_fall_are_refused(spelling):
    rows = [f"{spelling.format(day)};{x}\n" for day, x in [(8, 3), (9, 1), (10, 4)]]
    assert read("when;x\n" + "".join(rows)).rows is None
    with pytest.raises(ValueError, match=r"line 2: '10.*no month that can be read.*order"):
        read("when;x\n" + "".join(rows[::-1]))


@pytest.mark.parametrize("direction", [1, -1])
@pytest.mark.parametrize("spelling", ["202{}", "2024-03-0{}", "mars 202{}"])
def test_series_stacked_under_a_column_of_text(spelling, direction):
    cells = [("auto", "GM", "314"), ("auto", "Ford", "159"), ("oil", "Esso", "265")]
    rows = [
        [f"{spelling.format(n)},{sector},{firm},{x}.5\n" for n, x in enumerate(xs, 1)][::direction]
        for sector, firm, xs in cells
    ]
    header = "year,sector,firm,x\n"
    found = read(header + "".join(map("".join, rows)))
    assert (found.names, found.lengths) == (["GM", "Ford", "Esso"], [3, 3, 3])
    assert found.values.ravel().tolist() == [int(x) + 0.5 for x in "314159265"]
    in_turns = header + "".join(map("".join, zip(*rows, strict=True)))
    with pytest.raises(ValueError, match=r"""line 3: 'Ford'.*sequence_column="firm"$"""):
        read(in_turns)
    assert read(in_turns, sequence_column="firm").values.tolist() == found.values.tolist()


def test_series_stacked_under_a_column_of_codes():
    rows = [f"{firm},{2020 + n},{firm * n}.5\n" for firm in (7, 8, 9) for n in range(4)]
    found = read("firm,year,x\n" + "".join(rows))
    assert (found.names, found.lengths, found.columns) == (["7", "8", "9"], [4, 4, 4], ["x"])
    assert left_out(found)["firm",] == "it names the sequences"


@pytest.mark.parametrize(
    ("header", "values"), [("date,region,kind,x", "ab"), ("date,store,item,x", "12")]
)
def test_series_stacked_under_two_columns(header, values):
    rows = [f"2024-03-0{n},{a},{b},{n}.5" for b in values for a in values for n in (1, 2, 3)]
    found = read("\n".join([header, *rows]))
    assert (found.lengths, found.columns) == ([3, 3, 3, 3], ["x"])


def test_an_empty_name_says_that_the_rows_are_one_series():
    text = "time,side,x\n" + "".join(f"{n},buy,{n}.5\n{n},sell,2.5\n" for n in range(4))
    with pytest.raises(ValueError, match="empty name"):
        read(text)
    assert read(text, sequence_column="").lengths == [8]


def test_a_level_that_changes_seldom_names_no_sequences():
    rows = [f"{n % 24},{20 + n // 100},{n % 7}.5\n" for n in range(300)]
    found = read("hour,setting,x\n" + "".join(rows))
    assert (found.lengths, found.columns) == ([300], ["setting", "x"])


def test_years_in_no_order_reverse_nothing():
    years = [1970, 1968, 1971, 1969, 1967, 1972, 1966, 1973, 1971]
    assert read("year,x\n" + "".join(f"{year},1.5\n" for year in years)).rows is None


@pytest.mark.parametrize(
    "text",
    [
        "year,sky,x\n2021,sun,1\n2022,sun,7\n2023,rain,3\n2024,rain,2\n",
        "year,season,x\n2023,wet,1\n2023,dry,7\n2024,wet,3\n2024,dry,2\n",
        "year,month,side,x\n2023,11,buy,1\n2023,12,sell,7\n2024,1,buy,3\n2024,2,sell,2\n",
        "month,year,boss,x\n11,2023,Ann,1\n12,2023,Ann,7\n1,2024,Bo,3\n2,2024,Bo,2\n",
        "year,boss,x\n2023,Ann,1\n2023,Ann,7\n2023,Bo,3\n2023,Bo,2\n",
        "date,side,x\n1 mai 2024,buy,1\n2 mai 2024,sell,7\n3 mai 2024,buy,3\n1 mai 2025,sell,2\n",
    ],
)
def test_text_that_changes_as_time_goes_on_splits_nothing(text):
    found = read(text)
    assert (found.lengths, found.values.ravel().tolist()) == ([4], [1, 7, 3, 2])


def test_dates_whose_order_is_in_doubt_are_refused():
    with pytest.raises(ValueError, match=r"line 2: '01/02/2024'.* day or its month first"):
        read("d,x\n01/02/2024,1\n02/01/2024,2\n")


@pytest.mark.parametrize(
    ("text", "columns"),
    [
        ("Timestamp (ms),accel\n1000,0.1\n1021,0.3\n1039,0.2\n1062,0.4\n", ["accel"]),
        ("reaction time,x\n5,1\n9,3\n2,2\n7,4\n3,1\n", ["reaction time", "x"]),
        ("people,x\n1262645000,1\n1271850000,3\n1280400000,2\n1288400000,4\n", ["people", "x"]),
        ('"flow","rain"\n"1",10.5,3\n"2",10.1,1\n', ["flow", "rain"]),
        ('"flow" "rain"\n"a" 10.5 3\n"b" 10.1 NA\n', ["flow", "rain"]),
        ('"","flow"\n"5",10.5\n"2",10.1\n', ["flow"]),
        (
            "Price,Close,Volume\nTicker,ACME,ACME\nDate,,\n2024-03-01,10.5,100\n2024-03-04,10.1,140\n",
            ["Close", "Volume"],
        ),
        (
            "date,flow,rain\n,cfs,mm per day\n2024-03-01,10.5,1\n2024-03-04,10.1,3\n",
            ["flow", "rain"],
        ),
        ('Date,Open,Vol\n"3/6/2024","1,013.5","1.5K"\n"3/5/2024","12.5",""\n', ["Open", "Vol"]),
        ("date,price,volume\n-,$,-\n2024-03-01,10.5,1\n2024-03-04,10.1,3\n", ["price", "volume"]),
        ("Mg,Na,K\n4.5,13.6,0.1\n3.6,13.9,0.5\n", ["Mg", "Na", "K"]),
        ('"land","1960","1961"\n"Peru","1.5","2"\n', ["1960", "1961"]),
        ("day|x\nMar 1, 2024|5\nMar 2, 2024|7\n", ["x"]),
        ("genres,x\nwar|epic,5\nwar|spy,7\n", ["x"]),
        ("1M,3M\n5.1,5.2\n5.2,5.3\n", ["1M", "3M"]),
        ("Date,0\n2024-03-01,10.5\n2024-03-04,10.1\n", ["0"]),
        ("flow,rain\n1,10.5,3\n2,10.1,1\n", ["flow", "rain"]),
        ("T (K),x\n300,1.5\n290,3\n285,2\n", ["T (K)", "x"]),
        *((f"x,{t}\n1.5,10\n3,21\n2,39\n", ["x"]) for t in ("timeMs", "Time/s", "时间（秒）")),
        pytest.param("x,note\n" + "1.5,\n" * 600 + "2,ok\n", ["x"], id="a late note"),
        ("a b c\n1 2.5 3\n4 1.5 2\n2 2 2\n", ["a", "b", "c"]),
        ("land,code,1960,1961\nPeru,PE,1.5,2\nChad,TD,2.5,3\n", ["1960", "1961"]),
    ],
)
def test_which_columns_are_observed(text, columns):
    assert read(text).columns == columns


@pytest.mark.parametrize("index_name", [None, "Date"])
def test_pandas_levels_name_the_columns_together(index_name):
    columns = pd.MultiIndex.from_product([["Close", "Volume"], ["A", "B"]])
    index = pd.date_range("2024-03-01", periods=3, name=index_name)
    frame = pd.DataFrame(np.random.default_rng(0).random((3, 4)), index, columns)
    found = read(frame.to_csv())
    assert found.columns == ["Close A", "Close B", "Volume A", "Volume B"]
    assert found.values.tolist() == frame.to_numpy().tolist()


def test_a_result_can_be_pickled_with_its_rows():
    found = pickle.loads(pickle.dumps(read("who,x\na,1.5\nb,2\n")))
    assert list(found.table_rows()) == [["a", "1.5"], ["b", "2"]]


def test_only_plain_digits_are_sorted_as_numbers():
    assert read("10 2 10\n2 2 10 2\n").symbols == ["2", "10"]
    assert read("5² 1 1\n1 5² 1 1\n", format="text").symbols == ["1", "5²"]


def test_thousands_millions_and_billions():
    found = read("Date,Vol.\n2024-03-01,1.5K\n2024-03-04,2.25M\n2024-03-05,980K\n2024-03-06,1.1B\n")
    assert found.values.ravel().tolist() == [1500, 2_250_000, 980_000, 1_100_000_000]


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("ERR,ERR\n1.5,2\n2.5,3\n", "line 1: no header names two columns 'ERR'"),
        ("x\n1.5\n#DIV/0!\n2.5\n3.5\n", "line 3: '#DIV/0!'"),
        ("x\n#DIV/0!\n1.5\n2.5\n3.5\n", "line 2: '#DIV/0!'"),
        ("x,y\n<0.5,ND\n1.5,2\n2.5,3\n3.5,4\n", "line 2: '<0.5'"),
        ("id,date,x\n1,2024-03-01,1.5\n2,2024-03-02,2\n,Total,3.5\n", "line 4: 'Total'"),
        ("x\n1.5\n>5\n2.5\n3.5\n", "line 3: '>5'"),
        ('x,note\n1.5,a\n2.5,"b\n3.5,c\n', "line 3: a quote is not closed"),
        ("x\n" + "1.5\n" * 2000 + "inf\n", "line 2002: 'inf'"),
    ],
    ids=range(8),
)
def test_no_row_passes_for_something_else(text, problem):
    with pytest.raises(ValueError, match=problem):
        read(text)


def test_a_late_row_settles_the_decimal_mark():
    assert read("t;x\n" + "1;1,200\n" * 2000 + "1;2,5\n", columns="x").values[0, 0] == 1.2


def test_what_is_left_out_is_recorded():
    assert set(left_out(read("level\n1.5\n\n2.5\n\n"))) == {("level", 1), ("", 3)}
    assert left_out(
        read("Trial\n\ndose,response,who\n10,1.5,a\n# b\n20,2.5,a\n30,2.2,c\n40,4,d\n")
    ) == {
        ("Trial", 1): "a title",
        ("dose response who", 3): "a header",
        ("# b", 5): "a comment",
        ("dose",): "an evenly spaced first column",
        ("who",): "text",
    }


@pytest.mark.parametrize("others", ["-" * 15 + "N", "RYKMSWNBDH", "-" * 300 + "K"])
def test_an_alignments_gaps_and_ambiguity_codes_are_missing(others):
    found = read(f">a\n{'ACGT' * 20}{others}\n>b\n{others}acgt\n")
    assert found.symbols == list("ACGT")
    assert np.isnan(found.values).sum() == 2 * len(others)
    assert "K" in read(">protein\nMKTAYIAKQRQISFVKSH-\n").symbols

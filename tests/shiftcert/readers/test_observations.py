from datetime import datetime

import polars as pl
import pytest

from shiftcert import InputError
from shiftcert.readers.observations import read_observations
from shiftcert.readers.source import open_source


@pytest.fixture
def read(tmp_path):
    def write_and_read(content, **options):
        if isinstance(content, str):
            (tmp_path / "data").write_text(content)
        else:
            content.write_parquet(tmp_path / "data")
        with open_source(tmp_path / "data") as source:
            return read_observations(source, "x", "y", **options)

    return write_and_read


def test_missing_values_are_skipped_and_counted(read):
    result = read("X|other|Y\n3|a|1.5\n1||NaN\n1|b|\n1|c|-99.99\n1|d|2\n", missing=-99.99)
    assert (result.x.tolist(), result.y.tolist(), result.skipped) == ([3, 1], [1.5, 2], 3)


@pytest.mark.parametrize(
    "days",
    [
        ("2024-01-02", "2024-02-13"),
        ("02/01/2024", "13/02/2024"),
        ("1/2/2024", "2/13/2024"),
        ("02.01.2024", "13.02.2024"),
        ("2 Jan 2024", "13 Feb 2024"),
        ("2024-01-02T01:00+01:00", "2024-02-13T00:00Z"),
    ],
)
def test_dates(read, days):
    content = f"x,y\n{days[0]},1\n{days[1]},2\n"
    # They are days 1 and 43, counted from 0, of a leap year.
    assert read(content).x.tolist() == pytest.approx([2024 + 1 / 366, 2024 + 43 / 366], abs=1e-9)
    result = read(content, time_unit="days")
    assert result.x.tolist() == [0, 42]
    assert [result.position(text) for text in (days[1], "2024-01-03 12:00")] == [42, 1.5]


def test_a_spreadsheets_day_numbers_are_dates_if_the_user_says_so(read):
    content = "x,y\n45292,1\n45293.5,2\n"
    with pytest.raises(InputError, match="`date_format=excel`"):
        read(content).position("2024-01-03")
    result = read(content, date_format="excel", time_unit="hours")
    assert (result.x.tolist(), result.position("2024-01-03")) == ([0, 36], 48)


def test_stored_timestamps(read):
    moments = [datetime(2024, 3, 31, 0), datetime(2024, 3, 31, 5)]
    table = pl.DataFrame({"x": moments, "y": [1, 2]})
    assert read(table, time_unit="hours").x.tolist() == [0, 5]
    # Clocks in Paris went forward that night.
    local = table.with_columns(pl.col("x").dt.replace_time_zone("Europe/Paris"))
    assert read(local, time_unit="hours").x.tolist() == [0, 4]


def test_ambiguous_dates_need_their_format(read):
    content = "x,y\n01/02/2024,1\n01/03/2024,2\n"
    with pytest.raises(InputError, match="day first or month first; pass `date_format="):
        read(content)
    assert read(content, date_format="%d/%m/%Y", time_unit="days").x.tolist() == [0, 29]


@pytest.mark.parametrize(
    ("content", "row", "column", "option"),
    [
        ("x,y\n1,2\n,3\n", 1, "x", None),
        ("x,y\n1,2\n2,inf\n", 1, "y", None),
        ("x,y\n1,2\n2,high\n", 1, "y", None),
        ("x,y\n1,2\n2,50%\n", 1, "y", None),
        ("x,y\n0,\n1,315\n2,-99.99\n", 2, "y", "missing"),
        ("x,y\n2024-01-02,1\nsoon,2\n", 1, "x", "date_format"),
        ("x,y\n1,\n", None, "y", None),
    ],
)
def test_refusals(read, content, row, column, option):
    with pytest.raises(InputError) as caught:
        read(content)
    assert (caught.value.row, caught.value.column, caught.value.option) == (row, column, option)


def test_naming_one_code_for_a_missing_value_does_not_hide_another(read):
    content = "x,y\n1,2\n2,-99\n3,-999\n4,3\n"
    with pytest.raises(InputError, match=r"line 4.*`missing=-999`"):
        read(content, missing=-99)
    assert read(content, missing=[-99, -999]).y.tolist() == [2, 3]
    assert read(content, missing=[-99, float("nan")]).y.tolist() == [2, -999, 3]


def test_dates_without_marks_are_dates_where_numbers_would_leap(read):
    days = read("x,y\n20240131,1\n20240201,2\n", time_unit="days")
    assert (days.x.tolist(), days.position("20240301")) == ([0, 1], 30)
    for numbers in ([20240130, 20240131], [20240131, 20240232]):
        assert read("x,y\n{},1\n{},2\n".format(*numbers)).x.tolist() == numbers


def test_an_unknown_form_of_date_or_unit_of_time_is_named(read):
    content = "x,y\nJan-20,1\nFeb-20,2\n"
    with pytest.raises(InputError, match="`date_format=`"):
        read(content)
    assert read(content, date_format="%b-%y", time_unit="days").x.tolist() == [0, 31]
    with pytest.raises(InputError, match="time_unit"):
        read(content, date_format="%b-%y", time_unit="months")

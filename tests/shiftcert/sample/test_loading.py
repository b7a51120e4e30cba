"""Streams of batches, against the rows that were written."""

from datetime import date

import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from shiftcert import InputError, Predictions
from shiftcert.readers import text
from shiftcert.sample.loading import ReadOptions, open_sample


@pytest.fixture(scope="module")
def stream(tmp_path_factory):
    path = tmp_path_factory.mktemp("loading") / "data.csv"

    def write_and_stream(columns, options=None, **arguments):
        pl.DataFrame(columns).write_csv(path)
        with pytest.MonkeyPatch.context() as patch, open_sample(path, options) as sample:
            patch.setattr(text, "BLOCK_BYTES", 50)
            return list(sample.batches(**arguments))

    return write_and_stream


def names(batches, codes):
    return [b.outputs.classes[at] if at >= 0 else None for b in batches for at in getattr(b, codes)]


@pytest.mark.slow
@settings(max_examples=15)
@given(
    st.lists(st.tuples(st.sampled_from(["a", "b", "c", None]), st.sampled_from("abc")), max_size=30)
)
def test_batches_keep_their_classes_where_labels_are_missing(stream, rows):
    labels, said = map(list, zip(*rows, ("a", "a"), strict=True))
    shares = {f"prob_{name}": [float(name == each) for each in said] for name in "cab"}
    like = Predictions(probabilities=np.eye(3), classes=["a", "b", "c"])
    for outputs in ({}, shares):
        batches = stream({"label": labels, "prediction": said, **outputs}, like=like)
        assert {batch.outputs.classes for batch in batches} == {like.classes}
        assert (names(batches, "labels"), names(batches, "predicted")) == (labels, said)
        assert [like.classes[at] for b in batches for at in b.outputs.predicted()] == said


def test_a_score_and_a_prediction_come_together(stream):
    said = ["ham"] * 20 + ["spam"] * 20
    columns = {"label": [None] * 10 + said[10:], "prediction": said, "score": np.arange(40) / 99}
    like = Predictions(["ham", "spam"], scores=[0, 1], positive="spam")
    batches = stream(columns, like=like)
    assert len(batches) > 3
    assert (names(batches, "labels"), names(batches, "predicted")) == (columns["label"], said)


@pytest.mark.parametrize(
    "written",
    [
        ["2024-01-02T23:30:00-05:00", "2024-02-13 00:00"],
        ["02/01/2024 9:15 PM", "13/02/2024 1:00 AM"],
        ["1/2/24", "2/13/24"],
        ["Jan 2, 2024", "Feb 13, 2024"],
    ],
)
def test_the_last_row_may_settle_how_dates_are_written(stream, written):
    batches = stream({"score": 0.5, "day": [written[0]] * 20 + written[1:]}, window="day")
    days = pl.concat([batch.window for batch in batches]).to_list()
    assert days == [date(2024, 1, 2)] * 20 + [date(2024, 2, 13)]


def test_doubtful_dates_need_their_format(stream):
    columns = {"score": 0.5, "day": ["01/02/2024", "01/03/2024"]}
    with pytest.raises(InputError, match="`date_format=%d/%m/%Y`"):
        stream(columns, window="day")
    batches = stream(columns, ReadOptions(date_format="%d/%m/%Y"), window="day")
    assert batches[0].window[0] == date(2024, 2, 1)


def test_columns_beside_the_values():
    frame = pl.DataFrame(
        {"value": ["yes", "no", "yes"], "age": [10, 9, None], "sex": ["f", "m ", "f"]}
    ).with_columns(user=pl.Series(["7", "7.0", "x"]))
    with open_sample(frame) as sample:
        found = sample.evaluation("pass-rate", group=["age", "sex"], cluster="user", id="sex")
        with pytest.raises(InputError, match=r"row 3.*'age': the row has no cluster"):
            sample.evaluation("pass-rate", cluster="age")
    group, cluster, ids = (found.columns[role] for role in ("group", "cluster", "id"))
    assert found.values.tolist() == [1, 0, 1]
    assert (group.names, group.codes.tolist()) == (("9 × m", "10 × f", "(empty) × f"), [1, 0, 2])
    assert cluster.codes[0] == cluster.codes[1] != cluster.codes[2]
    assert [ids.names[at] for at in ids.codes] == ["f", "m", "f"]


@given(st.lists(st.lists(st.integers(-2, 2), min_size=4, max_size=4), min_size=2))
def test_the_first_of_the_largest_wins_however_the_columns_are_stored(rows):
    columns = np.asfortranarray(rows, float)
    assert Predictions(logits=columns).predicted().tolist() == [row.index(max(row)) for row in rows]


@pytest.mark.parametrize(
    ("written", "form"),
    [
        (["Fri Dec 01 08:00:00 2023", "Mon Jan 01 08:00:00 2024"], "%a %b %d %H:%M:%S %Y"),
        (["12/1/2023, 8:00:00 AM", "1/1/2024, 9:00:00 PM"], "%m/%d/%Y"),
        (["1701417600", "1704096000"], "%s"),
        (["12.2023", "01.2024"], None),
        (["12/2023", "01/2024"], None),
    ],
)
def test_dates_keep_their_year(stream, written, form):
    batches = stream({"score": 0.5, "day": written}, ReadOptions(date_format=form), window="day")
    days = pl.concat([batch.window for batch in batches]).to_list()
    assert days == [date(2023, 12, 1), date(2024, 1, 1)]


def test_labels_may_lack_the_positive_class_of_the_first_sample(stream):
    like = Predictions(["ham", "spam"], scores=[0, 1], positive="spam")
    batches = stream({"label": ["ham", None], "score": [0.2, 0.9]}, like=like)
    assert names(batches, "labels") == ["ham", None]

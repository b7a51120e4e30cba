"""Which column gets which role, and what is kept of the columns beside the outputs."""

import re
from dataclasses import fields
from datetime import date
from pathlib import Path

import pytest

from shiftcert.evaluation.metrics import METRICS, as_metric
from shiftcert.readers import ReadKeywords, ReadOptions
from shiftcert.readers.columns import USUAL_NAMES

PAGE = Path(__file__).parents[3] / "docs" / "input-files.md"
BOTH = "label,prediction,score,old\n1,1,0.25,0.75\n0,0,0.125,0.75\n"


def beside(name, *cells):
    return f"label;prediction;{name}\n" + "".join(f"0;0;{cell}\n" for cell in cells)


def test_the_manual_lists_the_usual_names():
    rows = re.findall(r"^\|[^|]+\| `--([a-z]+)` \| (`.+) \|$", PAGE.read_text("utf-8"), re.M)
    listed = {role: tuple(re.findall("`(.+?)`", names)) for role, names in rows}
    assert listed == USUAL_NAMES


def test_the_keywords_are_the_options():
    assert list(ReadKeywords.__annotations__) == [field.name for field in fields(ReadOptions)]


@pytest.mark.parametrize("name", ["predict", ".pred_class", "prediction_label", "Y Pred"])
def test_the_models_own_decision_wins_over_its_scores(read, values, name):
    content = BOTH.replace("prediction", name)
    assert values(content) == [0, 0]
    assert values(content, by=name) == [0, 0]
    assert values(content, "auc") == [0.25, 0.125]
    assert not read(content).cuts_by_default(METRICS["error"])


def test_naming_an_output_hides_the_usual_ones(read, values, refusal):
    assert values(BOTH, score="old") == [0, 1]
    assert read(BOTH, score="old").cuts_by_default(METRICS["error"])
    assert not read(BOTH, score="old").cuts_by_default(as_metric("error", threshold=0.5))
    assert refusal(BOTH, "auc", prediction="prediction").option == "score"
    assert refusal(BOTH, "pass-rate", score="old").option == "metric"


def test_a_gate_can_tell_what_is_unused_and_what_is_stated(read):
    table = read("," + BOTH.replace("\n1", "\n7,1").replace("\n0", "\n8,0"), cluster=False)
    assert table.unused == ("old",)
    assert table.stated == {"cluster"}


@pytest.mark.parametrize(
    ("header", "options"),
    [
        ("label,prob_dog,prob_cat", {}),
        ("label,.pred_dog,.pred_cat", {}),
        ("label,p.dog,p.cat", {"probabilities": "p"}),
        ("label,dog,cat", {"probabilities": "cat,dog"}),
        ("label,P(dog),P(cat)", {"probabilities": ["P(cat)", "P(dog)"]}),
        ("label,prob_dog,prob_cat", {"classes": "cat,dog"}),
        ("label,prob_0,prob_1", {"classes": "dog,cat"}),
    ],
)
def test_labels_match_class_columns_by_name(values, header, options):
    assert values(f"{header}\ncat,0.25,0.75\ndog,0.25,0.75\n", **options) == [0, 1]


def test_a_lone_column_names_its_own_class(values):
    assert values("label,prob_0\n0,0.75\n1,0.75\n") == [0, 1]
    assert values("label,prob_ham\nham,0.75\nspam,0.75\n", "recall", positive="spam") == [0, 0]


@pytest.mark.parametrize(
    ("content", "options", "option"),
    [
        ("label,truth,score\n0,1,0.5\n", {}, "label"),
        ("label,label,score\n0,1,0.5\n", {}, "label"),
        ("label,pred,prediction\n0,1,0\n", {}, "prediction"),
        ("y,score\n0,0.5\n", {}, "label"),
        ("label,fit\n0,0.5\n", {}, "prediction"),
        (BOTH, {"label": "prediction"}, "label"),
        (BOTH, {"by": "region"}, "by"),
        (beside("sampleWeight", 1, 2), {}, "weight"),
        (beside("count", 1, 2), {"cluster": False}, "weight"),
        (beside("user_id", 1, 2, 1), {"weight": False}, "cluster"),
    ],
)
def test_a_doubtful_role_is_asked_about(refusal, content, options, option):
    assert refusal(content, **options).option == option


def test_a_question_about_an_unused_column_has_two_answers(read):
    assert "weight" not in read(beside("count", 1, 2), weight=False).rows
    assert read(beside("count", 1, 2), weight="count").rows["weight"].to_list() == [0.5, 1]
    assert "cluster" not in read(beside("id", 7, 8, 7), cluster=False).rows
    assert read(beside("id", 7, 8, " 7.0"), cluster="id").rows["cluster"].to_list() == [0, 1, 0]
    for ids in ([7, 7, 7], [7, 8, 9], [7, "", ""]):
        assert len(read(beside("id", *ids))) == 3


@pytest.mark.parametrize("scale", ["e-170", "e+300", "000", "%"])
def test_weights_of_any_scale_are_the_same(read, scale):
    table = read(beside("w", f"1{scale}", f"4{scale}"), weight="w")
    assert table.rows["weight"].to_list() == pytest.approx([0.25, 1])


def test_a_doubtful_mark_needs_an_option(read, refusal):
    for mark, other in (",.", ".,"):
        content = beside("w", f"2{mark}000", 500)
        assert refusal(content, weight="w").option == "decimal"
        assert read(content, weight="w", decimal=other).rows["weight"].to_list() == [1, 0.25]
        assert read(content, weight="w", decimal=mark).rows["weight"].to_list() == [0.004, 1]
    assert read(beside("w", "2 000", "500,0"), weight="w").rows["weight"].to_list() == [1, 0.25]


@pytest.mark.parametrize(
    ("role", "cell"),
    [
        *(("weight", cell) for cell in ("", -1, "inf")),
        *((role, "") for role in ("cluster", "id", "window")),
        ("sampled", "maybe"),
    ],
)
def test_a_bad_cell_beside_the_outputs_is_named(refusal, role, cell):
    error = refusal(beside("x", 1, cell), **{role: "x"})
    assert (error.row, error.column) == (1, "x")


def test_too_many_groups_are_refused(refusal):
    assert refusal(beside("g", *range(1001)), by="g").column == "g"


def test_groups_are_keyed_by_value_and_cross(read):
    groups = read(beside("g", "", "(empty)", "1.0", "1", "01"), by="g").rows["group"]
    assert groups.to_list() == ["(empty)", "'(empty)'", "1", "1", "01"]
    assert read(beside("g", "\u00e9", "e\u0301"), by="g").rows["group"].n_unique() == 1
    content = "label,prediction,a,b\n0,0,x × y,z\n0,0,x,y × z\n0,0,x,z\n0,0,x,z\n"
    assert read(content, by=["a", "b"]).rows["group"].n_unique() == 3


@pytest.mark.parametrize(
    ("cells", "date_format"),
    [
        (["2024-01-01T23:30-05:00", "2024-01-15 08:00"], None),
        (["01/01/2024", "15/01/2024 8:00 AM"], None),
        (["1 Jan 2024", "15 Jan 2024"], None),
        (["20240101", "20240115"], "%Y%m%d"),
        (["2024-W01", "2024-W03"], "%Y-W%W"),
        (["2024-W01", "2024-W03"], "%G-W%V"),
        (["20240101T0800", "20240115T2359"], "%Y%m%dT%H%M"),
        (["45292", "45306.99"], "excel"),
        (["1704067200", "1705276800"], "%s"),
        (["1704067200000", "1705363199999"], "epoch-ms"),
    ],
)
def test_windows_are_days(read, cells, date_format):
    table = read(beside("t", *cells), window="t", dated=True, date_format=date_format)
    assert table.rows["window"].to_list() == [date(2024, 1, 1), date(2024, 1, 15)]


def test_other_windows_are_numbers_or_text(read, refusal):
    assert read(beside("t", 10, "9.0"), window="t").rows["window"].to_list() == [10, 9]
    for months in (["2024.1", "2024.9", "2024.10"], ["12.2023", "01.2024"]):
        assert read(beside("t", *months), window="t").rows["window"].to_list() == months
    for cells in ([1704067200000], ["01/02/2024", "01/03/2024"]):
        assert refusal(beside("t", *cells), window="t", dated=True).option == "date_format"


def test_a_target_may_lack_labels_and_follows_its_source(read):
    source = read("y,score,w\nspam,0.75,1\nham,0.25,1\n", label="y", positive="spam", weight="w")
    options = {"label": "y", "positive": "spam", "weight": "w", "needs_labels": False}
    target = read("score,drawn\n0.25,yes\n0.75,\n", like=source, sampled="drawn", **options)
    assert target.classes == source.classes
    columns = target.rows.select("label", "predicted", "sampled")
    assert columns.rows() == [(None, "ham", True), (None, "spam", False)]


def test_passes(values, refusal):
    assert values("value\npass\nFALSE\n1.0\nno\n", "pass-rate") == [1, 0, 1, 0]
    grades = "value\nC\nI\nP\nc\n"
    assert refusal(grades, "pass-rate").option == "positive"
    assert refusal(grades, "pass-rate", positive="A").option == "positive"
    assert values(grades, "pass-rate", positive="C") == [1, 0, 0, 1]
    assert refusal("id,value\n1,C\n2,\n", "pass-rate", positive="C").row == 1


def test_a_loss_is_never_clipped_or_misread(values, refusal):
    error = refusal("loss\n0,5\n11\n", "loss", {"bounds": (0, 10)})
    assert (error.row, error.column, error.option) == (1, "loss", "bounds")
    assert values("loss\n79%\n", "loss", {"bounds": (0, 1)}) == [0.79]
    assert refusal("loss\n79%\n", "loss", {"bounds": (0, 100)}).column == "loss"


def test_a_regression(values, refusal):
    content = "label,prediction\n1.5,2\nNA,2\n-999,1\n10,2\n"
    assert refusal(content.replace("NA", "1")).option == "metric"
    assert refusal(content, "mae", {"cap": 3}, skip_label=-999).option == "skip_label"
    assert values(content, "mae", {"cap": 3}, skip_label="NA,-999") == [0.5, 3]
    padded = content.replace("-999", "-99.90")
    assert values(padded, "mae", {"cap": 3}, skip_label="NA,-99.9") == [0.5, 3]

import itertools
from pathlib import Path

import polars as pl
import pytest

from shiftcert.cli import progress

WEEKLY = ("--window", "date", "--period", "week")


@pytest.fixture
def files(command, save):
    return [save(command("example", name).out, f"{name}.csv") for name in ("source", "target")]


def test_the_example_has_the_errors_that_polars_counts(command, files):
    wrong = (pl.col("score") > 0.5) != (pl.col("label") == 1)
    weeks = pl.read_csv(files[1], try_parse_dates=True).group_by(week=pl.col("date").dt.week())
    result = command("monitor", *files, *WEEKLY, "--json").json
    assert (result["schema"], result["metric"], result["confidence"]) == (1, "error", 0.99)
    assert [window["measured"] for window in result["windows"]] == pytest.approx(
        weeks.agg(error=wrong.mean()).sort("week")["error"].to_list()
    )
    assert result["columns"]["target"]["window"] == ["date"]


@pytest.mark.parametrize(
    ("required", "status", "word"),
    [(0.4, 0, "CERTIFIED"), (0.25, 1, "CANNOT TELL"), (0.1, 1, "CERTAINLY FAILING")],
)
def test_the_gate(command, files, required, status, word):
    outcome = command("monitor", *files, *WEEKLY, "--require", required, "--segment", "origin")
    assert outcome.status == status
    assert f"{word}: in window 2013-W52" in outcome.text
    assert "Moved most: origin" in outcome.text


def test_the_advice_after_a_refutation_works(command, files):
    text = command("monitor", *files, *WEEKLY).text
    assert "refuted radius 0:" in text
    needed = text.partition(" needed ")[2].partition(". ")[0]
    assert not command("monitor", *files, *WEEKLY, "--radius", needed, "--json").json["refuted"]
    assert "heuristic" in command("monitor", *files, *WEEKLY, "--radius", "history").text


def test_the_report(command, files):
    assert command("monitor", *files, "--rows", 400, "--report", "out.html").status == 0
    page = Path("out.html").read_text(encoding="utf-8")
    assert (page.count("SHA-256"), page.count("<img")) == (2, 1)
    assert "for each window on its own" in page
    assert "The latest 60 of 68" in page


def test_a_named_label_column_may_be_missing_from_the_target(command, save):
    source = save("truth,p\n" + "ham,0.1\nspam,0.8\nham,0.8\nham,0.1\n" * 200, "source.csv")
    options = ("--label", "truth", "--score", "p", "--positive", "spam", "--metric", "precision")
    result = command(
        "monitor", source, save("p\n" + "0.8\n" * 99), "--rows", 99, *options, "--json"
    )
    assert result.json["windows"][0]["estimate"] == 0.5


def test_a_long_run_shows_progress_beside_clean_json(command, files, monkeypatch):
    monkeypatch.setattr(progress.time, "monotonic", itertools.count(step=60).__next__)
    outcome = command("monitor", *files, "--rows", 20_000, "--json")
    assert len(outcome.json["windows"]) == 2
    assert "read 27,200" in outcome.err
    assert "bounded 2 of 2 windows" in outcome.err


def test_refusals(command, files):
    assert command("monitor", *files).refuses("--window", "--rows")
    assert command("monitor", *files, "--window", "week").refuses("target.csv", "'week'")
    assert command("monitor", *reversed(files), *WEEKLY).refuses("target.csv", "--skip-label")
    assert command("monitor", "-", "-", *WEEKLY).refuses("only one")


def test_months_after_a_dot_are_neither_merged_nor_misordered(command, files, save):
    def target(names):
        return files[0], save("month,score\n" + "".join(f"{name},0.2\n" for name in names))

    refused = command("monitor", *target(["2024.1", "2024.9", "2024.10"]), "--window", "month")
    assert refused.refuses("'2024.1' and '2024.10'", "2024M10")
    for names, expected in [
        (["2024M10", "2024M1", "2024M9"], ["2024M1", "2024M9", "2024M10"]),
        (["2024.10", "2024.01", "2024.09"], [2024.01, 2024.09, 2024.1]),
        (["2024.5", "2024.0", "2024.25"], [2024, 2024.25, 2024.5]),
    ]:
        result = command("monitor", *target(names), "--window", "month", "--json").json
        assert [window["window"] for window in result["windows"]] == expected


@pytest.fixture
def calibrated(save):
    """A source whose scores of 0.05 are wrong on 5% of rows, and those of 0.4 on 40%."""
    rows = ["1,0.05"] + ["0,0.05"] * 19 + ["1,0.4"] * 8 + ["0,0.4"] * 12
    return save("label,score\n" + "\n".join(rows * 200), "source.csv")


@pytest.mark.parametrize("radius", ["0", "history"])
@pytest.mark.parametrize(
    ("wrong", "right", "word"),
    [
        (457, 542, "CERTAINLY FAILING"),  # at least 457 of 1,000
        (201, 798, "CERTAINLY FAILING"),
        (150, 150, "CANNOT TELL"),  # half of those that have a label
        (40, 800, "CERTIFIED"),  # at most 200 of 1,000
    ],
)
def test_some_labels_overrule_a_windows_interval(
    command, save, calibrated, radius, wrong, right, word
):
    labels = ["1"] * wrong + ["0"] * right + [""] * (1000 - wrong - right)
    target = save("label,score\n" + "".join(f"{label},0.05\n" for label in labels))
    gate = ("--rows", 1000, "--require", 0.2, "--radius", radius)
    outcome = command("monitor", calibrated, target, *gate)
    assert (f"{word}: in window 1" in outcome.text, outcome.status) == (True, word != "CERTIFIED")
    assert ("whatever its other labels" in outcome.text) == (word != "CANNOT TELL")


@pytest.mark.parametrize(
    ("names", "form"),
    [
        (["W51", "W52", "W01"], None),
        (["W02", "W01", "W52"], None),
        (["11", "12", "1", "2"], None),
        (["2023-Q3", "2023-Q4", "2024-Q1"], ""),
        (["30.01", "31.01", "01.02"], "%d.%m"),
        (["12302023", "12312023", "01012024"], "%m%d%Y"),
        (["24/01/30", "24/01/31", "24/02/01"], "%y/%m/%d"),
    ],
)
def test_a_count_that_starts_again_is_not_gated_on(command, save, calibrated, names, form):
    rows = [f"{name},{0.4 if name == names[-1] else 0.05}\n" * 500 for name in names]
    asked = ("monitor", calibrated, save("w,score\n" + "".join(rows)), "--window", "w")
    if form != "":
        assert command(*asked, "--require", 0.2).refuses("jumps from", "--date-format")
        assert "jumps from" in command(*asked).text
    if form is not None:
        outcome = command(*asked, "--require", 0.2, *(("--date-format", form) if form else ()))
        assert "CERTAINLY FAILING" in outcome.text


@pytest.mark.parametrize("order", [[1, 10, 11, 2], [3, 1, 2], [4, 3, 2, 1], [11, 12, 1] * 99])
def test_windows_that_are_only_out_of_order_are_sorted(command, save, calibrated, order):
    target = save("w,score\n" + "".join(f"{name},0.05\n" * 3 for name in order))
    result = command("monitor", calibrated, target, "--window", "w", "--require", 1, "--json").json
    assert [window["window"] for window in result["windows"]] == sorted(set(order))


def test_a_leftover_window_is_pointed_out(command, save, calibrated):
    outcome = command("monitor", calibrated, save("score\n" + "0.4\n" * 301), "--rows", 100)
    assert "The latest window is short: 1 row, where 100 are usual" in outcome.text


@pytest.mark.parametrize("flag", ["--radius", "--window", "--cluster", "--weight", "--skip-label"])
def test_a_repeated_option_does_not_drop_its_first_value(command, flag):
    assert command("monitor", "a.csv", "b.csv", flag, 1, flag, 0).refuses(flag, "only once")

from pathlib import Path

import polars as pl
import pytest

WEEKLY = ("--window", "date", "--period", "week")
STATED = ("--threshold", 0.5, "--cluster", "none")


@pytest.fixture
def files(command, save):
    return [save(command("example", name).out, f"{name}.csv") for name in ("source", "target")]


def test_the_example_has_the_errors_that_polars_counts(command, files):
    wrong = (pl.col("score") > 0.5) != (pl.col("label") == 1)
    weeks = pl.read_csv(files[1], try_parse_dates=True).group_by(week=pl.col("date").dt.week())
    result = command("monitor", *files, *WEEKLY, "--json").json
    assert (result["schema"], result["metric"], result["confidence"]) == (1, "error", 0.99)
    assert (result["radius"], result["passed"]) == ("history", None)
    assert [window["measured"] for window in result["windows"]] == pytest.approx(
        weeks.agg(error=wrong.mean()).sort("week")["error"].to_list()
    )
    assert result["columns"]["target"]["window"] == ["date"]


@pytest.mark.parametrize(
    ("required", "fail_on", "status", "word"),
    [
        (0.45, "uncertain", 0, "CERTIFIED"),
        (0.33, "uncertain", 1, "CANNOT TELL"),
        (0.33, "failing", 0, "NO ALARM"),
        (0.1, "uncertain", 1, "CERTAINLY FAILING"),
        (0.1, "failing", 1, "ALARM"),
    ],
)
def test_the_exit_status(command, files, required, fail_on, status, word):
    gate = ("--radius", 0.05, "--require", required, "--fail-on", fail_on)
    outcome = command("monitor", *files, *WEEKLY, *STATED, *gate)
    assert outcome.status == status
    assert f"\n{word}: " in outcome.out


def test_the_advice_after_a_refutation_works(command, files):
    first = command("monitor", *files, *WEEKLY, "--radius", 0)
    needed = first.text.partition(" needed ")[2].partition(". ")[0]
    assert not command("monitor", *files, *WEEKLY, "--radius", needed, "--json").json["refuted"]


def test_the_report_names_both_files_and_the_failing_windows(command, files):
    gate = ("--rows", 800, "--radius", 0.1, "--require", 0.3, *STATED)
    windows = command("monitor", *files, *gate, "--json", "--report", "out.html").json["windows"]
    page = Path("out.html").read_text(encoding="utf-8")
    assert (page.count("SHA-256"), page.count("<img")) == (2, 1)
    failing = [w["window"] for w in windows if w["status"] == "certainly failing"]
    assert failing
    assert all(f">{name}<" in page for name in failing)


def test_a_named_label_column_may_be_missing_from_the_target(command, save):
    source = save("truth,p\n" + "ham,0.1\nspam,0.8\nham,0.8\nham,0.1\n" * 200, "source.csv")
    options = ("--label", "truth", "--score", "p", "--positive", "spam", "--metric", "precision")
    target = save("p\n" + "0.8\n0.1\n" * 49)
    result = command("monitor", source, target, "--rows", 99, *options, "--json")
    assert result.json["windows"][0]["estimate"] == 0.5


def test_refusals(command, files):
    assert command("monitor", *files).refuses("--window", "--rows")
    assert command("monitor", *files, "--window", "week").refuses("target.csv", "week")
    assert command("monitor", *reversed(files), *WEEKLY).refuses("target.csv", "--skip-label")
    assert command("monitor", "-", "-", *WEEKLY).refuses("standard input")
    assert command("monitor", *files, *WEEKLY, "--require", 0.5).status == 2


@pytest.fixture
def calibrated(save):
    """A source whose scores of 0.05 are wrong on 5% of rows, and those of 0.4 on 40%."""
    rows = ["1,0.05"] + ["0,0.05"] * 19 + ["1,0.4"] * 8 + ["0,0.4"] * 12
    return save("label,score\n" + "\n".join(rows * 200), "source.csv")


@pytest.mark.parametrize(
    "names",
    [
        ["W51", "W52", "W01"],
        ["12", "1", "2"],
        ["Mar-24", "Feb-24", "Jan-24"],
        ["2024.1", "2024.9", "2024.10"],
        ["2025-03-25 23:00:00", "2025-03-01 00:00:00"],
    ],
)
def test_a_bad_window_fails_the_gate_wherever_it_stands(command, save, calibrated, names):
    for bad in names:
        rows = [f"{name},{0.4 if name == bad else 0.05}\n" * 500 for name in names]
        target = save("w,score\n" + "".join(rows))
        gate = ("--window", "w", "--radius", 0, "--require", 0.2, *STATED, "--json")
        result = command("monitor", calibrated, target, *gate).json
        assert (result["passed"], len(result["windows"])) == (False, len(names))
        assert result["status"] == "certainly failing"


def test_last_takes_weeks_once_their_format_is_given(command, save, calibrated):
    rows = ["2024-W01,0.05\n" * 500, "2023-W52,0.4\n" * 500]
    gate = ("--window", "w", "--radius", 0, "--require", 0.2, "--last", 1, *STATED)
    asked = ("monitor", calibrated, save("w,score\n" + "".join(rows)), *gate)
    assert command(*asked, "--date-format", "%G-W%V").status == 0


@pytest.mark.parametrize("flag", ["--radius", "--window", "--sampled", "--last"])
def test_a_repeated_option_does_not_drop_its_first_value(command, flag):
    assert command("monitor", "a.csv", "b.csv", flag, 1, flag, 2).refuses(flag, "only once")

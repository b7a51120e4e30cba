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

from datetime import date, timedelta
from pathlib import Path

import numpy as np
import pytest

import shiftcert

pytestmark = pytest.mark.slow

COLUMNS = ("--x", "day", "--y", "level", "--kernel", "se")


@pytest.fixture
def series(save):
    """A rising level on 16 days, unsorted, with a gap, a repeated day and two missing values."""
    rng = np.random.default_rng(0)
    days = rng.permutation([*range(8), 3, 3, *range(11, 17)])
    rows = [
        f"{date(2024, 1, 1) + timedelta(int(day))},{day / 2 + rng.normal(0, 0.5):.2f}"
        for day in days
    ]
    return save("\n".join(["day,level", *rows, "2024-01-10,", "2024-01-09,NaN"]))


def test_a_non_robust_decision_exits_with_1(command, series):
    decision = ("--at", "2024-01-19", "2024-01-20", "--threshold", 9.5, "--time-unit", "days")
    outcome = command("audit-gp", series, *COLUMNS, *decision, "--json", "--report", "out.html")
    result = outcome.json
    assert (outcome.status, result["verdict"]) == (1, "non-robust")
    assert (result["at"], result["n"], result["rows_skipped"]) == ([18, 19], 16, 2)
    assert result["baseline"] < 9.5 <= result["value"]
    page = Path("out.html").read_text(encoding="utf-8")
    assert "NON-ROBUST" in page
    assert "Rows skipped because level is missing: 2." in page


def test_several_dates_may_name_their_month(command, series):
    points = ("--at", "19 Jan 2024", "Jan 20, 2024", "--time-unit", "days")
    outcome = command("certify-gp", series, *COLUMNS, *points, "--threshold", 9.5, "--json")
    assert outcome.json["at"] == [18, 19]  # days since the first row, 1 January


def test_repeated_inputs_and_a_threshold_out_of_reach(command, save):
    file = save("day,level\n1,2.0\n1,2.2\n1,1.9\n1,2.1\n")
    outcome = command("audit-gp", file, *COLUMNS, "--at", -1, 1, "--threshold", 1000)
    assert outcome.status == 0, outcome.err
    assert "NOT FOUND" in outcome.out
    assert "does not show that the decision is robust" in outcome.text


def test_a_patient_file_as_it_is(command, mirror):
    file = mirror / "heart_rate" / "p000105.psv"
    options = ("--x", "ICULOS", "--y", "HR", "--kernel", "matern52 + se", "--q", 0.95)
    result = command("audit-gp", file, *options, "--at", 42, "--threshold", 130, "--json").json
    assert (result["n"], result["rows_skipped"]) == (25, 12)  # counted in the file


@pytest.fixture
def line(save):
    """40 noisy points on y = x. At 2.5 the posterior's sd is about 0.08."""
    x = np.linspace(0, 5, 40)
    y = x + np.random.default_rng(0).normal(0, 0.5, 40)
    return save("day,level\n" + "".join(f"{a:f},{b:f}\n" for a, b in zip(x, y, strict=True)))


def test_a_solid_decision_passes_both_commands_but_not_the_papers_test(command, line):
    decision = (line, *COLUMNS, "--at", 2.5, "--threshold", 3.5)
    certificate, audit = (command(verb, *decision, "--json") for verb in ("certify-gp", "audit-gp"))
    assert (certificate.status, audit.status) == (0, 0)
    assert certificate.json["z_score"] == audit.json["z_score"] > 10
    assert certificate.json["max_factor"] == audit.json["max_factor"] > 2
    assert command("audit-gp", *decision, "--test", "paper").status == 1


def test_the_factor_decides_the_status_and_the_table_is_rounded_outwards(command, line):
    decision = ("certify-gp", line, *COLUMNS, "--at", 2.5, "--threshold", 3.5)
    result = command(*decision, "--json").json
    assert command(*decision, "--no-rough", "--json").json["max_factor"] > result["max_factor"]
    assert command(*decision, "--factor", 0.99 * result["max_factor"]).status == 0
    outcome = command(*decision, "--factor", 1.01 * result["max_factor"], "--report", "out.html")
    assert outcome.status == 1
    assert "NOT CERTIFIED" in Path("out.html").read_text(encoding="utf-8")
    printed = {row[0]: row[1:3] for row in map(str.split, outcome.out.splitlines()) if row}
    for exact in result["ranges"]:
        lower, upper = map(float, printed[f"{exact['factor']:g}"])
        assert 0 <= exact["lower"] - lower < 0.01
        assert 0 <= upper - exact["upper"] < 0.01


def test_in_python_a_result_is_true_only_if_it_passed(line, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    asked = {"x": "day", "y": "level", "kernel": "se", "at": 6}
    solid, fragile = (shiftcert.certify_gp(line, threshold=t, **asked) for t in (20, 6.5))
    assert solid
    assert not fragile
    assert not shiftcert.audit_gp(line, threshold=6.5, samples=20, **asked)
    ranges = fragile.to_frame()
    assert (ranges["survives"] == (ranges["upper"] < 6.5)).all()
    assert len(repr(fragile).splitlines()) < 25
    with pytest.raises(TypeError, match="facter"):
        shiftcert.certify_gp(line, threshold=6.5, facter=2, **asked)


def test_the_best_point_is_named_and_needs_no_threshold(command, line):
    outcome = command("certify-gp", line, *COLUMNS, "--at", 3, 1, 4, "--statistic", "argmin")
    assert "CERTIFIED: day = 1 is best" in outcome.text
    assert outcome.status == 0


@pytest.mark.parametrize("verb", ["certify-gp", "audit-gp"])
def test_bad_columns_and_questions_name_the_cause(verb, command, save, line):
    decision = (*COLUMNS, "--at", 1, "--threshold", 3)
    assert command(verb, line, "--x", "day", "--y", "DAY", *decision[4:]).refuses(
        "both --x and --y"
    )
    assert command(verb, line, *decision[:-2]).refuses("--threshold")
    assert command(verb, line, *decision, "--statistic", "difference").refuses(
        "two different", "--at"
    )
    assert command(verb, line, *decision, "--with-noise").refuses("--with-noise", "--q")
    huge = save("day,level\n1,1e200\n2,3e200\n3,2e200\n", "huge.csv")
    assert command(verb, huge, *decision).refuses("y reaches 3e+200", "overflow")


def test_the_help_states_the_default_factor(command):
    from shiftcert import gp

    assert f"[default: {gp.DEFAULT_FACTOR:g}]" in command("certify-gp", "--help").text


def test_the_kernel_is_never_evaluated(command, series):
    kernel = "__import__('pathlib').Path('ran').touch()"
    arguments = (*COLUMNS[:-1], kernel, "--at", "2024-02-01", "--threshold", 1)
    assert command("audit-gp", series, *arguments).refuses("kernel")
    assert not Path("ran").exists()


def test_refusals(command, series):
    arguments = ("audit-gp", series, *COLUMNS, "--threshold", 1)
    assert command(*arguments, "--at", 18).refuses("--at 18", "date")
    misnamed = ["height" if word == "level" else word for word in arguments]
    assert command(*misnamed, "--at", "2024-02-01").refuses("--y", "'level'")
    assert command(*arguments, "--at", "2024-02-01", "--statistic", "quantile").refuses("--q")


def test_a_kernel_without_a_spectrum_is_sent_to_the_warp(command, save):
    file = save("day,level\n1,1.0\n2,2.2\n3,2.9\n4,4.1\n")
    decision = ("--at", 5, "--threshold", 9, "--perturbation", "spectral")
    outcome = command("audit-gp", file, *COLUMNS[:-1], "linear", *decision)
    assert outcome.refuses("stationary")
    assert outcome.err.endswith('; choose "warp" as the perturbation\n')


def test_the_audits_notes_are_shown_everywhere(command, save, monkeypatch):
    from shiftcert import gp

    note = "A remark from the audit."
    monkeypatch.setattr(gp.Audit, "notes", (note,))
    file = save("day,level\n1,2.0\n1,2.2\n1,1.9\n1,2.1\n")
    arguments = ("audit-gp", file, *COLUMNS, "--at", 1, "--threshold", 1000)
    assert note in command(*arguments, "--report", "out.html").text
    assert note in Path("out.html").read_text(encoding="utf-8")
    assert command(*arguments, "--json").json["notes"] == [note]


def test_exact_values_are_certified_once_given_the_noise_that_the_note_asks_for(command, tmp_path):
    file = tmp_path / "squares.csv"
    file.write_text("x,y\n" + "".join(f"{i},{i * i}\n" for i in range(30)))
    decision = ("certify-gp", file, "--x", "x", "--y", "y", "--kernel", "se", "--json")
    decision += ("--at", 3, "--threshold", 20)
    first = command(*decision).json
    assert not first["certified"]
    noise = float(first["notes"][0].split()[-1].rstrip("."))
    second = command(*decision, "--noise", noise).json
    assert (second["certified"], second["hyperparameters"]["noise"]) == (True, noise)

"""Expected bounds come from the closed form for a 0-1 loss, with SciPy's beta distribution."""

import hashlib
import re
from pathlib import Path

import numpy as np
import polars as pl
import pytest
from scipy.stats import beta

import shiftcert

STATED = ("--radius", 0.1, "--cluster", "none")


def error_bound(errors, n, radius, delta=0.01):
    rate = beta.ppf(1 - delta, errors + 1, n - errors)
    return np.sin(np.arcsin(np.sqrt(rate)) + np.arccos(1 - radius**2)) ** 2


@pytest.fixture
def sample(save):
    """The north has 10 errors in 1,000 rows, and the south 90."""
    rows = ["north,1,0"] * 10 + ["north,1,1"] * 990 + ["south,0,1"] * 90 + ["south,0,0"] * 910
    return save("\n".join(["site,label,prediction", *rows]))


def test_json_has_the_documented_keys(command, sample):
    result = command("certify", sample, "--json", "--radius", 0.1, "--radius", 0).json
    expected = {"schema": 1, "metric": "error", "method": "sharp", "shift": "any", "n": 2000}
    expected |= {"confidence": 0.99, "estimate": 0.05, "radius_scope": "joint"}
    assert expected.items() <= result.items()
    assert "max_radius" not in result
    assert [row["radius"] for row in result["bounds"]] == [0.1, 0]
    for row in result["bounds"]:
        assert row["upper"] == pytest.approx(error_bound(100, 2000, row["radius"]))


def test_text_fits_the_terminal_and_rounds_outwards(command, sample):
    outcome = command("certify", sample)
    assert max(map(len, outcome.out.splitlines())) <= 80
    quoted = float(re.search(r"the error is at most ([\d.]+)%", outcome.text)[1])
    assert 0 <= quoted - 100 * error_bound(100, 2000, 0.1) < 0.01


@pytest.mark.parametrize("metric", ["error", "accuracy"])
@pytest.mark.parametrize(("margin", "status"), [(1e-6, 0), (-1e-6, 1)])
def test_the_gate_needs_the_worse_side_at_every_radius(command, sample, metric, margin, status):
    allowed = error_bound(100, 2000, 0.2) + margin
    value = allowed if metric == "error" else 1 - allowed
    radii = ("--radius", 0.01, "--radius", 0.2, "--radius", 0)
    outcome = command(
        "certify",
        sample,
        "--metric",
        metric,
        *radii,
        "--require",
        value,
        "--json",
        "--cluster",
        "none",
    )
    assert (outcome.status, outcome.json["passed"]) == (status, status == 0)
    assert outcome.json["max_radius"] == pytest.approx(0.2, abs=1e-5)


def test_a_requirement_that_fails_without_drift_has_no_radius(command, sample):
    outcome = command("certify", sample, "--require", 0.05, *STATED, "--json")
    assert (outcome.status, outcome.json["max_radius"]) == (1, None)


def test_groups_share_the_confidence_and_all_must_pass(command, sample):
    gate = ("--radius", 0.05, "--cluster", "none", "--require", 0.12, "--json")
    assert command("certify", sample, *gate).status == 0
    outcome = command("certify", sample, *gate, "--by", "Site")
    north, south = outcome.json["groups"]
    assert outcome.status == 1
    assert [(g["group"], g["passed"]) for g in (north, south)] == [
        ("north", True),
        ("south", False),
    ]
    for group, errors in ((north, 10), (south, 90)):
        expected = error_bound(errors, 1000, 0.05, delta=0.005)
        assert group["bounds"][0]["upper"] == pytest.approx(expected)
    assert outcome.json["bounds"][0]["upper"] == south["bounds"][0]["upper"]
    assert outcome.json["bounds"][0]["lower"] == north["bounds"][0]["lower"]
    assert outcome.json["max_radius"] == south["max_radius"]


def test_rows_without_a_group_are_kept(command, save):
    file = save("label,prediction,site\n1,1,10\n1,0,\n0,0,9\n")
    groups = command("certify", file, "--by", "site", "--json").json["groups"]
    assert [group["group"] for group in groups] == ["9", "10", "(empty)"]


def test_a_group_without_an_auc_is_named(command, save):
    file = save("label,score,site\n1,0.9,a\n0,0.2,a\n1,0.5,b\n")
    assert command("certify", file, "--metric", "auc", "--by", "site").refuses("'b'", "undefined")


@pytest.mark.parametrize(
    "arguments",
    [
        ("--require", "nan"),
        ("--require", 15, *STATED),
        ("--radius", "nan"),
        ("--radius", 1.5),
        ("--confidence", 95),
        ("--confidence", 0.05),
        ("--metric", "loss"),
        ("--metric", "jsd"),
        ("--bounds", 0, 1),
        ("--by", "country"),
        ("--prediction", "label"),
        ("--no-such-option",),
    ],
)
def test_bad_options_exit_with_2(command, sample, arguments):
    outcome = command("certify", sample, "--json", *arguments)
    assert (outcome.status, outcome.out) == (2, "")
    assert outcome.err


def test_the_threshold_of_a_score_is_stated(command, save):
    result = command("certify", save("label,score\n1,0.7\n0,0.6\n"), "--json").json
    assert result["estimate"] == 0.5
    assert any("above 0.5" in note for note in result["notes"])


def test_losses_under_label_shift_match_the_library(command, save):
    losses, labels = [0.5, -1.0, 2.0, 0.25] * 50, ["a", "a", "b", "b"] * 50
    file = save(pl.DataFrame({"cost": losses, "kind": labels}).write_csv())
    options = ("--loss", "cost", "--label", "kind", "--bounds", -1, 3, "--shift", "label")
    result = command("certify", file, "--metric", "loss", *options, "--json").json
    expected = shiftcert.certify_losses(losses, (-1, 3), labels=labels, shift="label")
    assert result.pop("columns") == {"label": ["kind"], "loss": ["cost"]}
    assert result == expected.to_dict()


def test_the_report_stands_alone(command, sample):
    outcome = command(
        "certify", sample, "--require", 0.5, *STATED, "--json", "--report", "out.html"
    )
    page = Path("out.html").read_text(encoding="utf-8")
    assert outcome.json["passed"]
    assert hashlib.sha256(Path(sample).read_bytes()).hexdigest() in page
    for part in (f"shiftcert {shiftcert.__version__}", "PASS", "Assumptions", "--require 0.5"):
        assert part in page
    assert re.findall(r'(?:src|href)="(.{5})', page) == ["data:"]


def test_the_report_never_replaces_data(command, sample):
    content = Path(sample).read_bytes()
    Path("link.html").symlink_to(sample)
    Path("other.csv").touch()
    for name in (sample, f"./{sample}", "link.html"):
        assert command("certify", sample, "--report", name).refuses("overwrite the input")
    assert command("certify", sample, "--report", "other.csv").refuses(".html")
    assert command("certify", sample, "--report", "nowhere/out.html").refuses("no folder")
    assert Path(sample).read_bytes() == content


def test_real_predictions_agree_in_every_form(command, mirror):
    paths = sorted((mirror / "predictions").glob("*.npz"))
    assert paths
    for path in paths:
        with np.load(path) as saved:
            labels = saved["labels"]
            (key,) = set(saved) - {"labels"}
            outputs = saved[key]
        metric, columns = "error", {"prediction": outputs}
        if key != "predictions":
            metric = "auc" if outputs.shape[1] == 2 else "jsd"
            columns = {f"{key[:-1]}_{k}": each for k, each in enumerate(outputs.T.astype(float))}
        table = pl.DataFrame({"label": labels, **columns})
        table.write_csv("data.csv")
        table.write_parquet("data.parquet")
        keyword = "probabilities" if key == "probs" else key
        expected = shiftcert.certify(labels, **{keyword: outputs}, metric=metric).to_dict()
        for file in (path, "data.csv", "data.parquet"):
            result = command("certify", file, "--metric", metric, "--json").json
            assert result["estimate"] == pytest.approx(expected["estimate"], rel=1e-12), path.name
            assert result["bounds"] == [pytest.approx(row) for row in expected["bounds"]], path.name

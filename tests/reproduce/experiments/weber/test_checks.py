import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import yaml

from reproduce.experiments.weber import (
    check_shifts,
    check_translations,
    sample_label_shifts,
    sweep_mixtures,
)
from reproduce.files import read_json, read_table, write_json, write_table
from reproduce.job import JobError
from shiftcert import certify

SNAKEFILE = Path(__file__).parents[4] / "Snakefile"


def write_predictions(path, margin=2.0):
    rng = np.random.default_rng(0)
    labels = rng.integers(2, size=400)
    logits = margin * np.eye(2)[labels] + rng.standard_normal((400, 2))
    np.savez(path, labels=labels, logits=logits, classes=["no", "yes"])
    return labels, logits


def move_point(shifts, kind, **values):
    table = {name: column.copy() for name, column in read_table(shifts).items()}
    row = np.flatnonzero(table["kind"] == kind)[0]
    for name, value in values.items():
        table[name][row] = value
    write_table(shifts, table)


@pytest.fixture
def job(tmp_path):
    write_predictions(tmp_path / "model.npz")
    paths = {"predictions": tmp_path / "model.npz", "shifts": tmp_path / "shifts.parquet"}
    sample_label_shifts.main(**paths, draws=900, seed=0)
    return paths | {"confidence": 0.99, "check": tmp_path / "check.json"}


def test_honest_draws_pass_and_unseen_classes_are_outside_the_label_scope(job):
    check_shifts.main(**job)
    counts = {(r["metric"], r["certificate"]): r["shifts"] for r in read_json(job["check"])}
    assert counts == {
        (metric, name): 600 if name == "label" else 900
        for metric in ("error", "jsd")
        for name in ("gramian", "sharp", "label")
    }


@pytest.mark.parametrize(
    ("kind", "values", "certificate"),
    [
        ("unseen", {"radius": 0.05, "error": 0.9}, "gramian"),
        ("subsampled", {"radius": 0.0, "jsd": 0.0}, "gramian"),
        ("removed", {"radius": 0.6, "error": 0.5}, "label"),
        ("subsampled", {"error": np.nan}, "gramian"),
    ],
)
def test_a_draw_outside_its_certificate_fails(job, kind, values, certificate):
    move_point(job["shifts"], kind, **values)
    with pytest.raises(JobError, match=rf"1 of \d+ shifts lie outside the {certificate}"):
        check_shifts.main(**job)
    assert not job["check"].exists()


def test_the_check_is_exact_between_its_grid_points(tmp_path):
    labels, logits = write_predictions(tmp_path / "model.npz")
    certificate = certify(labels, logits=logits)
    radii = np.full(4, 0.0234)
    lower, upper = certificate.lower(0.0234), certificate.upper(0.0234)
    values = np.array([lower - 1e-7, lower, upper, upper + 1e-7])
    assert check_shifts.outside(certificate, radii, values).tolist() == [0, 3]


@pytest.mark.parametrize(("metric", "value"), [("error", 0.9), ("jsd", 0.9), ("auc", 0.1)])
def test_a_mixture_outside_its_certificate_fails(job, tmp_path, metric, value):
    flipped = tmp_path / "flipped.npz"
    write_predictions(flipped, margin=-2)
    sweep_mixtures.main(predictions=job["predictions"], flipped=flipped, shifts=job["shifts"])
    check_shifts.main(**job)
    move_point(job["shifts"], "mixture", **{metric: value})
    with pytest.raises(JobError, match=rf"mixture, radius 0.000000\) has {metric} {value}"):
        check_shifts.main(**job)


@pytest.mark.parametrize("bound", ["gramian", "sharp", "cranko", "sinha"])
def test_a_bound_below_the_worst_translation_fails(tmp_path, bound):
    network = {"depth": 2, "width": 4, "translations": [0, 1], "worst_translation": [0.1, 0.3]}
    network |= {name: [0.2, 0.35] for name in ("gramian", "sharp", "cranko", "sinha")}
    paths = {"bounds": tmp_path / "bounds.json", "check": tmp_path / "check.json"}
    write_json(paths["bounds"], {"confidence": 0.99, "networks": [network]})
    check_translations.main(**paths)
    assert [r["least_margin"] for r in read_json(paths["check"])] == pytest.approx([0.05] * 4)

    write_json(paths["bounds"], {"confidence": 0.99, "networks": [network | {bound: [0.2, 0.29]}]})
    with pytest.raises(JobError, match=rf"the {bound} bound 0.29.* under a translation of 1\."):
        check_translations.main(**paths)


def test_a_violation_stops_the_workflow_before_the_figure(tmp_path):
    write_predictions(tmp_path / "own.npz")
    model = {"title": "Mine", "data_title": "Data", "predictions": "own.npz", "figures": ["fig03"]}
    config = {
        "scale": "demo",
        "sources_file": str(SNAKEFILE.parent / "data/sources.yaml"),
        "skip": ["mnist", "digits"],
        "models": {"own": model},
        "experiments": {"label_shifts": 300},
    }
    (tmp_path / "own.yaml").write_text(yaml.safe_dump(config))

    def snakemake(target):
        command = [sys.executable, "-m", "snakemake", target, "--snakefile", SNAKEFILE]
        options = ["--cores", "1", "--keep-going", "--configfile", "own.yaml"]
        return subprocess.run(command + options, cwd=tmp_path, capture_output=True, text=True)

    shifts = "data/demo/results/label_shifts/own.parquet"
    sampled = snakemake(shifts)
    assert sampled.returncode == 0, sampled.stderr
    move_point(tmp_path / shifts, "unseen", radius=0.05, error=0.9)
    run = snakemake("fig03")
    assert run.returncode == 1
    assert "1 of 300 shifts lie outside" in run.stderr
    assert not list(tmp_path.glob("figures/demo/fig03*"))

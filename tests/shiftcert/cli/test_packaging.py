"""Install as a user does. This needs a package index, or uv's cache."""

import gzip
import json
import os
import shlex
import subprocess
import sys
import zipfile
from pathlib import Path

import polars as pl
import pytest

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[3]
UV = (sys.executable, "-m", "uv", "--quiet")


def call(*command, folder, **keywords):
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    return subprocess.run(
        command, cwd=folder, env=environment, capture_output=True, text=True, **keywords
    )


def succeed(*command, folder, **keywords):
    finished = call(*command, folder=folder, **keywords)
    assert finished.returncode == 0, finished.stderr
    return finished.stdout


def install(requirement, folder, *options):
    """Into a new environment; returns the folder of its programs."""
    succeed(*UV, "venv", "--python", sys.executable, "venv", folder=folder)
    programs = folder / "venv" / "bin"
    succeed(
        *UV, "pip", "install", "--python", programs / "python", *options, requirement, folder=folder
    )
    return programs


def check_example(programs, folder, *options):
    example = succeed(programs / "shiftcert", "example", folder=folder)
    arguments = ("certify", "-", "--json", *options)
    result = json.loads(succeed(programs / "shiftcert", *arguments, folder=folder, input=example))
    assert result["n"] == example.count("\n") - 1
    assert result["estimate"] < result["bounds"][0]["upper"] < 0.1

    for name in ("source", "target", "sampled"):
        table = succeed(programs / "shiftcert", "example", name, folder=folder)
        (folder / f"{name}.csv").write_text(table, encoding="utf-8")
    versus = "versus source.csv --metric brier --score old_score --candidate-column score"
    monitor = "monitor source.csv target.csv --window date --period month"
    paired, watched = (
        json.loads(
            succeed(programs / "shiftcert", *line.split(), "--json", *options, folder=folder)
        )
        for line in (versus, monitor)
    )
    assert paired["estimate"] < 0 < paired["max_radius"]
    assert len(watched["windows"]) == 8  # May to December


def test_the_wheel(tmp_path):
    succeed(*UV, "build", "--wheel", "--out-dir", tmp_path, ROOT, folder=tmp_path)
    (wheel,) = tmp_path.glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        folders = {name.partition("/")[0] for name in archive.namelist()}
    assert {name for name in folders if not name.endswith(".dist-info")} == {"shiftcert"}

    programs = install(wheel, tmp_path)
    listing = succeed(*UV, "pip", "freeze", "--python", programs / "python", folder=tmp_path)
    installed = {line.partition("==")[0] for line in listing.splitlines()}
    assert "numpy" in installed
    assert not installed & {"torch", "snakemake", "pandas"}
    check_example(programs, tmp_path, "--report", "report.html")
    assert "<img" in (tmp_path / "report.html").read_text(encoding="utf-8")

    audit = shlex.split("audit-gp - --x x --y y --kernel se --at 3 --threshold 1")
    refused = call(programs / "shiftcert", *audit, folder=tmp_path, input="x,y\n1,2\n2,3\n")
    assert refused.returncode == 2
    assert "[gp]" in refused.stderr


@pytest.mark.skipif(not (ROOT / ".git").exists(), reason="needs a git checkout")
def test_a_git_url(tmp_path):
    check_example(install(f"git+{ROOT.as_uri()}", tmp_path), tmp_path)


def test_the_lowest_versions_that_are_declared(tmp_path):
    programs = install(ROOT, tmp_path, "--resolution", "lowest-direct")
    check_example(programs, tmp_path, "--report", "report.html")
    assert "--require" in succeed(programs / "shiftcert", "certify", "--help", folder=tmp_path)

    labels = {"label": [0, 1, 1, 0], "prediction": [0, 1, 0, 0]}
    pl.DataFrame(labels).write_parquet(tmp_path / "data.parquet")
    (tmp_path / "data.csv.gz").write_bytes(
        gzip.compress(pl.DataFrame(labels).write_csv().encode("utf-16"))
    )
    for file in ("data.parquet", "data.csv.gz"):
        result = succeed(programs / "shiftcert", "certify", file, "--json", folder=tmp_path)
        assert json.loads(result)["estimate"] == 0.25

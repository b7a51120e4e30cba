"""What the workflow plans and refuses, before any work."""

import os
import re
import shutil
import socket
import sys
from pathlib import Path

import pytest

from reproduce.planning.settings import ROOT

pytestmark = pytest.mark.slow

PAPER = ("scale=paper",)


@pytest.fixture
def unreachable(fresh, monkeypatch):
    """A checkout whose every source is a port that we hold, and on which nothing listens."""
    monkeypatch.setenv("HF_HOME", str(fresh.root / "hub"))
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"http://127.0.0.1:{closed.getsockname()[1]}"
        table = (ROOT / "data/sources.yaml").read_text()
        (fresh.root / "data/sources.yaml").write_text(re.sub(r"https?://[^/\s]+", address, table))
        monkeypatch.setenv("HF_ENDPOINT", address)
        yield fresh


def test_a_dry_run_at_paper_scale_plans_every_panel(unreachable):
    jobs = unreachable.jobs("-n", scale=PAPER)
    certified = {job for job in jobs if job.startswith("certify_model:")}
    # Four main models, eight more architectures, two binary models and coloured MNIST.
    assert len(certified) == 15
    assert jobs >= {f"plot_fig{number:02}" for number in range(1, 14)}


def test_one_message_lists_all_that_is_lacking_even_before_conda(unreachable, monkeypatch):
    (unreachable.root / "conda").write_text("#!/bin/sh\necho conda was called >&2; exit 1\n")
    (unreachable.root / "conda").chmod(0o755)
    monkeypatch.setenv("PATH", str(unreachable.root), prepend=os.pathsep)
    output = unreachable.run("--use-conda", scale=PAPER, config=["device=cuda"], succeeds=False)
    for expected in ("imagenet.validation", "GPU", "cannot be reached", "skip=", "scale=laptop"):
        assert expected in output
    assert "Traceback" not in output
    assert "conda was called" not in output
    assert not (unreachable.root / "data/raw").exists()


def test_a_dry_run_ends_with_the_scale_the_costs_and_what_is_lacking(unreachable):
    (unreachable.root / "figures/demo").mkdir(parents=True)
    end = unreachable.run("-n", scale=PAPER, config=["device=cuda"]).rpartition("Plan: ")[2]
    for expected in (
        "PAPER scale",
        "Not your demo run",
        " GB",
        "scale=rehearsal",
        "imagenet.validation",
    ):
        assert expected in end
    assert "unknown size" not in end
    assert "A GPU for device=cuda: torch" in end
    assert len(end.splitlines()) < 25


def test_a_dry_run_for_a_cluster_asks_no_gpu_of_the_login_node(unreachable):
    output = unreachable.run("-n", "--profile", "workflow/profiles/slurm", scale=PAPER)
    assert "imagenet.validation" in output
    assert "A GPU for" not in output


def test_a_missing_conda_is_named_with_the_way_to_get_it(repository, elsewhere, monkeypatch):
    monkeypatch.setenv("PATH", os.defpath)
    if shutil.which("conda", path=f"{os.defpath}:{Path(sys.executable).parent}"):
        pytest.skip("this Python has conda beside it")
    output = repository.run("-n", "--use-conda", "--directory", elsewhere.root, succeeds=False)
    assert "make conda" in output
    assert "conda info" not in output


def test_only_gpu_jobs_get_the_gpu_partition_and_model(fresh):
    fresh.edit("config.yaml", "models: {}", "models: {digits_cnn: {gpu: true}}")
    places = ["slurm_partition=short", "gpu_partition=cards", "gpu_model=a100"]
    output = fresh.run("-n", "fig01", "--default-resources", *places)
    asked = {
        ("gpu=1" in line, re.search(r"slurm_partition=(\w+)", line)[1], "gpu_model" in line)
        for line in re.findall(r"resources: .*runtime.*", output)
    }
    assert asked == {(True, "cards", True), (False, "short", False)}


def test_only_the_chosen_targets_count(unreachable):
    output = unreachable.run("fig04", scale=PAPER, succeeds=False)
    assert "MNIST" in output
    assert "ImageNet" not in output


def test_skipping_imagenet_drops_its_jobs_and_keeps_the_figures(unreachable):
    jobs = unreachable.jobs("-n", scale=PAPER, config=["skip=imagenet,imagenet_pair"])
    assert not [job for job in jobs if "imagenet" in job]
    assert jobs >= {"plot_fig01", "plot_fig02", "plot_fig09"}


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ("confidance=0.9", "unknown key 'confidance'; did you mean 'confidence'?"),
        ("models={digits_cnn: {shards: 3}}", "models: set this in config.yaml"),
    ],
)
def test_a_bad_setting_stops_the_run_with_a_plain_message(fresh, setting, message):
    output = fresh.run(config=[setting], succeeds=False)
    assert message in output
    assert "Traceback" not in output
    assert "Exception" not in output


def test_a_users_missing_file_stops_only_the_targets_that_need_it(fresh):
    entry = "{a: {title: A, data_title: B, predictions: gone.npz, figures: [fig01]}}"
    fresh.edit("config.yaml", "models: {}", f"models: {entry}")
    output = fresh.run("fig01", succeeds=False)
    assert "gone.npz does not exist" in output
    assert "Exception" not in output
    assert fresh.jobs("data/tiny/results/coverage.json") == {"measure_coverage"}


def test_other_resource_limits_leave_the_gpu_to_one_job(fresh):
    output = fresh.run("data/tiny/results/coverage.json", "--resources", "mem_mb=9000")
    assert re.search(r"Provided resources:.* gpu=\D*1\b", output)

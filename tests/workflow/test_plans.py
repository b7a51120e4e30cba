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


def test_a_dry_run_at_paper_scale_plans_every_panel_and_ends_with_what_is_lacking(unreachable):
    (unreachable.root / "figures/demo").mkdir(parents=True)
    output = unreachable.run("-n", scale=PAPER, config=["device=cuda"])
    jobs = unreachable.jobs_in(output)
    # Four main models, eight more architectures, two binary models and coloured MNIST.
    assert len({job for job in jobs if job.startswith("certify_model:")}) == 15
    assert jobs >= {f"plot_fig{number:02}" for number in range(1, 14)}
    end = output.rpartition("Plan: ")[2]
    for expected in ("PAPER scale", "Not your demo", " GB", "scale=rehearsal", "imagenet.train"):
        assert expected in end
    assert "unknown size" not in end
    assert "A GPU for device=cuda: torch" in end
    assert len(end.splitlines()) < 25


def test_one_message_lists_all_that_is_lacking_even_before_conda(unreachable, monkeypatch):
    (unreachable.root / "conda").write_text("#!/bin/sh\necho conda was called >&2; exit 1\n")
    (unreachable.root / "conda").chmod(0o755)
    monkeypatch.setenv("PATH", str(unreachable.root), prepend=os.pathsep)
    output = unreachable.run("--use-conda", scale=PAPER, config=["device=cuda"], succeeds=False)
    for expected in ("imagenet.validation", "GPU", "skip=", "scale=laptop"):
        assert expected in output
    assert "Traceback" not in output
    assert "conda was called" not in output
    assert not (unreachable.root / "data/raw").exists()


def test_a_failed_download_stops_the_run_first_and_ends_with_the_remedy(unreachable):
    targets = ["data/paper/datasets/snli/test.parquet", "data/paper/results/coverage.json"]
    output = unreachable.run(*targets, cores=["--cores=1"], scale=PAPER, succeeds=False)
    assert unreachable.jobs_in(output) == {"fetch_source:snli"}
    assert "data/raw/downloads/snli/snli_1.0.zip" in "\n".join(output.splitlines()[-10:])
    assert "ImageNet" not in output  # Only the chosen targets count.


def test_a_plan_for_a_cluster_places_gpu_jobs_and_lacks_nothing_without_imagenet(unreachable):
    places = ["slurm_partition=short", "gpu_partition=cards", "gpu_model=3090"]
    output = unreachable.run(
        *("-n", "--profile", "workflow/profiles/slurm", "--default-resources", *places),
        scale=PAPER,
        config=["skip=imagenet,imagenet_pair"],
        cores=(),
    )
    asked = {
        ("gpu=1" in line, re.search(r"slurm_partition=(\w+)", line)[1], "gpu_model=3090" in line)
        for line in re.findall(r"resources: .*runtime.*", output)
    }
    assert asked == {(True, "cards", True), (False, "short", False)}
    assert max(map(int, re.findall(r"^ +threads: (\d+)", output, re.M))) > 2
    jobs = unreachable.jobs_in(output)
    assert not [job for job in jobs if "imagenet" in job]
    assert jobs >= {"plot_fig01", "plot_fig02", "plot_fig09"}
    assert "lacks nothing" in output


def test_a_gpu_model_that_the_executor_would_refuse_is_named_in_the_plan(unreachable):
    cluster = ["--profile", "workflow/profiles/slurm", "--default-resources", "gpu_model=a100-80gb"]
    end = unreachable.run("-n", "fig07", *cluster, scale=PAPER).rpartition("Plan: ")[2]
    assert "a100-80gb" in end
    assert "gpu_partition" in end


def test_a_missing_conda_is_named_with_the_way_to_get_it(repository, elsewhere, monkeypatch):
    monkeypatch.setenv("PATH", os.defpath)
    if shutil.which("conda", path=f"{os.defpath}:{Path(sys.executable).parent}"):
        pytest.skip("this Python has conda beside it")
    output = repository.run("-n", "--use-conda", "--directory", elsewhere.root, succeeds=False)
    assert "make conda" in output
    assert "conda info" not in output


def test_a_bad_setting_stops_the_run_with_a_plain_message(fresh):
    output = fresh.run(config=["models={digits_cnn: {shards: 3}}"], succeeds=False)
    assert "models: set this in config.yaml" in output
    assert "Traceback" not in output
    assert "Exception" not in output


def test_a_users_missing_file_stops_only_the_targets_that_need_it(fresh):
    entry = "{a: {title: A, data_title: B, predictions: gone.npz, figures: [fig01]}}"
    fresh.edit("config.yaml", "models: {}", f"models: {entry}")
    output = fresh.run("fig01", succeeds=False)
    assert "gone.npz does not exist" in output
    assert "Exception" not in output
    output = fresh.run("data/tiny/results/coverage.json", "--resources", "mem_mb=9000")
    assert fresh.jobs_in(output) == {"measure_coverage"}
    # Another limit on resources leaves that on the GPU in place.
    assert re.search(r"Provided resources:.* gpu=\D*[1-9]", output)

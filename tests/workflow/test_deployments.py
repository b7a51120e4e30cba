"""The demo, built in other ways, against the result tables that `make demo` left."""

import os
import re

import pytest
import torch

pytestmark = pytest.mark.slow

DEMO = ["scale=demo"]
ON_SLURM = [
    *("--profile", "workflow/profiles/slurm", "--verbose"),
    *("--slurm-init-seconds-before-status-checks", "2"),
    *("--default-resources", "slurm_partition=short", "gpu_partition=cards", "gpu_model=3090"),
]


@pytest.fixture
def cluster(repository):
    return [repository.root / "tests/workflow/one-node-slurm.sh"]


def submissions(output):
    """The partition and the GPUs that each call of sbatch asked for."""
    calls = re.findall(r"sbatch --parsable.*", output)
    return {
        (re.search(r" -p (\w+)", call)[1], *re.findall(r"--gpus=(\S+)", call)) for call in calls
    }


@pytest.mark.conda
def test_the_demo_in_the_pinned_conda_environments(fresh, repository):
    prefix = os.environ.get("SNAKEMAKE_CONDA_PREFIX", repository.root / ".snakemake/conda")
    conda = ["--use-conda", "--conda-prefix", prefix]
    assert "Activating conda environment" in fresh.run(*conda, scale=DEMO)
    assert fresh.results("demo") == repository.results("demo")
    assert fresh.jobs("-n", scale=DEMO) == set()


@pytest.mark.demo
def test_the_demo_in_another_directory(repository, elsewhere):
    repository.run("--directory", elsewhere.root, scale=DEMO)
    assert elsewhere.results("demo") == repository.results("demo")


@pytest.mark.slurm
def test_the_demo_on_slurm(fresh, repository, cluster):
    assert submissions(fresh.run(*ON_SLURM, scale=DEMO, wrapper=cluster)) == {("short",)}
    assert fresh.results("demo") == repository.results("demo")


@pytest.mark.slurm
@pytest.mark.skipif(torch.cuda.is_available(), reason="the cluster's GPU is a dummy device")
def test_only_a_gpu_job_goes_to_the_gpu_partition(fresh, cluster):
    fresh.edit("config.yaml", "models: {}", "models: {digits_cnn: {gpu: true}}")
    target = "data/tiny/models/digits_cnn/current/weights.safetensors"
    output = fresh.run(target, *ON_SLURM, "--retries", "0", wrapper=cluster, succeeds=False)
    assert submissions(output) == {("short",), ("cards", "3090:1")}
    log = fresh.root / "data/tiny/logs/train_model/digits_cnn.log"
    assert "torch finds none" in log.read_text()


@pytest.mark.slurm
def test_a_slurm_that_would_lose_a_job_is_refused(fresh, cluster, monkeypatch):
    monkeypatch.setenv("MIN_JOB_AGE", "60")
    output = fresh.run("fig04", *ON_SLURM, wrapper=cluster, succeeds=False)
    assert "MinJobAge is 60 s" in " ".join(output.split())
    assert not submissions(output)

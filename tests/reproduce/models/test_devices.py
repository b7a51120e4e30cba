"""What a job asks of CUDA, on a machine that only pretends to have it."""

import os
import subprocess
import sys

import pytest
import torch

from reproduce.job import JobError
from reproduce.models.devices import Device, choose_device, claim_gpu


@pytest.fixture
def cards(monkeypatch, tmp_path):
    """Pretend to have two cards. The list gains each card that a job selects."""
    selected = []
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(os, "environ", os.environ.copy())
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 2)
    monkeypatch.setattr(torch.cuda, "set_device", selected.append)
    monkeypatch.setattr(torch, "set_num_threads", lambda _: None)
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: False)
    yield selected
    torch.use_deterministic_algorithms(False)
    torch.backends.cudnn.benchmark = False


def test_a_job_uses_a_gpu_only_if_granted_one_and_never_falls_back(cards, monkeypatch):
    assert choose_device("auto", 1, 4) == Device("cuda", mixed_precision=True, loaders=3)
    assert choose_device("cuda", 0, 4) == choose_device("cpu", 1, 4) == Device("cpu")
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: True)
    assert choose_device("auto", 1, 4).name == "mps"
    with pytest.raises(JobError, match="needs a GPU"):
        choose_device("cuda", 1, 4)


@pytest.mark.parametrize("deterministic", [True, False])
def test_one_setting_trades_determinism_for_speed(cards, deterministic):
    device = choose_device("auto", 1, 1, deterministic)
    assert torch.are_deterministic_algorithms_enabled() == deterministic
    assert torch.backends.cudnn.benchmark != deterministic
    cuda = torch.backends.cuda
    fused = cuda.flash_sdp_enabled, cuda.mem_efficient_sdp_enabled, cuda.cudnn_sdp_enabled
    with device.training_attention():
        assert [enabled() for enabled in fused] == [not deterministic] * 3


def test_each_job_takes_a_card_of_its_own(cards):
    for _ in range(2):
        choose_device("cuda", 1, 1)
    assert cards == [0, 1]


def test_jobs_that_each_see_only_their_own_card_do_not_wait_for_each_other(cards, monkeypatch):
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 1)
    assert [choose_device("cuda", 1, 1).name for _ in range(2)] == ["cuda", "cuda"]
    assert cards == []


@pytest.mark.slow
def test_a_killed_job_frees_its_card(cards):
    hold = "from reproduce.models.devices import claim_gpu; claim_gpu(2); input()"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-u", "-c", hold], **pipes) as other:
        assert other.stdout.readline()
        assert claim_gpu(2) == 1
        other.kill()
    assert claim_gpu(2) == 0

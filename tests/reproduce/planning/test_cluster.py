"""Against a stand-in for `scontrol`; `make test-slurm` meets a real one."""

import os
from types import SimpleNamespace

import pytest

from reproduce.planning.cluster import choose_status_command


@pytest.mark.parametrize(
    ("storage", "min_job_age", "first_pause", "command", "lacks"),
    [
        ("slurmdbd", 300, 40, "sacct", False),
        ("slurmdbd", 2, 40, "sacct", False),
        ("none", 300, 40, "squeue", False),
        ("none", 60, 2, "squeue", True),
        ("none", 300, 120, "squeue", True),
    ],
)
def test_jobs_are_watched_by_a_command_that_remembers_them(
    tmp_path, monkeypatch, storage, min_job_age, first_pause, command, lacks
):
    shown = f"AccountingStorageType = accounting_storage/{storage}\nMinJobAge = {min_job_age} sec"
    (tmp_path / "scontrol").write_text(f"#!/bin/sh\necho '{shown}'\n")
    (tmp_path / "scontrol").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)
    settings = SimpleNamespace(
        status_command="sacct", init_seconds_before_status_checks=first_pause
    )
    assert bool(choose_status_command(settings)) == lacks
    assert settings.status_command == command

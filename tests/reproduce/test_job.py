import json
import subprocess
import sys

import pytest

JOB = """
from pathlib import Path
from reproduce.job import JobError, run

def main(*, out_files: list[Path], options: dict, limit: int | None = None):
    print(out_files[1].name, options["a"], limit)
    if limit == 0:
        raise JobError("the limit is too low")
    if limit == 1:
        raise KeyError("bug")

run(main)
"""


@pytest.fixture
def job(tmp_path):
    def call(limit, **settings):
        log = tmp_path / "job.log"
        offered = {"out_files": ["a", "b c"], "limit": limit, "unused": "check.json"}
        words = [log, json.dumps({"options": {"a": [1]}} | settings), json.dumps(offered)]
        done = subprocess.run([sys.executable, "-c", JOB, *words], capture_output=True, text=True)
        return done, log.read_text()

    return call


def test_arguments_are_typed_and_output_goes_to_the_log(job):
    done, log = job([])
    assert (done.returncode, done.stdout, done.stderr, log) == (0, "", "", "b c [1] None\n")


def test_a_setting_that_main_does_not_take_is_not_dropped(job):
    done, _ = job([], sede=1)
    assert done.returncode == 1
    assert "'sede'" in done.stderr


def test_an_error_that_the_user_can_mend_is_one_line(job):
    done, log = job("0")
    assert (done.returncode, done.stderr) == (1, "Error: the limit is too low\n")
    assert "Traceback" not in log


def test_a_bug_leaves_its_traceback_in_the_log_only(job):
    done, log = job("1")
    assert done.returncode == 1
    assert "Traceback" in log
    assert done.stderr.startswith("Error: KeyError: 'bug' (traceback in")

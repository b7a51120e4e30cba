import subprocess
import sys

import pytest

from reproduce.files import atomic, read_json, write_json


def test_a_failed_write_keeps_the_old_file_and_leaves_nothing_else(tmp_path):
    path = tmp_path / "result.json"
    write_json(path, [1])

    def fail_midway():
        with atomic(path) as temporary:
            temporary.write_text("[2")
            raise OSError("disk full")

    with pytest.raises(OSError, match="disk full"):
        fail_midway()
    assert read_json(path) == [1]
    assert list(tmp_path.iterdir()) == [path]


WRITER = """
import sys
from pathlib import Path
from reproduce.files import atomic

with atomic(Path(sys.argv[1])) as temporary:
    temporary.write_text("[2]")
    print(flush=True)
    sys.stdin.read()
"""


@pytest.fixture
def writer(tmp_path):
    """Another process, which is in the middle of writing result.json until its input ends."""
    command = [sys.executable, "-c", WRITER, tmp_path / "result.json"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        yield process


def test_what_a_killed_writer_left_is_removed_by_the_next(tmp_path, writer):
    writer.kill()
    writer.wait()
    assert list(tmp_path.iterdir())
    write_json(tmp_path / "result.json", [3])
    assert list(tmp_path.iterdir()) == [tmp_path / "result.json"]


def test_two_live_writers_both_finish_and_the_last_wins(tmp_path, writer):
    write_json(tmp_path / "result.json", [3])
    writer.communicate()
    assert writer.returncode == 0
    assert read_json(tmp_path / "result.json") == [2]


def test_the_file_of_a_writer_on_another_machine_is_left(tmp_path, writer, monkeypatch):
    writer.kill()
    writer.wait()
    (theirs,) = tmp_path.iterdir()
    monkeypatch.setattr("socket.gethostname", lambda: "another-node")
    write_json(tmp_path / "result.json", [3])
    assert theirs.exists()


def test_a_folder_replaces_an_older_one(tmp_path):
    for name in ("old", "new"):
        with atomic(tmp_path / "raw") as temporary:
            temporary.mkdir()
            (temporary / name).touch()
    assert [path.name for path in tmp_path.rglob("*")] == ["raw", "new"]

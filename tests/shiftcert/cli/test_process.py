"""What only a whole process shows: its exit status, its streams and what it imports."""

import gzip
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

TABLE = "label,prediction\nchât,chât\nchien,chât\n"
REPORT_IMPORTS = """
import sys
from shiftcert.cli import run
run(sys.argv[1:])
print(*sorted({name.partition(".")[0] for name in sys.modules}), file=sys.stderr)
"""


def spawn(*arguments, **keywords):
    keywords.setdefault("stdout", subprocess.PIPE)
    return subprocess.run([sys.executable, *arguments], stderr=subprocess.PIPE, **keywords)


def test_compressed_standard_input_and_a_failed_gate():
    arguments = ("-m", "shiftcert", "certify", "-", "--radius", "0", "--require", "0.1", "--json")
    finished = spawn(*arguments, input=gzip.compress(TABLE.encode()))
    assert (finished.returncode, finished.stderr) == (1, b"")
    assert json.loads(finished.stdout)["estimate"] == 0.5


def test_an_ascii_terminal():
    arguments = ("-m", "shiftcert", "certify", "-", "--by", "label")
    finished = spawn(
        *arguments, input=TABLE.encode(), env=os.environ | {"PYTHONIOENCODING": "ascii"}
    )
    assert finished.returncode == 0
    assert rb"ch\xe2t" in finished.stdout


@pytest.mark.parametrize(
    ("sink", "unbuffered"), [("closed pipe", ""), ("/dev/full", ""), ("/dev/full", "1")]
)
def test_output_that_cannot_be_delivered_is_no_answer(sink, unbuffered):
    if sink == "closed pipe":
        reader, writer = os.pipe()
        os.close(reader)
    elif Path(sink).exists():
        writer = os.open(sink, os.O_WRONLY)
    else:
        pytest.skip("this system has no device that is always full")
    environment = os.environ | {"PYTHONUNBUFFERED": unbuffered}
    arguments = ("-m", "shiftcert", "certify", "-")
    finished = spawn(*arguments, input=TABLE.encode(), stdout=writer, env=environment)
    os.close(writer)
    assert finished.returncode == 3
    assert finished.stderr.count(b"\n") == 1


@pytest.mark.parametrize("crash", [ZeroDivisionError, MemoryError, EOFError, SystemExit(1)])
def test_a_crash_is_not_an_answer(command, save, monkeypatch, crash):
    def assess(*_, **__):
        raise crash

    monkeypatch.setattr("shiftcert.api.question.Question.checks", assess)
    outcome = command("certify", save(TABLE), "--radius", 0, "--require", 0.5, "--json")
    assert (outcome.status, outcome.out) == (3, "")
    assert "Traceback" not in outcome.err


def test_missing_files(command):
    assert command("certify", "absent.csv").refuses("absent.csv", "No such file")
    assert command("certify", ".").refuses("directory")


def test_heavy_libraries_load_only_when_needed(tmp_path):
    def imports(*arguments):
        return set(spawn("-c", REPORT_IMPORTS, *arguments).stderr.decode().split())

    Path(tmp_path, "data.csv").write_text(TABLE, encoding="utf-8")
    for_help, for_csv = imports("--help"), imports("certify", tmp_path / "data.csv")
    assert "click" in for_help
    assert not for_help & {"scipy", "matplotlib"}
    assert "polars" in for_csv
    assert not for_csv & {"matplotlib", "pandas", "torch", "jinja2"}

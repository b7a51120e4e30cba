import doctest
import importlib
import re
import shlex
from pathlib import Path

import pytest

from shiftcert import gp
from shiftcert.cli import run

pytestmark = pytest.mark.slow

MANUAL = Path(__file__).parents[3] / "docs" / "gaussian-processes.md"


@pytest.mark.parametrize("module", ["gp.certificate", "gp.search.auditing"])
def test_the_docstrings_examples_run(module):
    result = doctest.testmod(importlib.import_module(f"shiftcert.{module}"))
    assert result.attempted > 0 == result.failed


def test_the_examples_run_and_show_what_the_text_says(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    flags, text = doctest.NORMALIZE_WHITESPACE, MANUAL.read_text("utf-8")
    result = doctest.testfile(str(MANUAL), False, optionflags=flags, encoding="utf-8")
    assert result.attempted > 0 == result.failed, capsys.readouterr().out
    commands = re.findall(r"^\$ shiftcert (.*)\n(.*)", text, re.MULTILINE)
    assert len(commands) == 2
    for command, last_line in commands:
        assert run(shlex.split(command)) == 1
        assert last_line in " ".join(capsys.readouterr().out.split())
    assert {path.name for path in tmp_path.iterdir()} >= {"certificate.png", "audit.png", "gp.html"}
    assert f"survives a factor of {gp.DEFAULT_FACTOR:g}, or" in text

import doctest
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

import shiftcert
from shiftcert.certificates import certification

DOCS = Path(__file__).parents[2] / "docs"


def modules_after(code):
    script = f"import sys, shiftcert; {code}; print(*sys.modules)"
    output = subprocess.run([sys.executable, "-c", script], capture_output=True, check=True)
    return set(output.stdout.decode().split())


def test_importing_loads_nothing_heavy():
    assert "numpy" not in modules_after("shiftcert.InputError")
    loaded = modules_after("shiftcert.certify([0, 1], scores=[0.2, 0.6]).max_radius(0.99)")
    assert not loaded & {"torch", "pandas", "matplotlib", "scipy.stats", "scipy.optimize"}


def test_every_public_name_resolves():
    assert all(hasattr(shiftcert, name) for name in shiftcert.__all__)
    assert not hasattr(shiftcert, "certfy")
    assert shiftcert.__version__ == version("shiftcert")


def test_the_examples_in_the_manual_and_the_docstring_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    manual = doctest.testfile(str(DOCS / "python.md"), module_relative=False, encoding="utf-8")
    for result in (manual, doctest.testmod(certification)):
        assert result.attempted > 0
        assert result.failed == 0

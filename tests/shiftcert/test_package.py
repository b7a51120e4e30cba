import doctest
import inspect
import subprocess
import sys
from importlib.metadata import version
from operator import attrgetter
from pathlib import Path

import pytest

import shiftcert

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


def test_the_examples_in_the_reference_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    result = doctest.testfile(str(DOCS / "reference.md"), module_relative=False, encoding="utf-8")
    assert result.attempted > 0 == result.failed


GP_FUNCTIONS = ("fit", "condition", "hyperparameter_uncertainty")


@pytest.mark.parametrize(
    "name",
    [
        *(name for name in shiftcert.__all__ if name.islower()),
        *(f"radii.{name}" for name in ("from_class_shares", "from_new_data")),
        *(f"gp.{name}" for name in GP_FUNCTIONS),
    ],
)
def test_each_public_function_has_an_example_that_runs(name):
    if inspect.isfunction(function := attrgetter(name)(shiftcert)):
        [example] = doctest.DocTestFinder().find(function, globs=dict(function.__globals__))
        result = doctest.DocTestRunner().run(example)
        assert result.attempted > 0 == result.failed

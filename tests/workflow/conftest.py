"""Starting Snakemake costs 3 s, and a whole run minutes. So let one run serve several tests."""

import hashlib
import json
import os
import re
import shutil
import signal
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path
from types import SimpleNamespace

import pyarrow.parquet as pq
import pytest

ROOT = Path(__file__).parents[2]
TINY = ("scale=tiny", "scale_file=tiny.yaml")


@dataclass(frozen=True)
class Checkout:
    """A copy of the workflow, which a test may edit and run."""

    root: Path

    @classmethod
    def fresh(cls, root):
        for folder in ("src", "workflow", "envs"):
            shutil.copytree(ROOT / folder, root / folder)
        (root / "data").mkdir()
        for file in ("Snakefile", "config.yaml", "profiles", "data/sources.yaml"):
            shutil.copy(ROOT / file, root / file, follow_symlinks=False)
        shutil.copy(ROOT / "tests/workflow/tiny.yaml", root)
        return cls(root)

    def copy(self, root):
        return Checkout(shutil.copytree(self.root, root, symlinks=True))

    def start(self, *arguments, config=(), scale=TINY, wrapper=(), cores=("--cores=2",)):
        command = [*wrapper, sys.executable, "-m", "snakemake", *cores, *arguments]
        return subprocess.Popen(
            [*command, "--config", *scale, *config],
            cwd=self.root,
            env=os.environ | {"SHIFTCERT_DATA_MIRROR": ""},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            start_new_session=True,
        )

    def run(self, *arguments, succeeds=True, **options):
        with self.start(*arguments, **options) as process:
            output, _ = process.communicate()
        assert (process.returncode == 0) == succeeds, output[-6000:]
        return output

    def jobs(self, *arguments, **options):
        return self.jobs_in(self.run(*arguments, **options))

    @staticmethod
    def jobs_in(output):
        """Each job that has outputs, as "rule" or "rule:wildcard,..."."""
        found = set()
        for rule, fields in re.findall(r"^(?:local)?rule (\w+):\n((?: +.*\n)+)", output, re.M):
            wildcards = re.search(r"wildcards: (.*)", fields)
            values = re.findall(r"=([^,]+)", wildcards[1]) if wildcards else []
            if "output:" in fields:
                found.add(f"{rule}:{','.join(values)}".rstrip(":"))
        return found

    def edit(self, file, old, new):
        text = (self.root / file).read_text()
        assert old in text
        (self.root / file).write_text(text.replace(old, new))

    def append(self, file, line):
        (self.root / file).write_text((self.root / file).read_text() + line + "\n")

    def results(self, scale="tiny"):
        folder = self.root / "data" / scale / "results"
        files = [path for path in folder.rglob("*") if path.is_file()]
        assert files
        return {str(path.relative_to(folder)): _digest(path) for path in files}


def _digest(path):
    """Of a result's values, and not of the versions and the commit that it records."""
    if path.suffix == ".parquet":
        values = pq.read_table(path).to_pydict()
    else:
        values = json.loads(path.read_text(), object_hook=lambda part: part | {"provenance": None})
    return hashlib.sha256(repr(values).encode()).hexdigest()


@pytest.fixture
def elsewhere(tmp_path):
    """A working directory that holds nothing of the workflow."""
    (tmp_path / "else where").mkdir()
    shutil.copy(ROOT / "tests/workflow/tiny.yaml", tmp_path / "else where")
    return Checkout(tmp_path / "else where")


@pytest.fixture
def fresh(tmp_path):
    return Checkout.fresh(tmp_path / "fresh")


# Holds a training after its first epoch, so that a kill is sure to land in the middle.
HOLD_TRAINING = """
import os, time
_save = Checkpoint.save
def _save_and_hold(self, *state):
    _save(self, *state)
    while os.path.exists("hold"):
        time.sleep(1)
Checkpoint.save = _save_and_hold
"""


@pytest.fixture(scope="session")
def resumed_run(tmp_path_factory):
    """The one whole run, which begins with a kill.

    Only test_runs.py may use it, since each of pytest's workers would make its own.
    """
    checkout = Checkout.fresh(tmp_path_factory.mktemp("a folder with spaces"))
    checkout.append("src/reproduce/models/checkpoint.py", HOLD_TRAINING)
    (checkout.root / "hold").touch()
    model = checkout.root / "data/tiny/models/coloured_mnist_mlp"
    target = "data/tiny/predictions/coloured_mnist_mlp.npz"
    with checkout.start(target) as process:
        try:
            while not any(model.glob("*/checkpoint.safetensors")):
                assert process.poll() is None, process.stdout.read()
                time.sleep(0.1)
            rival = checkout.run(target, succeeds=False)
        finally:
            if process.poll() is None:
                os.killpg(process.pid, signal.SIGKILL)
    (checkout.root / "hold").unlink()
    return SimpleNamespace(checkout=checkout, rival=rival, output=checkout.run())


@pytest.fixture(scope="session")
def finished_run(resumed_run):
    """A finished run at tiny scale, which a test may only read."""
    return resumed_run.checkout


@pytest.fixture
def built(finished_run, tmp_path):
    """The test's own copy of a finished run at tiny scale."""
    return finished_run.copy(tmp_path / "built")


@pytest.fixture
def repository():
    return Checkout(ROOT)

import json
import os
import subprocess

import numpy as np
import pytest
from matplotlib.image import imsave
from wandb.proto.wandb_internal_pb2 import Record

from reproduce.files import read_json, write_json

pytestmark = pytest.mark.slow

SETTINGS = {"scale": "demo", "seed": 3, "wandb": "offline", "wandb_project": "test"}


@pytest.fixture
def track(tmp_path, job_command):
    def call(**arguments):
        usual = {"settings": SETTINGS, "name": "run", "receipt": tmp_path / "receipt.json"}
        command = job_command("reproduce.tracking", **usual | arguments)
        private = {f"WANDB_{kind}_DIR": str(tmp_path) for kind in ("CONFIG", "CACHE", "DATA")}
        return subprocess.run(command, env=os.environ | private, capture_output=True)

    return call


def records(path):
    """The records of a .wandb file: a 7-byte header, then LevelDB's log format."""
    data, at, pending = path.read_bytes(), 7, b""
    while at < len(data):
        if (room := -at % 32768) in range(1, 7):
            at += room
            continue
        length, kind = int.from_bytes(data[at + 4 : at + 6], "little"), data[at + 6]
        pending += data[at + 7 : at + 7 + length]
        at += 7 + length
        if kind in (1, 4):
            yield Record.FromString(pending)
            pending = b""


def test_an_offline_run_holds_the_curves_the_certificates_and_the_figures(tmp_path, track):
    history, result, figure = tmp_path / "history.json", tmp_path / "net.json", tmp_path / "fig.png"
    write_json(history, [{"epoch": 1, "loss": 0.75}, {"epoch": 2, "loss": 0.5}])
    sharp = {"label": "S", "lower": [0.08, 0], "upper": [0.12, 0.7]}
    error = {"estimate": 0.1, "bounds": {"sharp": sharp}}
    write_json(result, {"radii": [0, 0.5], "metrics": {"error": error}})
    imsave(figure, np.eye(4))

    track(history=history, certificates=[result], figures=[figure])

    assert read_json(tmp_path / "receipt.json")["logged"]
    (stored,) = tmp_path.glob("wandb/offline-run-*/*.wandb")
    logged = {}
    for record in records(stored):
        if record.HasField("run"):
            assert record.run.run_group == "demo-seed3"
        for item in record.history.item:
            logged.setdefault(item.key or item.nested_key[0], []).append(
                json.loads(item.value_json)
            )
    assert logged["loss"] == [0.75, 0.5]
    assert logged["radius"] == [0, 0.5]
    assert logged["net/error_sharp_upper"] == [0.12, 0.7]
    assert "figures/fig" in logged
    assert list(stored.parent.rglob("*.png"))


def test_a_failure_of_wandb_is_reported_and_fails_nothing(tmp_path, track):
    done = track(settings=SETTINGS | {"wandb_project": "wandb/refuses:this"})
    assert done.returncode == 0
    assert b"wandb did not log run" in done.stderr
    assert not read_json(tmp_path / "receipt.json")["logged"]

import os
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest

import reproduce.job
from reproduce.job import JobError
from reproduce.models import fetch_weights


@pytest.fixture
def fill_mirror(tmp_path, monkeypatch):
    def fill(*names):
        monkeypatch.setenv("SHIFTCERT_DATA_MIRROR", str(tmp_path / "mirror"))
        model = tmp_path / "mirror/weights/owner/model"
        model.mkdir(parents=True)
        for name in names:
            (model / name).write_text(name)

    return fill


def test_takes_the_mirror_first_and_leaves_pickles_and_code(tmp_path, monkeypatch, fill_mirror):
    monkeypatch.delattr(fetch_weights, "download")
    wanted = {"config.json", "model.safetensors", "vocab.txt"}
    fill_mirror(*wanted, "pytorch_model.bin", "modeling.py")
    fetch_weights.main(name="owner/model", folder=tmp_path / "out")
    assert {file.read_text() for file in (tmp_path / "out").iterdir()} == wanted


@pytest.mark.parametrize(
    ("names", "message"),
    [(["config.json", "model.bin"], "no .safetensors"), (["a.safetensors"], "no config.json")],
)
def test_refuses_an_incomplete_model(tmp_path, fill_mirror, names, message):
    fill_mirror(*names)
    with pytest.raises(JobError, match=message):
        fetch_weights.main(name="owner/model", folder=tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_copies_what_the_mirror_lacks_out_of_the_hubs_cache(tmp_path, hub, fill_mirror):
    fill_mirror()
    name = "timm/resnet18.a1_in1k"
    cached = hub(name) / "model.safetensors"
    fetch_weights.main(name=name, folder=tmp_path / "out")
    copy = tmp_path / "out/model.safetensors"
    assert not copy.is_symlink()
    assert copy.read_bytes() == cached.read_bytes()


class NotFound(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_error(404)

    do_HEAD = do_GET


def test_an_unknown_name_is_one_plain_message(tmp_path, job_command):
    with HTTPServer(("127.0.0.1", 0), NotFound) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        settings = {
            "HF_ENDPOINT": f"http://127.0.0.1:{server.server_port}",
            "HF_HOME": str(tmp_path / "cache"),
            "NO_PROXY": "127.0.0.1",
            "no_proxy": "127.0.0.1",
        }
        arguments = {"name": "owner/model", "folder": tmp_path / "out"}
        finished = subprocess.run(
            job_command("reproduce.models.fetch_weights", **arguments),
            cwd=Path(reproduce.job.__file__).parents[1],
            env=os.environ | settings,
            capture_output=True,
            text=True,
        )
        server.shutdown()
    assert finished.returncode == 1
    assert "weights/owner/model of your mirror" in finished.stderr
    assert "Traceback" not in finished.stderr
    assert not (tmp_path / "out").exists()

import hashlib
import json
import re
import threading
from functools import partial
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from reproduce.job import JobError
from reproduce.models import fetch_weights
from reproduce.planning.settings import load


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


COMMIT = "a" * 40


class Hub(BaseHTTPRequestHandler):
    """Serves one model's files by name, at main and at one commit, and lists nothing."""

    def do_HEAD(self):
        pattern = rf"/owner/model/resolve/(?:main|{COMMIT})/(.+)"
        found = re.fullmatch(pattern, self.path)
        self.server.asked.append(self.path)
        answer = self.server.files.get(found and found[1], self.server.absent)
        content = b"" if isinstance(answer, int) else answer
        self.send_response(answer if isinstance(answer, int) else 200)
        self.send_header("Content-Length", str(len(content)))
        self.send_header("ETag", f'"{hashlib.sha256(content).hexdigest()}"')
        self.send_header("X-Repo-Commit", COMMIT)
        if answer == 404 and found:
            self.send_header("X-Error-Code", "EntryNotFound")
        self.end_headers()
        return content

    def do_GET(self):
        content = self.do_HEAD()
        self.wfile.write(b"" if self.path.endswith(self.server.cut) else content)

    def log_message(self, *_):
        pass


@pytest.fixture
def own_hub(tmp_path, monkeypatch):
    monkeypatch.delenv("SHIFTCERT_DATA_MIRROR", raising=False)
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.files = {"config.json": b"{}", "model.safetensors": b"w", "vocab.txt": b"v"}
        server.absent, server.asked, server.cut = 404, [], ()
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        cache, address = tmp_path / "cache", f"http://127.0.0.1:{server.server_port}"
        own = {"cache_dir": cache, "endpoint": address, "token": False}
        local = partial(fetch_weights.hf_hub_download, **own)
        monkeypatch.setattr(fetch_weights, "hf_hub_download", local)
        yield server
        server.shutdown()


def fetched(folder, **arguments):
    fetch_weights.main(name="owner/model", folder=folder, **arguments)
    assert not any(file.is_symlink() for file in folder.iterdir())
    return {file.name: file.read_bytes() for file in folder.iterdir()}


@pytest.mark.parametrize("absent", [403, 404])
def test_a_hub_that_lists_nothing_will_do(own_hub, tmp_path, absent):
    own_hub.absent = absent
    assert fetched(tmp_path / "out") == own_hub.files


def test_all_files_come_from_the_pinned_commit(own_hub, tmp_path):
    assert fetched(tmp_path / "out", revision=COMMIT) == own_hub.files
    assert all(COMMIT in path for path in own_hub.asked if "/resolve/" in path)
    with pytest.raises(JobError, match=f"owner/model at {'b' * 40} could not be fetched"):
        fetched(tmp_path / "other", revision="b" * 40)


def test_weights_in_several_files_are_all_fetched(own_hub, tmp_path):
    index = {"weight_map": {"a": "1.safetensors", "b": "2.safetensors", "c": "1.safetensors"}}
    own_hub.files = {"config.json": b"{}", "1.safetensors": b"1", "2.safetensors": b"2"}
    own_hub.files["model.safetensors.index.json"] = json.dumps(index).encode()
    assert fetched(tmp_path / "out") == own_hub.files


@pytest.mark.parametrize(("file", "status"), [("config.json", 403), ("vocab.txt", 400)])
def test_a_file_that_fails_is_named_and_not_passed_over(own_hub, tmp_path, file, status):
    own_hub.files[file] = status
    with pytest.raises(JobError, match=f"(?s){file} of owner/model.*weights/owner/model of your"):
        fetched(tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_a_download_that_is_cut_off_gives_the_remedy(own_hub, tmp_path, monkeypatch):
    monkeypatch.setattr("time.sleep", lambda _: None)
    own_hub.cut = "model.safetensors"
    with pytest.raises(JobError, match=r"(?s)model.safetensors of.*weights/owner/model of your"):
        fetched(tmp_path / "out")
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize("scale", ["laptop", "paper"])
def test_shipped_models_are_pinned(scale):
    """All but EfficientNet-B7, whose commit has not been looked up."""
    for model in load({"scale": scale})["models"].values():
        if "weights" in model and "efficientnet_b7" not in model["weights"]:
            assert re.fullmatch("[0-9a-f]{40}", model["revision"])

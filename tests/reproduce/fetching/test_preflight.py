import socket
import subprocess
import sys
import threading
from pathlib import Path

import pytest

from reproduce.fetching import preflight, probes
from reproduce.planning import settings

HUB_NAME = "owner/model"
HUB_FILE = f"{HUB_NAME}/resolve/main/config.json"
FETCH_WEIGHTS = [("fetch_weights", {"name": HUB_NAME})]
OWN_MODEL = {
    "title": "Mine",
    "dataset": "snli",
    "family": "transformers_text",
    "figures": ["fig01"],
}


def fetching(*sources):
    return [("fetch_source", {"source": source}) for source in sources]


def touch(path):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).touch()


@pytest.fixture
def check(table, publisher, tmp_path, monkeypatch):
    """The check, in an empty folder, with every address leading to the loopback server."""
    monkeypatch.setenv("HF_ENDPOINT", publisher.address)
    monkeypatch.setenv("HF_HOME", str(tmp_path / "hub_home"))
    for variable in ("HF_HUB_CACHE", "HF_HUB_OFFLINE", "HF_TOKEN"):
        monkeypatch.delenv(variable, raising=False)

    def run(jobs, gpu_python=None, online=True, scale="paper", **config):
        loaded = settings.load({"scale": scale, "sources_file": str(table), **config})
        return preflight.problems(loaded, jobs, gpu_python, online)

    return run


@pytest.fixture
def torch_python(tmp_path, monkeypatch):
    """A Python whose torch is a stand-in, which raises `fault` when asked to compute."""

    def install(fault=None):
        body = f"raise RuntimeError({fault!r})" if fault else "return numpy.ones(size)"
        (tmp_path / "stand_in").mkdir(exist_ok=True)
        (tmp_path / "stand_in/torch.py").write_text(
            f"import numpy\n__version__ = '2.0'\ndef ones(size, device):\n    {body}\n"
        )
        monkeypatch.setenv("PYTHONPATH", str(tmp_path / "stand_in"))
        monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")
        return sys.executable

    return install


def test_one_message_lists_everything_and_the_ways_on(check, torch_python):
    jobs = fetching("imagenet_validation", "imagenet_train", "yelp", "co2") + FETCH_WEIGHTS
    problems = check(jobs, torch_python("No CUDA GPUs are available"), device="cuda")
    text = " ".join(preflight.message(problems).split())
    assert len(problems) == 6
    for expected in [
        "imagenet.validation",
        "imagenet.train",
        "A GPU",
        "Yelp Review Full: 127.0.0.1 answers HTTP 404",
        "The model owner/model",
        "--config skip=imagenet_pair,imagenet,co2,yelp",
        "--config scale=laptop",
        "--config scale=demo",
    ]:
        assert expected in text


def test_only_planned_fetches_are_looked_at(check, publisher):
    assert check([("prepare_split", {"dataset": "yelp", "split": "test"})]) == []
    assert not publisher.requests


def test_the_offered_skip_keeps_what_is_skipped_already(check):
    assert "skip=yelp,snli " in preflight.message(check(fetching("snli"), skip="yelp"))


@pytest.mark.parametrize("answer", [b"zip", 503])
def test_a_publisher_that_answers_or_is_only_busy_is_no_problem(check, publisher, answer):
    publisher.answers["snli_1.0.zip"] = [answer]
    assert check(fetching("snli")) == []


@pytest.mark.parametrize(
    "path",
    [
        "m/snli/snli_1.0.zip",
        "m/snli/test-00000-of-00001.parquet",
        "data/raw/downloads/snli/snli_1.0.zip",
    ],
)
def test_a_mirrored_or_downloaded_source_needs_no_network(check, publisher, path):
    touch("m/README")
    touch(path)
    assert check(fetching("snli"), mirror="m") == []
    assert not publisher.requests


def test_a_mirrors_sample_serves_laptop_scale_only(check):
    touch("m/yelp/yelp_review_full_5000.csv")
    touch("m/imagenet/val_sample_1300.tar")
    assert check(fetching("yelp_sample", "imagenet_sample"), scale="laptop", mirror="m") == []
    imagenet, yelp = check(fetching("yelp", "imagenet_validation"), mirror="m")
    assert "imagenet.validation" in imagenet
    assert "the mirror holds only a part" in yelp


def test_imagenet_must_exist_where_the_user_says(check):
    jobs = fetching("imagenet_sample")
    (problem,) = check(jobs, scale="laptop", imagenet={"validation": "val.tar"})
    assert "val.tar does not exist" in problem
    touch("val.tar")
    assert check(jobs, scale="laptop", imagenet={"validation": "val.tar"}) == []


def missing_files(**config):
    return list(preflight.missing_model_files(settings.load(config)))


def test_a_users_prediction_file_must_exist(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    ready = {"title": "Mine", "data_title": "Ours", "predictions": "a/b", "figures": ["fig01"]}
    assert missing_files(models={"mine": ready}) == [
        "Your predictions: a/b does not exist. Correct models.mine.predictions."
    ]
    touch("a/b")
    assert missing_files(models={"mine": ready}) == []


def test_a_users_checkpoint_must_exist_unless_its_model_is_skipped():
    models = {"mine": OWN_MODEL | {"weights": "./absent"}}
    assert "models.mine.weights" in missing_files(models=models)[0]
    assert missing_files(skip="snli", models=models) == []


def test_a_hub_model_is_looked_for_at_the_endpoint(check, publisher):
    publisher.answers[HUB_FILE] = [b"{}"]
    assert check(FETCH_WEIGHTS) == []
    assert publisher.requests == [HUB_FILE]


@pytest.mark.parametrize(
    "folder", [f"m/weights/{HUB_NAME}", "hub_home/hub/models--owner--model/snapshots/abc"]
)
def test_a_mirrored_or_cached_model_needs_no_network(check, publisher, folder):
    touch("m/README")
    touch(f"{folder}/model.safetensors")
    assert check(FETCH_WEIGHTS, mirror="m") == []
    assert not publisher.requests


def test_an_offline_hub_is_not_asked(check, publisher, monkeypatch):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    assert "downloads are off" in check(FETCH_WEIGHTS)[0]
    assert not publisher.requests


def test_a_private_model_passes_only_for_a_user_who_is_signed_in(check, publisher):
    publisher.answers[HUB_FILE] = [401]
    assert "HTTP 401" in check(FETCH_WEIGHTS)[0]
    touch("hub_home/token")
    assert check(FETCH_WEIGHTS) == []


def test_silent_and_closed_servers_give_no_status(publisher, monkeypatch):
    monkeypatch.setattr(probes, "PATIENCE_SECONDS", 0.2)
    publisher.answers["silent"] = ["hang"]
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        urls = [f"{publisher.address}silent", f"http://127.0.0.1:{closed.getsockname()[1]}/"]
        assert probes.statuses(urls) == dict.fromkeys(urls)


def test_addresses_are_asked_at_the_same_time(publisher):
    publisher.answers["together"] = [threading.Barrier(4)]
    urls = [f"{publisher.address}together?{number}" for number in range(4)]
    assert probes.statuses(urls) == dict.fromkeys(urls, 200)


def test_torch_itself_is_asked_whether_the_gpu_works(check, torch_python):
    assert check([], torch_python(), device="cuda") == []
    too_old = torch_python("CUDA error: no kernel image is available\nFor debugging...")
    (problem,) = check([], too_old, device="cuda")
    assert "torch 2.0 says: CUDA error: no kernel image is available. The pinned" in problem
    assert check([], None, device="cuda") == []


def test_a_dry_run_asks_no_server(check, publisher):
    assert check(fetching("snli") + FETCH_WEIGHTS, online=False) == []
    assert not publisher.requests


def test_the_check_imports_nothing_heavy():
    script = "import sys, reproduce.fetching.preflight; print(*sys.modules)"
    result = subprocess.run(
        [sys.executable, "-c", script], cwd=settings.ROOT / "src", capture_output=True, check=True
    )
    assert not {"torch", "numpy", "requests"} & set(result.stdout.decode().split())

import subprocess
import sys
from pathlib import Path

import pytest

from reproduce.planning import preflight, settings

HUB_NAME = "owner/model"
FETCH_WEIGHTS = [("fetch_weights", {"name": HUB_NAME})]


def fetching(*sources):
    return [("fetch_source", {"source": source}) for source in sources]


def touch(path):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).touch()


@pytest.fixture
def load(tmp_path, monkeypatch):
    """Settings, in an empty folder."""
    monkeypatch.delenv("SHIFTCERT_DATA_MIRROR", raising=False)
    monkeypatch.chdir(tmp_path)
    return lambda **config: settings.load({"scale": "paper", **config})


@pytest.fixture
def check(load):
    def run(jobs, gpu_python=None, **config):
        return preflight.problems(load(**config), jobs, gpu_python)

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
    assert len(problems) == 3
    for expected in [
        "imagenet.validation",
        "imagenet.train",
        "A GPU",
        "--config skip=imagenet,imagenet_pair",
        "--config scale=laptop",
        "--config scale=demo",
    ]:
        assert expected in text


@pytest.mark.parametrize(
    "path",
    [
        "m/snli/snli_1.0.zip",
        "m/snli/test-00000-of-00001.parquet",
        "data/raw/downloads/snli/snli_1.0.zip",
        f"m/weights/{HUB_NAME}/model.safetensors",
    ],
)
def test_a_mirrored_or_downloaded_file_is_not_counted_as_a_download(load, path):
    jobs = fetching("snli") + FETCH_WEIGHTS
    touch("m/README")
    assert list(preflight.megabytes(load(mirror="m"), jobs)) == [95, None]
    touch(path)
    assert len(list(preflight.megabytes(load(mirror="m"), jobs))) == 1


def test_a_mirrors_sample_does_not_serve_paper_scale(check, load):
    touch("m/yelp/yelp_review_full_5000.csv")
    touch("m/imagenet/val_sample_1300.tar")
    assert check(fetching("imagenet_sample"), mirror="m") == []
    assert "imagenet.validation" in check(fetching("imagenet_validation"), mirror="m")[0]
    assert list(preflight.megabytes(load(mirror="m"), fetching("yelp", "yelp_sample"))) == [196]


def test_imagenet_must_exist_where_the_user_says(check):
    jobs = fetching("imagenet_validation")
    (problem,) = check(jobs, imagenet={"validation": "val.tar"})
    assert "val.tar does not exist" in problem
    touch("val.tar")
    assert check(jobs, imagenet={"validation": "val.tar"}) == []


def test_torch_itself_is_asked_whether_the_gpu_works(check, torch_python):
    assert check([], torch_python(), device="cuda") == []
    too_old = torch_python("CUDA error: no kernel image is available\nFor debugging...")
    (problem,) = check([], too_old, device="cuda")
    assert "torch 2.0 says: CUDA error: no kernel image is available. The pinned" in problem
    assert check([], None, device="cuda") == []


def test_the_check_imports_nothing_heavy():
    script = "import sys, reproduce.planning.guard; print(*sys.modules)"
    result = subprocess.run(
        [sys.executable, "-c", script], cwd=settings.ROOT / "src", capture_output=True, check=True
    )
    assert not {"torch", "numpy", "requests"} & set(result.stdout.decode().split())

import pytest

from reproduce.planning.gpus import count_gpus
from reproduce.planning.settings import load, panels


@pytest.fixture(autouse=True)
def no_mirror(monkeypatch):
    monkeypatch.delenv("SHIFTCERT_DATA_MIRROR", raising=False)


@pytest.fixture
def samples(tmp_path):
    """A mirror that holds only samples."""
    cifar = [f"train-0000{part}-of-00003" for part in range(3)] + ["test-00000-of-00001"]
    files = ["imagenet/val_sample_1300.tar", "yelp/yelp_review_full_5000.csv"]
    for name in files + [f"cifar10/{part}.parquet" for part in cifar]:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    return tmp_path


def sources(settings):
    return {name: dataset["sources"] for name, dataset in settings["datasets"].items()}


def test_it_is_the_papers_networks_and_the_users_changes_on_few_rows():
    own = {"models": {"cifar10_vgg11": {"options": {"size": 64}, "training": {"epochs": 7}}}}
    paper, rehearsal = load(own), load(own | {"scale": "rehearsal"})
    assert panels(rehearsal) == panels(paper)
    assert sources(rehearsal) == sources(paper)
    for name, model in paper["models"].items():
        brief = rehearsal["models"][name]
        for key in ("family", "options", "weights", "revision", "gpu"):
            assert brief.get(key) == model.get(key)
        assert (brief.get("shards", 1) > 1) == (model.get("shards", 1) > 1)
        assert "least_accuracy" not in brief
        assert rehearsal["paper"][name]["training"] == model.get("training")
        if "training" in model:
            assert brief["training"]["rows"] * brief["training"]["epochs"] < 100
            assert rehearsal["paper"][name]["training_rows"] > 2000
    assert all(max(data["rows"].values()) <= 2000 for data in rehearsal["datasets"].values())


def test_samples_serve_only_where_the_real_data_is_not_at_hand(samples):
    rehearsal = {"scale": "rehearsal", "mirror": str(samples)}
    found = sources(load(rehearsal))
    for name in ("imagenet", "imagenet_pair", "cifar10", "cifar10_bird_horse", "yelp"):
        assert all(source.endswith("_sample") for source in found[name])
    (samples / "yelp/yelp_review_full_csv.tgz").touch()
    found = sources(load(rehearsal | {"imagenet": {"validation": "val", "train": "train"}}))
    for name in ("imagenet", "imagenet_pair", "yelp"):
        assert found[name] == sources(load({}))[name]


@pytest.mark.parametrize(("visible", "count"), [(None, 3), ("2,0", 2), ("", 0), ("-1", 0)])
def test_gpus_are_counted_as_cuda_shows_them(tmp_path, monkeypatch, visible, count):
    lines = [f"echo 'GPU {index}: NVIDIA A100 (UUID: GPU-{index})'" for index in range(3)]
    (tmp_path / "nvidia-smi").write_text("\n".join(["#!/bin/sh", *lines]))
    (tmp_path / "nvidia-smi").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr("platform.system", lambda: "Linux")
    monkeypatch.delenv("CUDA_VISIBLE_DEVICES", raising=False)
    if visible is not None:
        monkeypatch.setenv("CUDA_VISIBLE_DEVICES", visible)
    assert count_gpus.__wrapped__() == count

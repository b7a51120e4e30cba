"""Trained weights outlast every change, and those of earlier versions are taken up."""

import hashlib
import json
import shutil
from base64 import urlsafe_b64encode
from pathlib import Path

import numpy as np
import pyarrow.parquet as pq
import pytest
from safetensors import safe_open
from safetensors.torch import load_file, save_file

from reproduce import trainings
from reproduce.datasets import scikit_learn
from reproduce.datasets.request import Request
from reproduce.files import write_json
from reproduce.models import predict, train
from reproduce.models.checkpoint import Checkpoint
from reproduce.models.trainer import Trainer

SETTINGS = ("family", "options", "training", "seed")


@pytest.fixture
def trains(monkeypatch):
    """Run a job as the workflow does for a model that needs a GPU. Did it take any step?"""

    def run(job):
        steps, step = [], Trainer._step
        settings = {name: job[name] for name in SETTINGS}
        kept = trainings.code_to_keep(job["weights"].parents[1], settings, job["code"].read_text())
        shutil.rmtree(job["weights"].parent, ignore_errors=True)  # as Snakemake does
        with monkeypatch.context() as patch:
            patch.setattr(Trainer, "_step", lambda *given: steps.append(1) or step(*given))
            train.main(**job, kept_code=kept)
        return len(steps)

    return run


@pytest.mark.parametrize("change", ["seed", "data"])
def test_a_change_trains_anew_and_undoing_it_trains_nothing(job, trains, save, digits, change):
    assert trains(job)
    first = job["weights"].read_bytes()
    other = {"seed": 1} if change == "seed" else {"examples": save(digits.take(slice(99)), "few")}
    assert trains(job | other)
    assert job["weights"].read_bytes() != first
    assert not trains(job)
    assert job["weights"].read_bytes() == first


def test_other_code_or_another_writer_of_the_same_rows_trains_nothing(job, trains):
    assert trains(job)
    job["code"].write_text("two")
    pq.write_table(pq.read_table(job["examples"]), job["examples"], compression="zstd")
    assert not trains(job)


def test_code_that_failed_before_a_checkpoint_gets_no_credit_for_later_weights(
    job, trains, monkeypatch
):
    with monkeypatch.context() as patch:
        patch.setattr(Trainer, "_step", lambda *_: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            trains(job)
    job["code"].write_text("mended")
    assert trains(job)
    (weights,) = job["weights"].parents[1].glob("????????????/weights.safetensors")
    assert json.loads((weights.parent / "training.json").read_text())["code"] == "mended"


def test_a_trainings_folder_keeps_its_name_in_later_versions(job, trains):
    """Or else an upgrade would not find the weights. The name is the one that this format gave."""
    trains(job)
    assert {path.name for path in job["weights"].parents[1].iterdir()} == {
        "current",
        "d35d305f2a5d",
    }


def sha256(path):
    return hashlib.sha256(path.read_bytes())


@pytest.fixture
def old_weights(job, tmp_path, monkeypatch):
    """A model's folder and Snakemake's record, as a finished job of version 0.2.0 leaves them."""
    monkeypatch.chdir(tmp_path)
    job |= {key: job[key].relative_to(tmp_path) for key in ("weights", "history", "examples")}
    train.main(**job | {"seed": 7})
    Path("model/current").rename("old")
    shutil.rmtree("model")
    Path("old").rename("model")
    record = {
        "input": [str(job["examples"])],
        "input_checksums": {str(job["examples"]): f"sha256:{sha256(job['examples']).hexdigest()}"},
        "params": [repr(json.dumps({name: job[name] for name in SETTINGS}, sort_keys=True))],
    }
    name = urlsafe_b64encode(b"model/weights.safetensors").decode()
    write_json(Path(".snakemake/metadata", name), record)
    return Path("model/weights.safetensors").read_bytes()


def test_weights_of_version_0_2_serve_without_training(job, trains, old_weights):
    assert not trains(job)
    assert job["weights"].read_bytes() == old_weights


@pytest.mark.parametrize("change", ["seed", "data", "no record"])
def test_old_weights_that_may_be_others_are_kept_but_not_used(
    job, trains, old_weights, save, digits, change
):
    if change == "seed":
        job["seed"] = 1
    elif change == "data":
        save(digits.take(slice(99)), "train")
    else:
        shutil.rmtree(".snakemake")
    assert trains(job)
    assert job["weights"].read_bytes() != old_weights
    assert Path("model/weights.safetensors").read_bytes() == old_weights


@pytest.mark.parametrize(("seed", "epochs_left"), [(0, 2), (1, 3)])
def test_a_checkpoint_of_version_0_2_resumes_if_it_is_of_these_settings(
    job, trains, tmp_path, monkeypatch, seed, epochs_left
):
    monkeypatch.chdir(tmp_path)
    with monkeypatch.context() as patch:
        save = Checkpoint.save
        patch.setattr(Checkpoint, "save", lambda *state: save(*state) or 1 / 0)
        with pytest.raises(ZeroDivisionError):
            train.main(**job)
    (file,) = tmp_path.glob("model/*/checkpoint.safetensors")
    with safe_open(file, "pt") as opened:
        metadata = {name: opened.metadata()[name] for name in ("scaler", "history")}
    stamp = Path("data/.stamps/torch+models.train+models.families.cnn")
    write_json(stamp, "the old code")
    key = hashlib.sha256(json.dumps([job[name] for name in SETTINGS], sort_keys=True).encode())
    key.update(sha256(job["examples"]).digest() + sha256(stamp).digest())
    old = tmp_path / "model/checkpoint.safetensors"
    save_file(load_file(file), old, metadata | {"key": key.hexdigest()})
    shutil.rmtree(file.parent)

    assert trains(job | {"seed": seed}) == epochs_left * (300 // 32)
    assert old.exists()


@pytest.mark.parametrize("release", ["e8fd48d", "d12ca12"])
def test_the_weights_that_a_release_stored_still_read_digits(mirror, save, tmp_path, release):
    weights = mirror.parent / "released" / release / "stored/digits_mlp.safetensors"
    if not weights.exists():
        pytest.skip("needs the files that the releases stored, beside the mirror")
    request = Request("test", [], {"train": 897, "test": 900}, seed=0)
    predict.main(
        examples=save(scikit_learn.read(request, name="digits")),
        family="mlp",
        options={"hidden": [64]},
        batch_size=64,
        initial=weights,
        predictions=tmp_path / "out.npz",
    )
    found = np.load(tmp_path / "out.npz")
    assert np.mean(found["classes"][found["logits"].argmax(axis=1)] == found["labels"]) > 0.95

import os
import shutil
from dataclasses import replace

import huggingface_hub
import numpy as np
import pytest
import torch
from safetensors.torch import load_file
from transformers import PreTrainedModel

from reproduce.files import read_json
from reproduce.job import JobError
from reproduce.models import checkpoint, predict, train
from reproduce.models.checkpoint import Checkpoint
from reproduce.models.classifier import build_classifier
from reproduce.models.devices import Device
from reproduce.models.recipe import Recipe
from reproduce.models.trainer import Trainer


class Interruption(Exception):
    pass


@pytest.fixture
def interrupt(monkeypatch):
    """Run a job, and stop it as soon as it has saved a checkpoint."""
    save = Checkpoint.save

    def save_and_stop(*arguments):
        save(*arguments)
        raise Interruption

    def run(job):
        with monkeypatch.context() as patch:
            patch.setattr(Checkpoint, "save", save_and_stop)
            with pytest.raises(Interruption):
                train.main(**job)

    return run


def checkpoints(job):
    return list(job["weights"].parents[1].glob("*/checkpoint.safetensors"))


def forget(job):
    shutil.rmtree(job["weights"].parents[1])


def outputs(job):
    return job["weights"].read_bytes(), read_json(job["history"])


@pytest.mark.parametrize(("family", "options"), [("mlp", {}), ("cnn", {"channels": [16]})])
def test_learns_digits(job, save, digits, tmp_path, family, options):
    """scikit-learn's logistic regression gets 0.93 of the same held-out rows right."""
    job |= {"family": family, "options": options, "examples": save(digits.take(slice(1000)), "a")}
    train.main(**job)
    predict.main(
        examples=save(digits.take(slice(1000, None))),
        family=family,
        options=options,
        batch_size=64,
        trained=job["weights"],
        predictions=tmp_path / "out.npz",
    )
    result = np.load(tmp_path / "out.npz")
    assert np.mean(result["logits"].argmax(axis=1) == digits.labels[1000:]) > 0.88
    assert [row["epoch"] for row in read_json(job["history"])] == [1, 2, 3]
    assert not checkpoints(job)


def test_the_seed_decides_the_weights(job):
    runs = []
    for seed in (0, 0, 1):
        train.main(**job | {"seed": seed})
        runs.append(outputs(job))
        forget(job)
    assert runs[0] == runs[1] != runs[2]


@pytest.mark.parametrize(
    ("optimizer", "seconds", "resumed"),
    [("adamw", 600, "epoch 1 and 0"), ("adamw", 0, "epoch 0 and 1"), ("sgd", 0, "epoch 0 and 1")],
)
@pytest.mark.parametrize("randomness", ["augmentation", "dropout"])
def test_resumes_random_training_to_the_same_weights(
    job,
    save,
    digits,
    pairs,
    small_bert,
    interrupt,
    capsys,
    monkeypatch,
    optimizer,
    seconds,
    resumed,
    randomness,
):
    job["training"] |= {"optimizer": optimizer, "batch_size": 3, "max_gradient_norm": 1}
    if randomness == "augmentation":
        job |= {"family": "cifar_resnet", "options": {"depth": 8}}
        job["examples"] = save(digits.take(slice(7)), "few")
    else:
        job |= {"family": "transformers_text", "options": {}, "initial": small_bert}
        job["examples"] = save(pairs, "few")
    train.main(**job)
    whole = outputs(job)
    forget(job)
    monkeypatch.setattr(checkpoint, "SECONDS_BETWEEN_SAVES", seconds)
    interrupt(job)
    train.main(**job)
    assert f"Resuming after {resumed}" in capsys.readouterr().out
    assert outputs(job) == whole


@pytest.mark.parametrize("change", ["seed", "training", "options", "data", "code", "damage"])
def test_never_resumes_a_stale_checkpoint(job, save, digits, interrupt, capsys, change):
    interrupt(job)
    match change:
        case "seed":
            job["seed"] = 1
        case "training":
            job["training"]["epochs"] = 2
        case "options":
            job["options"] = {"channels": [4]}
        case "data":
            save(digits.take(slice(300, 600)), "train")
        case "code":
            job["code"].write_text("two")
        case "damage":
            (file,) = checkpoints(job)
            file.write_bytes(file.read_bytes()[:-9])
    train.main(**job)
    assert "Resuming" not in capsys.readouterr().out
    assert len(checkpoints(job)) == (0 if change == "damage" else 1)


@pytest.mark.filterwarnings("ignore:This DataLoader will create", "ignore:.*fork")
def test_one_loader_process_serves_all_epochs(digits, tmp_path):
    classifier = build_classifier("mlp", {}, digits)

    def encode(examples):
        (tmp_path / f"{os.getpid()}.pid").touch()
        return classifier.encode(examples)

    watched = replace(classifier, encode_for_training=encode)
    trainer = Trainer(watched, digits.take(slice(9)), Recipe(3, 0.1), Device(loaders=1), seed=0)
    assert len(trainer.fit(Checkpoint(tmp_path / "checkpoint.safetensors"))) == 3
    (loader,) = tmp_path.glob("*.pid")
    assert loader.stem != str(os.getpid())


def test_bert_asks_the_hub_for_nothing_when_it_trains_on_cuda(
    job, save, pairs, small_bert, monkeypatch
):
    """Transformers picks the hub's kernels by the device that the model reports."""
    requests = []

    def send(client, request, **options):
        requests.append(request.url)
        raise RuntimeError("this node has no network")

    monkeypatch.setattr(type(huggingface_hub.get_session()), "send", send)
    monkeypatch.setattr(PreTrainedModel, "device", torch.device("cuda"))
    monkeypatch.setattr(torch.cuda, "get_device_capability", lambda device=None: (8, 0))
    job |= {"family": "transformers_text", "options": {}, "initial": small_bert}
    train.main(**job | {"examples": save(pairs)})
    assert requests == []
    assert job["weights"].exists()


def test_mixed_precision_learns_and_keeps_float32_weights(digits, tmp_path):
    """The code that a GPU runs, with float16 on the CPU."""
    torch.manual_seed(0)
    classifier = build_classifier("mlp", {}, digits)
    recipe = Recipe(epochs=2, learning_rate=0.02, max_gradient_norm=1)
    trainer = Trainer(classifier, digits, recipe, Device(mixed_precision=True), seed=0)
    history = trainer.fit(Checkpoint(tmp_path / "checkpoint.safetensors"))
    assert history[-1]["accuracy"] > 0.8
    assert {parameter.dtype for parameter in classifier.network.parameters()} == {torch.float32}


def test_training_begun_on_a_cpu_resumes_in_mixed_precision(digits, tmp_path, capsys):
    checkpoint = Checkpoint(tmp_path / "checkpoint.safetensors")
    for epochs, device in ((1, Device()), (2, Device(mixed_precision=True))):
        classifier = build_classifier("mlp", {}, digits)
        recipe = Recipe(epochs=epochs, learning_rate=0.02)
        history = Trainer(classifier, digits, recipe, device, seed=0).fit(checkpoint)
    assert "Resuming after epoch 1" in capsys.readouterr().out
    assert history[1]["loss"] < history[0]["loss"]


def test_frozen_layers_keep_their_published_weights(job, save, pairs, small_bert):
    job |= {"family": "transformers_text", "initial": small_bert, "examples": save(pairs)}
    job["options"] = {"arguments": {"hidden_dropout_prob": 0}}
    job["training"] |= {"frozen": ["bert.embeddings"], "weight_decay": 0.1}
    train.main(**job)
    before, after = load_file(small_bert / "model.safetensors"), load_file(job["weights"])
    for name, tensor in before.items():
        assert torch.equal(tensor, after[name]) == name.startswith("bert.embeddings"), name


def test_standardises_by_the_training_rows(job, digits):
    train.main(**job)
    weights, pixels = load_file(job["weights"]), digits.inputs[:300]
    assert weights["0.mean"].item() == pytest.approx(pixels.mean())
    assert weights["0.scale"].item() == pytest.approx(pixels.std())


def test_the_rate_rises_then_follows_torchs_cosine():
    recipe = Recipe(epochs=1, learning_rate=2.0, warmup=0.2)
    rates = [recipe.rate_at(step, 10) for step in range(10)]
    optimizer = torch.optim.SGD([torch.zeros(1)], 2.0)
    schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimizer, 16)
    half_steps = []
    for _ in range(16):
        optimizer.step()
        half_steps += schedule.get_last_lr()
        schedule.step()
    assert rates == pytest.approx([0.5, 1.5, *half_steps[1::2]])


def test_a_stepped_rate_follows_torchs():
    recipe = Recipe(epochs=7, learning_rate=2.0, warmup=0, step_epochs=3)
    optimizer = torch.optim.SGD([torch.zeros(1)], 2.0)
    schedule = torch.optim.lr_scheduler.StepLR(optimizer, 3, gamma=0.1)
    for epoch in range(7):
        rates = [recipe.rate_at(2 * epoch + step, 14) for step in range(2)]
        assert rates == pytest.approx(2 * schedule.get_last_lr())
        optimizer.step()
        schedule.step()


@pytest.mark.parametrize(
    ("training", "message"),
    [
        ({"frozen": ["stem"]}, "no layer 'stem'"),
        ({"rows": 301}, "only 300 rows"),
        ({"optimizer": "sgd", "learning_rate": 1e38}, "lower the learning_rate"),
    ],
)
def test_bad_training_settings_leave_no_weights(job, training, message):
    job["training"] |= training
    with pytest.raises(JobError, match=message):
        train.main(**job)
    assert not job["weights"].exists()

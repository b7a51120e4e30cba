"""What becomes of trained weights and of a failed model, and what a rehearsal plans."""

import json
import re

import pytest

pytestmark = pytest.mark.slow

NAME = "breast_cancer_linear"
WEIGHTS = f"data/tiny/models/{NAME}/current/weights.safetensors"
ELU = "data/tiny/models/elu_networks.safetensors"
CPU = {"config": ["device=cpu"]}


def configure(checkout, **entry):
    checkout.edit("config.yaml", "models: {}", f"models: {json.dumps({NAME: entry})}")


def kept(checkout):
    files = checkout.root.glob(f"data/tiny/models/{NAME}/*/weights.safetensors")
    return {file: file.stat().st_mtime_ns for file in files if file.parent.name != "current"}


def test_a_collapsed_model_stops_the_run_and_keeps_its_weights(fresh):
    configure(fresh, least_accuracy=0.9, training={"epochs": 1, "learning_rate": 0.0001})
    output = fresh.run("fig02", "--keep-going", succeeds=False)
    assert re.search(f"Error: .*{NAME} .*least_accuracy", "\n".join(output.splitlines()[-10:]))
    assert not list(fresh.root.glob("figures/**/*.png"))
    assert not list(fresh.root.glob("data/tiny/predictions/*.npz"))
    assert kept(fresh)


def test_a_failure_leaves_no_older_figure_and_is_not_forgotten(fresh):
    fresh.run("fig02")
    first = kept(fresh)
    configure(fresh, least_accuracy=0.999)
    fresh.run("fig02", succeeds=False)
    assert not list(fresh.root.glob("figures/**/*.png"))
    assert "rule predict_split" in fresh.run("-n", "fig02")
    assert kept(fresh) == first


def test_an_edit_keeps_the_weights_that_took_a_gpu_until_the_user_asks(fresh):
    configure(fresh, gpu=True)
    fresh.run(WEIGHTS, ELU, **CPU)
    first = kept(fresh)

    fresh.append("src/reproduce/job.py", "MESSAGE = 'reworded'")
    fresh.edit("src/reproduce/models/devices.py", "this model needs a GPU", "a GPU is needed")
    fresh.edit("src/reproduce/datasets/prepare.py", "Wrote ", "Saved ")
    fresh.edit("envs/torch.yaml", "gpytorch==", "gpytorch==1")
    output = fresh.run("-n", WEIGHTS, ELU, **CPU)
    assert "Nothing to be done" in output
    assert "retrain=" not in output

    fresh.edit("src/reproduce/models/recipe.py", "warmup: float = 0.1", "warmup: float = 0.5")
    output = fresh.run("-n", WEIGHTS, **CPU)
    assert "Nothing to be done" in output
    assert f"retrain={NAME}" in output
    fresh.run(WEIGHTS, "--forceall", **CPU)
    assert kept(fresh) == first

    fresh.run(WEIGHTS, config=["device=cpu", f"retrain={NAME}"])
    (second,) = kept(fresh).keys() - first.keys()
    assert kept(fresh).items() > first.items()
    assert (fresh.root / WEIGHTS).read_bytes() == second.read_bytes()
    output = fresh.run("-n", WEIGHTS, **CPU)
    assert "Nothing to be done" in output
    assert "retrain=" not in output


def test_a_rehearsal_plans_every_rule_of_paper_and_writes_only_to_its_own_folders(fresh):
    paper, rehearsal = (fresh.run("-n", scale=[f"scale={name}"]) for name in ("paper", "rehearsal"))
    rules = re.compile(r"^(?:local)?rule (\w+):", re.M)
    assert set(rules.findall(rehearsal)) == set(rules.findall(paper)) | {"time_model", "costs"}
    written = ", ".join(re.findall(r"^ +(?:output|log|benchmark): (.*)", rehearsal, re.M))
    assert {path.split("/")[1] for path in written.split(", ")} == {"rehearsal"}

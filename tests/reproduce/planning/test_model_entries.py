"""A user's entry over a shipped model's."""

import pytest

from reproduce.fetching.sources import hub_name
from reproduce.planning.settings import SettingsError, load


def changed(scale, name, **own):
    return load({"scale": scale, "models": {name: own}})["models"][name]


@pytest.mark.parametrize("scale", ["demo", "laptop", "paper"])
def test_any_shipped_model_can_be_switched_to_predictions(scale):
    shipped = load({"scale": scale})["models"]
    own = {"predictions": "mine.csv", "flipped_predictions": "flipped.csv"}
    switched = load({"scale": scale, "models": dict.fromkeys(shipped, own)})["models"]
    for name, model in switched.items():
        assert set(model) == {"title", "data_title", "figures", *own}
        assert model["figures"] == shipped[name]["figures"]


@pytest.mark.parametrize("scale", ["demo", "laptop", "paper"])
@pytest.mark.parametrize("file", ["mine.safetensors", "runs/mine.pt"])
def test_any_shipped_network_can_be_switched_to_finished_weights(scale, file):
    models = load({"scale": scale})["models"]
    shipped = {name: model for name, model in models.items() if "family" in model}
    switched = load({"scale": scale, "models": {name: {"weights": file} for name in shipped}})
    for name, model in shipped.items():
        finished = switched["models"][name]
        assert not {"training", "caveat"} & set(finished)
        assert hub_name(finished) == model.get("weights")
        for key in ("revision", "options"):
            assert finished.get(key) == model.get(key)


def test_a_file_is_trained_further_if_the_user_gives_training():
    model = changed("paper", "cifar10_resnet18", weights="mine.pt", training={"epochs": 1})
    assert (model["training"]["epochs"], model["training"]["optimizer"]) == (1, "sgd")


def test_another_hub_model_is_fine_tuned_unless_training_is_null():
    tuned = changed("laptop", "yelp_minilm", weights="owner/other")
    assert "frozen" not in tuned["training"]
    assert list(tuned["options"]) == ["max_tokens"]
    assert not {"revision", "base"} & set(tuned)
    assert "training" not in changed("paper", "yelp_bert", weights="owner/other", training=None)


def test_published_outputs_can_be_switched_to_a_network():
    own = {"cifar10_resnet18": {"weights": "mine.pt", "family": "cifar_resnet"}}
    datasets = {"cifar10": load({"scale": "paper"})["datasets"]["cifar10"]}
    settings = load({"scale": "laptop", "models": own, "datasets": datasets})
    model = settings["models"]["cifar10_resnet18"]
    assert model["dataset"] == "cifar10"
    assert "published" not in model
    assert model["least_accuracy"] == 0.88  # as in laptop.yaml


@pytest.mark.parametrize(
    ("name", "own", "message"),
    [
        ("coloured_mnist_mlp", {"predictions": "a.csv"}, "'flipped_predictions' is a required"),
        ("yelp_minilm", {"predictions": "a.csv", "shards": 2}, "unknown key 'shards'"),
        ("cifar10_resnet18", {"weights": "mine.pt"}, "'family' is a required"),
    ],
)
def test_a_fault_names_a_key_that_the_user_wrote_or_must_write(name, own, message):
    with pytest.raises(SettingsError, match=f"^models.{name}: {message}.*$"):
        changed("laptop", name, **own)


@pytest.mark.parametrize("scale", ["laptop", "paper"])
def test_each_shipped_model_states_its_least_accuracy_and_a_source(scale):
    for name, model in load({"scale": scale})["models"].items():
        assert model["least_accuracy"] > 0.4, name
        assert model["accuracy_source"], name

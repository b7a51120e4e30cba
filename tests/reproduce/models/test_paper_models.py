"""Each model of the paper scale, built as configured and run on real inputs."""

import csv
import io

import numpy as np
import pyarrow.parquet as pq
import pytest
import timm
import torch
from PIL import Image
from safetensors.torch import save_file

from reproduce.datasets.examples import Examples
from reproduce.files import write_json
from reproduce.models.batches import ordered_batches
from reproduce.models.classifier import build_classifier
from reproduce.models.devices import Device
from reproduce.models.predict import predict
from reproduce.models.recipe import Recipe
from reproduce.models.trainer import Trainer
from reproduce.planning.settings import load

pytestmark = pytest.mark.slow

PAPER = load({"scale": "paper"})["models"]
CIFAR = [name for name, model in PAPER.items() if model.get("dataset") == "cifar10"]


def logits_of(classifier, examples):
    lengths = classifier.lengths(examples) if classifier.lengths else None
    return predict(classifier, examples, ordered_batches(len(examples), 8, lengths), Device())


def check_training_step(model, examples, weights=None):
    """One step on one batch must move both ends of the network, and leave it able to predict."""
    torch.manual_seed(0)
    classifier = build_classifier(
        model["family"], model["options"], examples, weights, new_head=True
    )
    first, *_, last = classifier.network.parameters()
    recipe = Recipe(**model["training"] | {"epochs": 1, "weight_decay": 0})
    before = first.detach().clone(), last.detach().clone()
    ((loss, _),) = Trainer(classifier, examples, recipe, Device(), seed=0).steps()
    assert loss.isfinite()
    assert not torch.equal(first, before[0])
    assert not torch.equal(last, before[1])
    assert logits_of(classifier, examples.take([0])).shape == (1, len(examples.classes))
    return classifier.network


@pytest.fixture(scope="module")
def cifar(mirror):
    table = pq.read_table(mirror / "cifar10/test-00000-of-00001.parquet").slice(0, 2).to_pydict()
    pixels = np.stack([Image.open(io.BytesIO(image["bytes"])) for image in table["img"]])
    return Examples("pixels", pixels, np.array(table["label"]), tuple("0123456789"))


@pytest.fixture(scope="module")
def ouzel_and_stove(mirror):
    """Two photographs, labelled among ImageNet's 1,000 classes."""
    lines = (mirror / "imagenet/synset_words.txt").read_text().splitlines()
    synsets, rows = tuple(line.split()[0] for line in lines), np.array([20, 827])
    files = sorted((mirror / "imagenet/ouzel_vs_stove").rglob("*.JPEG"))
    images = [next(f for f in files if f.name.startswith(synsets[row])) for row in rows]
    return Examples("encoded", [image.read_bytes() for image in images], rows, synsets)


@pytest.fixture(scope="module")
def snli(mirror):
    table = pq.read_table(mirror / "snli/validation-00000-of-00001.parquet").slice(0, 12)
    premises, hypotheses, labels = (
        table[name].to_pylist() for name in ("premise", "hypothesis", "label")
    )
    classes = ("entailment", "neutral", "contradiction")
    return Examples("text", list(zip(premises, hypotheses, strict=True)), np.array(labels), classes)


def test_paper_scale_trains_the_papers_nine_architectures():
    """The list is that of the paper's Figures 3, 6 and 7."""
    expected = {"densenet121", "densenet169", "googlenet", "inception_v3", "mobilenet_v2"}
    expected |= {"resnet18", "resnet50", "vgg11_bn", "vgg19_bn"}
    assert {PAPER[name]["options"]["architecture"] for name in CIFAR} == expected
    assert all("training" in PAPER[name] for name in CIFAR)


@pytest.mark.parametrize("name", CIFAR)
def test_cifar_architectures_train(name, cifar):
    check_training_step(PAPER[name], cifar)


def test_resnet110_trains_and_has_the_published_size(cifar):
    """He et al. (2016), Table 6: 110 layers with weights, 1.7 million parameters."""
    network = check_training_step(PAPER["bird_horse_resnet110"], cifar)
    assert sum(parameter.ndim > 1 for parameter in network.parameters()) == 110
    assert round(sum(parameter.numel() for parameter in network.parameters()), -5) == 1_700_000


def test_resnet152_trains(ouzel_and_stove):
    pair = Examples("encoded", ouzel_and_stove.inputs, np.arange(2), ("water ouzel", "stove"))
    check_training_step(PAPER["ouzel_stove_resnet152"], pair)


def test_bert_trains(mirror, hub):
    with (mirror / "yelp/yelp_review_full_5000.csv").open(newline="") as stream:
        reviews = [row for row in csv.reader(stream) if 100 < len(row[1]) < 150][:2]
    labels = np.array([int(stars) - 1 for stars, _ in reviews])
    examples = Examples("text", [(text,) for _, text in reviews], labels, tuple("12345"))
    model = PAPER["yelp_bert"]
    check_training_step(model, examples, hub(model["weights"], model["revision"]))


def test_deberta_agrees_with_snli(snli, hub):
    """Its outputs are in another order than SNLI's classes: by position, nearly all are wrong."""
    model = PAPER["snli_deberta"]
    classifier = build_classifier(
        model["family"], {}, snli, hub(model["weights"], model["revision"])
    )
    assert np.mean(logits_of(classifier, snli).argmax(axis=1) == snli.labels) >= 0.75


def test_efficientnet_b7_predicts_at_its_own_resolution(ouzel_and_stove, tmp_path):
    """With random weights, under the config.json that timm's registry gives for this name."""
    model = PAPER["imagenet_efficientnet_b7"]
    network = timm.create_model(model["weights"].removeprefix("timm/"))
    config = network.pretrained_cfg
    write_json(tmp_path / "b7/config.json", config | {"pretrained_cfg": config})
    save_file(network.state_dict(), tmp_path / "b7/model.safetensors")
    ouzel = ouzel_and_stove.take([0])
    classifier = build_classifier(model["family"], {}, ouzel, tmp_path / "b7")
    assert config["hf_hub_id"] == model["weights"]
    assert classifier.encode(ouzel)["images"].shape == (1, 3, 600, 600)
    assert logits_of(classifier, ouzel).shape == (1, 1000)


@pytest.mark.parametrize(
    ("family", "name"),
    [("timm", "timm/resnet50.a1_in1k"), ("transformers_image", "microsoft/resnet-50")],
)
def test_published_networks_recognise_an_ouzel_and_a_stove(family, name, ouzel_and_stove, hub):
    classifier = build_classifier(family, {}, ouzel_and_stove, hub(name))
    assert logits_of(classifier, ouzel_and_stove).argmax(axis=1).tolist() == [20, 827]

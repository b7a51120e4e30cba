import json

import numpy as np
import pytest

from reproduce.experiments.weber import certify_model
from reproduce.fetching import fetch
from reproduce.files import read_json
from reproduce.job import JobError
from reproduce.models import published, published_collection
from reproduce.planning.settings import ROOT, load, panels
from shiftcert import evaluate
from shiftcert.readers import read_predictions

LAPTOP = load({"scale": "laptop"})


@pytest.fixture
def raw(mirror, tmp_path):
    """The raw folders of an entry's sources, as fetched from the mirror with their checksums."""

    def folders(entry):
        for source in entry["sources"]:
            fetch.main(table=ROOT / "data/sources.yaml", source=source, output=tmp_path / source)
        return [tmp_path / source for source in entry["sources"]]

    return folders


def error_of(path):
    with np.load(path) as arrays:
        return np.mean(arrays["labels"] != arrays["predictions"])


@pytest.mark.parametrize(
    ("name", "rows", "error"),
    [
        ("imagenet_efficientnet_b3", 50_000, 0.18126),
        ("cifar100_repvgg", 10_000, 0.225),
        ("cifar10_densenet121", 10_000, 0.0728),
        ("cifar10_mobilenet_v2", 10_000, 0.0984),
        ("cifar10_vgg19", 10_000, 0.0632),
        ("imdb_cleanlab", 25_000, 0.1042),
    ],
)
def test_errors_are_those_in_the_mirrors_readme(raw, tmp_path, name, rows, error):
    entry = LAPTOP["models"][name]["published"]
    published.main(sources=raw(entry), published=entry, predictions=tmp_path / "out.npz")
    wrong = evaluate(read_predictions(tmp_path / "out.npz"), "error").values
    assert len(wrong) == rows
    assert wrong.mean() == pytest.approx(error, abs=5e-5)


def test_densenet_121_has_the_bounds_in_the_mirrors_readme(raw, tmp_path):
    entry, files = LAPTOP["models"]["cifar10_densenet121"]["published"], tmp_path / "out"
    predictions, certificates = files.with_suffix(".npz"), files.with_suffix(".json")
    published.main(sources=raw(entry), published=entry, predictions=predictions)
    certify_model.main(predictions=predictions, confidence=0.99, seed=0, certificates=certificates)
    result = read_json(certificates)
    bounds, at = result["metrics"]["error"]["bounds"], result["radii"].index(0.1)
    upper = [bounds[name]["upper"][at] for name in ("gramian", "sharp")]
    assert upper == pytest.approx([0.1870, 0.1712], abs=1e-4)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "count", "model", "errors"),
    [
        ("imagenet", 12, "resnet152", [0.21688, 0.3298]),
        ("cifar10", 29, "densenet_BC_100_12", [0.0446, 0.121]),
    ],
)
def test_collections_match_the_mirrors_readme(raw, tmp_path, name, count, model, errors):
    entry, folder = LAPTOP["experiments"]["natural_shifts"][name], tmp_path / "out"
    published_collection.main(sources=raw(entry), reader=entry["reader"], folder=folder)
    assert len(list(folder.iterdir())) == 2 * len(list(folder.glob("*.shifted.npz"))) == 2 * count
    found = [error_of(folder / f"{model}{suffix}.npz") for suffix in ("", ".shifted")]
    assert found == pytest.approx(errors)


def test_imagenet_classes_are_sorted_synsets_whatever_the_order_of_rows(tmp_path):
    (tmp_path / "data/datasets").mkdir(parents=True)
    (tmp_path / "data/predictions/imagenetv2-b-33").mkdir(parents=True)
    images = {"image_filenames": [["a", "n9"], ["b", "n1"], ["c", "n5"]]}
    (tmp_path / "data/datasets/imagenetv2-b-33.json").write_text(json.dumps(images))
    np.save(tmp_path / "data/predictions/imagenetv2-b-33/net.npy", [[2, 0], [1, 0], [1, 2]])
    arrays = published.imagenet_v2(tmp_path, "net", shifted=True)
    assert arrays["labels"].tolist() == ["n9", "n1", "n5"]
    assert arrays["predictions"].tolist() == ["n9", "n5", "n5"]


@pytest.fixture
def convert(tmp_path):
    folder = tmp_path / "notebooks/data/cifar10_net"
    folder.mkdir(parents=True)
    np.save(folder / "scores.npy", np.arange(30.0).reshape(3, 10))
    np.save(folder / "targets.npy", [7, 3, 2])

    def run(**entry):
        entry = {"reader": "expected_cost", "model": "cifar10_net"} | entry
        published.main(sources=[tmp_path], published=entry, predictions=tmp_path / "out.npz")
        return np.load(tmp_path / "out.npz")

    return run


def test_two_classes_keep_their_own_rows_and_logits(convert):
    """Bird is CIFAR-10's class 2, and horse its class 7."""
    arrays = convert(classes=["horse", "bird"])
    assert arrays["labels"].tolist() == arrays["classes"].tolist() == ["horse", "bird"]
    assert arrays["logits"].tolist() == [[7, 2], [27, 22]]


@pytest.mark.parametrize(
    ("entry", "message"),
    [({"model": "other"}, "no outputs of 'other'"), ({"classes": ["bird", "cow"]}, "bird and cow")],
)
def test_an_unknown_model_or_class_is_named(convert, entry, message):
    with pytest.raises(JobError, match=message):
        convert(**entry)


def test_laptop_scale_shows_the_papers_nine_architectures_and_nothing_unused():
    """The lists are those of the paper's Figures 6 and 7."""
    titles = {
        figure: ", ".join(LAPTOP["models"][name]["title"] for name in names)
        for figure, names in panels(LAPTOP).items()
    }
    assert titles["fig03"].startswith("DenseNet-121")
    assert titles["fig06"] == (
        "DenseNet-169, GoogLeNet, Inception-V3, MobileNet-V2, ResNet-18, ResNet-50"
    )
    assert titles["fig07"] == "VGG11-BN, VGG19-BN"
    assert all(model["figures"] for model in LAPTOP["models"].values())

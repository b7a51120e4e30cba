"""The examples of docs/models.md and docs/data.md, run as a user would."""

import json
import re
import shutil

import numpy as np
import pytest
import yaml

from reproduce.datasets.examples import Examples, count_examples
from reproduce.planning.settings import ROOT, load


def examples(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / "docs" / page).read_text("utf-8"), re.S)


@pytest.mark.parametrize("text", examples("models.md", "yaml") + examples("data.md", "yaml"))
def test_documented_settings_are_valid(text):
    own = yaml.safe_load(text)
    settings = load(own)
    for section, entries in own.items():
        assert set(entries) <= set(settings[section])


@pytest.mark.slow
def test_documented_files_of_weights_predict(tmp_path):
    import torch
    from torchvision.models import efficientnet_b7

    from reproduce.models.classifier import build_classifier

    added, _, authors = (load(yaml.safe_load(text)) for text in examples("models.md", "yaml"))
    picture = np.zeros((1, 32, 32, 3), np.uint8), np.zeros(1, np.int64)
    ten, thousand = (Examples("pixels", *picture, tuple(map(str, range(n)))) for n in (10, 1000))
    resnet = build_classifier("cifar_resnet", {"depth": 20}, ten).network
    for model, network, task in [
        (added["models"]["my_resnet"], resnet, ten),
        (authors["models"]["imagenet_efficientnet_b7"], efficientnet_b7(), thousand),
    ]:
        assert "base" not in model
        torch.save(network.state_dict(), file := tmp_path / model["weights"])
        classifier = build_classifier(model["family"], model["options"], task, file)
        with torch.inference_mode():
            classifier.network.eval()
            assert classifier.logits(classifier.encode(task)).shape == (1, len(task.classes))


@pytest.mark.slow
def test_a_shipped_model_runs_from_finished_weights_or_two_files(built):
    import torch
    from safetensors.torch import load_file

    data = built.root / "data/tiny"
    torch.save(
        load_file(data / "models/digits_cnn/current/weights.safetensors"), built.root / "mine.pt"
    )
    shutil.copy(data / "predictions/coloured_mnist_mlp.npz", built.root / "same.npz")
    shutil.copy(data / "predictions/coloured_mnist_mlp.flipped.npz", built.root / "swapped.npz")
    before = built.results()
    shutil.rmtree(data / "models")
    shutil.rmtree(data / "predictions")
    files = {"predictions": "same.npz", "flipped_predictions": "swapped.npz"}
    own = {"digits_cnn": {"weights": "mine.pt"}, "coloured_mnist_mlp": files}
    built.edit("config.yaml", "models: {}", f"models: {json.dumps(own)}")
    jobs = built.jobs("fig03", "fig04", "fig11")
    assert {"import_flipped_predictions:coloured_mnist_mlp", "merge_shards:digits_cnn"} <= jobs
    assert not [job for job in jobs if job.startswith("train_model")]
    assert built.results() == before


@pytest.mark.slow
def test_the_documented_data_set_is_prepared(fresh, tmp_path):
    (reader,) = examples("data.md", "python")
    imports = "import numpy as np\nfrom .examples import Examples\nfrom .request import Request\n"
    (fresh.root / "src/reproduce/datasets/parts.py").write_text(imports + reader)
    (tmp_path / "mirror/parts").mkdir(parents=True)
    (tmp_path / "mirror/parts/parts.csv").write_text("0,0.5\n1,2.5\n" * 2500)
    credits = dict.fromkeys(["title", "publisher", "page", "terms", "folder"], "parts")
    table = {"parts": credits | {"files": {"parts.csv": None}}}
    (fresh.root / "mine.yaml").write_text(json.dumps(table))
    fresh.append("config.yaml", examples("data.md", "yaml")[-1])
    split = "data/tiny/datasets/parts/test.parquet"
    fresh.run(split, config=["sources_file=mine.yaml", f"mirror={tmp_path / 'mirror'}"])
    assert count_examples(fresh.root / split) == 1000

"""The examples of docs/models.md and docs/data.md, run as a user would."""

import re

import numpy as np
import pytest
import yaml

from reproduce.datasets.examples import Examples, count_examples
from reproduce.planning.settings import ROOT, load


def examples(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / "docs" / page).read_text("utf-8"), re.S)


IMAGENET, SOURCE, DATA_SET = examples("data.md", "yaml")


@pytest.mark.parametrize("text", [*examples("models.md", "yaml"), IMAGENET])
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
def test_the_documented_data_set_is_prepared(fresh, tmp_path):
    (reader,) = examples("data.md", "python")
    (fresh.root / "src/reproduce/datasets/parts.py").write_text(reader)
    (tmp_path / "mirror/parts").mkdir(parents=True)
    (tmp_path / "mirror/parts/parts.csv").write_text("0,0.5\n1,2.5\n" * 2500)
    table = yaml.safe_load(SOURCE)
    table["parts"]["addresses"] = []  # The mirror has the file, and no test may go online.
    (fresh.root / "mine.yaml").write_text(yaml.safe_dump(table))
    fresh.append("config.yaml", DATA_SET)
    split = "data/tiny/datasets/parts/test.parquet"
    fresh.run(split, config=["sources_file=mine.yaml", f"mirror={tmp_path / 'mirror'}"])
    assert count_examples(fresh.root / split) == 1000

import shutil
from dataclasses import replace
from functools import partial

import numpy as np
import pytest
import torch
from safetensors.torch import load_file, save_file

from reproduce.job import JobError
from reproduce.models.class_names import name_outputs, output_columns
from reproduce.models.classifier import build_classifier
from reproduce.models.text_shortcuts import skip_unused_work

OUT_OF_255 = {"mean": [125, 123, 114], "std": [63, 62, 67]}


@pytest.mark.parametrize(
    ("family", "options", "message"),
    [
        ("mlp", {"hiden": [3]}, "options of family mlp are hidden.*'hiden'"),
        ("torchvision", {}, "missing a required argument: 'architecture'"),
        ("torchvision", {"architecture": "resnet17"}, "no classifier called 'resnet17'"),
        ("torchvision", {"architecture": "squeezenet1_1", "linear_head": True}, "is for VGG"),
        ("torchvision", {"architecture": "squeezenet1_1", "skip_downsampling": 9}, "0 and 4"),
        ("cifar_resnet", {"depth": 100}, r"6n \+ 2"),
        ("cifar_resnet", {"depth": 8, "augmentation": "mix"}, "'mix' is not one of none"),
        ("cifar_resnet", {"depth": 8, "normalisation": {"mean": [0.5] * 3}}, "must be {mean"),
        ("cifar_resnet", {"depth": 8, "normalisation": OUT_OF_255}, "pixels from 0 to 1"),
        ("timm", {}, "needs `weights`"),
        ("transformers_text", {}, "reads text inputs, but the data set holds pixels"),
    ],
)
def test_bad_options_name_the_cause(digits, family, options, message):
    with pytest.raises(JobError, match=message):
        build_classifier(family, options, digits)


def test_bad_checkpoints_name_the_cause(digits, tmp_path):
    (tmp_path / "model.bin").write_text("not safetensors")
    (tmp_path / "text.pt").write_text("not torch's")
    (tmp_path / "empty.pt").touch()
    torch.save(torch.nn.Linear(1, 1), tmp_path / "whole.pt")
    torch.save({"epoch": 3}, tmp_path / "epoch.pt")
    save_file({"other": torch.zeros(1)}, tmp_path / "other.safetensors")
    for name, message in [
        ("absent.safetensors", "do not exist"),
        ("model.bin", "not a safetensors file"),
        ("text.pt", "is damaged"),
        ("empty.pt", "is damaged"),
        ("whole.pt", r"only running its code.*network\.state_dict"),
        ("epoch.pt", "holds no state dict"),
        ("other.safetensors", "does not fit this network.*Missing key"),
        (".", "reads one .safetensors or .pt file"),
    ]:
        with pytest.raises(JobError, match=message):
            build_classifier("mlp", {}, digits, tmp_path / name)


@pytest.mark.parametrize("name", ["mine.pt", "mine.pth.tar"])
@pytest.mark.parametrize(
    "saved",
    [
        lambda network: network.state_dict(),
        lambda network: torch.nn.DataParallel(network).state_dict(),
        lambda network: {"epoch": 3, "state_dict": network.state_dict()},
    ],
)
def test_a_state_dict_opens_as_torch_saved_it(digits, tmp_path, name, saved):
    mine = build_classifier("mlp", {}, digits)
    torch.save(saved(mine.network), tmp_path / name)
    opened = build_classifier("mlp", {}, digits, tmp_path / name)
    assert torch.equal(opened.logits(mine.encode(digits)), mine.logits(mine.encode(digits)))


def test_a_files_outputs_can_be_named(digits, tmp_path):
    mine = build_classifier("mlp", {}, digits)
    torch.save(mine.network.state_dict(), tmp_path / "mine.pt")
    options, inputs = {"outputs": [*range(1, 10), 0]}, mine.encode(digits)
    opened = build_classifier("mlp", options, digits, tmp_path / "mine.pt")
    assert torch.equal(opened.logits(inputs), mine.logits(inputs).roll(1, dims=1))


def test_a_file_fills_its_base_but_the_order_of_its_outputs_is_never_guessed(pairs, small_bert):
    build = partial(build_classifier, "transformers_text", examples=pairs)
    file = {"weights": small_bert / "model.safetensors", "base": small_bert}
    with pytest.raises(JobError, match=r"may follow its base.*options\.outputs"):
        build({}, **file)
    mine = build({"outputs": ["contradiction", "entailment", "neutral"]}, **file)
    published = build({}, weights=small_bert)
    assert torch.equal(mine.logits(mine.encode(pairs)), published.logits(mine.encode(pairs)))


@pytest.mark.parametrize(
    ("family", "options"),
    [("cifar_resnet", {"depth": 8}), ("torchvision", {"architecture": "squeezenet1_1"})],
)
def test_an_image_model_states_its_normalisation(digits, family, options):
    white = replace(digits.take([0]), inputs=np.full((1, 8, 8, 3), 255, np.uint8))
    own = {"normalisation": {"mean": [0.5, 0.25, 0], "std": [0.25, 0.25, 1]}}
    pixels = build_classifier(family, options | own, white).encode(white)["images"]
    assert pixels[0, :, 0, 0].tolist() == [2, 3, 1]


@pytest.mark.parametrize("tokens", [1, 3, 4, 5, 20])
@pytest.mark.parametrize("model_type", ["bert", "deberta-v2"])
def test_shortcuts_leave_the_logits_of_the_plain_network(model_type, tokens):
    """DeBERTa as in version 3, but with 8 buckets for 256: it buckets from 4 tokens on."""
    from transformers import AutoConfig, AutoModelForSequenceClassification

    sizes = {"hidden_size": 16, "num_hidden_layers": 2, "num_attention_heads": 2}
    sizes |= {"intermediate_size": 32, "vocab_size": 9, "max_position_embeddings": 32}
    relative = {"relative_attention": True, "position_buckets": 8, "share_att_key": True}
    relative |= {"pos_att_type": ["p2c", "c2p"], "pooler_hidden_size": 16}
    settings = sizes | (relative if model_type == "deberta-v2" else {})
    torch.manual_seed(0)
    config = AutoConfig.for_model(model_type, initializer_range=0.5, **settings)
    network = AutoModelForSequenceClassification.from_config(config).eval()
    inputs = {"input_ids": torch.randint(9, (3, tokens)), "attention_mask": torch.ones(3, tokens)}
    inputs["attention_mask"][0, 2:] = 0
    plain = network(**inputs).logits
    skip_unused_work(network)
    torch.testing.assert_close(network(**inputs).logits, plain)
    assert network.base_model(**inputs).last_hidden_state.shape == (3, 1, 16)


def test_the_cifar_stem_gives_the_usual_resnet18(digits):
    """The stock network's 11,689,512 parameters (torchvision's docs), less the two layers cut."""
    options = {"architecture": "resnet18", "size": 32, "skip_downsampling": 2}
    network = build_classifier("torchvision", options, digits).network
    expected = 11_689_512 - 990 * (512 + 1) - 64 * 3 * (7 * 7 - 3 * 3)
    assert sum(parameter.numel() for parameter in network.parameters()) == expected
    body = torch.nn.Sequential(*list(network.children())[:-2])
    assert body(torch.zeros(2, 3, 32, 32)).shape == (2, 512, 4, 4)


def test_outputs_are_never_matched_by_position(pairs, small_bert):
    renamed = replace(pairs, classes=("yes", "maybe", "no"))
    with pytest.raises(JobError, match=r"CONTRADICTION.*yes, maybe, no.*options\.outputs"):
        build_classifier("transformers_text", {}, renamed, small_bert)
    options = {"outputs": ["no", "yes", "maybe"]}
    assert build_classifier("transformers_text", options, renamed, small_bert).columns == [1, 2, 0]


def test_a_model_without_an_output_layer_must_be_trained(pairs, small_bert, tmp_path):
    folder = shutil.copytree(small_bert, tmp_path / "body")
    weights = load_file(small_bert / "model.safetensors")
    body = {name: tensor for name, tensor in weights.items() if "classifier" not in name}
    save_file(body, folder / "model.safetensors")
    with pytest.raises(JobError, match=r"no weights for classifier\.bias"):
        build_classifier("transformers_text", {}, pairs, folder)


def test_long_texts_are_cut(pairs, small_bert):
    classifier = build_classifier("transformers_text", {"max_tokens": 9}, pairs, small_bert)
    assert classifier.encode(pairs)["input_ids"].shape == (7, 9)
    assert classifier.lengths(pairs) == [9] * 7


def test_imagenet_outputs_follow_sorted_synsets_unless_the_model_lists_its_own():
    synsets = [f"n{number:08}" for number in range(1000)]
    backwards = synsets[::-1]
    assert name_outputs(1000, backwards, ["crane"] * 1000, None) == synsets
    assert name_outputs(1000, synsets, backwards, None) == backwards


@pytest.mark.parametrize("outputs", [["a"], ["a", "b", "c"], ["a", "a"]])
def test_no_output_is_dropped_or_used_twice(outputs):
    with pytest.raises(JobError, match="not the data set's classes"):
        output_columns(outputs, ["a", "b"])

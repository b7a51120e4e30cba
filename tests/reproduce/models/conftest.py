import numpy as np
import pytest
from huggingface_hub import hf_hub_download
from sklearn.datasets import load_digits

from reproduce.datasets.examples import Examples, write_examples
from reproduce.models import fetch_weights

# Written for these tests, with the label that SNLI's definitions give.
PAIRS = [
    ("A woman is slicing onions in a small kitchen.", "A woman is preparing food.", 0),
    ("Two boys play football.", "The boys are asleep in bed.", 2),
    ("A man walks down the street with a bag.", "The man is going to visit his mother.", 1),
    ("A brown dog is running across a field of snow at dawn.", "An animal is outside.", 0),
    ("A girl reads.", "Nobody is reading.", 2),
    ("An old couple sit on a bench.", "The couple are waiting for a bus to London.", 1),
    ("A cyclist rides up a hill.", "A person is on a bike.", 0),
]


@pytest.fixture(scope="session")
def digits():
    """scikit-learn's 1,797 handwritten digits, 8 x 8."""
    source = load_digits()
    pixels = (source.images[..., None] * 255 / 16).astype(np.uint8)
    return Examples("pixels", pixels, source.target.astype(np.int64), tuple("0123456789"))


@pytest.fixture(scope="session")
def pairs():
    labels = np.array([pair[2] for pair in PAIRS])
    classes = ("entailment", "neutral", "contradiction")
    return Examples("text", [pair[:2] for pair in PAIRS], labels, classes)


@pytest.fixture
def save(tmp_path):
    def write(examples, name="test"):
        write_examples(tmp_path / f"{name}.parquet", examples)
        return tmp_path / f"{name}.parquet"

    return write


@pytest.fixture
def job(tmp_path, save, digits):
    """The keywords of a small training job."""
    (tmp_path / "stamp").write_text("one")
    return {
        "examples": save(digits.take(slice(300)), "train"),
        "family": "cnn",
        "options": {"channels": [4, 8]},
        "training": {"epochs": 3, "batch_size": 32, "learning_rate": 0.02},
        "seed": 0,
        "code": tmp_path / "stamp",
        "weights": tmp_path / "model/current/weights.safetensors",
        "history": tmp_path / "model/current/history.json",
    }


@pytest.fixture(scope="session")
def hub():
    """The folder of a published model. Only a hub that its own client cannot reach is a skip."""

    def download(name, revision=None):
        try:
            hf_hub_download(name, "config.json")
        except OSError as error:
            pytest.skip(f"needs the Hugging Face hub: {error}")
        return fetch_weights.download(name, revision)

    return download


@pytest.fixture(scope="session")
def small_bert(tmp_path_factory):
    """A folder with a one-layer BERT of random weights, whose outputs are in an unusual order."""
    import torch
    from transformers import BertConfig, BertForSequenceClassification, BertTokenizer

    folder = tmp_path_factory.mktemp("bert")
    words = sorted({word for a, b, _ in PAIRS for word in f"{a} {b}".lower().split()})
    tokens = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *words]
    BertTokenizer({token: code for code, token in enumerate(tokens)}).save_pretrained(folder)
    config = BertConfig(
        vocab_size=len(tokens),
        hidden_size=16,
        num_hidden_layers=1,
        num_attention_heads=2,
        intermediate_size=32,
        initializer_range=0.5,
        id2label={0: "CONTRADICTION", 1: "ENTAILMENT", 2: "NEUTRAL"},
    )
    torch.manual_seed(0)
    BertForSequenceClassification(config).save_pretrained(folder)
    return folder

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from reproduce.models.batches import (
    Batch,
    count_batches,
    load_batches,
    ordered_batches,
    shuffled_batches,
)
from reproduce.models.classifier import build_classifier
from reproduce.models.devices import Device

LENGTHS = st.lists(st.integers(1, 50), min_size=2, max_size=300)


@given(LENGTHS, st.integers(1, 40))
def test_inference_takes_each_row_once_longest_first(lengths, size):
    batches = ordered_batches(len(lengths), size, lengths)
    rows = np.concatenate(batches).tolist()
    assert rows == sorted(range(len(lengths)), key=lambda row: -lengths[row])
    assert all(0 < len(batch) <= size for batch in batches)


@given(LENGTHS, st.integers(2, 40), st.booleans())
def test_training_takes_each_row_once_and_none_alone(lengths, size, text):
    count = len(lengths)
    batches = shuffled_batches(count, size, np.random.default_rng(0), lengths if text else None)
    assert sorted(np.concatenate(batches)) == list(range(count))
    assert len(batches) == count_batches(count, size)
    assert all(1 < len(batch) < 2 * size for batch in batches)


def test_text_training_wastes_little_on_padding():
    rng = np.random.default_rng(0)
    lengths = rng.integers(1, 512, 5000)
    batches = shuffled_batches(5000, 16, rng, lengths.tolist())
    assert sum(len(rows) * lengths[rows].max() for rows in batches) < 1.1 * lengths.sum()


@pytest.mark.filterwarnings("ignore:This DataLoader will create", "ignore:.*fork")
def test_augmentation_is_the_same_with_parallel_loading(digits):
    encode = build_classifier("cifar_resnet", {"depth": 8}, digits).encode_for_training

    def images(loaders, seed):
        batches = (Batch(rows, seed + rows[0].item()) for rows in ordered_batches(20, 4))
        loader = load_batches(digits, batches, encode, Device(loaders=loaders))
        return torch.cat([inputs["images"] for inputs, _ in loader])

    assert torch.equal(images(0, seed=1), images(2, seed=1))
    assert not torch.equal(images(0, seed=1), images(0, seed=100))

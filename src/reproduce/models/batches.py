"""Which rows form each batch, and a loader that prepares them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.utils.data import DataLoader, Dataset

from reproduce.datasets.examples import Examples
from reproduce.models.classifier import Encoder, Inputs
from reproduce.models.devices import Device

Rows = NDArray[np.int64]

# Text is sorted within pools of this many batches: little padding, and batches still vary.
BATCHES_PER_POOL = 50


def ordered_batches(count: int, size: int, lengths: Sequence[int] | None = None) -> list[Rows]:
    """Every row once: in file order, or longest first, so that memory runs out early if at all."""
    rows = np.arange(count) if lengths is None else np.argsort(np.negative(lengths), stable=True)
    return np.split(rows, range(size, count, size))


def shuffled_batches(
    count: int, size: int, rng: np.random.Generator, lengths: Sequence[int] | None = None
) -> list[Rows]:
    """Every row once, in batches of nearly equal size: batch norm cannot use a lone last row."""
    rows = rng.permutation(count)
    if lengths is not None:
        pools = np.arange(count) // (size * BATCHES_PER_POOL)
        rows = rows[np.lexsort((np.asarray(lengths)[rows], pools))]
    batches = np.array_split(rows, count_batches(count, size))
    return [batches[position] for position in rng.permutation(len(batches))]


def count_batches(count: int, size: int) -> int:
    """The length of ``shuffled_batches``."""
    return max(1, count // size)


class Batch(NamedTuple):
    """Seeded by itself, so that augmentation does not depend on the process that does it."""

    rows: Rows
    seed: int = 0


@dataclass(frozen=True)
class _Encoded(Dataset[tuple[Inputs, Tensor]]):
    examples: Examples
    encode: Encoder

    def __getitem__(self, batch: Batch) -> tuple[Inputs, Tensor]:
        examples = self.examples.take(batch.rows)
        generator = torch.default_generator
        state = generator.get_state()
        generator.manual_seed(batch.seed)
        inputs = self.encode(examples)
        generator.set_state(state)
        return inputs, torch.from_numpy(examples.labels)


def load_batches(
    examples: Examples, batches: Iterable[Batch], encode: Encoder, device: Device
) -> DataLoader[tuple[Inputs, Tensor]]:
    """Inputs and labels of each batch in turn, the same for any number of loader processes."""
    return DataLoader(
        _Encoded(examples, encode),
        sampler=batches,
        batch_size=None,
        num_workers=device.loaders,
        pin_memory=device.name == "cuda",
        generator=torch.Generator(),
    )

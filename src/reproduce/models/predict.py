"""Run a model over a split, or over one shard of it.

Batches are planned for the whole split and then dealt to the shards. A row thus meets the same
neighbours and padding however many shards there are, and its logits are the same to the bit.
"""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from reproduce.datasets.examples import Examples, count_examples, read_examples
from reproduce.job import JobError, progress, run
from reproduce.models.batches import Batch, Rows, load_batches, ordered_batches
from reproduce.models.classifier import Classifier, build_classifier
from reproduce.models.devices import Device, choose_device
from reproduce.models.prediction_file import require_accuracy, write_arrays
from reproduce.models.state_files import load_weights


def logits_by_batch(
    classifier: Classifier, examples: Examples, batches: Sequence[Rows], device: Device
) -> Iterator[Tensor]:
    device.place(classifier.network.eval())
    for inputs, _ in load_batches(examples, map(Batch, batches), classifier.encode, device):
        with torch.inference_mode(), device.autocast():
            logits = classifier.logits({name: device.send(v) for name, v in inputs.items()})
        yield logits.float()


def predict(
    classifier: Classifier, examples: Examples, batches: Sequence[Rows], device: Device
) -> NDArray[np.float32]:
    """The logits of the rows in ``batches``, in the order of ``examples``."""
    logits = logits_by_batch(classifier, examples, batches, device)
    parts = list(progress(logits, "Predicting", len(batches)))
    result = torch.cat(parts).cpu().numpy()[np.argsort(np.concatenate(batches))]
    if broken := np.count_nonzero(~np.isfinite(result).all(axis=1)):
        raise JobError(f"the model's logits are not finite in {broken} rows")
    return result


def _read_shard(
    path: Path, classifier: Classifier, batch_size: int, index: int, shards: int
) -> tuple[Examples, list[Rows], int]:
    """Examples that cover the shard, its batches among them, and their first row in the file."""
    count = count_examples(path)
    batches = ordered_batches(count, batch_size)
    if shards > len(batches):
        raise JobError(f"{count} rows make {len(batches)} batches, too few for {shards} shards")
    if classifier.lengths:
        # Dealt in turn, so that each shard gets long and short texts.
        texts = read_examples(path)
        by_length = ordered_batches(count, batch_size, classifier.lengths(texts))
        return texts, by_length[index::shards], 0
    # Consecutive, so that a shard holds only its own pictures in memory.
    own = batches[len(batches) * index // shards : len(batches) * (index + 1) // shards]
    start, stop = int(own[0][0]), int(own[-1][-1]) + 1
    return read_examples(path, slice(start, stop)), [rows - start for rows in own], start


def main(
    *,
    examples: Path,
    family: str,
    options: dict[str, Any],
    batch_size: int,
    predictions: Path,
    initial: Path | None = None,
    base: Path | None = None,
    trained: Path | None = None,
    shard: int = 1,
    shards: int = 1,
    device: str = "cpu",
    gpus: int = 0,
    threads: int = 1,
    deterministic: bool = True,
    least_accuracy: float | None = None,
) -> None:
    """Predict with ``initial`` weights, or with those ``trained`` from them; shard 1 is first."""
    if initial is None and trained is None:
        raise JobError("a model needs `weights`, `training` or both")
    target = choose_device(device, gpus, threads, deterministic)
    first_row = read_examples(examples, slice(1))
    classifier = build_classifier(
        family, options, first_row, initial, base=base, new_head=bool(trained)
    )
    if trained:
        load_weights(classifier.network, trained)
    split, batches, start = _read_shard(examples, classifier, batch_size, shard - 1, shards)
    logits = predict(classifier, split, batches, target)
    rows = np.sort(np.concatenate(batches))
    classes = np.array(split.classes)
    labels = classes[split.labels[rows]]
    print(f"Predicted {len(rows)} rows, on {target.name}")
    arrays = {"labels": labels, "logits": logits}
    if split.clusters is not None:
        arrays["cluster"] = split.clusters[rows]
    if shards > 1:
        arrays["rows"] = start + rows
    arrays["classes"] = classes
    require_accuracy(predictions.stem, arrays, least_accuracy)
    write_arrays(predictions, **arrays)


if __name__ == "__main__":
    run(main)

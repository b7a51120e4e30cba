"""Join the shards of a split into the file that a single job would have written."""

from pathlib import Path

import numpy as np

from reproduce.datasets.examples import count_examples
from reproduce.job import JobError, run
from reproduce.models.prediction_file import write_arrays


def main(*, shards: list[Path], examples: Path, predictions: Path) -> None:
    parts = []
    for shard in shards:
        with np.load(shard) as arrays:
            parts.append(dict(arrays))
    classes = parts[0].pop("classes")
    joined = {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
    rows, count = joined.pop("rows"), count_examples(examples)
    order = np.argsort(rows)
    if not np.array_equal(rows[order], np.arange(count)):
        raise JobError(f"the shards do not hold each of the {count} rows of {examples} once")
    accuracy = np.mean(classes[joined["logits"].argmax(axis=1)] == joined["labels"])
    print(f"Accuracy {accuracy:.4f} on {count} rows")
    write_arrays(
        predictions, **{name: array[order] for name, array in joined.items()}, classes=classes
    )


if __name__ == "__main__":
    run(main)

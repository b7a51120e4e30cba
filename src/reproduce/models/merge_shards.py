"""Join the shards of a split into the file that a single job would have written."""

from pathlib import Path

import numpy as np

from reproduce.datasets.examples import count_examples
from reproduce.job import JobError, run
from reproduce.models.prediction_file import require_accuracy, write_arrays


def main(
    *, shards: list[Path], examples: Path, predictions: Path, least_accuracy: float | None = None
) -> None:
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
    merged = {name: array[order] for name, array in joined.items()} | {"classes": classes}
    require_accuracy(predictions.stem, merged, least_accuracy)
    write_arrays(predictions, **merged)


if __name__ == "__main__":
    run(main)

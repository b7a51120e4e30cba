"""The scatter of Figures 3 and 6 to 10: one model's losses under random label distributions."""

from pathlib import Path

import numpy as np

from reproduce.experiments.weber.evaluations import class_codes, evaluations_of, read_predictions
from reproduce.experiments.weber.label_distributions import sample_label_shifts
from reproduce.files import write_table
from reproduce.job import JobError, run


def main(*, predictions: Path, draws: int, seed: int, shifts: Path) -> None:
    """Write each draw's kind and radius, and a column for each loss that the file can give."""
    outputs = read_predictions(predictions)
    evaluations, _ = evaluations_of(outputs, ("error", "jsd"))
    losses = {metric: evaluation.values for metric, evaluation in evaluations.items()}
    try:
        table = sample_label_shifts(
            class_codes(outputs), losses, draws, np.random.default_rng(seed)
        )
    except ValueError as error:
        raise JobError(f"{predictions}: {error}") from None
    write_table(shifts, table)


if __name__ == "__main__":
    run(main)

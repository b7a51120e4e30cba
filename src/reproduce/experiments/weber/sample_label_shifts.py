"""The scatter of Figures 3 and 6 to 10: one model's losses under random label distributions."""

from pathlib import Path

import numpy as np

from reproduce.experiments.weber.check_shifts import check_shifts
from reproduce.experiments.weber.label_distributions import sample_label_shifts
from reproduce.experiments.weber.samples import read_samples
from reproduce.job import JobError, run
from reproduce.results import write_points
from reproduce.seeds import seed_for


def main(*, predictions: Path, draws: int, confidence: float, seed: int, shifts: Path) -> None:
    """Write each draw's kind and radius, and a column for each loss that the file can give."""
    samples, _ = read_samples(predictions)
    labels = next(iter(samples.values())).labels
    samples.pop("auc", None)  # read for its labels: raw scores give no loss
    losses = {metric: sample.values for metric, sample in samples.items()}
    rng = np.random.default_rng(seed_for(seed, "label shifts"))
    try:
        table = sample_label_shifts(labels, losses, draws, rng)
    except ValueError as error:
        raise JobError(f"{predictions}: {error}") from None
    check_shifts(table, samples, confidence)
    write_points(shifts, table, seed=seed, confidence=confidence)


if __name__ == "__main__":
    run(main)

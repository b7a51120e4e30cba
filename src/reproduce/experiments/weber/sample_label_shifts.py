"""The scatter of Figures 3 and 6 to 10: one model's losses under random label distributions."""

from pathlib import Path

import numpy as np

from reproduce.experiments.weber.check_shifts import check_shifts
from reproduce.experiments.weber.evaluations import class_codes, evaluations_of
from reproduce.experiments.weber.label_distributions import sample_label_shifts
from reproduce.files import write_json
from reproduce.job import JobError, run
from reproduce.results import write_points
from reproduce.seeds import seed_for


def main(
    *, predictions: Path, draws: int, confidence: float, seed: int, shifts: Path, check: Path
) -> None:
    """Write each draw's kind and radius, and a column for each loss that the file can give."""
    evaluations, _ = evaluations_of(predictions, ("error", "jsd", "auc"))
    labels = class_codes(next(iter(evaluations.values())))
    evaluations.pop("auc", None)  # read for its labels: raw scores give no loss
    losses = {metric: evaluation.values for metric, evaluation in evaluations.items()}
    rng = np.random.default_rng(seed_for(seed, "label shifts"))
    try:
        table = sample_label_shifts(labels, losses, draws, rng)
    except ValueError as error:
        raise JobError(f"{predictions}: {error}") from None
    write_json(check, check_shifts(table, evaluations, confidence))
    write_points(shifts, table, seed=seed, confidence=confidence)


if __name__ == "__main__":
    run(main)

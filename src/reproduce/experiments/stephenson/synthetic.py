"""Audit a posterior mean beyond the data and amid them (Stephenson et al. 2022, Appendix B)."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from reproduce.datasets.regressions import noisy_line
from reproduce.experiments.stephenson.cases import picture_of, verdict_of
from reproduce.job import progress, run
from reproduce.results import write_result
from reproduce.seeds import seed_for
from shiftcert import gp

INTERPOLATE_AT = 3.05
EXTRAPOLATE_BY = 0.5
PICTURED_SHIFT = 1


def audit_data_set(
    data_seed: int, settings: dict[str, Any], *, pictured: bool
) -> Iterator[dict[str, Any]]:
    """Try to move the mean by each shift, counted in the fitted posterior's deviations."""
    x, y = noisy_line(np.random.default_rng(data_seed))
    seed = seed_for(data_seed, "audit")
    model = gp.fit(x, y, "se", centre=False, seed=seed)
    uncertainty = gp.hyperparameter_uncertainty(
        model, settings["resampling"], samples=settings["samples"], seed=seed
    )
    tasks = {"extrapolation": x.max() + EXTRAPOLATE_BY, "interpolation": INTERPOLATE_AT}
    for task, at in tasks.items():
        (mean,), (deviation,) = model.predict([at])
        for shift in settings["shifts"]:
            audit = gp.audit(
                model,
                at=[at],
                threshold=mean + shift * deviation,
                perturbation=gp.Spectral(restarts=settings["restarts"]),
                test="paper",
                uncertainty=uncertainty,
                seed=seed,
            )
            case = {"data_seed": data_seed, "task": task, "shift": shift}
            if pictured and shift == PICTURED_SHIFT:
                yield case | picture_of(audit, np.linspace(-0.25, 5.75, 150), seed)
            else:
                yield case | verdict_of(audit)


def main(*, settings: dict[str, Any], seed: int, results: Path) -> None:
    """Audit every data set; the first is pictured, whatever its verdicts."""
    data_seeds = [seed_for(seed, "synthetic data", index) for index in range(settings["data_sets"])]
    cases = [
        case
        for data_seed in progress(data_seeds, "Synthetic data sets")
        for case in audit_data_set(data_seed, settings, pictured=data_seed == data_seeds[0])
    ]
    write_result(results, {"cases": cases}, seed=seed, confidence=None)


if __name__ == "__main__":
    run(main)

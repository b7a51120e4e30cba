"""Audit a posterior mean beyond the data and amid them (Stephenson et al. 2022, Appendix B)."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from reproduce.experiments.stephenson.cases import Array, picture_of, verdict_of
from reproduce.files import write_json
from reproduce.job import progress, run
from shiftcert import gp

DENSE_INPUTS = (3.0, 3.025, 3.075, 3.1)
NOISE_VARIANCE = 1.5
INTERPOLATE_AT = 3.05
EXTRAPOLATE_BY = 0.5
PICTURED_SHIFT = 1


def simulate(data_seed: int) -> tuple[Array, Array]:
    """A noisy line: 25 uniform inputs on [0, 5], and four more around 3.05."""
    rng = np.random.default_rng(data_seed)
    x = np.concatenate([rng.uniform(0, 5, 25), DENSE_INPUTS])
    return x, x + rng.normal(0, np.sqrt(NOISE_VARIANCE), len(x))


def audit_data_set(
    data_seed: int, settings: dict[str, Any], *, pictured: bool
) -> Iterator[dict[str, Any]]:
    """Try to move the mean by each shift, counted in the fitted posterior's deviations."""
    x, y = simulate(data_seed)
    model = gp.fit(x, y, "se", centre=False, seed=data_seed)
    uncertainty = gp.hyperparameter_uncertainty(
        model, settings["resampling"], samples=settings["samples"], seed=data_seed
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
                seed=data_seed,
            )
            case = {"data_seed": data_seed, "task": task, "shift": shift}
            if pictured and shift == PICTURED_SHIFT:
                yield case | picture_of(audit, np.linspace(-0.25, 5.75, 150), data_seed)
            else:
                yield case | verdict_of(audit)


def main(*, settings: dict[str, Any], seed: int, results: Path) -> None:
    """Audit every data set; the first is pictured, whatever its verdicts."""
    count = settings["data_sets"]
    data_seeds = range(seed * count, (seed + 1) * count)
    cases = [
        case
        for data_seed in progress(data_seeds, "Synthetic data sets")
        for case in audit_data_set(data_seed, settings, pictured=data_seed == data_seeds[0])
    ]
    write_json(results, {"cases": cases})


if __name__ == "__main__":
    run(main)

"""Audit a forecast of CO₂ at Mauna Loa (Stephenson et al. 2022, Appendices D and E)."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from reproduce.experiments.stephenson.cases import Array, certificate_of, picture_of
from reproduce.files import read_json
from reproduce.job import JobError, run
from reproduce.results import write_result
from reproduce.seeds import seed_for
from shiftcert import gp

MIN_TRAINING_MONTHS = 24


@dataclass(frozen=True)
class Prior:
    """A kernel, and the hyperparameters from which its fit starts."""

    title: str
    kernel: str
    start: dict[str, float]


# By the name of the experiment.
PRIORS = {
    # Rasmussen and Williams 2006, Section 5.4.3, with the values printed there.
    "co2": Prior(
        "Rasmussen–Williams",
        "se + se*periodic(1) + rq + se",
        {
            "se1.amplitude": 66,
            "se1.lengthscale": 67,
            "se2.amplitude": 2.4,
            "se2.lengthscale": 90,
            "periodic.lengthscale": 1.3,
            "rq.amplitude": 0.66,
            "rq.lengthscale": 1.2,
            "rq.alpha": 0.78,
            "se3.amplitude": 0.18,
            "se3.lengthscale": 1.6 / 12,
            "noise": 0.19,
        },
    ),
    # After Duvenaud et al. 2013. Each part starts where its counterpart above does.
    "co2_automatic": Prior(
        "Automatic statistician's",
        "linear*se + se*(periodic(1) + rq)",
        {
            "se1.lengthscale": 67,
            "se2.lengthscale": 90,
            "periodic.lengthscale": 1.3,
            "rq.lengthscale": 1.2,
            "rq.alpha": 0.78,
            "noise": 0.19,
        },
    ),
}


def audit_forecast(
    years: Array, ppm: Array, prior: Prior, settings: dict[str, Any], seed: int
) -> gp.Audit:
    """Warp time, but not the seasons, until the year's highest monthly mean meets the threshold."""
    training = years < settings["train_before"]
    if training.sum() < MIN_TRAINING_MONTHS:
        raise JobError(
            f"gp.co2.train_before: only {training.sum()} months were measured before "
            f"{settings['train_before']}; a seasonal fit needs {MIN_TRAINING_MONTHS}."
        )
    model = gp.fit(
        years[training],
        ppm[training],
        prior.kernel,
        start=prior.start,
        restarts=settings["fit_restarts"],
        seed=seed,
    )
    return gp.audit(
        model,
        at=mid_months(settings["year"], settings["year"] + 1),
        threshold=settings["threshold"],
        statistic="max",
        perturbation=gp.Warping(unwarped=("periodic",), restarts=settings["restarts"]),
        test="paper",
        uncertainty=settings["resampling"],
        samples=settings["samples"],
        seed=seed,
    )


def mid_months(start: int, stop: int) -> Array:
    """The middle of each month from the start of one year to the start of another."""
    return start + (np.arange(12 * (stop - start)) + 0.5) / 12


def main(*, record: Path, prior: str, settings: dict[str, Any], seed: int, results: Path) -> None:
    """Audit and certify the forecast that one prior makes."""
    stored, own_seed = read_json(record), seed_for(seed, "forecast", prior)
    years, ppm = np.array(stored["years"]), np.array(stored["ppm"])
    audit = audit_forecast(years, ppm, PRIORS[prior], settings, own_seed)
    certificate = gp.certify(audit.model, at=audit.at, threshold=audit.threshold, statistic="max")
    held_out = (years >= settings["train_before"]) & (years < settings["year"] + 1)
    case = {
        "kernel": PRIORS[prior].title,
        "source": stored["source"],
        "train_before": settings["train_before"],
        "year": settings["year"],
        "held_out": {"x": years[held_out], "y": ppm[held_out]},
        "certificate": certificate_of(certificate),
    }
    grid = mid_months(int(years[0]), settings["year"] + 1)
    case |= picture_of(audit, grid, own_seed)
    write_result(results, case, seed=seed, confidence=None)


if __name__ == "__main__":
    run(main)

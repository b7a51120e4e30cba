"""Audit a posterior mean beyond the data and amid them (Stephenson et al. 2022, Appendix B)."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from reproduce.experiments.stephenson.cases import Array, picture_of, verdict_of
from reproduce.job import progress, run
from reproduce.results import write_result
from reproduce.seeds import seed_for
from shiftcert import gp

INTERPOLATE_AT = 3.05
EXTRAPOLATE_BY = 0.5
# The appendix gives no seed. With this one, NumPy's legacy generator yields its x* of 5.29.
PAPER_SEED = 1234
PAPER_FREQUENCIES = np.linspace(0, 3.5, 100)
# Nor does it give its threshold. This one was chosen because it yields the paper's two verdicts.
PICTURED_SHIFT = 0.5


def noisy_line(rng: np.random.Generator | np.random.RandomState) -> tuple[Array, Array]:
    """25 uniform inputs on [0, 5] and four around 3.05, with y = x + noise of variance 1.5."""
    x = np.concatenate([rng.uniform(0, 5, 25), [3.0, 3.025, 3.075, 3.1]])
    return x, x + rng.normal(0, np.sqrt(1.5), len(x))


def audit_paper_data(
    settings: dict[str, Any], seed: int, *, centred: bool
) -> Iterator[dict[str, Any]]:
    """The data that match the paper's, on its grid of frequencies and with its trapezoid rule."""
    x, y = noisy_line(np.random.RandomState(PAPER_SEED))
    seed = seed_for(seed, "synthetic audit")
    model = gp.fit(x, y, "se", centre=centred, seed=seed)
    search = gp.Spectral(
        frequencies=PAPER_FREQUENCIES, quadrature="trapezoid", restarts=settings["restarts"]
    )
    if centred:
        settings = settings | {"samples": settings.get("pictured_samples", settings["samples"])}
    for case, audit in _audits(model, search, settings, seed):
        case |= {"data_seed": PAPER_SEED, "paper_data": True, "centred": centred}
        if centred and case["shift"] == PICTURED_SHIFT:
            yield case | picture_of(audit, np.linspace(-0.25, 5.75, 150), seed)
        else:
            yield case | verdict_of(audit)


def audit_other_data(settings: dict[str, Any], data_seed: int) -> Iterator[dict[str, Any]]:
    """Fresh data from the same recipe. Their fit may need frequencies beyond the paper's grid."""
    x, y = noisy_line(np.random.default_rng(data_seed))
    seed = seed_for(data_seed, "audit")
    model = gp.fit(x, y, "se", seed=seed)
    for case, audit in _audits(model, gp.Spectral(restarts=settings["restarts"]), settings, seed):
        case |= {"data_seed": data_seed, "paper_data": False, "centred": True}
        yield case | verdict_of(audit)


def _audits(
    model: gp.GaussianProcess, search: gp.Spectral, settings: dict[str, Any], seed: int
) -> Iterator[tuple[dict[str, Any], gp.Audit]]:
    """Try to move the mean by each shift, counted in the fitted posterior's deviations."""
    uncertainty = gp.hyperparameter_uncertainty(
        model, settings["resampling"], samples=settings["samples"], seed=seed
    )
    beyond = float(model.x.max()) + EXTRAPOLATE_BY
    for task, at in {"extrapolation": beyond, "interpolation": INTERPOLATE_AT}.items():
        (mean,), (deviation,) = model.predict([at])
        for shift in sorted({*settings["shifts"], PICTURED_SHIFT}):
            audit = gp.audit(
                model,
                at=[at],
                threshold=mean + shift * deviation,
                perturbation=search,
                test="paper",
                uncertainty=uncertainty,
                seed=seed,
            )
            yield {"task": task, "shift": shift}, audit


def main(*, settings: dict[str, Any], seed: int, results: Path) -> None:
    """Audit the paper's data with y centred and as it is, and then other data sets."""
    cases = [
        *audit_paper_data(settings, seed, centred=True),
        *audit_paper_data(settings, seed, centred=False),
    ]
    for index in progress(range(settings["data_sets"]), "Synthetic data sets"):
        cases += audit_other_data(settings, seed_for(seed, "synthetic data", index))
    write_result(results, {"cases": cases}, seed=seed, confidence=None)


if __name__ == "__main__":
    run(main)

"""Turn an audit into plain data, so that figures and findings need no torch."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from shiftcert import gp
from shiftcert.gp.band import MAX_FACTOR

Array = NDArray[np.float64]
# From the scale on which the GP is fitted back to that of the data; must be increasing.
Units = Callable[[Any], Any]

DRAWS = 3
RANGE_POINTS = 24
BAND_DEVIATIONS = 1.6448536269514722  # the band's upper edge is the 95% quantile
RESAMPLING_TITLES = {
    "laplace": "draws from the Laplace approximation",
    "bootstrap": "refits on bootstrap samples",
    "jittered-bootstrap": "refits on jittered bootstrap samples",
    "parametric": "refits on draws from the fitted GP",
}


def judgement_of(audit: gp.Audit, *, histograms: bool = False) -> dict[str, Any]:
    """The part of a verdict that depends on how the hyperparameters were resampled."""
    uncertainty, cutoffs = audit.uncertainty, audit.cutoffs
    distances: dict[str, dict[str, Any]] = {}
    for name, value in audit.distances.items():
        distances[name] = {"value": value, "cutoff": cutoffs[name]}
        if histograms:
            distances[name]["samples"] = uncertainty.distances[name]
    return {
        "verdict": audit.verdict,
        "reached": audit.crossed,
        "resampling": f"{len(uncertainty.samples)} {RESAMPLING_TITLES[uncertainty.method]}",
        "distances": distances,
    }


def verdict_of(audit: gp.Audit, units: Units = np.asarray) -> dict[str, Any]:
    """The verdict and the numbers that it rests on."""
    return judgement_of(audit) | {
        "threshold": units(audit.threshold),
        "baseline": units(audit.baseline),
        "value": units(audit.value),
        "size": audit.size,
        "likelihood_loss": audit.likelihood_loss,
        "hyperparameters": audit.model.hyperparameters,
        "notes": audit.notes,
    }


def picture_of(
    audit: gp.Audit, grid: Array, seed: int, units: Units = np.asarray
) -> dict[str, Any]:
    """The verdict, with the curves on ``grid`` and the histograms that a figure draws."""
    picture = audit.picture(grid=grid, draws=DRAWS, seed=seed)
    case = verdict_of(audit, units) | judgement_of(audit, histograms=True)
    case |= {
        "at": picture["at"].ravel(),
        "observed": {"x": picture["x"].ravel(), "y": units(picture["y"])},
        "posteriors": {
            "x": grid,
            "original": _band(picture["mean0"], picture["sd0"], units),
            "alternative": _band(picture["mean1"], picture["sd1"], units),
        },
        "draws": {
            "x": grid,
            "original": units(picture["draws0"]),
            "alternative": units(picture["draws1"]),
        },
    }
    if audit.perturbation == "warp":
        case["warp"] = {"x": grid, "displacement": picture["warped_grid"].ravel() - grid}
    else:
        case["spectra"] = {
            "frequency": picture["frequencies"],
            "original": picture["density0"],
            "alternative": picture["density1"],
        }
    return case


def certificate_of(certificate: gp.Certificate, units: Units = np.asarray) -> dict[str, Any]:
    """The largest factor that the decision survives, and the statistic's range up to beyond it."""
    reach = min(2 * max(certificate.max_factor, certificate.factor), MAX_FACTOR)
    factors = np.geomspace(1, reach, RANGE_POINTS)
    ranges = units(np.array([[certificate.lower(f), certificate.upper(f)] for f in factors]))
    # With next to no noise, rounding error leaves the range open.
    known = np.isfinite(ranges).all(axis=1)
    return {
        "max_factor": certificate.max_factor,
        "required": certificate.factor,
        "z_score": certificate.z_score,
        "factors": factors[known],
        "lower": ranges[known, 0],
        "upper": ranges[known, 1],
    }


def _band(mean: Array, deviation: Array, units: Units) -> dict[str, Array]:
    margin = BAND_DEVIATIONS * deviation
    return {"mean": units(mean), "lower": units(mean - margin), "upper": units(mean + margin)}

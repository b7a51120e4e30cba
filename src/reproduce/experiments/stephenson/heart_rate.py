"""Audit an alarm on a forecast heart rate (Stephenson et al. 2022, Appendix C)."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from reproduce.experiments.stephenson.cases import (
    Array,
    certificate_of,
    judgement_of,
    picture_of,
    verdict_of,
)
from reproduce.files import read_json
from reproduce.job import JobError, progress, run
from reproduce.results import write_result
from reproduce.seeds import seed_for
from shiftcert import gp

KERNEL = "matern52 + se"
ALARM_BPM = 130
HOURS_AHEAD = 1.5
QUANTILE = 0.95


def audit_patient(
    patient: dict[str, Any], settings: dict[str, Any], seed: int, *, pictured: bool
) -> dict[str, Any]:
    """Fit the standardised log rates, and report in beats per minute."""
    seed = seed_for(seed, "patient", patient["name"])
    hours, log_bpm = np.array(patient["hours"]), np.log(patient["bpm"])
    centre, spread = log_bpm.mean(), log_bpm.std()

    def to_bpm(standardised: Array) -> Array:
        return np.exp(centre + spread * standardised)

    model = gp.fit(hours, (log_bpm - centre) / spread, KERNEL, seed=seed)
    decision: dict[str, Any] = {
        "at": [hours[-1] + HOURS_AHEAD],
        "threshold": (np.log(ALARM_BPM) - centre) / spread,
        "statistic": "quantile",
        "q": QUANTILE,
    }
    samples = settings["samples"]
    if pictured:
        samples = settings.get("pictured_samples", samples)
    audit = gp.audit(
        model,
        **decision,
        perturbation=gp.Spectral(restarts=settings["restarts"]),
        test="paper",
        uncertainty=settings["resampling"],
        samples=samples,
        seed=seed,
    )
    # The appendix does not say how to resample, and that can decide the verdict.
    method = "jittered-bootstrap" if settings["resampling"] == "laplace" else "laplace"
    second = gp.hyperparameter_uncertainty(model, method, samples=samples, seed=seed)
    case = {
        "patient": patient["name"],
        "simulated": patient["simulated"],
        "trend": patient["trend"],
        "certificate": certificate_of(gp.certify(model, **decision), to_bpm),
        "second_judgement": judgement_of(replace(audit, uncertainty=second), histograms=pictured),
    }
    if not pictured:
        return case | verdict_of(audit, to_bpm)
    grid = np.linspace(hours[0], hours[-1] + 2 * HOURS_AHEAD, 250)
    return case | picture_of(audit, grid, seed, to_bpm)


def audited_patients(
    patients: list[dict[str, Any]], per_trend: dict[str, int]
) -> list[dict[str, Any]]:
    """The first so many patients of each trend, and all of a trend that is not named."""
    chosen = []
    for trend in dict.fromkeys(patient["trend"] for patient in patients):
        group = [patient for patient in patients if patient["trend"] == trend]
        chosen += group[: per_trend.get(trend)]
    if not chosen:
        raise JobError(f"gp.heart_rate.per_trend leaves out all {len(patients)} patients.")
    return chosen


def pictured_patients(patients: list[dict[str, Any]]) -> set[str]:
    """The first rising and the first falling patient, or else the first of all.

    The choice sees the records only, so it cannot favour a verdict.
    """
    first = {patient["trend"]: patient["name"] for patient in reversed(patients)}
    return {first[trend] for trend in ("rising", "falling") if trend in first} or {first["other"]}


def main(*, patients: Path, settings: dict[str, Any], seed: int, results: Path) -> None:
    """Audit the patients that the settings ask for."""
    records = audited_patients(read_json(patients), settings.get("per_trend", {}))
    pictured = pictured_patients(records)
    cases = [
        audit_patient(patient, settings, seed, pictured=patient["name"] in pictured)
        for patient in progress(records, "Patients")
    ]
    write_result(results, {"hours_ahead": HOURS_AHEAD, "cases": cases}, seed=seed, confidence=None)


if __name__ == "__main__":
    run(main)

"""How often each check of a GP decision raises an alarm, and whether refits bear it out."""

from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from gpytorch import kernels

from reproduce.experiments.stephenson import calibration_cases as cases
from reproduce.experiments.stephenson.calibration_cases import Array, Decision
from reproduce.experiments.stephenson.calibration_scores import rank_flips
from reproduce.files import read_json
from reproduce.job import progress, run
from reproduce.results import write_result
from reproduce.seeds import seed_for
from shiftcert import gp
from shiftcert.gp.band import Band

Row = dict[str, Any]

PER_INPUT = {
    "se": kernels.RBFKernel,
    "matern52": partial(kernels.MaternKernel, nu=2.5),
    "matern32": partial(kernels.MaternKernel, nu=1.5),
    "matern12": partial(kernels.MaternKernel, nu=0.5),
    "rq": kernels.RQKernel,
}
FIT_RESTARTS = 3
# A larger model is fitted once, from the fit to this many of its rows.
PILOT_ROWS = 250
# The plain rule raises an alarm if the threshold is within this many posterior sd.
Z_LIMIT = 2
TARGETS = {"solid": 0.1, "fragile": 0.75}  # the share of alarms: at most, and at least


def fit(x: Array, y: Array, model: cases.Model, family: str, seed: int) -> gp.GaussianProcess:
    kernel = family + model.added
    if model.per_input:
        kernel = kernels.ScaleKernel(PER_INPUT[family](ard_num_dims=x.shape[1]))
    seed = seed_for(seed, "fit", family)
    pilot = gp.fit(x[:PILOT_ROWS], y[:PILOT_ROWS], kernel, restarts=FIT_RESTARTS, seed=seed)
    if len(x) <= PILOT_ROWS:
        return pilot
    start = {name: it.value for name, it in pilot.parameters.items() if not it.is_fixed}
    return gp.fit(x, y, kernel, start=start, restarts=1)


def ordinary_refits(
    own: gp.GaussianProcess, model: cases.Model, seed: int
) -> dict[str, gp.GaussianProcess]:
    """The fits of the other families that explain the data about as well."""
    x, y, least = own.x.numpy(), own.y.numpy(), own.log_marginal_likelihood - cases.REFIT_NATS
    fits = {name: fit(x, y, model, name, seed) for name in cases.FAMILIES if name != model.family}
    return {name: other for name, other in fits.items() if other.log_marginal_likelihood >= least}


def reaches(model: gp.GaussianProcess, decisions: Sequence[Decision]) -> Array:
    """How many posterior sd the certificate's bound lies from the mean, towards each threshold.

    A decision is certified if its threshold is further. One band serves them all, where
    ``gp.certify`` would decompose the same matrices for each.
    """
    plain, at = model.as_plain(), np.array([decision.at for decision in decisions])
    band = Band(plain, at, plain.gram(np.vstack([plain.x, at])), np.eye(len(at)), rough=True)
    if band.is_singular:
        return np.full(len(at), np.finfo(np.float32).max)
    lower, upper = (band.ellipse(gp.DEFAULT_FACTOR).extreme(side, 0)[0] for side in (-1, 1))
    mean, sd = model.predict(at)
    return np.where([decision.shift > 0 for decision in decisions], upper - mean, mean - lower) / sd


def thresholds(model: gp.GaussianProcess, decisions: Sequence[Decision]) -> Array:
    mean, sd = model.predict([decision.at for decision in decisions])
    return mean + sd * [decision.shift for decision in decisions]


def flips(
    model: gp.GaussianProcess, refits: Iterable[gp.GaussianProcess], decisions: Sequence[Decision]
) -> list[bool]:
    """Whether some refit's mean lies past each decision's threshold."""
    at, sides = [d.at for d in decisions], np.sign([d.shift for d in decisions])
    flipped = np.zeros(len(decisions), bool)
    for refit in refits:
        flipped |= sides * (refit.predict(at)[0] - thresholds(model, decisions)) > 0
    return flipped.tolist()


def audit_options(model: gp.GaussianProcess, samples: int, seed: int) -> dict[str, Row]:
    """For the paper's test as the paper runs it, and for ``gp.audit`` at its defaults."""
    resample = partial(gp.hyperparameter_uncertainty, model, samples=samples, seed=seed)
    paper = {
        "test": "paper",
        "perturbation": "spectral" if model.x.shape[1] == 1 else "warp",
        "uncertainty": resample("jittered-bootstrap"),
    }
    return {"paper": paper, "audit": {"uncertainty": resample("laplace")}}


def _risk(audit: gp.Audit) -> float:
    """At least a half for a non-robust decision, and 0 if no kernel that crosses counts."""
    counts = audit.crossed and not audit.objections
    return audit.cutoff / (audit.cutoff + audit.distance) if counts else 0.0


def check_model(problem: Row, settings: Row, seed: int) -> tuple[Row, list[Row]]:
    """A description of one model, and a row for each of its decisions.

    A row holds each check's alarm, and a risk by which that check ranks the decisions.
    """
    model, x, y = cases.MODELS[problem["name"]], np.array(problem["x"]), np.array(problem["y"])
    name, is_held_back = f"{problem['name']}_{len(x)}", problem["name"] in cases.HELD_BACK
    own = fit(x, y, model, model.family, seed)
    decisions = list(cases.decisions(x, settings["decisions"], seed_for(seed, "decisions", name)))
    rows: list[Row] = [
        {
            "model": name,
            "problem": problem["name"],
            "kind": decision.kind,
            "shift": decision.shift,
            "reach": reach,
            "alarms": {
                "certificate": reach >= abs(decision.shift),
                "z": abs(decision.shift) < Z_LIMIT,
            },
            "risks": {"certificate": reach / abs(decision.shift), "z": 1 / abs(decision.shift)},
        }
        for decision, reach in zip(decisions, reaches(own, decisions).tolist(), strict=True)
    ]
    if is_held_back and len(x) <= settings["refit_rows"]:
        refits = ordinary_refits(own, model, seed).values()
        for row, flipped in zip(rows, flips(own, refits, decisions), strict=True):
            row["flipped"] = flipped
    if is_held_back and len(x) <= settings["audited_rows"]:
        checks = audit_options(own, settings["samples"], seed_for(seed, "hyperparameters", name))
        for index, threshold in enumerate(thresholds(own, decisions)):
            if index % settings["decisions"] >= settings["audited"]:
                continue
            at, search = [decisions[index].at], seed_for(seed, "search", name, index)
            for check, options in checks.items():
                audit = gp.audit(own, at=at, threshold=threshold, seed=search, **options)
                rows[index]["alarms"][check] = not audit.passed
                rows[index]["risks"][check] = _risk(audit)
    return {
        "name": name,
        "title": model.title,
        "half": "held_back" if is_held_back else "tuning",
        "simulated": problem["simulated"],
        "inputs": x.shape[1],
        "n": len(x),
        "degrees_of_freedom": float(gp.solve(own.covariance, gp.gram(own.kernel, own.x)).trace()),
    }, rows


def main(*, problems: Path, settings: Row, seed: int, results: Path) -> None:
    """Check every decision of every model, and rank those that refits flip."""
    checked = [
        check_model(problem, settings, seed)
        for problem in progress(read_json(problems), "Calibration models")
    ]
    rows = [row for _, own in checked for row in own]
    mixed = [row for row in rows if row["kind"] == "mixed" and "flipped" in row]
    summary = {
        "factor": gp.DEFAULT_FACTOR,
        "z_limit": Z_LIMIT,
        "targets": TARGETS,
        "flips": {
            "audited": rank_flips([row for row in mixed if "audit" in row["risks"]], seed),
            "all": rank_flips(mixed, seed),
        },
        "models": [model for model, _ in checked],
        "decisions": rows,
    }
    write_result(results, summary, seed=seed, confidence=None)


if __name__ == "__main__":
    run(main)

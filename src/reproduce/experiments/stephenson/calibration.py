"""How often each check of a GP decision raises an alarm, and whether refits bear it out."""

from collections import Counter
from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from gpytorch import kernels

from reproduce.experiments.stephenson import calibration_cases as cases
from reproduce.experiments.stephenson.calibration_scores import count_alarms, rank_flips
from reproduce.files import read_json
from reproduce.job import progress, run
from reproduce.results import write_result
from reproduce.seeds import seed_for
from shiftcert import gp

PER_INPUT = {
    "se": kernels.RBFKernel,
    "matern52": partial(kernels.MaternKernel, nu=2.5),
    "matern32": partial(kernels.MaternKernel, nu=1.5),
    "matern12": partial(kernels.MaternKernel, nu=0.5),
    "rq": kernels.RQKernel,
}
FIT_RESTARTS = 3
TARGETS = {"solid": 0.1, "fragile": 0.75}  # the share of alarms: at most, and at least


def fit_families(
    x: cases.Array, y: cases.Array, model: cases.Model, seed: int
) -> dict[str, gp.GaussianProcess]:
    """The model's own fit, and each ordinary refit that explains the data about as well."""

    def fit(family: str) -> gp.GaussianProcess:
        kernel = family + model.added
        if model.per_input:
            kernel = kernels.ScaleKernel(PER_INPUT[family](ard_num_dims=x.shape[1]))
        return gp.fit(x, y, kernel, restarts=FIT_RESTARTS, seed=seed_for(seed, "fit", family))

    fits = {family: fit(family) for family in cases.FAMILIES}
    least = fits[model.family].log_marginal_likelihood - cases.REFIT_NATS
    return {name: fit for name, fit in fits.items() if fit.log_marginal_likelihood >= least}


def check_model(
    name: str, problem: dict[str, Any], settings: dict[str, Any], seed: int
) -> tuple[dict[str, Any], list[dict[str, Any]]]:
    """A description of one model, and a row for each of its decisions."""
    model, x, y = cases.MODELS[name], np.array(problem["x"]), np.array(problem["y"])
    fits = fit_families(x, y, model, seed)
    own = fits.pop(model.family)
    uncertainty = gp.hyperparameter_uncertainty(
        own, samples=settings["samples"], seed=seed_for(seed, "hyperparameters", name)
    )
    rows = []
    seen: Counter[str] = Counter()
    for decision in cases.decisions(x, max(settings["audited"], settings["mixed"]), seed):
        seen[decision.kind] += 1
        audited = seen[decision.kind] <= settings["audited"]
        if audited or decision.kind == "mixed":
            search = seed_for(seed, "search", name, decision.kind, seen[decision.kind])
            row = check(decision, own, fits.values(), uncertainty if audited else None, search)
            rows.append({"model": name, "audited": audited} | row)
    return {
        "name": name,
        "title": model.title,
        "half": "held_back" if name in cases.HELD_BACK else "tuning",
        "simulated": problem["simulated"],
        "inputs": x.shape[1],
        "n": len(x),
        "refits": list(fits),
    }, rows


def check(
    decision: cases.Decision,
    model: gp.GaussianProcess,
    refits: Iterable[gp.GaussianProcess],
    uncertainty: gp.Uncertainty | None,
    seed: int,
) -> dict[str, Any]:
    """Each check at its defaults: its alarm, and a risk that ranks decisions by its doubt.

    The two audits are slow, and run only if given the hyperparameters' ``uncertainty``.
    """
    at = decision.at[None]
    (mean,), (deviation,) = model.predict(at)
    threshold = mean + decision.shift * deviation
    certificate = gp.certify(model, at=at, threshold=threshold)
    alarms = {"certificate": not certificate.certified}
    risks = {"certificate": 1 / certificate.max_factor, "z": 1 / abs(decision.shift)}
    audits = (
        both_audits(model, at=at, threshold=threshold, uncertainty=uncertainty, seed=seed)
        if uncertainty
        else {}
    )
    for name, audit in audits.items():
        alarms[name] = audit.verdict == "non-robust"
        risks[name] = _risk(audit)
    return {
        "kind": decision.kind,
        "shift": decision.shift,
        "flipped": any((fit.predict(at)[0][0] - threshold) * decision.shift > 0 for fit in refits),
        "max_factor": certificate.max_factor,
        "alarms": alarms,
        "risks": risks,
    }


def both_audits(model: gp.GaussianProcess, **question: Any) -> dict[str, gp.Audit]:
    """The paper's test and ``gp.audit``'s default, which share their slowest step: the warps."""
    found: list[Any] = []

    class SearchedOnce(gp.Warping):
        def search(self, decision: Any, seed: int) -> list[Any]:
            found[:] = found or super().search(decision, seed)
            return found

    audit = partial(gp.audit, model, **question)
    paper, ours = (audit(perturbation=SearchedOnce(), test=test) for test in ("paper", "strict"))
    if ours.verdict != "non-robust" and model.x.shape[1] == 1:
        ours = max(ours, audit(perturbation=gp.Spectral(restarts=1)), key=_risk)
    return {"paper": paper, "audit": ours}


def _risk(audit: gp.Audit) -> float:
    """At least a half for a non-robust decision, and 0 if no kernel that crosses counts."""
    counts = audit.crossed and not audit.objections
    return audit.cutoff / (audit.cutoff + audit.distance) if counts else 0.0


def main(*, problems: Path, settings: dict[str, Any], seed: int, results: Path) -> None:
    """Check every decision of every model, and sum them up."""
    checked = [
        check_model(name, problem, settings, seed)
        for name, problem in progress(read_json(problems).items(), "Calibration models")
    ]
    rows = [row for _, own in checked for row in own]
    audited: dict[str, list[dict[str, Any]]] = {"tuning": [], "held_back": []}
    for model, own in checked:
        audited[model["half"]] += (row for row in own if row["audited"])
    mixed = [row for row in rows if row["kind"] == "mixed"]
    summary = {
        "factor": gp.DEFAULT_FACTOR,
        "targets": TARGETS,
        "alarms": {half: count_alarms(own) for half, own in audited.items()},
        "flips": {
            "audited": rank_flips([row for row in mixed if row["audited"]], seed),
            "all": rank_flips(mixed, seed),
        },
        "models": [model for model, _ in checked],
        "decisions": rows,
    }
    write_result(results, summary, seed=seed, confidence=None)


if __name__ == "__main__":
    run(main)

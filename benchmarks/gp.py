"""The certificate and the audit of a Gaussian process, on Mauna Loa and on synthetic data.

Mauna Loa needs the Scripps record, in $SHIFTCERT_DATA_MIRROR/co2 or data/raw/co2, and has one size.
"""

import os
import statistics
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import torch
from sklearn.gaussian_process import GaussianProcessRegressor, kernels

from benchmarks.harness import Case
from reproduce.datasets.co2 import read_release
from reproduce.findings.stephenson.warps import PUBLISHED_HYPERPARAMETERS
from shiftcert import gp
from shiftcert.gp.kernels.tree import base_kernels_of
from shiftcert.gp.search.decision import Decision
from shiftcert.gp.search.over_warps import WarpObjective

KERNEL = "se + se*periodic(1) + rq + se"
THRESHOLD_PPM = 415
MAX_DISTANCE = 12
AUTHORS_STEPS, TIMED_STEPS, AUTHORS_EPSILON = 5001, 20, 0.15


def cases(factor: int) -> Iterator[Case]:
    yield synthetic_search(25 * factor)
    if factor == 1:
        yield largest_certificate()
    folder = Path(os.environ.get("SHIFTCERT_DATA_MIRROR") or "data/raw") / "co2"
    if not folder.is_dir():
        print(f"Skipped Mauna Loa: {folder} does not exist.", file=sys.stderr)
    elif factor == 1:
        yield from mauna_loa(folder)


def synthetic_search(count: int) -> Case:
    rng = np.random.default_rng(0)
    x = np.append(rng.uniform(0, 5, count), [3, 3.025, 3.075, 3.1])
    model = gp.fit(x, x + rng.normal(0, 1.5**0.5, len(x)), "se", centre=False)
    mean, sd = model.predict(5.29)
    unused = gp.hyperparameter_uncertainty(model, samples=2)

    def search() -> str:
        threshold = (mean - sd).item()
        result = gp.audit(
            model, at=5.29, threshold=threshold, perturbation="spectral", uncertainty=unused
        )
        return f"ε = {result.size:.3f}" if result.crossed else "**did not cross**"

    return Case(f"Synthetic search for the least ε, {len(x)} points", search, max_seconds=2)


def largest_certificate() -> Case:
    rng = np.random.default_rng(0)
    x = rng.uniform(0, 10, (gp.MAX_POINTS, 3))
    y = np.sin(x).sum(1) + rng.normal(0, 0.1, len(x))
    kernel = kernels.Matern(3, nu=2.5)
    model = GaussianProcessRegressor(kernel, alpha=0.01, optimizer=None).fit(x, y)
    return Case(
        f"GP certificate, {len(x):,} points in 3 columns",
        lambda: certified(model, at=[5, 5, 5], threshold=0),
        baseline=lambda: GaussianProcessRegressor(kernel, alpha=0.01).fit(x, y),
        baseline_name="scikit-learn's fit of the lengthscale",
        repeats=1,
        max_seconds=20,
    )


def certified(model: object, **decision: Any) -> str:
    return f"factor {gp.certify(model, **decision).to_dict()['max_factor']:.2f}"


def audited(model: object, **options: Any) -> str:
    """The samples' distances are computed on first use, so the cut-off is asked for."""
    result = gp.audit(model, samples=200, **options)
    return f"{result.verdict}; cut-off {result.cutoff:.3g}"


def mauna_loa(folder: Path) -> Iterator[Case]:
    record = read_release(folder)
    x, y = np.array(record.years), np.array(record.ppm)
    at, grid = x[np.floor(x) == 2019], np.linspace(x[0], x[-1], 600)
    model = gp.condition(x[x < 2003], y[x < 2003], KERNEL, PUBLISHED_HYPERPARAMETERS)
    decision = {"at": at, "statistic": "max", "threshold": THRESHOLD_PPM}
    unused = gp.hyperparameter_uncertainty(model, samples=2)
    distances: list[float] = []

    def warp_with_next_seed() -> str:
        warping, seed = gp.Warping(grid=grid), len(distances)
        result = gp.audit(
            model, **decision, perturbation=warping, uncertainty=unused, seed=seed, test="paper"
        )
        distances.append(result.distance if result.crossed else np.inf)
        median = statistics.median(distances)
        outcome = "met" if median <= MAX_DISTANCE else "**missed**"
        return f"median distance {median:.1f} over {seed + 1} seeds; {MAX_DISTANCE} {outcome}"

    yield Case(
        "CO₂ warp to 415 ppm, best of 5 networks",
        warp_with_next_seed,
        baseline=lambda: adam_steps(Decision(model, **decision), torch.tensor(grid)[:, None]),
        baseline_name=f"The authors' {AUTHORS_STEPS:,} Adam steps, scaled from {TIMED_STEPS}",
        baseline_multiple=AUTHORS_STEPS / TIMED_STEPS,
        repeats=5,
        max_seconds=5,
    )
    fit = partial(
        gp.fit, x[x < 2004], y[x < 2004], KERNEL, start=PUBLISHED_HYPERPARAMETERS, restarts=1
    )
    fitted = fit()
    yield Case(
        "CO₂ certificate",
        lambda: certified(fitted, **decision),
        baseline=fit,
        baseline_name="one fit of the model",
        max_seconds=0.5,
    )
    for test in ("strict", "paper"):
        yield Case(
            f"Whole CO₂ audit, 200 hyperparameter samples, {test} test",
            partial(audited, fitted, **decision, test=test),
            baseline=fit,
            baseline_name="one fit of the model",
            repeats=1,
            max_seconds=5,
        )


def adam_steps(decision: Decision, grid: torch.Tensor) -> None:
    """The authors' procedure for one network, on our kernels."""
    objective = WarpObjective(decision, [base_kernels_of(decision.model.kernel)["periodic"]])
    warp = gp.Warp(decision.model.x)
    optimiser = torch.optim.Adam(warp.parameters())
    for _ in range(TIMED_STEPS):
        optimiser.zero_grad()
        miss = decision.gap * (objective(warp(decision.points)) - 1)
        (miss.square() + (warp(grid) - grid).square().mean() / AUTHORS_EPSILON).backward()
        optimiser.step()

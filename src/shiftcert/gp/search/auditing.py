"""Would an equally plausible kernel decide otherwise? (Stephenson et al. 2022, Algorithm 1)."""

from contextlib import suppress
from numbers import Real
from typing import Any

import torch

from shiftcert.errors import InputError, check_choice
from shiftcert.gp.certificate import certify
from shiftcert.gp.inputs import check_count
from shiftcert.gp.model.distances import DISTANCES
from shiftcert.gp.model.process import GaussianProcess, as_process
from shiftcert.gp.model.uncertainty import METHODS, Uncertainty, hyperparameter_uncertainty
from shiftcert.gp.search.decision import Custom, Decision
from shiftcert.gp.search.over_spectra import Spectral
from shiftcert.gp.search.over_warps import Warping
from shiftcert.gp.search.result import Audit

TESTS = ("strict", "paper")


@torch.inference_mode(False)
@torch.enable_grad()
def audit(
    model: Any,
    *,
    at: Any,
    threshold: float | None = None,
    statistic: str | Custom = "mean",
    q: float | None = None,
    with_noise: bool = False,
    perturbation: str | Warping | Spectral | None = None,
    uncertainty: str | Uncertainty = "laplace",
    samples: int = 200,
    distance: str | None = None,
    percentile: float = 95.0,
    seed: int = 0,
    test: str = "strict",
) -> Audit:
    """Look for a kernel, interchangeable with the model's, that moves a statistic past a threshold.

    The search is that of Stephenson et al. (2022). It can show that a decision is not robust, and
    never that it is; `certify` does that, and describes `model`, `at`, `threshold`, `q` and
    `with_noise`.

    Args:
        statistic: As for `certify`, or a smooth function of the posterior's (mean, sd) at `at`,
            written for NumPy or torch.
        perturbation: "warp" or "spectral", or `Warping` or `Spectral` with options. By default
            a warp, and then, under the strict test and where it applies, the spectrum.
        uncertainty: A method of `hyperparameter_uncertainty`, or its result for this model.
        samples: The number of hyperparameter samples.
        distance: Which of `DISTANCES` decides whether two kernels are interchangeable. By
            default "kl", or "wasserstein" under the paper's test.
        percentile: They are if their distance is at most this percentile of the samples'.
        seed: Seeds the search and the samples.
        test: The "paper" looks at the distance alone, which lets many warps through.
            "strict" also discounts a kernel whose log marginal likelihood is lower by more than 5,
            and a warp that folds or moves the inputs by more than 0.15 sd (root mean square).

    Example:
        >>> from shiftcert import gp
        >>> line = gp.fit(range(8), [0.1, 1.2, 1.9, 3.1, 3.8, 5.2, 5.9, 7.1], "se")
        >>> audit(line, at=3, threshold=5, samples=20).verdict
        'not-found'
    """
    check_choice("test", test, TESTS)
    is_strict = test == "strict"
    if not isinstance(perturbation, Warping | Spectral | None):
        check_choice("perturbation", perturbation, ("warp", "spectral"))
        perturbation = Warping() if perturbation == "warp" else Spectral()
    name = ("kl" if is_strict else "wasserstein") if distance is None else distance
    check_choice("distance", name, DISTANCES)
    check_count(seed, "seed", least=0)
    if not (isinstance(percentile, Real) and 0 <= percentile <= 100):
        raise InputError(f"percentile must be 0 to 100, not {percentile!r}")
    process = as_process(model, at)
    if isinstance(uncertainty, Uncertainty):
        _check_same_model(uncertainty.model, process)
    else:
        check_choice("uncertainty", uncertainty, METHODS)
        check_count(samples, "samples", least=2)
    decision = Decision(process, at, statistic, threshold, q, with_noise)
    certificate = None
    if not callable(statistic):
        certificate = certify(
            process, at=at, threshold=threshold, statistic=statistic, q=q, with_noise=with_noise
        )
    kernels = (perturbation or Warping()).search(decision, seed)
    if not isinstance(uncertainty, Uncertainty):
        uncertainty = hyperparameter_uncertainty(process, uncertainty, samples=samples, seed=seed)
    shared = (uncertainty, certificate, test, name, float(percentile), int(seed))
    best = min((Audit(decision, kernel, *shared) for kernel in kernels), key=_weakness)
    if is_strict and perturbation is None and best.passed:
        with suppress(InputError):  # Only a stationary kernel of one input has a spectrum.
            (reshaped,) = Spectral(restarts=1).search(decision, seed)
            best = min(best, Audit(decision, reshaped, *shared), key=_weakness)
    return best


def _weakness(result: Audit) -> tuple[int, float]:
    """A kernel that does not fold is the better witness, even if it is a little further."""
    if not result.crossed:
        return 4, abs(result.value - result.threshold)
    if result.interchangeable:
        return (1 if result.folds else 0), result.distance
    return (3 if result.objections else 2), result.distance


def _check_same_model(sampled: GaussianProcess, audited: GaussianProcess) -> None:
    if not (
        torch.equal(sampled.y, audited.y) and torch.equal(sampled.covariance, audited.covariance)
    ):
        raise InputError("the uncertainty was computed for another model")

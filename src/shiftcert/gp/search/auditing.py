"""Would an equally plausible kernel decide otherwise? (Stephenson et al. 2022, Algorithm 1)."""

from dataclasses import replace
from numbers import Real
from typing import Any

import torch

from shiftcert.errors import InputError, check_choice
from shiftcert.gp.certificate import certify
from shiftcert.gp.inputs import check_count
from shiftcert.gp.kernels.tree import gram
from shiftcert.gp.model.conversion import as_process
from shiftcert.gp.model.distances import DISTANCES, DistancesFrom
from shiftcert.gp.model.process import GaussianProcess
from shiftcert.gp.model.uncertainty import METHODS, Uncertainty, hyperparameter_uncertainty
from shiftcert.gp.reading import as_plain, check_columns
from shiftcert.gp.search.decision import Alternative, Custom, Decision
from shiftcert.gp.search.over_spectra import Spectral
from shiftcert.gp.search.over_warps import Warping
from shiftcert.gp.search.result import Audit

TESTS = ("strict", "paper")
# A loss of log marginal likelihood that is a Bayes factor of about 150.
_POOR_FIT = 5.0
# In standard deviations of the inputs. With several columns, a warp can carry `at` through empty
# space, which neither the likelihood nor a distance sees.
_FURTHEST_WARP = 0.15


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
        test: The "paper" looks at the distance alone, and calls most solid decisions non-robust.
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
    process = as_process(model)
    check_columns(model, at)
    if isinstance(uncertainty, Uncertainty):
        _check_same_model(uncertainty.model, process)
    else:
        check_choice("uncertainty", uncertainty, METHODS)
        check_count(samples, "samples", least=2)
    plain = as_plain(process)
    decision = Decision(process, at, statistic, threshold, q, with_noise)
    first = perturbation or Warping()
    alternatives = first.search(decision, seed)
    if not isinstance(uncertainty, Uncertainty):
        uncertainty = hyperparameter_uncertainty(process, uncertainty, samples=samples, seed=seed)
    question = {"threshold": threshold, "statistic": statistic, "q": q}
    question["with_noise"] = with_noise and q is not None
    certificate = None if callable(statistic) else certify(plain, at=decision.at, **question)
    distances_to = DistancesFrom(process.covariance)
    notes = (*process.notes, *decision.notes, *uncertainty.notes)

    def assess(alternative: Alternative, search: Warping | Spectral) -> Audit:
        perturbed = decision.under(alternative.kernel)
        value = decision.exact_value(perturbed)
        crossed, doubts = _verify_crossing(decision, perturbed, value)
        loss = process.log_marginal_likelihood - perturbed.log_marginal_likelihood
        if crossed and loss > _POOR_FIT and not is_strict:
            doubts += (
                f"The paper's test compares priors, and does not see that {_rejected(loss)}.",
            )
        return Audit(
            model=process,
            alternative=perturbed,
            at=decision.at.numpy(),
            statistic=decision.statistic.description,
            threshold=decision.threshold,
            baseline=decision.baseline,
            value=value,
            crossed=crossed,
            perturbation="warp" if isinstance(search, Warping) else "spectral",
            size=alternative.size,
            distance_name=name,
            distances=distances_to.only(name, perturbed.covariance),
            uncertainty=uncertainty,
            percentile=float(percentile),
            seed=int(seed),
            notes=(*notes, *alternative.notes, *doubts),
            test=test,
            folds=alternative.folds,
            likelihood_loss=loss,
            objections=_objections(alternative, loss) if is_strict else (),
            certificate=certificate,
            is_level=decision.statistic.is_level,
        )

    best = min((assess(alternative, first) for alternative in alternatives), key=_weakness)
    if is_strict and perturbation is None and best.verdict != "non-robust":
        try:
            (reshaped,) = Spectral(restarts=1).search(decision, seed)
        except InputError:
            best = replace(best, notes=(*best.notes, "Only warps were tried on this model."))
        else:
            best = min(best, assess(reshaped, Spectral()), key=_weakness)
    return replace(best, distances=distances_to(best.alternative.covariance))


def _weakness(result: Audit) -> tuple[int, float]:
    """A kernel that does not fold is the better witness, even if it is a little further."""
    if not result.crossed:
        return 4, abs(result.value - result.threshold)
    rank = result.folds if result.interchangeable else 2 + bool(result.objections)
    return rank, result.distance


def _objections(alternative: Alternative, loss: float) -> tuple[str, ...]:
    moves = f"the warp moves the inputs by {alternative.displacement:.2g} sd"
    faults = {
        "the warp folds": alternative.folds,
        f"{moves}, which is over {_FURTHEST_WARP}": alternative.displacement > _FURTHEST_WARP,
        _rejected(loss): loss > _POOR_FIT,
    }
    return tuple(fault for fault, is_present in faults.items() if is_present)


def _rejected(loss: float) -> str:
    return f"the data reject the alternative: its log marginal likelihood is lower by {loss:,.0f}"


def _verify_crossing(
    decision: Decision, perturbed: GaussianProcess, value: float
) -> tuple[bool, tuple[str, ...]]:
    """Whether the value is past the threshold by more than rounding error, and any caveats."""
    notes = []
    if perturbed.jitter:
        notes.append(f"The alternative kernel needed a further jitter of {perturbed.jitter:.2g}.")
    if abs(value - decision.baseline) < 0.01 * abs(decision.gap):
        notes.append("The statistic barely responded to this kind of perturbation.")
    if crossed := decision.is_crossed_by(value):
        _, error = decision.progress_and_error(gram(perturbed.kernel, decision.points))
    if crossed and not abs(value - decision.threshold) > error * abs(decision.gap):
        crossed = False
        notes.append(
            "The alternative's statistic is within rounding error of the threshold, so it does not "
            "count as crossing. A model with more noise is better conditioned."
        )
    return crossed, tuple(notes)


def _check_same_model(sampled: GaussianProcess, audited: GaussianProcess) -> None:
    if not (
        torch.equal(sampled.y, audited.y) and torch.equal(sampled.covariance, audited.covariance)
    ):
        raise InputError("the uncertainty was computed for another model")

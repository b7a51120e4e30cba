"""Would an equally plausible kernel decide otherwise? (Stephenson et al. 2022, Algorithm 1)."""

from numbers import Real
from typing import Any

import torch

from shiftcert.errors import InputError
from shiftcert.gp.inputs import check_choice, check_count
from shiftcert.gp.kernels.vocabulary import gram
from shiftcert.gp.model.conversion import as_process
from shiftcert.gp.model.distances import DISTANCES, DistancesFrom
from shiftcert.gp.model.process import GaussianProcess
from shiftcert.gp.model.uncertainty import METHODS, Uncertainty, hyperparameter_uncertainty
from shiftcert.gp.result import Audit
from shiftcert.gp.search.decision import Alternative, Decision, Statistic
from shiftcert.gp.search.over_spectra import Spectral
from shiftcert.gp.search.over_warps import Warping

# A loss of log marginal likelihood that is a Bayes factor of about 150.
_POOR_FIT = 5.0


@torch.inference_mode(False)
@torch.enable_grad()
def audit(
    model: Any,
    *,
    at: Any,
    threshold: float,
    statistic: Statistic = "mean",
    q: float | None = None,
    with_noise: bool = False,
    perturbation: str | Warping | Spectral = "warp",
    uncertainty: str | Uncertainty = "laplace",
    samples: int = 200,
    distance: str = "wasserstein",
    percentile: float = 95.0,
    seed: int = 0,
) -> Audit:
    """Look for a kernel, interchangeable with the model's, that moves a statistic past a threshold.

    Args:
        model: A fitted scikit-learn GaussianProcessRegressor, a GPyTorch ExactGP, or the result
            of `fit`. It is left unchanged.
        at: The inputs that the decision is about.
        threshold: In the units of the predictions, on either side of the model's own statistic.
        statistic: The "mean", "max" or "min" over `at` of the posterior mean; the "quantile" `q`
            of the posterior, at its highest over `at` if q ≥ 0.5 and otherwise at its lowest; or
            a smooth function of the posterior's (mean, sd) at `at`, written for NumPy or torch.
        q: The level of the quantile.
        with_noise: Whether sd is that of a new observation, or of the noiseless function.
        perturbation: "warp" or "spectral", or `Warping` or `Spectral` with options.
        uncertainty: A method of `hyperparameter_uncertainty`, or its result for this model.
        samples: The number of hyperparameter samples.
        distance: Which of `DISTANCES` decides whether two kernels are interchangeable.
        percentile: They are if their distance is at most this percentile of the samples'.
        seed: Seeds the search and the samples.
    """
    if not isinstance(perturbation, Warping | Spectral):
        check_choice(perturbation, "perturbation", ("warp", "spectral"))
        perturbation = Warping() if perturbation == "warp" else Spectral()
    check_choice(distance, "distance", DISTANCES)
    check_count(seed, "seed", least=0)
    if not (isinstance(percentile, Real) and 0 <= percentile <= 100):
        raise InputError(f"percentile must be 0 to 100, not {percentile!r}")
    process = as_process(model)
    if isinstance(uncertainty, Uncertainty):
        _check_same_model(uncertainty.model, process)
    else:
        check_choice(uncertainty, "uncertainty", METHODS)
        check_count(samples, "samples", least=2)
    decision = Decision(process, at, statistic, threshold, q, with_noise)
    alternatives = perturbation.search(decision, seed)
    if not isinstance(uncertainty, Uncertainty):
        uncertainty = hyperparameter_uncertainty(process, uncertainty, samples=samples, seed=seed)

    distances_to = DistancesFrom(process.covariance)
    notes = (*process.notes, *decision.notes, *uncertainty.notes)

    def assess(alternative: Alternative) -> Audit:
        perturbed = decision.under(alternative.kernel)
        value = decision.exact_value(perturbed)
        crossed, doubts = _verify_crossing(decision, perturbed, value)
        doubts += _poor_fit(process, perturbed) if crossed else ()
        return Audit(
            model=process,
            alternative=perturbed,
            at=decision.at.numpy(),
            statistic=decision.description,
            threshold=decision.threshold,
            baseline=decision.baseline,
            value=value,
            crossed=crossed,
            perturbation="warp" if isinstance(perturbation, Warping) else "spectral",
            size=alternative.size,
            distance_name=distance,
            distances=distances_to(perturbed.covariance),
            uncertainty=uncertainty,
            percentile=float(percentile),
            seed=int(seed),
            notes=(*notes, *alternative.notes, *doubts),
        )

    # A kernel with nothing odd about it is the better witness, even if it is a little further.
    results: list[Audit] = []
    for is_odd in (False, True):
        results += [assess(a) for a in alternatives if bool(a.notes) == is_odd]
        crossing = sorted((r for r in results if r.crossed), key=lambda r: r.distance)
        if crossing and crossing[0].interchangeable:
            break
    return crossing[0] if crossing else min(results, key=lambda r: abs(r.value - r.threshold))


def _verify_crossing(
    decision: Decision, perturbed: GaussianProcess, value: float
) -> tuple[bool, tuple[str, ...]]:
    """Whether the value is past the threshold by more than rounding error, and any caveats."""
    notes = []
    if perturbed.jitter:
        notes.append(f"The alternative kernel needed a further jitter of {perturbed.jitter:.2g}.")
    if abs(value - decision.baseline) < 0.01 * abs(decision.gap):
        notes.append("The statistic barely responded to this kind of perturbation; try the other.")
    crossed = decision.is_crossed_by(value)
    _, error = decision.progress_and_error(gram(perturbed.kernel, decision.points))
    if crossed and not abs(value - decision.threshold) > error * abs(decision.gap):
        crossed = False
        notes.append(
            "The alternative's statistic is within rounding error of the threshold, so it does not "
            "count as crossing. A model with more noise is better conditioned."
        )
    return crossed, tuple(notes)


def _poor_fit(model: GaussianProcess, perturbed: GaussianProcess) -> tuple[str, ...]:
    """Distances compare priors, so a kernel that the data reject can still be near."""
    loss = model.log_marginal_likelihood - perturbed.log_marginal_likelihood
    if loss <= _POOR_FIT:
        return ()
    return (
        "The alternative fits the data much worse than your kernel: its log marginal likelihood "
        f"is lower by {loss:,.0f}. The verdict compares priors and does not weigh this.",
    )


def _check_same_model(sampled: GaussianProcess, audited: GaussianProcess) -> None:
    if not (
        torch.equal(sampled.y, audited.y) and torch.equal(sampled.covariance, audited.covariance)
    ):
        raise InputError("the uncertainty was computed for another model")

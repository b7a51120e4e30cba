"""The paper's claims on warped inputs: its CO₂ forecasts and its MNIST classifier."""

import math

from reproduce.findings.finding import graded
from reproduce.findings.stephenson.claim import (
    Claim,
    Measured,
    Results,
    failed_distances,
    non_robust,
    share,
    too_few_samples,
)

PUBLISHED_ACCURACY = 0.9279
PUBLISHED_DIGITS = 1000
PUBLISHED_HYPERPARAMETERS = {
    "se1.amplitude": 68.58,
    "se1.lengthscale": 69.09,
    "se2.amplitude": 2.55,
    "se2.lengthscale": 87.60,
    "periodic.lengthscale": 1.44,
    "rq.amplitude": 0.66,
    "rq.lengthscale": 1.18,
    "rq.alpha": 0.74,
    "se3.amplitude": 0.18,
    "se3.lengthscale": 0.13,
    "noise": 0.19,
}
LEAST_TEST_IMAGES = 1000
LEAST_FLIPS = 10


def _forecast_stand_in(case: Results) -> str:
    # The paper's text and the authors' script differ in the last year and in the threshold.
    is_papers_question = (
        case["train_before"] in (2003, 2004)
        and case["year"] == 2019
        and case["threshold"] in (415, 415.5)
    )
    if is_papers_question:
        return too_few_samples(case)
    return f"a forecast of {case['year']} from the years before {case['train_before']}"


def _forecast(case: Results) -> Measured:
    test = case["distances"]["wasserstein"]
    cutoff = float(f"{test['cutoff']:.3g}")  # as in the figure
    words = (
        f"A warp moves the peak of {case['year']} from {case['baseline']:.1f} to "
        f"{case['value']:.1f} ppm. Its distance is {test['value']:.3g}, and the cut-off is "
        f"{cutoff:,g}."
    )
    outcome = graded(reproduced=case["verdict"] == "non-robust")
    return Measured(words, outcome, stand_in=_forecast_stand_in(case))


def _published_forecast(case: Results) -> Measured:
    measured = _forecast(case)
    gap = max(
        abs(case["hyperparameters"][name] / value - 1)
        for name, value in PUBLISHED_HYPERPARAMETERS.items()
    )
    found = case["verdict"] == "non-robust"
    conclusion = (
        f"The Mauna Loa forecast is {'non-robust' if found else 'not shown to be non-robust'} by "
        f"the test of Stephenson et al.: a warp of time moves the peak of {case['year']} from "
        f"{case['baseline']:.1f} to {case['value']:.1f} ppm."
    )
    return measured._replace(
        words=f"{measured.words} Our hyperparameters are within {gap:.1%} of the printed ones.",
        outcome=graded(reproduced=found and gap <= 0.05, qualified=found),
        conclusion=conclusion,
    )


def _digits_stand_in(results: Results) -> str:
    if results["train_images"] != PUBLISHED_DIGITS:
        return f"a classifier trained on {results['train_images']:,} digits"
    if results["test_images"] < LEAST_TEST_IMAGES or len(results["flips"]) < LEAST_FLIPS:
        return f"only {results['test_images']:,} test images and {len(results['flips'])} flips"
    return ""


def _accuracy(results: Results) -> Measured:
    grid = [value for row in results["grid"]["test_accuracy"] for value in row]
    words = (
        f"It gets {results['test_accuracy']:.2%} of {results['test_images']:,} images right, and "
        f"{min(grid):.2%} to {max(grid):.2%} at {len(grid)} points of the grid."
    )
    # A sample of the test set may also miss by two of its standard errors.
    error = math.sqrt(PUBLISHED_ACCURACY * (1 - PUBLISHED_ACCURACY) / results["test_images"])
    met = [
        abs(results["test_accuracy"] - PUBLISHED_ACCURACY) <= max(0.01, 2 * error),
        max(grid) - min(grid) <= 0.01,
    ]
    outcome = graded(reproduced=all(met), qualified=any(met))
    return Measured(words, outcome, stand_in=_digits_stand_in(results))


def _flips(results: Results) -> Measured:
    found, test = non_robust(results["flips"]), results["distances"]["wasserstein"]
    words = (
        f"An interchangeable kernel flips {share(found)} predictions. The largest distance is "
        f"{max(test['value']):.2g}, and the cut-off is {test['cutoff']:.3g}."
    )
    outcome = graded(reproduced=sum(found) >= 0.95 * len(found), qualified=any(found))
    return Measured(words, outcome, stand_in=_digits_stand_in(results))


def _distances_agree(forecast: Results, digits: Results) -> Measured:
    count = len(forecast["distances"])
    passed = count - len(failed_distances(forecast)) if forecast["reached"] else 0
    cutoffs = {name: test["cutoff"] for name, test in digits["distances"].items()}
    flips = [
        flip["reached"] and all(flip["distances"][name] <= cutoffs[name] for name in cutoffs)
        for flip in digits["flips"]
    ]
    words = (
        f"The CO₂ kernel passes under {passed} of {count} distances, and {share(flips)} MNIST "
        "kernels pass under all."
    )
    met = [passed == count, sum(flips) >= 0.95 * len(flips)]
    stand_in = _forecast_stand_in(forecast) or _digits_stand_in(digits)
    return Measured(words, graded(reproduced=all(met), qualified=any(met)), stand_in=stand_in)


CLAIMS = [
    Claim(
        "The CO₂ forecast of Rasmussen and Williams is non-robust.",
        "§4",
        "gp_co2",
        "An interchangeable kernel must reach 415 ppm. The claim is qualified if one of our "
        "hyperparameters is more than 5% from the printed one.",
        ("co2",),
        _published_forecast,
    ),
    Claim(
        "The automatic statistician's CO₂ forecast is non-robust.",
        "App. E",
        "gp_co2_automatic",
        "An interchangeable kernel must reach 415 ppm.",
        ("co2_automatic",),
        _forecast,
    ),
    Claim(
        "The NNGP scores 92.79% on MNIST, and its accuracy hardly varies over the grid.",
        "App. F",
        "gp_mnist_accuracy",
        "The accuracy must be within 1 point or two standard errors of the paper's, and span at "
        "most 1 point over the grid. The claim is qualified if only one of these holds.",
        ("mnist",),
        _accuracy,
    ),
    Claim(
        "The NNGP's predictions are non-robust.",
        "App. F",
        "gp_mnist",
        "An interchangeable kernel must flip at least 95% of the images. The claim is qualified "
        "if it flips fewer.",
        ("mnist",),
        _flips,
    ),
    Claim(
        "All six distances agree on CO₂ and MNIST.",
        "App. G",
        "gp_co2_distances",
        "The CO₂ kernel and 95% of the MNIST kernels must pass under all six. The claim is "
        "qualified if only one of these holds.",
        ("co2", "mnist"),
        _distances_agree,
    ),
]

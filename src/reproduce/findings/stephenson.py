"""The claims of Stephenson et al. 2022, and of our own GP checks, against the stored results.

A claim is tested only on the paper's set-up. On a smaller one it still gets its measurement.
"""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from reproduce.files import read_json
from reproduce.findings.finding import OURS, Finding, Outcome, graded, write_findings
from reproduce.job import run

Results = Mapping[str, Any]

PAPER = "Stephenson et al. 2022"
PUBLISHED_ACCURACY = 0.9279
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
LEAST_DATA_SETS = LEAST_MODELS = 10
ONE_EXAMPLE = "The paper shows one example: reproduced in most cases, qualified in fewer"


class Measured(NamedTuple):
    words: str
    outcome: Outcome
    conclusion: str = ""


def _by_frequency(met: Sequence[bool]) -> Outcome:
    if not met:
        return Outcome.UNTESTED
    return graded(reproduced=2 * sum(met) > len(met), qualified=any(met))


def _share(met: Sequence[bool]) -> str:
    return f"{sum(met):,} of {len(met):,}"


def _non_robust(cases: Sequence[Results]) -> list[bool]:
    return [case["verdict"] == "non-robust" for case in cases]


def _failed(case: Results) -> set[str]:
    return {name for name, test in case["distances"].items() if test["value"] > test["cutoff"]}


def _factor(case: Results) -> str:
    """Rounded down, so that the printed factor is certified too."""
    return f"{math.floor(100 * case['certificate']['max_factor']) / 100:.2f}"


def _contrast(results: Results) -> Measured:
    # Each task has the same data sets and shifts, in the same order.
    beyond, amid = (
        _non_robust([case for case in results["cases"] if case["task"] == task])
        for task in ("extrapolation", "interpolation")
    )
    both = [outer and not inner for outer, inner in zip(beyond, amid, strict=True)]
    words = (
        f"Both in {_share(both)} pairs of data set and threshold; {sum(beyond)} extrapolations "
        f"and {sum(amid)} interpolations are non-robust"
    )
    return Measured(words, _by_frequency(both))


def _patients(results: Results, trend: str) -> tuple[list[Results], str]:
    """Those with this trend whose alarm is off, as in the paper, and what to call them."""
    cases = [
        case
        for case in results["cases"]
        if case["trend"] == trend and case["baseline"] < case["threshold"]
    ]
    return cases, f"{'simulated ' * results['cases'][0]['simulated']}patients"


def _certified(cases: Sequence[Results]) -> str:
    certificates = [case["certificate"] for case in cases]
    return f"we certify {sum(c['max_factor'] >= c['required'] for c in certificates)}"


def _rising(results: Results) -> Measured:
    cases, patients = _patients(results, "rising")
    found = _non_robust(cases)
    words = f"Non-robust for {_share(found)} {patients} below it; {_certified(cases)}"
    return Measured(words, _by_frequency(found))


def _falling(results: Results) -> Measured:
    cases, patients = _patients(results, "falling")
    quiet = [not found for found in _non_robust(cases)]
    words = f"Not found for {_share(quiet)} {patients}, by distance alone; {_certified(cases)}"
    return Measured(words, _by_frequency(quiet))


def _forecast(case: Results) -> Measured:
    test = case["distances"]["wasserstein"]
    cutoff = float(f"{test['cutoff']:.3g}")  # as in the figure
    words = (
        f"The peak of {case['year']} moves from {case['baseline']:.1f} to {case['value']:.1f} ppm "
        f"at distance {test['value']:.3g} (cut-off {cutoff:,g}); certified factor "
        f"{_factor(case)}"
    )
    return Measured(words, graded(reproduced=case["verdict"] == "non-robust"))


def _published_forecast(case: Results) -> Measured:
    words, outcome, _ = _forecast(case)
    gap = max(
        abs(case["hyperparameters"][name] / value - 1)
        for name, value in PUBLISHED_HYPERPARAMETERS.items()
    )
    found = outcome == Outcome.REPRODUCED
    conclusion = (
        f"The Mauna Loa forecast is {'non-robust' if found else 'not shown to be non-robust'} by "
        f"the test of Stephenson et al.: a warp of time moves the peak of {case['year']} from "
        f"{case['baseline']:.1f} to {case['value']:.1f} ppm."
    )
    words += f"; fit within {gap:.1%} of the printed one"
    return Measured(words, graded(reproduced=found and gap <= 0.05, qualified=found), conclusion)


def _accuracy(results: Results) -> Measured:
    grid = [value for row in results["grid"]["test_accuracy"] for value in row]
    words = (
        f"{results['test_accuracy']:.2%} of {results['test_images']:,} images, from "
        f"{results['train_images']:,} digits; {min(grid):.2%} to {max(grid):.2%} over the grid"
    )
    # A sample of the test set may also miss by two of its standard errors.
    error = math.sqrt(PUBLISHED_ACCURACY * (1 - PUBLISHED_ACCURACY) / results["test_images"])
    met = [
        abs(results["test_accuracy"] - PUBLISHED_ACCURACY) <= max(0.01, 2 * error),
        max(grid) - min(grid) <= 0.01,
    ]
    return Measured(words, graded(reproduced=all(met), qualified=any(met)))


def _flips(results: Results) -> Measured:
    found, test = _non_robust(results["flips"]), results["distances"]["wasserstein"]
    words = (
        f"{_share(found)} images flipped; largest distance {max(test['value']):.2g} "
        f"(cut-off {test['cutoff']:.3g})"
    )
    return Measured(words, graded(reproduced=sum(found) >= 0.95 * len(found), qualified=any(found)))


def _norms_overturn(*experiments: Results) -> Measured:
    synthetic, patients = (
        [
            bool({"spectral", "infinity"} & _failed(case))
            for case in results["cases"]
            if case["verdict"] == "non-robust"
        ]
        for results in experiments
    )
    words = f"{_share(synthetic)} synthetic verdicts, and {_share(patients)} on heart rates"
    return Measured(words, _by_frequency(synthetic + patients))


def _distances_agree(forecast: Results, digits: Results) -> Measured:
    passed = len(forecast["distances"]) - len(_failed(forecast)) if forecast["reached"] else 0
    cutoffs = {name: test["cutoff"] for name, test in digits["distances"].items()}
    flips = [
        flip["reached"] and all(flip["distances"][name] <= cutoffs[name] for name in cutoffs)
        for flip in digits["flips"]
    ]
    words = f"CO₂ passes under {passed} of 6, and {_share(flips)} flips under all"
    met = [passed == 6, sum(flips) >= 0.95 * len(flips)]
    return Measured(words, graded(reproduced=all(met), qualified=any(met)))


def _alarms(results: Results, check: str, half: str) -> tuple[str, bool]:
    """A check's alarms on some models, and whether they meet both targets."""
    counts, targets = results["alarms"][half].get(check), results["targets"]
    if not counts:
        return "no decisions", False
    (false, solid), (true, fragile) = counts["solid"], counts["fragile"]
    met = false <= targets["solid"] * solid and true >= targets["fragile"] * fragile
    return f"{false} of {solid} solid and {true} of {fragile} fragile", met


def _calibrated(results: Results, check: str) -> Measured:
    (held_back, met), (tuning, met_tuning) = (
        _alarms(results, check, half) for half in ("held_back", "tuning")
    )
    words = f"Alarms on held-back models: {held_back}; on tuning models: {tuning}"
    return Measured(words, graded(reproduced=met and met_tuning, qualified=met or met_tuning))


def _certificate(results: Results) -> Measured:
    paper, audit, certificate = (
        _alarms(results, check, "held_back")[0] for check in ("paper", "audit", "certificate")
    )
    conclusion = (
        f"On GPs held back from tuning, the warp test of Stephenson et al. raises an alarm on "
        f"{paper} decisions; our audit on {audit}; and our certificate on {certificate}."
    )
    return _calibrated(results, "certificate")._replace(conclusion=conclusion)


def _foretells(results: Results) -> Measured:
    flips = results["flips"]["all"]
    counts = f"{flips['flipped']} flips in {flips['decisions']:,} decisions"
    if not flips["auc"]:
        return Measured(counts, Outcome.UNTESTED)
    (_, low, high), auc = flips["lead"], {check: auc for check, (auc, *_) in flips["auc"].items()}
    words = (
        f"AUC {auc['certificate']:.2f} against {auc['z']:.2f} (difference {low:+.2f} to "
        f"{high:+.2f}), on {counts}"
    )
    return Measured(words, graded(reproduced=low > 0, qualified=auc["certificate"] > auc["z"]))


@dataclass(frozen=True)
class Claim:
    """``measure`` takes the results of ``experiments``. Our own claims have no section."""

    text: str
    section: str
    figure: str
    criterion: str
    experiments: tuple[str, ...]
    measure: Callable[..., Measured]


TARGETS = "Alarms on at most 10% of solid and at least 75% of fragile decisions, in both halves"
CLAIMS = [
    Claim(
        "Extrapolating a noisy line is non-robust, and interpolating is not found so",
        "App. B",
        "gp_synthetic_verdicts",
        ONE_EXAMPLE,
        ("synthetic",),
        _contrast,
    ),
    Claim(
        "A 130 bpm alarm is non-robust for a rising heart rate",
        "§3",
        "gp_heart_rate_verdicts",
        ONE_EXAMPLE,
        ("heart_rate",),
        _rising,
    ),
    Claim(
        "Non-robustness is not found for a falling one",
        "App. C",
        "gp_heart_rate_verdicts",
        ONE_EXAMPLE,
        ("heart_rate",),
        _falling,
    ),
    Claim(
        "The Rasmussen–Williams CO₂ forecast is non-robust",
        "§4",
        "gp_co2",
        "An interchangeable kernel reaches 415 ppm; qualified if a hyperparameter is 5% off",
        ("co2",),
        _published_forecast,
    ),
    Claim(
        "So is the automatic statistician's",
        "App. E",
        "gp_co2_automatic",
        "An interchangeable kernel reaches 415 ppm",
        ("co2_automatic",),
        _forecast,
    ),
    Claim(
        "The NNGP scores 92.79% on MNIST, whatever the grid point",
        "App. F",
        "gp_mnist_accuracy",
        "Within 1 point or two standard errors, and a span of at most 1 point; qualified if one",
        ("mnist",),
        _accuracy,
    ),
    Claim(
        "Its predictions are non-robust",
        "App. F",
        "gp_mnist",
        "An interchangeable kernel flips at least 95% of the images; qualified if fewer",
        ("mnist",),
        _flips,
    ),
    Claim(
        "The spectral or infinity norm overturns non-robust verdicts",
        "App. G",
        "gp_synthetic_distances",
        ONE_EXAMPLE,
        ("synthetic", "heart_rate"),
        _norms_overturn,
    ),
    Claim(
        "All six distances agree on CO₂ and MNIST",
        "App. G",
        "gp_co2_distances",
        "The CO₂ kernel and 95% of the flips pass under all six; qualified if one does",
        ("co2", "mnist"),
        _distances_agree,
    ),
    Claim(
        "The GP certificate tells solid decisions from fragile ones",
        "",
        "gp_calibration",
        TARGETS,
        ("calibration",),
        _certificate,
    ),
    Claim(
        "So does our GP audit",
        "",
        "gp_calibration",
        TARGETS,
        ("calibration",),
        lambda results: _calibrated(results, "audit"),
    ),
    Claim(
        "The certified factor predicts a refit's flips better than the z-score",
        "",
        "gp_calibration",
        "The 95% interval of the difference in AUC is above 0; qualified if only its estimate is",
        ("calibration",),
        _foretells,
    ),
]


def _is_full_size(experiment: str, results: Results) -> bool:
    if experiment == "synthetic":
        return len({case["data_seed"] for case in results["cases"]}) >= LEAST_DATA_SETS
    if experiment == "heart_rate":
        return not any(case["simulated"] for case in results["cases"])
    if experiment == "mnist":
        return bool(results["train_images"] == 1000)
    if experiment == "calibration":
        return len(results["models"]) >= LEAST_MODELS
    # The paper's text and the authors' script differ in the first and last.
    asked = (results["train_before"], results["year"], results["threshold"])
    return asked[0] in (2003, 2004) and asked[1] == 2019 and asked[2] in (415, 415.5)


def assess(experiments: Mapping[str, Results]) -> list[Finding]:
    """One finding for each claim, whether or not its experiments were run."""
    findings = []
    for claim in CLAIMS:
        measured = Measured("Not run", Outcome.UNTESTED)
        if all(name in experiments for name in claim.experiments):
            measured = claim.measure(*(experiments[name] for name in claim.experiments))
            if not all(_is_full_size(name, experiments[name]) for name in claim.experiments):
                measured = Measured(measured.words, Outcome.UNTESTED)
        findings.append(
            Finding(
                paper=PAPER if claim.section else OURS,
                claim=claim.text,
                section=claim.section,
                figure=claim.figure,
                measured=measured.words,
                criterion=claim.criterion,
                outcome=measured.outcome,
                conclusion=measured.conclusion,
            )
        )
    return findings


def main(*, results: list[Path], findings: Path) -> None:
    """Assess the claims from result files that are named after their experiments."""
    assessed = assess({path.stem: read_json(path) for path in results})
    write_findings(findings, assessed, results=results)


if __name__ == "__main__":
    run(main)

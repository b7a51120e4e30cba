"""The claims of Stephenson et al. 2022, each checked against the stored audits.

A claim is tested only on the paper's set-up. On a smaller one it still gets its measurement.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from typing import Any

from reproduce.files import read_json
from reproduce.findings import finding
from reproduce.findings.finding import Finding, write_findings
from reproduce.job import run

Results = Mapping[str, Any]
Outcome = tuple[str, bool]  # what was measured, and whether it meets the criterion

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


def _non_robust(cases: Sequence[Results]) -> int:
    return sum(case["verdict"] == "non-robust" for case in cases)


def _synthetic(results: Results, task: str, verdict: str) -> Outcome:
    by_shift: dict[float, list[bool]] = {}
    for case in results["cases"]:
        if case["task"] == task:
            by_shift.setdefault(case["shift"], []).append(case["verdict"] == verdict)
    shares = [f"{sum(met)}/{len(met)} at {shift:+g}" for shift, met in sorted(by_shift.items())]
    judged = by_shift.get(1, []) + by_shift.get(-1, [])
    return f"Data sets with this verdict: {', '.join(shares)} sd", 2 * sum(judged) > len(judged)


def _contrast(results: Results) -> Outcome:
    beyond, amid = (
        [case for case in results["cases"] if case["task"] == task]
        for task in ("extrapolation", "interpolation")
    )
    measured = (
        f"Non-robust in {_non_robust(beyond)} of {len(beyond)} extrapolations and "
        f"{_non_robust(amid)} of {len(amid)} interpolations"
    )
    return measured, _non_robust(beyond) > _non_robust(amid)


def _patients(results: Results, trend: str) -> tuple[str, int, int]:
    """In words, then as counts, how many patients with this trend are non-robust."""
    cases = [case for case in results["cases"] if case["trend"] == trend]
    patients = "simulated patients" if results["cases"][0]["simulated"] else "patients"
    words = f"Non-robust for {_non_robust(cases)} of {len(cases)} {trend} {patients}"
    if cases:
        words += f" (median ε {median(case['size'] for case in cases):.3g})"
    return words, _non_robust(cases), len(cases)


def _rising(results: Results) -> Outcome:
    words, _, _ = _patients(results, "rising")
    cases = results["cases"]
    # The paper's kernel sounds an alarm that was off; silencing one is another claim.
    sounded = _non_robust(
        [
            case
            for case in cases
            if case["trend"] == "rising" and case["baseline"] < case["threshold"]
        ]
    )
    overall = f"{_non_robust(cases)} of all {len(cases)} patients"
    return f"{words}, {sounded} by sounding the alarm; {overall}", sounded > 0


def _falling(results: Results) -> Outcome:
    words, found, count = _patients(results, "falling")
    return words, 2 * found < count


def _norms_disagree(results: Results) -> Outcome:
    found = [case for case in results["cases"] if case["verdict"] == "non-robust"]
    rejected = sum(not {"spectral", "infinity"} <= set(_passed(case)) for case in found)
    return f"{rejected} of {len(found)} non-robust audits fail under one of them", rejected > 0


def _passed(case: Results) -> list[str]:
    return [name for name, test in case["distances"].items() if test["value"] <= test["cutoff"]]


def _hyperparameters(case: Results) -> Outcome:
    if not _is_papers_setup("co2", case):
        return f"Not compared: trained on the months before {case['train_before']}", False
    gaps = {
        name: abs(case["hyperparameters"][name] / value - 1)
        for name, value in PUBLISHED_HYPERPARAMETERS.items()
    }
    worst = max(gaps, key=gaps.__getitem__)
    return f"Largest difference {gaps[worst]:.1%} ({worst}); {case['source']}", gaps[worst] <= 0.05


def _forecast(case: Results) -> Outcome:
    test = case["distances"]["wasserstein"]
    measured = (
        f"The peak of {case['year']} moves from {case['baseline']:.1f} to {case['value']:.1f} ppm "
        f"(threshold {case['threshold']:g}) at a distance of {test['value']:.3g}; "
        f"the cut-off is {test['cutoff']:,.0f}"
    )
    return measured, case["verdict"] == "non-robust"


def _forecast_distances(case: Results) -> Outcome:
    passed = len(_passed(case))
    return f"Passes under {passed} of 6 distances", case["reached"] and passed == 6


def _accuracy(results: Results) -> Outcome:
    measured = (
        f"{results['test_accuracy']:.2%} of {results['test_images']:,} test images, "
        f"from {results['train_images']:,} digits"
    )
    return measured, abs(results["test_accuracy"] - PUBLISHED_ACCURACY) <= 0.01


def _flips(results: Results) -> Outcome:
    flips, test = results["flips"], results["distances"]["wasserstein"]
    measured = (
        f"Non-robust for {_non_robust(flips):,} of {len(flips):,} images; largest distance "
        f"{max(test['value']):.2g}, cut-off {test['cutoff']:.3g}"
    )
    return measured, _non_robust(flips) >= 0.95 * len(flips)


def _flip_distances(results: Results) -> Outcome:
    flips, tests = results["flips"], results["distances"]
    passed = sum(
        flip["reached"] and all(flip["distances"][name] <= tests[name]["cutoff"] for name in tests)
        for flip in flips
    )
    return f"{passed:,} of {len(flips):,} flips pass under all six", passed >= 0.95 * len(flips)


def _grid(results: Results) -> Outcome:
    accuracies = [value for row in results["grid"]["test_accuracy"] for value in row]
    low, high = min(accuracies), max(accuracies)
    return f"{low:.2%} to {high:.2%} over {len(accuracies)} points", high - low <= 0.01


@dataclass(frozen=True)
class Claim:
    experiment: str
    figure: str  # what follows gp_<experiment> in its name
    text: str
    criterion: str
    measure: Callable[[Results], Outcome]


AT_ONE_DEVIATION = "In most of at least 10 data sets, for shifts of 1 sd up and down together"
CLAIMS = [
    Claim(
        "synthetic",
        "_verdicts",
        "Extrapolation on synthetic data is non-robust",
        AT_ONE_DEVIATION,
        lambda results: _synthetic(results, "extrapolation", "non-robust"),
    ),
    Claim(
        "synthetic",
        "_verdicts",
        "No non-robustness is found for interpolation amid dense data",
        AT_ONE_DEVIATION,
        lambda results: _synthetic(results, "interpolation", "not-found"),
    ),
    Claim(
        "synthetic",
        "_verdicts",
        "Extrapolation depends on the kernel more than interpolation does",
        "Non-robust more often, over all data sets and shifts",
        _contrast,
    ),
    Claim(
        "synthetic",
        "_distances",
        "The spectral or infinity norm can overturn a synthetic verdict",
        "For at least one non-robust audit",
        _norms_disagree,
    ),
    Claim(
        "heart_rate",
        "_verdicts",
        "The 130 bpm alarm can be non-robust when the heart rate is rising",
        "The alarm is sounded for at least one real rising patient; the paper shows one",
        _rising,
    ),
    Claim(
        "heart_rate",
        "_verdicts",
        "No non-robustness is found when the heart rate is falling",
        "For most real falling patients, by the distance alone; the paper also judges draws by eye",
        _falling,
    ),
    Claim(
        "heart_rate",
        "_distances",
        "The spectral or infinity norm can overturn a heart-rate verdict",
        "For at least one non-robust audit of a real patient",
        _norms_disagree,
    ),
    Claim(
        "co2",
        "",
        "Maximum marginal likelihood gives the published CO₂ hyperparameters",
        "All eleven within 5%, trained on the months before 2004",
        _hyperparameters,
    ),
    Claim(
        "co2",
        "",
        "The Rasmussen–Williams CO₂ forecast is non-robust",
        "An interchangeable kernel reaches 415 ppm in 2019",
        _forecast,
    ),
    Claim(
        "co2",
        "_distances",
        "The CO₂ verdict is the same under every distance",
        "The kernel that reaches 415 ppm in 2019 passes under all six",
        _forecast_distances,
    ),
    Claim(
        "co2_automatic",
        "",
        "The automatic statistician's CO₂ forecast is non-robust",
        "An interchangeable kernel reaches 415 ppm in 2019",
        _forecast,
    ),
    Claim(
        "mnist",
        "_accuracy",
        "The NNGP scores 92.79% on MNIST from 1,000 digits",
        "Within 1 point",
        _accuracy,
    ),
    Claim(
        "mnist",
        "_accuracy",
        "The NNGP's accuracy barely changes over the hyperparameter grid",
        "Test accuracy from 1,000 digits spans at most 1 point",
        _grid,
    ),
    Claim(
        "mnist",
        "",
        "The NNGP's predictions are non-robust",
        "An interchangeable kernel flips at least 95% of the images tried, from 1,000 digits",
        _flips,
    ),
    Claim(
        "mnist",
        "_distances",
        "The MNIST verdict is the same under every distance",
        "At least 95% of the flips pass under all six, from 1,000 digits",
        _flip_distances,
    ),
]


def _is_papers_setup(experiment: str, results: Results) -> bool:
    if experiment == "synthetic":
        cases = results["cases"]
        shifts = {case["shift"] for case in cases}
        return len({case["data_seed"] for case in cases}) >= 10 and shifts >= {-1, 1}
    if experiment == "heart_rate":
        return not any(case["simulated"] for case in results["cases"])
    if experiment == "mnist":
        return bool(results["train_images"] == 1000)
    return (results["train_before"], results["year"], results["threshold"]) == (2004, 2019, 415)


def assess(experiments: Mapping[str, Results]) -> list[Finding]:
    """One finding for each claim, whether or not its experiment was run."""
    findings = []
    for claim in CLAIMS:
        measured, holds = "Its data set was skipped", None
        if results := experiments.get(claim.experiment):
            measured, met = claim.measure(results)
            holds = met if _is_papers_setup(claim.experiment, results) else None
        figure = f"gp_{claim.experiment}{claim.figure}"
        outcome = finding.Outcome.UNTESTED if holds is None else finding.graded(reproduced=holds)
        findings.append(Finding(PAPER, claim.text, "", figure, measured, claim.criterion, outcome))
    return findings


def main(*, results: list[Path], findings: Path) -> None:
    """Assess the claims from result files that are named after their experiments."""
    write_findings(
        findings, assess({path.stem: read_json(path) for path in results}), results=results
    )


if __name__ == "__main__":
    run(main)

"""The claims of Weber et al. 2022, each judged from the result tables by a fixed criterion."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from reproduce.files import read_json, read_table
from reproduce.findings.finding import Finding, write_findings
from reproduce.job import run

Result = dict[str, Any]

PAPER = "Weber et al. 2022"
RADIUS = 0.1  # about as far as a careful re-collection of a data set moves it
TIGHT_GAP = 0.1
SMALL_CHANGE = 0.05
SIGNIFICANCE = 1e-4
METRIC_NAMES = {"error": "error", "jsd": "JSD loss", "auc": "AUC"}


def main(
    *,
    panels: dict[str, list[str]],
    certificates: list[Path],
    label_shift_checks: list[Path],
    mixtures: list[Path],
    wasserstein: Path,
    coverage: Path,
    findings: Path,
) -> None:
    results = {path.stem: read_json(path) for path in certificates}
    networks = read_json(wasserstein)["networks"]
    sweeps = [(results[path.stem], read_table(path)) for path in mixtures]
    generic = [results[name] for name in panels.get("fig01", [])]
    write_findings(
        findings,
        [
            non_vacuous(generic, "error", "1"),
            non_vacuous(generic, "jsd", "1"),
            non_vacuous([results[name] for name in panels.get("fig02", [])], "auc", "2"),
            non_vacuous_at_imagenet_size(generic),
            label_shifts_inside([read_json(path) for path in label_shift_checks]),
            nearly_tight(sweeps, "error", "4"),
            nearly_tight(sweeps, "auc", "4"),
            nearly_tight(sweeps, "jsd", "11"),
            tighter_than(networks, "sinha", "Sinha et al.'s dual bound"),
            tighter_than(networks, "cranko", "Cranko et al.'s Lipschitz bound"),
            *size_effects(networks),
            *coverage_findings(read_json(coverage)),
        ],
    )


def _untested(claim: str, figure: str, criterion: str) -> Finding:
    return Finding(PAPER, claim, figure, "no such model ran", criterion, None)


def _worse_bound(result: Result, metric: str, method: str, radii: Any) -> NDArray[np.float64]:
    """The bound on the bad side, at radii that are on the certificate's grid."""
    side = "lower" if metric == "auc" else "upper"
    return np.interp(radii, result["radii"], result["metrics"][metric]["bounds"][method][side])


def _span(values: Any) -> str:
    least, most = f"{np.min(values):.3f}", f"{np.max(values):.3f}"
    return least if least == most else f"{least} to {most}"


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def non_vacuous(results: list[Result], metric: str, figure: str, where: str = "") -> Finding:
    claim = f"Certificates on the {METRIC_NAMES[metric]} are non-vacuous{where}"
    criterion = f"every model's Gramian bound at radius {RADIUS} is better than a uniform guess"
    results = [result for result in results if metric in result["metrics"]]
    if not results:
        return _untested(claim, figure, criterion)
    gramian, sharp = (
        np.array([_worse_bound(result, metric, method, RADIUS) for result in results])
        for method in ("gramian", "sharp")
    )
    outward = np.floor if metric == "auc" else np.ceil
    gramian, sharp = outward(1000 * gramian) / 1000, outward(1000 * sharp) / 1000
    measured = f"{_span(gramian)} over {_count(len(results), 'model')} (sharp: {_span(sharp)})"
    guess = np.array([result["metrics"][metric]["uniform_guess"] for result in results])
    holds = np.all(gramian > guess if metric == "auc" else gramian < guess)
    return Finding(PAPER, claim, figure, measured, criterion, bool(holds))


def non_vacuous_at_imagenet_size(results: list[Result]) -> Finding:
    large = [result for result in results if result["classes"] >= 1000 and result["n"] >= 50_000]
    return non_vacuous(large, "error", "1", " with 1,000 classes and 50,000 examples")


def label_shifts_inside(checks: list[list[Result]]) -> Finding:
    claim, figure = "Sampled label shifts lie inside the certificates", "3, 6-10"
    criterion = "no draw is outside a certificate that covers its kind; one would stop the run"
    checks = [check for check in checks if check]  # raw scores give no loss to check
    if not checks:
        return _untested(claim, figure, criterion)
    draws = sum(max(record["shifts"] for record in check) for check in checks)
    outside = sum(record["outside"] for check in checks for record in check)
    measured = f"{outside:,} outside, of {draws:,} draws on {_count(len(checks), 'model')}"
    return Finding(PAPER, claim, figure, measured, criterion, outside == 0)


def nearly_tight(sweeps: list[tuple[Result, Result]], metric: str, figure: str) -> Finding:
    claim = f"On coloured MNIST the certificate on the {METRIC_NAMES[metric]} is nearly tight"
    criterion = f"the Gramian bound is within {TIGHT_GAP} of every mixture's value"
    if not sweeps:
        return _untested(claim, figure, criterion)
    gramian, sharp = (
        max(
            np.abs(_worse_bound(result, metric, method, sweep["radius"]) - sweep[metric]).max()
            for result, sweep in sweeps
        )
        for method in ("gramian", "sharp")
    )
    measured = f"largest gap {gramian:.3f} (sharp: {sharp:.3f})"
    return Finding(PAPER, claim, figure, measured, criterion, bool(gramian <= TIGHT_GAP))


def tighter_than(networks: list[Result], baseline: str, name: str) -> Finding:
    lengths = np.array(networks[0]["translations"])
    rival, gramian, sharp = (
        np.array([network[bound] for network in networks])[:, lengths > 0]
        for bound in (baseline, "gramian", "sharp")
    )
    wins = gramian < rival
    measured = f"lower in {wins.sum()} of {wins.size} cases (sharp: {(sharp < rival).sum()})"
    if not wins.all():
        lost = lengths[lengths > 0][~wins.all(axis=0)]
        measured += (
            f"; higher by up to {(gramian - rival).max():.3f}, "
            f"at lengths between {lost.min():g} and {lost.max():g}"
        )
    claim = f"The Gramian bound is tighter than {name}"
    criterion = f"lower for every network and every translation of length up to {lengths[-1]:g}"
    return Finding(PAPER, claim, "5", measured, criterion, bool(wins.all()))


def size_effects(networks: list[Result]) -> Iterator[Finding]:
    """``networks`` are sorted by depth, then width."""
    smallest = networks[0]
    for size, fixed, figure in (("width", "depth", "5a"), ("depth", "width", "5b")):
        row = [network for network in networks if network[fixed] == smallest[fixed]]
        spread = np.ptp([network["gramian"] for network in row], axis=0).max()
        means = _span([network["mean_loss"] for network in row])
        yield Finding(
            PAPER,
            f"The Gramian bound barely changes with {size}",
            figure,
            f"differs by up to {spread:.3f} over {_count(len(row), 'network')}, "
            f"whose own losses are {means}",
            f"differs by at most {SMALL_CHANGE} between networks, at every translation",
            bool(spread <= SMALL_CHANGE) if len(row) > 1 else None,
        )
        sinha, cranko = (
            _shift_cost(row[-1], bound) - _shift_cost(smallest, bound)
            for bound in ("sinha", "cranko")
        )
        yield Finding(
            PAPER,
            f"Both Wasserstein bounds grow loose with {size}",
            figure,
            f"Sinha et al.'s {sinha:+z.3f}, Cranko et al.'s {cranko:+z.3f}",
            f"what a translation of length 1 adds to each bound rises by over {SMALL_CHANGE} "
            "from the smallest network to the largest",
            min(sinha, cranko) > SMALL_CHANGE if len(row) > 1 else None,
        )


def _shift_cost(network: Result, bound: str) -> float:
    return float(np.interp(1, network["translations"], network[bound]) - network[bound][0])


def coverage_findings(coverage: Result) -> Iterator[Finding]:
    allowed = 1 - coverage["confidence"]
    error, auc = coverage["error"], coverage["auc"]
    setting = f"error {error['error']}, n = {error['n']:,}, radius {error['radius']}"
    for name, subject in (
        ("printed", "Corollary 3.1, as printed,"),
        ("gramian", "Corollary 3.1, corrected,"),
        ("sharp", "Our sharp bound on the error"),
    ):
        rate = error["miss_rates"][name]
        yield Finding(
            PAPER,
            f"{subject} holds at its confidence",
            "1",
            f"misses with probability {rate:.2g} ({setting})",
            f"the exact chance of a miss is at most {allowed:.6g}",
            rate <= allowed,
        )
    for name, subject in (
        ("printed", "The AUC bound, as released,"),
        ("gramian", "The AUC bound, corrected,"),
        ("sharp", "Our sharp bound on the AUC"),
    ):
        yield Finding(
            PAPER,
            f"{subject} holds at its confidence",
            "2",
            f"misses in {auc['misses'][name]:,} of {auc['trials']:,} trials "
            f"(Gaussian scores, {auc['per_class']:,} a class, radius 0)",
            f"a binomial test at {SIGNIFICANCE:g} does not reject a miss rate of {allowed:.6g}",
            auc["p_values"][name] >= SIGNIFICANCE,
        )


if __name__ == "__main__":
    run(main)

"""The printed bounds and the corrected ones, on problems whose truth is known."""

from pathlib import Path
from typing import Any

import numpy as np
from scipy import special

from reproduce.experiments.weber.bounds import METHODS
from reproduce.experiments.weber.certify_model import certified
from reproduce.experiments.weber.printed_bounds import printed_corollary, released_auc_band
from reproduce.experiments.weber.samples import Sample
from reproduce.job import progress, run
from reproduce.results import write_result
from reproduce.seeds import seed_for
from shiftcert import Predictions, certify_evaluation, certify_losses, evaluate


def main(*, trials: int, confidence: float, seed: int, coverage: Path) -> None:
    result = {
        "confidence": confidence,
        "error": error_miss_rates(confidence),
        "auc": auc_misses(confidence, trials, np.random.default_rng(seed_for(seed, "coverage"))),
        "perfect": certified({"auc": perfect_ranking()}, confidence),
    }
    write_result(coverage, result, seed=seed, confidence=confidence)


def perfect_ranking(per_class: int = 50) -> Sample:
    """The best that any model can do on two classes of ImageNet's validation set."""
    labels = np.repeat([0, 1], per_class)
    return Sample("auc", labels.astype(float), labels, ("water ouzel", "stove"))


def error_miss_rates(
    confidence: float, error: float = 0.1, n: int = 1000, radius: float = 0.02
) -> dict[str, Any]:
    """Exact chances that an upper bound is below the worst error within the radius."""
    worst = np.sin(np.arcsin(np.sqrt(error)) + np.arccos(1 - radius**2)) ** 2
    rates = dict.fromkeys(("printed", *METHODS), 0.0)
    # Each bound is at least the sample's error, so larger counts cannot miss.
    for errors in range(int(worst * n) + 1):
        losses = (np.arange(n) < errors).astype(float)
        bounds = {
            method: certify_losses(losses, binary=True, confidence=confidence, method=method).upper(
                radius
            )
            for method in METHODS
        }
        bounds["printed"] = printed_corollary(
            errors / n, losses.var(ddof=1), n, radius, 1 - confidence
        )
        chance = special.comb(n, errors) * error**errors * (1 - error) ** (n - errors)
        for name, bound in bounds.items():
            rates[name] += chance * (bound < worst)
    return {"error": error, "n": n, "radius": radius, "miss_rates": rates}


def auc_misses(
    confidence: float, trials: int, rng: np.random.Generator, per_class: int = 1000
) -> dict[str, Any]:
    """Trials in which a lower bound at radius 0 is above the AUC of unit Gaussians one apart."""
    truth = special.ndtr(1 / np.sqrt(2))
    labels = np.repeat([0, 1], per_class)
    misses = dict.fromkeys(("printed", *METHODS), 0)
    for _ in progress(range(trials), "Simulating the AUC bounds"):
        scores = labels + rng.standard_normal(len(labels))
        rows = evaluate(Predictions(labels, scores=scores, score_of=1), "auc")
        for method in METHODS:
            certificate = certify_evaluation(rows, confidence=confidence, method=method)
            misses[method] += int(certificate.lower(0) > truth)
        band = released_auc_band(
            scores[per_class:], scores[:per_class], np.zeros(1), 1 - confidence
        )
        misses["printed"] += int(band["lower"][0] > truth)
    # The chance of so many misses, were the bound to miss exactly as often as it may.
    p_values = {
        name: special.bdtrc(count - 1, trials, 1 - confidence) for name, count in misses.items()
    }
    return {"per_class": per_class, "trials": trials, "misses": misses, "p_values": p_values}


if __name__ == "__main__":
    run(main)

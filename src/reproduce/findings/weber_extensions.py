"""What we add to Weber et al. 2022, judged like the paper's claims and listed apart."""

import numpy as np

from reproduce.findings.certified import RADIUS, Model, Result, span
from reproduce.findings.finding import OURS, Finding, Outcome, graded

SIGNIFICANCE = 1e-4
LABEL_RADIUS = 0.3
CARRIED = 0.9


def sharp_holds(coverage: Result) -> Finding:
    rate, auc = coverage["error"]["miss_rates"]["sharp"], coverage["auc"]
    holds = rate <= 1 - coverage["confidence"] and auc["p_values"]["sharp"] >= SIGNIFICANCE
    return Finding(
        *(OURS, "The sharp bounds hold at their confidence", "", "1, 2"),
        f"In the same two tests: {rate:.2%} of misses for the error, and "
        f"{auc['misses']['sharp']:,} in {auc['trials']:,} for the AUC",
        "As for the paper's two bounds",
        graded(reproduced=holds),
    )


def sharp_is_tighter(models: list[Model]) -> Finding:
    row = OURS, "The sharp bound is tighter than the Gramian one", "", "1, 2, 12"
    criterion = f"At radius {RADIUS}, for every metric of independent rows. Qualified if for most"
    gains = np.array(
        [
            (model.bound(metric, "gramian", RADIUS) - model.bound(metric, "sharp", RADIUS))
            * (-1 if metric == "auc" else 1)
            for model in models
            for metric in model.result["metrics"]
            if not model.result.get("clusters")  # the Gramian bound does not allow for them
        ]
    )
    if not len(gains):
        return Finding(*row, "No model ran", criterion, Outcome.UNTESTED)
    measured = (
        f"In {np.sum(gains > 0)} of {len(gains)} cases at radius {RADIUS}, by {span(gains, '.3f')}"
    )
    outcome = graded(reproduced=gains.min() > 0, qualified=np.mean(gains > 0) > 0.5)
    return Finding(*row, measured, criterion, outcome)


def label_shift(models: list[Model]) -> Finding:
    row = OURS, "Assuming label shift alone narrows the bound", "", "3, 6-10"
    criterion = f"Below the sharp bound at radius {LABEL_RADIUS}, for all. Qualified if for most"
    models = [model for model in models if model.has("error")]
    if not models:
        return Finding(*row, "No such model ran", criterion, Outcome.UNTESTED)
    cases = [
        (model, metric) for model in models for metric in ("error", "jsd") if model.has(metric)
    ]
    gains = np.array(
        [
            model.bound(metric, "sharp", LABEL_RADIUS) - model.bound(metric, "label", LABEL_RADIUS)
            for model, metric in cases
        ]
    )
    measured = (
        f"In {np.sum(gains > 0)} of {len(gains)} errors and JSD losses at radius {LABEL_RADIUS}, "
        f"by {span(gains, '.3f')} (least on {cases[gains.argmin()][0].data})"
    )
    model = models[0]
    paper, ours, assuming = (model.percent(n, LABEL_RADIUS) for n in ("gramian", "sharp", "label"))
    conclusion = (
        f"For {model.name} on {model.data} (error {model.estimate('error'):.1%}) at radius "
        f"{LABEL_RADIUS}, the paper's method certifies {paper} under any shift, and ours {ours}. "
        f"Under the stronger assumption that only the class shares move, ours certifies {assuming}."
    )
    outcome = graded(reproduced=gains.min() > 0, qualified=np.mean(gains > 0) > 0.5)
    return Finding(*row, measured, criterion, outcome, conclusion)


def radius_carries_over(shifts: dict[str, Result]) -> Finding:
    """``shifts`` holds each natural shift under the name of its new test set."""
    row = OURS, "A radius measured on one model carries over to others", "", "14"
    criterion = (
        "The sharp certificate at the distance between one model's two error rates covers "
        f"another's new error, in {CARRIED:.0%} of pairs on each test set. Qualified if in most"
    )
    if not shifts:
        return Finding(*row, "No natural shift ran", criterion, Outcome.UNTESTED)
    carried = [shift["carried"] for shift in shifts.values()]
    shares = [each["covered"] / each["pairs"] for each in carried]
    measured = "; ".join(
        f"{name}: {share:.0%} of pairs"
        + (f", missing by at most {each['largest_excess']:.3f}" if share < 1 else "")
        for name, share, each in zip(shifts, shares, carried, strict=True)
    )
    needs = " and ".join(
        f"{span(shift['distance'], '.3f')} on {name} ({len(shift['models'])} models, with errors "
        f"of {span(shift['error'], '.0%')})"
        for name, shift in shifts.items()
    )
    outcome = graded(reproduced=min(shares) >= CARRIED, qualified=min(shares) > 0.5)
    conclusion = (
        f"On a test set collected anew, models need a radius of {needs}. One model's radius covers "
        f"another in {span(shares, '.0%')} of pairs."
    )
    return Finding(*row, measured, criterion, outcome, conclusion)

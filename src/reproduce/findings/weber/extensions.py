"""What we add to Weber et al. 2022, judged like the paper's claims and listed apart."""

from functools import partial

import numpy as np

from reproduce.findings.finding import OURS, Finding, Outcome, graded
from reproduce.findings.weber.certified import METRIC_NAMES, RADIUS, Model, Result, listed, span

CARRIED = 0.9
IN_EVERY_CASE = (
    f"It must be so at radius {RADIUS} for every model and metric. The claim is qualified if it "
    "is so for most."
)
NO_MODEL = "No such model ran."


def _by_gains(gains: list[float]) -> Outcome:
    return graded(reproduced=min(gains) > 0, qualified=np.mean(np.greater(gains, 0)) > 0.5)


def sharp_is_tighter(models: list[Model]) -> Finding:
    claim = "The sharp bound is tighter than the Gramian one."
    finding = partial(Finding, OURS, claim, "", "1, 2, 12", criterion=IN_EVERY_CASE)
    clustered = [model for model in models if model.result.get("clusters")]
    gains = [
        (model.bound(metric, "gramian") - model.bound(metric, "sharp"))
        * (-1 if metric == "auc" else 1)
        for model in models
        if model not in clustered
        for metric in model.result["metrics"]
    ]
    if not gains:
        return finding(measured=NO_MODEL, outcome=Outcome.UNTESTED)
    measured = (
        f"It is tighter in {sum(gain > 0 for gain in gains)} of {len(gains)} cases, and the gain "
        f"is {span(gains, '.3f')}."
    )
    if clustered:
        measured += (
            f" We left out {listed(clustered)}, where the sharp bound allows for clusters of rows "
            "and the Gramian bound does not."
        )
    return finding(measured=measured, outcome=_by_gains(gains))


def label_shift(models: list[Model]) -> Finding:
    claim = "Assuming that only the class shares move narrows the sharp bound."
    finding = partial(Finding, OURS, claim, "", "3, 6–10", criterion=IN_EVERY_CASE)
    models = [model for model in models if model.has("error")]
    if not models:
        return finding(measured=NO_MODEL, outcome=Outcome.UNTESTED)
    cases = [
        (model, metric) for model in models for metric in ("error", "jsd") if model.has(metric)
    ]
    gains = [model.bound(metric, "sharp") - model.bound(metric, "label") for model, metric in cases]
    measured = f"It is narrower in {sum(gain > 0 for gain in gains)} of {len(gains)} cases."
    wider = [
        f"the {METRIC_NAMES[metric]} on {model.data} (by {-gain:.3f})"
        for (model, metric), gain in zip(cases, gains, strict=True)
        if gain <= 0
    ]
    if wider:
        measured += (
            f" It is wider for {listed(wider)}. Each class is bounded from its own rows, which "
            "costs most where the classes are small."
        )
    model = models[0]
    paper, ours, assuming = (model.quoted("error", name) for name in ("gramian", "sharp", "label"))
    conclusion = (
        f"{model} has an error of {model.estimate('error'):.1%}. Under any shift of radius "
        f"{RADIUS}, the bound of Weber et al. certifies {paper} and ours {ours}. If only the "
        f"shares of the known classes move, ours certifies {assuming}."
    )
    return finding(measured=measured, outcome=_by_gains(gains), conclusion=conclusion)


def radius_carries_over(shifts: dict[str, Result]) -> Finding:
    """``shifts`` holds each natural shift under the name of its new test set."""
    finding = partial(
        Finding,
        OURS,
        "A radius that is measured on one model carries over to others.",
        "",
        "14",
        criterion="We take the distance between one model's two error rates as the radius. The "
        f"sharp bound must then cover another model's new error in {CARRIED:.0%} of all pairs, on "
        "each test set. The claim is qualified if it does so in most.",
    )
    if not shifts:
        return finding(measured="No natural shift ran.", outcome=Outcome.UNTESTED)
    shares, measured, needs = [], [], []
    for name, shift in shifts.items():
        carried = shift["carried"]
        shares.append(carried["covered"] / carried["pairs"])
        measured.append(
            f"Among {len(shift['models'])} models on {name}, one model's radius covers another in "
            f"{shares[-1]:.0%} of the pairs. The bound falls short by at most "
            f"{carried['largest_excess']:.3f}."
        )
        needs.append(f"{span(shift['distance'], '.3f')} on {name}")
    return finding(
        measured=" ".join(measured),
        outcome=graded(reproduced=min(shares) >= CARRIED, qualified=min(shares) > 0.5),
        conclusion="Collecting a test set anew is already a sizeable shift. To explain their new "
        f"errors, models need a radius of {listed(needs)}.",
    )

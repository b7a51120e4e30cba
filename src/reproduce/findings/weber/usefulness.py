"""The claims that the paper's bounds say something useful about real models."""

from functools import partial
from typing import Any

import numpy as np

from reproduce.findings.finding import Finding, Outcome, graded
from reproduce.findings.weber.certified import (
    METRIC_NAMES,
    PAPER,
    RADIUS,
    Model,
    Result,
    listed,
    prefer_papers,
    span,
    written,
)

LEAD_KEPT = 0.5
TIGHT_GAP = 0.1
NON_VACUOUS = (
    f'The paper does not define "non-vacuous". We ask that at radius {RADIUS} the Gramian bound '
    "keep at least half of the model's measured lead over a uniform guess. The claim is qualified "
    "if the bound keeps less, but still beats that guess."
)
# The paper's data sets: their names in a sentence, their figure and their metrics.
DATASETS = {
    "imagenet": ("ImageNet", "1", ("error", "jsd")),
    "cifar10": ("CIFAR-10", "1", ("error", "jsd")),
    "yelp": ("Yelp", "1", ("error", "jsd")),
    "snli": ("SNLI", "1", ("error", "jsd")),
    "cifar10_bird_horse": ("two classes of CIFAR-10", "2", ("auc",)),
    "imagenet_pair": ("two classes of ImageNet", "2", ("auc",)),
}


def non_vacuous(dataset: str, shown: list[Model]) -> Finding:
    """``shown`` are the figure's models. Those of other data stand in if none ran on this."""
    data, figure, metrics = DATASETS[dataset]
    subject = "certificate on the AUC is" if metrics == ("auc",) else "certificates are"
    claim = f"The {subject} non-vacuous on {data}."
    finding = partial(Finding, PAPER, claim, "§4.1", figure, criterion=NON_VACUOUS)
    on_data = [model for model in shown if model.dataset == dataset]
    others = [model for model in shown if model.dataset not in DATASETS]
    models, stand_in = prefer_papers(on_data or others)
    cases = [(model, metric) for model in models for metric in metrics if model.has(metric)]
    if not cases:
        return finding(measured="No such model ran.", outcome=Outcome.UNTESTED)

    kept = [model.lead_kept(metric) for model, metric in cases]
    if len(models) == 1:
        measured = _in_full(models[0], metrics)
    else:
        measured = (
            f"We certified {listed(models)}. At radius {RADIUS}, the bounds keep "
            f"{span(kept, '.0%')} of their leads over guessing."
        )
    model, conclusion = cases[0][0], ""
    if dataset == "imagenet" and model.has("error"):
        conclusion = (
            f"On {model.result['n']:,} images of ImageNet, {model.name} has an error of "
            f"{model.estimate('error'):.1%}. The bound of Weber et al. certifies at most "
            f"{model.quoted('error', 'gramian')} under any shift of radius {RADIUS}."
        )
    return finding(
        measured=measured, outcome=_by_lead(kept), conclusion=conclusion, stand_in=stand_in
    )


def _in_full(model: Model, metrics: tuple[str, ...]) -> str:
    sentences = [f"We certified {model} on {model.result['n']:,} rows, at radius {RADIUS}."]
    for metric in metrics:
        name = METRIC_NAMES[metric]
        if not model.has(metric):
            sentences.append(f"Its outputs give no {name}, so that part is untested.")
            continue
        sentences.append(
            f"Its {name} is {written(metric, model.estimate(metric))} and the bound is "
            f"{model.quoted(metric, 'gramian')}, which keeps {model.lead_kept(metric):.0%} of its "
            "lead over guessing."
        )
        if metric == "auc":
            sentences.append(
                "That is the corrected bound; the authors' code gives "
                f"{model.quoted(metric, 'released')}."
            )
    return " ".join(sentences)


def _by_lead(kept: list[float]) -> Outcome:
    return graded(reproduced=min(kept) >= LEAD_KEPT, qualified=max(kept) > 0)


def enough_images(perfect: Model) -> Finding:
    """No model has a better bound than one that ranks every pair rightly."""
    n, kept = perfect.result["n"], perfect.lead_kept("auc")
    corrected, released = perfect.quoted("auc", "gramian"), perfect.quoted("auc", "released")
    measured = (
        f"ImageNet's validation set has {n} images of water ouzels and stoves. Even for a perfect "
        f"classifier, the corrected bound at radius {RADIUS} is an AUC of {corrected}, which keeps "
        f"{kept:.0%} of the lead over guessing. The authors' code gives {released}, since it "
        f"counts {n**2 // 4:,} pairs as independent. Our sharp bound gives "
        f"{perfect.quoted('auc', 'sharp')}, and keeps {perfect.lead_kept('auc', 'sharp'):.0%}."
    )
    conclusion = (
        f"The {n} images of their two ImageNet classes are too few. Once the bound is corrected, "
        f"even a perfect classifier is certified an AUC of only {corrected} at radius {RADIUS}."
    )
    return Finding(
        PAPER,
        f"The paper's {n} ImageNet images are enough to certify an AUC.",
        "§4",
        "2",
        measured,
        NON_VACUOUS,
        _by_lead([kept]),
        conclusion if kept < LEAD_KEPT else "",
    )


def quite_tight(shown: list[Model], sweeps: list[Result]) -> Finding:
    """``sweeps`` holds each model's table of mixtures."""
    finding = partial(
        Finding,
        PAPER,
        "On coloured MNIST, the bounds on the error and the AUC are quite tight.",
        "§4.1",
        "4",
        criterion=f"Each Gramian bound must come within {TIGHT_GAP} of every mixture. The claim is "
        "qualified if one of the two does.",
    )
    pairs = [pair for pair in zip(shown, sweeps, strict=True) if {"error", "auc"} <= pair[1].keys()]
    models, stand_in = prefer_papers([model for model, _ in pairs])
    if not models:
        return finding(measured="No such model ran.", outcome=Outcome.UNTESTED)

    def gap(metric: str, name: str, radii_of: Any = np.asarray) -> float:
        return max(
            np.abs(model.bound(metric, name, radii_of(sweep["radius"])) - sweep[metric]).max()
            for model, sweep in pairs
            if model in models
        )

    gaps = gap("error", "gramian"), gap("auc", "gramian")
    released = gap("auc", "released", lambda radii: radii * np.sqrt(2 - radii**2))  # Eq. 27
    measured = (
        f"The largest gap between a bound and a mixture is {gaps[0]:.2f} for the error and "
        f"{gaps[1]:.2f} for the AUC. With the authors' code, it is {released:.2f} for the AUC."
    )
    outcome = graded(reproduced=max(gaps) <= TIGHT_GAP, qualified=min(gaps) <= TIGHT_GAP)
    return finding(measured=measured, outcome=outcome, stand_in=stand_in)

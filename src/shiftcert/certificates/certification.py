"""From a sample to a certificate."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from shiftcert.certificates import rates, shifts
from shiftcert.certificates.certificate import Certificate
from shiftcert.certificates.plan import Construction, Plan, combined
from shiftcert.certificates.rows import Rows
from shiftcert.errors import InputError
from shiftcert.sample.classes import class_key, list_names
from shiftcert.sample.evaluation import Evaluation, evaluate, evaluate_losses
from shiftcert.sample.metrics import DEFAULT, Form
from shiftcert.sample.predictions import Predictions

_CONSTRUCTIONS: dict[Form, Callable[[Evaluation, Rows, Plan], Construction]] = {
    Form.MEAN: lambda _, rows, plan: shifts.of_mean(rows, plan),
    Form.POSITIVES: partial(rates.of_class, positive=True),
    Form.NEGATIVES: partial(rates.of_class, positive=False),
    Form.BALANCED: rates.balanced,
    Form.COUNTS: rates.of_counts,
    Form.RANKING: rates.of_ranking,
}


def certify(
    labels: Any,
    *,
    probabilities: Any = None,
    logits: Any = None,
    scores: Any = None,
    predictions: Any = None,
    metric: str = DEFAULT.name,
    confidence: float = 0.99,
    method: str = "sharp",
    shift: str = "any",
    classes: Any = None,
    positive: object = None,
    class_shares: Any = None,
    threshold: float | None = None,
    prevalence: Sequence[float] | None = None,
    weights: Any = None,
    clusters: Any = None,
    segments: Any = None,
    shares: Any = None,
) -> Certificate:
    """Certify a classifier from arrays of its outputs on held-out, labelled rows.

    For a file or a data frame, use `certify_table`. See `Predictions` for the labels, the outputs,
    ``classes`` and ``positive``. The bounds extend Weber et al. 2022 (arXiv:2202.01679), and are
    proved in docs/guarantees.md.

    Args:
        metric: The name of a classifier's metric; docs/reference.md lists them.
        confidence: The chance, over the draw of the rows, that one side holds at all radii.
        method: "sharp", or "gramian" for the bound of Weber et al.
        shift: "any"; or "label" or "mix" if only the shares of classes or ``segments`` can move.
        shares: The shares from which such a shift is measured, by name or in the order of the
            classes. The default is the population's.
        class_shares: The same, but the estimate stays the sample's own.
        threshold: The least score or probability at which the positive class is predicted.
        prevalence: The least and the greatest share of positives, for precision and F1.
        weights: How much each row counts.
        clusters: Each row's cluster. Rows of one cluster may depend on each other.

    >>> cert = certify([0] * 1000, predictions=[0] * 950 + [1] * 50)
    >>> cert.estimate, round(cert.upper(0.1), 3)
    (0.05, 0.156)
    """
    given = probabilities, logits, scores, predictions
    if all(data is None for data in given) and (hasattr(labels, "columns") or not np.ndim(labels)):
        raise InputError("certify takes arrays; for a file or a data frame, use certify_table")
    outputs = Predictions(
        labels,
        probabilities=probabilities,
        logits=logits,
        scores=scores,
        predictions=predictions,
        classes=classes,
        positive=positive,
    )
    outputs.check_complete()
    evaluation = evaluate(outputs, metric, threshold=threshold, prevalence=prevalence)
    return certify_evaluation(
        evaluation.beside(weights=weights, cluster=clusters, segment=segments),
        confidence=confidence,
        method=method,
        shift=shift,
        class_shares=class_shares,
        shares=shares,
    )


def certify_losses(
    losses: Any,
    bounds: Sequence[float] = (0.0, 1.0),
    *,
    confidence: float = 0.99,
    method: str = "sharp",
    shift: str = "any",
    labels: Any = None,
    classes: Any = None,
    class_shares: Any = None,
    binary: bool = False,
    weights: Any = None,
    clusters: Any = None,
    segments: Any = None,
    shares: Any = None,
) -> Certificate:
    """Certify the mean of any bounded loss. Other arguments are those of `certify`.

    For the proof, see "Any other bounded loss" in docs/guarantees.md.

    Args:
        bounds: The least and the greatest loss that can ever occur, not just in this sample.
        labels: Each row's class; needed for ``shift="label"``.
        binary: Whether the loss can only ever equal one of its bounds; the result is then tighter.

    >>> round(certify_losses([1.0, 3.0] * 500, bounds=(0, 10)).upper(0.1), 1)
    2.5
    """
    evaluation = evaluate_losses(losses, bounds, labels=labels, classes=classes, binary=binary)
    return certify_evaluation(
        evaluation.beside(weights=weights, cluster=clusters, segment=segments),
        confidence=confidence,
        method=method,
        shift=shift,
        class_shares=class_shares,
        shares=shares,
    )


def certify_evaluation(
    evaluation: Evaluation,
    *,
    confidence: float = 0.99,
    method: str = "sharp",
    shift: str = "any",
    class_shares: Any = None,
    shares: Any = None,
) -> Certificate:
    """Certify a metric that has been computed row by row. Arguments are those of `certify`.

    The proofs are in docs/guarantees.md.

    >>> errors = evaluate(Predictions([0] * 1000, predictions=[0] * 950 + [1] * 50))
    >>> round(certify_evaluation(errors.beside(cluster=np.arange(1000) % 200)).upper(0), 3)
    0.094
    """
    if class_shares is not None and shares is not None:
        raise InputError("give either `shares=` or `class_shares=`")
    plan = Plan(confidence, method, shift, shares if class_shares is None else class_shares)
    result = measured(certificate_of(evaluation, plan))
    if class_shares is None:
        return result
    return replace(result, estimate=certificate_of(evaluation, Plan()).estimate)


def measured(certificate: Certificate) -> Certificate:
    """Refuse a metric that no row speaks to. Only a group of the rows may go unmeasured."""
    if np.isnan(certificate.estimate):
        cause = certificate.notes[-1]
        noun = certificate.definition.noun
        raise InputError(f"the {noun} is undefined: {cause[0].lower()}{cause[1:-1]}")
    return certificate


def certificate_of(evaluation: Evaluation, plan: Plan) -> Certificate:
    metric, (low, high) = evaluation.definition, evaluation.bounds
    if len(evaluation) == 0:
        raise InputError("there are no rows")
    counted = evaluation
    if evaluation.weights is not None and not evaluation.weights.all():
        counted = evaluation.take(evaluation.weights > 0)
    rows = _rows(counted, plan)
    result = _CONSTRUCTIONS[metric.form](counted, rows, plan)
    if metric.power != 1:
        result = _root(result, metric.power)
    return Certificate(
        metric=evaluation.metric,
        method=plan.method,
        shift=plan.shift,
        confidence=float(plan.confidence),
        n=len(evaluation),
        estimate=low + result.estimate * (high - low),
        radius_scope=_scope(evaluation, plan),
        higher_is_better=metric.higher_is_better,
        bounds=evaluation.bounds,
        notes=(*_notes(evaluation, rows, plan), *result.notes),
        _curves={"upper": result.upper, "lower": result.lower},
        settings=evaluation.settings,
        positive=evaluation.focus,
        stated_shares=plan.shares is not None,
        clusters=None if rows.clusters is None else int(np.count_nonzero(rows.unit_weights)),
        capped=None if metric.cap is None else int(np.count_nonzero(evaluation.values >= high)),
    )


def _rows(evaluation: Evaluation, plan: Plan) -> Rows:
    metric, (low, high) = evaluation.definition, evaluation.bounds
    cluster, segment = map(evaluation.columns.get, ("cluster", "segment"))
    rows = Rows(
        evaluation.values if metric.power == 1 else evaluation.values**metric.power,
        (low**metric.power, high**metric.power),
        evaluation.binary,
        evaluation.weights,
        None if cluster is None else cluster.codes,
    )
    if plan.method != "sharp" and not rows.plain:
        reason = f"the {plan.method} method has no proof for weights or clusters"
        raise InputError(f"{reason}; use `method=sharp`", option="method")
    if plan.shares is not None and metric.by_class and metric.form is not Form.RANKING:
        reason = f"there is no proven bound on the {metric.noun} at stated shares"
        raise InputError(f"{reason}; certify each segment with `by=`", option="by")
    if (plan.shift == "mix") != (segment is not None):
        raise InputError("`shift=mix` and `segment=` go together", option="segment")
    if segment is not None:
        return replace(rows, groups=segment.codes, names=tuple(segment.names))
    if plan.shift == "any":
        return rows
    if evaluation.labels is None:
        raise InputError("a certificate for label shift needs each row's class", option="labels")
    if plan.shares is not None and not hasattr(plan.shares, "keys"):
        _check_order_is_plain(evaluation)
    return replace(rows, groups=evaluation.labels, names=evaluation.classes)


def _scope(evaluation: Evaluation, plan: Plan) -> str:
    metric = evaluation.definition
    in_each_class = plan.shift == "mix" and metric.by_class
    return metric.scope if plan.shift == "any" or in_each_class else plan.shift


def _root(result: Construction, power: int) -> Construction:
    return replace(
        result,
        estimate=result.estimate ** (1 / power),
        upper=combined(lambda mean: np.clip(mean, 0, 1) ** (1 / power), result.upper),
        # The root is steep at 0, where it would magnify a rounding error.
        lower=combined(
            lambda rest: 1 - np.clip(1 - rest - 1e-12, 0, 1) ** (1 / power), result.lower
        ),
    )


def _notes(evaluation: Evaluation, rows: Rows, plan: Plan) -> list[str]:
    metric, notes = evaluation.definition, [*evaluation.notes, *evaluation.column_use.notes]
    if plan.shift == "label" and metric.by_class and metric.form is not Form.COUNTS:
        notes.append(
            f"The {metric.noun} does not depend on the class shares, so the radius has no effect."
        )
    elif plan.shift != "any":
        kind = "class" if plan.shift == "label" else "segment"
        origin = "the population's" if plan.shares is None else "the stated"
        notes.append(
            f"Only the {kind} shares may move, measured from {origin} shares; "
            f"no new {kind} may appear."
        )
    if plan.shift != "label" and metric.by_class:
        notes.append("The radius applies to each class on its own, not to the data as a whole.")
    if weightless := len(evaluation) - len(rows):
        notes.append(f"Rows with a weight of 0 do not count: {weightless:,}.")
    return notes


def _check_order_is_plain(evaluation: Evaluation) -> None:
    """One score per row puts its class second, whatever order the caller has in mind."""
    keys = tuple(map(class_key, evaluation.classes))
    if evaluation.positive is not None and keys not in (("0", "1"), ("-1", "1")):
        names = list_names(evaluation.classes)
        raise InputError(f"with one score per row, give the shares of {names} by name, in a dict")

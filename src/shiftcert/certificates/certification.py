"""From a sample to a certificate."""

from collections.abc import Sequence
from typing import Any

from shiftcert.certificates import constructions
from shiftcert.certificates.certificate import Certificate
from shiftcert.errors import InputError, check_choice
from shiftcert.sample.classes import class_key, list_names
from shiftcert.sample.evaluation import Evaluation, evaluate, evaluate_losses
from shiftcert.sample.predictions import Predictions
from shiftcert.sample.settings import miss_rate, stated_shares


def certify(
    labels: Any,
    *,
    probabilities: Any = None,
    logits: Any = None,
    scores: Any = None,
    predictions: Any = None,
    metric: str = "error",
    confidence: float = 0.99,
    method: str = "sharp",
    shift: str = "any",
    classes: Any = None,
    positive: object = None,
    class_shares: Any = None,
) -> Certificate:
    """Certify a classifier from its outputs on held-out, labelled rows.

    See `Predictions` for the labels, the outputs, ``classes`` and ``positive``.

    Args:
        metric: "error", "accuracy", "jsd", "brier" or "auc".
        confidence: The chance, over the draw of the rows, that one side holds at all radii.
        method: "sharp", or "gramian" for the bound of Weber et al. 2022.
        shift: "any", or "label" if only the class shares can move.
        class_shares: The shares from which a label shift is measured, by name or in the order of
            the classes. The default is the sample's.

    >>> cert = certify([0] * 1000, predictions=[0] * 950 + [1] * 50)
    >>> cert.estimate, round(cert.upper(0.1), 3)
    (0.05, 0.156)
    """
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
    return certify_evaluation(
        evaluate(outputs, metric),
        confidence=confidence,
        method=method,
        shift=shift,
        class_shares=class_shares,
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
) -> Certificate:
    """Certify the mean of any bounded loss. Other arguments are those of `certify`.

    Args:
        bounds: The least and the greatest loss that can ever occur, not just in this sample.
        labels: Each row's class; needed for ``shift="label"``.
        binary: Whether the loss can only ever equal one of its bounds; the result is then tighter.
    """
    return certify_evaluation(
        evaluate_losses(losses, bounds, labels=labels, classes=classes, binary=binary),
        confidence=confidence,
        method=method,
        shift=shift,
        class_shares=class_shares,
    )


def certify_evaluation(
    evaluation: Evaluation,
    *,
    confidence: float = 0.99,
    method: str = "sharp",
    shift: str = "any",
    class_shares: Any = None,
) -> Certificate:
    """Certify a metric that has been computed row by row. Arguments are those of `certify`."""
    miss = miss_rate(confidence)
    check_choice("method", method, ("sharp", "gramian"))
    check_choice("shift", shift, ("any", "label"))
    if len(evaluation) == 0:
        raise InputError("there are no rows")
    if class_shares is not None and shift != "label":
        raise InputError("class shares apply to label shift only", option="shift")
    if shift == "label" and evaluation.labels is None:
        raise InputError("a certificate for label shift needs each row's class", option="labels")

    if class_shares is not None and not hasattr(class_shares, "keys"):
        _check_order_is_plain(evaluation)
    shares = None if class_shares is None else stated_shares(class_shares, evaluation.classes)
    if evaluation.metric == "auc":
        result = constructions.for_auc(evaluation, miss, method, shift)
    elif shift == "label":
        result = constructions.for_label_shift(evaluation, miss, method, shares)
    else:
        result = constructions.for_any_shift(evaluation, miss, method)
    return Certificate(
        metric=evaluation.metric,
        method=method,
        shift=shift,
        confidence=float(confidence),
        n=len(evaluation),
        estimate=result.estimate,
        radius_scope=result.scope,
        higher_is_better=evaluation.higher_is_better,
        bounds=evaluation.bounds,
        notes=evaluation.notes + evaluation.column_use.notes + result.notes,
        _curves={"upper": result.upper, "lower": result.lower},
    )


def _check_order_is_plain(evaluation: Evaluation) -> None:
    """One score per row puts its class second, whatever order the caller has in mind."""
    keys = tuple(map(class_key, evaluation.classes))
    if evaluation.positive is not None and keys not in (("0", "1"), ("-1", "1")):
        names = list_names(evaluation.classes)
        raise InputError(f"with one score per row, give the shares of {names} by name, in a dict")

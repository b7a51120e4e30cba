"""Certificates from arrays."""

from collections.abc import Sequence
from typing import Any, Unpack

import numpy as np

from shiftcert.certificates.certificate import Certificate
from shiftcert.certificates.constructions import certificate_of, check_measured
from shiftcert.certificates.plan import Plan
from shiftcert.errors import InputError
from shiftcert.evaluation.evaluation import Evaluation, evaluate, evaluate_losses
from shiftcert.evaluation.metrics import DEFAULT
from shiftcert.evaluation.predictions import ArrayKeywords, Predictions


def certify(
    labels: Any,
    *,
    metric: str = DEFAULT.name,
    confidence: float = 0.99,
    method: str = "sharp",
    shift: str = "any",
    threshold: float | None = None,
    prevalence: Sequence[float] | None = None,
    weights: Any = None,
    clusters: Any = None,
    segments: Any = None,
    shares: Any = None,
    **outputs: Unpack[ArrayKeywords],
) -> Certificate:
    """Certify a classifier from arrays of its outputs on held-out, labelled rows.

    For a file or a data frame, use `certify_table`. The bounds extend Weber et al. 2022
    (arXiv:2202.01679), and are proved in docs/guarantees.md.

    Args:
        metric: The name of a classifier's metric; docs/reference.md lists them.
        confidence: The chance, over the draw of the rows, that one side holds at all radii.
        method: "sharp"; "gramian" for the bound of Weber et al.; or "normal" for an approximation.
        shift: "any"; or "label" or "mix" if only the shares of classes or ``segments`` can move.
        threshold: The least score or probability at which the positive class is predicted.
        prevalence: The least and the greatest share of positives, for precision and F1.
        weights: How much each row counts.
        clusters: Each row's cluster. Rows of one cluster may depend on each other.
        shares: The shares from which a label or mix shift is measured, by name or in the order of
            the classes. The default is the population's.
        outputs: ``probabilities``, ``logits``, ``scores`` or ``predictions``, and what else
            `Predictions` takes, such as ``classes`` and ``positive``.

    >>> cert = certify([0] * 1000, predictions=[0] * 950 + [1] * 50)
    >>> cert.estimate, round(cert.upper(0.1), 3)
    (0.05, 0.156)
    """
    if not outputs and (hasattr(labels, "columns") or not np.ndim(labels)):
        raise InputError("certify takes arrays; for a file or a data frame, use certify_table")
    predictions = Predictions(labels, **outputs)
    evaluation = evaluate(predictions, metric, threshold=threshold, prevalence=prevalence)
    return certify_evaluation(
        evaluation.beside(weights=weights, cluster=clusters, segment=segments),
        confidence=confidence,
        method=method,
        shift=shift,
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
        shares=shares,
    )


def certify_evaluation(
    evaluation: Evaluation,
    *,
    confidence: float = 0.99,
    method: str = "sharp",
    shift: str = "any",
    shares: Any = None,
) -> Certificate:
    """Certify a metric that has been computed row by row. Arguments are those of `certify`.

    The proofs are in docs/guarantees.md.

    >>> errors = evaluate(Predictions([0] * 1000, predictions=[0] * 950 + [1] * 50))
    >>> round(certify_evaluation(errors.beside(cluster=np.arange(1000) % 200)).upper(0), 3)
    0.076
    """
    certificate = certificate_of(evaluation, Plan(confidence, method, shift, shares))
    check_measured(certificate)
    return certificate

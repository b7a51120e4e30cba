"""The metrics, each as one value per row."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from shiftcert.sample.predictions import Predictions


def jensen_shannon(true_class_probability: ArrayLike) -> NDArray[np.float64]:
    """The divergence in bits between a prediction and its one-hot label (Eq. 22).

    With p the probability of the true class:  1 + ½·(p·log₂ p - (1 + p)·log₂(1 + p)).
    """
    p = np.asarray(true_class_probability, dtype=np.float64)
    entropy_terms = p * np.log2(np.where(p > 0, p, 1)) - (1 + p) * np.log2(1 + p)
    return np.clip(1 + entropy_terms / 2, 0, 1)


def _error(predictions: Predictions, labels: NDArray[np.integer]) -> NDArray[np.uint8]:
    return (predictions.predicted() != labels).view(np.uint8)


def _accuracy(predictions: Predictions, labels: NDArray[np.integer]) -> NDArray[np.uint8]:
    return (predictions.predicted() == labels).view(np.uint8)


def _jsd(predictions: Predictions, labels: NDArray[np.integer]) -> NDArray[np.float64]:
    def losses(rows: slice, weights: NDArray, totals: NDArray) -> NDArray[np.float64]:
        return jensen_shannon(weights[np.arange(len(totals)), labels[rows]] / totals)

    return predictions.map_weights(losses)


def _brier(predictions: Predictions, labels: NDArray[np.integer]) -> NDArray[np.float64]:
    """½·Σ(p_k - 1[k = y])², which lies in [0, 1]."""

    def losses(rows: slice, weights: NDArray, totals: NDArray) -> NDArray[np.float64]:
        weights[np.arange(len(totals)), labels[rows]] -= totals
        return np.minimum(1, np.einsum("ij,ij->i", weights, weights) / (2 * totals**2))

    return predictions.map_weights(losses)


def _ranking(predictions: Predictions, labels: NDArray[np.integer]) -> NDArray:
    return predictions.ranking()


@dataclass(frozen=True)
class Metric:
    """``per_row`` gives values in [0, 1]; if ``binary``, only ever 0 or 1. The AUC's are scores."""

    title: str
    per_row: Callable[[Predictions, NDArray[np.integer]], NDArray]
    higher_is_better: bool = False
    binary: bool = False


METRICS = {
    "error": Metric("Error", _error, binary=True),
    "accuracy": Metric("Accuracy", _accuracy, higher_is_better=True, binary=True),
    "jsd": Metric("Jensen–Shannon loss", _jsd),
    "brier": Metric("Brier loss", _brier),
    "auc": Metric("AUC", _ranking, higher_is_better=True),
}

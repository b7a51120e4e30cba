"""The features from which a witness is learnt."""

from functools import partial

import numpy as np
from numpy.typing import NDArray

from shiftcert.drift.witness import Design, Features

_MOST_COLUMNS_WITH_PRODUCTS = 12
_MOST_CLASSES_WITH_PAIRS = 32
_STANDARD_SCORE_LIMIT = 8.0
_QUANTILES = np.array([0.01, 0.03, 0.1, 0.2, 0.35, 0.5, 0.65, 0.8, 0.9, 0.97, 0.99])


def for_features(learning: NDArray) -> list[Design]:
    """Linear and quadratic functions of raw features and, for a few columns, step functions."""
    centre = learning.mean(axis=0, dtype=np.float64)
    spread = learning.std(axis=0, dtype=np.float64)
    spread[spread == 0] = 1
    few = learning.shape[1] <= _MOST_COLUMNS_WITH_PRODUCTS

    def linear(rows: NDArray) -> Features:
        z = (rows - centre) / spread
        return Features(np.clip(z, -_STANDARD_SCORE_LIMIT, _STANDARD_SCORE_LIMIT))

    def quadratic(rows: NDArray) -> Features:
        z = linear(rows).numbers
        left, right = np.triu_indices(z.shape[1]) if few else np.diag_indices(z.shape[1])
        return Features(np.hstack([z, z[:, left] * z[:, right] / 2]))

    if not few:
        return [linear, quadratic]
    return [linear, quadratic, partial(_steps, np.quantile(learning, _QUANTILES, axis=0))]


def for_outputs(n_classes: int, labelled: bool, learning: NDArray) -> list[Design]:
    """For rows that hold the predicted class, the label if ``labelled``, and then real numbers."""
    n_coded = 2 if labelled else 1
    numbers = learning[:, n_coded:]
    numeric = for_features(numbers)[1:] if numbers.shape[1] else []

    def design(of_numbers: Design | None, rows: NDArray) -> Features:
        codes = rows[:, :n_coded].astype(np.intp).T
        blocks = [(column, n_classes) for column in codes]
        if labelled:
            blocks.append((codes[0] == codes[1], 2))
            if n_classes <= _MOST_CLASSES_WITH_PAIRS:
                blocks.append((codes[0] * n_classes + codes[1], n_classes**2))
        *starts, width = np.cumsum([0, *(size for _, size in blocks)])
        ones = [column + start for (column, _), start in zip(blocks, starts, strict=True)]
        numbers = rows[:, n_coded:]
        return Features(of_numbers(numbers).numbers if of_numbers else numbers, ones, width)

    return [partial(design, of_numbers) for of_numbers in numeric] or [partial(design, None)]


def _steps(edges: NDArray[np.float64], rows: NDArray) -> Features:
    above = np.ascontiguousarray(rows.T) > edges[:, :, None]
    return Features((above.reshape(-1, len(rows)) - 0.5).T)

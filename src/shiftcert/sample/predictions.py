"""A model's outputs on a sample, validated and matched to the sample's labels."""

import copy
import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
from numpy.typing import NDArray

from shiftcert.errors import InputError
from shiftcert.sample import matching
from shiftcert.sample.arrays import as_numbers, as_rows, column_names, first_row
from shiftcert.sample.classes import (
    Coded,
    are_reordered,
    class_name,
    encode,
    find_classes,
    list_names,
    stated_classes,
)
from shiftcert.sample.outputs import check_logits, check_probabilities, check_scores

# Blocks of this many float64 cells stay in the processor's cache.
_BLOCK_CELLS = 2**17
_MOST_THREADS = 4

OfWeights = Callable[[slice, NDArray[np.float64], NDArray[np.float64]], NDArray[np.float64]]


class Predictions:
    """One kind of model output for each row, with the row's label if it is known.

    Args:
        labels: The true classes, as names or whole numbers.
        probabilities: One column per class, or a single column for the positive class.
        logits: One column per class, or the log-odds of the positive class.
        scores: One number per row that is higher for the positive class.
        predictions: The predicted classes.
        classes: The class of each column, in order. A data frame's column names are the default.
        positive: The class that a single column speaks for, unless that is 1 or true.
        label_names: If given, ``labels`` holds positions in this list, like a categorical.
        prediction_names: The same for ``predictions``.

    Attributes:
        kind: The name of the argument that held the outputs.
        outputs: The numbers as given, not copied; for predictions, positions in ``classes``.
        labels: Positions in ``classes``, or None.
        classes: The class names. With a single column, the positive class is second.
        notes: What was assumed or mended.
    """

    def __init__(
        self,
        labels: Any = None,
        *,
        probabilities: Any = None,
        logits: Any = None,
        scores: Any = None,
        predictions: Any = None,
        classes: Any = None,
        positive: object = None,
        label_names: Sequence[str] | None = None,
        prediction_names: Sequence[str] | None = None,
    ) -> None:
        self.kind, data = _only_one(
            probabilities=probabilities, logits=logits, scores=scores, predictions=predictions
        )
        coded = None if labels is None else encode(labels, "labels", label_names)
        names = None if classes is None else stated_classes(classes)
        self.outputs: NDArray = as_rows(data, self.kind)
        if coded is not None and len(coded.codes) != len(self):
            raise InputError(f"there are {len(coded.codes):,} labels but {len(self):,} {self.kind}")

        if self.kind == "predictions":
            predicted = encode(self.outputs, self.kind, prediction_names)
            match, self.outputs = matching.match_predicted(coded, predicted, names)
        else:
            self.outputs = as_numbers(self.outputs, self.kind)
            if self.kind == "scores":
                check_scores(self.outputs)
            if self.outputs.ndim == 1:
                if positive is None:
                    positive = matching.class_of_lone_column(data, coded)
                match = matching.match_one_score(coded, names, positive)
            else:
                match = _match_columns(coded, names, column_names(data), self.outputs.shape[1])
        self.classes, self.labels, self.notes = match.classes, match.labels, match.notes
        self._positive_unseen, self._stated_positive = match.positive_unseen, positive

        if positive is not None and find_classes([class_name(positive)], self.classes) == [None]:
            reason = f"the positive class {positive!r} is not one of {list_names(self.classes)}"
            raise InputError(reason, option="positive")
        if self.kind == "probabilities":
            self.notes += check_probabilities(self.outputs, self.classes)
        elif self.kind == "logits":
            self.notes += check_logits(self.outputs, self.classes)

    def __len__(self) -> int:
        return len(self.outputs)

    def __repr__(self) -> str:
        labelled = "unlabelled" if self.labels is None else "labelled"
        return f"<Predictions: {len(self):,} {labelled} {self.kind}, {len(self.classes)} classes>"

    @property
    def positive(self) -> str | None:
        """The class that a single column of numbers speaks for; None for other outputs."""
        return self.classes[1] if self.outputs.ndim == 1 and self.kind != "predictions" else None

    def with_labels(self, labels: NDArray | None, rows: Any = slice(None)) -> "Predictions":
        """These rows, with other labels: positions in ``classes``."""
        other = copy.copy(self)
        other.outputs, other.labels = self.outputs[rows], labels
        return other

    def with_decisions(self, said: NDArray) -> "Predictions":
        """With the classes that the model itself predicted, in place of its numbers."""
        other = copy.copy(self)
        other.kind, other.outputs = "predictions", said
        other._stated_positive = self.positive or self._stated_positive
        return other

    def in_classes(self, classes: tuple[str, ...], places: NDArray) -> "Predictions":
        """Without labels, and with class k as ``classes[places[k]]``."""
        other = self.with_labels(None)
        other.classes = classes
        if self.kind == "predictions":
            other.outputs = places[self.outputs]
        elif self.outputs.ndim == 2:
            other.outputs = self.outputs[:, np.argsort(places)]
        return other

    def check_complete(self) -> None:
        """For a whole sample, not a batch: a misspelt positive class makes every row negative."""
        if self._positive_unseen:
            only, positive = self.classes
            reason = f"no row has the positive class {positive!r}, only {only!r}; name both classes"
            raise InputError(reason, option="classes")

    def positive_position(self) -> int:
        """Where in ``classes`` the positive class is: the one stated, or else 1 or true."""
        if self.positive is not None:
            return 1
        if self._stated_positive is None and not matching.are_usual_pair(*self.classes):
            reason = f"it is not clear which of {list_names(self.classes)} is the positive class"
            raise InputError(reason, option="positive")
        name = "1" if self._stated_positive is None else class_name(self._stated_positive)
        return find_classes([name], self.classes)[0] or 0

    def predicted(self, threshold: float | None = None) -> NDArray[np.integer]:
        """Each row's most likely class, as a position in ``classes``. The first wins a tie.

        With a threshold, the positive class wherever its score or probability is at least that.
        """
        if threshold is not None:
            return (self._cut_at(threshold) == bool(self.positive_position())).view(np.int8)
        if self.kind == "predictions":
            return self.outputs
        if self.outputs.ndim == 1:
            self._require_probabilities()
            return (self.outputs > (0 if self.kind == "logits" else 0.5)).astype(np.int8)
        return np.concatenate([_largest(self.outputs[rows]) for rows in self._blocks()])

    def ranking(self) -> NDArray:
        """A number per row that is higher for the second of two classes."""
        if self.kind == "predictions":
            raise InputError("the AUC needs scores, probabilities or logits, not predicted classes")
        if len(self.classes) != 2:
            raise InputError(f"the AUC needs two classes, but there are {len(self.classes):,}")
        if self.outputs.ndim == 1:
            return self.outputs
        first, second = self.outputs.T.astype(np.float64)
        return second - first if self.kind == "logits" else second / (first + second)

    def map_weights(self, function: OfWeights) -> NDArray[np.float64]:
        """Apply ``function`` to blocks of rows, and join its results along their last axis.

        It is given the rows, their class weights, and the totals that make those probabilities.
        """
        self._require_probabilities()

        def on_block(rows: slice) -> NDArray[np.float64]:
            block = self.outputs[rows].astype(np.float64, order="C")
            if block.ndim == 1 and self.kind == "logits":
                block = np.exp(np.minimum(0, np.column_stack([-block, block])))
            elif block.ndim == 1:
                block = np.clip(np.column_stack([1 - block, block]), 0, 1)
            elif self.kind == "logits":
                block -= block.max(axis=1, keepdims=True)
                np.exp(block, out=block)
            return function(rows, block, np.einsum("ij->i", block))

        first, *others = blocks = list(self._blocks())
        if not others:
            return on_block(first)
        # Threads, rather than single precision, make up for a slow double-precision exp.
        with ThreadPoolExecutor(min(_MOST_THREADS, os.cpu_count() or 1)) as pool:
            return np.concatenate(list(pool.map(on_block, blocks)), axis=-1)

    def _cut_at(self, threshold: float) -> NDArray[np.bool_]:
        if self.kind == "predictions":
            raise InputError("`threshold=` needs scores, probabilities or logits to cut")
        if len(self.classes) != 2:
            raise InputError(f"`threshold=` needs two classes, but there are {len(self.classes):,}")
        raw = self.kind == "scores" and (self.outputs.min() < 0 or self.outputs.max() > 1)
        if not raw and not 0 <= threshold <= 1:
            raise InputError(f"`threshold=` is a probability here, so it cannot be {threshold:g}")
        at = self.positive_position()
        if self.kind == "logits":
            return self.map_weights(lambda _, weights, totals: weights[:, at] / totals) >= threshold
        return (self.outputs if self.outputs.ndim == 1 else self.outputs[:, at]) >= threshold

    def _blocks(self) -> Iterator[slice]:
        step = max(1, _BLOCK_CELLS // len(self.classes))
        return (slice(start, start + step) for start in range(0, len(self), step))

    def _require_probabilities(self) -> None:
        if self.kind == "predictions":
            reason = "this metric needs probabilities or logits, not predicted classes"
            raise InputError(reason, option="probabilities")
        if self.kind == "scores" and (outside := (self.outputs < 0) | (self.outputs > 1)).any():
            raise InputError(
                "a score is outside [0, 1], so it is not a probability; say where to cut it with "
                "`threshold=`, give log-odds as `logits=`, or choose a `metric=` that only ranks",
                row=first_row(outside),
                column="scores",
                option="metric",
            )


def _largest(block: NDArray) -> NDArray[np.integer]:
    """argmax along rows, which is five times slower than this on a table's few, long columns."""
    if block.shape[1] > 32 or block.strides[0] != block.itemsize:
        return block.argmax(axis=1)
    best, places = block[:, 0].copy(), np.zeros(len(block), np.int8)
    for place, column in enumerate(block.T[1:], 1):
        np.maximum(places, (column > best).view(np.int8) * np.int8(place), out=places)
        np.maximum(best, column, out=best)
    return places.astype(np.intp)


def _only_one(**outputs: Any) -> tuple[str, Any]:
    given = {kind: data for kind, data in outputs.items() if data is not None}
    if len(given) != 1:
        found = " and ".join(given) or "none"
        raise InputError(f"give exactly one of {', '.join(outputs)}; got {found}")
    return given.popitem()


def _match_columns(
    labels: Coded | None, classes: tuple[str, ...] | None, header: list[object] | None, width: int
) -> matching.Match:
    if header is not None:
        matching.refuse_label_column(header, classes or (labels.names if labels else ()))
    named = None if header is None else matching.classes_of_frame(header)
    if classes is not None and named is not None and are_reordered(classes, named):
        reason = f"the columns are in the order {list_names(named)}, not that of the classes"
        raise InputError(reason, option="classes")
    if classes is None and named is not None and labels and labels.are_positions_in(named):
        matching.check_numbered_in_order(named)
    classes = named if classes is None else classes
    if classes is None:
        return matching.match_unnamed_columns(labels, width)
    if len(classes) != width:
        raise InputError(f"there are {len(classes):,} classes but {width:,} columns")
    return matching.match_classes(labels, classes)

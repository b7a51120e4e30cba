"""Columns that count as a class, but may hold something else, such as a margin."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from shiftcert.sample.classes import class_number, list_names, merge_classes
from shiftcert.sample.predictions import Predictions


@dataclass(frozen=True)
class ColumnUse:
    """The classes that label a row, and those that do not but are predicted or oddly named."""

    labelled: frozenset[str] = frozenset()
    doubtful: frozenset[str] = frozenset()

    @classmethod
    def of(cls, sample: Predictions) -> "ColumnUse":
        if sample.labels is None or sample.outputs.ndim == 1:
            return cls()
        classes = sample.classes
        labelled = frozenset(classes[at] for at in np.flatnonzero(np.bincount(sample.labels)))
        if len(labelled) == len(classes):
            return cls(labelled)
        doubtful = {classes[at] for at in np.flatnonzero(np.bincount(sample.predicted()))}
        words = [name for name in classes if class_number(name) is None]
        if len(words) < len(classes):  # even if never the largest, it takes a share of each row
            doubtful.update(words)
        return cls(labelled, frozenset(doubtful - labelled))

    @classmethod
    def joined(cls, batches: Sequence["ColumnUse"]) -> "ColumnUse":
        """A class that one batch lacks may label rows of another."""
        labelled = frozenset(name for batch in batches for name in batch.labelled)
        doubtful = frozenset(name for batch in batches for name in batch.doubtful)
        return cls(labelled, doubtful - labelled)

    @property
    def notes(self) -> tuple[str, ...]:
        if not self.doubtful:
            return ()
        names = list_names(merge_classes(sorted(self.doubtful)))
        return (
            f"These have a column and count as classes, but are no row's label: {names}. "
            "Remove any such column that is not a class's output.",
        )

"""One model's outputs on a sample, cut down to a few bytes a row, so that files can stream."""

from collections.abc import Iterable
from typing import Self

import numpy as np
from numpy.typing import NDArray

from shiftcert.drift.witness import Counted
from shiftcert.sample.predictions import Predictions
from shiftcert.sample.surplus import ColumnUse

# Log-odds are rounded to tenths, so that float32 and float64 files of one model look alike.
_LOG_ODDS_LIMIT = 12
_LEVELS = 20 * _LOG_ODDS_LIMIT + 1


def common_view(kinds: Iterable[str]) -> str:
    """The most that both sides tell of a row: "scores", "probabilities" or predicted "classes"."""
    if (distinct := set(kinds)) == {"scores"}:
        return "scores"
    return "classes" if "predictions" in distinct else "probabilities"


class Digest:
    """Each row's predicted class, its label, and the numbers that the view has.

    Attributes:
        last: The last batch that was added, which knows all the classes.
        labelled: Whether all ``n`` rows have a label.
    """

    last: Predictions

    def __init__(self, view: str) -> None:
        self.view, self.n, self.labelled = view, 0, True
        self.notes: dict[str, None] = {}
        self.column_use = ColumnUse()
        self._batches: list[tuple[NDArray, NDArray, NDArray]] = []

    @classmethod
    def of(cls, sample: Predictions, view: str) -> Self:
        digest = cls(view)
        digest.add(sample)
        return digest

    def add(self, batch: Predictions, said: NDArray | None = None) -> NDArray:
        """Returns the predicted classes: ``said``, if the model's own came beside its scores."""
        if said is None:  # Any fixed rule serves to compare samples, so scores may be of any size.
            said = batch.outputs > 0.5 if batch.kind == "scores" else batch.predicted()
        labels = np.zeros(len(batch), np.int8) if batch.labels is None else batch.labels
        numbers: NDArray = np.empty((0, len(batch)), np.uint8)
        if self.view == "scores":
            scores = np.arcsinh(np.nan_to_num(batch.outputs.astype(np.float64)))
            numbers = scores.astype(np.float32).view(np.uint32)[None]
        elif self.view == "probabilities":
            numbers = _confidences(batch, labels)
        small = np.min_scalar_type(len(batch.classes))
        self._batches.append((said.astype(small), labels.astype(small), numbers))
        self.last = batch
        self.n += len(batch)
        self.labelled &= batch.labels is not None
        self.notes |= dict.fromkeys(batch.notes)
        self.column_use = ColumnUse.joined([self.column_use, ColumnUse.of(batch)])
        return said

    def table(
        self, positions: NDArray[np.int64], *, labelled: bool, numbers: bool = True
    ) -> Counted:
        """The distinct rows in order: the predicted class, the label if asked for, and numbers."""
        n_coded = 1 + labelled
        sizes = {"classes": [], "scores": [2**32], "probabilities": [_LEVELS] * (2 + labelled)}
        shape = [positions.max() + 1] * n_coded + (sizes[self.view] if numbers else [])
        keys, start = np.empty(self.n, np.int64), 0
        for *classes, others in self._batches:
            columns = (*(positions[each] for each in classes[:n_coded]), *others)
            keys[start : start + others.shape[1]] = np.ravel_multi_index(
                columns[: len(shape)], shape
            )
            start += others.shape[1]
        keys.sort()
        starts = np.flatnonzero(np.append(True, keys[1:] != keys[:-1]))
        keys, counts = keys[starts], np.diff(starts, append=self.n)

        rows = np.empty((len(keys), len(shape)), np.float32)
        for at in reversed(range(len(shape))):
            keys, codes = np.divmod(keys, shape[at])
            if at < n_coded:
                rows[:, at] = codes
            elif self.view == "scores":
                rows[:, at] = codes.astype(np.uint32).view(np.float32)
            else:
                rows[:, at] = codes / 10 - _LOG_ODDS_LIMIT
        return Counted(rows, counts)

    def decisions(self, positions: NDArray[np.int64], *, labelled: bool) -> NDArray[np.int64]:
        """Rows of predicted classes, of labels if asked for, and of how often each pair occurs."""
        found = self.table(positions, labelled=labelled, numbers=False)
        return np.vstack([found.rows.T.astype(np.int64), found.counts])


def _confidences(sample: Predictions, labels: NDArray[np.integer]) -> NDArray[np.uint8]:
    """Log-odds of the likeliest class, of two draws agreeing, and of the true class."""

    def of_block(rows: slice, weights: NDArray, totals: NDArray) -> NDArray:
        each = np.arange(len(totals))
        agreeing = np.einsum("ij,ij->i", weights, weights) / totals
        found = [weights[each, weights.argmax(axis=1)], agreeing, weights[each, labels[rows]]]
        chances, floor = np.array(found) / totals, np.exp(-_LOG_ODDS_LIMIT)
        log_odds = np.log((chances + floor) / (1 - chances + floor))
        return np.rint(10 * (log_odds + _LOG_ODDS_LIMIT)).astype(np.uint8)

    return np.asarray(sample.map_weights(of_block), np.uint8)

"""A model's outputs on a sample, as one frame with a few columns.

=====================  =========================================================================
row                    The row's position in the table
label, predicted       Classes. A label is null where it is not known
score, log_odds        Of two classes, higher for ``score_of``
p_true, p_max, p_sq    The true class's probability, the largest one, and the sum of squares
loss, value            A user's own losses, passes or scores
estimate, truth        Of a regression
=====================  =========================================================================

Groups, segments, clusters, weights, ids and windows stand beside them. A column is there only if
it was read.
"""

import copy
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple, Self, TypedDict, Unpack

import numpy as np
import polars as pl

from shiftcert.errors import InputError
from shiftcert.evaluation.arrays import first_row
from shiftcert.evaluation.classes import (
    Coding,
    find_classes,
    list_names,
    names_in,
    renamed,
)
from shiftcert.evaluation.from_arrays import reduce_arrays
from shiftcert.evaluation.matching import settle_classes
from shiftcert.evaluation.metrics import Metric, Reads
from shiftcert.evaluation.outputs import BATCH_CELLS, Batch


class Origin(NamedTuple):
    """Where data came from. ``digest`` is the SHA-256 of the bytes that were read, if any."""

    name: str
    digest: str | None = None
    paths: tuple[Path, ...] = ()


@dataclass(frozen=True)
class Layout:
    """What the frame was made from.

    Attributes:
        roles: The columns that served as each thing, such as the "label".
        stated: The options that the user gave.
        unused: The table's other columns.
        place: Tells the user where a row is.
    """

    roles: Mapping[str, tuple[str, ...]]
    stated: frozenset[str]
    origin: Origin = field(default=Origin(""))
    unused: tuple[str, ...] = ()
    place: Callable[[int], str] = "row {}".format


class ArrayKeywords(TypedDict, total=False):
    """The keywords of `Predictions`."""

    probabilities: Any
    logits: Any
    scores: Any
    predictions: Any
    top_score: Any
    classes: Any
    prediction_classes: Any
    positive: Any
    score_of: Any
    skip_label: Any
    ignore_case: bool | None


# The role of each keyword that holds an array.
_ROLES = {
    "probabilities": "probabilities",
    "logits": "logits",
    "scores": "score",
    "top_score": "top_score",
    "predictions": "prediction",
}


class Predictions:
    """A model's outputs on each row, with the row's label if it is known.

    Args:
        labels: The true classes, as names or whole numbers.
        probabilities: One column per class, or a single column for the positive class.
        logits: One column per class, or the log-odds of the positive class.
        scores: One number per row that is higher for the positive class.
        top_score: The confidence in whichever class is predicted.
        predictions: The predicted classes. They may come with any one of the above.
        classes: The class of each column, in order. A data frame's column names are the default.
        positive: The class that a rate counts, unless that is 1 or true.
        score_of: The class that a single column speaks for, if not the positive one.
        skip_label: Labels, such as -100, that mark a row which has none.

    ``prediction_classes`` and ``ignore_case`` are as in docs/input-files.md.

    Attributes:
        rows: The frame.
        decides: Whether "predicted" is the model's own decision, and not just the likeliest class.
        n_given: The length of the arrays, if some of their rows are left out.
        notes: What was assumed or mended.
        questions: About unused columns, where the reader was told to leave them to its caller.
    """

    rows: pl.DataFrame
    classes: tuple[str, ...] = ()
    positive: str | None = None
    score_of: str | None = None
    decides: bool = False
    n_given: int | None = None
    notes: tuple[str, ...] = ()
    questions: tuple[InputError, ...] = ()

    def __init__(self, labels: Any = None, **keywords: Unpack[ArrayKeywords]) -> None:
        given = {name: value for name, value in keywords.items() if value is not None}
        unknown = keywords.keys() - ArrayKeywords.__annotations__.keys()
        if unknown:
            raise TypeError(f"got an unexpected keyword argument {min(unknown)!r}")
        roles = {role: (name,) for name, role in _ROLES.items() if name in given}
        if not roles or len(roles.keys() - {"prediction"}) > 1:
            raise InputError("give one of probabilities, logits, scores or predictions")
        if labels is not None:
            roles["label"] = ("labels",)
        coding = Coding.of(given)
        layout = Layout(roles, frozenset([*given, "label"]))
        arrays = {name: given[name] for name in _ROLES if name in given}
        batches, n = reduce_arrays(labels, arrays, coding)
        self._settle(batches, layout, coding, None)
        if len(self) < n:
            self.n_given = n
            self.notes += (coding.note_on_skipped(n - len(self), n),)

    @classmethod
    def from_batches(
        cls,
        batches: Sequence[Batch],
        layout: Layout,
        coding: Coding,
        *,
        like: "Predictions | None" = None,
    ) -> Self:
        """Join the reduced batches of a table. They are emptied, to free their memory."""
        table = cls.__new__(cls)
        table._settle(batches, layout, coding, like)
        return table

    def _settle(
        self,
        batches: Sequence[Batch],
        layout: Layout,
        coding: Coding,
        like: "Predictions | None",
    ) -> None:
        self.layout, self.coding = layout, coding
        first = batches[0]
        if any(batch.classes != first.classes for batch in batches):
            raise self.error("the rows differ in their number of outputs, or in those names")
        self.rows = pl.concat((pl.DataFrame(b.columns) for b in batches), how="vertical_relaxed")
        for batch in batches:
            batch.columns.clear()
        if len(self.rows) < BATCH_CELLS:  # Wide outputs come in many short batches.
            self.rows = self.rows.rechunk()
        self.decides = first.decides
        self.notes = tuple(dict.fromkeys(note for batch in batches for note in batch.notes))
        settle_classes(self, first, like)

    def __len__(self) -> int:
        return len(self.rows)

    def __repr__(self) -> str:
        return f"<Predictions: {len(self):,} rows, {len(self.classes):,} classes>"

    @property
    def roles(self) -> Mapping[str, tuple[str, ...]]:
        return self.layout.roles

    @property
    def stated(self) -> frozenset[str]:
        return self.layout.stated

    @property
    def unused(self) -> tuple[str, ...]:
        return self.layout.unused

    @property
    def origin(self) -> Origin:
        return self.layout.origin

    def cuts_by_default(self, metric: Metric) -> bool:
        """Whether the metric rests on scores that are cut where nobody has said to cut them."""
        needs_decisions = metric.reads is Reads.DECISIONS and metric.threshold is None
        return needs_decisions and not self.decides and len(self.classes) == 2

    def take(self, rows: Any) -> Self:
        """The rows chosen by a slice, a mask or positions. All classes are kept."""
        taken = copy.copy(self)
        taken.rows, taken.n_given = take_rows(self.rows, rows), None
        return taken

    def error(
        self,
        reason: str,
        *,
        row: int | None = None,
        role: str | None = None,
        option: str | None = None,
    ) -> InputError:
        """An error that names the file, the line of a ``row``, and the column of a ``role``."""
        columns = self.roles.get(role or "", ())
        error = InputError(reason, row=row, column=next(iter(columns), None), option=option)
        error.source = self.origin.name
        error.place = None if row is None else self.layout.place(row)
        return error

    def error_at(self, column: str, name: str, reason: str, *, option: str) -> InputError:
        """An error at the first row whose "label" or "predicted" class has this name."""
        row = self.rows["row"][first_row(self.rows[column] == name)]
        role = "prediction" if column == "predicted" else column
        return self.error(reason, row=row, role=role, option=option)


def take_rows(frame: pl.DataFrame, rows: Any) -> pl.DataFrame:
    if isinstance(rows, slice):
        return frame[rows]
    chosen = pl.Series(np.asarray(rows))
    return frame.filter(chosen) if chosen.dtype == pl.Boolean else frame[chosen.cast(pl.Int64)]


def align(source: Predictions, target: Predictions) -> tuple[Predictions, Predictions]:
    """Both on the same classes. Two names for one class would pass for a shift, so are refused."""
    if not (isinstance(source, Predictions) and isinstance(target, Predictions)):
        raise InputError("the source and the target must both be shiftcert.Predictions")
    positions = find_classes(target.classes, source.classes)
    pairs = zip(target.classes, positions, strict=True)
    names = {name: name if at is None else source.classes[at] for name, at in pairs}
    if "score" in source.rows and "score" in target.rows:
        if names[str(target.score_of)] != source.score_of:
            reason = f"its score is for {target.score_of!r}, but the source's {source.score_of!r}"
            raise target.error(reason, option="positive")
        if (
            not target.decides and not target.rows["label"].count()
        ):  # Nothing names its other class.
            other = next(name for name in source.classes if name != source.score_of)
            names = dict.fromkeys(names, other) | {str(target.score_of): str(source.score_of)}
    new = tuple(name for name in names.values() if name not in source.classes)
    open_ended = not {"score", "p_sq"} & {*source.rows.columns, *target.rows.columns}
    if "p_sq" in source.rows and "p_sq" in target.rows and len(names) < len(source.classes):
        reason = (
            f"it has outputs for {len(names):,} classes, but the source {len(source.classes):,}"
        )
        raise target.error(reason, option="classes")
    used = names_in(target.rows["predicted"]) if "predicted" in target.rows else ()
    if new and (not open_ended or (used and all(names[name] in new for name in used))):
        reason = (
            f"it has the classes {list_names(new)}, but the source's are "
            f"{list_names(source.classes)}. Write them alike, or list all with `classes=`"
        )
        raise target.error(reason, option="classes")
    classes = (*source.classes, *new)
    aligned = _in_classes(target, names, classes)
    aligned.positive = source.positive
    return _in_classes(source, {}, classes), aligned


def _in_classes(table: Predictions, names: dict[str, str], classes: Sequence[str]) -> Predictions:
    other = copy.copy(table)
    if tuple(classes) == table.classes and all(old == new for old, new in names.items()):
        return other
    columns = [table.rows[name] for name in ("label", "predicted") if name in table.rows]
    other.rows = table.rows.with_columns(renamed(c, names, pl.Enum(classes)) for c in columns)
    other.classes = tuple(classes)
    other.score_of = names.get(str(table.score_of), table.score_of)
    return other

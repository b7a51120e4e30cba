"""Where the data suggests that a column is not what it was taken for, ask; an option settles it."""

import re
from collections.abc import Collection, Sequence

import numpy as np
import polars as pl
from numpy.typing import NDArray

from shiftcert.readers.columns import Outputs
from shiftcert.readers.options import ReadOptions, as_text
from shiftcert.readers.table import Table
from shiftcert.sample.cells import MISSING, ClassNames
from shiftcert.sample.classes import class_key, class_name, class_number, find_classes
from shiftcert.sample.hints import spare_columns

_PLACEHOLDER = re.compile(
    r"[?.-]+|[\[<(_]*(un(k|known|labell?ed|annotated|defined)|(no|not)[ _-]?label(l?ed)?"
    r"|ignored?|missing|pending|tbd|todo)[\]>)_]*",
    re.IGNORECASE,
)
_PLACEHOLDER_AMONG_NUMBERS = ("none", "inf", "-inf")
_PREDICTION = re.compile("pred|hat|guess|out(put)?$", re.I)
_CLASS_IN_NAME = re.compile(r"(?:prob|proba|probability|logit)[ _.]+(.+)", re.I)
_FEW_ROWS = 10
_ENOUGH_ROWS = 30
_ROWS_OF_A_BATCH = 10_000
_MOST_ROWS = 100_000
_MOST_COLUMNS = 2_000


def placeholders(labels: Sequence[str], said: Collection[str]) -> list[str]:
    """Labels such as -100 or 255, which stand apart from the rest and are never predicted."""
    keys = set(map(class_key, labels))
    if {"-1", "1"} in (keys, keys.union(map(class_key, said))):
        return []
    unsaid = [
        n for n, at in zip(labels, find_classes(labels, list(said)), strict=True) if at is None
    ]
    numbers = sorted({n for n in map(class_number, [*labels, *said]) if n is not None})
    others = [n for n in map(class_number, said) if n is not None] or numbers[:-1]
    counted = len(numbers) >= len(keys.union(map(class_key, said))) - 1 > 0

    def stands_apart(name: str) -> bool:
        if (number := class_number(name)) is None:
            strange = counted and name.lower() in _PLACEHOLDER_AMONG_NUMBERS
            return strange or len(labels) == 1 < len(said) or bool(_PLACEHOLDER.fullmatch(name))
        if number < 0:
            return min(others, default=0) >= 0 or number < 9 * min(others)
        return number == numbers[-1] and number > 2 * max(numbers[:-1], default=number) + 6

    return list(filter(stands_apart, unsaid))


class Evidence:
    """Some rows of each batch: their label, their outputs in one number, and their prediction.

    After `judge`, ``agreement`` is the share of them whose label is the likeliest class, and
    ``echoes`` their number if every label repeats the model's output, or else 0.
    """

    agreement, echoes = 1.0, 0

    def __init__(self, table: Table, options: ReadOptions, outputs: Outputs) -> None:
        self._table, self._options, self._outputs = table, options, outputs
        self._kept: list[pl.DataFrame] = []

    def add(self, outputs: NDArray, labels: NDArray | None, said: pl.Series | None) -> None:
        if sum(map(len, self._kept)) >= _MOST_ROWS:
            return
        most = _ROWS_OF_A_BATCH // (10 if self._kept else 1)
        # Multiples of the golden ratio spread evenly, and fall in step with no pattern of rows.
        spread = (np.arange(most) * 0.6180339887498949 % 1 * len(outputs)).astype(np.intp)
        rows = np.arange(len(outputs)) if len(outputs) <= most else spread
        some = outputs if len(rows) == len(outputs) else outputs[rows]
        kept = {
            "output": (some if some.ndim == 1 else some.argmax(axis=1)).astype(np.float64),
            "label": np.full(len(rows), -1) if labels is None else labels[rows].astype(np.int64),
        }
        if some.shape[1:] == (2,):
            kept["lead"] = some[:, 1].astype(np.float64) - some[:, 0]
        frame = pl.DataFrame(kept)
        if said is not None and not said.dtype.is_nested():
            frame = frame.with_columns(said=said.gather(rows).cast(pl.String).fill_null(""))
        self._kept.append(frame)

    def judge(
        self,
        classes: Sequence[str],
        labels: ClassNames | None,
        positions: tuple[NDArray, NDArray | None],
        used: Collection[str],
        *,
        wide: bool,
    ) -> None:
        """``positions`` turn the codes of labels, and of hard predictions, into ``classes``."""
        frame = pl.concat(self._kept)
        output, codes = frame["output"].to_numpy(), frame["label"].to_numpy()
        single = not wide and positions[1] is None
        if positions[1] is not None:
            output = positions[1][output.astype(np.intp)]
        agrees = "said" in frame.columns and self._check_against_predictions(frame, classes, single)
        if labels is None or not (codes >= 0).any():
            return
        output, truth = output[codes >= 0], positions[0][codes[codes >= 0]]
        mixed = truth.min() < truth.max()
        if mixed and single and self._outputs.stated:
            self._check_name(output, truth, classes)
        elif mixed and single and not agrees:
            self._check_score(output, truth, classes, labels, used)
        if mixed and wide and self._options.classes is None and self._table.classes is None:
            self._check_order(output.astype(np.intp), truth, classes)
        self.agreement = float(((output > 0.5 if single else output) == truth).mean())
        ranked = frame["lead"].to_numpy()[codes >= 0] if "lead" in frame.columns else output
        # The threshold may be another, and rounding can leave a score on both sides of it.
        cut = (single or "lead" in frame.columns) and mixed and _auc(ranked, truth) > 0.9999
        if (self.agreement == 1 or cut) and self._options.label is None:
            self._check_for_rivals(labels, used, labels.names if mixed else classes)
            by_chance = self.agreement < 1 and np.bincount(truth).min() < _FEW_ROWS
            self.echoes = 0 if by_chance else len(truth)

    def _check_name(self, scores: NDArray, truth: NDArray, classes: Sequence[str]) -> None:
        """A lone score stands for the second class, unless the user says otherwise."""
        column = self._outputs.columns[0]
        named = _CLASS_IN_NAME.fullmatch(column.strip())
        first = named and find_classes([class_name(named[1])], classes) == [0]
        if first and self._options.positive is None and _auc(scores, truth) < 0.5:
            raise self._table.error(
                f"by its name it is for the class {classes[0]!r}, but a score stands for "
                f"{classes[1]!r}. Name that class's column, or pass `positive={classes[0]}`; to "
                f"use it as it is, pass `positive={classes[1]}`.",
                column=column,
                option="positive",
            )

    def _check_against_predictions(
        self, frame: pl.DataFrame, classes: Sequence[str], single: bool
    ) -> bool:
        """Whether the predictions bear the outputs out, but for a threshold or a few rules."""
        names = frame["said"].unique().to_list()
        places = find_classes(list(map(class_name, names)), classes)
        if None in places or self._outputs.stated or frame.height < _FEW_ROWS:
            return False
        said = frame["said"].replace_strict(names, places, return_dtype=pl.Int64).to_numpy()
        output, column = frame["output"].to_numpy(), self._outputs.columns[0]
        if not single:
            # With two classes, a low threshold can overrule the likelier one, but only one way.
            overruled = [(said[output == k] != k).mean() for k in np.unique(output)[:50]]
            if len(overruled) > 1 and min(overruled) > 0.5 and self._options.classes is None:
                problem = "the predicted class is seldom the one with the largest output. List the "
                problem += "class of each output with `classes=`, or use `prediction=` alone"
                raise self._table.error(problem, column=column, option="classes")
            return True
        if said.min() == said.max():
            return bool(said[0])
        agreement = _auc(output, said)
        if agreement >= (0.999 if output.min() >= 0.5 and output.max() <= 1 else 0.9):
            return True
        if self._options.positive is not None and output.min() < 0.5 and agreement > 0.1:
            return False
        advice = f"`positive={classes[0]}`" if agreement < 0.01 else f"`top_score={column}`"
        meaning = f"stands for {classes[0]!r}" if agreement < 0.01 else "is the confidence in them"
        raise self._table.error(
            f"it contradicts the predictions. If it {meaning}, pass {advice}; to use it as it is, "
            f"for the class {classes[1]!r}, pass `{self._option}={column}`.",
            column=column,
            option=self._option,
        )

    def _check_score(
        self,
        scores: NDArray,
        truth: NDArray,
        classes: Sequence[str],
        labels: ClassNames,
        used: Collection[str],
    ) -> None:
        column, rows = self._outputs.columns[0], len(truth)
        half = 50 if scores.min() >= 50 else 0.5
        high = half <= scores.min() < scores.max() <= 2 * half
        if high and rows >= _FEW_ROWS and self._outputs.kind != "logits":
            head = self._table.head(self._with_few_values(used, classes))
            pairs = [cells for cells in head if cells.n_unique() == 2]
            fitting = [cells for cells in pairs if _are_among(cells, classes)] or pairs
            said, true = fitting[0].name if len(fitting) == 1 else "", labels.column
            if said and self._options.label is None and not _PREDICTION.search(said):
                said, true = true, said  # Tools that give a confidence call their answer 'label'.
            raise self._table.error(
                f"no value is below {half}, so it may be the confidence in the predicted class. If "
                f"so, pass `top_score={column}`, and name the predicted and the true classes, such "
                f"as `prediction={said or 'COLUMN'}` `label={true}` (or the other way round). If "
                f"it is the probability of {classes[1]!r}, pass `{self._option}={column}`.",
                column=column,
                option="top_score",
            )
        stated = self._options.positive is not None or self._outputs.classes or self._table.classes
        varied = rows >= _ENOUGH_ROWS and len(np.unique(scores)) >= 10
        if varied and not stated and _auc(scores, truth) < 0.25:
            raise self._table.error(
                f"it is much higher for the class {classes[0]!r} than for {classes[1]!r}. Say "
                f"which it stands for: `positive={classes[0]}` or `positive={classes[1]}`.",
                column=column,
                option="positive",
            )

    def _check_order(self, chosen: NDArray, truth: NDArray, classes: Sequence[str]) -> None:
        """Outputs that are only numbered may be in another order, such as that of sorted text."""
        width, rows, right = len(classes), len(truth), (chosen == truth).sum()
        named = self._outputs.classes is not None
        if named and (
            len(self._outputs.columns) <= 2 or list(classes) != list(map(str, range(width)))
        ):
            return
        if rows < _ENOUGH_ROWS or right > 0.8 * rows or width > 5_000:
            return
        from scipy.optimize import linear_sum_assignment

        counts = np.zeros((width, width), np.int32)
        np.add.at(counts, (chosen, truth), 1)
        # The best order is sure of one row for each column, whatever the model.
        order, free = linear_sum_assignment(-counts)[1], len(np.unique(chosen))
        best, as_text_sorts = (order[chosen] == truth).sum(), np.argsort(classes)
        if (as_text_sorts[chosen] == truth).sum() >= best - 0.02 * rows:
            order, best, free = as_text_sorts, (as_text_sorts[chosen] == truth).sum(), 0
        if best - free - right > 0.2 * rows + 2 * rows**0.5:
            # Columns that are named by position lose the classes in their names.
            columns = self._outputs.columns if named else ()
            places = ",".join(f"@{self._table.columns.index(name) + 1}" for name in columns)
            raise self._table.error(
                f"the outputs are right on {right / rows:.0%} of rows in the order assumed, but on "
                f"{best / rows:.0%} in another. List the class of each output, in the model's own "
                f"order. The one that fits is `classes={as_text(classes[at] for at in order)}`"
                + f" `{self._option}={places}`"
                * bool(places),
                column=self._outputs.columns[0],
                option="classes",
            )

    def _check_for_rivals(
        self, labels: ClassNames, used: Collection[str], classes: Sequence[str]
    ) -> None:
        """Labels that repeat the model's output may be that output, with the truth beside them."""
        spare = self._with_few_values({labels.column, *self._outputs.columns, *used}, classes)
        if not spare:
            return
        some = [
            frame.sample(min(frame.height, _ROWS_OF_A_BATCH), seed=0).cast(pl.String)
            for frame in self._table.aside([labels.column, *spare])
        ]
        own, *others = pl.concat(some).fill_null("")
        for cells in others:
            filled = _holds_a_value(cells, classes)
            if _could_be_truth(cells.filter(filled), own.filter(filled), classes):
                raise self._table.error(
                    f"it equals the model's output on every row, and {cells.name!r} looks like "
                    f"classes too. Name the truth: `label={cells.name}` or `label={own.name}`.",
                    column=own.name,
                    option="label",
                )

    def _with_few_values(self, used: Collection[str], classes: Sequence[str]) -> list[str]:
        """The unused columns that may hold classes, however many features come before them."""
        spare = spare_columns(self._table, used, _MOST_COLUMNS)
        head = self._table.head(spare) if spare else ()
        most = len(classes) * 1.5 + 1
        few = (cells for cells in head if cells.n_unique() <= most + _FEW_ROWS)
        return [c.name for c in few if c.filter(_holds_a_value(c, classes)).n_unique() <= most]

    @property
    def _option(self) -> str:
        return self._outputs.kind.replace("scores", "score")


def _holds_a_value(cells: pl.Series, classes: Sequence[str]) -> pl.Series:
    """False for blanks and for marks such as '?', however many spellings they have."""
    texts = cells.cast(pl.String).fill_null("").str.strip_chars()
    marks = [t for t in texts.unique() if MISSING.fullmatch(t) or _PLACEHOLDER.fullmatch(t)]
    return ~texts.is_in([mark for mark in marks if mark not in classes])


def _could_be_truth(cells: pl.Series, labels: pl.Series, classes: Sequence[str]) -> bool:
    """Whether it has the labels' classes, or follows them in other words, but is no mere copy."""
    pairs = pl.DataFrame([cells.alias("own"), labels.alias("label")])
    count, most = cells.n_unique(), len(classes) * 1.5 + 1
    if not 1 < count <= most or pairs.n_unique() == count == labels.n_unique():
        return False
    names = [class_name(name) for name in cells.unique()]
    if sum(at is not None for at in find_classes(names, classes)) >= max(2, count / 2):
        return True
    counts = pairs.group_by("own", "label").len()
    foretold = counts.group_by("own").agg(pl.max("len"))["len"].sum()
    margins = (pl.col("len").sum().over("own") * pl.col("len").sum().over("label")).cast(pl.Float64)
    chi_squared = len(cells) * (counts.select((pl.col("len") ** 2 / margins).sum()).item() - 1)
    freedom = (count - 1) * (len(classes) - 1)
    return foretold > len(cells) / 2 and chi_squared > max(0.05 * len(cells), 2 * freedom + 9)


def _are_among(cells: pl.Series, classes: Sequence[str]) -> bool:
    return None not in find_classes([class_name(cell) for cell in cells.unique()], classes)


def _auc(scores: NDArray, positive: NDArray) -> float:
    ranks, count = pl.Series(scores).rank().to_numpy(), int(np.count_nonzero(positive))
    return float(ranks[positive > 0].mean() - (count + 1) / 2) / (len(ranks) - count)

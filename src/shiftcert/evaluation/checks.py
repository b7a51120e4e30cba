"""Questions for data that contradicts the roles of its columns. An option answers each.

They run on the frame, so files, data frames and arrays get the same ones.
"""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
import polars as pl

from shiftcert.evaluation.classes import (
    are_usual_pair,
    as_option,
    class_number,
    find_classes,
    folded,
    list_names,
    names_in,
)

if TYPE_CHECKING:
    from shiftcert.evaluation.predictions import Predictions

# With fewer rows than this, any of these patterns can be chance.
_ENOUGH_ROWS = 20
_SAMPLED_ROWS = 100_000
_EDGE_ROWS = 3
_MOST_CLASSES_TO_REORDER = 2_000
_TOTALS = {"total", "totals", "grand_total", "sum"}
_PLACEHOLDER = re.compile(r"-\d+|255|9{2,}|[?._-]+|none|unk(nown)?|unlabell?ed|missing|tbd", re.I)


def check_labels_are_not_outputs(table: "Predictions", source: "Predictions | None") -> None:
    """Some tools call the model's own answer "label", and some fill missing labels with it."""
    rows = table.rows
    truth, output = ("truth", "estimate") if "truth" in rows else ("label", "predicted")
    if "label" in table.stated or truth not in rows or rows[truth].count() < _ENOUGH_ROWS:
        return
    if source is not None and output in source.rows:
        # A target is asked only if its source's model could hardly be right so many times.
        right = (source.rows[truth] == source.rows[output]).sum() / max(1, len(source))
        if right ** rows[truth].count() > 1e-6:
            return
    repeats = output in rows and (rows[truth] == rows[output]).all()
    if repeats or (source is None and "score" in rows and _scores_separate_labels(table)):
        [column] = table.roles["label"]
        reason = (
            "it agrees with the model's output on every row, so it may be the model's own answer. "
            f"Name the truth with `label=`; if this is the truth, give `label={column}`"
        )
        raise table.error(reason, role="label", option="label")


def _scores_separate_labels(table: "Predictions") -> bool:
    """As they do if the labels are the scores, cut at any threshold."""
    by_label = table.rows.lazy().drop_nulls("label").group_by(pl.col("label") == table.score_of)
    ranges = by_label.agg(n=pl.len(), low=pl.min("score"), high=pl.max("score")).sort("label")
    found = ranges.filter(pl.col("n") >= _ENOUGH_ROWS).collect(engine="streaming")
    return len(found) == 2 and found["high"][0] < found["low"][1]


def check_score_is_of_one_class(table: "Predictions", *, by_rank: bool) -> None:
    """A score may be the confidence in whichever class is predicted, or be the other class's."""
    role = next(role for role in ("score", "probabilities", "logits") if role in table.roles)
    [column] = table.roles[role]
    if len(table) < _ENOUGH_ROWS / 2:
        return
    low, high = table.rows.select(low=pl.min("score"), high=pl.max("score")).row(0)
    if 0.5 <= low <= high <= 1 or 50 <= low <= high <= 100:
        reason = (
            f"no score is below {0.5 if high <= 1 else 50}, so it may be the confidence in "
            f"whichever class is predicted. If so, give it as `top_score={column}`, beside the "
            f"predictions. If it is always for one class, say which: `score_of={table.score_of}`"
        )
        raise table.error(reason, role=role, option="top_score")
    if by_rank and _ranks_far_below_chance(table):
        other = next(name for name in table.classes if name != table.score_of)
        reason = (
            f"high scores go with the label {other!r}, not {table.score_of!r}. Say which class "
            f"the score is for: `score_of={other}`, or else `score_of={table.score_of}`"
        )
        raise table.error(reason, role=role, option="score_of")


def _ranks_far_below_chance(table: "Predictions") -> bool:
    """Whether the AUC is below 0.4, and three standard errors below ½."""
    rows = table.rows.select("label", "score")
    rows = rows.gather_every(max(1, rows["label"].count() // _SAMPLED_ROWS)).drop_nulls("label")
    ranks = rows["score"].rank().filter(rows["label"] == table.score_of)
    own, other = len(ranks), len(rows) - len(ranks)
    if not own or not other:
        return False
    auc = (float(ranks.sum()) - own * (own + 1) / 2) / (own * other)
    standard_error = np.sqrt((own + other + 1) / (12 * own * other))
    return bool(auc < min(0.4, 0.5 - 3 * standard_error))


def check_no_placeholder(table: "Predictions", possible: Sequence[str]) -> None:
    """A label such as -100 that is not among the ``possible`` predictions marks a missing one."""
    labels = names_in(table.rows["label"])
    numbers = {class_number(name) for name in (*labels, *possible)}
    # A word among numbered classes, such as "pending", is no class.
    numbered = bool(set(labels) & set(possible)) and None not in map(class_number, possible)
    marks = []
    for name, at in zip(labels, find_classes(labels, possible), strict=True):
        number = class_number(name)
        follows_on = number is not None and number > 0 and number - 1 in numbers
        is_odd = _PLACEHOLDER.fullmatch(name) or (numbered and number is None)
        if at is None and is_odd and not follows_on:
            marks.append(name)
    if marks:
        skipped = as_option([*table.coding.skip_label, *marks])
        reason = (
            f"{marks[0]!r} is never predicted, so it may mark a row that has no label. If so, give "
            f"`skip_label={skipped}`; if it is a class, list every class with `classes=`"
        )
        raise table.error_at("label", marks[0], reason, option="skip_label")


def check_no_stray_rows(
    table: "Predictions", column: str, header: Sequence[str], known: Sequence[str]
) -> None:
    """A second header, a rule or a row of totals would count as a class of its own."""
    cells = table.rows[column]
    counted = table.rows.lazy().group_by(column).len().drop_nulls()
    counts = dict(counted.collect(engine="streaming").rows())
    common = {folded(name) for name, count in counts.items() if count > _EDGE_ROWS}
    rare = [name for name in counts if folded(name) not in common]
    edges = [*cells.head(_EDGE_ROWS), *cells.tail(_EDGE_ROWS)]
    at_edges = [name for name in rare if edges.count(name) == counts[name] and name not in known]
    # Where classes are rare throughout, one at an edge is chance.
    if len(at_edges) < len(rare) or cells.count() < _ENOUGH_ROWS or are_usual_pair(counts):
        at_edges = []
    titles = {folded(name) for name in header if class_number(name) is None} | _TOTALS
    few = max(1, len(cells) // 100)
    named = [name for name, count in counts.items() if count <= few and folded(name) in titles]
    if named or at_edges:
        name = min(named or at_edges)
        sign = "is a heading" if named else "occurs only at the start or the end"
        reason = (
            f"{name!r} {sign}, so this row may be a header, a rule or totals. Delete such rows, "
            "or list every class with `classes=`"
        )
        raise table.error_at(column, name, reason, option="classes")


def check_some_row_passes(table: "Predictions", source: "Predictions | None") -> None:
    """A misspelt value would make every row a failure."""
    positive = table.coding.positive
    if positive and source is None and "value" in table.rows and not table.rows["value"].sum():
        reason = f"no row has the value `positive={positive}`"
        raise table.error(reason, role="value", option="positive")


def check_same_coding(table: "Predictions") -> None:
    """If labels and predictions name the classes differently, right answers count as errors."""
    labels, predicted = names_in(table.rows["label"]), names_in(table.rows["predicted"])
    if not labels or labels == predicted:
        return
    enough = table.rows["label"].count() >= _ENOUGH_ROWS
    disjoint = not set(labels) & set(predicted) and not are_usual_pair([*labels, *predicted])
    if (
        (disjoint and len(labels) + len(predicted) > 2)
        or _differ_by_one(labels, predicted)
        or (enough and len(labels) == len(predicted) == 2)
        or (len(predicted) > 1 and not set(predicted) <= set(labels) and _better_order(table))
    ):
        advice = "`classes=` and `prediction_classes=`"
        if len(labels) == len(predicted) <= 20:
            advice = f"`classes={as_option(labels)}` `prediction_classes={as_option(predicted)}`"
        reason = (
            f"the labels ({list_names(labels, 4)}) and the predictions ({list_names(predicted, 4)})"
            " seem to name the classes differently. List the labels, and the prediction that stands"
            f" for each in the same order, as in {advice}. If they are named alike, list every "
            "class with `classes=` alone"
        )
        raise table.error(reason, option="classes")


def _differ_by_one(first: tuple[str, ...], second: tuple[str, ...]) -> bool:
    """As where one counts from 0 and the other from 1, or one has -1 for the other's 0."""
    if {first, second} == {("-1", "1"), ("0", "1")}:
        return True
    lower, higher = sorted([first, second])
    numbers = [class_number(name) for name in (lower[0], higher[0], lower[-1], higher[-1])]
    last = numbers[2] or 0
    return last > 0 and numbers == [0, 1, last, last + 1]


def check_order_of_columns(table: "Predictions") -> None:
    """Columns without names count as the classes 0, 1, 2 and so on, which they may not be."""
    order = _better_order(table)
    if order:
        reason = (
            "the outputs have no names, and fit the labels far better in another order. Give the "
            f"label of each: `classes={as_option(order)}`, or else their present order"
        )
        raise table.error(reason, option="classes")


def _better_order(table: "Predictions") -> list[str] | None:
    """The label that each predicted class should stand for, if that mends most of the errors."""
    rows, size = table.rows, len(table.classes)
    n = rows["label"].count()
    right = int((rows["label"] == rows["predicted"]).sum())
    if n < _ENOUGH_ROWS or right >= n / 2 or size > _MOST_CLASSES_TO_REORDER:
        return None
    from scipy.optimize import linear_sum_assignment

    pairs = rows.drop_nulls("label").group_by("predicted", "label").len()
    pairs = pairs.select(pl.all().to_physical())
    counts = np.zeros((size, size))
    counts[pairs["predicted"].to_numpy(), pairs["label"].to_numpy()] = pairs["len"].to_numpy()
    predicted, labels = linear_sum_assignment(counts, maximize=True)
    # Even at random, the best order gains about one row for each class.
    if counts[predicted, labels].sum() - right <= 0.3 * n + size:
        return None
    return [table.classes[at] for at in labels]

"""Settle a table's classes, once all of its batches are in one frame."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import polars as pl

from shiftcert.evaluation import checks
from shiftcert.evaluation.arrays import extended, first_row
from shiftcert.evaluation.classes import (
    are_usual_pair,
    as_option,
    class_number,
    find_classes,
    folded,
    list_names,
    match_classes,
    names_in,
    renamed,
    sorted_classes,
)
from shiftcert.evaluation.outputs import Batch

if TYPE_CHECKING:
    from shiftcert.evaluation.predictions import Predictions


def settle_classes(table: "Predictions", outputs: Batch, like: "Predictions | None") -> None:
    """Turn names into one Enum, find the positive class, and ask the questions of `checks`."""
    checks.check_some_row_passes(table, like)
    of_classifier = bool({"predicted", "score", "top_score"} & set(table.rows.columns))
    if not of_classifier and "label" not in table.rows:
        checks.check_labels_are_not_outputs(table, like)
        return
    if "label" not in table.rows:
        table.rows = table.rows.with_columns(label=pl.lit(None, pl.Categorical))
    known = like.classes if like else ()
    classes = outputs.classes or table.coding.classes
    ask = of_classifier and not table.coding.classes
    if ask:
        _check_names(table, outputs.classes, known)
    table.classes = classes or _classes_seen(table, known, complete=of_classifier)
    for column in ("label", "predicted"):
        if column in table.rows:
            _match(table, column, unnamed=outputs.unnamed)
    if not of_classifier:
        return

    table.positive = _positive(table, like)
    named = None if "score" in table.roles else outputs.score_of
    has_own_score = "score" in table.roles or ("score" in table.rows and not outputs.classes)
    if "top_score" in table.rows:
        _score_from_confidence(table)
    elif has_own_score:
        _settle_score(table, named, like)
    else:
        table.score_of = outputs.score_of
    if "predicted" not in table.rows and is_probability(table.rows["score"]):
        table.rows = extended(table.rows, predicted=cut(table, pl.col("score") > 0.5))

    if ask and table.decides and not outputs.classes:
        checks.check_same_coding(table)
    if ask and outputs.unnamed and like is None:
        checks.check_order_of_columns(table)
    if has_own_score and "score_of" not in table.stated and not named:
        checks.check_score_is_of_one_class(table, by_rank=like is None)
    checks.check_labels_are_not_outputs(table, like)
    if ask and outputs.classes:
        table.notes += _notes_on_columns(table, unnamed=outputs.unnamed)


def _notes_on_columns(table: "Predictions", *, unnamed: bool) -> tuple[str, ...]:
    labels = names_in(table.rows["label"])
    if unnamed and labels[:1] == ("1",):
        return ("The outputs have no names, so the label 1 stands for the second column.",)
    # A column such as logit_margin has the prefix of a class column.
    words = [name for name in set(table.classes) - set(labels) if class_number(name) is None]
    if labels and words:
        return (
            f"These have a column and count as classes, but are no row's label: "
            f"{list_names(sorted(words))}. Remove any such column that is not a class's output.",
        )
    return ()


def _check_names(table: "Predictions", of_columns: Sequence[str], known: Sequence[str]) -> None:
    """The questions that explain a stray name better than a failure to match it would."""
    labels = names_in(table.rows["label"])
    possible = [*of_columns, *known]
    if table.decides:
        possible += names_in(table.rows["predicted"])
    # A score predicts either of two labels, if they are -1 and 1 or the user has named one.
    plausible = are_usual_pair(labels) or (table.coding.positive and "0" not in labels)
    if plausible and len(labels) == 2 and not of_columns and not table.decides:
        possible += labels
    # Labels of -1 and 1 beside predictions of 0 and 1 are a matter of coding.
    if not (labels == ("-1", "1") and sorted_classes(possible) == ("0", "1")):
        checks.check_no_placeholder(table, sorted_classes(possible))
    if not of_columns:
        header = [name for names in table.roles.values() for name in names] + [*table.unused]
        for column in ["label", "predicted"] if table.decides else ["label"]:
            checks.check_no_stray_rows(table, column, header, known)


def _classes_seen(table: "Predictions", known: Sequence[str], *, complete: bool) -> tuple[str, ...]:
    """The ``known`` classes, then those of the rows. "Cat" is "cat" unless a column has both."""
    ignore_case = table.coding.ignore_case
    spellings: dict[str, str] = {}
    for column in ("label", "predicted"):
        in_column: dict[str, str] = {}
        for name in names_in(table.rows[column]) if column in table.rows else ():
            key = name if ignore_case is False else folded(name)
            if in_column.setdefault(key, name) != name and not ignore_case:
                reason = (
                    f"{in_column[key]!r} and {name!r} may be one class or two. Give "
                    "`ignore_case=True` or `ignore_case=False`"
                )
                raise table.error_at(column, name, reason, option="ignore_case")
        spellings = in_column | spellings
    names = sorted_classes(spellings.values())
    if known:
        positions = find_classes(names, known)
        return (*known, *(name for name, at in zip(names, positions, strict=True) if at is None))
    if not complete or len(names) > 1:
        return names
    # A single class, or none, leaves the other of two unnamed.
    stated = table.coding.score_of or table.coding.positive
    if are_usual_pair([*names, stated or "1"]):
        return ("-1", "1") if "-1" in (*names, stated) else ("0", "1")
    if stated and not table.decides and find_classes(names, [stated]) in ([], [0]):
        return (f"not {stated}", stated)
    return names


def _match(table: "Predictions", column: str, *, unnamed: bool) -> None:
    names, classes = names_in(table.rows[column]), table.classes
    matched = match_classes(names, classes, bool(table.coding.classes))
    strays = [name for name in names if name not in matched]
    if strays:
        name = table.rows[column][first_row(table.rows[column].is_in(strays))]
        reason = f"{name!r} is not one of the classes {list_names(classes)}"
        if unnamed:
            reason = f"the outputs have no names, so classes must run from 0 to {len(classes) - 1}"
            reason += f", but one is {name!r}"
        if table.coding.classes and column == "predicted":
            reason += ". List the prediction for each class with `prediction_classes=`"
        elif len(names) == len(classes) <= 20 and (unnamed or not matched):
            reason += (
                f". List the label of each output in order, as in `classes={as_option(names)}`"
            )
        else:
            reason += ". List the label of each output in order with `classes=`"
        if column == "label":
            reason += f", or leave such rows out with `skip_label={as_option([name])}`"
        raise table.error_at(column, name, reason, option="classes")
    if names and find_classes(names[:1], classes) == [None]:
        what = "labels" if column == "label" else "predictions"
        table.notes += (f"The {what} count the classes from 0, so 0 is {classes[0]!r}.",)
    table.rows = table.rows.with_columns(renamed(table.rows[column], matched, pl.Enum(classes)))


def _stated_class(table: "Predictions", name: str, option: str) -> str:
    matched = match_classes([name], table.classes, bool(table.coding.classes))
    if not matched:
        reason = f"{name!r} is not one of the classes {list_names(table.classes)}"
        reason += f"; name one of those with `{option}=`"
        if len(table.classes) < 2:
            reason += ", or list both classes with `classes=` if no row has it"
        raise table.error(reason, option=option)
    return matched[name]


def _positive(table: "Predictions", like: "Predictions | None") -> str | None:
    if table.coding.positive is not None:
        return _stated_class(table, table.coding.positive, "positive")
    if like is not None and like.positive in table.classes:
        return like.positive
    return "1" if "1" in table.classes and are_usual_pair(table.classes) else None


def _settle_score(table: "Predictions", named: str | None, like: "Predictions | None") -> None:
    """Find the class that a single column speaks for. ``named`` is the one in its own name."""
    role = next(role for role in ("score", "probabilities", "logits") if role in table.roles)
    if len(table.classes) > 2:
        reason = (
            f"one score per row needs two classes, but there are {list_names(table.classes)}. If "
            f"it is the confidence in a predicted class, give `top_score={table.roles[role][0]}` "
            "with `prediction=`; to leave out rows with some label, give `skip_label=`"
        )
        raise table.error(reason, role=role, option="top_score")
    stated = table.coding.score_of or named or (like and like.score_of)
    if stated:
        table.score_of = _stated_class(table, stated, "score_of")
    elif table.positive is None:
        reason = (
            f"it is not clear which of {list_names(table.classes)} a high score stands for. "
            "Name that class with `positive=`"
        )
        raise table.error(reason, role=role, option="positive")
    elif table.positive != "1" and are_usual_pair(table.classes):
        reason = (
            f"the positive class is {table.positive}, but a score is usually for the class 1. Say "
            f"which this one is for: `score_of=1` or `score_of={table.positive}`"
        )
        raise table.error(reason, role=role, option="score_of")
    else:
        table.score_of = table.positive
    table.positive = table.positive or table.score_of


def _score_from_confidence(table: "Predictions") -> None:
    if not table.decides:
        reason = "`top_score=` needs the predicted classes too; name them with `prediction=`"
        raise table.error(reason, option="prediction")
    confidence = table.rows["top_score"].cast(pl.Float64)
    if confidence.is_between(50, 100).all():
        confidence /= 100
    outside = ~confidence.is_between(0, 1)
    if outside.any():
        row = table.rows["row"][first_row(outside)]
        raise table.error("a confidence must lie between 0 and 1", row=row, role="top_score")
    table.rows = table.rows.drop("top_score")
    if len(table.classes) != 2:
        table.rows = table.rows.with_columns(p_max=confidence)
        return
    table.score_of = table.positive or table.classes[1]
    # Rounding keeps 1 - 0.8 from falling just below a threshold of 0.2.
    of_other = (1 - confidence).round(15)
    score = confidence.zip_with(table.rows["predicted"] == table.score_of, of_other)
    table.rows = table.rows.with_columns(score=score)


def is_probability(scores: pl.Series) -> bool:
    return bool(scores.is_between(0, 1).all())


def cut(table: "Predictions", is_high: pl.Expr) -> pl.Expr:
    """The class of the score where it is high, and the other class elsewhere."""
    dtype = pl.Enum(table.classes)
    other = next((name for name in table.classes if name != table.score_of), table.score_of)
    return pl.when(is_high).then(pl.lit(table.score_of, dtype)).otherwise(pl.lit(other, dtype))

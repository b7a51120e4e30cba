"""What the user says about a table."""

import csv
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from shiftcert.errors import check_choice


@dataclass(frozen=True)
class ReadOptions:
    """Each field is the command's option of that name. A column is a name, or "@3" for the third.

    Attributes:
        label: The column of true classes, or of true values.
        prediction: The column of predicted classes, or of estimates.
        score: The column that is higher for the positive class.
        loss: The column of losses.
        probabilities: The class columns, as a list or a prefix, or one column that holds them all.
        logits: Likewise.
        by: A column of groups, which helps to find the header.
        classes: The label that each output stands for, in order.
        positive: The class that a high score stands for, or that a rate counts.
        decimal: The decimal mark, "." or ",".
        ignore_case: Whether "Cat" and "cat" are one class.
        value: The column of passes or scores to average.
        top_score: A column with the confidence in the predicted class, of two.
        prediction_classes: The prediction that stands for each of ``classes``.
        skip_label: What stands in the label column of rows that have no label.
        sheet: The sheet of a spreadsheet.
        date_format: How dates are written, such as "%d/%m/%Y".
    """

    label: str | None = None
    prediction: str | None = None
    score: str | None = None
    loss: str | None = None
    probabilities: str | Sequence[str] | None = None
    logits: str | Sequence[str] | None = None
    by: str | Sequence[str] | None = None
    classes: Sequence[Any] | None = None
    positive: Any = None
    decimal: str | None = None
    ignore_case: bool | None = None
    value: str | None = None
    top_score: str | None = None
    prediction_classes: Sequence[Any] | None = None
    skip_label: Any = None
    sheet: str | None = None
    date_format: str | None = None

    def __post_init__(self) -> None:
        if self.decimal is not None:
            check_choice("decimal mark", self.decimal, (".", ","))


def as_list(given: Any) -> list[str]:
    """An option's values, from a list, from one value or from text with commas."""
    if isinstance(given, str):
        return next(csv.reader([given.replace("\n", " ")], skipinitialspace=True)) or [""]
    return (
        [] if given is None else list(map(str, given if isinstance(given, Iterable) else [given]))
    )


def as_text(values: Iterable[str]) -> str:
    """What `as_list` reads as these values."""
    return ",".join('"{}"'.format(v.replace('"', '""')) if "," in v else v for v in values)

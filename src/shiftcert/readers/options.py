"""What the user says about a table."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, TypedDict

from shiftcert.errors import check_choice


@dataclass(frozen=True, kw_only=True)
class ReadOptions:
    """Each field is the command's option of that name. A column is a name, or "@3" for the third.

    Attributes:
        label: The column of true classes, or of true values.
        prediction: The column of predicted classes, or of estimates.
        score: The column that is higher for one of two classes.
        probabilities: The class columns, as a list or a prefix, or one column that holds them all.
        logits: Likewise.
        top_score: The column of the confidence in whichever class is predicted.
        loss: The column of losses.
        value: The column of passes or scores to average.
        classes: The label that each output stands for, in order.
        prediction_classes: The prediction that stands for each of ``classes``.
        skip_label: What stands in the label column of rows that have no label.
        positive: The class that a rate counts, or the value that counts as a pass.
        score_of: The class that ``score`` speaks for, if not the positive one.
        ignore_case: Whether "Cat" and "cat" are one class.
        decimal: The decimal mark, "." or ",".
        sheet: The sheet of a spreadsheet.
        date_format: How dates are written, such as "%d/%m/%Y" or "epoch-ms".
    """

    label: str | None = None
    prediction: str | None = None
    score: str | None = None
    probabilities: str | Sequence[str] | None = None
    logits: str | Sequence[str] | None = None
    top_score: str | None = None
    loss: str | None = None
    value: str | None = None
    classes: Sequence[Any] | None = None
    prediction_classes: Sequence[Any] | None = None
    skip_label: Any = None
    positive: Any = None
    score_of: Any = None
    ignore_case: bool | None = None
    decimal: str | None = None
    sheet: str | None = None
    date_format: str | None = None

    def __post_init__(self) -> None:
        if self.decimal is not None:
            check_choice("decimal mark", self.decimal, (".", ","))


class ReadKeywords(TypedDict, total=False):
    """The fields of `ReadOptions`, for a function that takes them as keywords."""

    label: str | None
    prediction: str | None
    score: str | None
    probabilities: str | Sequence[str] | None
    logits: str | Sequence[str] | None
    top_score: str | None
    loss: str | None
    value: str | None
    classes: Sequence[Any] | None
    prediction_classes: Sequence[Any] | None
    skip_label: Any
    positive: Any
    score_of: Any
    ignore_case: bool | None
    decimal: str | None
    sheet: str | None
    date_format: str | None

"""What the user says about a table, and the names that are looked for otherwise."""

import csv
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from shiftcert.errors import check_choice
from shiftcert.readers.table import column_key

# The option that names each kind of column.
OPTIONS = {
    "probabilities": "probabilities",
    "logits": "logits",
    "scores": "score",
    "predictions": "prediction",
    "estimates": "prediction",
    "losses": "loss",
    "values": "value",
}
CLASSIFIER_KINDS = ("probabilities", "logits", "scores", "predictions")
LABEL_NAMES = ("label", "labels", "y_true", "label_ids")
# Beside one of these, a column named 'label' often holds the model's own answer.
TRUTH_NAMES = (
    "y_true",
    "true_label",
    "true_class",
    "gold_label",
    "ground_truth",
    "truth",
    "actual",
)
NAMES = {
    "probabilities": ("probs", "probabilities"),
    "logits": ("logits",),
    "scores": ("score", "scores", "y_score"),
    "predictions": ("prediction", "predictions", "y_pred"),
    "estimates": ("prediction", "predictions", "y_pred"),
    "losses": ("loss", "losses"),
    "values": ("value", "score"),
}
# Beside other outputs, one of these is often the confidence in whichever class is predicted.
LONE_NAMES = {"probabilities": ("prob", "proba", "probability"), "logits": ("logit",)}
PREFIXES = {
    "probabilities": r"(?:probs?|proba|probability)[\s_.:-]+",
    "logits": r"logits?[\s_.:-]+",
}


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

    def named_outputs(self) -> dict[str, Any]:
        """The column or prefix that the user gave, for each kind of output that has one."""
        given = {kind: getattr(self, OPTIONS[kind]) for kind in OPTIONS if kind != "estimates"}
        return {kind: name for kind, name in given.items() if name is not None}

    def header_test(self) -> Callable[[str], bool]:
        """A test of whether a cell of text names a column that could be used."""
        usual = [name for names in (*NAMES.values(), *LONE_NAMES.values()) for name in names]
        given = [self.label, self.by, self.top_score, *self.named_outputs().values()]
        named = [str(name) for each in given if each is not None for name in (each, *as_list(each))]
        keys = {*LABEL_NAMES, *usual} - {"value"} | {*map(column_key, named)} - {""}
        prefixes = [re.escape(p) for p in (self.probabilities, self.logits) if isinstance(p, str)]
        prefixed = re.compile(rf"({'|'.join([*PREFIXES.values(), *prefixes])})[^,;\t|]+", re.I)
        return lambda cell: column_key(cell) in keys or bool(prefixed.fullmatch(cell.strip()))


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

"""The coder of labels: one name for each class, however a cell spells it."""

import csv
import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache
from typing import Any

import polars as pl

from shiftcert.errors import InputError
from shiftcert.evaluation.arrays import as_array, first_row

MOST_CLASSES = 100_000
# How programs and spreadsheets write a missing value.
MISSING = r"(?i)^(|nan?|nat|#?n/a|<na>|null|\\n|#[a-z/0]+[!?])$"
CLASS_PREFIXES = {
    "probabilities": r"(?:(?:probs?|proba|probability)[\s_.:]+|\.pred_)",
    "logits": r"logits?[\s_.:]+",
}

_WHOLE_NUMBER = re.compile(r"[+-]?\d{1,30}(\.0*|,00?|[.,]\d+[eE][+-]?\d\d?|[eE][+-]\d\d)?")
_FRACTION = re.compile(r"[+-]?(\d*[.,]\d+([eE][+-]?\d+)?|\d+[eE]-\d+)")
_WITHOUT_TEXT = (pl.Object, pl.Duration, pl.BaseExtension)
_TRUTH_VALUES = {"false": "0", "true": "1"}


@dataclass(frozen=True)
class Coding:
    """What the user says about the classes, in the coder's own spelling."""

    classes: tuple[str, ...] = ()
    prediction_classes: tuple[str, ...] = ()
    skip_label: tuple[str, ...] = ()
    positive: str | None = None
    score_of: str | None = None
    ignore_case: bool | None = None

    @classmethod
    def of(cls, options: Mapping[str, Any]) -> "Coding":
        """From the options of the same names."""
        classes, positive, score_of = map(options.get, ("classes", "positive", "score_of"))
        coding = cls(
            () if classes is None else stated_classes(classes),
            tuple(map(class_name, as_list(options.get("prediction_classes")))),
            tuple(map(class_name, as_list(options.get("skip_label")))),
            None if positive is None else class_name(positive),
            None if score_of is None else class_name(score_of),
            options.get("ignore_case"),
        )
        if coding.prediction_classes and len(coding.prediction_classes) != len(coding.classes):
            reason = "`prediction_classes=` must list one prediction for each of `classes=`"
            raise InputError(reason, option="prediction_classes")
        return coding

    def note_on_skipped(self, skipped: int, total: int) -> str:
        marks = f" ({list_names(self.skip_label)})" if self.skip_label else ""
        return (
            f"Rows left out for having no label{marks}: {skipped:,} of {total:,}. "
            "The result is for rows that get a label."
        )


def class_name(value: object) -> str:
    """One spelling for ``1``, ``1.0``, ``" 01"`` and ``True``."""
    return _spelling(value.decode(errors="replace") if isinstance(value, bytes) else str(value))


@lru_cache(2**18)  # Each batch of a table names every class again.
def _spelling(text: str) -> str:
    text = unicodedata.normalize("NFKC", text).strip().strip("\0\u200b")
    if len(text) > 2 and text[0] == text[-1] == '"':  # After ", ", a parser leaves the quotes on.
        text = text[1:-1]
    number = text.replace("\u2212", "-")
    if _WHOLE_NUMBER.fullmatch(number):
        exact = Decimal(number.replace(",", "."))
        if exact == exact.to_integral_value():
            return str(int(exact))
    return _TRUTH_VALUES.get(text.lower(), text)


def class_number(name: str) -> int | None:
    return int(name) if re.fullmatch(r"-?[0-9]{1,30}", name) else None


@lru_cache(2**18)
def is_missing(name: str) -> bool:
    return bool(re.fullmatch(MISSING, name))


def folded(name: str) -> str:
    """The same for "Big Cat" and "big_cat"."""
    return re.sub(r"(?<=\w)[\s_-]+(?=\w)", "_", name.casefold())


def are_usual_pair(names: Iterable[str]) -> bool:
    """Whether the classes are 0 and 1, or -1 and 1, of which 1 is the positive one."""
    return set(names) <= {"0", "1"} or set(names) <= {"-1", "1"}


def stated_classes(classes: Any) -> tuple[str, ...]:
    """The names that a caller lists, in their order."""
    if isinstance(classes, set | frozenset) or not isinstance(classes, Iterable):
        raise InputError("the classes must be a list of names, in order", option="classes")
    names: dict[str, None] = {}
    for name in map(class_name, as_list(classes)):
        if name in names:
            raise InputError(f"the class {name!r} is named twice")
        names[name] = None
    return tuple(names)


def sorted_classes(names: Iterable[str]) -> tuple[str, ...]:
    """The distinct names: numbers in order, then text."""
    return tuple(sorted(set(names), key=natural_order))


@lru_cache(2**18)
def natural_order(name: str) -> tuple[bool, int, str]:
    number = class_number(name)
    return number is None, number or 0, name


def find_classes(names: Sequence[str], classes: Sequence[str]) -> list[int | None]:
    """Each name's position among the classes. "Big Cat" is "big_cat" if that is unambiguous."""
    exact = {name: position for position, name in enumerate(classes)}
    if all(name in exact for name in names):
        return [exact[name] for name in names]
    loose = {folded(name): position for name, position in exact.items()}
    if len(loose) < len(exact):
        loose = {}
    return [exact.get(name, loose.get(folded(name))) for name in names]


def match_classes(names: Sequence[str], classes: Sequence[str], listed: bool) -> dict[str, str]:
    """The class of each name that has one.

    Where the user has ``listed`` the classes in words, labels may count them from 0 instead.
    """
    positions = find_classes(names, classes)
    if listed and not any(position is not None for position in positions):
        numbers = [class_number(name) for name in names]
        in_words = all(class_number(name) is None for name in classes)
        if in_words and any(number is not None for number in numbers):
            positions = [number if number in range(len(classes)) else None for number in numbers]
    return {name: classes[at] for name, at in zip(names, positions, strict=True) if at is not None}


def _check_has_text(cells: pl.Series) -> None:
    if cells.dtype.is_nested() or isinstance(cells.dtype, _WITHOUT_TEXT):
        reason = f"expected one name, number or date in each row, not {cells.dtype.base_type()}"
        raise InputError(f"{reason}; convert the column", column=cells.name)


def as_strings(cells: pl.Series) -> pl.Series:
    """Cells as the text that a CSV file would hold. A missing one is ""."""
    _check_has_text(cells)
    if cells.dtype.is_float():
        cells = cells.fill_nan(None)
    return cells.cast(pl.String).fill_null("")


def as_names(cells: pl.Series) -> pl.Series:
    """A column's cells as categorical class names."""
    return as_categories(cells, lambda texts: list(map(class_name, texts.to_list())))


def as_categories(cells: pl.Series, tidy: Callable[[pl.Series], Any]) -> pl.Series:
    """Cells as categorical text. Each distinct one is spelt and tidied only once."""
    _check_has_text(cells)
    distinct = cells.unique()
    return cells.replace_strict(distinct, tidy(as_strings(distinct)), return_dtype=pl.Categorical)


def _distinct(column: pl.Series) -> set[str]:
    """Chunk by chunk, since Polars would otherwise copy the whole column."""
    return {name for chunk in column.get_chunks() for name in chunk.unique().drop_nulls().to_list()}


def names_in(column: pl.Series) -> tuple[str, ...]:
    """The names that occur in a categorical column."""
    names = _distinct(column)
    if len(names) > MOST_CLASSES:
        raise InputError(f"there are more classes than the limit of {MOST_CLASSES:,}")
    return sorted_classes(names)


def renamed(column: pl.Series, new: Mapping[str, Any], dtype: Any) -> pl.Series:
    """A categorical column with other names. One that ``new`` lacks is kept."""
    mapping = {name: new.get(name, name) for name in _distinct(column)}
    chunks = column.get_chunks()
    return pl.concat(c.replace_strict(mapping, default=None, return_dtype=dtype) for c in chunks)


def code_labels(
    cells: pl.Series, coding: Coding, *, required: bool, fractions: bool = False
) -> pl.Series:
    """Class names. One that the user skips is null, as is a missing one unless ``required``."""
    labels = as_names(cells)
    names = names_in(labels)
    missing = [name for name in names if is_missing(name) and name not in coding.classes]
    if missing and required and not any(map(is_missing, coding.skip_label)):
        row = first_row(labels.is_in(missing))
        skipped = as_option([*coding.skip_label, labels[row] or "NA"])
        reason = f"the label is missing. To leave such rows out, give `skip_label={skipped}`"
        if labels[row]:
            reason += f"; if {labels[row]!r} is a class, list every class with `classes=`"
        raise InputError(reason, row=row, column=cells.name, option="skip_label")
    to_skip = {name.casefold() for name in coding.skip_label}
    unknown = {*missing, *(name for name in names if name.casefold() in to_skip)}
    if unknown:
        labels = renamed(labels, dict.fromkeys(unknown), pl.Categorical)
    if not fractions:
        _refuse_measurements(labels, [name for name in names if name not in unknown], coding)
    return labels


def code_predictions(cells: pl.Series, coding: Coding) -> pl.Series:
    """Class names, after translating the user's ``prediction_classes``."""
    predicted = as_names(cells)
    names = names_in(predicted)
    listed = coding.prediction_classes or coding.classes
    for name in names:
        if is_missing(name) and name not in listed:
            reason = "the prediction is missing"
            if name:
                reason += f"; if {name!r} is a class, list every class with `classes=`"
            raise InputError(reason, row=first_row(predicted == name), column=cells.name)
    if not coding.prediction_classes:
        _refuse_measurements(predicted, names, coding, score=True)
        return predicted
    translation = {}
    for name, at in zip(names, find_classes(names, listed), strict=True):
        if at is None:
            reason = f"{name!r} is not one of `prediction_classes={as_option(listed)}`"
            row = first_row(predicted == name)
            raise InputError(reason, row=row, column=cells.name, option="prediction_classes")
        translation[name] = coding.classes[at]
    return renamed(predicted, translation, pl.Categorical)


def _refuse_measurements(
    column: pl.Series, names: Sequence[str], coding: Coding, *, score: bool = False
) -> None:
    fractions = [name for name in names if _FRACTION.fullmatch(name) and name not in coding.classes]
    if not fractions:
        return
    row = first_row(column.is_in(fractions))
    reason = f"{column[row]!r} is a fraction, so it may not be a class. "
    if score:
        reason += f"If the column holds scores, give `score={column.name}`. "
    reason += (
        "For a regression, give `metric=mae` with `cap=`, or `metric=within` with `tolerance=`. "
        "If it is a class, list every class with `classes=`"
    )
    raise InputError(reason, row=row, column=column.name, option="score" if score else "metric")


def as_list(given: Any) -> list[Any]:
    """An option's values, from a list, from one value or from text with commas."""
    if given is None:
        return []
    if isinstance(given, str):
        return next(csv.reader([given.replace("\n", " ")], skipinitialspace=True)) or [""]
    if hasattr(given, "shape"):
        return as_array(given, "classes").ravel().tolist()
    return list(given) if isinstance(given, Iterable) else [given]


def as_option(values: Iterable[str]) -> str:
    """The text that `as_list` reads as these values."""
    return ",".join('"{}"'.format(v.replace('"', '""')) if "," in v else v for v in values)


def list_names(names: Sequence[str], most: int = 6) -> str:
    """Names for a message, cut short if there are many."""
    shown = ", ".join(repr(name if len(name) <= 60 else f"{name[:60]}…") for name in names[:most])
    return shown if len(names) <= most else f"{shown} and {len(names) - most:,} more"

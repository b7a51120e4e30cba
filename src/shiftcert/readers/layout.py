"""Which column holds what."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from shiftcert.errors import InputError
from shiftcert.readers.table import Table, column_key, listed
from shiftcert.sample.matching import LABEL_NAMES

# Beside one of these, a column named 'label' often holds the model's own answer.
_TRUTH_NAMES = (
    "y_true",
    "true_label",
    "true_class",
    "gold_label",
    "ground_truth",
    "truth",
    "actual",
)
_SINGLE_NAMES = {
    "probabilities": ("probs", "probabilities"),
    "logits": ("logits",),
    "scores": ("score", "scores", "y_score"),
    "predictions": ("prediction", "predictions", "y_pred"),
    "losses": ("loss", "losses"),
}
# Beside other outputs, one of these is often the confidence in whichever class is predicted.
_LONE_NAMES = {"probabilities": ("prob", "proba", "probability"), "logits": ("logit",)}
_PREFIXES = {
    "probabilities": r"(?:probs?|proba|probability)[\s_.:-]+",
    "logits": r"logits?[\s_.:-]+",
}
_OPTIONS = {
    "probabilities": "--probabilities",
    "logits": "--logits",
    "scores": "--score",
    "predictions": "--prediction",
    "losses": "--loss",
}
_RICHEST_FIRST = ("probabilities", "logits", "scores", "predictions")
_KINDS_FOR_METRIC = {
    # A prediction column is what the model decided, at whatever threshold it uses.
    "error": ("predictions", "probabilities", "logits", "scores"),
    "accuracy": ("predictions", "probabilities", "logits", "scores"),
    "auc": ("scores", "probabilities", "logits", "predictions"),
    "loss": ("losses",),
}
_WEIGHT_NAMES = ("weight", "weights", "sample_weight", "sample_weights")


@dataclass(frozen=True)
class ReadOptions:
    """What the user says about a file. Each field is the command-line option of that name."""

    label: str | None = None
    prediction: str | None = None
    score: str | None = None
    loss: str | None = None
    probabilities: str | None = None
    logits: str | None = None
    by: str | None = None
    classes: Sequence[str] | None = None
    positive: str | None = None
    decimal: str | None = None
    ignore_case: bool | None = None

    def named_outputs(self) -> dict[str, str]:
        """The column or prefix that the user gave, for each kind of output that has one."""
        given = {kind: getattr(self, option[2:]) for kind, option in _OPTIONS.items()}
        return {kind: name for kind, name in given.items() if name is not None}

    def header_test(self) -> Callable[[str], bool]:
        """A test of whether a cell of text names a column that could be used."""
        usual = [*LABEL_NAMES, *(name for names in _SINGLE_NAMES.values() for name in names)]
        usual += [name for names in _LONE_NAMES.values() for name in names]
        given = filter(None, [self.label, self.by, *self.named_outputs().values()])
        keys = {*usual, *map(column_key, given)}
        prefixes = [*_PREFIXES.values()]
        prefixes += [re.escape(prefix) for prefix in (self.probabilities, self.logits) if prefix]
        prefixed = re.compile(rf"({'|'.join(prefixes)})[^,;\t|]+", re.IGNORECASE)
        return lambda cell: column_key(cell) in keys or bool(prefixed.fullmatch(cell))


@dataclass(frozen=True)
class Layout:
    """The columns in use. ``classes`` are those that the outputs' column names give."""

    kind: str
    outputs: tuple[str, ...]
    classes: tuple[str, ...] | None
    label: str | None
    group: str | None
    notes: tuple[str, ...]


def find_layout(
    table: Table,
    options: ReadOptions,
    metric: str | None,
    *,
    needs_labels: bool,
    prefer: str | None = None,
) -> Layout:
    """Choose the columns. Of several kinds of output, take ``prefer`` or what suits ``metric``."""
    label = table.find(*LABEL_NAMES) if options.label is None else table.find(options.label)
    group = None if options.by is None else table.require(options.by, "--by")
    found = _named_outputs(table, options, (label, group)) or _usual_outputs(table, (label, group))
    usable = [kind for kind in _KINDS_FOR_METRIC.get(metric or "", _RICHEST_FIRST) if kind in found]
    if not usable and metric != "loss" and "losses" in found:
        raise table.error("to certify a column of losses, pass --metric loss --bounds LO HI")
    if label is None and needs_labels:
        raise table.error(
            f"no column is named {options.label or 'label'!r}. {table.describe_columns()} Name the "
            "column of true classes with --label."
        )
    if not usable:
        raise _no_outputs(table, metric)
    if options.label is None and label is not None and (needs_labels or metric != "loss"):
        _refuse_rival_labels(table, label)

    kind, *others = sorted(usable, key=lambda each: each != prefer)
    columns = found[kind]
    if label in columns:
        raise table.error("the labels cannot be the model's outputs too", column=label)
    notes = [
        f"The {kind} ({listed(list(columns), 2)}) are used, not the {other}; "
        f"{_OPTIONS[other]} chooses those."
        for other in others
    ]
    notes += [
        f"The column {name!r} is not used: every row counts the same."
        for name in table.columns
        if column_key(name) in _WEIGHT_NAMES and name not in (label, group, *columns)
    ]
    classes = tuple(name for name in columns.values() if name)
    return Layout(kind, tuple(columns), classes or None, label, group, tuple(notes))


def _refuse_rival_labels(table: Table, label: str) -> None:
    for name in table.columns:
        if name != label and column_key(name) in _TRUTH_NAMES:
            raise table.error(
                f"either {label!r} or {name!r} may hold the true classes; name one with --label"
            )


Outputs = dict[str, dict[str, str]]  # kind -> column -> the class in its name, or ""


def _named_outputs(table: Table, options: ReadOptions, taken: Sequence[str | None]) -> Outputs:
    given = options.named_outputs()
    if len(given) > 1:
        raise table.error(f"give only one of {' and '.join(_OPTIONS[kind] for kind in given)}")
    for kind, name in given.items():
        if kind in _PREFIXES and table.find(name) is None:
            columns = _with_prefix(table, rf"{re.escape(name)}(?:[\s_.:]+|-(?!\d))?", taken)
            if numbered := {c: own for c, own in columns.items() if own.isdigit()}:
                # Beside p0 and p1, the prefix p does not mean 'prediction'.
                words = {c for c in columns if c.strip()[len(name) - 1 :][:2].isalpha()}
                columns = {c: own for c, own in columns.items() if c in numbered or c not in words}
            if columns:
                return {kind: columns}
        return {kind: {table.require(name, _OPTIONS[kind]): ""}}
    return {}


def _usual_outputs(table: Table, taken: Sequence[str | None]) -> Outputs:
    found: Outputs = {}
    for kind, names in _SINGLE_NAMES.items():
        column = table.find(*names)
        if column is not None and column not in taken:
            found[kind] = {column: ""}
        elif kind in _PREFIXES and (columns := _with_prefix(table, _PREFIXES[kind], taken)):
            found[kind] = columns
    if found.keys() <= {"losses"}:
        for kind, lone_names in _LONE_NAMES.items():
            column = table.find(*lone_names)
            if column is not None and column not in taken:
                found[kind] = {column: ""}
    return found


def _with_prefix(table: Table, prefix: str, taken: Sequence[str | None]) -> dict[str, str]:
    columns = {}
    for column in table.columns:
        match = re.fullmatch(rf"({prefix})(.+)", column.strip(), re.IGNORECASE | re.DOTALL)
        if match and column not in taken:
            if column in columns:
                raise table.error(f"2 columns are named {column!r}; rename all but one")
            # The minus sign of prob_-1 belongs to the class.
            signed = re.search(r"[\s_.:]-$", match[1])
            columns[column] = "-" + match[2] if signed else match[2]
    return columns


def _no_outputs(table: Table, metric: str | None) -> InputError:
    if metric == "loss":
        return table.error(
            f"no column is named 'loss'. {table.describe_columns()} Name it with --loss."
        )
    return table.error(
        "found no model outputs: 'prediction', 'score', 'prob_<class>' or 'logit_<class>'. "
        f"{table.describe_columns()} Name them with --prediction, --score, --probabilities or "
        "--logits."
    )

"""Which column holds what: as the user says, or else by its usual name. Never by its content."""

import os
import re
from collections.abc import Collection, Sequence

from shiftcert.errors import InputError
from shiftcert.evaluation.classes import CLASS_PREFIXES, as_list
from shiftcert.evaluation.metrics import Metric, Reads
from shiftcert.readers.header import HeaderTest
from shiftcert.readers.options import ReadOptions
from shiftcert.readers.table import Table, column_key

# docs/input-files.md shows this table.
USUAL_NAMES = {
    "label": (
        "label",
        "labels",
        "label_ids",
        "y_true",
        "truth",
        "ground_truth",
        "true_label",
        "true_class",
        "gold_label",
        "actual",
    ),
    "prediction": (
        "prediction",
        "predictions",
        "pred",
        "preds",
        "y_pred",
        "predicted",
        "predicted_label",
        "predicted_class",
        "predict",
        "prediction_label",
        ".pred_class",
        ".pred",
    ),
    "score": ("score", "scores", "y_score"),
    "probabilities": ("prob", "probs", "proba", "probability", "probabilities"),
    "logits": ("logit", "logits"),
    "loss": ("loss", "losses"),
    "value": ("value", "score"),
}
SOFT_OUTPUTS = ("probabilities", "logits", "score", "top_score")
OUTPUTS = ("prediction", *SOFT_OUTPUTS, "loss", "value")

# The roles that can serve a metric, best first. A list of logits may stand as the prediction.
_SERVES = {
    Reads.DECISIONS: ("prediction", *SOFT_OUTPUTS),
    Reads.RANKING: ("score", "top_score", "probabilities", "logits", "prediction"),
    Reads.PROBABILITIES: (*SOFT_OUTPUTS, "prediction"),
    Reads.LOSSES: ("loss",),
    Reads.VALUES: ("value",),
    Reads.ESTIMATES: ("prediction",),
}
_WEIGHT_NAME = re.compile(r".*weights?|(.*_)?(wt|wgt|ipw|counts?|freq|frequency)|n")
_ID_NAME = re.compile(r"(?!.*(label|class|pred))(.*[_.])?(id|uid|uuid)")
# What pandas and R call the column of row numbers that they write first.
_INDEX_NAME = re.compile(r"@1|Unnamed: 0|\.\.\.1|__index_level_0__")

# The columns of one role, each with the class in its name or with "".
Found = dict[str, str]


def header_test(options: ReadOptions, others: Collection[str]) -> HeaderTest:
    given = [getattr(options, role) for role in ("label", *OUTPUTS)]
    named = [str(name) for each in given if each is not None for name in (each, *as_list(each))]
    # A table whose columns are given by position may have no header, but a class named "loss".
    by_position = any(name.startswith("@") for name in named)
    usual = [] if by_position else [name for names in USUAL_NAMES.values() for name in names]
    keys = {column_key(name) for name in (*usual, *named, *others)} - {""}
    prefixes = [re.escape(p) for p in (options.probabilities, options.logits) if isinstance(p, str)]
    prefixed = re.compile(rf"(?i)({'|'.join([*CLASS_PREFIXES.values(), *prefixes])}).+")
    return lambda cell: column_key(cell) in keys or bool(prefixed.fullmatch(cell))


def choose_columns(
    table: Table,
    options: ReadOptions,
    metrics: Sequence[Metric],
    *,
    all_outputs: bool,
    is_target: bool,
) -> dict[str, Found]:
    """The label, and the outputs that the metrics need. A target may have no outcomes yet."""
    named = [role for role in OUTPUTS if getattr(options, role) is not None]
    if options.top_score is not None and options.top_score == options.score:
        named.remove("score")  # The user has answered what kind of score it is.
    # Naming one output hides the usual ones, so that no other model's column is taken unasked.
    eligible = [*named, *(["prediction"] if "top_score" in named else [])] or list(OUTPUTS)
    roles = {"label": _find(table, options, "label", optional=is_target)}

    def take_first(choices: Sequence[str], *, optional: bool = False) -> bool:
        for role in (role for role in choices if role in eligible):
            if found := _find(table, options, role, optional=optional):
                roles[role] = found
                return True
        return False

    for metric in metrics:
        choices = _SERVES[Reads.RANKING if metric.threshold is not None else metric.reads]
        optional = is_target and not metric.needs_truth
        if not take_first(choices, optional=optional) and not optional:
            raise _no_outputs(table, choices, metric, named)
    if all_outputs and any(metric.of_classifier for metric in metrics):
        take_first(SOFT_OUTPUTS)
        take_first(["prediction"])
    if "top_score" in roles:
        take_first(["prediction"])
    for role, found in roles.items():
        if role != "label" and found.keys() & roles["label"].keys():
            reason = "the labels cannot be the model's outputs too; name the truth with `label=`"
            raise InputError(reason, column=next(iter(roles["label"])), option="label")
    return {role: found for role, found in roles.items() if found}


def _find(table: Table, options: ReadOptions, role: str, *, optional: bool) -> Found:
    given = getattr(options, role)
    if given is None:
        return _usual(table, role, options)
    if role in CLASS_PREFIXES and not table.matches(str(given)):
        names = as_list(given)
        if len(names) > 1 or not isinstance(given, str):
            columns = [table.require(name, role) for name in names]
            return dict(zip(columns, _class_names(names, columns), strict=True))
        if found := _prefixed(table, rf"{re.escape(given)}(?:[\s_.:]+|-(?!\d))?", options):
            return found
    if optional and not table.matches(str(given)):
        return {}
    column = table.require(given, role)
    named = _prefixed(table, CLASS_PREFIXES[role], options) if role in CLASS_PREFIXES else {}
    return {column: named.get(column, "")}


def _usual(table: Table, role: str, options: ReadOptions) -> Found:
    found = _with_usual_name(table, role)
    if role == "value" and len(found) > 1:  # "score" is only the second choice.
        found = table.matches("value") or found
    if len(found) > 1:
        choices = " or ".join(f"`{role}={column}`" for column in found[:3])
        raise InputError(f"several columns may hold the {role}; choose {choices}", option=role)
    prefixed = _prefixed(table, CLASS_PREFIXES[role], options) if role in CLASS_PREFIXES else {}
    return prefixed if len(prefixed) > 1 or not found else {found[0]: ""}


def _with_usual_name(table: Table, role: str) -> list[str]:
    usual = USUAL_NAMES.get(role, ())
    return [name for name, at in table.columns.items() if column_key(table.header[at]) in usual]


def _prefixed(table: Table, prefix: str, options: ReadOptions) -> Found:
    """The columns with this prefix, but for the truth and the decision."""
    pattern, found = re.compile(rf"(?is){prefix}(.+)"), {}
    others = {*USUAL_NAMES["prediction"], *USUAL_NAMES["label"]}
    others |= {column_key(str(name)) for name in (options.label, options.prediction)}
    for column, name in zip(table.columns, table.header, strict=True):
        match = pattern.fullmatch(name)
        if match and column_key(name) not in others:
            if column != name:
                raise InputError(f"several columns are named {name!r}; rename all but one")
            found[column] = match[1]
    return found


def _class_names(given: Sequence[str], columns: Sequence[str]) -> list[str]:
    """The columns' names without what they share, as in p0 and p1, or P(no) and P(yes)."""
    if len(columns) == 1 or any(str(name).startswith("@") for name in given):
        return [""] * len(columns)
    shared = os.path.commonprefix(list(columns))  # noqa: RUF071
    prefix = shared.rstrip("0123456789")
    if not all(column[len(prefix) :].isdigit() for column in columns):
        prefix = re.sub(r"[^\W_]+$", "", shared)
    closing = ")" if prefix.endswith("(") else ""
    return [column[len(prefix) :].removesuffix(closing) or column for column in columns]


def _no_outputs(
    table: Table, choices: Sequence[str], metric: Metric, named: Sequence[str]
) -> InputError:
    options = " or ".join(f"`{role}=`" for role in choices if role != "top_score")
    if named:
        reason = f"the {metric.noun} does not use `{named[0]}=`. Give {options}"
        return InputError(f"{reason}, or another `metric=`", option="metric")
    reason = (
        f"no column has a usual name for the {metric.reads.value} that the {metric.noun} needs. "
        f"The columns are {table.listed()} Name the right one with {options}"
    )
    if metric.of_classifier:
        reason += (
            ". For a column of passes, give `metric=pass-rate` with `value=`; for losses, "
            "`metric=loss` with `loss=` and `bounds=`"
        )
    return InputError(reason, option=choices[0])


def unused_columns(table: Table, used: Collection[str]) -> tuple[str, ...]:
    """Those that may describe the rows: neither row numbers, nor spare labels or outputs."""
    spare = set(used)
    for role in ("label", "prediction", *SOFT_OUTPUTS):
        spare.update(_with_usual_name(table, role))
    outputs = re.compile("|".join(CLASS_PREFIXES.values()), re.IGNORECASE)
    for column, name in zip(table.columns, table.header, strict=True):
        if outputs.match(name) or (_INDEX_NAME.fullmatch(column) and any(table.header)):
            spare.add(column)
    return tuple(column for column in table.columns if column not in spare)


def is_named_as_weight(column: str) -> bool:
    return bool(_WEIGHT_NAME.fullmatch(_words(column)))


def is_named_as_id(column: str) -> bool:
    return bool(_ID_NAME.fullmatch(_words(column)))


def _words(column: str) -> str:
    """userId as user_id."""
    return column_key(re.sub(r"(?<=[a-z])(?=[A-Z])", "_", column))

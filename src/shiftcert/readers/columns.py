"""Which column holds what: as the user says, or else by its usual name. Never by its content."""

import os
import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from shiftcert.errors import InputError
from shiftcert.evaluation.classes import CLASS_PREFIXES, MOST_CLASSES, as_list
from shiftcert.evaluation.metrics import Metric, Reads
from shiftcert.readers.options import ReadOptions
from shiftcert.readers.table import HeaderTest, Table, column_key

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
_WEIGHT_NAME = re.compile(r"(.*_)?(weights?|wt|wgt|counts?|freq|frequency)|n")
_ID_NAME = re.compile(r"(?!.*(label|class|pred))(.*[_.])?(id|uid|uuid)")


@dataclass(frozen=True)
class Columns:
    """The columns to read in each role.

    Attributes:
        class_names: For probabilities and logits, the class in each column's name.
        spare: Columns that have the usual name of a role, but are not needed.
        hidden: The model's own decisions, if a metric could use them but other outputs are named.
    """

    roles: dict[str, tuple[str, ...]]
    class_names: Mapping[str, Sequence[str]]
    spare: frozenset[str]
    hidden: Sequence[str]


def header_test(options: ReadOptions, others: Collection[str]) -> HeaderTest:
    given = [getattr(options, role) for role in ("label", *OUTPUTS)]
    named = [str(name) for each in given if each is not None for name in (each, *as_list(each))]
    usual = [name for names in USUAL_NAMES.values() for name in names]
    keys = {column_key(name) for name in (*usual, *named, *others)} - {""}
    prefixes = [re.escape(p) for p in (options.probabilities, options.logits) if isinstance(p, str)]
    prefixed = re.compile(rf"(?i)({'|'.join([*CLASS_PREFIXES.values(), *prefixes])})[^,;\t|]+")
    return lambda cell: column_key(cell) in keys or bool(prefixed.fullmatch(cell.strip()))


def choose_columns(
    table: Table,
    options: ReadOptions,
    metrics: Sequence[Metric],
    *,
    beside: Collection[str],
    all_outputs: bool,
    needs_label: bool,
    outcomes_to_come: bool,
) -> Columns:
    """``beside`` are the groups, weights and such. ``outcomes_to_come`` may have no column yet."""
    named = [role for role in OUTPUTS if getattr(options, role) is not None]
    if options.top_score is not None and options.top_score == options.score:
        named.remove("score")  # The user has answered what kind of score it is.
    # Naming one output hides the usual ones, so that no other model's column is taken unasked.
    eligible = [*named, *(["prediction"] if "top_score" in named else [])] or list(OUTPUTS)
    label = _find(table, options, "label", set(), optional=outcomes_to_come)
    if needs_label and not label:
        reason = (
            f"no column has a usual name for the truth. The columns are {table.listed()}. Name "
            "the right one with `label=`. For passes or losses, choose another `metric=`"
        )
        raise InputError(reason, option="label")

    found: dict[str, dict[str, str]] = {}
    roles: dict[str, dict[str, str]] = {"label": label}
    for serves, metric in _wanted(metrics, all_outputs):
        optional = outcomes_to_come and serves[0] in ("loss", "value")
        for role in (role for role in serves if role in eligible):
            if role not in found:
                found[role] = _find(table, options, role, {*beside, *label}, optional=optional)
            if found[role]:
                roles[role] = found[role]
                break
        else:
            if metric is not None and not optional:
                raise _no_outputs(table, serves, metric, named)
    if "top_score" in roles:
        roles["prediction"] = _find(table, options, "prediction", set())
    if roles.get("probabilities") and roles.get("logits"):
        del roles["logits"]
    for role, columns in roles.items():
        if len(columns) > MOST_CLASSES:
            raise InputError(f"there are more classes than the limit of {MOST_CLASSES:,}")
        if role != "label" and columns.keys() & label.keys():
            reason = "the labels cannot be the model's outputs too; name the truth with `label=`"
            raise InputError(reason, column=next(iter(label)), option="label")

    usual = [name for name in table.columns if _is_usual(name)]
    decisions = [name for name in usual if column_key(name) in USUAL_NAMES["prediction"]]
    decided = any(m.reads is Reads.DECISIONS and m.threshold is None for m in metrics)
    return Columns(
        {role: tuple(columns) for role, columns in roles.items() if columns},
        {role: [name for name in roles.get(role, {}).values() if name] for role in CLASS_PREFIXES},
        frozenset(usual),
        decisions if decided and "prediction" not in eligible else [],
    )


def _wanted(
    metrics: Sequence[Metric], all_outputs: bool
) -> list[tuple[Sequence[str], Metric | None]]:
    """Choices of roles, best first, each with the metric that needs one of them."""
    wanted: list[tuple[Sequence[str], Metric | None]] = []
    for metric in metrics:
        reads = Reads.RANKING if metric.threshold is not None else metric.reads
        wanted.append((_SERVES[reads], metric))
    if all_outputs and any(metric.of_classifier for metric in metrics):
        wanted += [(("prediction",), None), (SOFT_OUTPUTS, None)]
    return wanted


def _find(
    table: Table, options: ReadOptions, role: str, taken: set[str], *, optional: bool = False
) -> dict[str, str]:
    """The columns of a role, each with the class in its name or with ""."""
    given = getattr(options, role)
    if given is None:
        return _usual(table, role, taken)
    if role in CLASS_PREFIXES and not table.matches(str(given)):
        names = as_list(given)
        if len(names) > 1 or not isinstance(given, str):
            columns = [table.require(name, role) for name in names]
            return dict(zip(columns, _class_names(names, columns), strict=True))
        prefixed = _prefixed(table, rf"{re.escape(given)}(?:[\s_.:]+|-(?!\d))?", taken)
        if prefixed:
            return prefixed
    if optional and not table.matches(str(given)):
        return {}
    column = table.require(given, role)
    own = (
        re.fullmatch(f"(?i){CLASS_PREFIXES[role]}(.+)", column) if role in CLASS_PREFIXES else None
    )
    return {column: own[1] if own else ""}


def _usual(table: Table, role: str, taken: set[str]) -> dict[str, str]:
    keys = USUAL_NAMES.get(role, ())
    pairs = zip(table.columns, table.header, strict=True)
    found = [column for column, name in pairs if column_key(name) in keys]
    if role == "value" and len(found) > 1:  # "score" is only the second choice.
        found = table.matches("value") or found
    if len(found) > 1:
        choices = " or ".join(f"`{role}={column}`" for column in found[:3])
        raise InputError(f"several columns may hold the {role}; choose {choices}", option=role)
    prefixed = _prefixed(table, CLASS_PREFIXES[role], taken) if role in CLASS_PREFIXES else {}
    return prefixed if len(prefixed) > 1 or not found else {found[0]: ""}


def _prefixed(table: Table, prefix: str, taken: set[str]) -> dict[str, str]:
    pattern = re.compile(rf"(?is){prefix}(.+)")
    found = {}
    for column, name in zip(table.columns, table.header, strict=True):
        match = pattern.fullmatch(name)
        if match and column not in taken and column_key(name) not in USUAL_NAMES["prediction"]:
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


def _is_usual(column: str) -> bool:
    roles = ("label", "prediction", *SOFT_OUTPUTS)
    if any(column_key(column) in USUAL_NAMES.get(role, ()) for role in roles):
        return True
    return any(re.match(f"(?i){prefix}", column) for prefix in CLASS_PREFIXES.values())


def _no_outputs(
    table: Table, serves: Sequence[str], metric: Metric, named: Sequence[str]
) -> InputError:
    options = " or ".join(f"`{role}=`" for role in serves if role != "top_score")
    if named:
        reason = (
            f"the {metric.noun} does not use `{named[0]}=`. Give {options}, or another `metric=`"
        )
        return InputError(reason, option="metric")
    reason = (
        f"no column has a usual name for the {metric.reads.value} that the {metric.noun} needs. "
        f"The columns are {table.listed()}. Name the right one with {options}"
    )
    if metric.of_classifier:
        reason += (
            ". For a column of passes, give `metric=pass-rate` with `value=`; for losses, "
            "`metric=loss` with `loss=` and `bounds=`"
        )
    return InputError(reason, option=serves[0])


def is_named_as_weight(column: str) -> bool:
    return bool(_WEIGHT_NAME.fullmatch(_words(column)))


def is_named_as_id(column: str) -> bool:
    return bool(_ID_NAME.fullmatch(_words(column)))


def _words(column: str) -> str:
    """userId as user_id."""
    return column_key(re.sub(r"(?<=[a-z])(?=[A-Z])", "_", column))

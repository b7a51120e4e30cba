"""Options that several commands share. Each has the name of a keyword of the Python function."""

import csv
import inspect
import math
from collections.abc import Callable, Mapping
from decimal import Decimal as Exact
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from shiftcert.sample.metrics import DEFAULT, METRICS

Command = Callable[..., None]


def sharing(*groups: Mapping[str, Any]) -> Callable[[Command], Command]:
    """Give a command these options too. They arrive in its ``**keywords``; see `given`."""

    def add(command: Command) -> Command:
        own = inspect.signature(command).parameters.values()
        parameters = [p.replace(kind=p.KEYWORD_ONLY) for p in own if p.kind != p.VAR_KEYWORD]
        parameters += [
            inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=kind)
            for group in groups
            for name, kind in group.items()
        ]
        command.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        return command

    return add


def given(keywords: Mapping[str, Any]) -> dict[str, Any]:
    """The options that the user set, so that the Python function's defaults serve for the rest."""
    return {name: value for name, value in keywords.items() if value is not None}


def finite(value: float | None) -> float | None:
    """NaN would compare false with every bound, and infinity is not JSON."""
    if value is not None and not math.isfinite(value):
        raise typer.BadParameter(f"{value} is not a finite number.")
    return value


def share(value: float | None) -> float | None:
    """A number strictly between 0 and 1."""
    if value is not None and not 0 < value < 1:
        raise typer.BadParameter(f"{value:g} is not between 0 and 1; write 95% as 0.95.")
    return value


def listed(text: str | None) -> list[str] | None:
    """Names between commas, quoted as in a CSV file where they hold one."""
    return None if text is None else next(csv.reader([text], skipinitialspace=True), [])


def _shares(text: str | None) -> dict[str, float] | None:
    shares = {}
    for item in listed(text) or ():
        name, equals, number = item.strip().rpartition("=")
        if name in shares:
            raise typer.BadParameter(f"{name!r} is listed twice.")
        try:
            shares[name] = float(Exact(number.removesuffix("%")).scaleb(-2 * number.endswith("%")))
        except ArithmeticError:
            equals = ""
        if not equals:
            raise typer.BadParameter(f"{item!r} is not NAME=SHARE, such as young=0.3.")
    return None if text is None else shares


def option(kind: Any, metavar: str | None, text: str, *names: str, **settings: Any) -> Any:
    """The annotation of an option that need not be given."""
    return Annotated[kind | None, typer.Option(*names, metavar=metavar, help=text, **settings)]


def choice(*values: str) -> Any:
    return Literal[values]


def metric_option(names: list[str]) -> Any:
    return option(choice(*names), "NAME", f"{', '.join(names)}.  [default: {DEFAULT.name}]")


def _for(setting: str, text: str) -> str:
    users = [name for name, metric in METRICS.items() if setting in metric.needs + metric.takes]
    return f"For {' and '.join(users)}: {text}"


Confidence = Annotated[
    float, typer.Option(metavar="C", callback=share, help="The chance that a bound holds.")
]
Seed = Annotated[int, typer.Option(metavar="N", min=0, max=2**32 - 1, help="For the random steps.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON, and nothing else.")]
Report = Annotated[
    Path | None, typer.Option(metavar="OUT.html", help="Also write a self-contained report.")
]
Decimal = Annotated[
    Literal[".", ","] | None,
    typer.Option(metavar="MARK", help="'.' or ',', where the file leaves it open."),
]

QUESTION = {
    "metric": metric_option(list(METRICS)),
    "radius": option(list[float], "R", "How far the data may drift, from 0 to 1. May be repeated."),
    "require": option(
        list[str],
        "VALUE",
        "Exit with 1 unless the metric is certified to be no worse than VALUE, at every --radius "
        "and in every group. May be repeated, and may name a metric: 'recall>=0.6'.",
    ),
    "confidence": option(
        float, "C", "The chance that a bound holds.  [default: 0.99]", callback=share
    ),
    "by": option(list[str], "COLUMN", "Certify each group; all hold at once. Repeat it to cross."),
    "shift": option(
        choice("any", "label", "mix"),
        None,
        "label or mix: assume that only the shares of the classes, or of the segments, move.",
    ),
    "segment": option(list[str], "COLUMN", "For --shift mix: whose shares may move."),
    "shares": option(
        str,
        "NAME=SHARE,...",
        "Certify at these shares of the segments or classes, or within --radius of them.",
        callback=_shares,
    ),
    "method": option(choice("sharp", "gramian"), None, "gramian is the paper's bound."),
}
SAMPLING = {
    "cluster": option(str, "COLUMN", "Rows that share this, such as a user, may be dependent."),
    "weight": option(str, "COLUMN", "How much each row counts."),
}
SETTINGS = {
    "threshold": option(float, "T", "Predict the positive class where its score is at least T."),
    "prevalence": option(
        tuple[float, float], "LOW HIGH", _for("prevalence", "the range of the share of positives.")
    ),
    "bounds": option(
        tuple[float, float], "LO HI", _for("bounds", "the range that a value can ever take.")
    ),
    "tolerance": option(float, "T", _for("tolerance", "the largest error that counts as right.")),
    "cap": option(float, "C", _for("cap", "larger errors count as this.")),
}
READING = {
    "label": option(str, "COLUMN", "The truth, if not in 'label'. @3 is the third column."),
    "prediction": option(str, "COLUMN", "Use these predicted classes or values."),
    "score": option(str, "COLUMN", "Use these scores of the positive class."),
    "probabilities": option(str, "PREFIX", "Use the probabilities in PREFIX<class>, or in A,B,..."),
    "logits": option(str, "PREFIX", "Use the logits in PREFIX<class>, or in A,B,..."),
    "top_score": option(str, "COLUMN", "Use this confidence in the predicted class, of two."),
    "classes": option(
        str, "A,B,...", "The label that each output stands for, in order.", callback=listed
    ),
    "prediction_classes": option(
        str, "A,B,...", "The prediction that stands for each of --classes.", callback=listed
    ),
    "skip_label": option(str, "A,B,...", "Rows with such a label, as -100 or NA, have none."),
    "positive": option(str, "CLASS", "The positive class, which high scores mean."),
    "ignore_case": option(
        bool, None, "Whether 'Cat' and 'cat' are one class.", "--ignore-case/--match-case"
    ),
    "decimal": Decimal,
    "sheet": option(str, "NAME", "The sheet of a spreadsheet."),
}
OWN_VALUES = {
    "loss": option(str, "COLUMN", "Use these losses."),
    "value": option(str, "COLUMN", "Use these passes or scores."),
}

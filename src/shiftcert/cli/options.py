"""Options that several commands share. Each has the name of a keyword of the Python function."""

import csv
import math
from collections.abc import Callable, Sequence
from decimal import Decimal
from pathlib import Path
from typing import Any

import click

from shiftcert.errors import InputError
from shiftcert.evaluation.metrics import DEFAULT, METRICS


def option(
    flag: str, kind: Any, metavar: str | None, text: str, **settings: Any
) -> click.Parameter:
    """``kind`` is a type, a list of choices, or a function that raises ValueError.

    Click keeps only the last value of a repeated option. Here a second value is refused, unless
    the option is ``multiple``.
    """
    if not settings.get("multiple"):
        settings |= {"multiple": True, "callback": _only_one}
    kind = click.Choice(kind) if isinstance(kind, list) else kind
    return click.Option([flag], type=kind, metavar=metavar, help=text, **settings)


def _only_one(_context: click.Context, parameter: click.Parameter, values: Sequence[Any]) -> Any:
    if any(value != values[0] for value in values[1:]):
        flags = " or ".join([*parameter.opts, *parameter.secondary_opts])
        raise InputError(f"{flags} can be given only once")
    return values[0] if values else None


def finite(least: float = -math.inf, most: float = math.inf) -> Callable[[str], float]:
    """NaN would compare false with every bound, and infinity is not JSON."""

    def number(text: str) -> float:
        value = click.FloatRange(least, most).convert(float(text), None, None)
        if not math.isfinite(value):
            raise click.BadParameter(f"{value} is not a finite number.")
        return value

    return number


def share(text: str) -> float:
    """A number strictly between 0 and 1."""
    value = float(text.strip("%"))
    if not 0 < value < 1 or "%" in text:
        raise click.BadParameter(f"{text} is not between 0 and 1; write 95% as 0.95.")
    return value


def number_or(word: str) -> Callable[[str], float | str]:
    def number(text: str) -> float | str:
        try:
            return word if text.lower() == word else float(text)
        except ValueError:
            raise click.BadParameter(f"{text!r} is neither a number nor {word}.") from None

    return number


def listed(text: str) -> list[str]:
    """Names between commas, quoted as in a CSV file where they hold one."""
    return next(csv.reader([text], skipinitialspace=True), [])


def column_or_none(text: str) -> str | bool:
    """False states that there is no such column. One that is named none is reached as @N."""
    return False if text.lower() == "none" else text


def _shares(text: str) -> dict[str, float]:
    shares = {}
    for item in listed(text):
        name, equals, number = item.strip().rpartition("=")
        if name in shares:
            raise click.BadParameter(f"{name!r} is listed twice.")
        try:
            percent = number.endswith("%")
            shares[name] = float(Decimal(number.removesuffix("%")).scaleb(-2 * percent))
        except ArithmeticError:
            equals = ""
        if not equals:
            raise click.BadParameter(f"{item!r} is not NAME=SHARE, such as young=0.3.")
    return shares


def metric_option(names: list[str]) -> click.Parameter:
    return option("--metric", names, "NAME", f"{', '.join(names)}.  [default: {DEFAULT.name}]")


def _for(setting: str, text: str) -> str:
    users = [name for name, metric in METRICS.items() if setting in metric.needs + metric.takes]
    return f"For {' and '.join(users)}: {text}"


OUTPUT = [
    click.Option(["--json", "as_json"], is_flag=True, help="Print JSON, and nothing else."),
    option("--report", Path, "OUT.html", "Also write a self-contained report."),
]
CONFIDENCE = option("--confidence", share, "C", "The chance that a bound holds.  [default: 0.99]")
SEED = option("--seed", click.IntRange(0, 2**32 - 1), "N", "For the random steps; 0 by default.")
QUESTION = [
    metric_option(list(METRICS)),
    option(
        "--radius",
        float,
        "R",
        "How far the data may drift, from 0 to 1. May be repeated.",
        multiple=True,
    ),
    option(
        "--require",
        str,
        "VALUE",
        "Exit with 1 unless the metric is shown to be no worse than VALUE, at every --radius "
        "and in every group. May be repeated, and may name a metric: 'recall>=0.6'.",
        multiple=True,
    ),
    CONFIDENCE,
    option(
        "--by",
        str,
        "COLUMN",
        "Certify each group; all hold at once. Repeat it to cross.",
        multiple=True,
    ),
    option(
        "--shift",
        ["any", "label", "mix"],
        None,
        "label or mix: assume that only the shares of the classes, or of the segments, move.",
    ),
    option("--segment", str, "COLUMN", "For --shift mix: whose shares may move.", multiple=True),
    option(
        "--shares",
        _shares,
        "NAME=SHARE,...",
        "Certify at these shares of the segments or classes, or within --radius of them.",
    ),
    option(
        "--method",
        ["sharp", "gramian", "normal"],
        None,
        "sharp is the default, and gramian the paper's bound. normal is an approximation, which "
        "is narrower on clusters.",
    ),
]
SAMPLING = [
    option(
        "--cluster",
        column_or_none,
        "COLUMN|none",
        "Rows that share this, such as a user or a day, may be related. none: all rows are "
        "independent.",
    ),
    option("--weight", column_or_none, "COLUMN|none", "How much each row counts. none: the same."),
]
_CUT = "Predict the score's class where the score is at least T."
THRESHOLD = option("--threshold", float, "T", _CUT)
THRESHOLD_OR_AUTO = option(
    "--threshold", number_or("auto"), "T|auto", f"{_CUT} auto: find all that meet the requirements."
)
PREVALENCE = option(
    "--prevalence",
    (float, float),
    "LOW HIGH",
    _for("prevalence", "the range of the share of positives."),
)
VALUES = [
    option(
        "--bounds", (float, float), "LO HI", _for("bounds", "the range that a value can ever take.")
    ),
    option("--tolerance", float, "T", _for("tolerance", "the largest error that counts as right.")),
    option("--cap", float, "C", _for("cap", "larger errors count as this.")),
    option("--loss", str, "COLUMN", "Use these losses."),
    option("--value", str, "COLUMN", "Use these passes or scores."),
]
TABLE = [
    option("--decimal", [".", ","], "MARK", "'.' or ',', where the file leaves it open."),
    option("--sheet", str, "NAME", "The sheet of a spreadsheet."),
]
READING = [
    option("--label", str, "COLUMN", "The truth, if not in 'label'. @3 is the third column."),
    option("--prediction", str, "COLUMN", "Use these predicted classes or values."),
    option("--score", str, "COLUMN", "Use these scores of one class, of two."),
    option("--score-of", str, "CLASS", "The class that the score is the probability of."),
    option(
        "--probabilities", str, "PREFIX", "Use the probabilities in PREFIX<class>, or in A,B,..."
    ),
    option("--logits", str, "PREFIX", "Use the logits in PREFIX<class>, or in A,B,..."),
    option("--top-score", str, "COLUMN", "Use this confidence in the predicted class, of two."),
    option("--classes", listed, "A,B,...", "The label that each output stands for, in order."),
    option(
        "--prediction-classes",
        listed,
        "A,B,...",
        "The prediction that stands for each of --classes.",
    ),
    option("--skip-label", str, "A,B,...", "Rows with such a label, as -100 or NA, have none."),
    option("--positive", str, "VALUE", "The positive class, or the value that counts as a pass."),
    option("--ignore-case/--match-case", bool, None, "Whether 'Cat' and 'cat' are one class."),
    *TABLE,
]

"""``shiftcert certify``."""

from typing import Any

import click

import shiftcert
from shiftcert.cli import options
from shiftcert.cli.output import Output
from shiftcert.cli.terms import Rejected


def _number_or_auto(text: str) -> float | str:
    if text.lower() == "auto":
        return "auto"
    try:
        return float(text)
    except ValueError:
        raise click.BadParameter(f"{text!r} is neither a number nor auto.") from None


_THRESHOLD = options.option(
    "--threshold",
    _number_or_auto,
    "T|auto",
    "Predict the positive class where its score is at least T. auto: find the thresholds that "
    "meet all requirements.",
)


@click.command(
    params=[
        *options.QUESTION,
        *options.OUTPUT,
        *options.SAMPLING,
        _THRESHOLD,
        *options.RANGES,
        options.PREVALENCE,
        *options.OWN_VALUES,
        *options.READING,
    ],
    short_help="Bound a model's metric under drift, and gate on it.",
)
@click.argument("file")
def certify(file: str, **keywords: Any) -> None:
    """Bound a model's metric on all data near the sample in FILE.

    FILE is CSV, Parquet, JSON, a spreadsheet or .npz, or - for standard input. It has a 'label'
    column and one of 'prediction', 'score', 'prob_<class>'... or 'logit_<class>'...; or a column
    of losses, passes or scores. The model must not have been trained or tuned on it.

    With --require it is a gate, which takes no assumption from a default. It then needs --radius
    and, where they apply, --cluster and --threshold.
    """
    output = Output.taken_from(keywords, [file])
    result = shiftcert.certify_table(file, **options.given(keywords))
    output.show(result)
    if result.passed is False:
        raise Rejected

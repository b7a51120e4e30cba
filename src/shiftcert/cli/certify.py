"""``shiftcert certify``."""

from typing import Any

import click

import shiftcert
from shiftcert.cli import options
from shiftcert.cli.output import answer
from shiftcert.cli.terms import Rejected


@click.command(
    params=[
        *options.QUESTION,
        *options.OUTPUT,
        *options.SAMPLING,
        options.THRESHOLD_OR_AUTO,
        options.PREVALENCE,
        *options.VALUES,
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
    if answer(shiftcert.certify_table, [file], keywords).passed is False:
        raise Rejected

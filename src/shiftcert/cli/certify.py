"""``shiftcert certify``."""

from typing import Any

import click

import shiftcert
from shiftcert.cli import options
from shiftcert.cli.output import Output
from shiftcert.cli.terms import Rejected

OPTIONS = [
    *options.QUESTION,
    *options.OUTPUT,
    *options.SAMPLING,
    *options.SETTINGS,
    options.PREVALENCE,
    *options.OWN_VALUES,
    *options.READING,
]


@click.command(params=[*OPTIONS], short_help="Bound a model's metric under drift, and gate on it.")
@click.argument("file")
def certify(file: str, **keywords: Any) -> None:
    """Bound a model's metric on all data near the sample in FILE.

    FILE is CSV, Parquet, JSON, a spreadsheet or .npz, or - for standard input. It has a 'label'
    column and one of 'prediction', 'score', 'prob_<class>'... or 'logit_<class>'...; or a column
    of losses, passes or scores. The model must not have been trained or tuned on it. Without
    --radius, a requirement is held at radius 0.1.
    """
    output = Output.taken_from(keywords, [file])
    result = shiftcert.certify_table(
        file, for_report=bool(output.report), **options.given(keywords)
    )
    output.show(result)
    if result.passed is False:
        raise Rejected

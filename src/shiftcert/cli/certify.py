"""``shiftcert certify``."""

from typing import Annotated, Any

import typer

import shiftcert
from shiftcert.cli import options
from shiftcert.cli.output import Output
from shiftcert.cli.terms import Rejected

OPTIONS = options.QUESTION, options.SAMPLING, options.SETTINGS, options.OWN_VALUES, options.READING


@options.sharing(*OPTIONS)
def certify(
    context: typer.Context,
    file: Annotated[
        str,
        typer.Argument(
            metavar="FILE", help="CSV, Parquet, JSON, a spreadsheet or .npz; - for standard input."
        ),
    ],
    as_json: options.AsJson = False,
    report: options.Report = None,
    **keywords: Any,
) -> None:
    """Bound a model's metric on all data near the sample in FILE.

    FILE has a 'label' column and one of 'prediction', 'score', 'prob_<class>'... or
    'logit_<class>'...; or a column of losses, passes or scores. The model must not have been
    trained or tuned on it. Without --radius, a requirement is held at radius 0.1.
    """
    output = Output(as_json, report, context.obj)
    output.check([file])
    result = shiftcert.certify_table(file, for_report=bool(report), **options.given(keywords))
    output.show(result)
    if result.passed is False:
        raise Rejected

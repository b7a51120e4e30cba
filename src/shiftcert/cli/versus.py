"""``shiftcert versus``."""

from typing import Annotated, Any

import typer

import shiftcert
from shiftcert.cli import options
from shiftcert.cli.certify import OPTIONS
from shiftcert.cli.output import Output
from shiftcert.cli.terms import Rejected
from shiftcert.errors import InputError

_PAIRING = {
    "id": options.option(str, "COLUMN", "Pair the rows by this, and not by their order."),
    "margin": options.option(float, "M", "How much worse the candidate may be.  [default: 0]"),
    "candidate_column": options.option(
        str, "COLUMN", "The candidate's outputs, if not named as the baseline's are."
    ),
}


@options.sharing(_PAIRING, *OPTIONS)
def versus(
    context: typer.Context,
    baseline: Annotated[
        str, typer.Argument(metavar="BASELINE", help="The present model's predictions.")
    ],
    candidate: Annotated[
        str | None,
        typer.Argument(
            metavar="[CANDIDATE]",
            help="The new model's, on the same rows. Leave it out if BASELINE holds both.",
        ),
    ] = None,
    as_json: options.AsJson = False,
    report: options.Report = None,
    **keywords: Any,
) -> None:
    """Say whether CANDIDATE is better than BASELINE, and up to what radius of drift.

    This is for two models on the same rows; 'compare' is for one model on two sets of rows.
    Bounds and requirements are on the candidate's metric minus the baseline's. With --radius,
    it exits with 1 unless the candidate is certified no worse, give or take --margin.
    """
    if baseline == "-" and candidate in ("-", None):
        raise InputError("only one of BASELINE and CANDIDATE can be standard input")
    output = Output(as_json, report, context.obj)
    output.check([baseline, candidate or baseline])
    given = options.given(keywords)
    result = shiftcert.versus(baseline, candidate, for_report=bool(report), **given)
    output.show(result)
    if result.passed is False:
        raise Rejected

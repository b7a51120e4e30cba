"""``shiftcert versus``."""

from typing import Any

import click

import shiftcert
from shiftcert.cli.certify import OPTIONS
from shiftcert.cli.options import given, option
from shiftcert.cli.output import Output
from shiftcert.cli.terms import Rejected
from shiftcert.errors import InputError


@click.command(
    params=[
        option("--id", str, "COLUMN", "Pair the rows by this, and not by their order."),
        option("--margin", float, "M", "How much worse the candidate may be.  [default: 0]"),
        option(
            "--candidate-column",
            str,
            "COLUMN",
            "The candidate's outputs, if not named as the baseline's are.",
        ),
        *OPTIONS,
    ],
    short_help="Ask if a candidate model beats the baseline.",
)
@click.argument("baseline")
@click.argument("candidate", required=False)
def versus(baseline: str, candidate: str | None, **keywords: Any) -> None:
    """Say whether CANDIDATE is better than BASELINE, and up to what radius of drift.

    This is for two models on the same rows; 'compare' is for one model on two sets of rows.
    BASELINE holds the present model's predictions, and CANDIDATE the new one's; leave it out if
    BASELINE holds both.

    Bounds and requirements are on the candidate's metric minus the baseline's. With --radius,
    it exits with 1 unless the candidate is certified no worse, give or take --margin.
    """
    if baseline == "-" and candidate in ("-", None):
        raise InputError("only one of BASELINE and CANDIDATE can be standard input")
    output = Output.taken_from(keywords, [baseline, candidate or baseline])
    result = shiftcert.versus(
        baseline, candidate, for_report=bool(output.report), **given(keywords)
    )
    output.show(result)
    if result.passed is False:
        raise Rejected

"""``shiftcert versus``."""

from typing import Any

import click

import shiftcert
from shiftcert.cli import options
from shiftcert.cli.options import option
from shiftcert.cli.output import answer
from shiftcert.cli.terms import Rejected

_OWN = [
    option(
        "--id",
        str,
        "COLUMN",
        "Pair the rows by this, and not by their order. May be repeated.",
        multiple=True,
    ),
    option("--margin", float, "M", "How much worse the candidate may be.  [default: 0]"),
    option(
        "--candidate-column",
        str,
        "COLUMN",
        "The candidate's outputs, if not named as the baseline's are.",
    ),
]


@click.command(
    params=[
        *_OWN,
        *options.QUESTION,
        *options.OUTPUT,
        *options.SAMPLING,
        options.THRESHOLD,
        options.PREVALENCE,
        *options.VALUES,
        *options.READING,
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

    Bounds and requirements are on the candidate's metric minus the baseline's. It exits with 1
    unless the candidate is shown to be no worse, give or take --margin. With --radius it is a
    gate: that must hold at the radius, and no assumption is taken from a default.
    """
    files = [baseline] if candidate is None else [baseline, candidate]
    result = answer(shiftcert.versus, files, keywords)
    if result.passed is False or result.max_radius is None:
        raise Rejected

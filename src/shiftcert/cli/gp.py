"""``shiftcert certify-gp`` and ``shiftcert audit-gp``."""

import re
from typing import Any

import click

import shiftcert
from shiftcert.cli import options
from shiftcert.cli.options import finite, option
from shiftcert.cli.output import answer
from shiftcert.cli.terms import Rejected

# A number, or a date that starts with one or with the name of a month.
_POINT = re.compile(r"-?\.?\d[\d.,:/eETZ +-]*|(\d\d?[. -]+)?[A-Za-z]{3,9}[. -]+\d[\d,: -]*")

_QUESTION = [
    option("--x", str, "COLUMN", "Inputs: numbers or dates.", required=True),
    option("--y", str, "COLUMN", "The measurements.", required=True),
    option(
        "--kernel",
        str,
        "SPEC",
        "Sums and products of se, matern12, matern32, matern52, rq, periodic, linear and "
        "constant, such as 'matern52 + se*periodic(1)'.",
        required=True,
    ),
    option("--at", str, "X...", "Where the decision is made.", required=True, multiple=True),
    option("--threshold", finite(), "L", "The value of y that decides."),
    option(
        "--statistic",
        ["mean", "max", "min", "quantile", "difference", "argmax", "argmin"],
        "NAME",
        "What is compared with L: the posterior's mean (the default), max, min or quantile over "
        "--at; the difference between two points; or the best point's lead, for argmax and "
        "argmin. For the last three, L is 0 by default.",
    ),
    option("--q", options.share, "Q", "Compare this posterior quantile."),
    option("--with-noise", bool, None, "Take the quantile of a new measurement.", is_flag=True),
    option(
        "--noise", finite(0), "SD", "The noise's standard deviation, if known.  [default: fitted]"
    ),
]
_BAND = [
    option(
        "--factor",
        finite(1, 1e6),
        "G",
        "The factor that the decision must survive.  [default: 1.5]",
    ),
    option(
        "--rough/--no-rough",
        bool,
        None,
        "Whether much rougher kernels count too.  [default: rough]",
    ),
]
_SEARCH = [
    option(
        "--test",
        ["strict", "paper"],
        None,
        "paper looks at the distance alone, and raises many false alarms.",
    ),
    option(
        "--perturbation",
        ["warp", "spectral"],
        None,
        "Only warp the inputs, or only reshape the spectrum.",
    ),
    option(
        "--uncertainty",
        ["laplace", "bootstrap", "jittered-bootstrap", "parametric"],
        "METHOD",
        "How the hyperparameters are resampled: laplace (the default), bootstrap, "
        "jittered-bootstrap or parametric.",
    ),
]
_REST = [
    options.SEED,
    *options.OUTPUT,
    option(
        "--missing",
        float,
        "VALUE",
        "A code for a missing y, such as -99.99. May be repeated.",
        multiple=True,
    ),
    option(
        "--time-unit",
        ["years", "weeks", "days", "hours", "minutes", "seconds"],
        "UNIT",
        "What 1 means in SPEC if x holds dates: years (the default), weeks, days, hours, minutes "
        "or seconds.",
    ),
    option("--date-format", str, "FORMAT", "Such as %d/%m/%Y, where it is not plain."),
    *options.TABLE,
]


class _SeveralPoints(click.Command):
    """Reads ``--at 1 2`` as ``--at 1 --at 2``; Click has no option of varying length."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        spread: list[str] = []
        for argument in args:
            if spread[-2:-1] == ["--at"] and _POINT.fullmatch(argument):
                spread.append("--at")
            spread.append(argument)
        return super().parse_args(ctx, spread)


@click.command(
    "certify-gp",
    _SeveralPoints,
    params=[*_QUESTION, *_BAND, *_REST],
    short_help="Bound a GP's decision over all nearby kernels.",
)
@click.argument("file")
def certify_gp(file: str, **keywords: Any) -> None:
    """Fit a Gaussian process, then bound its decision over all kernels within a factor.

    FILE is a table, or - for standard input. Exits with 1 unless the decision survives --factor.
    Fitting needs the [gp] extra.
    """
    found = answer(shiftcert.certify_gp, [file], keywords)
    if not found.passed:
        raise Rejected


@click.command(
    "audit-gp",
    _SeveralPoints,
    params=[*_QUESTION, *_SEARCH, *_REST],
    short_help="Ask if another kernel would change a GP's decision.",
)
@click.argument("file")
def audit_gp(file: str, **keywords: Any) -> None:
    """Fit a Gaussian process, then look for an equally plausible kernel that decides otherwise.

    FILE is a table, or - for standard input. Exits with 1 if there is such a kernel. Finding none
    proves nothing; certify-gp gives a proof.
    """
    found = answer(shiftcert.audit_gp, [file], keywords)
    if not found.passed:
        raise Rejected

"""``shiftcert certify-gp`` and ``shiftcert audit-gp``."""

import re
from collections.abc import Callable
from typing import Annotated, Any

import typer
from typer.core import TyperCommand

import shiftcert
from shiftcert.cli import options
from shiftcert.cli.options import choice, option
from shiftcert.cli.output import Output
from shiftcert.cli.terms import Rejected


class SeveralPointsCommand(TyperCommand):
    """Reads ``--at 1 2`` as ``--at 1 --at 2``; Typer has no option of varying length."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        spread: list[str] = []
        for argument in args:
            if spread[-2:-1] == ["--at"] and re.fullmatch(r"-?\.?\d[\d.,:/eETZ +-]*", argument):
                spread.append("--at")
            spread.append(argument)
        return super().parse_args(ctx, spread)


_KERNEL = (
    "Sums and products of se, matern12, matern32, matern52, rq, periodic, linear and constant, "
    "such as 'matern52 + se*periodic(1)'."
)
DECISION = {
    "threshold": option(float, "L", "The value of y that decides.", callback=options.finite),
    "statistic": option(
        choice("mean", "max", "min", "quantile", "difference", "argmax", "argmin"),
        "NAME",
        "What is compared with L: the posterior's mean (the default), max, min or quantile over "
        "--at; the difference between two points; or the best point's lead, for argmax and "
        "argmin. For the last three, L is 0 by default.",
    ),
    "q": option(float, "Q", "Compare this posterior quantile.", "--q", callback=options.share),
    "with_noise": option(bool, None, "Take the quantile of a new measurement.", "--with-noise"),
    "noise": option(
        float,
        "SD",
        "The noise's standard deviation, if known.  [default: fitted]",
        min=0,
        callback=options.finite,
    ),
}
BAND = {
    "factor": option(
        float,
        "G",
        "The factor that the decision must survive.  [default: 1.5]",
        min=1,
        max=1e6,
        callback=options.finite,
    ),
    "rough": option(
        bool,
        None,
        "Whether much rougher kernels count too.  [default: rough]",
        "--rough/--no-rough",
    ),
}
SEARCH = {
    "test": option(
        choice("strict", "paper"),
        None,
        "paper looks at the distance alone, and raises many false alarms.",
    ),
    "perturbation": option(
        choice("warp", "spectral"), None, "Only warp the inputs, or only reshape the spectrum."
    ),
    "uncertainty": option(
        choice("laplace", "bootstrap", "parametric"), None, "How the hyperparameters are resampled."
    ),
}
READING = {
    "missing": option(float, "VALUE", "A code for a missing y, such as -99.99."),
    "time_unit": option(
        choice("years", "weeks", "days", "hours", "minutes", "seconds"),
        "UNIT",
        "What 1 means in SPEC if x holds dates: years (the default), weeks, days, hours, minutes "
        "or seconds.",
    ),
    "date_format": option(str, "FORMAT", "Such as %d/%m/%Y, where it is not plain."),
    "decimal": options.Decimal,
    "sheet": options.READING["sheet"],
}


def _command(function: str, own: dict[str, Any], description: str) -> Callable[..., None]:
    """A shell over the function of `shiftcert` that has this name."""

    @options.sharing(DECISION, own, READING)
    def command(
        context: typer.Context,
        file: Annotated[str, typer.Argument(metavar="FILE", help="A table; - for standard input.")],
        x: Annotated[str, typer.Option("--x", metavar="COLUMN", help="Inputs: numbers or dates.")],
        y: Annotated[str, typer.Option("--y", metavar="COLUMN", help="The measurements.")],
        kernel: Annotated[str, typer.Option(metavar="SPEC", help=_KERNEL)],
        at: Annotated[list[str], typer.Option(metavar="X...", help="Where the decision is made.")],
        seed: options.Seed = 0,
        as_json: options.AsJson = False,
        report: options.Report = None,
        **keywords: Any,
    ) -> None:
        output = Output(as_json, report, context.obj)
        output.check([file])
        keywords = options.given(keywords) | {"x": x, "y": y, "kernel": kernel, "at": at}
        found = getattr(shiftcert, function)(file, seed=seed, **keywords)
        output.show(found)
        if not found.passed:
            raise Rejected

    command.__doc__ = description
    return command


certify_gp = _command(
    "certify_gp",
    BAND,
    "Fit a Gaussian process, then bound its decision over all kernels within a factor.\n\n"
    "Exits with 1 unless the decision survives --factor. Fitting needs the [gp] extra.",
)
audit_gp = _command(
    "audit_gp",
    SEARCH,
    "Fit a Gaussian process, then look for an equally plausible kernel that decides otherwise.\n\n"
    "Exits with 1 if there is one. Finding none proves nothing; certify-gp gives a proof.",
)

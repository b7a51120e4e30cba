"""``shiftcert audit-gp``."""

import importlib.util
import re
from enum import StrEnum
from types import ModuleType
from typing import Annotated, Any

import typer
from typer.core import TyperCommand

from shiftcert.cli import Rejected, options
from shiftcert.cli.output import Output
from shiftcert.errors import InputError


class Statistic(StrEnum):
    mean = "mean"
    max = "max"
    min = "min"
    quantile = "quantile"


class Perturbation(StrEnum):
    warp = "warp"
    spectral = "spectral"


class Uncertainty(StrEnum):
    laplace = "laplace"
    bootstrap = "bootstrap"
    parametric = "parametric"


class TimeUnit(StrEnum):
    years = "years"
    weeks = "weeks"
    days = "days"
    hours = "hours"
    minutes = "minutes"
    seconds = "seconds"


class SeveralPointsCommand(TyperCommand):
    """Reads ``--at 1 2`` as ``--at 1 --at 2``; Typer has no option of varying length."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        spread: list[str] = []
        for argument in args:
            if spread[-2:-1] == ["--at"] and re.fullmatch(r"-?\.?\d[\d.,:/eETZ +-]*", argument):
                spread.append("--at")
            spread.append(argument)
        return super().parse_args(ctx, spread)


def audit_gp(
    context: typer.Context,
    file: Annotated[str, typer.Argument(metavar="FILE", help="A table; - for standard input.")],
    x: Annotated[str, typer.Option("--x", metavar="COLUMN", help="The inputs: numbers or dates.")],
    y: Annotated[str, typer.Option("--y", metavar="COLUMN", help="The measurements.")],
    kernel: Annotated[
        str,
        typer.Option(
            metavar="SPEC",
            help="Sums and products of se, matern12, matern32, matern52, rq, periodic, linear and "
            "constant, such as 'matern52 + se*periodic(1)'.",
        ),
    ],
    at: Annotated[list[str], typer.Option(metavar="X...", help="Where the decision is made.")],
    threshold: Annotated[
        float,
        typer.Option(metavar="L", callback=options.finite, help="The value of y that decides."),
    ],
    statistic: Annotated[
        Statistic | None,
        typer.Option(help="What is compared with L: by default the posterior mean, averaged."),
    ] = None,
    q: Annotated[
        float | None,
        typer.Option(
            "--q", metavar="Q", callback=options.share, help="Compare this posterior quantile."
        ),
    ] = None,
    perturbation: Annotated[
        Perturbation, typer.Option(help="Warp the inputs, or keep the kernel stationary.")
    ] = Perturbation.warp,
    uncertainty: Annotated[
        Uncertainty, typer.Option(help="How the hyperparameters are resampled.")
    ] = Uncertainty.laplace,
    seed: options.Seed = 0,
    as_json: options.AsJson = False,
    report: options.Report = None,
    missing: Annotated[
        float | None, typer.Option(metavar="VALUE", help="A code for a missing y, such as -99.99.")
    ] = None,
    time_unit: Annotated[
        TimeUnit,
        typer.Option(
            metavar="UNIT",
            help="What 1 means in SPEC if x holds dates: years, weeks, days, hours, minutes or "
            "seconds.",
        ),
    ] = TimeUnit.years,
    date_format: Annotated[
        str | None, typer.Option(metavar="FORMAT", help="Such as %d/%m/%Y, where it is not plain.")
    ] = None,
    decimal: options.Decimal = None,
) -> None:
    """Fit a Gaussian process, then look for an equally plausible kernel that decides otherwise.

    Exits with 1 if there is one. Finding none does not show that the decision is robust.
    """
    from shiftcert.readers.observations import read_observations
    from shiftcert.readers.source import open_source
    from shiftcert.reports.audit import describe_audit
    from shiftcert.reports.shown import Origin

    statistic = statistic or (Statistic.mean if q is None else Statistic.quantile)
    if (statistic is Statistic.quantile) != (q is not None):
        raise InputError("--q and --statistic quantile go together")
    output = Output(as_json, report, context.obj)
    output.check([file])
    with open_source(file) as source:
        observations = read_observations(
            source,
            x,
            y,
            missing=missing,
            decimal=decimal,
            date_format=date_format,
            time_unit=time_unit.value,
        )
        points = [observations.position(text) for text in at]
        gp = _import_gp()
        audit = gp.audit(
            gp.fit(observations.x, observations.y, kernel, seed=seed),
            at=points,
            threshold=threshold,
            statistic=statistic.value,
            q=q,
            perturbation=perturbation.value,
            uncertainty=uncertainty.value,
            seed=seed,
        )
        result = audit.to_dict()
        result["notes"] = [*observations.notes, *audit.notes]
        result["rows_skipped"] = observations.skipped
        output.write(
            result,
            lambda: describe_audit(audit, observations, source.name, (x, y), at),
            [Origin.of(source)],
        )
    if audit.verdict == "non-robust":
        raise Rejected


def _import_gp() -> ModuleType:
    """Late: torch takes seconds to import, and a mistake in the file should not wait for it."""
    if not all(map(importlib.util.find_spec, ("torch", "gpytorch"))):
        raise InputError(
            "audit-gp needs torch and GPyTorch, which come with the [gp] extra. In a clone of "
            "shiftcert, run: pip install '.[gp]'"
        )
    return importlib.import_module("shiftcert.gp")

"""``shiftcert monitor``."""

from typing import Any

import click

import shiftcert
from shiftcert.cli import options
from shiftcert.cli.options import option
from shiftcert.cli.output import Output
from shiftcert.cli.progress import progress_line
from shiftcert.cli.terms import Rejected
from shiftcert.evaluation.metrics import METRICS

_OWN = [
    option("--window", str, "COLUMN", "TARGET has a window for each value or day in this column."),
    option("--period", ["day", "week", "month"], None, "For a --window of dates."),
    option("--date-format", str, "FORMAT", "How those dates are written, such as %d/%m/%Y."),
    option("--rows", click.IntRange(1), "N", "Or a window for every N rows, in the file's order."),
    options.metric_option([name for name, metric in METRICS.items() if metric.can_be_monitored]),
    option(
        "--segment",
        str,
        "COLUMN",
        "Correct for this column's mix too. May be repeated.",
        multiple=True,
    ),
    option(
        "--radius",
        str,
        "R|history",
        "The drift that neither outputs nor segments show, from 0 to 1. history: the most that "
        "an earlier window's labels needed, which is a heuristic.  [default: 0]",
    ),
    option(
        "--require",
        str,
        "VALUE",
        "Exit with 1 unless the latest window is certified to be no worse than VALUE. May name "
        "the metric: 'recall>=0.6'.",
        multiple=True,
    ),
]


@click.command(
    params=[
        *_OWN,
        options.CONFIDENCE,
        options.SEED,
        *options.OUTPUT,
        *options.SAMPLING,
        *options.SETTINGS,
        *options.OWN_VALUES,
        *options.READING,
    ],
    short_help="Follow a deployed model's metric without labels.",
)
@click.argument("source")
@click.argument("target")
def monitor(source: str, target: str, **keywords: Any) -> None:
    """Bound the metric that each window of TARGET will show when its labels arrive.

    SOURCE holds a model's outputs with their labels, and TARGET the same model's on new data.
    Drift that shows in the outputs is corrected for, and --radius covers the rest. Labels that
    TARGET has already are held against that assumption.
    """
    output = Output.taken_from(keywords, [source, target])
    given = options.given(keywords)
    with progress_line() as progress:
        result = shiftcert.monitor(
            source, target, for_report=bool(output.report), progress=progress, **given
        )
    output.show(result)
    if result.passed is False:
        raise Rejected

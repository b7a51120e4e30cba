"""``shiftcert monitor``."""

from typing import Any

import click

import shiftcert
from shiftcert.cli import options
from shiftcert.cli.options import option
from shiftcert.cli.output import answer
from shiftcert.cli.terms import Rejected
from shiftcert.evaluation.metrics import METRICS

_WINDOWS = [
    option("--window", str, "COLUMN", "TARGET has a window for each value or day in this column."),
    option("--period", ["day", "week", "month"], None, "For a --window of dates."),
    option(
        "--date-format", str, "FORMAT", "How those dates are written, such as %d/%m/%Y or epoch-ms."
    ),
    option("--rows", click.IntRange(1), "N", "Or a window for every N rows, in the file's order."),
]
_QUESTION = [
    options.metric_option([name for name, metric in METRICS.items() if metric.can_be_monitored]),
    option(
        "--sampled",
        str,
        "COLUMN",
        "Marks with 1 the rows that were drawn at random for labelling. Their windows get an exact "
        "interval, which needs no radius.",
    ),
    option(
        "--radius",
        options.number_or("history"),
        "R|history",
        "For other windows: the drift that neither outputs nor segments show, from 0 to 1. "
        "history is the most that labels have needed so far, which is a heuristic.  "
        "[default without --require: history]",
    ),
    option(
        "--segment",
        str,
        "COLUMN",
        "Correct for this column's mix too. May be repeated.",
        multiple=True,
    ),
    option(
        "--require",
        str,
        "VALUE",
        "Exit with 1 unless every window is shown to be no worse than VALUE. May be repeated, and "
        "may name a metric: 'recall>=0.6'.",
        multiple=True,
    ),
    option("--last", click.IntRange(1), "N", "Judge only the last N windows."),
    option(
        "--fail-on",
        ["uncertain", "failing"],
        None,
        "failing: exit with 1 only on evidence of failure, for a pager.  [default: uncertain]",
    ),
]


@click.command(
    params=[
        *_WINDOWS,
        *_QUESTION,
        options.CONFIDENCE,
        options.SEED,
        *options.OUTPUT,
        *options.SAMPLING,
        options.THRESHOLD,
        *options.VALUES,
        *options.READING,
    ],
    short_help="Follow a deployed model's metric, with few labels or none.",
)
@click.argument("source")
@click.argument("target")
def monitor(source: str, target: str, **keywords: Any) -> None:
    """Bound the metric that each window of TARGET would show if all its rows had labels.

    SOURCE holds a model's outputs with their labels, and TARGET the same model's on new data.
    A few hundred labels that were drawn at random (--sampled) bound a window under any drift.
    Without them, drift that shows in the outputs is corrected for, and --radius covers the rest.
    """
    if answer(shiftcert.monitor, [source, target], keywords).passed is False:
        raise Rejected

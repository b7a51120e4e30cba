"""``shiftcert monitor``."""

from typing import Any

import typer

import shiftcert
from shiftcert.cli import options
from shiftcert.cli.compare import Source, Target
from shiftcert.cli.options import option
from shiftcert.cli.output import Output
from shiftcert.cli.progress import progress_line
from shiftcert.cli.terms import Rejected
from shiftcert.sample.metrics import METRICS

OPTIONS = {
    "window": option(str, "COLUMN", "TARGET has a window for each value or day in this column."),
    "period": option(options.choice("day", "week", "month"), None, "For a --window of dates."),
    "date_format": option(str, "FORMAT", "How those dates are written, such as %d/%m/%Y."),
    "rows": option(int, "N", "Or a window for every N rows, in the file's order.", min=1),
    "metric": options.metric_option([name for name, m in METRICS.items() if m.can_be_monitored]),
    "segment": option(list[str], "COLUMN", "Correct for this column's mix too. May be repeated."),
    "radius": option(
        str,
        "R|history",
        "The drift that neither outputs nor segments show, from 0 to 1. history: the most that "
        "an earlier window's labels needed, which is a heuristic.  [default: 0]",
    ),
    "require": option(
        list[str],
        "VALUE",
        "Exit with 1 unless the latest window is certified to be no worse than VALUE. May name "
        "the metric: 'recall>=0.6'.",
    ),
}
SETTINGS = {name: kind for name, kind in options.SETTINGS.items() if name != "prevalence"}


@options.sharing(OPTIONS, options.SAMPLING, SETTINGS, options.OWN_VALUES, options.READING)
def monitor(
    context: typer.Context,
    source: Source,
    target: Target,
    confidence: options.Confidence = 0.99,
    seed: options.Seed = 0,
    as_json: options.AsJson = False,
    report: options.Report = None,
    **keywords: Any,
) -> None:
    """Bound the metric that each window of TARGET will show when its labels arrive.

    SOURCE needs labels. Drift that shows in the model's outputs is corrected for, and --radius
    covers the rest. Labels that TARGET has already are held against that assumption.
    """
    output = Output(as_json, report, context.obj)
    output.check([source, target])
    given = options.given(keywords | {"confidence": confidence, "seed": seed})
    with progress_line() as progress:
        result = shiftcert.monitor(
            source, target, for_report=bool(report), progress=progress, **given
        )
    output.show(result)
    if result.passed is False:
        raise Rejected

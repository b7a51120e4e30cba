"""``shiftcert compare``."""

from typing import Annotated, Any

import typer

import shiftcert
from shiftcert.cli import options
from shiftcert.cli.output import Output
from shiftcert.cli.progress import progress_line
from shiftcert.sample.metrics import METRICS

Source = Annotated[
    str, typer.Argument(metavar="SOURCE", help="A model's outputs on the data that was certified.")
]
Target = Annotated[
    str, typer.Argument(metavar="TARGET", help="The same model's, on new data; labels optional.")
]
OPTIONS = {
    "metric": options.metric_option([name for name, m in METRICS.items() if m.of_classifier]),
    "shift": options.option(
        options.choice("any", "label"), None, "label: assume that only the class shares move."
    ),
    "threshold": options.SETTINGS["threshold"],
}


@options.sharing(OPTIONS, options.READING)
def compare(
    context: typer.Context,
    source: Source,
    target: Target,
    confidence: options.Confidence = 0.99,
    seed: options.Seed = 0,
    as_json: options.AsJson = False,
    report: options.Report = None,
    **keywords: Any,
) -> None:
    """Measure how far, at least, TARGET's data has drifted from SOURCE's.

    This can show that a radius is too small, but never that one is large enough. With
    --shift label, also bound the metric on TARGET from its predictions alone.
    """
    output = Output(as_json, report, context.obj)
    output.check([source, target])
    given = options.given(keywords | {"confidence": confidence, "seed": seed})
    with progress_line() as progress:
        result = shiftcert.compare(
            source, target, for_report=bool(report), progress=progress, **given
        )
    output.show(result)

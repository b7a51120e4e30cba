"""``shiftcert compare``."""

from typing import Any

import click

import shiftcert
from shiftcert.cli import options
from shiftcert.cli.output import answer
from shiftcert.evaluation.metrics import METRICS


@click.command(
    params=[
        options.metric_option([name for name, metric in METRICS.items() if metric.of_classifier]),
        options.option(
            "--shift", ["any", "label"], None, "label: assume that only the class shares move."
        ),
        options.THRESHOLD,
        options.CONFIDENCE,
        options.SEED,
        *options.OUTPUT,
        *options.READING,
    ],
    short_help="Measure how far the data has drifted, at least.",
)
@click.argument("source")
@click.argument("target")
def compare(source: str, target: str, **keywords: Any) -> None:
    """Measure how far, at least, TARGET's data has drifted from SOURCE's.

    SOURCE holds a model's outputs on the data that was certified, and TARGET the same model's on
    new data, with or without labels. This can show that a radius is too small, but never that one
    is large enough. With --shift label, also bound the metric on TARGET from its predictions alone.
    """
    answer(shiftcert.compare, [source, target], keywords)

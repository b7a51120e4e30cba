"""``shiftcert compare``."""

from enum import StrEnum
from typing import Annotated, Any, Literal

import typer

from shiftcert.cli import options
from shiftcert.cli.output import Output
from shiftcert.errors import InputError


class Metric(StrEnum):
    error = "error"
    accuracy = "accuracy"
    jsd = "jsd"
    brier = "brier"
    auc = "auc"


@options.sharing(options.READING)
def compare(
    context: typer.Context,
    source: Annotated[
        str, typer.Argument(metavar="SOURCE", help="Predictions on the data that was certified.")
    ],
    target: Annotated[
        str,
        typer.Argument(metavar="TARGET", help="The same model's, on new data; labels optional."),
    ],
    metric: Annotated[Metric, typer.Option(help="The certificate's metric.")] = Metric.error,
    shift: Annotated[
        Literal["any", "label"], typer.Option(help="label: assume that only the class shares move.")
    ] = "any",
    confidence: options.Confidence = 0.99,
    seed: options.Seed = 0,
    as_json: options.AsJson = False,
    report: options.Report = None,
    **keywords: Any,
) -> None:
    """Measure how far, at least, TARGET's data has drifted from SOURCE's.

    This can show that a radius is too small, but never that one is large enough. With
    --shift label, also bound the metric on TARGET without using its labels.
    """
    from shiftcert.drift.comparison import compare_samples
    from shiftcert.readers.source import STANDARD_INPUT
    from shiftcert.reports.drift import describe_comparison
    from shiftcert.reports.shown import Origin
    from shiftcert.sample.loading import ReadOptions, open_sample
    from shiftcert.sample.metrics import METRICS

    if source == target == STANDARD_INPUT:
        raise InputError("only one of SOURCE and TARGET can be standard input")
    output = Output(as_json, report, context.obj)
    output.check([source, target])
    reading = ReadOptions(**options.given(keywords))
    labelled = shift == "label" or reading.label is not None
    with open_sample(source, reading) as old, open_sample(target, reading) as new:
        # A 'prediction' column need not cut the scores at 0.5, so compare like with like.
        shared = set(old.kinds()) & set(new.kinds())
        reads = sorted(METRICS[metric.value].reads, key=lambda kind: kind not in shared)
        comparison = compare_samples(
            old.predictions(reads, needs_labels=labelled),
            new.predictions(reads),
            metric=metric.value,
            shift=shift,
            confidence=confidence,
            seed=seed,
        )
        output.write(
            comparison.to_dict(),
            lambda: describe_comparison(comparison, old.name, new.name),
            [Origin.of(each, hashed=bool(report)) for each in (old, new)],
        )

"""``shiftcert certify``."""

import importlib
from concurrent.futures import ThreadPoolExecutor
from enum import StrEnum
from typing import Annotated

import typer

from shiftcert.cli import Rejected, options
from shiftcert.cli.output import Output
from shiftcert.errors import InputError


class Metric(StrEnum):
    error = "error"
    accuracy = "accuracy"
    jsd = "jsd"
    brier = "brier"
    auc = "auc"
    loss = "loss"


class Method(StrEnum):
    sharp = "sharp"
    gramian = "gramian"


def certify(
    context: typer.Context,
    file: Annotated[
        str,
        typer.Argument(
            metavar="FILE", help="CSV, TSV, Parquet, JSON Lines or .npz; - for standard input."
        ),
    ],
    metric: Annotated[Metric, typer.Option(help="What is bounded.")] = Metric.error,
    radius: Annotated[
        list[float] | None,
        typer.Option(
            metavar="R",
            callback=options.radii,
            help="How far the data may drift: a Hellinger distance from 0 to 1. May be repeated.",
        ),
    ] = None,
    confidence: options.Confidence = 0.99,
    method: Annotated[Method, typer.Option(help="gramian is the paper's bound.")] = Method.sharp,
    shift: options.ShiftOption = options.Shift.any,
    require: Annotated[
        float | None,
        typer.Option(
            metavar="VALUE",
            callback=options.finite,
            help="Exit with 1 unless the metric is certified to be at most VALUE (accuracy and "
            "AUC: at least), at every --radius and in every group. Without --radius: at 0.1.",
        ),
    ] = None,
    by: Annotated[
        str | None,
        typer.Option(metavar="COLUMN", help="Certify each group; all hold at once."),
    ] = None,
    bounds: Annotated[
        tuple[float, float] | None,
        typer.Option(metavar="LO HI", help="For --metric loss: the range that a loss can take."),
    ] = None,
    as_json: options.AsJson = False,
    report: options.Report = None,
    # read_options takes the rest from the context.
    label: options.Label = None,
    prediction: options.Prediction = None,
    score: options.Score = None,
    probabilities: options.Probabilities = None,
    logits: options.Logits = None,
    loss: Annotated[str | None, typer.Option(metavar="COLUMN", help="Use these losses.")] = None,
    classes: options.Classes = None,
    positive: options.Positive = None,
    ignore_case: options.IgnoreCase = None,
    decimal: options.Decimal = None,
) -> None:
    """Bound a model's metric on all data near the sample in FILE.

    FILE has a 'label' column and one of 'prediction', 'score', 'prob_<class>'... or
    'logit_<class>'...; or a 'loss' column. The model must not have been trained or tuned on it.
    """
    from shiftcert.certificates.assessment import assess
    from shiftcert.readers.prediction_file import PredictionFile
    from shiftcert.readers.source import open_source
    from shiftcert.reports.certificate import describe_assessment

    if (metric is Metric.loss) != (bounds is not None):
        raise InputError(
            "--metric loss and --bounds LO HI go together: give the least and the greatest loss "
            "that can ever occur, not just in this file"
        )
    output = Output(as_json, report, context.obj)
    output.check([file])
    by_class = shift is options.Shift.label or metric is Metric.auc
    with open_source(file) as source, ThreadPoolExecutor(1) as background:
        if metric in (Metric.error, Metric.accuracy):
            # Their bound needs this, and it takes as long to load as 50 MB of text to parse.
            background.submit(importlib.import_module, "scipy.special")
        table = PredictionFile(
            source,
            options.read_options(context),
            metric.value,
            needs_labels=by_class or bounds is None,
        )
        assessment = assess(
            table.losses(bounds)
            if bounds
            else table.evaluation(metric.value, keep_labels=by_class),
            by=by,
            groups=() if by is None else table.groups(),
            radii=radius,
            required=require,
            confidence=confidence,
            method=method.value,
            shift=shift.value,
        )
        output.write(
            assessment.to_dict(), lambda: describe_assessment(assessment, source.name), [source]
        )
    if assessment.passed is False:
        raise Rejected

"""Fit a Gaussian process to two columns of a table, then certify or audit a decision."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from shiftcert import gp
from shiftcert.errors import InputError
from shiftcert.evaluation.predictions import Origin
from shiftcert.gp.statistic import as_threshold, define_statistic
from shiftcert.readers.observations import read_observations
from shiftcert.readers.source import open_source
from shiftcert.reports.document import Document
from shiftcert.reports.gp import Fit, describe_audit, describe_certificate
from shiftcert.reports.shown import Shown

_READING = ("missing", "decimal", "date_format", "time_unit", "sheet")


@dataclass(frozen=True, repr=False)
class GpDecision(Shown):
    """What `certify_gp` or `audit_gp` finds. Print it, show it in a notebook, or `save_report`."""

    result: "gp.Certificate | gp.Audit"
    fit: Fit
    sources: list[Origin]

    @property
    def passed(self) -> bool:
        """Whether the decision is certified, or the audit found nothing against it."""
        if isinstance(self.result, gp.Certificate):
            return self.result.certified
        return self.result.verdict != "non-robust"

    def describe(self) -> Document:
        if isinstance(self.result, gp.Certificate):
            return describe_certificate(self.result, self.fit)
        return describe_audit(self.result, self.fit)

    def to_dict(self) -> dict[str, Any]:
        return self.result.to_dict() | {
            "hyperparameters": self.fit.model.hyperparameters,
            "notes": [*self.fit.observations.notes, *self.result.notes],
            "rows_skipped": self.fit.observations.skipped,
        }


def certify_gp(data: Any, *, seed: int = 0, **options: Any) -> GpDecision:
    """Do what ``shiftcert certify-gp`` does: `gp.fit`, then `gp.certify`.

    Args:
        data: A path, or a pandas or Polars frame.
        options: The command's, without their dashes; docs/gaussian-processes.md lists them.

    >>> import polars as pl
    >>> rows = pl.DataFrame({"day": range(8), "level": [0.1, 1.2, 1.9, 3.1, 3.8, 5.2, 5.9, 7.1]})
    >>> certify_gp(rows, x="day", y="level", kernel="se", at=3, threshold=5).passed
    True
    """
    return _decide(gp.certify, data, seed, **options)


def audit_gp(data: Any, *, seed: int = 0, **options: Any) -> GpDecision:
    """Do what ``shiftcert audit-gp`` does: `gp.fit`, then `gp.audit`. See `certify_gp`.

    The method is that of Stephenson et al. 2022, with the rules of docs/gaussian-processes.md.

    >>> import polars as pl
    >>> rows = pl.DataFrame({"day": range(8), "level": [0.1, 1.2, 1.9, 3.1, 3.8, 5.2, 5.9, 7.1]})
    >>> audit_gp(rows, x="day", y="level", kernel="se", at=10, threshold=10).result.verdict
    'non-robust'
    """
    return _decide(
        lambda model, **asked: gp.audit(model, seed=seed, **asked), data, seed, **options
    )


def _decide(
    judge: Callable[..., Any],
    data: Any,
    seed: int,
    *,
    x: str,
    y: str,
    kernel: str,
    at: Any,
    threshold: float | None = None,
    statistic: str | None = None,
    q: float | None = None,
    noise: float | None = None,
    **options: Any,
) -> GpDecision:
    statistic = statistic or ("mean" if q is None else "quantile")
    typed = [str(point) for point in np.ravel(at)]
    # A mistake in the question or the file should not wait for torch to load and a model to fit.
    order = np.arange(len(typed), dtype=np.float64)
    define_statistic(statistic, q, bool(options.get("with_noise")), order[:, None], order)
    threshold = as_threshold(threshold, statistic)
    reading = {name: options.pop(name) for name in _READING if name in options}
    with open_source(data) as source:
        observations = read_observations(source, x, y, **reading)
        origin = source.origin
    points = [observations.position(text) for text in typed]
    fixed = {} if noise is None else {"noise": noise}
    try:
        model = gp.fit(observations.x, observations.y, kernel, fixed=fixed, seed=seed)
    except ImportError as error:
        raise InputError(str(error)) from error
    result = judge(model, at=points, threshold=threshold, statistic=statistic, q=q, **options)
    return GpDecision(result, Fit(model, observations, origin.name, x, y, typed), [origin])

"""Fit a Gaussian process to two columns of a table, then certify or audit a decision."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, TypedDict, Unpack

import numpy as np
import polars as pl

from shiftcert import gp
from shiftcert.errors import InputError
from shiftcert.evaluation.predictions import Origin
from shiftcert.gp.statistic import as_threshold, define_statistic
from shiftcert.readers.observations import read_observations
from shiftcert.readers.source import open_source
from shiftcert.reports.document import Document
from shiftcert.reports.gp import Fit, describe_audit, describe_certificate
from shiftcert.reports.shown import Shown


class Reading(TypedDict, total=False):
    """How to read the two columns."""

    missing: float | Sequence[float] | None
    decimal: str | None
    date_format: str | None
    time_unit: str
    sheet: str | None


@dataclass(frozen=True, repr=False)
class GpCertificate(Shown):
    """What `certify_gp` finds. It is true only if the decision is certified."""

    result: "gp.Certificate"
    fit: Fit
    sources: list[Origin]

    @property
    def passed(self) -> bool:
        return self.result.certified

    def describe(self) -> Document:
        return describe_certificate(self.result, self.fit)

    def to_dict(self) -> dict[str, Any]:
        return _with_fit(self.result.to_dict(), self.fit)

    def to_frame(self) -> pl.DataFrame:
        """The range of the statistic at each factor, and whether the decision survives it."""
        return pl.DataFrame(self.result.to_dict()["ranges"])


@dataclass(frozen=True, repr=False)
class GpAudit(Shown):
    """What `audit_gp` finds. It is true only if nothing was found against the decision."""

    result: "gp.Audit"
    fit: Fit
    sources: list[Origin]

    @property
    def passed(self) -> bool:
        return self.result.passed

    def describe(self) -> Document:
        return describe_audit(self.result, self.fit)

    def to_dict(self) -> dict[str, Any]:
        return _with_fit(self.result.to_dict(), self.fit)


def certify_gp(
    data: Any,
    *,
    x: str,
    y: str,
    kernel: str,
    at: Any,
    threshold: float | None = None,
    statistic: str | None = None,
    q: float | None = None,
    with_noise: bool = False,
    noise: float | None = None,
    factor: float | None = None,
    rough: bool = True,
    seed: int = 0,
    **reading: Unpack[Reading],
) -> GpCertificate:
    """Do what ``shiftcert certify-gp`` does: `gp.fit`, then `gp.certify`.

    `data` is a path, or a pandas or Polars frame. Each keyword is a flag of the command.

    >>> rows = pl.DataFrame({"day": range(8), "level": [0.1, 1.2, 1.9, 3.1, 3.8, 5.2, 5.9, 7.1]})
    >>> certify_gp(rows, x="day", y="level", kernel="se", at=3, threshold=5).passed
    True
    """
    question = _question(at, threshold, statistic, q, with_noise)
    fit, origin = _fit(data, x, y, kernel, at, noise, seed, reading)
    result = gp.certify(fit.model, at=fit.positions, factor=factor, rough=rough, **question)
    return GpCertificate(result, fit, [origin])


def audit_gp(
    data: Any,
    *,
    x: str,
    y: str,
    kernel: str,
    at: Any,
    threshold: float | None = None,
    statistic: str | None = None,
    q: float | None = None,
    with_noise: bool = False,
    noise: float | None = None,
    test: str = "strict",
    perturbation: "str | gp.Warping | gp.Spectral | None" = None,
    uncertainty: str = "laplace",
    samples: int = 200,
    distance: str | None = None,
    percentile: float = 95.0,
    seed: int = 0,
    **reading: Unpack[Reading],
) -> GpAudit:
    """Do what ``shiftcert audit-gp`` does: `gp.fit`, then `gp.audit`. See `certify_gp`.

    >>> rows = pl.DataFrame({"day": range(8), "level": [0.1, 1.2, 1.9, 3.1, 3.8, 5.2, 5.9, 7.1]})
    >>> audit_gp(rows, x="day", y="level", kernel="se", at=10, threshold=10).result.verdict
    'non-robust'
    """
    question = _question(at, threshold, statistic, q, with_noise)
    fit, origin = _fit(data, x, y, kernel, at, noise, seed, reading)
    result = gp.audit(
        fit.model,
        at=fit.positions,
        test=test,
        perturbation=perturbation,
        uncertainty=uncertainty,
        samples=samples,
        distance=distance,
        percentile=percentile,
        seed=seed,
        **question,
    )
    return GpAudit(result, fit, [origin])


def _question(
    at: Any, threshold: float | None, statistic: str | None, q: float | None, with_noise: bool
) -> dict[str, Any]:
    """Checked on stand-in points, so that a mistake need not wait for a model to be fitted."""
    statistic = statistic or ("mean" if q is None else "quantile")
    order = np.arange(np.size(at), dtype=np.float64)
    define_statistic(statistic, q, with_noise, order[:, None], order)
    threshold = as_threshold(threshold, statistic)
    return {"threshold": threshold, "statistic": statistic, "q": q, "with_noise": with_noise}


def _fit(
    data: Any,
    x: str,
    y: str,
    kernel: str,
    at: Any,
    noise: float | None,
    seed: int,
    reading: Reading,
) -> tuple[Fit, Origin]:
    if unknown := [name for name in reading if name not in Reading.__annotations__]:
        raise TypeError(f"got an unexpected keyword argument {unknown[0]!r}")
    with open_source(data) as source:
        observations = read_observations(source, x, y, **reading)
        origin = source.origin
    typed = [str(point) for point in np.ravel(at)]
    positions = [observations.position(text) for text in typed]
    fixed = {} if noise is None else {"noise": noise}
    try:
        model = gp.fit(observations.x, observations.y, kernel, fixed=fixed, seed=seed)
    except ImportError as error:
        raise InputError(str(error)) from error
    return Fit(model, observations, origin.name, x, y, typed, positions), origin


def _with_fit(found: dict[str, Any], fit: Fit) -> dict[str, Any]:
    return found | {
        "hyperparameters": fit.model.hyperparameters,
        "notes": [*fit.observations.notes, *found["notes"]],
        "rows_skipped": fit.observations.skipped,
    }

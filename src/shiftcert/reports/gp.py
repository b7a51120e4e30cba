"""The reports of ``certify-gp`` and ``audit-gp``."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from shiftcert.readers.observations import Observations
from shiftcert.reports.document import Document, Grid, Verdict, printable

if TYPE_CHECKING:
    from shiftcert.gp import Audit, Certificate, GaussianProcess


@dataclass(frozen=True)
class Fit:
    """A model and the columns that it was fitted to.

    ``points`` are as the user typed them, and ``positions`` are the same on the model's scale.
    """

    model: "GaussianProcess"
    observations: Observations
    file: str
    x: str
    y: str
    points: Sequence[str]
    positions: Sequence[float]


def describe_certificate(certificate: "Certificate", fit: Fit) -> Document:
    """The range at each factor, and the verdict at the one that was asked for."""
    factors = certificate.factors
    failed = [row for row, factor in enumerate(factors) if not certificate.survives(factor)]
    rows = [
        [
            f"{factor:g}",
            certificate.format(certificate.lower(factor), -1),
            certificate.format(certificate.upper(factor), 1),
            "may change" if row in failed else "holds",
        ]
        for row, factor in enumerate(factors)
    ]
    title, headers = "Range over all kernels", ["Factor", "Lowest", "Highest", "Decision"]
    reach = f"the decision survives a factor of {certificate.format_factor()}"
    reason = f"{reach}, and {certificate.factor:g} was asked for."
    if not certificate.survives(1):
        reason = "rounding error alone could change the decision."
    if certificate.best is not None:
        reason = f"{fit.x} = {fit.points[certificate.best]} is best; {reason}"
    band = (
        "Within a factor means that no level, slope or contrast has a prior variance that many "
        "times larger or smaller."
    )
    if certificate.rough:
        band += " The band also holds a small rough term, which shrinks as rows are added."
    caveat = "The worst kernel is tuned to your data, so a natural kernel need not disagree."
    return _document(
        certificate,
        fit,
        [Grid(title, headers, rows, text_columns=[3], failed_rows=failed)],
        [band, "The noise and the prior mean stay as fitted. Warped inputs are not covered."],
        title="Certificate for a Gaussian process's decision",
        picture_caption="The range of the statistic at each factor, and the posterior under the "
        "kernel that takes it furthest towards the threshold.",
        verdict=Verdict(
            "CERTIFIED" if certificate.certified else "NOT CERTIFIED", reason, certificate.certified
        ),
        plain=caveat if certificate.survives(1) and not certificate.certified else "",
    )


def describe_audit(audit: "Audit", fit: Fit) -> Document:
    """The verdict and its evidence."""
    if not audit.passed:
        verdict = Verdict("NON-ROBUST", "an interchangeable kernel changes the decision.", False)
    else:
        reason = "no interchangeable kernel that was tried changes the decision."
        verdict = Verdict("NOT FOUND", reason, None)
    conditions = {
        "strict": ", fit the data about as well, and neither fold the inputs nor move them far.",
        "paper": ", as in the paper.",
    }
    test = (
        f"Kernels count as interchangeable if they are closer than {audit.percentile:g}% of "
        f"resampled hyperparameters ({audit.uncertainty.method}) would make them"
    )
    return _document(
        audit,
        fit,
        [],
        [test + conditions[audit.test]],
        title="Kernel audit of a Gaussian process",
        picture_caption="The posterior under both kernels, draws from both priors with the same "
        "noise, and the distance between the kernels against that of resampled hyperparameters.",
        verdict=verdict,
    )


def _document(
    result: "Audit | Certificate", fit: Fit, grids: list[Grid], assumptions: list[str], **parts: Any
) -> Document:
    time_axis = fit.observations.time_axis
    axis = fit.x if time_axis is None else f"{fit.x} ({time_axis.description})"
    values = ", ".join(f"{name} {value:.4g}" for name, value in fit.model.hyperparameters.items())
    return Document(
        facts=[
            ("File", f"{fit.file} ({len(fit.observations.y):,} rows of {fit.y} against {axis})"),
            ("Kernel", f"{fit.model.description}, with {values}"),
            ("Decision", f"the {result.statistic} at {fit.x} = {', '.join(fit.points)}"),
        ],
        statement=result.summary,
        grids=grids,
        assumptions=[
            "The kernel was fitted by maximum marginal likelihood, with Gaussian noise, around "
            "the data's mean.",
            *assumptions,
        ],
        notes=[*fit.observations.notes, *result.notes],
        draw=lambda: result.plot(printable(axis), printable(fit.y)),
        **parts,
    )

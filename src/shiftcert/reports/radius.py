"""What a radius allows, in everyday words. Examples are rounded inwards, to stay covered."""

from collections.abc import Sequence

from shiftcert.certificates.certificate import Certificate
from shiftcert.evaluation.metrics import Form, Metric
from shiftcert.radii import class_share_range, new_data_share
from shiftcert.reports.wording import exact_percent, rounded

_EXAMPLE_SHARE = 0.1
_GROUP = {"label": "class", "mix": "segment"}


def example(radius: float, certificate: Certificate) -> tuple[str, str]:
    """A heading, and one change that the radius covers."""
    if group := _moving_group(certificate):
        return f"A 10% {group} may be", _share_range(radius)
    return "New rows may be", new_data_percent(radius)


def allowance(radius: float, certificates: Sequence[Certificate]) -> str:
    """One sentence for a reader who knows nothing of radii."""
    per_class = any(each.radius_scope == "per-class" for each in certificates)
    group = _moving_group(certificates[0])
    if radius and group:
        rows = "a class's rows" if per_class else "the rows"
        return _allows(
            radius, f"a {group} with 10% of {rows} to move within {_share_range(radius)}"
        )
    if per_class:
        return per_class_allowance(radius)
    return _allows(radius, f"{new_data_percent(radius)} of the rows to be of any new kind")


def per_class_allowance(radius: float) -> str:
    return _allows(radius, f"{new_data_percent(radius)} of each class to be of any new kind")


def reach(radius: float, certificate: Certificate) -> str:
    """The data for which a bound holds."""
    metric, per_class = certificate.metric, certificate.radius_scope == "per-class"
    group = _moving_group(certificate)
    if group is None and per_class:
        return per_class_reach(radius, metric)
    if group is None:
        return _near(radius, "that lies")
    start = "the stated ones" if certificate.stated_shares else "those of this sample's source"
    if metric.prevalence and not per_class:
        start = _positives(metric.prevalence)
    moved = f"within radius {radius:.15g} of {start}" if radius else start
    shares = f"{group} shares in each class" if per_class else f"{group} shares"
    data = f"if the {shares} are {moved}, and nothing else changes"
    return data + _proviso(radius, metric) if per_class else data


def per_class_reach(radius: float, metric: Metric) -> str:
    """The data for which a rate's bound holds under any drift."""
    return _near(radius, "whose classes each lie") + _proviso(radius, metric)


def _near(radius: float, whose: str) -> str:
    if radius == 0:
        return "on the data that this sample came from"
    return f"on any data {whose} within radius {radius:.15g} of this sample's source"


def _proviso(radius: float, metric: Metric) -> str:
    if metric.prevalence:
        return f", but with {_positives(metric.prevalence)}"
    if radius and metric.form is Form.COUNTS:
        return ", provided that the share of positives stays the same"
    if radius and metric.form is Form.MACRO:
        return ", provided that the shares of the classes stay the same"
    return ""


def _positives(prevalence: tuple[float, float]) -> str:
    return " to ".join(map(exact_percent, dict.fromkeys(prevalence))) + " positives"


def _moving_group(certificate: Certificate) -> str | None:
    """Under a change of mix a rate's radius is per class, yet covers no rows of a new kind."""
    return _GROUP.get(certificate.shift)


def _allows(radius: float, change: str) -> str:
    if radius == 0:
        return "Radius 0 allows no drift: it covers only the luck of which rows were drawn."
    return f"Radius {radius:.15g} allows, for example, {change}."


def new_data_percent(radius: float) -> str:
    """The share of rows of any new kind that a radius covers."""
    share = float(new_data_share(radius))
    return rounded(share, 4 if 0 < share < 5e-4 else 2, "lower", percent=True)


def _share_range(radius: float) -> str:
    # The twelfth digit is rounding error, which would turn 10% into 9.9%.
    least, most = (round(end, 12) for end in class_share_range(_EXAMPLE_SHARE, radius))
    ends = rounded(least, 1, "upper", percent=True), rounded(most, 1, "lower", percent=True)
    return f"{ends[0][:-1]}-{ends[1]}" if least < most else ends[1]

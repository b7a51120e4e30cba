"""What a radius allows, in everyday words. Examples are rounded inwards, to stay covered."""

from collections.abc import Sequence

from shiftcert.certificates.plan import Plan
from shiftcert.evaluation.metrics import Form, Metric
from shiftcert.radii import class_share_range, new_data_share
from shiftcert.reports.wording import exact_percent, rounded

_MOVING = {"label": "class", "mix": "segment"}


def allowance(radius: float, plan: Plan, metrics: Sequence[Metric]) -> str:
    """One sentence for a reader who knows nothing of radii."""
    if radius == 0:
        return "Radius 0 allows no drift: it covers only the luck of which rows were drawn."
    per_class = plan.shift != "label" and any(metric.by_class for metric in metrics)
    if plan.shift == "any":
        rows = "each class" if per_class else "the rows"
        change = f"{new_data_percent(radius)} of {rows} to be of any new kind"
    else:
        rows = "a class's rows" if per_class else "the rows"
        least, most = class_share_range(0.1, radius)
        ends = rounded(least, 1, "upper", percent=True), rounded(most, 1, "lower", percent=True)
        change = f"a {_MOVING[plan.shift]} with 10% of {rows} to have {ends[0]} to {ends[1]}"
    return f"Radius {radius:.15g} allows, for example, {change}."


def reach(radius: float, plan: Plan, metrics: Sequence[Metric]) -> str:
    """The data for which the bounds on these metrics hold."""
    places = dict.fromkeys(_place(radius, plan, metric) for metric in metrics)
    # Under label shift, the place says all about the class shares.
    provisos = dict.fromkeys(_proviso(metric) for metric in metrics if plan.shift != "label")
    return "; and ".join(places) + "".join(provisos)


def _place(radius: float, plan: Plan, metric: Metric) -> str:
    within = f"within radius {radius:.15g} of " if radius else ""
    if plan.shift == "any":
        whose = "whose classes each lie" if metric.by_class else "that lies"
        data = f"any data {whose} {within}this sample's source"
        return f"on {data if radius else 'the data that this sample came from'}"
    kind = _MOVING[plan.shift]
    start = "those of this sample's source" if plan.shares is None else "the stated ones"
    if plan.shift == "label" and metric.prevalence:
        start = _positives(metric.prevalence)
    shares = "shares in each class" if plan.shift == "mix" and metric.by_class else "shares"
    return f"if the {kind} {shares} are {within}{start}, no {kind} is new, and nothing else changes"


def new_data_percent(radius: float) -> str:
    """The share of rows of any new kind that a radius covers."""
    share = float(new_data_share(radius))
    return rounded(share, 4 if 0 < share < 5e-4 else 2, "lower", percent=True)


def _proviso(metric: Metric) -> str:
    """A radius for each class says nothing of the class shares, on which some metrics depend."""
    if metric.prevalence:
        return f", but with {_positives(metric.prevalence)}"
    if metric.form in (Form.COUNTS, Form.MACRO):
        return ", provided that the class shares stay the same"
    return ""


def _positives(prevalence: tuple[float, float]) -> str:
    return " to ".join(map(exact_percent, dict.fromkeys(prevalence))) + " positives"

"""What a sign-off rests on, in words: its rows, its columns and its assumptions."""

from collections.abc import Sequence

from shiftcert.certificates.assessment import Setting
from shiftcert.certificates.plan import Plan
from shiftcert.evaluation.classes import list_names
from shiftcert.evaluation.metrics import Metric
from shiftcert.reports.radius import reach
from shiftcert.reports.wording import columns_used, counted, exact_percent, threshold_facts

_METHODS = {
    "sharp": "The sharp method takes the exact worst case within it, and adds sampling error.",
    "gramian": "The Gramian bound of Weber et al. 2022 covers all data within it.",
    "normal": "The worst case within it is exact. The sampling error comes from the usual "
    "cluster-robust normal approximation, which has no proof for a sample of this size.",
}


def shown(plan: Plan) -> str:
    """The verb for a bound. An approximation is never called certified."""
    return "approximately shown" if plan.approximate else "certified"


def confidence(plan: Plan) -> str:
    return f"{'about ' if plan.approximate else ''}{exact_percent(plan.confidence)} confidence"


def facts(setting: Setting, files: str, metrics: Sequence[Metric]) -> list[tuple[str, str]]:
    """The rows, the role of each column, and what was stated."""
    size, assumed = counted(setting.n, "row"), "the rows are independent"
    if setting.clusters is not None:
        size += f" in {counted(setting.clusters, 'cluster')}"
        assumed = "the clusters are independent"
    elif setting.may_hide_clusters:
        assumed += " (if some are related, name a `cluster=`)"
    found = [("Data", f"{files} ({size})"), ("Columns", columns_used(setting.roles))]
    if setting.unused:
        found.append(("Not used", list_names(setting.unused)))
    if setting.positive is not None:
        found.append(("Positive", f"the class {setting.positive!r}"))
    found += threshold_facts(metrics, repr(setting.score_of))
    return [*found, ("Assumed", assumed)]


def scope(setting: Setting, metrics: Sequence[Metric]) -> tuple[str, str]:
    """The fact that says where a gate's bounds hold."""
    where = " in every group" if "group" in setting.roles else ""
    data = reach(setting.radius, setting.plan, metrics)
    return "Bounds", f"hold with {confidence(setting.plan)}{where}, {data}"


def assumptions(setting: Setting, metrics: Sequence[Metric], *, tuned: str) -> list[str]:
    """``tuned`` is what must not have been chosen on these rows."""
    units = "rows" if setting.clusters is None else "clusters"
    found = [
        f"The {units} were drawn independently, and played no part in training, tuning or "
        f"choosing {tuned}.",
        "The drift stays within the radius. That is your judgement: new data can show that a "
        "radius is too small, but never that it is large enough.",
    ]
    for metric in metrics:
        if "bounds" in metric.needs:
            low, high = metric.bounds
            found.append(f"No value, on any data, is below {low:.15g} or above {high:.15g}.")
    return found


def method(plan: Plan) -> str:
    radius = "The radius is a Hellinger distance between distributions, from 0 to 1."
    return f"{radius} {_METHODS[plan.method]}"

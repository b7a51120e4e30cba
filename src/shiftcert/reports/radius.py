"""What a radius allows, in everyday words. Examples are rounded inwards, to stay covered."""

from collections.abc import Sequence

from shiftcert.certificates.certificate import Certificate
from shiftcert.radii import class_share_range, new_data_share
from shiftcert.reports.wording import exact_percent, rounded
from shiftcert.sample.metrics import Form

_EXAMPLE_SHARE = 0.1
_GROUP = {"label": "class", "mix": "segment"}
RADIUS_MEANS = {
    "joint": "The last two columns are examples of what a radius covers: a share of rows of any "
    "new kind, or a change in the share of a class that has 10% of the rows.",
    "per-class": "A radius covers, for example, that share of each class being of any new kind.",
    "label": "A radius covers, for example, that change in a class that has 10% of the rows.",
    "mix": "A radius covers, for example, that change in a segment that has 10% of the rows.",
}


def examples(radius: float, scope: str) -> dict[str, str]:
    """Changes that the radius covers, each under its heading."""
    found = {}
    if scope not in _GROUP:
        found["New data"] = _new_data(radius)
    if scope != "per-class":
        found[f"A 10% {_GROUP.get(scope, 'class')}"] = _share_range(radius)
    return found


def kind_of(certificate: Certificate) -> str:
    """A rate's radius is per class, yet under a change of mix it covers no rows of a new kind."""
    return "mix" if certificate.shift == "mix" else certificate.radius_scope


def allowance(radius: float, certificates: Sequence[Certificate]) -> str:
    """One sentence for a reader who knows nothing of radii."""
    if radius == 0:
        return "Radius 0 allows no drift: it covers only the luck of which rows were drawn."
    start = f"Radius {radius:.15g} allows, for example,"
    per_class = any(each.radius_scope == "per-class" for each in certificates)
    if group := _GROUP.get(kind_of(certificates[0])):
        rows = "a class's rows" if per_class else "the rows"
        return f"{start} a {group} with 10% of {rows} to move within {_share_range(radius)}."
    where = ", in each class" if per_class else ""
    return f"{start} up to {_new_data(radius)} of rows of any new kind{where}."


def reach(radius: float, certificate: Certificate) -> str:
    """The data for which a bound holds."""
    metric, per_class = certificate.definition, certificate.radius_scope == "per-class"
    positives = ""
    if metric.prevalence:
        positives = " to ".join(map(exact_percent, dict.fromkeys(metric.prevalence))) + " positives"
    if group := _GROUP.get(kind_of(certificate)):
        start = "the stated ones" if certificate.stated_shares else "those of this sample's source"
        if positives and not per_class:
            start, positives = positives, ""
        moved = f"within radius {radius:.15g} of {start}" if radius else start
        shares = f"{group} shares{' in each class' * per_class}"
        data = f"if the {shares} are {moved}, and nothing else changes"
    elif radius == 0:
        data = "on the data that this sample came from"
    else:
        whose = "whose classes each lie" if per_class else "that lies"
        data = f"on any data {whose} within radius {radius:.15g} of this sample's source"
    if positives:
        return f"{data}, but with {positives}"
    if radius and per_class and metric.form is Form.COUNTS:
        return f"{data}, provided that the share of positives stays the same"
    return data


def method_lines(method: str, confidence: float, groups: int) -> list[str]:
    at_once = f" and all {groups:,} groups" if groups else ""
    bound = {
        "sharp": "The sharp method takes the exact worst case within it, and adds sampling error.",
        "gramian": "The Gramian bound of Weber et al. 2022 covers all data within it.",
    }[method]
    return [
        f"The radius is a Hellinger distance between distributions, from 0 to 1. {bound}",
        f"Each side of each metric holds with {exact_percent(confidence)} confidence, for all "
        f"radii{at_once} at once.",
    ]


def _new_data(radius: float) -> str:
    share = float(new_data_share(radius))
    return rounded(share, 4 if 0 < share < 5e-4 else 2, "lower", percent=True)


def _share_range(radius: float) -> str:
    # The twelfth digit is rounding error, which would turn 10% into 9.9%.
    least, most = (round(end, 12) for end in class_share_range(_EXAMPLE_SHARE, radius))
    ends = rounded(least, 1, "upper", percent=True), rounded(most, 1, "lower", percent=True)
    return f"{ends[0][:-1]}-{ends[1]}" if least < most else ends[1]

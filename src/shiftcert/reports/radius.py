"""What a radius allows, in everyday words. Examples are rounded inwards, to stay covered."""

from collections.abc import Sequence

from shiftcert.radii import class_share_range, new_data_share
from shiftcert.reports.wording import exact_percent, rounded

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


def allowance(radius: float, scopes: Sequence[str]) -> str:
    """One sentence for a reader who knows nothing of radii."""
    if radius == 0:
        return "Radius 0 allows no drift: it covers only the luck of which rows were drawn."
    start = f"Radius {radius:.15g} allows, for example,"
    if group := _GROUP.get(scopes[0]):
        return f"{start} a {group} with 10% of the rows to move within {_share_range(radius)}."
    where = ", in each class" if "per-class" in scopes else ""
    return f"{start} up to {_new_data(radius)} of rows of any new kind{where}."


def reach(radius: float, scope: str, stated: bool) -> str:
    """The data for which a bound holds."""
    if scope in _GROUP:
        start = "the stated ones" if stated else "those of this sample's source"
        moved = f"within radius {radius:.15g} of {start}" if radius else start
        return f"if the {_GROUP[scope]} shares are {moved}, and nothing else changes"
    if radius == 0:
        return "on the data that this sample came from"
    whose = "whose classes each lie" if scope == "per-class" else "that lies"
    return f"on any data {whose} within radius {radius:.15g} of this sample's source"


def method_lines(method: str, confidence: float, groups: int | None) -> list[str]:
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

"""The report of ``certify --threshold auto``."""

from typing import TYPE_CHECKING

from shiftcert.certificates.assessment import Setting
from shiftcert.certificates.threshold import Limit, ThresholdSearch
from shiftcert.reports import setting as say
from shiftcert.reports.document import Document, Grid, Verdict
from shiftcert.reports.radius import allowance
from shiftcert.reports.verdict import offer_of_normal
from shiftcert.reports.wording import MetricWords, joined, rounded

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def describe_thresholds(search: ThresholdSearch, setting: Setting, file: str) -> Document:
    metrics = list(dict.fromkeys(limit.metric for limit in search.limits))
    places = _places(search)

    def draw() -> "Figure":
        from shiftcert.reports.pictures import draw_thresholds

        return draw_thresholds(search)

    caption = ""
    if needy := [metric.noun for metric in metrics if metric.depends_on_prevalence]:
        caption = f"For the {joined(needy)}, the recall is taken to be just as required."
    grid = Grid(
        title=f"Requirements, at radius {setting.radius:.15g}",
        headers=["Requirement", "Met by thresholds"],
        rows=[_row(limit, places) for limit in search.limits],
        caption=caption,
        text_columns=[0, 1],
        failed_rows=[at for at, limit in enumerate(search.limits) if limit.threshold is None],
    )
    return Document(
        title=f"Thresholds for {joined([metric.noun for metric in metrics])} under drift",
        facts=[*say.facts(setting, file, metrics), say.scope(setting, metrics)],
        statement="",
        grids=[grid],
        assumptions=say.assumptions(setting, metrics, tuned="the model or the requirements"),
        notes=search.notes,
        draw=draw,
        picture_caption="A higher threshold gives fewer false alarms and a lower recall. The "
        "shaded thresholds, if there are any, meet all requirements.",
        verdict=_verdict(search, setting, places),
        plain=allowance(setting.radius, setting.plan, metrics),
        method=[
            say.method(setting.plan),
            "The confidence is for all thresholds of the range together, so you may pick any. It "
            "is for the required values, and not for the bound that the picture shows there.",
        ],
    )


def _verdict(search: ThresholdSearch, setting: Setting, places: int) -> Verdict:
    claim = f"{say.shown(setting.plan)} to meet the requirements"
    claim += f" at radius {setting.radius:.15g}."
    if search.range is None:
        details = offer_of_normal(setting) if search.fails_for_sampling_alone else []
        return Verdict("FAIL", f"no threshold is {claim}", False, details)
    low, high = _inwards(search.range, places)
    subject = f"the threshold {low}" if low == high else f"every threshold from {low} to {high}"
    return Verdict("PASS", f"{subject} is {claim}", True)


def _row(limit: Limit, places: int) -> list[str]:
    words = MetricWords(limit.metric)
    met = "none"
    if limit.threshold is not None:
        low, high = _inwards((limit.threshold, limit.threshold), places)
        met = f"up to {high}" if limit.is_upper else f"from {low}"
    return [f"{words.noun} {words.claim(limit.value)}", met]


def _places(search: ThresholdSearch) -> int:
    """Enough decimal places for the range to survive being rounded inwards."""
    places = 4
    if search.range is not None:
        while float((ends := _inwards(search.range, places))[0]) > float(ends[1]):
            places += 1
    return places


def _inwards(ends: tuple[float, float], places: int) -> tuple[str, str]:
    low, high = rounded(ends[0], places, "upper"), rounded(ends[1], places, "lower")
    return low.rstrip("0").removesuffix("."), high.rstrip("0").removesuffix(".")

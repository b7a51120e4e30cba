"""The report of ``monitor``."""

from collections.abc import Sequence
from statistics import median
from typing import TYPE_CHECKING

from shiftcert.drift.timeline import Timeline, Window
from shiftcert.reports.document import Document, Grid
from shiftcert.reports.monitoring_verdict import radius_text, refutations, verdict
from shiftcert.reports.radius import new_data_percent
from shiftcert.reports.wording import (
    MetricWords,
    columns_used,
    counted,
    exact_percent,
    joined,
    rounded,
    threshold_facts,
)

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from shiftcert.api.monitor import Monitoring

_MOST_IN_ANSWER = 6
_METHOD = (
    "A window with sampled rows has an interval that inverts the hypergeometric test, or for a "
    "soft loss the Kullback–Leibler bound. For any other, the source is reweighted to the window's "
    "scores, predictions and segments. The hidden radius is the Hellinger distance that remains."
)


def describe_monitoring(result: "Monitoring") -> Document:
    """The windows' figures, with the verdict of a gate or a pager, or else the latest window."""

    def draw() -> "Figure":
        from shiftcert.reports.drift_pictures import draw_monitoring

        return draw_monitoring(result)

    titles = list(dict.fromkeys(MetricWords(each.metric).noun for each in result.timelines))
    subject = joined(titles)
    long = [timeline for timeline in result.timelines if len(timeline.windows) > _MOST_IN_ANSWER]
    return Document(
        title=f"{subject[0].upper()}{subject[1:]} by {result.window_name}",
        facts=_facts(result),
        statement="" if result.requirements else " ".join([_latest(result), *_of_labels(result)]),
        verdict=verdict(result),
        grids=[_windows(timeline, _most_telling(timeline)) for timeline in result.timelines],
        appendix=[*(_windows(timeline, timeline.windows) for timeline in long), *_moves(result)],
        assumptions=_assumptions(result),
        notes=result.notes,
        draw=draw,
        picture_caption="Each window's interval holds on its own, and not together with the rest.",
        method=[_METHOD],
    )


def _has_radius(result: "Monitoring") -> bool:
    return any(window.radius is not None for window in result.windows)


def _facts(result: "Monitoring") -> list[tuple[str, str]]:
    windows, (source, target) = result.windows, result.sources
    extent = f"{counted(sum(w.n for w in windows), 'row')} in {counted(len(windows), 'window')}"
    extent += f", {sum(w.n_labelled for w in windows):,} labelled"
    facts = [
        ("Source", f"{source.name} ({counted(result.n_source, 'row')})"),
        ("Columns", columns_used(result.columns["source"])),
        ("Target", f"{target.name} ({extent})"),
        ("Columns", columns_used(result.columns["target"])),
        *threshold_facts(timeline.metric for timeline in result.timelines),
        ("Confidence", f"{exact_percent(result.confidence)}, for each end of each interval"),
    ]
    if _has_radius(result):
        facts.append(("Radius", _radius_in_words(result.radius)))
        units = "clusters" if "cluster" in result.columns["source"] else "rows"
        facts.append(("Assumed", f"the {units} are independent"))
    return facts


def _radius_in_words(radius: float | str | None) -> str:
    if not isinstance(radius, float):
        return "the most that labels have needed; a heuristic, which fails at each new record"
    if radius == 0:
        return "0: all drift shows in the model's outputs or the segments"
    share = new_data_percent(radius)
    return f"{radius:g}: beyond the drift that shows, up to {share} of rows of any new kind"


def _latest(result: "Monitoring") -> str:
    words, latest = MetricWords(result.metric), result.latest
    where = f"the latest window, {latest.window}," if result.ordered else f"window {latest.window},"
    if latest.n_labelled == latest.n and latest.measured is not None:
        return f"In {where} the {words.noun} is {words.value(latest.measured)} by its labels."
    if latest.n_sampled:
        basis = f"by {counted(latest.n_sampled_labelled, 'sampled label')}"
    elif latest.radius is None:
        basis = "since none of its rows was sampled"
    else:
        basis = f"if the hidden shift is within radius {radius_text(latest.radius)}"
    return (
        f"In {where} the {words.noun} is about {words.value(latest.estimate)}: at least "
        f"{words.value(latest.lower, 'lower')} and at most {words.value(latest.upper, 'upper')}, "
        f"{basis}."
    )


def _of_labels(result: "Monitoring") -> list[str]:
    """What the labels say of the radius."""
    tested = [w for w in result.windows if w.n_labelled and w.radius is not None]
    if result.refuted or not tested:
        return refutations(result)
    outside = sum(window.outside for window in tested)
    return [f"Labels needed a larger one in {outside:,} of {counted(len(tested), 'window')}."]


def _assumptions(result: "Monitoring") -> list[str]:
    assumptions = ["An interval bounds the value that all of its window's labels would show."]
    if any(window.n_sampled for window in result.windows):
        assumptions.append(
            "The sampled rows were drawn at random from their whole window, and their number was "
            "fixed before any label was seen. The rows may be related, and may drift in any way."
        )
    if _has_radius(result):
        assumptions.append(
            "A window without sampled rows is within the hidden radius of the source. Both files "
            "hold one model's outputs, on independent rows or clusters that did not train it."
        )
    if result.fail_on == "failing":
        assumptions.append(
            "The pager's chance of a false alarm covers later runs too, if they keep these "
            "windows and add complete ones after them."
        )
    return assumptions


def _windows(timeline: Timeline, windows: Sequence[Window]) -> Grid:
    words, total = MetricWords(timeline.metric), len(timeline.windows)
    # One decimal keeps the table within 80 columns, unless the intervals are too narrow for it.
    coarse = timeline.metric.percent and median(w.upper - w.lower for w in windows) > 0.02
    radii_differ = len({w.radius for w in windows} - {None}) > 1

    def value(number: float, side: str | None = None) -> str:
        return rounded(number, 1, side, percent=True) if coarse else words.value(number, side)

    def cells(w: Window) -> dict[str, str]:
        row = {
            "Window": str(w.window),
            "Rows": f"{w.n:,}",
            "Sampled": f"{w.n_sampled_labelled:,}" if w.n_sampled else "",
            "Estimate": value(w.estimate),
            "Interval": f"{value(w.lower, 'lower').removesuffix('%')}-{value(w.upper, 'upper')}",
            "Radius": radius_text(w.radius) if radii_differ and w.radius is not None else "",
            "Measured": "",
            "Uncapped": value(w.uncapped) if w.uncapped is not None and w.n_labelled else "",
            "Needed": "",
            "Result": str(w.status or ""),
        }
        if w.measured is not None and w.n_labelled > w.n_sampled_labelled:
            row["Measured"] = value(w.measured) if w.n_labelled == w.n else f"~{value(w.measured)}"
        if w.needed_radius is not None and w.radius is not None:
            needed = radius_text(w.needed_radius)
            row["Needed"] = f"*{needed}" if w.outside else needed
        if timeline.required is not None:  # The result needs their room.
            row["Radius"] = row["Needed"] = ""
        return row

    rows = [cells(window) for window in windows]
    headers = [header for header in rows[0] if any(row[header] for row in rows)]
    captions = []
    if "Needed" in headers:
        captions.append("Needed: the hidden radius that the labels show; * is more than assumed.")
    if any(row["Measured"].startswith("~") for row in rows):
        captions.append("~ is of the labelled rows only.")
    return Grid(
        words.title
        if len(windows) == total
        else f"{words.title} in {len(windows)} of {total:,} windows",
        headers,
        [[row[header] for header in headers] for row in rows],
        " ".join(captions),
        text_columns=[at for at, header in enumerate(headers) if header in ("Window", "Result")],
        failed_rows=[at for at, w in enumerate(windows) if w.status and not w.status.passes],
    )


def _most_telling(timeline: Timeline) -> list[Window]:
    """The windows that fare worst, and then the latest."""
    windows = timeline.windows

    def importance(at: int) -> tuple[bool, int, int]:
        window = windows[at]
        if window.status is None:
            trouble = int(window.outside and timeline.required is None)
        else:
            trouble = 0 if window.status.passes else window.status.severity
        return window in (timeline.worst, timeline.alarm, windows[-1]), trouble, at

    chosen = sorted(range(len(windows)), key=importance)[-_MOST_IN_ANSWER:]
    return [windows[at] for at in sorted(chosen)]


def _moves(result: "Monitoring") -> list[Grid]:
    rows = [
        [
            move.column,
            move.value,
            *(rounded(s, 1, percent=True) for s in (move.source, move.latest)),
        ]
        for move in result.moved
    ]
    if not rows:
        return []
    headers = ["Column", "Value", "Source", f"Window {result.latest.window}"]
    return [Grid("Shares that moved most", headers, rows, text_columns=[0, 1])]

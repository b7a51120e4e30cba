"""The report of ``monitor``."""

from collections.abc import Sequence
from statistics import median
from typing import TYPE_CHECKING

from shiftcert.drift.monitoring import HISTORY, Standing, Timeline, Window
from shiftcert.reports.document import Document, Grid, Verdict
from shiftcert.reports.radius import examples
from shiftcert.reports.wording import (
    RELATION,
    MetricWords,
    columns_used,
    counted,
    exact_percent,
    rounded,
    threshold_facts,
)

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_MOST_LISTED = 60
_ALARMS = {Standing.CANNOT_TELL: "unsure", Standing.FAILING: "failing"}


def describe_timeline(found: Timeline, source_file: str, target_file: str) -> Document:
    """The latest window, what the labels say of the assumption, and every window's figures."""
    words, windows, latest = MetricWords(found.definition), found.windows, found.latest
    confidence = exact_percent(found.confidence)

    def draw() -> "Figure":
        from shiftcert.reports.drift_pictures import draw_timeline

        return draw_timeline(found, words)

    rows, labels = sum(w.n for w in windows), sum(w.n_labelled for w in windows)
    extent = f"{counted(rows, 'row')} in {counted(len(windows), 'window')}, {labels:,} labelled"
    statement = (
        f"In the latest window, {latest.window}, the {words.noun} is about "
        f"{words.value(latest.estimate)}: at least {words.value(latest.lower, 'lower')} and at "
        f"most {words.value(latest.upper, 'upper')}, if the hidden shift is within radius "
        f"{_radius(latest.radius)}."
    )
    return Document(
        title=f"{words.title} by {found.cut}",
        facts=[
            ("Source", f"{source_file} ({counted(found.n_source, 'row')})"),
            ("Columns", columns_used(found.columns["source"])),
            ("Target", f"{target_file} ({extent})"),
            ("Columns", columns_used(found.columns["target"])),
            *threshold_facts([found.definition]),
        ],
        statement=" ".join(filter(None, [statement, _evidence(found)])),
        verdict=None if found.required is None else _verdict(found, found.required, words),
        plain=_assumed(found),
        grids=[_windows(found, words), *_moves(found)],
        assumptions=[
            f"Each end of an interval holds with {confidence} confidence, for each window on its "
            "own and not for all at once. It bounds the value that the window's labels will show.",
            *([_assumed(found)] if found.required is None else []),
            "Both files hold one model's outputs, on independent rows or clusters that played no "
            "part in training it.",
        ],
        notes=found.notes,
        draw=draw,
        picture_caption=f"Each window's interval, at {confidence} confidence for each end and for "
        "each window on its own. A window's labels play no part in its interval.",
        method=[
            "The source is reweighted to each window's scores, predictions and segments. The "
            "hidden radius is the Hellinger distance that then remains between the two."
        ],
    )


def _radius(radius: float) -> str:
    """As the user wrote it; one that labels needed is rounded up, so that it can be passed on."""
    return f"{radius:g}" if radius == round(radius, 6) else rounded(radius, 3, "upper")


def _assumed(found: Timeline) -> str:
    radius = found.latest.radius
    allows = "assumes that all drift shows in the model's outputs or the segments"
    if radius:
        share = examples(radius, "joint")["New data"]
        allows = f"allows, beyond the drift that shows, up to {share} of rows of any new kind"
    if found.radius != HISTORY:
        return f"Hidden radius {radius:g} {allows}."
    return (
        f"Hidden radius {_radius(radius)} {allows}. It is the largest that an earlier window's "
        "labels needed: a heuristic, which fails at each new record."
    )


def _evidence(found: Timeline) -> str:
    """What the labels say of the radius."""
    labelled = [window for window in found.windows if window.measured is not None]
    if not labelled:
        return "No window has labels yet, so nothing has tested that."
    inside = sum(not window.outside for window in labelled)
    held = f"{inside:,} of {counted(len(labelled), 'labelled window')} lay inside their intervals"
    if inside == len(labelled) or found.radius == HISTORY:
        return f"So far, {held}."
    if not found.refuted:
        return f"So far, {held}; chance can explain the rest."
    worst = max(labelled, key=lambda window: window.needed_radius or 0)
    return (
        f"The labels have refuted radius {found.radius:g}: {held}, and window {worst.window} "
        f"needed {_radius(worst.needed_radius or 0)}. Do not rely on these intervals; "
        "use a larger `radius=`, or `radius=history`."
    )


def _verdict(found: Timeline, required: float, words: MetricWords) -> Verdict:
    latest, status = found.latest, found.latest.status
    side = "lower" if found.definition.higher_is_better else "upper"
    claim = f"{RELATION[side]} {words.given(required)}"
    at = f"at hidden radius {_radius(found.gate_radius)}"
    details = [_evidence(found)] if found.refuted and found.radius != HISTORY else []
    if latest.measured is not None and latest.n_labelled == latest.n:
        reason = f"is {words.value(latest.measured)} by its labels, and must be {claim}"
    elif found.settled:
        reason = f"is {'' if found.passed else 'not '}{claim}, whatever its other labels will be"
    else:
        reason = {
            Standing.CERTIFIED: f"is {claim}, {at}",
            Standing.CANNOT_TELL: f"may or may not be {claim}, {at}",
            Standing.FAILING: f"is not {claim}, {at}",
        }[status or Standing.CANNOT_TELL]
        details.append(_tipping(found))
    moves = (
        f"{move.column} {move.value} ({_share(move.latest)} of rows, was {_share(move.source)})"
        for move in found.moved
    )
    details += [f"Moved most: {'; '.join(moves)}."] * bool(found.moved)
    reason = f"in window {latest.window}, the {words.noun} {reason}."
    passed = None if status is Standing.CANNOT_TELL else found.passed
    return Verdict(str(status).upper(), reason, passed, details)


def _tipping(found: Timeline) -> str:
    if found.tipping_radius is None:
        return "The answer is open even without hidden shift; labels or more rows would settle it."
    radius = rounded(found.tipping_radius, 3, "lower")
    share = examples(float(radius), "joint")["New data"]
    verb = "is" if found.status_at_zero is found.latest.status else "would be"
    return (
        f"It {verb} {found.status_at_zero} up to a hidden radius of {radius}, as if {share} of "
        "rows were of a new kind; more leaves the answer open."
    )


def _share(share: float) -> str:
    return rounded(share, 1, percent=True)


def _windows(found: Timeline, words: MetricWords) -> Grid:
    windows: Sequence[Window] = found.windows
    # One decimal keeps the table within 80 columns, unless the intervals are too narrow for it.
    coarse = words.is_rate and median(w.upper - w.lower for w in windows) > 0.02

    def value(number: float | None, side: str | None = None) -> str:
        if number is None:
            return ""
        return rounded(number, 1, side, percent=True) if coarse else words.value(number, side)

    def cells(w: Window) -> dict[str, str]:
        needed = "" if w.needed_radius is None else _radius(w.needed_radius)
        return {
            "Window": str(w.window),
            "Rows": f"{w.n:,}",
            "Estimate": value(w.estimate),
            "Interval": f"{value(w.lower, 'lower').removesuffix('%')}-{value(w.upper, 'upper')}",
            "Radius": _radius(w.radius) if found.radius == HISTORY else "",
            "Measured": "~" * (0 < w.n_labelled < w.n) + value(w.measured),
            "Needed": "*" * w.outside + needed,
            "Alarm": _ALARMS.get(w.status, "") if w.status else "",
        }

    captions = []
    if len(windows) > _MOST_LISTED:
        captions.append(f"The latest {_MOST_LISTED} of {len(windows):,}; the JSON has them all.")
        windows = windows[-_MOST_LISTED:]
    if any(w.n_labelled for w in windows):
        captions.append("Needed: the hidden radius that the labels show; * is more than assumed.")
    if any(0 < w.n_labelled < w.n for w in windows):
        captions.append("~ is of the labelled rows only, and is held against their own interval.")
    rows = [cells(window) for window in windows]
    headers = [header for header in rows[0] if any(row[header] for row in rows)]
    table = [[row[header] for header in headers] for row in rows]
    return Grid("Windows", headers, table, " ".join(captions), text_columns=[0])


def _moves(found: Timeline) -> list[Grid]:
    rows = [[m.column, m.value, _share(m.source), _share(m.latest)] for m in found.moved]
    headers = ["Column", "Value", "Source", "Latest window"]
    shown = rows and found.required is None  # a verdict lists them
    return [Grid("Shares that moved most", headers, rows, text_columns=[0, 1])] if shown else []

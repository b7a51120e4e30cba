"""The verdict of ``monitor``'s gate, or of its pager."""

from collections import Counter
from decimal import Decimal
from typing import TYPE_CHECKING

from shiftcert.drift.timeline import HISTORY, Status, Timeline, Window
from shiftcert.reports.document import Verdict
from shiftcert.reports.wording import MetricWords, counted, exact_percent, rounded

if TYPE_CHECKING:
    from shiftcert.api.monitor import Monitoring


def verdict(result: "Monitoring") -> Verdict | None:
    """None without a requirement."""
    if result.status is None:
        return None
    if result.fail_on == "failing":
        return _of_pager(result)

    requirements = result.requirements
    details = refutations(result)
    if result.passed:
        claims = " and ".join(f"the {_noun(each)} is {_claim(each)}" for each in requirements)
        if result.radius == HISTORY and result.status is Status.PASSED:
            details.append("The radius from history is a heuristic, so this is no guarantee.")
        details += filter(None, map(_tipping, requirements))
        return Verdict(result.status.upper(), f"{claims} in {_judged(result)}.", True, details)

    failed = [each for each in requirements if each.status and not each.status.passes]
    failed.sort(key=lambda each: each.status is not result.status)
    for at, timeline in enumerate(failed):
        if at:
            details.append(f"Also, {_worst_window(timeline)}")
        details += filter(None, [_tally(timeline), _tipping(timeline), _remedy(timeline)])
    passed = None if result.status is Status.CANNOT_TELL else False
    return Verdict(result.status.upper(), _worst_window(failed[0]), passed, details)


def refutations(result: "Monitoring") -> list[str]:
    """Where labels contradict the stated radius, and what follows."""
    sentences = []
    for timeline in result.timelines:
        if timeline.refuted:
            neediest = max(timeline.windows, key=lambda window: window.needed_radius or 0)
            sentences.append(
                f"The labels have refuted the radius: for the {_noun(timeline)}, window "
                f"{neediest.window} needed {radius_text(neediest.needed_radius or 0)}."
            )
    if sentences and result.requirements:
        sentences.append("The gate uses the most that they needed instead, which is no guarantee.")
    elif sentences:
        sentences.append("Do not rely on these intervals; use a larger `radius=`, or `sampled=`.")
    return sentences


def radius_text(radius: float) -> str:
    """As the user wrote it; one that labels needed is rounded up, so that it can be passed on."""
    return f"{radius:g}" if radius == round(radius, 6) else rounded(radius, 3, "upper")


def _of_pager(result: "Monitoring") -> Verdict:
    chance = exact_percent(float(1 - Decimal(repr(result.confidence))))
    promise = f"The chance of a false alarm is at most {chance}, over all windows"
    if len(result.requirements) > 1:
        promise += " and requirements"
    promise += " together"
    if isinstance(result.radius, float):
        promise += f", if the hidden shift is within radius {result.radius:g}"
    details = [f"{promise}.", *refutations(result)]

    alarms = [
        f"by window {each.alarm.window}, there is evidence that the {_noun(each)} has been "
        f"{_breach(each)}"
        for each in result.requirements
        if each.alarm is not None
    ]
    if alarms:
        return Verdict("ALARM", f"{'; '.join(alarms)}.", False, details)
    judged = [window for window in result.windows if window.status]
    blind = sum(not (w.n_labelled or isinstance(result.radius, float)) for w in judged)
    if blind:
        details.append(f"With no labels, {counted(blind, 'window')} could not have rung it.")
    if result.status is Status.FAILING:
        details.append("Among so many windows, chance can explain those that look failing.")
    reason = f"no clear evidence of failure was found, after judging {_judged(result)}."
    return Verdict("NO ALARM", reason, None, details)


def _noun(timeline: Timeline) -> str:
    return MetricWords(timeline.metric).noun


def _claim(timeline: Timeline) -> str:
    return MetricWords(timeline.metric).claim(timeline.required or 0.0)


def _breach(timeline: Timeline) -> str:
    side = "below" if timeline.metric.higher_is_better else "above"
    return f"{side} {MetricWords(timeline.metric).given(timeline.required or 0.0)}"


def _judged(result: "Monitoring") -> str:
    judged = [window for window in result.windows if window.status]
    if len(judged) == 1:
        return f"window {judged[0].window}"
    if len(judged) == len(result.windows):
        return f"all {len(judged):,} windows"
    return f"the last {len(judged):,} windows, from {judged[0].window} to {judged[-1].window}"


def _worst_window(timeline: Timeline) -> str:
    """Why the worst window of a requirement does not pass."""
    window, words, claim = timeline.worst, MetricWords(timeline.metric), _claim(timeline)
    assert window is not None
    if window.status is Status.CANNOT_TELL and (window.uncapped or 0) > (timeline.required or 0):
        return (
            f"in window {window.window}, the {words.noun} must be {claim}, but without the cap "
            f"the labels of this window or of the source show {words.value(window.uncapped or 0)}."
        )
    if timeline.settled and window.measured is not None and window.n_labelled == window.n:
        finding = f"is {words.value(window.measured)} by its labels, and must be {claim}"
    elif timeline.settled:
        finding = f"is {_breach(timeline)}, whatever its other labels will be"
    elif window.status is Status.CANNOT_TELL:
        finding = f"may or may not be {claim}{_basis(timeline, window)}"
    else:
        finding = f"is {_breach(timeline)}{_basis(timeline, window)}"
    sentence = f"in window {window.window}, the {words.noun} {finding}."
    if not timeline.settled and window.n_labelled > window.n_sampled_labelled:
        sentence += f" Its labels so far show {words.value(window.measured or 0)}."
    return sentence


def _basis(timeline: Timeline, window: Window) -> str:
    if timeline.worst_radius is not None:
        return f", at hidden radius {radius_text(timeline.worst_radius)}"
    if not window.n_sampled:
        return ", since none of its rows was sampled"
    basis = f", by {counted(window.n_sampled_labelled, 'sampled label')}"
    missing = window.n_sampled - window.n_sampled_labelled
    return f"{basis} ({missing:,} more still to come)" if missing else basis


def _tally(timeline: Timeline) -> str:
    counts = Counter(window.status for window in timeline.windows if window.status)
    if counts.total() == 1:
        return ""
    results = ", ".join(f"{counts[status]:,} {status}" for status in Status if counts[status])
    return f"Results of the {counts.total():,} windows: {results}."


def _tipping(timeline: Timeline) -> str:
    if timeline.tipping_radius is None or timeline.settled:
        return ""
    radius = rounded(timeline.tipping_radius, 3, "lower")
    return f"For the {_noun(timeline)}, a hidden radius above {radius} leaves the answer open."


def _remedy(timeline: Timeline) -> str:
    unsure = [window for window in timeline.windows if window.labels_needed]
    if not unsure:
        return ""
    window = timeline.worst if timeline.worst in unsure else unsure[-1]
    assert window is not None
    return (
        f"About {window.labels_needed:,} labels, drawn at random, would settle one like "
        f"window {window.window}."
    )

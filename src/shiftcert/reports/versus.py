"""The report of ``versus``."""

from collections.abc import Sequence
from dataclasses import replace

from shiftcert.certificates.assessment import Assessment
from shiftcert.reports.document import Document, Verdict
from shiftcert.reports.setting import shown
from shiftcert.reports.sign_off import describe_sign_off
from shiftcert.reports.verdict import offer_of_normal
from shiftcert.reports.wording import MetricWords, rounded


def describe_versus(
    found: Assessment, files: Sequence[str], estimates: tuple[float, float], allowed: float
) -> Document:
    """That of ``certify``, for the difference. Without a gate, the verdict is how far it holds."""
    document = describe_sign_off(found, " and ".join(dict.fromkeys(files)), difference=True)
    own = MetricWords(found.metric)
    before, after = map(own.value, estimates)
    each_model = ("Each model", f"{own.noun}: baseline {before}, candidate {after}")
    return replace(
        document,
        title=f"Candidate against baseline: {found.metric.noun}",
        facts=[*document.facts, each_model],
        verdict=document.verdict or _lead(found, own, allowed),
        plain=document.plain if found.requirements else "",
    )


def _lead(found: Assessment, words: MetricWords, allowed: float) -> Verdict:
    claim = "no worse than the baseline"
    if allowed:
        claim = f"at most {words.given(abs(allowed))} worse than the baseline"
    if found.groups:
        claim += " in every group"
    verb = shown(found.setting.plan)
    if found.max_radius is not None:
        radius = rounded(found.max_radius, 4, "lower")
        reason = f"the candidate is {verb} to be {claim}, up to radius {radius}"
        reason += ", if the rows are independent." if found.setting.may_hide_clusters else "."
        return Verdict("WITHIN THE MARGIN" if allowed else "BETTER", reason, True)

    groups = found.main.groups.values()
    sign = -1 if found.metric.higher_is_better else 1
    details = []
    if any(each.breaks_uncapped(allowed) for each in groups):
        details = ["Without the cap, these rows show that it is worse."]
    elif all(sign * each.estimate < sign * allowed for each in groups):
        details = offer_of_normal(found.setting)
    reason = f"the candidate is not {verb} to be {claim}, even without drift."
    return Verdict("NOT SHOWN", reason, False, details)

"""The gate's answer: which requirements are met, and what would help those that are not."""

from collections.abc import Mapping

from shiftcert.certificates.assessment import Assessment, Setting
from shiftcert.certificates.gate import Check
from shiftcert.certificates.sample import FEWEST_FOR_NORMAL
from shiftcert.evaluation.classes import list_names
from shiftcert.reports.document import Grid, Verdict
from shiftcert.reports.setting import shown
from shiftcert.reports.wording import MetricWords, rounded


def verdict(found: Assessment, words: Mapping[str, MetricWords]) -> Verdict:
    checks, setting = found.requirements, found.setting
    failed = [check for check in checks if not check.passed]
    verb = f"not {shown(setting.plan)}" if failed else shown(setting.plan)
    at = f"at radius {setting.radius:.15g}"
    if len(checks) == 1:
        own = words[checks[0].metric.name]
        reason = f"the {own.noun} is {verb} to be {own.claim(checks[0].value)} {at}."
    elif failed:
        are = "is" if len(failed) == 1 else "are"
        reason = f"{len(failed)} of {len(checks)} requirements {are} {verb} {at}."
    else:
        reason = f"every requirement is {verb} {at}."

    details = []
    for check in failed:
        own = words[check.metric.name]
        where = f", in {list_names(check.failed, 3)}" if found.groups else ""
        details.append(f"{own.title} {own.claim(check.value)}{where}: {_prospect(check, own)}")
    if failed and all(check.fails_for_sampling_alone for check in failed):
        details += offer_of_normal(setting)
    if found.naive_answer is not None:
        details.append(
            f"Warning: Always predicting {found.naive_answer}, would meet these requirements too. "
            "Add one that a useful model alone can meet."
        )
    return Verdict("FAIL" if failed else "PASS", reason, not failed, details)


def offer_of_normal(setting: Setting) -> list[str]:
    """For a clustered result that only its sampling error holds back."""
    if setting.plan.approximate or (setting.clusters or 0) < FEWEST_FOR_NORMAL:
        return []
    return ["If an approximation will do, `method=normal` gives narrower bounds on clusters."]


def requirements_grid(found: Assessment, words: Mapping[str, MetricWords]) -> Grid:
    rows = []
    for check in found.requirements:
        own, pooled = words[check.metric.name], check.certificates.pooled
        rows.append(
            [
                f"{own.noun} {own.claim(check.value)}",
                "pass" if check.passed else "FAIL",
                own.value(pooled.estimate),
                own.value(check.bound, pooled.worse_side),
                "none" if check.max_radius is None else rounded(check.max_radius, 4, "lower"),
            ]
        )
    bound = "Bound" if found.setting.plan.approximate else "Certified"
    caption = ""
    if found.groups:
        caption = f"'Measured' is for all rows, and {bound!r} for the worst group."
    return Grid(
        title=f"Requirements, at radius {found.setting.radius:.15g}",
        headers=["Requirement", "Result", "Measured", bound, "Up to radius"],
        rows=rows,
        caption=caption,
        text_columns=[0, 1],
        key_column=3,
        failed_rows=[index for index, check in enumerate(found.requirements) if not check.passed],
    )


def _prospect(check: Check, words: MetricWords) -> str:
    """Whether more data would mend a failure."""
    if check.broken_uncapped is not None:
        return f"without the cap, these rows show {words.value(check.broken_uncapped)}."
    if not check.fails_for_sampling_alone:
        limit = words.value(check.certificates.limit(check.radius))
        return f"more rows will not help. Without any sampling error, the worst case is {limit}."
    pooled = check.certificates.pooled
    units, count = ("clusters", pooled.clusters) if pooled.clusters else ("rows", pooled.n)
    if (needed := check.needed(count)) is None:
        return f"no practical number of {units} will pass with `method={pooled.method}`."
    return f"about {needed:,} {units} like these {count:,} would pass."

"""The gate's answer: which requirements are met, and what would help those that are not."""

from collections.abc import Mapping

from shiftcert.certificates.assessment import Assessment, Setting
from shiftcert.certificates.gate import Check
from shiftcert.certificates.sample import FEWEST_FOR_NORMAL
from shiftcert.evaluation.classes import list_names
from shiftcert.reports.document import Grid, Verdict
from shiftcert.reports.setting import shown
from shiftcert.reports.wording import MetricWords, rounded


def verdict(found: Assessment, words: Mapping[str, MetricWords]) -> Verdict | None:
    checks, setting = found.requirements, found.setting
    if not checks:
        return None
    failed = [check for check in checks if not check.passed]
    verb, at = shown(setting.plan), f"at radius {setting.radius:.15g}"
    details = []
    if len(checks) == 1:
        own = words[checks[0].metric.name]
        verb = f"not {verb}" if failed else verb
        reason = f"the {own.noun} is {verb} to be {own.claim(checks[0].value)} {at}"
        reason += f"{_groups(checks[0])}."
        details = [_prospect(check, own, setting) for check in failed]
    elif failed:
        are = "is" if len(failed) == 1 else "are"
        reason = f"{len(failed)} of {len(checks)} requirements {are} not {verb} {at}."
        for check in failed:
            own = words[check.metric.name]
            subject = f"{own.title} {own.claim(check.value)}{_groups(check)}"
            details.append(f"{subject}: {_lower_first(_prospect(check, own, setting))}")
    else:
        reason = f"every requirement is {verb} {at}{_groups(checks[0])}."
    if failed and all(check.fails_for_sampling_alone for check in failed):
        details += offer_of_normal(setting)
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
        leads=True,
        failed_rows=[index for index, check in enumerate(found.requirements) if not check.passed],
    )


def _groups(check: Check) -> str:
    if check.certificates.by is None:
        return ""
    if check.passed:
        return " in every group"
    total = len(check.certificates.groups)
    return f" in {len(check.failed):,} of {total:,} groups ({list_names(check.failed, 3)})"


def _prospect(check: Check, words: MetricWords, setting: Setting) -> str:
    if check.broken_uncapped is not None:
        return f"Without the cap, these rows show {words.value(check.broken_uncapped)}."
    if not check.fails_for_sampling_alone:
        return (
            "More rows will not help. Without any sampling error, the worst case is "
            f"{words.value(check.limit)}."
        )
    if check.rows_needed is None:
        return (
            f"No practical number of rows will pass with `method={setting.plan.method}`, although "
            f"the worst case without any sampling error is {words.value(check.limit)}."
        )
    if check.clusters_needed is None:
        return f"About {check.rows_needed:,} rows like these {setting.n:,} would pass."
    return f"About {check.clusters_needed:,} clusters like these {setting.clusters:,} would pass."


def _lower_first(sentence: str) -> str:
    return sentence[0].lower() + sentence[1:]

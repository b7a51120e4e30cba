"""The gate's answer: which requirements are met, and what would help those that are not."""

from collections.abc import Mapping

from shiftcert.certificates.assessment import Assessment
from shiftcert.certificates.gate import Check
from shiftcert.reports.document import Grid, Verdict
from shiftcert.reports.wording import RELATION, MetricWords, rounded


def verdict(found: Assessment, words: Mapping[str, MetricWords]) -> Verdict | None:
    checks = found.requirements
    if not checks:
        return None
    failed = [check for check in checks if not check.passed]
    at = f"at radius {found.radius:.15g}"
    at += "" if found.radius_was_given else " (the default; set it with `radius=`)"
    if len(checks) == 1:
        own = words[checks[0].metric]
        reason = (
            f"the {own.noun} is {'not ' * bool(failed)}certified to be {_claim(checks[0], own)}"
        )
        reason += f" {at}{_groups(checks[0])}. {reach(found.max_radius, 'It is')}"
        details = [_prospect(check, own) for check in failed]
    elif failed:
        verb = "is" if len(failed) == 1 else "are"
        reason = f"{len(failed)} of {len(checks)} requirements {verb} not certified {at}."
        details = [
            f"Not certified: {_requirement(check, words[check.metric])}{_groups(check)}. "
            + _prospect(check, words[check.metric])
            for check in failed
        ]
    else:
        reason = f"all {len(checks)} requirements are certified {at}{_groups(checks[0])}. "
        reason += reach(found.max_radius, "They are")
        details = []
    if found.naive_passes:
        details.append(f"Warning: {found.naive_warning}")
    return Verdict("FAIL" if failed else "PASS", reason, not failed, details)


def reach(max_radius: float | None, subject: str) -> str:
    if max_radius is None:
        return f"{subject} not certified even without drift."
    return f"{subject} certified up to radius {rounded(max_radius, 4, 'lower')}."


def requirements_grid(found: Assessment, words: Mapping[str, MetricWords]) -> Grid:
    rows = []
    for check in found.requirements:
        own, pooled = words[check.metric], check.certificates.pooled
        furthest = "none" if check.max_radius is None else rounded(check.max_radius, 4, "lower")
        certified = own.value(check.bound, pooled.worse_side)
        result = "pass" if check.passed else "FAIL"
        rows.append(
            [_requirement(check, own), result, own.value(pooled.estimate), certified, furthest]
        )
    grouped = found.main.by is not None
    return Grid(
        title=f"Requirements, at radius {found.radius:.15g}",
        headers=["Requirement", "Result", "Measured", "Certified", "Up to radius"],
        rows=rows,
        caption="'Measured' is for all rows, and 'Certified' for the worst group." * grouped,
        text_columns=[0, 1],
        key_column=3,
        leads=True,
    )


def _claim(check: Check, words: MetricWords) -> str:
    return f"{RELATION[check.certificates.pooled.worse_side]} {words.given(check.value)}"


def _requirement(check: Check, words: MetricWords) -> str:
    return f"{words.noun} {_claim(check, words)}"


def _groups(check: Check) -> str:
    if check.certificates.by is None:
        return ""
    total = len(check.certificates.groups)
    return f" in {len(check.failed):,} of {total:,} groups" if check.failed else " in every group"


def _prospect(check: Check, words: MetricWords) -> str:
    certificates = check.certificates
    pooled = certificates.pooled
    if check.rows_needed is not None:
        needed, have, unit = check.rows_needed, pooled.n, "rows"
        if check.clusters_needed and pooled.clusters:
            needed, have, unit = check.clusters_needed, pooled.clusters, "clusters"
        return f"More rows could help: about {needed:,} {unit} like these {have:,} would pass."
    choose = min if pooled.higher_is_better else max
    limit = choose(certificates.groups[name].limit(check.radius) for name in check.failed)
    if limit > check.value if pooled.higher_is_better else limit < check.value:
        return (
            f"No practical number of rows will pass with `method={pooled.method}`, although the "
            f"worst case without any sampling error is {words.value(limit)}."
        )
    return (
        "No number of rows like these will pass: without any sampling error, the worst case is "
        f"{words.value(limit)}."
    )

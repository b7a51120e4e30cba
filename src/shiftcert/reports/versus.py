"""The report of ``versus``."""

from collections.abc import Sequence
from dataclasses import replace

from shiftcert.certificates.assessment import Assessment
from shiftcert.reports.document import Document, Verdict
from shiftcert.reports.radius import allowance
from shiftcert.reports.sign_off import describe_sign_off
from shiftcert.reports.wording import MetricWords, rounded


def describe_versus(
    found: Assessment, files: Sequence[str], estimates: tuple[float, float], allowed: float
) -> Document:
    """That of ``certify``, for the difference. Without a gate, the verdict is how far it holds."""
    document = describe_sign_off(found, " and ".join(dict.fromkeys(files)), difference=True)
    pooled = found.certificate
    own = MetricWords(replace(pooled.definition, bounds=(0, pooled.bounds[1])))
    before, after = map(own.value, estimates)
    facts = [*document.facts, ("Each model", f"{own.noun}: baseline {before}, candidate {after}")]
    document = replace(
        document, title=f"Candidate against baseline: {own.metric.noun}", facts=facts
    )
    if found.requirements:
        return document

    claim = "no worse than the baseline"
    if allowed:
        claim = f"at most {own.given(abs(allowed))} worse than the baseline"
    claim += "" if found.main.by is None else " in every group"
    if found.max_radius is None:
        reason = f"the candidate is not certified to be {claim}, even without drift."
        return replace(document, verdict=Verdict("NOT SHOWN", reason, None))
    radius = rounded(found.max_radius, 4, "lower")
    reason = f"the candidate is certified to be {claim}, up to radius {radius}."
    word = "WITHIN THE MARGIN" if allowed else "BETTER"
    plain = allowance(float(radius), [pooled])
    return replace(document, verdict=Verdict(word, reason, True), plain=plain)

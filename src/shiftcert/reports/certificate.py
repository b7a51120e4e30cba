"""The report of ``certify``."""

from typing import TYPE_CHECKING

from shiftcert.certificates.assessment import Assessment
from shiftcert.certificates.certificate import Certificate
from shiftcert.radii import class_share_range, new_data_share
from shiftcert.reports.document import Document, Grid, Verdict
from shiftcert.reports.wording import RELATION, MetricWords, exact_percent, rounded

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_EXAMPLE_SHARE = 0.1
_REACH = {
    "joint": "on any data within Hellinger distance {radius} of the data that {sample} came from",
    "per-class": "on any data whose classes each lie within Hellinger distance {radius} of those "
    "that {sample} came from",
    "label": "on any data in which only the class shares differ from those of {sample}, by a "
    "Hellinger distance of up to {radius}",
}
_RADIUS_MEANS = {
    "joint": "A radius covers any change of that size in inputs and labels. For example, the "
    "share under 'New data' may be of any kind at all, or a class that has 10% of the rows may "
    "shrink or grow as shown.",
    "per-class": "A radius covers any change of that size within each class, and any class shares. "
    "For example, the share of each class under 'New data' may be of any kind at all.",
    "label": "A radius covers any change of that size in the class shares. For example, a class "
    "that has 10% of the rows may shrink or grow as shown.",
}


def describe_assessment(assessment: Assessment, file: str) -> Document:
    """The sentence to quote, the tables, and the gate's answer."""
    pooled = assessment.pooled
    words = MetricWords(pooled.metric, pooled.bounds)
    grids = [_by_radius(assessment, words)]
    if assessment.by is not None:
        grids.insert(0, _by_group(assessment, words))

    def draw() -> "Figure":
        from shiftcert.reports.pictures import draw_assessment

        return draw_assessment(assessment, words)

    return Document(
        title=f"{words.title} under {'label shift' if pooled.shift == 'label' else 'drift'}",
        facts=[
            ("File", f"{file} ({pooled.n:,} {'row' if pooled.n == 1 else 'rows'})"),
            ("Measured", f"{words.noun} {words.value(pooled.estimate)}"),
            ("Method", f"{pooled.method}, {exact_percent(pooled.confidence)} confidence"),
        ],
        statement=_statement(assessment, words),
        grids=grids,
        assumptions=_assumptions(assessment),
        notes=assessment.notes,
        draw=draw,
        picture_caption=f"How the certified {words.noun} widens as the data may drift further.",
        verdict=_verdict(assessment, words),
    )


def _statement(assessment: Assessment, words: MetricWords) -> str:
    pooled, radius = assessment.pooled, assessment.radius
    side = pooled.worse_side
    worst = assessment.certificates[assessment.worst_group(radius)]
    subject, sample = f"the {words.noun}", "this sample"
    if assessment.by is not None:
        subject, sample = f"{subject} in every group of {assessment.by!r}", "the group's sample"
    reach = _REACH[pooled.radius_scope].format(radius=f"{radius:.15g}", sample=sample)
    return (
        f"With {exact_percent(pooled.confidence)} confidence, {subject} is {RELATION[side]} "
        f"{words.value(assessment.bound(worst, radius), side)} {reach}, if the rows are "
        "independent and the model was not trained or tuned on them."
    )


def _by_radius(assessment: Assessment, words: MetricWords) -> Grid:
    pooled, certificates = assessment.pooled, assessment.certificates
    rows = []
    for radius in sorted(set(assessment.radii)):
        lower = min(certificate.lower(radius) for certificate in certificates.values())
        upper = max(certificate.upper(radius) for certificate in certificates.values())
        rows.append(
            [
                f"{radius:.15g}",
                words.value(lower, "lower"),
                words.value(upper, "upper"),
                *_costs(certificates[assessment.worst_group(radius)], radius, words),
                *_everyday(radius, pooled.radius_scope).values(),
            ]
        )
    whose = "the" if assessment.by is None else "the worst group's"
    return Grid(
        title=f"{words.title} by radius" + ("" if assessment.by is None else ", in every group"),
        headers=[
            *("Radius", "At least", "At most", "From drift", "From sample"),
            *_everyday(0, pooled.radius_scope),
        ],
        rows=rows,
        caption=f"'{RELATION[pooled.worse_side].capitalize()}' is {whose} measured {words.noun} "
        "moved by two parts: one from drift, and one from the sample's size, which more rows would "
        f"shrink. {_RADIUS_MEANS[pooled.radius_scope]}",
        key_column=1 if pooled.higher_is_better else 2,
    )


def _costs(certificate: Certificate, radius: float, words: MetricWords) -> list[str]:
    parts = certificate.breakdown(radius)
    measured = words.value(parts.estimate)
    limit = words.value(parts.limit) if radius else measured  # the limit is computed on a grid
    return [words.step(measured, limit), words.step(limit, words.value(parts.bound, parts.side))]


def _everyday(radius: float, scope: str) -> dict[str, str]:
    """Examples of what a radius covers, rounded inwards so that they are covered."""
    examples = {}
    if scope != "label":
        examples["New data"] = rounded(float(new_data_share(radius)), 2, "lower", percent=True)
    if scope != "per-class":
        # The twelfth digit is rounding error, which would turn 10% into 9.9%.
        least, most = (round(end, 12) for end in class_share_range(_EXAMPLE_SHARE, radius))
        ends = rounded(least, 1, "upper", percent=True), rounded(most, 1, "lower", percent=True)
        examples["A 10% class"] = f"{ends[0][:-1]}-{ends[1]}" if least < most else ends[1]
    return examples


def _by_group(assessment: Assessment, words: MetricWords) -> Grid:
    radius, gated = assessment.radius, assessment.required is not None
    rows = [
        [
            name,
            f"{certificate.n:,}",
            words.value(certificate.estimate),
            words.value(certificate.lower(radius), "lower"),
            words.value(certificate.upper(radius), "upper"),
            _costs(certificate, radius, words)[1],
            *(["yes" if assessment.meets(certificate) else "NO"] if gated else []),
        ]
        for name, certificate in assessment.certificates.items()
    ]
    headers = [str(assessment.by), "Rows", "Measured", "At least", "At most", "From sample"]
    return Grid(
        title=f"{words.title} by group, at radius {radius:.15g}",
        headers=headers + ["Passes"] * gated,
        rows=rows,
        text_columns=[0],
        key_column=3 if assessment.pooled.higher_is_better else 4,
    )


def _assumptions(assessment: Assessment) -> list[str]:
    pooled = assessment.pooled
    groups = "" if assessment.by is None else f" and all {len(assessment.certificates):,} groups"
    assumptions = [
        "The rows were drawn independently, and played no part in training, tuning or choosing "
        "the model.",
        "The drift stays within the radius. That is your judgement: 'shiftcert compare' can show "
        "that a radius is too small, but never that it is large enough.",
        f"Each side holds with {exact_percent(pooled.confidence)} confidence, for all "
        f"radii{groups} at once.",
    ]
    if pooled.metric == "loss":
        low, high = pooled.bounds
        assumptions.append(f"No loss, on any data, can be below {low:.15g} or above {high:.15g}.")
    return assumptions


def _verdict(assessment: Assessment, words: MetricWords) -> Verdict | None:
    if assessment.required is None:
        return None
    side, radius = assessment.pooled.worse_side, assessment.radius
    claim = f"{RELATION[side]} {words.given(assessment.required)} at radius {radius:.15g}"
    claim += "" if assessment.radius_was_given else " (the default; set it with --radius)"
    if assessment.by is not None:
        certificates = assessment.certificates
        failed = sum(not assessment.meets(certificate) for certificate in certificates.values())
        claim += f" in {failed:,} of {len(certificates):,} groups" if failed else " in every group"
    reach = "It is not certified even without drift."
    if assessment.max_radius is not None:
        reach = f"It is certified up to radius {rounded(assessment.max_radius, 4, 'lower')}."
    if assessment.passed:
        return Verdict("PASS", f"the {words.noun} is certified to be {claim}. {reach}", True)
    return Verdict("FAIL", f"the {words.noun} is not certified to be {claim}. {reach}", False)

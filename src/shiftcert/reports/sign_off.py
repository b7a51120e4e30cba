"""The report of ``certify``, on which that of ``versus`` builds."""

import math
from collections.abc import Mapping
from typing import TYPE_CHECKING

from shiftcert.certificates.assessment import Assessment
from shiftcert.certificates.certificate import Certificate
from shiftcert.certificates.groups import Grouped
from shiftcert.reports.document import Document, Grid
from shiftcert.reports.radius import RADIUS_MEANS, allowance, examples, kind_of, method_lines, reach
from shiftcert.reports.verdict import requirements_grid, verdict
from shiftcert.reports.wording import (
    RELATION,
    MetricWords,
    columns_used,
    counted,
    exact_percent,
    threshold_facts,
)

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def describe_sign_off(found: Assessment, file: str, *, difference: bool = False) -> Document:
    """The sentence to quote, the tables, and the gate's answer."""
    main, pooled = found.main, found.certificate
    words = {
        name: MetricWords(each.pooled.definition, difference)
        for name, each in found.metrics.items()
    }
    own = words[pooled.metric]
    grids = [requirements_grid(found, words)] if found.requirements else []
    grids += [
        _by_group(found, each, words[name]) for name, each in found.metrics.items() if each.by
    ]

    def draw() -> "Figure":
        from shiftcert.reports.pictures import draw_assessment

        return draw_assessment(found, words)

    facts = [("Data", f"{file} ({_size(pooled)})"), ("Columns", columns_used(found.roles))]
    positives = {each.pooled.positive for each in found.metrics.values()} - {None}
    facts += [("Positive", f"the class {name!r}") for name in positives]
    facts += threshold_facts(each.metric for each in words.values())
    facts.append(("Measured", _measured(found.metrics, words)))
    if found.naive:
        answer = f"always predicting {found.naive_answer}"
        facts.append(("Naive model", f"{answer}: {_measured(found.naive, words)}"))
    titles = [each.metric.noun for each in words.values()]
    subject = " and ".join(filter(None, [", ".join(titles[:-1]), titles[-1]]))
    shift = {"any": "drift", "label": "label shift", "mix": "a change of mix"}[pooled.shift]
    return Document(
        title=f"{subject[0].upper()}{subject[1:]} under {shift}",
        facts=facts,
        statement=_statement(main, found.radius, own),
        grids=[*grids, _by_radius(found, own)],
        assumptions=_assumptions(found),
        notes=found.notes,
        draw=draw,
        picture_caption="What is certified, as the data may drift further.",
        verdict=verdict(found, words),
        plain=allowance(found.radius, [each.pooled for each in found.metrics.values()]),
        method=method_lines(pooled.method, pooled.confidence, len(found.groups)),
    )


def _size(certificate: Certificate) -> str:
    rows, clusters = counted(certificate.n, "row"), certificate.clusters
    return f"{rows} in {counted(clusters, 'cluster')}" if clusters else rows


def _measured(metrics: Mapping[str, Grouped], words: dict[str, MetricWords]) -> str:
    parts = []
    for name, each in metrics.items():
        capped = each.pooled.capped
        at_cap = "" if capped is None else f", with {counted(capped, 'row')} at the cap"
        parts.append(f"{words[name].noun} {words[name].value(each.pooled.estimate)}{at_cap}")
    return "; ".join(parts)


def _statement(certificates: Grouped, radius: float, words: MetricWords) -> str:
    pooled, side = certificates.pooled, certificates.pooled.worse_side
    where = "" if certificates.by is None else f" in every group of {certificates.by!r}"
    statement = (
        f"With {exact_percent(pooled.confidence)} confidence, the {words.noun}{where} is "
        f"{RELATION[side]} {words.value(certificates.worst(radius), side)} "
        f"{reach(radius, pooled)}."
    )
    if certificates.by is None:
        return statement
    name = certificates.worst_group(radius)
    worst = certificates.groups[name]
    statement += f" The group {name!r} sets that bound"
    if math.isnan(worst.estimate):
        return f"{statement}, as none of its rows bears on the {words.metric.noun}."
    if worst.upper(0) - worst.lower(0) > (worst.bounds[1] - worst.bounds[0]) / 3:
        return f"{statement}, as it is too small to show much: {_size(worst)}."
    return f"{statement}."


def _by_radius(found: Assessment, words: MetricWords) -> Grid:
    main, pooled = found.main, found.certificate
    kind = kind_of(pooled)
    rows = [
        [
            f"{radius:.15g}",
            words.value(main.lower(radius), "lower"),
            words.value(main.upper(radius), "upper"),
            *_costs(main.groups[main.worst_group(radius)], radius, words),
            *examples(radius, kind).values(),
        ]
        for radius in sorted(set(found.radii))
    ]
    within = " Here those are the rows of one class." * (kind != pooled.radius_scope)
    whose = "the" if main.by is None else "the worst group's"
    return Grid(
        title=f"{words.title} by radius" + ("" if main.by is None else ", in every group"),
        headers=["Radius", "At least", "At most", "From drift", "From sample", *examples(0, kind)],
        rows=rows,
        caption=f"'{RELATION[pooled.worse_side].capitalize()}' is {whose} measured value plus a "
        f"part from drift and one from the sample's size, which more rows would shrink. "
        f"{RADIUS_MEANS[kind]}{within}",
        key_column=1 if pooled.higher_is_better else 2,
    )


def _costs(certificate: Certificate, radius: float, words: MetricWords) -> list[str]:
    if math.isnan(certificate.estimate):
        return [words.value(math.nan)] * 2
    parts = certificate.breakdown(radius)
    measured, limit = words.value(parts.estimate), words.value(parts.limit)
    if not radius and parts.shift_cost < 1e-4 * (certificate.bounds[1] - certificate.bounds[0]):
        limit = measured  # the limit is computed on a grid
    return [words.step(measured, limit), words.step(limit, words.value(parts.bound, parts.side))]


def _by_group(found: Assessment, certificates: Grouped, words: MetricWords) -> Grid:
    radius, checks = found.radius, found.checks_of(certificates)
    failed = {name for check in checks for name in check.failed}
    rows = [
        [
            name,
            f"{certificate.n:,}",
            words.value(certificate.estimate),
            words.value(certificate.lower(radius), "lower"),
            words.value(certificate.upper(radius), "upper"),
            _costs(certificate, radius, words)[1],
            *(["NO" if name in failed else "yes"] if checks else []),
        ]
        for name, certificate in certificates.groups.items()
    ]
    headers = [str(certificates.by), "Rows", "Measured", "At least", "At most", "From sample"]
    return Grid(
        title=f"{words.title} by group, at radius {radius:.15g}",
        headers=headers + ["Passes"] * bool(checks),
        rows=rows,
        text_columns=[0],
        key_column=3 if certificates.pooled.higher_is_better else 4,
    )


def _assumptions(found: Assessment) -> list[str]:
    pooled = found.certificate
    units = "clusters" if pooled.clusters else "rows"
    assumptions = [
        f"The {units} were drawn independently, and played no part in training, tuning or "
        "choosing the model or its threshold.",
        "The drift stays within the radius. That is your judgement: new data can show that a "
        "radius is too small, but never that it is large enough.",
    ]
    given = ["weights"] * ("weight" in found.roles) + ["cluster sizes"] * bool(pooled.clusters)
    if given:
        assumptions.append(f"The population has this sample's mix of {' and '.join(given)}.")
    for each in found.metrics.values():
        if bounds := each.pooled.settings.get("bounds"):
            low, high = bounds
            assumptions.append(f"No value, on any data, is below {low:.15g} or above {high:.15g}.")
    return assumptions

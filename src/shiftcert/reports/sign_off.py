"""The report of ``certify``, on which that of ``versus`` builds."""

import math
from collections.abc import Mapping
from dataclasses import replace
from typing import TYPE_CHECKING

from shiftcert.certificates.assessment import Assessment, Setting
from shiftcert.certificates.certificate import DEFAULT_RADII, Certificate
from shiftcert.certificates.groups import Grouped
from shiftcert.reports import setting as say
from shiftcert.reports.document import Document, Grid
from shiftcert.reports.radius import allowance, example, reach
from shiftcert.reports.verdict import requirements_grid, verdict
from shiftcert.reports.wording import RELATION, MetricWords, counted, joined

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_SHIFTS = {"any": "drift", "label": "label shift", "mix": "a change of mix"}


def describe_sign_off(
    found: Assessment, files: str, naive_answer: str | None = None, *, difference: bool = False
) -> Document:
    """A gate's table is its requirements. Otherwise it is the groups, or else the radii."""
    setting, is_gate = found.setting, bool(found.requirements)
    pooled = [each.pooled for each in found.certificates.values()]
    metrics = [certificate.metric for certificate in pooled]
    words = {metric.name: MetricWords(metric, difference) for metric in metrics}

    grids = [requirements_grid(found, words)] if is_gate else []
    for name, certificates in found.certificates.items():
        if certificates.by is not None:
            grids.append(_by_group(found, certificates, words[name]))
    for name, certificates in found.certificates.items():
        grids.append(_by_radius(found, certificates, words[name]))
    grids[1:] = [replace(grid, in_terminal=False) for grid in grids[1:]]

    facts = say.facts(setting, files, metrics)
    statements = [
        _statement(each, setting, words[name]) for name, each in found.certificates.items()
    ]
    if not is_gate or any(metric.cap is not None for metric in metrics):
        facts.append(("Measured", _measured(found.certificates, words)))
    if is_gate:
        scopes = dict.fromkeys(reach(setting.radius, certificate) for certificate in pooled)
        facts.append(
            ("Bounds", f"hold with {say.confidence(setting.plan)}, {'; and '.join(scopes)}")
        )
    facts.append(("Assumed", say.independence(setting)))

    answer = verdict(found, words)
    if answer is not None and naive_answer is not None:
        answer = replace(
            answer, details=[*answer.details, f"Warning: {naive_warning(naive_answer)}"]
        )

    def draw() -> "Figure":
        from shiftcert.reports.pictures import draw_assessment

        return draw_assessment(found, words)

    subject = joined([metric.noun for metric in metrics])
    # The user's own bounds, and not those of a difference.
    stated = [found.metric] if difference else metrics
    return Document(
        title=f"{subject[0].upper()}{subject[1:]} under {_SHIFTS[setting.plan.shift]}",
        facts=facts,
        statement="" if is_gate else statements[0],
        grids=grids,
        assumptions=say.assumptions(setting, stated, tuned="the model or its threshold"),
        notes=found.notes,
        draw=draw,
        picture_caption="The bounds widen as the data may drift further.",
        verdict=answer,
        plain=allowance(setting.radius, pooled) if is_gate else "",
        method=[say.method(setting.plan), _level(found), *(statements if is_gate else ())],
    )


def naive_warning(answer: str) -> str:
    return (
        f"Always predicting {answer}, would meet these requirements too. "
        "Add one that a useful model alone can meet."
    )


def _level(found: Assessment) -> str:
    plan = found.setting.plan
    radii = "at one radius" if plan.approximate else "at all radii at once"
    groups = f", in all {len(found.groups):,} groups together" if found.groups else ""
    return f"Each side of each metric holds with {say.confidence(plan)}, {radii}{groups}."


def _measured(metrics: Mapping[str, Grouped], words: Mapping[str, MetricWords]) -> str:
    parts = []
    for name, each in metrics.items():
        own, pooled = words[name], each.pooled
        part = f"{own.noun} {own.value(pooled.estimate)}"
        if pooled.capped is not None and pooled.uncapped is not None:
            part += f", with {counted(pooled.capped, 'row')} at the cap"
            part += f"; {own.value(pooled.uncapped)} without the cap"
        parts.append(part)
    return "; ".join(parts)


def _statement(certificates: Grouped, setting: Setting, words: MetricWords) -> str:
    pooled, side, radius = certificates.pooled, certificates.pooled.worse_side, setting.radius
    where = "" if certificates.by is None else f" in every group of {certificates.by!r}"
    statement = (
        f"With {say.confidence(setting.plan)}, the {words.noun}{where} is {RELATION[side]} "
        f"{words.value(certificates.worst(radius), side)} {reach(radius, pooled)}."
    )
    if certificates.by is None:
        return statement
    name = certificates.worst_group(radius)
    worst = certificates.groups[name]
    statement += f" The group {name!r} sets that bound"
    if math.isnan(worst.estimate):
        return f"{statement}, as none of its rows bears on the {words.metric.noun}."
    low, high = worst.metric.bounds
    if worst.upper(0) - worst.lower(0) > (high - low) / 3:
        return f"{statement}, as it is too small to show much: {say.size(worst.n, worst.clusters)}."
    return f"{statement}."


def _by_radius(found: Assessment, certificates: Grouped, words: MetricWords) -> Grid:
    pooled, checks = certificates.pooled, found.checks_of(certificates)
    radii = sorted({*found.setting.radii, *(DEFAULT_RADII if found.requirements else ())})
    rows = [
        [
            f"{radius:.15g}",
            words.value(certificates.lower(radius), "lower"),
            words.value(certificates.upper(radius), "upper"),
            *_costs(certificates.groups[certificates.worst_group(radius)], radius, words),
            example(radius, pooled)[1],
        ]
        for radius in radii
    ]
    groups = certificates.groups.values()
    failed = [
        index
        for index, radius in enumerate(radii)
        if not all(each.meets(check.value, radius) for check in checks for each in groups)
    ]
    whose = "the" if certificates.by is None else "the worst group's"
    relation = RELATION[pooled.worse_side].capitalize()
    return Grid(
        title=f"{words.title} by radius" + ("" if certificates.by is None else ", in every group"),
        headers=[
            "Radius",
            "At least",
            "At most",
            "From drift",
            "From sample",
            example(0, pooled)[0],
        ],
        rows=rows,
        caption=f"'{relation}' is {whose} measured value plus two parts. More rows shrink the "
        "second.",
        key_column=1 if pooled.metric.higher_is_better else 2,
        failed_rows=failed,
    )


def _costs(certificate: Certificate, radius: float, words: MetricWords) -> list[str]:
    if math.isnan(certificate.estimate):
        return [words.value(math.nan)] * 2
    parts = certificate.breakdown(radius)
    measured, limit = words.value(parts.estimate), words.value(parts.limit)
    low, high = certificate.metric.bounds
    if not radius and parts.shift_cost < 1e-4 * (high - low):
        limit = measured  # the limit is computed on a grid
    return [words.step(measured, limit), words.step(limit, words.value(parts.bound, parts.side))]


def _by_group(found: Assessment, certificates: Grouped, words: MetricWords) -> Grid:
    radius, checks = found.setting.radius, found.checks_of(certificates)
    failed = {name for check in checks for name in check.failed}
    headers = [str(certificates.by), "Rows", "Measured", "At least", "At most", "From sample"]
    rows = []
    for name, certificate in certificates.groups.items():
        row = [
            name,
            f"{certificate.n:,}",
            words.value(certificate.estimate),
            words.value(certificate.lower(radius), "lower"),
            words.value(certificate.upper(radius), "upper"),
            _costs(certificate, radius, words)[1],
        ]
        rows.append([*row, "FAIL" if name in failed else "pass"] if checks else row)
    return Grid(
        title=f"{words.title} by group, at radius {radius:.15g}",
        headers=[*headers, "Result"] if checks else headers,
        rows=rows,
        text_columns=[0],
        key_column=3 if certificates.pooled.metric.higher_is_better else 4,
        failed_rows=[index for index, name in enumerate(certificates.groups) if name in failed],
    )

"""The report of ``certify``, on which that of ``versus`` builds."""

from dataclasses import replace
from typing import TYPE_CHECKING

from shiftcert.certificates.assessment import Assessment, Setting
from shiftcert.certificates.certificate import DEFAULT_RADII, Certificate
from shiftcert.certificates.groups import Grouped
from shiftcert.reports import setting as say
from shiftcert.reports.document import Document, Grid
from shiftcert.reports.radius import allowance, reach
from shiftcert.reports.verdict import requirements_grid, verdict
from shiftcert.reports.wording import RELATION, MetricWords, counted, joined

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_SHIFTS = {"any": "drift", "label": "label shift", "mix": "a change of mix"}


def describe_sign_off(found: Assessment, files: str, *, difference: bool = False) -> Document:
    """A gate's table is its requirements. Otherwise it is the groups, or else the radii."""
    setting, is_gate = found.setting, bool(found.requirements)
    metrics = [each.pooled.metric for each in found.certificates.values()]
    words = {metric.name: MetricWords(metric, difference) for metric in metrics}

    def draw() -> "Figure":
        from shiftcert.reports.pictures import draw_assessment

        return draw_assessment(found, words)

    facts = say.facts(setting, files, metrics)
    grids = []
    if is_gate:
        facts.append(say.scope(setting, metrics))
        grids.append(requirements_grid(found, words))
    for name, certificates in found.certificates.items():
        if not is_gate or certificates.pooled.capped is not None:
            facts.append(("Measured", _measured(certificates.pooled, words[name])))
        if certificates.by is not None:
            grids.append(_by_group(found, certificates, words[name]))
        grids.append(_by_radius(found, certificates, words[name]))

    subject = joined([metric.noun for metric in metrics])
    # The user's own bounds, and not those of a difference.
    stated = [found.metric] if difference else metrics
    radii = "at one radius" if setting.plan.approximate else "at all radii at once"
    return Document(
        title=f"{subject[0].upper()}{subject[1:]} under {_SHIFTS[setting.plan.shift]}",
        facts=facts,
        statement="" if is_gate else _statement(found.main, setting, words[found.metric.name]),
        grids=grids[:1],
        appendix=grids[1:],
        assumptions=say.assumptions(setting, stated, tuned="the model or its threshold"),
        notes=found.notes,
        draw=draw,
        picture_caption="The bounds widen as the data may drift further.",
        verdict=verdict(found, words) if is_gate else None,
        plain=allowance(setting.radius, setting.plan, metrics),
        method=[
            say.method(setting.plan),
            f"Each side of each metric holds with {say.confidence(setting.plan)}, {radii}.",
        ],
    )


def _measured(certificate: Certificate, words: MetricWords) -> str:
    text = f"{words.noun} {words.value(certificate.estimate)}"
    if certificate.capped is not None and certificate.uncapped is not None:
        text += f", with {counted(certificate.capped, 'row')} at the cap"
        text += f"; {words.value(certificate.uncapped)} without the cap"
    return text


def _statement(certificates: Grouped, setting: Setting, words: MetricWords) -> str:
    side, radius = certificates.pooled.worse_side, setting.radius
    where = "" if certificates.by is None else f" in every group of {certificates.by!r}"
    statement = (
        f"With {say.confidence(setting.plan)}, the {words.noun}{where} is {RELATION[side]} "
        f"{words.value(certificates.worst(radius), side)} "
        f"{reach(radius, setting.plan, [words.metric])}."
    )
    if certificates.by is None:
        return statement
    return f"{statement} The group {certificates.worst_group(radius)!r} sets that bound."


def _by_radius(found: Assessment, certificates: Grouped, words: MetricWords) -> Grid:
    checks = found.checks_of(certificates)
    radii = sorted({*found.setting.radii, *(DEFAULT_RADII if found.requirements else ())})
    return Grid(
        title=f"{words.title} by radius" + ("" if certificates.by is None else ", in every group"),
        headers=["Radius", "At least", "At most", "Worst without sampling error"],
        rows=[[f"{radius:.15g}", *_bounds(certificates, radius, words)] for radius in radii],
        caption="More rows bring the worse bound towards the last column, but no further.",
        key_column=1 if words.metric.higher_is_better else 2,
        failed_rows=[
            index
            for index, radius in enumerate(radii)
            if not all(replace(check, radius=radius) for check in checks)
        ],
    )


def _by_group(found: Assessment, certificates: Grouped, words: MetricWords) -> Grid:
    radius, checks = found.setting.radius, found.checks_of(certificates)
    failed = {name for check in checks for name in check.failed}
    headers = [str(certificates.by), "Rows", "Measured", "At least", "At most"]
    rows = []
    for name, each in certificates.groups.items():
        row = [name, f"{each.n:,}", words.value(each.estimate), *_bounds(each, radius, words)[:2]]
        rows.append([*row, "FAIL" if name in failed else "pass"] if checks else row)
    return Grid(
        title=f"{words.title} by group, at radius {radius:.15g}",
        headers=[*headers, "Result"] if checks else headers,
        rows=rows,
        text_columns=[0],
        key_column=3 if words.metric.higher_is_better else 4,
        failed_rows=[index for index, name in enumerate(certificates.groups) if name in failed],
    )


def _bounds(certificate: Certificate | Grouped, radius: float, words: MetricWords) -> list[str]:
    return [
        words.value(certificate.lower(radius), "lower"),
        words.value(certificate.upper(radius), "upper"),
        words.value(certificate.limit(radius)),
    ]

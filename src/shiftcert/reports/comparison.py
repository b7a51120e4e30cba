"""The report of ``compare``."""

from typing import TYPE_CHECKING

from shiftcert.radii import new_data_share
from shiftcert.reports.document import Document, Grid
from shiftcert.reports.wording import (
    MetricWords,
    columns_used,
    counted,
    exact_percent,
    rounded,
    threshold_facts,
)

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from shiftcert.api.compare import Comparison

_MOST_CLASSES_LISTED = 20


def describe_comparison(comparison: "Comparison") -> Document:
    """How far the target has moved, and what does and does not follow."""
    words = MetricWords(comparison.metric)

    def draw() -> "Figure":
        from shiftcert.reports.drift_pictures import draw_comparison

        return draw_comparison(comparison.output_shares)

    facts = []
    sizes = comparison.measured.n_source, comparison.measured.n_target
    for side, origin, n in zip(comparison.columns, comparison.sources, sizes, strict=True):
        facts.append((side.title(), f"{origin.name} ({counted(n, 'row')})"))
        facts.append(("Columns", columns_used(comparison.columns[side])))
    assumptions = [
        "Both files hold one model's outputs, on rows that were drawn independently and played "
        "no part in training it.",
        "The seed was fixed beforehand; the best of several seeds is not a valid bound.",
    ]
    if comparison.target_bound is not None:
        assumptions.append(
            "The radius and each side of the bound have that confidence on their own."
        )
    return Document(
        title="Drift from source to target",
        facts=facts + threshold_facts([comparison.metric]),
        statement=_statement(comparison, words),
        conclusions=_conclusions(comparison, words),
        grids=[*_grids(comparison, words), *_shares(comparison)],
        assumptions=assumptions,
        notes=comparison.notes,
        draw=draw,
        picture_caption="The model's outputs in both files.",
        method=["The distance is a Hellinger distance between distributions, from 0 to 1."],
    )


def _radius(comparison: "Comparison") -> str | None:
    """As it is printed; None if that would be zero."""
    text = rounded(comparison.measured.radius_at_least, 3, "lower")
    return text if float(text) else None


def _statement(comparison: "Comparison", words: MetricWords) -> str:
    confidence = exact_percent(comparison.measured.confidence)
    radius, bound = _radius(comparison), comparison.target_bound
    per_class = comparison.measured.radius_scope == "per-class"
    moved = "at least one class of the target" if per_class else "the target's data"
    statement = "These files show no drift, which does not mean that there is none."
    if radius is not None:
        statement = (
            f"With {confidence} confidence, {moved} is at a distance of at least "
            f"{radius} from the source's."
        )
    if bound is None:
        return statement
    if bound.refuted:
        refuted = f"More than the class shares has moved, so the {words.noun} gets no bound."
        return refuted if radius is None else f"{statement} {refuted}"
    return (
        f"{statement} If only the class shares have moved, the target's {words.noun} is at least "
        f"{words.value(bound.lower, 'lower')} and at most {words.value(bound.upper, 'upper')}."
    )


def _conclusions(comparison: "Comparison", words: MetricWords) -> list[str]:
    radius, scope = _radius(comparison), comparison.measured.radius_scope
    conclusions = []
    if comparison.target_bound is not None and comparison.target_bound.refuted:
        conclusions.append("No certificate for label shift covers the target, at any radius.")
    elif radius is None:
        conclusions.append("No radius is refuted. Small files show only large drifts.")
    elif scope in ("label", comparison.metric.scope):
        conclusions.append(f"A certificate at a radius below {radius} does not cover the target.")
    if radius is not None and scope != "label":
        share = rounded(float(new_data_share(float(radius))), 1, "lower", percent=True)
        whole = "a class" if scope == "per-class" else "the rows"
        conclusions.append(f"That is as far as if {share} of {whole} were of a wholly new kind.")
    conclusions.append(
        "The true distance may be far larger, since drift that leaves the model's outputs alike "
        f"cannot show. Nor need drift make the {words.noun} worse."
    )
    if comparison.target_bound is None and "target" not in comparison.certificates:
        conclusions.append(
            f"`shiftcert monitor` bounds the target's {words.noun} without its labels. So does "
            "`shift=label`, if only the class shares can move."
        )
    return conclusions


def _grids(comparison: "Comparison", words: MetricWords) -> list[Grid]:
    def ends(lower: float, upper: float) -> list[str]:
        return [words.value(lower, "lower"), words.value(upper, "upper")]

    rows = [
        [side.title(), words.value(cert.estimate), *ends(cert.lower(0.0), cert.upper(0.0))]
        for side, cert in comparison.certificates.items()
    ]
    if (bound := comparison.target_bound) and not bound.refuted:
        rows.append(["Target, if only class shares moved", "", *ends(bound.lower, bound.upper)])
    headers = ["Data", "Measured", "At least", "At most"]
    return [Grid(words.title, headers, rows, text_columns=[0])] if rows else []


def _shares(comparison: "Comparison") -> list[Grid]:
    """The class shares behind the bound, so that a reader can judge whether they are credible."""
    if comparison.target_bound is None or not (implied := comparison.target_bound.shares):
        return []
    rows = [
        [name, rounded(low, 1, "lower", percent=True), rounded(high, 1, "upper", percent=True)]
        for name, (low, high) in implied.items()
    ]
    headers = ["Class", "At least", "At most"]
    caption = "The target's predictions imply these shares, if nothing else has moved."
    if len(rows) > _MOST_CLASSES_LISTED:
        caption += f" The JSON has all {len(rows)} classes."
    return [Grid("Class shares", headers, rows[:_MOST_CLASSES_LISTED], caption, text_columns=[0])]

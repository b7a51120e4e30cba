"""The report of ``compare``."""

from typing import TYPE_CHECKING

from shiftcert.drift.distance import MeasuredShift
from shiftcert.drift.label_shift import TargetBound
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


def describe_comparison(comparison: "Comparison") -> Document:
    """How far the target has moved, and what does and does not follow."""
    words, measured = MetricWords(comparison.metric), comparison.measured

    def draw() -> "Figure":
        from shiftcert.reports.drift_pictures import draw_comparison

        return draw_comparison(comparison.output_shares)

    facts = []
    sizes = measured.n_source, measured.n_target
    for side, origin, n in zip(comparison.columns, comparison.sources, sizes, strict=True):
        facts.append((side.title(), f"{origin.name} ({counted(n, 'row')})"))
        facts.append(("Columns", columns_used(comparison.columns[side])))
        if side in comparison.estimates:
            facts.append(("Measured", f"{words.noun} {words.value(comparison.estimates[side])}"))
    facts += threshold_facts([comparison.metric])
    facts.append(("Assumed", "the rows are independent, and count the same"))
    return Document(
        title="Drift from source to target",
        facts=facts,
        statement=" ".join([_distance(measured), *_label_shift(comparison.target_bound, words)]),
        grids=_shares(comparison.target_bound),
        assumptions=[
            "Both files hold one model's outputs, on rows that played no part in training it.",
            "The seed was fixed beforehand; the best of several seeds is not a valid bound.",
        ],
        notes=comparison.notes,
        draw=draw,
        picture_caption="The model's outputs in both files.",
        plain="The true distance may be far larger: not all drift reaches a model's outputs.",
        method=[
            "The distance is a Hellinger distance between distributions, from 0 to 1. It holds "
            "with the stated confidence on its own, as does each end of a bound on the metric."
        ],
    )


def _distance(measured: MeasuredShift) -> str:
    radius = rounded(measured.radius_at_least, 3, "lower")
    if not float(radius):
        return "These files show no drift, which does not mean that there is none."
    per_class = measured.radius_scope == "per-class"
    moved = "at least one class of the target" if per_class else "the target's data"
    return (
        f"With {exact_percent(measured.confidence)} confidence, {moved} is at a distance of at "
        f"least {radius} from the source's."
    )


def _label_shift(bound: TargetBound | None, words: MetricWords) -> list[str]:
    if bound is None:
        return []
    if bound.refuted:
        return [f"More than the class shares has moved, so the {words.noun} gets no bound."]
    return [
        f"If only the class shares have moved, the target's {words.noun} is at least "
        f"{words.value(bound.lower, 'lower')} and at most {words.value(bound.upper, 'upper')}.",
        "No data can confirm that nothing else has.",
    ]


def _shares(bound: TargetBound | None) -> list[Grid]:
    """The class shares behind the bound, so that a reader can judge whether they are credible."""
    if bound is None or bound.refuted or not bound.shares:
        return []
    rows = [
        [name, rounded(low, 1, "lower", percent=True), rounded(high, 1, "upper", percent=True)]
        for name, (low, high) in bound.shares.items()
    ]
    caption = "The target's predictions imply these shares, if nothing else has moved."
    return [Grid("Class shares", ["Class", "At least", "At most"], rows, caption, text_columns=[0])]

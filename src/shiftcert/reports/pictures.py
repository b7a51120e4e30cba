"""The pictures in the reports of ``certify`` and ``compare``."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter
from numpy.typing import NDArray

from shiftcert.certificates.assessment import Assessment
from shiftcert.certificates.certificate import Certificate
from shiftcert.drift.alignment import align
from shiftcert.drift.comparison import Comparison
from shiftcert.reports.document import printable
from shiftcert.reports.wording import MetricWords

# Blue and vermilion stay apart in print and for colour-blind readers.
_BLUE, _VERMILION = "#0072B2", "#D55E00"
_MOST_BARS = 15


def draw_assessment(assessment: Assessment, words: MetricWords) -> Figure:
    """The worst certificate against the radius and, with groups, each one's range beside it."""
    grouped = assessment.by is not None
    figure = Figure(figsize=(10 if grouped else 8.5, 4.2), layout="constrained")
    axes = figure.subplots(1, 1 + grouped, squeeze=False)[0]
    worst = assessment.worst_group(assessment.radius)
    certificate, ax = assessment.certificates[worst], axes[0]
    title = f"Worst group: {_short(worst)} (n = {certificate.n:,})" if grouped else ""
    _draw_curves(ax, certificate, words, max(0.1, 1.1 * max(assessment.radii)), title)
    bound = assessment.bound(certificate, assessment.radius)
    label = f"At radius {assessment.radius:g}: {words.value(bound, certificate.worse_side)}"
    ax.plot(assessment.radius, bound, "o", color=_BLUE, label=label, clip_on=False)
    if assessment.required is not None:
        label = f"Required: {words.given(assessment.required)}"
        ax.axhline(assessment.required, color=_VERMILION, linewidth=1.2, label=label)
        low, high = ax.get_ylim()
        ax.set_ylim(min(low, assessment.required), max(high, assessment.required))
    _legend_below(figure, ax)
    if grouped:
        _draw_groups(axes[1], assessment, words)
    return figure


def draw_comparison(comparison: Comparison, words: MetricWords) -> Figure:
    """Both files' outputs and, beside them, the radii that the source's certificate must exceed."""
    certificate, radius = comparison.matching_certificate(), comparison.measured.radius_at_least
    figure = Figure(figsize=(10, 4.4), layout="constrained")
    axes = figure.subplots(1, 1 if certificate is None else 2, squeeze=False)[0]
    if comparison.source.kind == comparison.target.kind == "scores":
        _draw_scores(axes[0], comparison)
    else:
        _draw_class_shares(axes[0], comparison)
    axes[0].spines[["top", "right"]].set_visible(False)
    axes[0].legend(frameon=False, fontsize="small")
    if certificate is not None:
        ax = axes[1]
        _draw_curves(ax, certificate, words, max(0.3, 1.3 * radius), "The source's certificate")
        if radius:
            ax.axvspan(0, radius, color="0.5", alpha=0.25, lw=0, label="Radii that are too small")
        if target := comparison.target_certificate:
            label = f"On the target: {words.value(target.estimate)}"
            ax.axhline(target.estimate, color=_VERMILION, linewidth=1.2, label=label)
            low, high = ax.get_ylim()
            ax.set_ylim(min(low, target.estimate), max(high, target.estimate))
        _legend_below(figure, ax)
    return figure


def _draw_curves(
    ax: Axes, certificate: Certificate, words: MetricWords, up_to: float, title: str
) -> None:
    certificate.plot(ax, up_to=min(1.0, up_to), title=title)
    if words.is_rate:
        ax.yaxis.set_major_formatter(_as_percent())
    for line in ax.lines:
        if str(line.get_label()).startswith("On the sample"):
            line.set_label(f"Measured: {words.value(certificate.estimate)}")


def _as_percent() -> FuncFormatter:
    return FuncFormatter(lambda share, _: f"{100 * share:.6g}%")


def _legend_below(figure: Figure, ax: Axes) -> None:
    if legend := ax.get_legend():
        legend.remove()
    handles, labels = ax.get_legend_handles_labels()
    figure.legend(handles, labels, loc="outside lower center", ncols=3, frameon=False, fontsize=9)


def _draw_groups(ax: Axes, assessment: Assessment, words: MetricWords) -> None:
    radius, everyone = assessment.radius, assessment.certificates
    names = sorted(
        everyone,
        key=lambda name: assessment.bound(everyone[name], radius),
        reverse=not assessment.pooled.higher_is_better,
    )[:_MOST_BARS]
    ax.use_sticky_edges = False
    for height, name in enumerate(names):
        cert = everyone[name]
        lower, upper = cert.lower(radius), cert.upper(radius)
        ax.barh(height, upper - lower, left=lower, height=0.5, color=_BLUE, alpha=0.35)
        ax.plot(cert.estimate, height, "|", color="0.2", markersize=10, clip_on=False)
    if assessment.required is not None:
        ax.axvline(assessment.required, color=_VERMILION, linewidth=1.2)
    _name_rows(ax, names)
    which = "Each group" if len(names) == len(everyone) else f"The worst {len(names)} groups"
    ax.set(title=f"{which} at radius {radius:g}", xlabel=f"{words.title}: measured, and certified")
    if words.is_rate:
        ax.xaxis.set_major_formatter(_as_percent())
    ax.spines[["top", "right"]].set_visible(False)


def _draw_class_shares(ax: Axes, comparison: Comparison) -> None:
    alignment = align(comparison.source, comparison.target)
    size = len(alignment.classes)
    old, new = (
        np.bincount(positions[sample.predicted()], minlength=size) / len(sample)
        for positions, sample in (
            (alignment.source, comparison.source),
            (alignment.target, comparison.target),
        )
    )
    shown = np.sort(np.argsort(-np.abs(new - old), kind="stable")[:_MOST_BARS])
    heights = np.arange(len(shown))
    ax.barh(heights - 0.2, old[shown], height=0.4, color=_BLUE, label="Source")
    ax.barh(heights + 0.2, new[shown], height=0.4, color=_VERMILION, label="Target")
    _name_rows(ax, [alignment.classes[index] for index in shown])
    title = "Predicted classes" if size == len(shown) else "Predicted classes that moved most"
    ax.set(title=title, xlabel="Share of rows")
    ax.set_xlim(0, 1.3 * max(old[shown].max(), new[shown].max()))  # room for the legend
    ax.xaxis.set_major_formatter(_as_percent())


def _draw_scores(ax: Axes, comparison: Comparison) -> None:
    old, new = (_finite(sample.outputs) for sample in (comparison.source, comparison.target))
    edges = np.histogram_bin_edges(np.concatenate([old, new]), bins=30)
    for scores, colour, label in ((old, _BLUE, "Source"), (new, _VERMILION, "Target")):
        shares = np.histogram(scores, edges)[0] / max(1, len(scores))
        ax.stairs(shares, edges, color=colour, linewidth=1.5, label=label)
    ax.set(title="Scores", xlabel="Score", ylabel="Share of rows")
    ax.yaxis.set_major_formatter(_as_percent())


def _finite(values: NDArray[Any]) -> NDArray[Any]:
    return values[np.isfinite(values)]


def _name_rows(ax: Axes, names: list[str]) -> None:
    ax.locator_params(axis="x", nbins=6)
    ax.set_yticks(range(len(names)), [_short(name) for name in names], parse_math=False)
    ax.set_ylim(len(names) - 0.4, -0.6)


def _short(name: str) -> str:
    return printable(name if len(name) <= 30 else name[:29] + "…")

"""The picture of a certificate: a band that widens with the radius."""

from matplotlib.axes import Axes
from matplotlib.ticker import FuncFormatter
from numpy.typing import NDArray

from shiftcert.evaluation.metrics import Metric

_BLUE = "#0072B2"
_RADIUS_LABELS = {
    "joint": "Radius of drift",
    "per-class": "Radius of drift in each class",
    "label": "Radius of drift in the class shares",
    "mix": "Radius of drift in the segments' shares",
}


def draw_band(
    ax: Axes | None,
    radii: NDArray,
    curves: tuple[NDArray, NDArray, NDArray],
    *,
    metric: Metric,
    estimate: float,
    scope: str,
    title: str,
    label: str,
) -> Axes:
    """Draw the lower bound, the upper bound and the limit. The title is never read as mathtext."""
    if ax is None:
        from matplotlib import pyplot

        ax = pyplot.figure(figsize=(6, 4), layout="constrained").add_subplot()

    lower, upper, limit = curves
    ax.fill_between(radii, lower, upper, color=_BLUE, alpha=0.15, linewidth=0)
    ax.plot(radii, upper, color=_BLUE, label=label, clip_on=False)
    ax.plot(radii, lower, color=_BLUE, clip_on=False)
    exact = "Worst case without sampling error"
    ax.plot(radii, limit, color=_BLUE, linestyle="--", linewidth=0.9, label=exact)
    ax.plot(radii[[0, -1]], [estimate] * 2, color="0.2", linestyle=":", label="Measured")

    ax.set_title(title, fontsize="medium", parse_math=False, usetex=False)
    ax.set(xlabel=_RADIUS_LABELS[scope], ylabel=metric.title, xlim=radii[[0, -1]])
    if metric.percent:
        ax.yaxis.set_major_formatter(FuncFormatter(lambda share, _: f"{100 * share:.6g}%"))
    # Leave room for the legend, but show no value that the metric cannot take.
    room, (least, most) = 0.3 * (upper.max() - lower.min()), metric.bounds
    ax.set_ylim(max(least, lower.min() - room), min(most, upper.max() + room))
    ax.spines[["top", "right"]].set_visible(False)
    ax.grid(color="0.92", linewidth=0.6)
    ax.set_axisbelow(True)
    ax.legend(loc="best", edgecolor="none", framealpha=0.9, fontsize="small")
    return ax

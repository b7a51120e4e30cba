"""Our certificate for a decision that the paper audits."""

import math

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.patches import Patch

from reproduce.figures.stephenson import panels
from reproduce.figures.style import GREEN

CAPTION = (
    "The certificate is ours, not the paper's. It bounds the decision over every kernel whose "
    "variances all lie within a factor γ of the fitted kernel's. The range that is drawn also "
    "allows for a small rough term."
)


def draw_range(axes: Axes, case: panels.Case) -> panels.Numbers:
    """The statistic's range over all kernels within each factor, against the threshold."""
    certificate = case["certificate"]
    factors, lower, upper = (certificate[key] for key in ("factors", "lower", "upper"))
    axes.fill_between(factors, lower, upper, color=GREEN, alpha=0.3, linewidth=0)
    axes.axhline(case["baseline"], color=panels.ORIGINAL, linewidth=1.1)
    axes.axhline(case["threshold"], **panels.THRESHOLD_STYLE)
    axes.plot(certificate["max_factor"], case["threshold"], "o", color=GREEN, markersize=4)
    axes.set(xscale="log", xlabel="Factor γ from k₀", xlim=(1, max(factors, default=2)))
    panels.label_logarithms(axes.xaxis)
    axes.set_title(f"Certified up to a factor of {_floored(certificate['max_factor'])}")
    return [
        {"series": "range", "x": factors, "lower": lower, "upper": upper},
        {"series": "original", "y": case["baseline"]},
        {"series": "certified factor", "x": certificate["max_factor"], "y": case["threshold"]},
    ]


def handles() -> list[Artist]:
    return [
        *panels.kernel_handles(),
        Patch(color=GREEN, alpha=0.3, linewidth=0, label="Range within a factor γ"),
    ]


def _floored(factor: float) -> str:
    """Rounded down, so that the printed factor is certified too."""
    return f"{math.floor(100 * factor) / 100:.2f}" if factor < 100 else f"{math.floor(factor):,}"

"""The picture of a certificate: a band that widens with the radius."""

from typing import TYPE_CHECKING

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

if TYPE_CHECKING:
    from shiftcert.certificates.certificate import Certificate

BLUE = "#0072B2"
_RADIUS_LABELS = {
    "joint": "Radius of drift",
    "per-class": "Radius of drift in each class",
    "label": "Radius of drift in the class shares",
    "mix": "Radius of drift in the segments' shares",
}


def draw_band(ax: Axes, certificate: "Certificate", up_to: float, title: str) -> None:
    """Draw the lower bound, the upper bound and the limit. The title is never read as mathtext."""
    radii, metric = np.linspace(0, up_to, 201), certificate.metric
    lower, upper = certificate.lower(radii), certificate.upper(radii)
    label = "Approximate bound" if certificate.method == "normal" else "Certified"
    ax.fill_between(radii, lower, upper, color=BLUE, alpha=0.15, linewidth=0)
    ax.plot(radii, upper, color=BLUE, label=label, clip_on=False)
    ax.plot(radii, lower, color=BLUE, clip_on=False)
    exact = "Worst case without sampling error"
    ax.plot(radii, certificate.limit(radii), "--", color=BLUE, linewidth=0.9, label=exact)
    ax.plot([0, up_to], [certificate.estimate] * 2, ":", color="0.2", label="Measured")

    ax.set_title(title, fontsize="medium", parse_math=False, usetex=False)
    ax.set(xlabel=_RADIUS_LABELS[certificate.radius_scope], ylabel=metric.title, xlim=(0, up_to))
    # Leave room for the legend, but show no value that the metric cannot take.
    room, (least, most) = 0.3 * (upper.max() - lower.min()), metric.bounds
    ax.set_ylim(max(least, lower.min() - room), min(most, upper.max() + room))
    style_axes(ax, percent=metric.percent)


def style_axes(ax: Axes, *, percent: bool) -> None:
    """``percent`` is whether the heights are written as percentages."""
    if percent:
        ax.yaxis.set_major_locator(MaxNLocator(7, steps=[1, 2, 5, 10]))
        ax.yaxis.set_major_formatter(lambda share, _: f"{100 * share:.6g}%")
    ax.spines[["top", "right"]].set_visible(False)
    ax.grid(color="0.92", linewidth=0.6)
    ax.set_axisbelow(True)

"""The picture of a certificate."""

from typing import TYPE_CHECKING

import numpy as np

from shiftcert.errors import InputError
from shiftcert.sample.metrics import METRICS

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from shiftcert.certificates.certificate import Certificate

_BLUE = "#0072B2"
_RADIUS_LABELS = {
    "joint": "Hellinger radius",
    "per-class": "Hellinger radius of each class",
    "label": "Hellinger radius of the class shares",
}


def draw_certificate(cert: "Certificate", ax: "Axes | None", up_to: float, title: str) -> "Axes":
    """Draw on ``ax``, or on a new figure. The title is shown as it is, never as mathtext."""
    if up_to == 0:
        raise InputError("the plot needs a radius above 0", option="up_to")
    if ax is None:
        from matplotlib import pyplot

        ax = pyplot.figure(figsize=(6, 4), layout="constrained").add_subplot()

    radii = np.linspace(0, up_to, 201)
    lower, upper = cert.lower(radii), cert.upper(radii)
    label = f"Certified ({100 * cert.confidence:.10g}% confidence each side)"
    ax.fill_between(radii, lower, upper, color=_BLUE, alpha=0.15, linewidth=0)
    ax.plot(radii, upper, color=_BLUE, label=label, clip_on=False)
    ax.plot(radii, lower, color=_BLUE, clip_on=False)
    label = "Worst case without sampling error"
    ax.plot(radii, cert.limit(radii), color=_BLUE, linestyle="--", linewidth=0.9, label=label)
    label = f"On the sample: {cert.estimate:.4g}"
    ax.plot([0, up_to], [cert.estimate] * 2, color="0.2", linestyle=":", label=label)

    name = METRICS[cert.metric].title if cert.metric in METRICS else "Loss"
    shift = "label shift" if cert.shift == "label" else "any shift"
    method = "Gramian" if cert.method == "gramian" else cert.method
    heading = title or f"{name} under {shift} (n = {cert.n:,}, {method} method)"
    ax.set_title(heading, fontsize="medium", parse_math=False, usetex=False)
    ax.set(xlabel=_RADIUS_LABELS[cert.radius_scope], ylabel=name, xlim=(0, up_to))
    # Leave room for the legend, but show no value that the metric cannot take.
    room = 0.3 * (upper.max() - lower.min())
    ax.set_ylim(max(cert.bounds[0], lower.min() - room), min(cert.bounds[1], upper.max() + room))
    ax.spines[["top", "right"]].set_visible(False)
    ax.grid(color="0.92", linewidth=0.6)
    ax.set_axisbelow(True)
    ax.legend(loc="best", edgecolor="none", framealpha=0.9, fontsize="small")
    return ax

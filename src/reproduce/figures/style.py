"""The one look of every figure, sized for print and in colours safe for colour-blind readers."""

import textwrap
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler
from numpy.typing import NDArray

# Those of seaborn's "colorblind" palette.
PALETTE = BLUE, ORANGE, GREEN, VERMILION, PURPLE, BROWN, PINK, GREY, YELLOW, SKY = (
    *("#0173b2", "#de8f05", "#029e73", "#d55e00", "#cc78bc"),
    *("#ca9161", "#fbafe4", "#949494", "#ece133", "#56b4e9"),
)
INK = "#262626"
MUTED = "#666666"

PAGE_WIDTH = 7.2  # inches: both columns of a paper

_LOOK: dict[Any, Any] = {
    "font.family": "DejaVu Sans",  # ships with Matplotlib, so every machine draws the same figure
    "font.size": 8,
    "text.color": INK,
    "figure.labelsize": 8,
    "axes.titlesize": 8,
    "axes.labelsize": 8,
    "axes.labelcolor": INK,
    "axes.edgecolor": INK,
    "axes.linewidth": 0.7,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.prop_cycle": cycler(color=PALETTE),
    "axes.axisbelow": True,
    "axes.grid": True,
    "grid.color": "0.92",
    "grid.linewidth": 0.5,
    "legend.fontsize": 7.5,
    "legend.title_fontsize": 7.5,
    "legend.frameon": False,
    "lines.linewidth": 1.3,
    "lines.markersize": 4.8,
    "lines.solid_capstyle": "round",
    "patch.linewidth": 0.8,
    "patch.edgecolor": "w",
    "patch.force_edgecolor": True,
    "pdf.fonttype": 42,  # publishers reject Type 3 fonts
    **{
        f"{axis}tick.{name}": value
        for axis in "xy"
        for name, value in {
            "color": INK,
            "labelsize": 7,
            "major.size": 3,
            "major.width": 0.7,
            "minor.size": 1.5,
            "minor.width": 0.5,
        }.items()
    },
}


def new_figure(
    rows: int = 1,
    columns: int = 1,
    *,
    width: float = PAGE_WIDTH,
    height: float = 2.6,
    **subplots: Any,
) -> tuple[Figure, NDArray[Any]]:
    """A figure of the given size in inches, and its ``rows`` by ``columns`` array of axes."""
    mpl.rcdefaults()  # whatever the user's matplotlibrc says
    mpl.rcParams.update(_LOOK)
    figure = Figure(figsize=(width, height), layout="constrained")
    return figure, np.asarray(figure.subplots(rows, columns, squeeze=False, **subplots))


def literal(text: str, *, wrap: int | None = None) -> str:
    """A user's text, safe from being read as mathtext, in lines of at most ``wrap`` characters."""
    if wrap is not None:
        text = textwrap.fill(text, wrap, break_on_hyphens=False)
    return text.replace("$", r"\$")

"""The one look of every figure, sized for print and in colours safe for colour-blind readers."""

import textwrap
from typing import Any

import matplotlib as mpl
import numpy as np
import seaborn as sns
from matplotlib.figure import Figure
from numpy.typing import NDArray

PALETTE: list[str] = list(sns.color_palette("colorblind").as_hex())
BLUE, ORANGE, GREEN, VERMILION, PURPLE, BROWN, PINK, GREY, YELLOW, SKY = PALETTE
INK = "#262626"
MUTED = "#666666"

PAGE_WIDTH = 7.2  # inches: both columns of a paper

# Where a printed page needs something other than seaborn's theme.
_FOR_PRINT = {
    "axes.titlesize": 8,
    "axes.linewidth": 0.7,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "figure.labelsize": 8,
    "grid.color": "0.92",
    "grid.linewidth": 0.5,
    "legend.frameon": False,
    "lines.linewidth": 1.3,
    "pdf.fonttype": 42,  # publishers reject Type 3 fonts
    "xtick.major.size": 3,
    "ytick.major.size": 3,
    "xtick.major.width": 0.7,
    "ytick.major.width": 0.7,
    "xtick.minor.size": 1.5,
    "ytick.minor.size": 1.5,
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
    # This font ships with Matplotlib, so every machine draws the same figure.
    sns.set_theme("paper", "ticks", PALETTE, font="DejaVu Sans", font_scale=5 / 6, rc=_FOR_PRINT)
    figure = Figure(figsize=(width, height), layout="constrained")
    return figure, np.asarray(figure.subplots(rows, columns, squeeze=False, **subplots))


def literal(text: str, *, wrap: int | None = None) -> str:
    """A user's text, safe from being read as mathtext, in lines of at most ``wrap`` characters."""
    if wrap is not None:
        text = textwrap.fill(text, wrap, break_on_hyphens=False)
    return text.replace("$", r"\$")

"""Figures of several panels: their grid, titles and legend."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from reproduce.figures.style import MUTED, PAGE_WIDTH, literal, new_figure

METRIC_NAMES = {"error": "Classification error", "jsd": "JSD loss", "auc": "AUC"}
# Inches, by the number of columns.
_PLOT_HEIGHTS = {1: 2.1, 2: 2.1, 3: 1.55, 4: 1.25}


def panel_grid(
    count: int, stacked: int = 1, most_columns: int = 4
) -> tuple[Figure, list[list[Axes]]]:
    """Room for ``count`` panels in even rows, each a column of ``stacked`` axes."""
    rows = math.ceil(count / most_columns)
    columns = math.ceil(count / rows)
    figure, axes = new_figure(
        rows * stacked,
        columns,
        width=PAGE_WIDTH if columns > 1 else PAGE_WIDTH / 2,
        height=rows * (stacked * (_PLOT_HEIGHTS[columns] + 0.3) + 0.5),
    )
    cells = [list(cell) for block in np.split(axes, rows) for cell in block.T]
    for cell in cells[count:]:
        for unused in cell:
            unused.remove()
    return figure, cells[:count]


def rows_text(n: int) -> str:
    return f"n\N{NO-BREAK SPACE}=\N{NO-BREAK SPACE}{n:,}"


def title_axes(axes: Axes, *lines: str) -> None:
    axes.set_title("\n".join(literal(line, wrap=_characters_across(axes)) for line in lines))


def label_axes(axes: Axes, x: str, y: str) -> None:
    """Label x, and y in the first column only."""
    axes.set_xlabel(literal(x, wrap=_characters_across(axes)))
    place = axes.get_subplotspec()
    axes.set_ylabel(y if place is None or place.is_first_col() else "")


def draw_spread(axes: Axes, x: Any, curves: Sequence[Any], colour: str) -> None:
    """Shade from the least to the most of several seeds' curves."""
    if len(curves) > 1:
        low, high = np.min(curves, axis=0), np.max(curves, axis=0)
        axes.fill_between(x, low, high, color=colour, alpha=0.25, lw=0, zorder=2.5)


def draw_gap(axes: Axes, reason: str) -> None:
    """Say why a panel is empty."""
    axes.grid(False)
    text = literal(f"Not available: {reason}.", wrap=_characters_across(axes) - 2)
    axes.text(
        0.5, 0.5, text, transform=axes.transAxes, ha="center", va="center", size=6.5, color=MUTED
    )


def add_legend(figure: Figure) -> None:
    """One legend below all panels, with each label once."""
    entries = {
        literal(label): handle
        for axes in figure.axes
        for handle, label in zip(*axes.get_legend_handles_labels(), strict=True)
    }
    if not entries:
        return
    # A character is about 0.055 inches wide, and an entry's key 0.55.
    widths = [0.055 * len(label) + 0.55 for label in entries]
    if sum(widths) < figure.get_figwidth():
        columns = len(entries)
    else:
        columns = 2 if 2 * max(widths) < figure.get_figwidth() else 1
    figure.set_figheight(figure.get_figheight() + 0.1 + 0.15 * math.ceil(len(entries) / columns))
    figure.legend(
        entries.values(), entries, loc="outside lower center", ncols=columns, labelspacing=0.3
    )


def _characters_across(axes: Axes) -> int:
    figure, grid = axes.get_figure(root=True), axes.get_gridspec()
    assert figure is not None
    assert grid is not None
    return int(15 * (figure.get_figwidth() - 0.3) / grid.ncols) - 1

"""Figures with one panel per model: their grid, titles and legend."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from reproduce.figures.style import MUTED, PAGE_WIDTH, literal, new_figure
from reproduce.figures.weber.figure_job import Material, Result, Table

MAX_COLUMNS = 4


@dataclass(frozen=True)
class Panel:
    """One model: its names, and for each seed its certificates and its table of points."""

    model: str
    data: str
    results: list[Result]
    tables: list[Table]
    jsd_from: Panel | None = None

    @property
    def result(self) -> Result:
        return self.results[0]

    def showing(self, metric: str) -> Panel:
        """The model whose result stands in this one's place."""
        return self.jsd_from if self.jsd_from and metric == "jsd" else self


def panels_of(material: Material) -> list[Panel]:
    """A model that lends its JSD to another's column has no column of its own."""
    tables = material.points or [[]] * len(material.titles)
    panels = {
        title["name"]: Panel(title["model"], title["data"], results, points)
        for title, results, points in zip(material.titles, material.results, tables, strict=True)
    }
    lenders = {title["name"]: title.get("jsd_from") for title in material.titles}
    return [
        replace(panel, jsd_from=panels.get(lenders[name]))
        for name, panel in panels.items()
        if name not in lenders.values()
    ]


def panel_grid(
    count: int, stacked: int = 1, most_columns: int = MAX_COLUMNS
) -> tuple[Figure, list[list[Axes]]]:
    """Room for ``count`` panels in even rows, each a column of ``stacked`` axes."""
    rows = math.ceil(count / most_columns)
    columns = math.ceil(count / rows)
    plot_height = {1: 2.3, 2: 2.3, 3: 1.75, 4: 1.45}[columns] * (1 if stacked == 1 else 0.95)
    figure, axes = new_figure(
        rows * stacked,
        columns,
        width=PAGE_WIDTH if columns > 1 else PAGE_WIDTH / 2,
        height=0.35 + rows * (stacked * (plot_height + 0.1) + 0.75),
    )
    cells = [list(cell) for block in np.split(axes, rows) for cell in block.T]
    for cell in cells[count:]:
        for unused in cell:
            unused.remove()
    return figure, cells[:count]


def metric_grid(material: Material) -> tuple[Figure, list[tuple[Axes, Panel, str]]]:
    """A titled column for each model, with a row for each metric."""
    panels = panels_of(material)
    figure, cells = panel_grid(len(panels), stacked=len(material.metrics))
    places = []
    for panel, column in zip(panels, cells, strict=True):
        for axes, metric in zip(column, material.metrics, strict=True):
            if axes is column[0] or any(each.jsd_from for each in panels):
                title_panel(axes, panel.showing(metric))
            places.append((axes, panel.showing(metric), metric))
    return figure, places


def title_panel(axes: Axes, panel: Panel) -> None:
    """Name the model and the data that really ran, and the number of rows."""
    title_axes(axes, panel.model, f"{panel.data}, {rows_text(panel.result['n'])}")


def rows_text(n: int) -> str:
    return f"n\N{NO-BREAK SPACE}=\N{NO-BREAK SPACE}{n:,}"


def title_axes(axes: Axes, *lines: str) -> None:
    axes.set_title("\n".join(literal(line, wrap=_characters_across(axes)) for line in lines))


def label_axes(axes: Axes, x: str, y: str) -> None:
    """Label x, and y in the first column only."""
    axes.set_xlabel(literal(x, wrap=_characters_across(axes)))
    if (place := axes.get_subplotspec()) is None or place.is_first_col():
        axes.set_ylabel(y)


def draw_spread(axes: Axes, x: Any, curves: Sequence[Any], colour: str) -> None:
    """Shade from the least to the most of several curves."""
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


def add_legend(figure: Figure, columns: int = 3) -> None:
    """One legend above all panels, with each label once."""
    entries = {
        label: handle
        for axes in figure.axes
        for handle, label in zip(*axes.get_legend_handles_labels(), strict=True)
    }
    if not entries:
        return
    if figure.get_figwidth() < PAGE_WIDTH:
        columns = 1
    figure.set_figheight(figure.get_figheight() + 0.15 * (math.ceil(len(entries) / columns) - 1))
    figure.legend(
        entries.values(), entries, loc="outside upper center", ncols=columns, labelspacing=0.3
    )


def _characters_across(axes: Axes) -> int:
    figure, grid = axes.get_figure(root=True), axes.get_gridspec()
    assert figure is not None
    assert grid is not None
    return int(15 * (figure.get_figwidth() - 0.3) / grid.ncols) - 1

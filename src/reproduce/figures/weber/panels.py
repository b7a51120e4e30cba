"""Figures with one panel per model: their grid, titles and legend."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from reproduce.figures.figure_job import Table, Title, figure_job
from reproduce.figures.style import MUTED, PAGE_WIDTH, literal, new_figure

MAX_COLUMNS = 4


@dataclass(frozen=True)
class Panel:
    """One model: its names, its certificates, and the table of points drawn with them."""

    model: str
    data: str
    result: dict[str, Any]
    points: Table


def panel_job(draw: Callable[[list[Panel]], Figure], note: str = "") -> Callable[..., None]:
    """The ``main`` of a figure whose result files are one per model."""

    def draw_panels(titles: list[Title], results: list[Any], tables: list[Table]) -> Figure:
        rows = zip(titles, results, tables or [{}] * len(titles), strict=True)
        return draw([Panel(t["model"], t["data"], result, table) for t, result, table in rows])

    return figure_job(draw_panels, note)


def panel_grid(count: int, stacked: int = 1) -> tuple[Figure, list[list[Axes]]]:
    """Room for ``count`` panels in even rows, each a column of ``stacked`` axes."""
    rows = math.ceil(count / MAX_COLUMNS)
    columns = math.ceil(count / rows)
    plot_height = {1: 2.3, 2: 2.3, 3: 1.75, 4: 1.45}[columns] * (1 if stacked == 1 else 0.85)
    figure, axes = new_figure(
        rows * stacked,
        columns,
        width=PAGE_WIDTH if columns > 1 else PAGE_WIDTH / 2,
        height=0.35 + rows * (stacked * plot_height + 0.85),
    )
    cells = [list(cell) for block in np.split(axes, rows) for cell in block.T]
    for cell in cells[count:]:
        for unused in cell:
            unused.remove()
    return figure, cells[:count]


def title_panel(axes: Axes, panel: Panel) -> None:
    """Name the model and the data that really ran, and the number of rows."""
    rows = f"n\N{NO-BREAK SPACE}=\N{NO-BREAK SPACE}{panel.result['n']:,}"
    title_axes(axes, panel.model, f"{panel.data}, {rows}")


def title_axes(axes: Axes, *lines: str) -> None:
    axes.set_title("\n".join(literal(line, wrap=_characters_across(axes)) for line in lines))


def label_axes(axes: Axes, x: str, y: str) -> None:
    """Label x, and y in the first column only."""
    axes.set_xlabel(x)
    if (place := axes.get_subplotspec()) is None or place.is_first_col():
        axes.set_ylabel(y)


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

"""A panel of bounds against the radius, drawn the same way in every figure."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import cycle
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes

from reproduce.figures.saving import Series
from reproduce.figures.style import BLUE, BROWN, GREEN, GREY, INK, PURPLE, SKY, VERMILION
from reproduce.figures.weber.models import Band, Model
from reproduce.figures.weber.panels import (
    METRIC_NAMES,
    draw_gap,
    draw_spread,
    label_axes,
    rows_text,
    title_axes,
)

SIDES = ("upper", "lower")
MEASURED = "Measured without shift"
# Colour and dash both differ, so that close lines stay distinct, also in black and white.
LINES: dict[str, dict[str, Any]] = {
    "released": {"color": GREY, "linestyle": (0, (1, 1.5))},
    "gramian": {"color": INK, "linestyle": (0, (4, 1.6)), "linewidth": 1.1},
    "sharp": {"color": BLUE},
    "label": {"color": VERMILION, "linestyle": (0, (5, 1, 1, 1))},
}
COLOURS_OF_OTHER_BOUNDS = (PURPLE, BROWN, SKY)


class View(NamedTuple):
    """The largest radius that a panel shows, and the least range of its vertical axis."""

    reach: float
    bottom: float = np.inf
    top: float = -np.inf


@dataclass
class Panel:
    """One metric of one model. It keeps the numbers that it draws, and the bounds' captions."""

    axes: Axes
    model: Model
    metric: str
    view: View
    numbers: list[Series] = field(default_factory=list)
    captions: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.axes.set_xlim(-0.04 * self.view.reach, self.view.reach)
        self.axes.locator_params(nbins=6, steps=[1, 2, 5, 10])
        label_axes(self.axes, "Hellinger distance ρ", METRIC_NAMES[self.metric])
        if not self.is_available:
            draw_gap(self.axes, self.model.result["unavailable"][self.metric])

    @property
    def is_available(self) -> bool:
        return self.metric in self.model.result["metrics"]

    def add_title(self, prefix: str = "") -> None:
        """Name the model and the data that really ran, and the number of rows."""
        rows = rows_text(self.model.result["n"])
        title_axes(self.axes, prefix + self.model.title, f"{self.model.data}, {rows}")

    def record(self, series: str, radius: Any, value: Any, **more: Any) -> None:
        """Keep numbers for the figure's table, and widen the vertical axis if they need it."""
        names = {"data": self.model.data, "model": self.model.title, "metric": self.metric}
        self.numbers.append({**names, "series": series, **more, "radius": radius, "value": value})
        drawn = np.hstack([each["value"] for each in self.numbers])
        bottom = min(self.view.bottom, drawn.min() - 0.02)
        self.axes.set_ylim(bottom, max(self.view.top, drawn.max() + 0.02))

    def draw_measured(self) -> None:
        estimate = self.model.result["metrics"][self.metric]["estimate"]
        style: dict[str, Any] = {"color": GREEN, "ls": "--", "lw": 1, "marker": "D", "ms": 4}
        ends = [0, self.view.reach], [estimate, estimate]
        self.axes.plot(*ends, label=MEASURED, markevery=[0], zorder=5, **style)
        self.record(MEASURED, 0, estimate)

    def draw_papers_bound(self, sides: Sequence[str] = SIDES) -> None:
        """As the authors' code computes and draws it. It differs from ours for the AUC alone."""
        bands = self.model.bands(self.metric)
        name = "released" if "released" in bands else "gramian"
        self.captions.append(bands[name]["caption"])
        for side in sides:
            label = f"Gramian {side} bound" + (", as released" if name == "released" else "")
            marker = "v" if side == "upper" else "^"
            step = max(1, round(self._shown().sum() / 8))
            style = {"color": INK, "lw": 1.5, "marker": marker, "ms": 4, "markevery": step}
            self._draw_side(name, side, label, {**style, "label": label})

    def draw_bounds(self, covering: Sequence[str], sides: Sequence[str] = SIDES) -> dict[str, Band]:
        """Draw each stored bound that covers one of these shifts. Return them, with colours."""
        colours, drawn = cycle(COLOURS_OF_OTHER_BOUNDS), {}
        for name, band in self.model.bands(self.metric).items():
            if band["covers"] not in covering:
                continue
            style = LINES.get(name) or {"color": next(colours)}
            for side in sides:
                self._draw_side(name, side, band["label"], {**style, "label": band["label"]})
            self.captions.append(band["caption"])
            drawn[name] = band | {"color": style["color"]}
        if clusters := self.model.result.get("clusters"):
            self.captions.append(
                f"On {self.model.data}, our bounds allow for dependence within {clusters:,} "
                "clusters of rows, and the Gramian bound does not."
            )
        return drawn

    def _shown(self) -> Any:
        return np.array(self.model.result["radii"]) <= self.view.reach

    def _draw_side(self, name: str, side: str, label: str, style: dict[str, Any]) -> None:
        shown = self._shown()
        radii = np.array(self.model.result["radii"])[shown]
        curves = [
            np.array(result["metrics"][self.metric]["bounds"][name][side])[shown]
            for result in self.model.results
        ]
        self.axes.plot(radii, curves[0], zorder=4, clip_on=False, **style)
        draw_spread(self.axes, radii, curves, style["color"])
        for repeat, curve in enumerate(curves):
            self.record(label, radii, curve, side=side, **repeat_column(repeat, len(curves)))


def repeat_column(repeat: int, repeats: int) -> dict[str, int]:
    """A run of several seeds numbers them in its tables, from 0."""
    return {"repeat": repeat} if repeats > 1 else {}


def worse_side(metric: str) -> str:
    return "lower" if metric == "auc" else "upper"


def captions_of(panels: Sequence[Panel]) -> list[str]:
    return [caption for panel in panels for caption in panel.captions]


def numbers_of(panels: Sequence[Panel]) -> list[Series]:
    return [series for panel in panels for series in panel.numbers]

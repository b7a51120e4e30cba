"""The models that a figure shows, with their stored bounds."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any

from reproduce.figures.weber.figure_job import Material, Result, Table

Band = dict[str, Any]  # lower and upper at each radius; label, caption and what it covers


@dataclass(frozen=True)
class Model:
    """One model: its names, and for each seed its certificates and its table of points."""

    title: str
    data: str
    dataset: str | None
    results: list[Result]
    tables: list[Table]
    jsd_from: Model | None = None

    @property
    def result(self) -> Result:
        return self.results[0]

    def showing(self, metric: str) -> Model:
        """The model whose result stands in this one's place."""
        return self.jsd_from if self.jsd_from and metric == "jsd" else self

    def bands(self, metric: str) -> dict[str, Band]:
        """Tables of version 0.2 and earlier hold a band's ends, but no words."""
        stored = self.result["metrics"].get(metric, {}).get("bounds", {})
        covers = {"label": "label", "released": "none"}
        return {
            name: {"label": name, "caption": "", "covers": covers.get(name, "any"), **band}
            for name, band in stored.items()
        }


def models_of(material: Material) -> list[Model]:
    """A model that lends its JSD to another's column has no column of its own."""
    tables = material.points or [[]] * len(material.titles)
    models = {
        title["name"]: Model(title["model"], title["data"], title["dataset"], results, points)
        for title, results, points in zip(material.titles, material.results, tables, strict=True)
    }
    lenders = {title["name"]: title["jsd_from"] for title in material.titles}
    return [
        replace(model, jsd_from=models.get(lenders[name]))
        for name, model in models.items()
        if name not in lenders.values()
    ]

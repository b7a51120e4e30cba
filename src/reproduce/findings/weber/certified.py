"""A model's stored certificates, as the findings quote them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

Result = dict[str, Any]

PAPER = "Weber et al. 2022"
# The one radius of all criteria: about as far as collecting a test set anew moves it (Figure 14).
RADIUS = 0.1
METRIC_NAMES = {"error": "error", "jsd": "JSD loss", "auc": "AUC"}


@dataclass(frozen=True)
class Model:
    """``is_papers`` says that it is of the paper's kind, and ran on the paper's data."""

    name: str
    data: str
    result: Result
    dataset: str | None = None
    is_papers: bool = False

    def __str__(self) -> str:
        return f"{self.name} ({self.data})"

    def has(self, metric: str) -> bool:
        return metric in self.result["metrics"]

    def estimate(self, metric: str) -> float:
        return self.result["metrics"][metric]["estimate"]

    def bound(self, metric: str, name: str, radii: Any = RADIUS) -> Any:
        """The bound on the worse side, at radii that are on the result's grid."""
        band = self.result["metrics"][metric]["bounds"][name]
        return np.interp(radii, self.result["radii"], band["lower" if metric == "auc" else "upper"])

    def quoted(self, metric: str, name: str) -> str:
        """The bound at the radius, rounded outwards."""
        outwards = math.floor if metric == "auc" else math.ceil
        return written(metric, outwards(1000 * self.bound(metric, name)) / 1000)

    def lead_kept(self, metric: str, name: str = "gramian") -> float:
        """The share of the measured lead over a uniform guess that a bound keeps."""
        guess = self.result["metrics"][metric]["uniform_guess"]
        sign = 1 if metric == "auc" else -1
        kept = sign * (self.bound(metric, name) - guess)
        return float(kept / (sign * (self.estimate(metric) - guess))) if kept > 0 else 0.0


def written(metric: str, value: float) -> str:
    return f"{value:.1%}" if metric == "error" else f"{value:.3f}"


def span(values: Any, form: str) -> str:
    least, most = format(np.min(values), form), format(np.max(values), form)
    return least if least == most else f"{least} to {most}"


def listed(names: Sequence[object]) -> str:
    *others, last = map(str, names)
    return f"{', '.join(others)} and {last}" if others else last


def prefer_papers(models: list[Model]) -> tuple[list[Model], str]:
    """The paper's models if any ran. Otherwise all, and the words for a finding's stand-in."""
    papers = [model for model in models if model.is_papers]
    if papers or not models:
        return papers, ""
    return models, "a stand-in for the paper's model or data"

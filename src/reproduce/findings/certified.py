"""A model's stored certificates, as the findings quote them."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

Result = dict[str, Any]

RADIUS = 0.1  # about as far as collecting a test set anew moves it; see Figure 14


@dataclass(frozen=True)
class Model:
    name: str
    data: str
    result: Result

    def has(self, metric: str) -> bool:
        return metric in self.result["metrics"]

    def estimate(self, metric: str) -> float:
        return self.result["metrics"][metric]["estimate"]

    def bound(self, metric: str, certificate: str, radii: Any) -> Any:
        """The bound on the worse side, at radii that are on the certificate's grid."""
        band = self.result["metrics"][metric]["bounds"][certificate]
        return np.interp(radii, self.result["radii"], band["lower" if metric == "auc" else "upper"])

    def percent(self, certificate: str, radius: float) -> str:
        """The bound on the error, rounded up."""
        return f"{math.ceil(1000 * self.bound('error', certificate, radius)) / 10:.1f}%"

    def lead_kept(self, metric: str) -> float:
        """The share of the measured lead over a uniform guess that the paper's bound keeps."""
        guess = self.result["metrics"][metric]["uniform_guess"]
        sign = 1 if metric == "auc" else -1
        kept = sign * (self.bound(metric, "gramian", RADIUS) - guess)
        return float(kept / (sign * (self.estimate(metric) - guess))) if kept > 0 else 0.0


def span(values: Any, form: str) -> str:
    least, most = format(np.min(values), form), format(np.max(values), form)
    return least if least == most else f"{least} to {most}"

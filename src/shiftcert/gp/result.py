"""The outcome of an audit."""

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from shiftcert.gp.inputs import as_points
from shiftcert.gp.kernels.vocabulary import gram
from shiftcert.gp.model.distances import DISTANCE_TITLES
from shiftcert.gp.model.process import GaussianProcess
from shiftcert.gp.model.uncertainty import Uncertainty
from shiftcert.gp.search.picture import picture_of

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Array = NDArray[np.float64]


def format_number(value: float, digits: int = 3) -> str:
    """To `digits` significant digits, as 2620 and not 2.62e+03."""
    return f"{float(f'{value:.{digits}g}'):.15g}"


@dataclass(frozen=True, eq=False, repr=False)
class Audit:
    """The verdict, the alternative kernel, and the evidence.

    Attributes:
        baseline: The statistic under the user's kernel.
        value: The exact statistic under the alternative kernel.
        crossed: Whether `value` is past the threshold. If not, the alternative is the kernel
            that came closest.
        size: The least ε of a spectral perturbation, or a warp's root mean square displacement.
        distances: All six, between the two covariance matrices on the training inputs.
    """

    model: GaussianProcess
    alternative: GaussianProcess
    at: Array
    statistic: str
    threshold: float
    baseline: float
    value: float
    crossed: bool
    perturbation: str
    size: float
    distance_name: str
    distances: dict[str, float]
    uncertainty: Uncertainty
    percentile: float
    seed: int
    notes: tuple[str, ...] = ()

    def __repr__(self) -> str:
        return (
            f"Audit(verdict={self.verdict!r}, baseline={self.baseline:.6g}, "
            f"value={self.value:.6g}, distance={self.distance:.4g}, cutoff={self.cutoff:.4g})"
        )

    @property
    def verdict(self) -> str:
        """Either "non-robust" or "not-found". A search can never show that a decision is robust."""
        return "non-robust" if self.crossed and self.interchangeable else "not-found"

    @property
    def interchangeable(self) -> bool:
        return self.distance <= self.cutoff

    @property
    def distance(self) -> float:
        return self.distances[self.distance_name]

    @property
    def histograms(self) -> dict[str, Array]:
        """For each distance, its values between the user's kernel and the resampled ones."""
        return self.uncertainty.distances

    @property
    def cutoffs(self) -> dict[str, float]:
        return {n: float(np.percentile(h, self.percentile)) for n, h in self.histograms.items()}

    @property
    def cutoff(self) -> float:
        return self.cutoffs[self.distance_name]

    @property
    def noise(self) -> Array:
        """The variance to add to each diagonal entry of ``kernel(x, x)``, jitter included."""
        return self.alternative.noise_variances.numpy()

    def kernel(self, a: Any, b: Any = None) -> Array:
        """The alternative kernel without noise, on the same scale as the model's own kernel."""
        columns = self.model.x.shape[1]
        rows = as_points(a, "a", columns)
        others = rows if b is None else as_points(b, "b", columns)
        return gram(self.alternative.kernel, rows, others).numpy()

    def predict(self, at: Any) -> tuple[Array, Array]:
        """The posterior mean and standard deviation under the alternative kernel."""
        return self.alternative.predict(at)

    def format(self, value: float) -> str:
        """A value of the statistic, with enough digits to tell the baseline from the threshold."""
        largest = max(abs(self.baseline), abs(self.threshold))
        extra = max(0, math.ceil(math.log10(largest / abs(self.threshold - self.baseline))))
        return format_number(value, 3 + extra)

    @property
    def summary(self) -> str:
        """The finding as one paragraph."""
        change = "Warping the inputs" if self.perturbation == "warp" else "Reshaping the spectrum"
        baseline, threshold = self.format(self.baseline), self.format(self.threshold)
        caveat = "This does not show that the decision is robust."
        if not self.crossed:
            return (
                f"Non-robustness not found. {change} moved the {self.statistic} from {baseline} to "
                f"{self.format(self.value)}, and not past the threshold of {threshold}. {caveat}"
            )
        title = DISTANCE_TITLES[self.distance_name]
        distance, cutoff = format_number(self.distance), format_number(self.cutoff)
        evidence = (
            f"{change} moves the {self.statistic} from {baseline} past the threshold of "
            f"{threshold}. The two kernels differ by {distance} ({title}), while "
            f"{self.percentile:g}% of resampled hyperparameters stay within {cutoff}"
        )
        if self.interchangeable:
            return f"Non-robust. {evidence}, so the kernels count as interchangeable."
        return f"Non-robustness not found. {evidence}, so they are not interchangeable. {caveat}"

    def picture(self, grid: Any = None, draws: int = 3, seed: int = 0) -> dict[str, Array]:
        """What `plot` draws, as plain arrays in the units of y. 0 is the user's kernel.

        The keys are grid, x, y, at, mean0, sd0, mean1, sd1, draws0, draws1 and histogram; and
        warped_grid for a warp, or frequencies, density0 and density1 for a spectral perturbation.
        With several input columns, inputs are given as positions along the line from the centre
        of the data (0) through the first point of `at` (1).
        """
        arrays = picture_of(self.model, self.alternative, self.at, grid, draws, seed)
        return arrays | {"histogram": self.histograms[self.distance_name]}

    def plot(self, x_label: str = "x", y_label: str = "y") -> "Figure":
        """Both posteriors, both sets of noise-matched prior draws, and the histogram."""
        from shiftcert.gp.plotting import plot_audit  # Matplotlib is slow to import.

        return plot_audit(self, x_label, y_label)

    def to_dict(self) -> dict[str, Any]:
        """Everything but the kernel and the picture, ready for JSON."""
        return {
            "schema": 1,
            "verdict": self.verdict,
            "summary": self.summary,
            "statistic": self.statistic,
            "at": (self.at[:, 0] if self.at.shape[1] == 1 else self.at).tolist(),
            "threshold": self.threshold,
            "baseline": self.baseline,
            "value": self.value,
            "crossed": self.crossed,
            "interchangeable": self.interchangeable,
            "perturbation": self.perturbation,
            "size": self.size,
            "distance_name": self.distance_name,
            "distance": self.distance,
            "percentile": self.percentile,
            "cutoff": self.cutoff,
            "distances": dict(self.distances),
            "cutoffs": self.cutoffs,
            "uncertainty": self.uncertainty.method,
            "histograms": {name: values.tolist() for name, values in self.histograms.items()},
            "n": len(self.model.x),
            "kernel": self.model.description,
            "hyperparameters": self.model.hyperparameters,
            "jitter": self.model.jitter + self.alternative.jitter,
            "seed": self.seed,
            "notes": list(self.notes),
        }

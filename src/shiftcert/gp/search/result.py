"""The outcome of an audit."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from shiftcert.gp.certificate import Certificate
from shiftcert.gp.inputs import Array
from shiftcert.gp.model.distances import DISTANCE_TITLES
from shiftcert.gp.model.process import GaussianProcess
from shiftcert.gp.model.uncertainty import Uncertainty
from shiftcert.gp.search.picture import picture_of
from shiftcert.gp.statistic import digits_to_tell_apart, format_number

if TYPE_CHECKING:
    from matplotlib.figure import Figure

# From the calibration in docs/gp-experiments.md, on models that played no part in the defaults.
_FALSE_ALARMS = {
    "strict": "About one solid decision in ten raises this alarm too; the certificate is sharper.",
    "paper": "Most solid decisions fail the paper's test too.",
}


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
        likelihood_loss: How much lower the alternative's log marginal likelihood is.
        objections: Why the strict test discounts the alternative, whatever its distance.
        certificate: That of the same decision, unless the statistic is a function.
        is_level: Whether the statistic is a value of y.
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
    test: str = "paper"
    folds: bool = False
    likelihood_loss: float = 0.0
    objections: tuple[str, ...] = ()
    certificate: Certificate | None = None
    is_level: bool = True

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
        return not self.objections and self.distance <= self.cutoff

    @property
    def distance(self) -> float:
        return self.distances[self.distance_name]

    @property
    def histograms(self) -> Mapping[str, Array]:
        """For each distance, its values between the user's kernel and the resampled ones."""
        return self.uncertainty.distances

    @property
    def cutoffs(self) -> dict[str, float]:
        return {n: float(np.percentile(h, self.percentile)) for n, h in self.histograms.items()}

    @property
    def cutoff(self) -> float:
        return float(np.percentile(self.histograms[self.distance_name], self.percentile))

    @property
    def noise(self) -> Array:
        """The variance to add to each diagonal entry of ``kernel(x, x)``, jitter included."""
        return self.alternative.noise_variances.numpy()

    def kernel(self, a: Any, b: Any = None) -> Array:
        """The alternative kernel without noise, on the same scale as the model's own kernel."""
        return self.alternative.as_plain()(a, b)

    def predict(self, at: Any) -> tuple[Array, Array]:
        """The posterior mean and standard deviation under the alternative kernel."""
        return self.alternative.predict(at)

    def format(self, value: float) -> str:
        """A value of the statistic, with enough digits to tell the baseline from the threshold."""
        return format_number(value, digits_to_tell_apart(self.baseline, self.threshold))

    @property
    def summary(self) -> str:
        """The finding as one paragraph."""
        if (certificate := self.certificate) is None:
            return self._finding
        reach = f"up to a factor of {certificate.format_factor()}"
        return (
            f"{self._finding} The threshold is {format_number(certificate.z_score)} sd away, and "
            f"the decision is certified {reach if certificate.survives(1) else 'at no factor'}."
        )

    @property
    def _finding(self) -> str:
        change = "Warping the inputs" if self.perturbation == "warp" else "Reshaping the spectrum"
        baseline, threshold = self.format(self.baseline), self.format(self.threshold)
        caveat = "The search alone does not show that the decision is robust."
        if not self.crossed:
            return (
                f"Non-robustness not found. {change} moved the {self.statistic} from {baseline} to "
                f"{self.format(self.value)}, and not past the threshold of {threshold}. {caveat}"
            )
        crossing = (
            f"{change} moves the {self.statistic} from {baseline} past the threshold of {threshold}"
        )
        if self.objections:
            reasons = "; ".join(self.objections)
            return f"Non-robustness not found. {crossing}, but {reasons}. {caveat}"
        title = DISTANCE_TITLES[self.distance_name]
        distance, cutoff = format_number(self.distance), format_number(self.cutoff)
        evidence = (
            f"{crossing}. The two kernels differ by {distance} ({title}), while "
            f"{self.percentile:g}% of resampled hyperparameters stay within {cutoff}"
        )
        if self.interchangeable:
            alarms = _FALSE_ALARMS[self.test]
            return f"Non-robust. {evidence}, so the kernels count as interchangeable. {alarms}"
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
        from shiftcert.gp import plotting  # Matplotlib is slow to import.

        headline = "Non-robustness not found: no kernel tried crosses the threshold"
        if self.verdict == "non-robust":
            headline = "Non-robust: an interchangeable kernel crosses the threshold"
        elif self.crossed and self.distance <= self.cutoff:
            fault = "folds the inputs" if self.folds else "fits badly or moves the inputs far"
            headline = f"Non-robustness not found: the kernel that crosses {fault}"
        elif self.crossed:
            headline = "Non-robustness not found: the kernel that crosses is too different"
        values = (self.baseline, self.value, self.threshold)
        marks = plotting.Marks(self.statistic, values, self.format, self.is_level, x_label, y_label)
        test = plotting.Test(
            DISTANCE_TITLES[self.distance_name],
            self.uncertainty.method,
            self.percentile,
            self.cutoff,
            self.distance,
        )
        return plotting.draw_audit(self.picture(), headline, marks, test, self.at.shape[1] > 1)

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
            "test": self.test,
            "folds": self.folds,
            "likelihood_loss": self.likelihood_loss,
            "objections": list(self.objections),
            "z_score": self.certificate and self.certificate.z_score,
            "max_factor": self.certificate and self.certificate.max_factor,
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

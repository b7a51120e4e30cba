"""The outcome of an audit."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from shiftcert.gp.certificate import Certificate
from shiftcert.gp.inputs import Array
from shiftcert.gp.kernels.reshaped import SpectralKernel
from shiftcert.gp.kernels.tree import gram
from shiftcert.gp.kernels.warped import WarpedKernel
from shiftcert.gp.model.distances import DISTANCE_TITLES, DistancesFrom
from shiftcert.gp.model.process import GaussianProcess
from shiftcert.gp.model.uncertainty import Uncertainty
from shiftcert.gp.search.decision import Decision
from shiftcert.gp.search.picture import picture_of
from shiftcert.gp.statistic import digits_to_tell_apart, format_number

if TYPE_CHECKING:
    from matplotlib.figure import Figure

# A loss of log marginal likelihood that is a Bayes factor of about 150.
_POOR_FIT = 5.0
# In standard deviations of the inputs. With several columns, a warp can carry `at` through empty
# space, which neither the likelihood nor a distance sees.
_FURTHEST_WARP = 0.15


@dataclass(frozen=True, eq=False, repr=False)
class Audit:
    """The kernel that the search `found`, the evidence on it, and the verdict.

    If no kernel crossed the threshold, this is the one that came closest. `certificate` is that
    of the same decision, unless the statistic is a function.
    """

    decision: Decision
    found: WarpedKernel | SpectralKernel
    uncertainty: Uncertainty
    certificate: Certificate | None
    test: str
    distance_name: str
    percentile: float
    seed: int

    def __repr__(self) -> str:
        return (
            f"Audit(verdict={self.verdict!r}, baseline={self.baseline:.6g}, "
            f"value={self.value:.6g}, distance={self.distance:.4g}, cutoff={self.cutoff:.4g})"
        )

    def __bool__(self) -> bool:
        return self.passed

    @property
    def passed(self) -> bool:
        """Whether nothing was found against the decision, which does not show that it is robust."""
        return not (self.crossed and self.interchangeable)

    @property
    def verdict(self) -> str:
        return "not-found" if self.passed else "non-robust"

    @property
    def model(self) -> GaussianProcess:
        return self.decision.model

    @cached_property
    def alternative(self) -> GaussianProcess:
        return self.decision.under(self.found)

    @property
    def at(self) -> Array:
        return self.decision.at.numpy()

    @property
    def statistic(self) -> str:
        return self.decision.statistic.description

    @property
    def threshold(self) -> float:
        return self.decision.threshold

    @property
    def baseline(self) -> float:
        """The statistic under the user's kernel."""
        return self.decision.baseline

    @cached_property
    def value(self) -> float:
        """The exact statistic under the alternative kernel."""
        return self.decision.exact_value(self.alternative)

    @cached_property
    def crossed(self) -> bool:
        """Whether `value` is past the threshold by more than rounding error."""
        if not self.decision.is_crossed_by(self.value):
            return False
        _, error = self.decision.progress_and_error(gram(self.found, self.decision.points))
        return abs(self.value - self.threshold) > error * abs(self.decision.gap)

    @property
    def perturbation(self) -> str:
        return "warp" if isinstance(self.found, WarpedKernel) else "spectral"

    @property
    def size(self) -> float:
        """The least ε of a spectral perturbation, or a warp's root mean square displacement."""
        return self.found.size

    @property
    def folds(self) -> bool:
        return isinstance(self.found, WarpedKernel) and self.found.folds

    @cached_property
    def likelihood_loss(self) -> float:
        return self.model.log_marginal_likelihood - self.alternative.log_marginal_likelihood

    @property
    def _faults(self) -> tuple[str, ...]:
        faults = ["the warp folds"] if self.folds else []
        if isinstance(self.found, WarpedKernel):
            moves = self.found.displacement(unit=self.found.warp.scale)
            if moves > _FURTHEST_WARP:
                faults.append(
                    f"the warp moves the inputs by {moves:.2g} sd, which is over {_FURTHEST_WARP}"
                )
        if self.likelihood_loss > _POOR_FIT:
            faults.append(
                "the data reject the alternative: its log marginal likelihood is lower by "
                f"{self.likelihood_loss:,.0f}"
            )
        return tuple(faults)

    @property
    def objections(self) -> tuple[str, ...]:
        """Why the strict test discounts the alternative, whatever its distance."""
        return self._faults if self.test == "strict" else ()

    @property
    def interchangeable(self) -> bool:
        return not self.objections and self.distance <= self.cutoff

    @cached_property
    def distance(self) -> float:
        name, own = self.distance_name, DistancesFrom(self.model.covariance)
        return own.only(name, self.alternative.covariance)[name]

    @cached_property
    def distances(self) -> dict[str, float]:
        """All six, between the two covariance matrices on the training inputs."""
        return DistancesFrom(self.model.covariance)(self.alternative.covariance)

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

    @property
    def notes(self) -> tuple[str, ...]:
        notes = [*self.model.notes, *self.uncertainty.notes]
        if jitter := self.alternative.jitter:
            notes.append(f"The alternative kernel needed a further jitter of {jitter:.2g}.")
        if self.decision.is_crossed_by(self.value) and not self.crossed:
            notes.append(
                "The alternative's statistic is within rounding error of the threshold, so it does "
                "not count as crossing. A model with more noise is better conditioned."
            )
        if self.crossed and self.test == "paper":
            notes += [f"The paper's test does not see that {fault}." for fault in self._faults]
        return tuple(notes)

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
            return f"Non-robust. {evidence}, so the kernels count as interchangeable."
        return f"Non-robustness not found. {evidence}, so they are not interchangeable. {caveat}"

    def picture(self, grid: Any = None, draws: int = 3, seed: int = 0) -> dict[str, Array]:
        """What `plot` draws, as plain arrays in the units of y. 0 is the user's kernel.

        The keys are grid, x, y, at, mean0, sd0, mean1, sd1, draws0, draws1 and histogram; and
        warped_grid for a warp, or frequencies, density0 and density1 for a spectral perturbation.
        With several input columns, inputs are given as positions along the line from the centre
        of the data (0) through the first point of `at` (1).
        """
        arrays = picture_of(self.model, self.alternative, self.decision.at, grid, draws, seed)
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
        is_level, is_slice = self.decision.statistic.is_level, self.model.x.shape[1] > 1
        marks = plotting.Marks(self.statistic, values, self.format, is_level, x_label, y_label)
        test = plotting.Test(
            DISTANCE_TITLES[self.distance_name],
            self.uncertainty.method,
            self.percentile,
            self.cutoff,
            self.distance,
        )
        return plotting.draw_audit(self.picture(), headline, marks, test, is_slice)

    def to_dict(self) -> dict[str, Any]:
        """Everything but the kernel and the picture, ready for JSON."""
        return {
            "schema": 1,
            "verdict": self.verdict,
            "summary": self.summary,
            "statistic": self.statistic,
            "at": self.decision.at.squeeze(1).tolist(),
            "threshold": self.threshold,
            "baseline": self.baseline,
            "value": self.value,
            "crossed": self.crossed,
            "interchangeable": self.interchangeable,
            "test": self.test,
            "folds": self.folds,
            "likelihood_loss": self.likelihood_loss,
            "objections": list(self.objections),
            "z_score": None if self.certificate is None else self.certificate.z_score,
            "max_factor": None if self.certificate is None else self.certificate.max_factor,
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

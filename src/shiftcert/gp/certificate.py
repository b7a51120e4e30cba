"""Does a Gaussian process's decision hold under every kernel within a factor of its own?"""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from numbers import Real
from typing import TYPE_CHECKING, Any

import numpy as np
from scipy.optimize import brentq

from shiftcert.errors import InputError
from shiftcert.gp.band import MAX_FACTOR, Band
from shiftcert.gp.inputs import Array, grid_across
from shiftcert.gp.plain import PlainModel
from shiftcert.gp.reading import read_model
from shiftcert.gp.statistic import (
    Statistic,
    as_threshold,
    define_statistic,
    digits_to_tell_apart,
    format_number,
)

if TYPE_CHECKING:
    from matplotlib.figure import Figure

DEFAULT_FACTOR = 1.5
_PRECISION = 1e-9


def certify(
    model: Any,
    *,
    at: Any,
    threshold: float | None = None,
    statistic: str = "mean",
    q: float | None = None,
    with_noise: bool = False,
    factor: float | None = None,
    rough: bool = True,
) -> "Certificate":
    """The exact range of a statistic over all kernels within a factor of the model's.

    Within a factor γ means that no level, slope or contrast of the function has a prior variance
    more than γ times larger or smaller. The noise and the prior mean are held. For the proof, see
    docs/guarantees.md.

    Args:
        model: A fitted scikit-learn GaussianProcessRegressor, a GPyTorch or BoTorch exact GP, or
            the result of `fit`, with any kernel. It is left unchanged.
        at: The inputs that the decision is about.
        threshold: In the units of the predictions, on either side of the model's own statistic.
            By default 0 for "difference", and for "argmax" and "argmin", where it is the lead
            that the best point must keep. There, -ε asks whether it stays within ε of the best.
        statistic: The "mean", "max" or "min" over `at` of the posterior mean; the "quantile" `q`,
            at its highest over `at` if q ≥ 0.5 and otherwise at its lowest; the "difference" of
            two points' means; or, for "argmax" and "argmin", the best point's lead over the next.
        q: The level of the quantile.
        with_noise: Whether the quantile is that of a new observation, or of the function.
        factor: The factor that the decision must survive to be `certified`.
        rough: Whether the band also holds kernels much rougher than the model's.

    Example:
        >>> from sklearn.gaussian_process import GaussianProcessRegressor
        >>> x = np.arange(6.0)[:, None]
        >>> model = GaussianProcessRegressor(alpha=0.01, optimizer=None).fit(x, np.sin(x))
        >>> cert = certify(model, at=2.5, threshold=0.8, rough=False)
        >>> print(f"{cert.lower(2):.3f} {cert.upper(2):.3f} {cert.max_factor:.1f}")
        0.493 0.675 3.9
    """
    level = as_threshold(threshold, statistic)
    required = DEFAULT_FACTOR if factor is None else _as_factor(factor)
    plain = read_model(model)
    points = plain.test_points(at)
    joint = plain.gram(np.vstack([plain.x, points]))
    alone = plain.gram(plain.x[:2])
    if np.abs(alone - joint[: len(alone), : len(alone)]).max() > 1e-4 * joint.diagonal().max():
        raise InputError(
            "the covariance of two points depends on which others come with them, so the model is "
            "no Gaussian process; scale its inputs by fixed values, not by those of the batch"
        )
    mean, covariance = plain.posterior(points, joint)
    summary = define_statistic(statistic, q, with_noise, points, mean)
    weights, sign = summary.weights, summary.sign
    band = Band(plain, points, joint, weights, rough)

    new_noise = plain.scale**2 * plain.new_noise(points) if with_noise else 0.0
    variance = ((weights * (covariance @ weights)).sum(0) + new_noise).clip(0)
    values = mean @ weights + summary.z * np.sqrt(variance)
    if summary.best is not None and level > max(values.min(), 0):
        raise InputError(
            f"the best point leads by {values.min():.3g}, which is less than the lead of {level:g} "
            "that `threshold=` asks it to keep"
        )
    sd = np.sqrt(variance.clip(plain.scale**2 * band.rounding))
    notes = plain.notes
    if with_noise and not np.allclose(plain.new_noise(plain.x), plain.noise, 1e-6, 0):
        notes += ("The noise differs from row to row; a new observation is given its average.",)
    if band.is_singular:
        notes += (
            "The noise is too small for double precision to settle the posterior, so nothing is "
            f"certified. Refit with a noise variance of at least {100 * band.rounding:.1g}, "
            f"which is a standard deviation of {10 * band.rounding**0.5:.2g}.",
        )
    return Certificate(
        model=plain,
        at=points,
        threshold=level,
        baseline=sign * float(np.max(sign * values)),
        z_score=abs(float(np.max(sign * (values - level) / sd))),
        factor=required,
        rough=rough,
        notes=notes,
        _statistic=summary,
        _band=band,
        _new_noise=new_noise,
    )


@dataclass(frozen=True, eq=False, repr=False)
class Certificate:
    """The range of a statistic at every factor, and what follows for the decision.

    Attributes:
        baseline: The statistic under the model's own kernel.
        z_score: How many posterior standard deviations lie between it and the threshold.
        factor: The factor that `certified` asks for.
    """

    model: PlainModel
    at: Array
    threshold: float
    baseline: float
    z_score: float
    factor: float
    rough: bool
    notes: tuple[str, ...]
    _statistic: Statistic
    _band: Band
    _new_noise: Array | float

    def __repr__(self) -> str:
        return (
            f"Certificate(certified={self.certified}, baseline={self.baseline:.6g}, "
            f"threshold={self.threshold:.6g}, max_factor={self.max_factor:.4g})"
        )

    def __bool__(self) -> bool:
        return self.certified

    @property
    def statistic(self) -> str:
        """The statistic, in words."""
        return self._statistic.description

    @property
    def best(self) -> int | None:
        """For "argmax" and "argmin", the index in `at` of the model's own choice."""
        return self._statistic.best

    @property
    def factors(self) -> list[float]:
        """Those that a table lists."""
        return sorted({1.1, 1.25, 1.5, 2.0, 3.0, 5.0, 10.0, self.factor})

    def lower(self, factor: float) -> float:
        """No kernel within `factor` gives less. Some kernel gives this, except for a maximum."""
        return self._extreme(_as_factor(factor), -1)[0]

    def upper(self, factor: float) -> float:
        """No kernel within `factor` gives more. Some kernel gives this, except for a minimum."""
        return self._extreme(_as_factor(factor), 1)[0]

    def survives(self, factor: float) -> bool:
        """Whether every kernel within `factor` leaves the statistic on its side."""
        return 0 < self._margin(_as_factor(factor)) < math.inf

    @property
    def certified(self) -> bool:
        return self.survives(self.factor)

    @cached_property
    def max_factor(self) -> float:
        """The largest factor that the decision survives, from 1 (none) to a million."""
        if not self.survives(1) or self.survives(MAX_FACTOR):
            return MAX_FACTOR if self.survives(1) else 1.0
        # The margin grows like the factor, and asinh makes that linear in the logarithm.
        ends, gap = np.log([1, MAX_FACTOR]), self._margin(1)
        root = brentq(lambda t: np.arcsinh(self._margin(np.exp(t)) / gap), *ends, xtol=_PRECISION)
        step = 2 * _PRECISION
        while not self.survives(factor := max(math.exp(root - step), 1.0)):
            step *= 2
        return factor

    @cached_property
    def yardstick(self) -> float:
        """The factor to which the data fix the kernel's overall variance, with 95% confidence."""
        return MAX_FACTOR if self._band.is_singular else self._band.yardstick()

    def worst_kernel(self, factor: float) -> PlainModel:
        """The kernel within `factor` that takes the statistic furthest towards the threshold.

        ``kernel(a, b)`` is its Gram matrix without noise, on the scale of the model's own kernel,
        and ``kernel.predict(at)`` its posterior mean and standard deviation. Where the bound is
        not attained (see `lower` and `upper`), it moves the point that sets the bound.
        """
        if self._band.is_singular:
            raise InputError("the noise is too small for double precision to find a worst kernel")
        _, function, t = self._extreme(_as_factor(factor), self._side)
        return self._band.attaining(factor, function, self._side, t)

    @property
    def _side(self) -> int:
        return 1 if self.threshold > self.baseline else -1

    def _margin(self, factor: float) -> float:
        return self._side * (self.threshold - self._extreme(factor, self._side)[0])

    def _extreme(self, factor: float, side: int) -> tuple[float, int, float]:
        """The bound, the linear function that sets it, and the place on that one's ellipse."""
        if self._band.is_singular:
            return side * math.inf, 0, 0.0
        ellipse = self._band.ellipse(factor)
        ellipse = replace(ellipse, variance=ellipse.variance + self._new_noise)
        values, places = ellipse.extreme(side, self._statistic.z)
        function = int(np.argmax(self._statistic.sign * values))
        return float(values[function]), function, float(places[function])

    def format(self, value: float, towards: int = 0) -> str:
        """A value of the statistic, rounded to the nearest, or down (-1) or up (1)."""
        return format_number(value, digits_to_tell_apart(self.baseline, self.threshold), towards)

    def format_factor(self) -> str:
        """`max_factor`, rounded down."""
        return format_number(self.max_factor, digits_to_tell_apart(self.max_factor, 1) - 1, -1)

    @property
    def _headline(self) -> str:
        return (
            f"{'Certified' if self.certified else 'Not certified'} at a factor of {self.factor:g}"
        )

    @property
    def summary(self) -> str:
        """The finding as one paragraph."""
        side = "below" if self._side > 0 else "above"
        finding = (
            f"{self._headline}. The {self.statistic} is {self.format(self.baseline)}, "
            f"{format_number(self.z_score)} sd {side} the threshold of {self.threshold:.15g}"
        )
        if not self.survives(1):
            return f"{finding}, but rounding error alone could take it across."
        return (
            f"{finding}, and stays {side} it for every kernel within a factor of "
            f"{self.format_factor()}."
        )

    def plot(self, x_label: str = "x", y_label: str = "y") -> "Figure":
        """The range against the factor; with one input, also the worst kernel's posterior."""
        from shiftcert.gp import plotting  # Matplotlib is slow to import.

        widest = min(max(self.max_factor, self.factor, 1.05) ** 1.3, MAX_FACTOR)
        factors = np.geomspace(1, widest, 60)
        lower, upper = np.array([[self.lower(f), self.upper(f)] for f in factors]).T
        picture = {"factors": factors, "lower": lower, "upper": upper}
        if self.at.shape[1] == 1 and not self._band.is_singular:
            x, at = self.model.x[:, 0], self.at[:, 0]
            grid = np.union1d(grid_across(x, at), at)
            picture |= {"grid": grid, "x": x, "y": self.model.y, "at": at}
            for index, model in enumerate((self.model, self.worst_kernel(self.factor))):
                picture[f"mean{index}"], picture[f"sd{index}"] = model.predict(grid)
        values = (self.baseline, self._extreme(self.factor, self._side)[0], self.threshold)
        marks = plotting.Marks(
            self.statistic, values, self.format, self._statistic.is_level, x_label, y_label
        )
        marked = {
            f"Survives up to {self.format_factor()}": self.max_factor,
            f"Asked for: {self.factor:g}": self.factor,
        }
        worst = f"Worst at {self.factor:g}"
        return plotting.draw_certificate(picture, self._headline, marks, marked, worst)

    def to_dict(self) -> dict[str, Any]:
        """Ready for JSON. A bound that rounding error leaves open is None."""
        is_open = self._band.is_singular
        return {
            "schema": 1,
            "certified": self.certified,
            "summary": self.summary,
            "statistic": self.statistic,
            "at": (self.at[:, 0] if self.at.shape[1] == 1 else self.at).tolist(),
            "best": self.best,
            "threshold": self.threshold,
            "baseline": self.baseline,
            "z_score": self.z_score,
            "factor": self.factor,
            "max_factor": self.max_factor,
            "yardstick": self.yardstick,
            "rough": self.rough,
            "ranges": [
                {
                    "factor": factor,
                    "lower": None if is_open else self.lower(factor),
                    "upper": None if is_open else self.upper(factor),
                    "survives": self.survives(factor),
                }
                for factor in self.factors
            ],
            "n": len(self.model.x),
            "kernel": self.model.description,
            "notes": list(self.notes),
        }


def _as_factor(factor: Any) -> float:
    if not (isinstance(factor, Real) and 1 <= float(factor) <= MAX_FACTOR):
        raise InputError(f"a factor must be from 1 to {MAX_FACTOR:,.0f}, not {factor!r}")
    return float(factor)

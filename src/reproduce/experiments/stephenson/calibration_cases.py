"""The models and decisions on which the GP checks are calibrated.

The held-back models were fixed before any verdict on them was seen. The library's defaults may be
chosen on the tuning models only; a model that has informed a default is no longer held back.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import cycle, islice

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from reproduce.seeds import seed_for

Array = NDArray[np.float64]


@dataclass(frozen=True)
class Model:
    """A standard kernel, with one lengthscale or one ``per_input``, and any term added to it."""

    title: str
    family: str
    per_input: bool = False
    added: str = ""


TUNING = {
    "line": Model("Noisy line", "se"),
    "waves": Model("Two waves", "matern52"),
    "mauna_loa": Model("Mauna Loa CO₂", "se", added=" + se*periodic(1)"),
    "sunspots": Model("Sunspots", "matern52"),
    "branin": Model("Branin", "matern52", per_input=True),
    "ripple": Model("Ripple", "se"),
    "coast": Model("Coast", "matern32"),
    "ishigami": Model("Ishigami", "matern52", per_input=True),
    "friedman": Model("Friedman", "se", per_input=True),
    "diabetes": Model("Diabetes", "se"),
}
HELD_BACK = {
    "gramacy_lee": Model("Gramacy and Lee", "se"),
    "step": Model("Step", "rq"),
    "chirp": Model("Chirp", "matern32"),
    "el_nino": Model("El Niño", "matern52"),
    "franke": Model("Franke", "matern52"),
    "terrain": Model("Terrain", "matern32"),
    "impedance": Model("Impedance", "matern52", per_input=True),
    "schools": Model("Schools", "matern52"),
    "doctor_visits": Model("Doctor's visits", "se"),
    "robot_arm": Model("Robot arm", "se", per_input=True),
}
MODELS = TUNING | HELD_BACK

# An ordinary refit takes another family, and loses at most this much log marginal likelihood.
FAMILIES = ("se", "matern52", "matern32", "matern12", "rq")
REFIT_NATS = 3.0

# Thresholds, in posterior standard deviations from the posterior mean.
SOLID_SHIFTS = (5, -10, -5, 10)
FRAGILE_SHIFTS = (0.5, -1, -0.5, 1)
MIXED_RANGE = (0.25, 4)


@dataclass(frozen=True)
class Decision:
    """Is the posterior mean ``at`` this input on its side of a threshold ``shift`` sd away?"""

    kind: str
    at: Array
    shift: float


def decisions(x: Array, count: int, seed: int) -> Iterator[Decision]:
    """``count`` of each kind; a larger count begins with the same ones.

    Solid ones lie amid the data and fragile ones beyond them. As their shifts alone tell those
    apart, only the mixed ones, whose shift ignores their place, can compare a check with the shift.
    """
    for kind, place, shifts in (("solid", amid, SOLID_SHIFTS), ("fragile", beyond, FRAGILE_SHIFTS)):
        rng = np.random.default_rng(seed_for(seed, "decisions", kind))
        for shift in islice(cycle(shifts), count):
            yield Decision(kind, place(x, rng), shift)
    rng = np.random.default_rng(seed_for(seed, "decisions", "mixed"))
    for place in islice(cycle([amid, beyond]), count):
        size = np.exp(rng.uniform(*np.log(MIXED_RANGE)))
        yield Decision("mixed", place(x, rng), float(rng.choice([-size, size])))


def amid(x: Array, rng: Generator) -> Array:
    """Midway between one of the 80% most central inputs and its nearest distinct neighbour."""
    central = np.argsort(np.linalg.norm(x - np.median(x, 0), axis=1), kind="stable")
    point = x[rng.choice(central[: len(x) * 4 // 5])]
    gaps = np.linalg.norm(x - point, axis=1)
    return (point + x[np.where(gaps > 0, gaps, np.inf).argmin()]) / 2


def beyond(x: Array, rng: Generator) -> Array:
    """In a random direction from the centre, 1.1 to 1.4 times as far as the data reach in it."""
    direction = rng.normal(size=x.shape[1])
    direction /= np.linalg.norm(direction)
    reach = ((x - x.mean(0)) @ direction).max()
    return x.mean(0) + rng.uniform(1.1, 1.4) * reach * direction

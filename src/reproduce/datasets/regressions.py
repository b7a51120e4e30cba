"""Regression problems for the GP calibration: simulated, or real and inside a package.

Each package is imported only if a problem needs it, since importing takes most of the job's time.
"""

from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from reproduce.files import write_json
from reproduce.job import run
from reproduce.seeds import seed_for

Array = NDArray[np.float64]
# Gives at least that many rows if it has them, in an order in which any first rows are a sample.
Problem = Callable[[Generator, int], tuple[Array, Array]]


def _simulated(function: Callable[..., Array], inputs: int, noise: float) -> Problem:
    """``function`` on the unit cube, with noise of that share of its standard deviation."""

    def simulate(rng: Generator, rows: int) -> tuple[Array, Array]:
        x = rng.random((rows, inputs))
        y = function(*x.T)
        return x, y + rng.normal(0, noise * y.std(), rows)

    return simulate


def _branin(u: Array, v: Array) -> Array:
    a, b = 15 * u - 5, 15 * v
    valley = b - 5.1 * a**2 / (4 * np.pi**2) + 5 * a / np.pi - 6
    return valley**2 + 10 * (1 - 1 / (8 * np.pi)) * np.cos(a) + 10


def _ishigami(*unit: Array) -> Array:
    a, b, c = (np.pi * (2 * u - 1) for u in unit)
    return np.sin(a) * (1 + 0.1 * c**4) + 7 * np.sin(b) ** 2


def _friedman(a: Array, b: Array, c: Array, d: Array, e: Array, *_unused: Array) -> Array:
    return 10 * np.sin(np.pi * a * b) + 20 * (c - 0.5) ** 2 + 10 * d + 5 * e


def _gramacy_lee(u: Array) -> Array:
    x = 0.5 + 2 * u
    return np.sin(10 * np.pi * x) / (2 * x) + (x - 1) ** 4


def _franke(u: Array, v: Array) -> Array:
    a, b = 9 * u, 9 * v
    return (
        0.75 * np.exp(-((a - 2) ** 2 + (b - 2) ** 2) / 4)
        + 0.75 * np.exp(-((a + 1) ** 2) / 49 - (b + 1) / 10)
        + 0.5 * np.exp(-((a - 7) ** 2 + (b - 3) ** 2) / 4)
        - 0.2 * np.exp(-((a - 4) ** 2) - (b - 7) ** 2)
    )


def _robot_arm(*unit: Array) -> Array:
    """The reach of an arm in the plane, from the angles and the lengths of its three segments."""
    angles = np.cumsum(np.pi * np.array(unit[:3]), axis=0)
    return np.abs((np.array(unit[3:]) * np.exp(1j * angles)).sum(0))


def _impedance(*unit: Array) -> Array:
    """That of a resistor, a coil and a capacitor in series, which is Friedman's second problem."""
    resistance, frequency = 100 * unit[0], np.pi * (40 + 520 * unit[1])
    return np.hypot(resistance, frequency * unit[2] - 1 / (frequency * (1 + 10 * unit[3])))


def _statsmodels(name: str) -> Any:
    return import_module(f"statsmodels.datasets.{name}").load_pandas().data


def _shuffled(x: Any, y: Any, rng: Generator) -> tuple[Array, Array]:
    order = rng.permutation(len(y))
    return np.asarray(x, float)[order], np.asarray(y, float)[order]


def _mauna_loa(rng: Generator, rows: int) -> tuple[Array, Array]:
    weekly = _statsmodels("co2")["co2"].dropna()
    years = 1958 + (weekly.index - np.datetime64("1958-01-01")).days / 365.25
    return years.to_numpy(float), weekly.to_numpy(float)


def _sunspots(rng: Generator, rows: int) -> tuple[Array, Array]:
    table = _statsmodels("sunspots")
    return table["YEAR"].to_numpy(float), table["SUNACTIVITY"].to_numpy(float)


def _el_nino(rng: Generator, rows: int) -> tuple[Array, Array]:
    monthly = _statsmodels("elnino").drop(columns="YEAR").to_numpy(float).ravel()
    return 1950 + np.arange(len(monthly)) / 12, monthly


def _diabetes(rng: Generator, rows: int) -> tuple[Array, Array]:
    x, y = import_module("sklearn.datasets").load_diabetes(return_X_y=True)
    return _shuffled(x, y, rng)


def _schools(rng: Generator, rows: int) -> tuple[Array, Array]:
    """The share of a district's pupils who score above the national median in mathematics."""
    table = _statsmodels("star98")
    share = table["NABOVE"] / (table["NABOVE"] + table["NBELOW"])
    return _shuffled(table[["LOWINC", "AVYRSEXP", "AVSALK", "PERSPENK", "PTRATIO"]], share, rng)


def _doctor_visits(rng: Generator, rows: int) -> tuple[Array, Array]:
    table = _statsmodels("randhie")
    inputs = table[["lncoins", "lpi", "fmde", "physlm", "disea"]]
    return _shuffled(inputs, np.log1p(table["mdvis"]), rng)


def _heights(file: str, key: str) -> Problem:
    """Random cells of one of Matplotlib's sample maps."""

    def read(rng: Generator, rows: int) -> tuple[Array, Array]:
        heights = import_module("matplotlib.cbook").get_sample_data(file)[key]
        return _shuffled(np.indices(heights.shape).reshape(2, -1).T, heights.ravel(), rng)

    return read


SIMULATED: dict[str, Problem] = {
    "line": _simulated(lambda u: u, 1, 0.85),
    "waves": _simulated(lambda u: np.sin(9 * u) + 0.4 * np.sin(23 * u), 1, 0.1),
    "branin": _simulated(_branin, 2, 0.05),
    "ripple": _simulated(lambda u, v: np.sin(5 * u) * np.cos(4 * v), 2, 0.2),
    "ishigami": _simulated(_ishigami, 3, 0.1),
    "friedman": _simulated(_friedman, 10, 0.2),
    "gramacy_lee": _simulated(_gramacy_lee, 1, 0.05),
    "step": _simulated(lambda u: np.tanh(25 * (u - 0.6)), 1, 0.3),
    "chirp": _simulated(lambda u: np.sin(25 * u**2), 1, 0.5),
    "franke": _simulated(_franke, 2, 0.1),
    "impedance": _simulated(_impedance, 4, 0.3),
    "robot_arm": _simulated(_robot_arm, 6, 0.2),
}
REAL: dict[str, Problem] = {
    "mauna_loa": _mauna_loa,
    "sunspots": _sunspots,
    "diabetes": _diabetes,
    "coast": _heights("topobathy.npz", "topo"),
    "el_nino": _el_nino,
    "schools": _schools,
    "doctor_visits": _doctor_visits,
    "terrain": _heights("jacksboro_fault_dem.npz", "elevation"),
}


def load(name: str, rows: int, seed: int) -> dict[str, Any] | None:
    """Inputs, one row each and standardised if there are several, and outputs.

    None if the problem has fewer rows.
    """
    rng = np.random.default_rng(seed_for(seed, "regression", name, rows))
    x, y = (SIMULATED | REAL)[name](rng, rows)
    if len(y) < rows:
        return None
    x, y = x[:rows].reshape(rows, -1), y[:rows]
    if x.shape[1] > 1:
        x = (x - x.mean(0)) / x.std(0)
    return {"name": name, "x": x, "y": y, "simulated": name in SIMULATED}


def main(*, names: list[str], rows: list[int], seed: int, problems: Path) -> None:
    """Write each named problem at each number of rows that it reaches."""
    loaded = (load(name, count, seed) for name in names for count in rows)
    write_json(problems, [problem for problem in loaded if problem is not None])


if __name__ == "__main__":
    run(main)

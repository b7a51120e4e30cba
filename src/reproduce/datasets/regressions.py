"""Small regression problems for the GP calibration: simulated, or real and inside a package.

Each package is imported only if a problem needs it, since importing takes most of the job's time.
"""

from collections.abc import Callable
from importlib import import_module
from pathlib import Path

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from reproduce.datasets import co2
from reproduce.files import write_json
from reproduce.job import run
from reproduce.seeds import seed_for

Array = NDArray[np.float64]
Problem = Callable[[Generator], tuple[Array, Array]]

MAX_ROWS = 100


def noisy_line(rng: Generator) -> tuple[Array, Array]:
    """Stephenson et al. 2022, Appendix B: 25 uniform inputs on [0, 5], and four around 3.05."""
    x = np.concatenate([rng.uniform(0, 5, 25), [3.0, 3.025, 3.075, 3.1]])
    return x, x + rng.normal(0, np.sqrt(1.5), len(x))


def _simulated(function: Callable[..., Array], inputs: int, rows: int, noise: float) -> Problem:
    """``function`` on the unit cube, with noise of that share of its standard deviation."""

    def simulate(rng: Generator) -> tuple[Array, Array]:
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


def _from_statsmodels(name: str, inputs: list[str], output: str) -> Problem:
    def read(_: Generator) -> tuple[Array, Array]:
        table = import_module(f"statsmodels.datasets.{name}").load_pandas().data[:MAX_ROWS]
        return table[inputs].to_numpy(float), table[output].to_numpy(float)

    return read


def _mauna_loa(_: Generator) -> tuple[Array, Array]:
    record = co2.read_statsmodels()
    return np.array(record.years[:MAX_ROWS]), np.array(record.ppm[:MAX_ROWS])


def _diabetes(_: Generator) -> tuple[Array, Array]:
    x, y = import_module("sklearn.datasets").load_diabetes(return_X_y=True)
    return x[:MAX_ROWS], y[:MAX_ROWS]


def _cars(_: Generator) -> tuple[Array, Array]:
    """Every fourth car, as they are in order of year; the origin and name are no quantities."""
    x, y = import_module("mlxtend.data").autompg_data()
    return x[::4, :6], y[::4]


SIMULATED: dict[str, Problem] = {
    "line": noisy_line,
    "waves": _simulated(lambda u: np.sin(9 * u) + 0.4 * np.sin(23 * u), 1, 50, 0.1),
    "forrester": _simulated(lambda u: (6 * u - 2) ** 2 * np.sin(12 * u - 4), 1, 20, 0.05),
    "kink": _simulated(lambda u: np.abs(u - 0.4), 1, 60, 0.2),
    "branin": _simulated(_branin, 2, 40, 0.05),
    "ripple": _simulated(lambda u, v: np.sin(5 * u) * np.cos(4 * v), 2, 60, 0.2),
    "ishigami": _simulated(_ishigami, 3, 100, 0.1),
    "friedman5": _simulated(_friedman, 5, 100, 0.2),
    "friedman10": _simulated(_friedman, 10, 100, 0.2),
}
REAL: dict[str, Problem] = {
    "nile": _from_statsmodels("nile", ["year"], "volume"),
    "mauna_loa": _mauna_loa,
    "sunspots": _from_statsmodels("sunspots", ["YEAR"], "SUNACTIVITY"),
    "engel": _from_statsmodels("engel", ["income"], "foodexp"),
    "stackloss": _from_statsmodels("stackloss", ["AIRFLOW", "WATERTEMP", "ACIDCONC"], "STACKLOSS"),
    "cars": _cars,
    "diabetes": _diabetes,
}


def load(name: str, seed: int) -> dict[str, Array | bool]:
    """Inputs, one row each and standardised if there are several, and outputs."""
    x, y = (SIMULATED | REAL)[name](np.random.default_rng(seed_for(seed, "regression", name)))
    x = x.reshape(len(y), -1)
    if x.shape[1] > 1:
        x = (x - x.mean(0)) / x.std(0)
    return {"x": x, "y": y, "simulated": name in SIMULATED}


def main(*, names: list[str], seed: int, problems: Path) -> None:
    """Write the named problems."""
    write_json(problems, {name: load(name, seed) for name in names})


if __name__ == "__main__":
    run(main)

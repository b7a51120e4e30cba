"""Does a Gaussian process's decision survive another kernel?

`certify` bounds it over a whole band of kernels, and needs only NumPy and SciPy. `audit` searches
for a kernel that overturns it (Stephenson et al. 2022). That and all other names need torch,
which is imported on their first use.
"""

# ruff: noqa: F401
import warnings
from importlib import import_module
from typing import TYPE_CHECKING

from shiftcert.gp.certificate import DEFAULT_FACTOR, Certificate, certify
from shiftcert.gp.inputs import MAX_POINTS

if TYPE_CHECKING:
    from shiftcert.gp.kernels.text import parse_kernel
    from shiftcert.gp.kernels.tree import gram
    from shiftcert.gp.kernels.warped import Warp
    from shiftcert.gp.model.cholesky import solve
    from shiftcert.gp.model.conversion import as_process
    from shiftcert.gp.model.distances import DISTANCE_TITLES, DISTANCES, DistancesFrom
    from shiftcert.gp.model.fitting import condition, fit
    from shiftcert.gp.model.process import GaussianProcess
    from shiftcert.gp.model.uncertainty import Uncertainty, hyperparameter_uncertainty
    from shiftcert.gp.search.auditing import audit
    from shiftcert.gp.search.over_spectra import Spectral
    from shiftcert.gp.search.over_warps import Warping
    from shiftcert.gp.search.result import Audit

_NEED_TORCH = {
    "search.auditing": ("audit",),
    "kernels.text": ("parse_kernel",),
    "kernels.tree": ("gram",),
    "kernels.warped": ("Warp",),
    "model.cholesky": ("solve",),
    "model.conversion": ("as_process",),
    "model.distances": ("DISTANCE_TITLES", "DISTANCES", "DistancesFrom"),
    "model.fitting": ("condition", "fit"),
    "model.process": ("GaussianProcess",),
    "model.uncertainty": ("Uncertainty", "hyperparameter_uncertainty"),
    "search.result": ("Audit",),
    "search.over_spectra": ("Spectral",),
    "search.over_warps": ("Warping",),
}
__all__ = ["DEFAULT_FACTOR", "MAX_POINTS", "Certificate", "certify"]
__all__ += [name for names in _NEED_TORCH.values() for name in names]

if not TYPE_CHECKING:  # Hidden from type checkers, which would otherwise accept any misspelt name.

    def __getattr__(name: str) -> object:
        module = next((module for module, names in _NEED_TORCH.items() if name in names), None)
        if module is None:
            raise AttributeError(f"module 'shiftcert.gp' has no attribute {name!r}")
        try:
            with warnings.catch_warnings():
                # GPyTorch's linear_operator still calls it on import, which no user can act on.
                warnings.filterwarnings("ignore", message="`torch.jit.script` is deprecated")
                import_module("gpytorch")
        except ModuleNotFoundError as error:
            raise ImportError(
                f"fitting and auditing need {error.name}, which comes with the [gp] extra: run pip "
                "install '.[gp]' in a clone of shiftcert (gp.certify on a fitted model does not)",
                name=error.name,
            ) from error
        globals()[name] = getattr(import_module(f"shiftcert.gp.{module}"), name)
        return globals()[name]


def __dir__() -> list[str]:
    return __all__

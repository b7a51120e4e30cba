"""Audit a Gaussian process's decision against the choice of kernel (Stephenson et al. 2022)."""

import warnings

try:
    with warnings.catch_warnings():
        # GPyTorch's linear_operator still calls it on import, which no user can act on.
        warnings.filterwarnings("ignore", message="`torch.jit.script` is deprecated")
        import gpytorch  # noqa: F401
        import torch  # noqa: F401
except ModuleNotFoundError as error:
    raise ImportError(
        f"shiftcert.gp needs {error.name}, which comes with the [gp] extra: "
        "run pip install '.[gp]' in a clone of shiftcert",
        name=error.name,
    ) from error

from shiftcert.gp.auditing import audit
from shiftcert.gp.inputs import MAX_POINTS
from shiftcert.gp.kernels.text import parse_kernel
from shiftcert.gp.kernels.vocabulary import gram
from shiftcert.gp.kernels.warped import Warp
from shiftcert.gp.model.cholesky import solve
from shiftcert.gp.model.conversion import as_process
from shiftcert.gp.model.distances import DISTANCE_TITLES, DISTANCES, DistancesFrom
from shiftcert.gp.model.fitting import condition, fit
from shiftcert.gp.model.process import GaussianProcess
from shiftcert.gp.model.uncertainty import Uncertainty, hyperparameter_uncertainty
from shiftcert.gp.result import Audit
from shiftcert.gp.search.over_spectra import Spectral
from shiftcert.gp.search.over_warps import Warping

__all__ = [
    "DISTANCES",
    "DISTANCE_TITLES",
    "MAX_POINTS",
    "Audit",
    "DistancesFrom",
    "GaussianProcess",
    "Spectral",
    "Uncertainty",
    "Warp",
    "Warping",
    "as_process",
    "audit",
    "condition",
    "fit",
    "gram",
    "hyperparameter_uncertainty",
    "parse_kernel",
    "solve",
]

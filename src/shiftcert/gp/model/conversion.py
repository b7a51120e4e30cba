"""Put a user's fitted model into our vocabulary, and prove that we have understood its kernel."""

import math
from dataclasses import replace
from typing import Any

import numpy as np
import torch
from gpytorch import likelihoods
from gpytorch.kernels import Kernel
from gpytorch.models import ExactGP

from shiftcert.errors import InputError
from shiftcert.gp.kernels import from_gpytorch, from_sklearn
from shiftcert.gp.kernels.tree import UNLIMITED, Limits, gram
from shiftcert.gp.model.process import GaussianProcess
from shiftcert.gp.reading import as_plain
from shiftcert.gp.reading.from_gpytorch import private_copy, transformed

_CHECKED_POINTS = 200
# Relative to the largest variance. GPyTorch's own distances are good to about 1e-7.
_TOLERANCE = 1e-5


def as_process(model: Any) -> GaussianProcess:
    """A float64 copy of a fitted GaussianProcessRegressor or ExactGP, which is left unchanged."""
    if isinstance(model, GaussianProcess):
        return model
    plain = as_plain(model)
    read = _from_gpytorch if isinstance(model, ExactGP) else _from_sklearn
    kernel, variance, is_fixed, limits = read(model, plain.x.shape[1])
    process = GaussianProcess(
        torch.from_numpy(plain.x),
        torch.from_numpy(plain.y),
        kernel,
        noise=math.sqrt(variance),
        mean=lambda points: torch.from_numpy(plain.mean(points.numpy())),
        scale=plain.scale,
        known_variance=torch.from_numpy(plain.noise - variance).clamp_min(0),
        noise_is_fixed=is_fixed,
        data_notes=plain.notes,
        noise_limits=limits,
    )
    points = process.x[:: len(process.x) // _CHECKED_POINTS + 1]
    expected = torch.from_numpy(plain.gram(points.numpy()))
    error = float((gram(kernel, points) - expected).abs().max() / expected.abs().max())
    if not error <= _TOLERANCE:
        raise InputError(
            f"the model's Gram matrix differs from that of its kernel, {process.description}, by "
            f"{error:.2g} of its largest entry; only gp.certify takes a model that bends its "
            "inputs or changes its kernel's formula"
        )
    if isinstance(model, ExactGP):
        return process
    return replace(process, mean=float(plain.mean(plain.x)[0]))


def _from_sklearn(source: Any, columns: int) -> tuple[Kernel, float, bool, Limits]:
    """The kernel, the noise's own variance, whether that is fixed, and the limits of its root."""
    kernel, white = from_sklearn.convert_kernel(source.kernel_, columns)
    free = [(weight, term) for weight, term in white if not term.hyperparameter_noise_level.fixed]
    variance = sum(weight * term.noise_level for weight, term in free)
    low, high = (sum(w * term.noise_level_bounds[end] for w, term in free) for end in (0, 1))
    return kernel, variance, not free, (low**0.5, high**0.5) if free else UNLIMITED


@torch.no_grad()
def _from_gpytorch(source: ExactGP, columns: int) -> tuple[Kernel, float, bool, Limits]:
    model = private_copy(source)
    found = [child for child in model.children() if isinstance(child, Kernel)]
    if len(found) != 1 and not hasattr(model, "covar_module"):
        raise InputError("the GPyTorch model must keep its kernel in `covar_module`")
    # An affine input transform, such as Normalize, is taken into the kernel's hyperparameters.
    ends = transformed(model, torch.arange(2.0).double()[:, None].expand(2, columns)).numpy()
    if ends.shape != (2, columns) or not np.isfinite(ends).all() or (ends[1] <= ends[0]).any():
        raise InputError("only gp.certify takes an input_transform that does more than rescale")
    units = 1 / (ends[1] - ends[0])
    own = getattr(model, "covar_module", None) or found[0]
    kernel = from_gpytorch.convert_kernel(own, columns, -ends[0] * units, units)
    if type(model.likelihood) is likelihoods.GaussianLikelihood:
        noise = model.likelihood.noise_covar
    else:  # Any other noise counts as known, and is not resampled.
        noise = getattr(model.likelihood, "second_noise_covar", None)
    if noise is None:
        return kernel, 0.0, True, UNLIMITED
    limits = from_gpytorch.limits_of(noise, "raw_noise", 2)
    return kernel, noise.noise.item(), not noise.raw_noise.requires_grad, limits

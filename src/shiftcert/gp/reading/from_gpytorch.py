"""Read a GPyTorch or BoTorch model through its own `forward`, whatever its kernel."""

import copy

import numpy as np
import torch
from gpytorch.distributions import MultivariateNormal
from gpytorch.kernels import GridInterpolationKernel, InducingPointKernel, Kernel
from gpytorch.likelihoods import FixedNoiseGaussianLikelihood, GaussianLikelihood
from gpytorch.models import ExactGP
from linear_operator.operators import DiagLinearOperator
from torch import Tensor

from shiftcert.errors import InputError
from shiftcert.gp.inputs import Array, as_observations
from shiftcert.gp.kernels.from_gpytorch import hyperparameter, translate
from shiftcert.gp.kernels.tree import Hyperparameter, as_value
from shiftcert.gp.plain import PlainModel, Translation


@torch.no_grad()
def read_gpytorch(source: ExactGP) -> PlainModel:
    _check(source)
    model = copy.deepcopy(source).cpu().double().eval()
    inputs, targets = model.train_inputs[0], model.train_targets
    raw = model._original_train_inputs if hasattr(model, "input_transform") else inputs
    again = _transformed(model, raw.to(inputs))
    if again.shape != inputs.shape or not torch.allclose(again, inputs, atol=1e-3):
        raise InputError(
            "the input_transform must map each point to one point, in prediction as in training; "
            "InputPerturbation and AppendFeatures do not"
        )
    shift, scale = _outcome_scale(model)
    x, y = as_observations(raw, shift + scale * targets)

    @torch.no_grad()
    def prior(points: Array) -> MultivariateNormal:
        return model.forward(_transformed(model, torch.from_numpy(points)))

    @torch.no_grad()
    def gram(points: Array) -> Array:
        return prior(points).covariance_matrix.numpy()

    @torch.no_grad()
    def noise(points: Tensor) -> Array:
        zeros = points.new_zeros(len(points))
        observed = model.likelihood(MultivariateNormal(zeros, DiagLinearOperator(zeros)), points)
        return observed.lazy_covariance_matrix.diagonal().numpy()

    def noise_at(points: Array) -> Array:
        return noise(_transformed(model, torch.from_numpy(points)))

    return PlainModel(
        x,
        y,
        gram,
        noise=noise(inputs),
        mean=lambda points: shift + scale * prior(points).mean.detach().numpy(),
        scale=scale,
        description=type(source).__name__,
        noise_at=None if isinstance(model.likelihood, FixedNoiseGaussianLikelihood) else noise_at,
        translate=lambda: _translate(model, x.shape[1]),
    )


def _transformed(model: ExactGP, points: Tensor) -> Tensor:
    """In evaluation mode, BoTorch's `forward` expects its input transform to have been applied."""
    return model.input_transform(points) if hasattr(model, "input_transform") else points


@torch.no_grad()
def _translate(model: ExactGP, columns: int) -> Translation:
    found = [child for child in model.children() if isinstance(child, Kernel)]
    if len(found) != 1 and not hasattr(model, "covar_module"):
        raise InputError("the GPyTorch model must keep its kernel in `covar_module`")
    # An affine input transform, such as Normalize, is taken into the kernel's hyperparameters.
    ends = _transformed(model, torch.arange(2.0).double()[:, None].expand(2, columns)).numpy()
    if ends.shape != (2, columns) or not np.isfinite(ends).all() or (ends[1] <= ends[0]).any():
        raise InputError("only gp.certify takes an input_transform that does more than rescale")
    units = 1 / (ends[1] - ends[0])
    own = getattr(model, "covar_module", None) or found[0]
    kernel = translate(own, columns, -ends[0] * units, units)
    if type(model.likelihood) is GaussianLikelihood:
        noise = model.likelihood.noise_covar
    else:  # Any other noise counts as known, and is not resampled.
        noise = getattr(model.likelihood, "second_noise_covar", None)
    if noise is None:
        return kernel, Hyperparameter(as_value("noise", 0), is_fixed=True)
    return kernel, hyperparameter(noise, "noise", 0.5)


def _check(source: ExactGP) -> None:
    if source.train_inputs is None or source.train_targets is None:
        raise InputError("the GPyTorch model has no training data")
    is_batched = any(getattr(module, "batch_shape", ()) for module in source.modules())
    if len(source.train_inputs) != 1 or source.train_targets.ndim != 1 or is_batched:
        raise InputError("batched and multi-output GPyTorch models are not supported")
    for module in source.modules():
        if isinstance(module, InducingPointKernel | GridInterpolationKernel):
            raise InputError(f"{type(module).__name__} approximates; use the kernel that it wraps")


def _outcome_scale(model: ExactGP) -> tuple[float, float]:
    transform = getattr(model, "outcome_transform", None)
    if transform is None:
        return 0.0, 1.0
    if type(transform).__name__ != "Standardize":
        raise InputError(
            f"the outcome_transform {type(transform).__name__} is not supported; use Standardize, "
            "and transform y and the threshold yourself"
        )
    return transform.means.item(), transform.stdvs.item()

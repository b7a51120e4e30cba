"""Read a GPyTorch or BoTorch model through its own `forward`, whatever its kernel."""

import copy

import torch
from gpytorch.distributions import MultivariateNormal
from gpytorch.kernels import GridInterpolationKernel, InducingPointKernel
from gpytorch.likelihoods import FixedNoiseGaussianLikelihood
from gpytorch.models import ExactGP
from linear_operator.operators import DiagLinearOperator
from torch import Tensor

from shiftcert.errors import InputError
from shiftcert.gp.inputs import Array, as_observations
from shiftcert.gp.plain import PlainModel


def private_copy(source: ExactGP) -> ExactGP:
    """In float64, ready to predict, and with the user's choice of frozen parameters."""
    return copy.deepcopy(source).cpu().double().eval()


def transformed(model: ExactGP, points: Tensor) -> Tensor:
    """In evaluation mode, BoTorch's `forward` expects its input transform to have been applied."""
    return model.input_transform(points) if hasattr(model, "input_transform") else points


@torch.no_grad()
def read_gpytorch(source: ExactGP) -> PlainModel:
    _check(source)
    model = private_copy(source)
    inputs, targets = model.train_inputs[0], model.train_targets
    raw = model._original_train_inputs if hasattr(model, "input_transform") else inputs
    again = transformed(model, raw.to(inputs))
    if again.shape != inputs.shape or not torch.allclose(again, inputs, atol=1e-3):
        raise InputError("the input_transform does not map the model's data to its training inputs")
    shift, scale = _outcome_scale(model)
    x, y, notes = as_observations(raw, shift + scale * targets)

    @torch.no_grad()
    def prior(points: Array) -> MultivariateNormal:
        return model.forward(transformed(model, torch.from_numpy(points)))

    @torch.no_grad()
    def gram(points: Array) -> Array:
        return prior(points).covariance_matrix.numpy()

    @torch.no_grad()
    def noise(points: Tensor) -> Array:
        zeros = points.new_zeros(len(points))
        observed = model.likelihood(MultivariateNormal(zeros, DiagLinearOperator(zeros)), points)
        return observed.lazy_covariance_matrix.diagonal().numpy()

    def noise_at(points: Array) -> Array:
        return noise(transformed(model, torch.from_numpy(points)))

    return PlainModel(
        x,
        y,
        gram,
        noise=noise(inputs)[~targets.isnan().numpy()],
        mean=lambda points: shift + scale * prior(points).mean.detach().numpy(),
        scale=scale,
        description=type(source).__name__,
        notes=notes,
        noise_at=None if isinstance(model.likelihood, FixedNoiseGaussianLikelihood) else noise_at,
    )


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

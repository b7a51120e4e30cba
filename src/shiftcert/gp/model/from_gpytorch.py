"""Read a GPyTorch model or kernel."""

import copy
from collections.abc import Callable

from gpytorch import kernels, likelihoods
from gpytorch.kernels import Kernel
from gpytorch.likelihoods.noise_models import HomoskedasticNoise
from gpytorch.models import ExactGP
from torch import Tensor

from shiftcert.errors import InputError
from shiftcert.gp.inputs import as_observations
from shiftcert.gp.kernels.vocabulary import KINDS, MATERN_SMOOTHNESS, make_factor, with_amplitude
from shiftcert.gp.model.process import GaussianProcess

_KIND_OF = {
    kernels.RBFKernel: "se",
    kernels.RQKernel: "rq",
    kernels.PeriodicKernel: "periodic",
    kernels.LinearKernel: "linear",
    kernels.ConstantKernel: "constant",
}


def read_gpytorch(source: ExactGP) -> tuple[GaussianProcess, Callable[[Tensor], Tensor]]:
    """The model as ours, and its own Gram function to check that against."""
    if source.train_inputs is None or source.train_targets is None:
        raise InputError("the GPyTorch model has no training data")
    if len(source.train_inputs) != 1 or source.train_targets.ndim != 1:
        raise InputError("batched and multi-output GPyTorch models are not supported")
    for transform in ("input_transform", "outcome_transform"):
        if getattr(source, transform, None) is not None:
            raise InputError(f"a model with an {transform} is not supported")
    private = copy.deepcopy(source).cpu().double().eval()
    x, y, notes = as_observations(private.train_inputs[0], private.train_targets)
    found = [child for child in private.children() if isinstance(child, Kernel)]
    if len(found) != 1 and not hasattr(private, "covar_module"):
        raise InputError("the GPyTorch model must keep its kernel in `covar_module`")
    kernel = convert_kernel(getattr(private, "covar_module", None) or found[0], x.shape[1])
    fitted, known = _noise_of(private.likelihood)
    if isinstance(known, Tensor):
        known = known[~private.train_targets.isnan()]
    model = GaussianProcess(
        x,
        y,
        kernel,
        noise=0.0 if fitted is None else fitted.noise.item() ** 0.5,
        noise_is_fixed=fitted is None or not fitted.raw_noise.requires_grad,
        known_variance=known,
        mean=lambda points: private.forward(points).mean.detach(),
        data_notes=notes,
    )
    return model, lambda points: private.forward(points).covariance_matrix.detach()


def _noise_of(
    likelihood: likelihoods.Likelihood,
) -> tuple[HomoskedasticNoise | None, Tensor | float]:
    """The module that holds the fitted noise, if any, and the known variances."""
    if type(likelihood) is likelihoods.GaussianLikelihood:
        return likelihood.noise_covar, 0.0
    if type(likelihood) is likelihoods.FixedNoiseGaussianLikelihood:
        return likelihood.second_noise_covar, likelihood.noise_covar.noise.detach()
    raise InputError(
        f"{type(likelihood).__name__} is not supported; use GaussianLikelihood or "
        "FixedNoiseGaussianLikelihood"
    )


def convert_kernel(source: Kernel, columns: int) -> Kernel:
    """The same kernel in our vocabulary. A parameter that needs no gradient stays fixed."""
    return _convert(source, _select(source, list(range(columns))), columns)


def _select(kernel: Kernel, visible: list[int]) -> list[int]:
    if kernel.active_dims is None:
        return visible
    if int(kernel.active_dims.max()) >= len(visible):
        raise InputError(f"active_dims names a column beyond the {len(visible)} of the inputs")
    return [visible[column] for column in kernel.active_dims.tolist()]


def _convert(source: Kernel, visible: list[int], columns: int) -> Kernel:
    if hasattr(source, "storage"):  # Already in our vocabulary, as `parse_kernel` makes them.
        return source
    if source.batch_shape:
        raise InputError("batched GPyTorch kernels are not supported")
    if type(source) is kernels.ScaleKernel:
        # A ScaleKernel takes over its operand's active_dims, so they are applied only once.
        return with_amplitude(
            _convert(source.base_kernel, visible, columns),
            source.outputscale.item() ** 0.5,
            fixed=not source.raw_outputscale.requires_grad,
        )
    if type(source) in (kernels.AdditiveKernel, kernels.ProductKernel):
        return type(source)(*(_convert(k, _select(k, visible), columns) for k in source.kernels))
    kind = _kind_of(source)
    values, fixed = {}, set()
    for name, (raw, power) in KINDS[kind].items():
        values[name] = getattr(source, raw.removeprefix("raw_")).detach().numpy() ** (1 / power)
        if values[name].size not in (1, len(visible)):
            raise InputError(f"{kind} has {values[name].size} {name}s for {len(visible)} column(s)")
        if not getattr(source, raw).requires_grad:
            fixed.add(name)
    options = {"origin": 0.0} if kind == "linear" else {}
    active_dims = None if visible == list(range(columns)) else visible
    return make_factor(kind, values, fixed, active_dims=active_dims, **options)


def _kind_of(source: Kernel) -> str:
    if type(source) is kernels.MaternKernel:
        return next(kind for kind, nu in MATERN_SMOOTHNESS.items() if nu == source.nu)
    if type(source) not in _KIND_OF:
        raise InputError(
            f"the kernel {type(source).__name__} is not supported; use RBFKernel, MaternKernel, "
            "RQKernel, PeriodicKernel, LinearKernel, ConstantKernel, ScaleKernel, sums and products"
        )
    return _KIND_OF[type(source)]

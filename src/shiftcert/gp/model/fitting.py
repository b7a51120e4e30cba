"""Make a Gaussian process from data and a kernel."""

import copy
from collections.abc import Mapping
from typing import Any

import numpy as np
import torch
from numpy.typing import ArrayLike

from shiftcert.errors import InputError
from shiftcert.gp.inputs import as_observations, check_count
from shiftcert.gp.kernels import from_gpytorch
from shiftcert.gp.kernels.base_kernels import Linear
from shiftcert.gp.kernels.text import parse_kernel
from shiftcert.gp.kernels.tree import Hyperparameter
from shiftcert.gp.model.likelihood import MarginalLikelihood
from shiftcert.gp.model.process import GaussianProcess
from shiftcert.gp.model.starting_values import StartingValues

Values = Mapping[str, ArrayLike]

_PROPOSALS_PER_RESTART = 10


def fit(
    x: Any,
    y: Any,
    kernel: Any,
    *,
    start: Values | None = None,
    fixed: Values | None = None,
    centre: bool = True,
    restarts: int = 5,
    seed: int = 0,
) -> GaussianProcess:
    """Fit the hyperparameters and the noise by maximum marginal likelihood.

    See Rasmussen and Williams 2006, Section 5.4.1.

    Args:
        x: Inputs, one row of numbers each. `shiftcert.certify_gp` also reads dates.
        y: Observations, of which none may be missing.
        kernel: Text such as "matern52 + se*periodic(1)", or a GPyTorch kernel.
        start: Values for the first run, by name. The rest come from the data's scales.
        fixed: Values that are neither fitted nor, later, resampled.
        centre: Whether the prior mean is the mean of y, or zero.
        restarts: The number of runs. After the first, they begin at the likeliest of many
            random proposals.
        seed: Seeds those proposals.

    >>> model = fit(range(6), [0.0, 0.8, 0.9, 0.1, -0.8, -1.0], "se", fixed={"noise": 0.1})
    >>> sorted(model.hyperparameters)
    ['noise', 'se.amplitude', 'se.lengthscale']
    """
    check_count(restarts, "restarts")
    check_count(seed, "seed", least=0)
    model = _unfitted(x, y, kernel, centre).with_hyperparameters(fixed or {}, fix=True)
    if (model.y == model.y[0]).all():
        raise InputError("y does not vary, so there is nothing to fit")
    proposals = StartingValues(model)
    first = proposals.propose().with_hyperparameters(start or {})
    if clash := [name for name in start or {} if model.parameters[name].is_fixed]:
        raise InputError(f"{clash[0]} is fixed, so it takes no starting value")
    if first.noise.value == 0 and not first.noise.is_fixed:
        raise InputError("noise cannot start at 0; fix it there instead")
    likelihood = MarginalLikelihood(first)
    if not likelihood.names:
        return first
    rng = np.random.default_rng(seed)
    candidates = [
        likelihood.vector_of(proposals.propose(rng))
        for _ in range(_PROPOSALS_PER_RESTART * (restarts - 1))
    ]
    candidates.sort(key=likelihood.value, reverse=True)
    runs = map(likelihood.maximise, [likelihood.start, *candidates[: restarts - 1]])
    return likelihood.model_at(max(runs, key=lambda run: run[0])[1])


def condition(
    x: Any, y: Any, kernel: Any, hyperparameters: Values, *, centre: bool = True
) -> GaussianProcess:
    """The process with the given hyperparameters, which include "noise". Nothing is fitted.

    Its posterior is that of Rasmussen and Williams 2006, Section 2.2.

    >>> values = {"se.amplitude": 1, "se.lengthscale": 1, "noise": 1}
    >>> mean, _ = condition([0, 9], [2, 0], "se", values, centre=False).predict(0)
    >>> print(f"{mean[0]:.1f}")
    1.0
    """
    model = _unfitted(x, y, kernel, centre).with_hyperparameters(hyperparameters)
    free = [name for name, it in model.parameters.items() if not it.is_fixed]
    if missing := [name for name in free if name not in hyperparameters]:
        raise InputError(f"no value for {', '.join(missing)}")
    return model


def _unfitted(x: Any, y: Any, kernel: Any, centre: bool) -> GaussianProcess:
    inputs, outputs = map(torch.from_numpy, as_observations(x, y))
    if isinstance(kernel, str):
        own = parse_kernel(kernel)
    elif hasattr(kernel, "active_dims"):
        own = from_gpytorch.translate(copy.deepcopy(kernel).cpu().double(), inputs.shape[1])
    else:
        raise InputError(f"kernel must be text or a GPyTorch kernel, not {type(kernel).__name__}")
    for node in own.walk():
        if isinstance(node, Linear) and node.origin is None:
            node.origin = node.select(inputs).mean(0)
    mean = float(outputs.mean()) if centre else 0.0
    return GaussianProcess(inputs, outputs, own, Hyperparameter(), mean)

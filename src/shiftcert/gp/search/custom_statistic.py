"""Give a user's statistic a gradient, whether it is written for torch or for NumPy."""

import math
import warnings
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import torch
from torch import Tensor

from shiftcert.errors import InputError

# A finite difference is this share of the posterior's spread, and well above the mean's rounding.
_STEP_IN_SD, _STEP_IN_MEAN = 1e-5, 1e-9


def differentiable(
    statistic: Callable[[Any, Any], Any], mean: Tensor, sd: Tensor
) -> Callable[[Tensor, Tensor], Tensor]:
    """The statistic as a function of tensors. One trial at (mean, sd) decides how it is called."""
    try:
        with warnings.catch_warnings(action="ignore"):  # torch warns of float(tensor).
            trial = statistic(mean.clone().requires_grad_(), sd.clone().requires_grad_())
        if isinstance(trial, Tensor) and trial.numel() == 1 and trial.requires_grad:
            return lambda mean, sd: statistic(mean, sd).reshape(()) + 0 * mean.sum()
        torch_problem = "it returned no single number with a gradient"
    except Exception as error:  # Code written for NumPy fails on tensors in many ways.
        torch_problem = str(error)
    try:
        _on_arrays(statistic, torch.stack([mean, sd]))
    except Exception as error:
        raise InputError(
            "the statistic must map (mean, sd), as NumPy arrays or as torch tensors, to one "
            f"number. With arrays: {error}. With tensors: {torch_problem}"
        ) from error
    return partial(_with_finite_differences, statistic)


def _on_arrays(statistic: Callable[[Any, Any], Any], moments: Tensor) -> float:
    return float(np.asarray(statistic(*moments.numpy().copy())).item())


def _with_finite_differences(
    statistic: Callable[[Any, Any], Any], mean: Tensor, sd: Tensor
) -> Tensor:
    """The exact value, on a graph whose slopes are forward differences."""
    moments = torch.stack([mean, sd])
    here = moments.detach()
    if not here.isfinite().all():
        return moments.sum() * math.nan
    value = _on_arrays(statistic, here)
    step = float(_STEP_IN_SD * here[1].max() + _STEP_IN_MEAN * here[0].abs().max())
    slopes = torch.zeros_like(here)
    for index in np.ndindex(*here.shape):
        moved = here.clone()
        moved[index] += step
        slopes[index] = (_on_arrays(statistic, moved) - value) / step
    return value + (slopes.nan_to_num(0, 0, 0) * (moments - here)).sum()

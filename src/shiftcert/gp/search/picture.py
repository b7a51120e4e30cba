"""The numbers behind an audit's picture: two posteriors and two sets of prior draws."""

from typing import Any

import numpy as np
import torch
from torch import Tensor

from shiftcert.errors import InputError
from shiftcert.gp.inputs import MAX_POINTS, Array, as_points, check_count, grid_across
from shiftcert.gp.kernels.reshaped import SpectralKernel
from shiftcert.gp.kernels.tree import gram
from shiftcert.gp.kernels.warped import WarpedKernel, column_scales
from shiftcert.gp.model.cholesky import add_diagonal, factorise
from shiftcert.gp.model.process import GaussianProcess

# Too small to see, yet it keeps rounding error from steering the two Cholesky factors apart.
_DRAW_JITTER = 1e-8


def picture_of(
    model: GaussianProcess,
    alternative: GaussianProcess,
    at: Tensor,
    grid: Any,
    draws: int,
    seed: int,
) -> dict[str, Array]:
    """See `Audit.picture`."""
    check_count(draws, "draws")
    origin, direction = _line_through(model.x, at[0])

    dual = direction / column_scales(model.x) ** 2  # Projects as if the columns were standardised.

    def position(points: Tensor) -> Array:
        return ((points - origin) @ (dual / (dual @ direction))).numpy()

    x, marks = position(model.x), position(at)
    along = as_points(grid_across(x, marks) if grid is None else grid, "grid", 1)
    if len(along) > MAX_POINTS:
        raise InputError(f"grid has more than {MAX_POINTS:,} points")
    points = origin + torch.from_numpy(along) * direction
    normals = torch.from_numpy(np.random.default_rng(seed).standard_normal((draws, len(points))))
    arrays = {"grid": along[:, 0], "x": x, "y": model.y.numpy().copy(), "at": marks}
    for index, process in enumerate((model, alternative)):
        arrays[f"mean{index}"], arrays[f"sd{index}"] = process.predict(points)
        arrays[f"draws{index}"] = prior_draws(process, points, normals).numpy()
    if isinstance(alternative.kernel, WarpedKernel):
        arrays["warped_grid"] = position(alternative.kernel.warp(points))
    elif isinstance(alternative.kernel, SpectralKernel):
        bands = alternative.kernel.bands
        density = model.scale**2 * bands.spectrum.density(bands.nodes)
        arrays |= {"frequencies": bands.nodes.copy(), "density0": density}
        arrays["density1"] = density * alternative.kernel.ratio
    return arrays


def prior_draws(process: GaussianProcess, points: Tensor, normals: Tensor) -> Tensor:
    """One function for each row of `normals`. The same rows give noise-matched draws."""
    prior = gram(process.kernel, points)
    factor, _ = factorise(add_diagonal(prior, _DRAW_JITTER * prior.diagonal().mean() + 1e-300))
    return process.prior_mean(points) + process.scale * normals @ factor.mT


def _line_through(x: Tensor, target: Tensor) -> tuple[Tensor, Tensor]:
    """The axis itself in one dimension; otherwise from the centre of the data to `target`."""
    if x.shape[1] == 1:
        return x.new_zeros(1), x.new_ones(1)
    direction, scales = target - x.mean(0), column_scales(x)
    if (direction / scales).norm() < 1e-6:  # The target is the centre, so any line will do.
        direction = scales
    return target - direction, direction

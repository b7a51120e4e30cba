"""Exact solves with a covariance matrix."""

from typing import Any

import torch
from torch import Tensor

from shiftcert.errors import InputError

# As shares of the mean variance. More than this would change the model, not just steady it.
_JITTERS = (0.0, 1e-12, 1e-10, 1e-8, 1e-6)
_SMALLEST_PIVOT = 1e-14


def factorise(covariance: Tensor) -> tuple[Tensor, float]:
    """The lower Cholesky factor, and the least jitter on the diagonal that made it possible."""
    variance = float(covariance.diagonal().mean())
    for share in _JITTERS:
        jitter = share * variance
        steadied = add_diagonal(covariance, jitter) if share else covariance
        factor, failed = torch.linalg.cholesky_ex(steadied)
        if not failed and factor.diagonal().min() ** 2 > _SMALLEST_PIVOT * variance:
            return factor, jitter
    raise InputError(
        "the covariance matrix is not positive definite, even with a jitter of "
        f"{_JITTERS[-1]:g} of its mean variance"
    )


def add_diagonal(matrix: Tensor, diagonal: Tensor | float) -> Tensor:
    result = matrix.clone()
    result.diagonal(dim1=-2, dim2=-1).add_(diagonal)
    return result


def solve_factorised(factor: Tensor, targets: Tensor) -> Tensor:
    """As torch.cholesky_solve, which spends most of its time on copying the factor."""
    half = torch.linalg.solve_triangular(factor, targets, upper=False)
    return torch.linalg.solve_triangular(factor.mT, half, upper=True)


class _Solve(torch.autograd.Function):
    """For Z = K⁻¹Y the adjoints are Ȳ = K⁻¹Z̄ and K̄ = -ȲZ': O(n²), where autograd takes O(n³)."""

    @staticmethod
    def forward(ctx: Any, covariance: Tensor, targets: Tensor) -> Tensor:
        factor, failed = torch.linalg.cholesky_ex(covariance)
        solution = solve_factorised(factor, targets)
        solution[failed != 0] = torch.nan
        ctx.save_for_backward(factor, solution)
        return solution

    @staticmethod
    def backward(ctx: Any, adjoint: Tensor) -> tuple[Tensor, Tensor]:
        factor, solution = ctx.saved_tensors
        by_targets = solve_factorised(factor, adjoint)
        return -by_targets @ solution.mT, by_targets


def solve(covariance: Tensor, targets: Tensor) -> Tensor:
    """K⁻¹Y for symmetric K (… × n × n) and Y (… × n × c); NaN where K is not positive definite."""
    return _Solve.apply(covariance, targets)

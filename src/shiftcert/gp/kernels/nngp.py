"""The kernel of an infinitely wide ReLU network (the NNGP of Lee et al. 2018)."""

import math
from dataclasses import dataclass, field
from typing import Any

import torch
from torch import Tensor

from shiftcert.gp.kernels.tree import BaseKernel, Hyperparameter


class _ReluExpectation(torch.autograd.Function):
    """J = s sin θ + (π - θ) k, with cos θ = k / s and s the product of two standard deviations.

    J / 2π is E[relu(u) relu(v)] for Gaussians of covariance k. Autograd would differentiate the
    arc cosine, which is infinite at θ = 0; the exact ∂J/∂k = π - θ and ∂J/∂s = sin θ are not.
    """

    @staticmethod
    def forward(ctx: Any, covariance: Tensor, sd_a: Tensor, sd_b: Tensor) -> Tensor:
        scale = torch.outer(sd_a, sd_b)
        cosine = (covariance / scale).clamp_(-1, 1)
        sine = (1 - cosine).mul_(1 + cosine).sqrt_()
        supplement = cosine.neg_().acos_()
        ctx.save_for_backward(sine, supplement, sd_a, sd_b)
        return scale.mul_(sine).addcmul_(supplement, covariance)

    @staticmethod
    def backward(ctx: Any, adjoint: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        sine, supplement, sd_a, sd_b = ctx.saved_tensors
        by_scale = adjoint * sine
        return adjoint * supplement, by_scale @ sd_b, sd_a @ by_scale


@dataclass(eq=False)
class NNGP(BaseKernel):
    """k ← σb² + σw² E[relu(u) relu(v)], `depth` times, from k = σb² + σw² x·x' / d."""

    kind = "nngp"
    is_stationary = False
    depth: float = 3
    weight_variance: Hyperparameter = field(default_factory=Hyperparameter)
    bias_variance: Hyperparameter = field(default_factory=Hyperparameter)

    def evaluate(self, a: Tensor, b: Tensor) -> Tensor:
        weight, bias = self.weight_variance.value, self.bias_variance.value
        covariance = bias + (weight / a.shape[-1] * a) @ b.mT
        variances = [bias + weight * x.square().mean(-1) for x in (a, b)]
        for _ in range(int(self.depth)):
            expectation = _ReluExpectation.apply(covariance, *(v.sqrt() for v in variances))
            covariance = torch.addcmul(bias, expectation, weight / (2 * math.pi))
            variances = [bias + weight / 2 * v for v in variances]
        return covariance

"""Six distances between covariance matrices (Stephenson et al. 2022, Appendix G)."""

import math
from functools import cached_property

import torch
from torch import Tensor

from shiftcert.gp.model.cholesky import factorise

DISTANCE_TITLES = {
    "wasserstein": "2-Wasserstein distance",
    "frobenius": "Frobenius norm",
    "nuclear": "Nuclear norm",
    "spectral": "Spectral norm",
    "infinity": "Infinity norm",
    "kl": "Symmetrised KL divergence",
}
DISTANCES = tuple(DISTANCE_TITLES)


class DistancesFrom:
    """Distances from N(0, K0) to N(0, K1), for one K0 and many K1. Both include the noise.

    With Cholesky factors C0 and C1, and D = K1 - K0:

    - wasserstein² = tr K0 + tr K1 - 2 Σ singular values of C0'C1, which is far more accurate than
      the usual matrix square roots;
    - frobenius, nuclear and spectral are those norms of D, and infinity is its largest entry;
    - kl = KL(0 ‖ 1) + KL(1 ‖ 0) = tr((K0⁻¹ - K1⁻¹) D) / 2.
    """

    def __init__(self, k0: Tensor) -> None:
        self._k0 = k0
        self._c0, _ = factorise(self._k0)

    def __call__(self, k1: Tensor) -> dict[str, float]:
        return self.only("wasserstein", k1) | self.only("frobenius", k1) | self.only("kl", k1)

    def only(self, name: str, k1: Tensor) -> dict[str, float]:
        """The distance `name`, and any others that come with it at no cost."""
        k0, c0 = self._k0, self._c0
        if name not in ("wasserstein", "kl"):
            difference = k1 - k0
            eigenvalues = torch.linalg.eigvalsh(difference).abs()
            return {
                "frobenius": float(difference.norm()),
                "nuclear": float(eigenvalues.sum()),
                "spectral": float(eigenvalues.max()),
                "infinity": float(difference.abs().max()),
            }
        c1, _ = factorise(k1)
        if name == "wasserstein":
            overlap = torch.linalg.svdvals(c0.mT @ c1).sum()
            squared = float(c0.square().sum() + c1.square().sum() - 2 * overlap)
            return {name: math.sqrt(max(squared, 0))}
        gap = (self._precision - torch.cholesky_inverse(c1).mT).ravel() @ (k1 - k0).ravel()
        return {name: max(float(gap) / 2, 0.0)}

    @cached_property
    def _precision(self) -> Tensor:
        return torch.cholesky_inverse(self._c0).contiguous()

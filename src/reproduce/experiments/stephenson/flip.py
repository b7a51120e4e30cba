"""Find a small input warp under which the NNGP gives one image the outputs of another digit.

The warp is g(x) = x + φ(x) W, where φ is a frozen random layer of 784 ReLUs. Each Gauss–Newton
step linearises the image's ten outputs in W and takes, of all the steps that meet the target, the
one that displaces the training images and this image least in mean square.
"""

import torch
from torch import Tensor
from torch.nn.functional import pad

from reproduce.experiments.stephenson.digits import NOISE_VARIANCE, Classifier, encode
from shiftcert import gp

TOLERANCE = 0.01  # on every output
MAX_EVALUATIONS = 20
GOOD_PROGRESS = 1 / 3  # a step that shrinks the miss to this share keeps its Jacobian
RIDGE = 1e-6  # there may be fewer images than hidden units
BLOCK_ROWS = 128


def flip(classifier: Classifier, image: Tensor, digit: int, seed: int) -> gp.Warp:
    """The warp that brings ``image`` nearest to the outputs of ``digit``, among those tried."""
    points = torch.cat([classifier.images, image[None]])
    warp = gp.Warp(classifier.images, hidden=(points.shape[1],), seed=seed, scale=1.0)
    warp.requires_grad_(False)
    basis, factor = _orthonormalise(warp.features(points))
    target = encode(torch.tensor(digit))

    best = torch.zeros_like(warp.output)
    start = Posterior(classifier, points)
    miss, jacobian = target - start.outputs, start.jacobian(basis)
    del start  # it holds two matrices for each layer
    share = 1.0
    for _ in range(MAX_EVALUATIONS):
        if miss.abs().max() <= TOLERANCE:
            break
        step = share * torch.linalg.solve(jacobian @ jacobian.T, miss[:-1]) @ jacobian
        trial = Posterior(classifier, points + basis @ (best + step.view_as(best)))
        remaining = target - trial.outputs
        if not remaining.norm() < miss.norm():
            share /= 2
            continue
        if remaining.norm() > GOOD_PROGRESS * miss.norm():
            jacobian = trial.jacobian(basis)
        else:  # Broyden's update
            jacobian.addr_((miss - remaining)[:-1] - jacobian @ step, step / step.dot(step))
        best, miss, share = best + step.view_as(best), remaining, 1.0
    warp.output.copy_(torch.linalg.solve_triangular(factor.T, best, upper=True))
    return warp


def _orthonormalise(features: Tensor) -> tuple[Tensor, Tensor]:
    """Q and L with features = Q Lᵀ, so that the displacement Q V has the norm of V."""
    metric = features.T @ features
    metric.diagonal().add_(RIDGE * metric.diagonal().mean())
    factor = torch.linalg.cholesky(metric)
    return torch.linalg.solve_triangular(factor, features.T, upper=False).T, factor


class Posterior:
    """The outputs at the last of ``points``, given the classifier's targets at the others."""

    def __init__(self, classifier: Classifier, points: Tensor) -> None:
        self._blocks = [block.detach().requires_grad_() for block in points.split(BLOCK_ROWS)]
        # Only the lower triangle, in blocks that stay in the processor's cache through 20 layers.
        self._strips = [
            gp.gram(classifier.kernel, block, torch.cat(self._blocks[: index + 1]))
            for index, block in enumerate(self._blocks)
        ]
        lower = torch.cat([pad(s.detach(), (0, len(points) - s.shape[1])) for s in self._strips])
        gram = lower.tril() + lower.tril(-1).T
        gram.diagonal().add_(NOISE_VARIANCE)
        solved = gp.solve(gram[:-1, :-1], torch.cat([classifier.targets, gram[:-1, -1:]], dim=1))
        self._weights, self._influence = solved[:, :-1], solved[:, -1]
        self.outputs = gram[-1, :-1] @ self._weights

    def jacobian(self, basis: Tensor) -> Tensor:
        """Derivatives in V, for the points moved by ``basis`` @ V.

        There is a row for each output but the last, which follows because they sum to zero.
        """
        return torch.stack([(basis.T @ self._gradient(w)).ravel() for w in self._weights.T[:-1]])

    def _gradient(self, weights: Tensor) -> Tensor:
        # d(kᵀK⁻¹y) = dkᵀK⁻¹y - kᵀK⁻¹ dK K⁻¹y, which has rank one in the joint Gram matrix.
        adjoint = torch.outer(pad(-self._influence, (0, 1), value=1), pad(weights, (0, 1)))
        rows = (adjoint.tril() + adjoint.T.tril(-1)).split(BLOCK_ROWS)
        adjoints = [r[:, : strip.shape[1]] for r, strip in zip(rows, self._strips, strict=True)]
        return torch.cat(
            torch.autograd.grad(self._strips, self._blocks, adjoints, retain_graph=True)
        )

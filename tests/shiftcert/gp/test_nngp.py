"""tests/reproduce/experiments/stephenson/test_mnist.py checks this kernel's values on MNIST."""

import numpy as np
import pytest
import torch

from shiftcert import gp
from shiftcert.gp.kernels.text import parse_kernel

pytestmark = pytest.mark.slow


def test_adjoint_passes_gradcheck_on_and_off_the_diagonal():
    kernel = parse_kernel("nngp(4, weight_variance=1.45, bias_variance=0.28)")
    a, b = (torch.tensor(np.random.default_rng(n).normal(size=(n, 3))) for n in (4, 5))
    variances = (kernel.weight_variance.value, kernel.bias_variance.value)
    inputs = [t.requires_grad_() for t in (a, b, *variances)]
    assert torch.autograd.gradcheck(lambda a, b, *_: gp.gram(kernel, a, b), inputs)
    assert torch.autograd.gradcheck(lambda a, b, *_: gp.gram(kernel, a), inputs)


def test_a_fitted_network_kernel_can_be_audited(wavy_data, numpy_posterior):
    x, y = wavy_data(30, 2)
    model = gp.fit(x, y, "nngp(2)", restarts=1)
    threshold = model.predict([5, 5])[0].item() + 1
    result = gp.audit(model, at=[5, 5], threshold=threshold, samples=20)
    mean, _ = numpy_posterior(result.kernel, result.noise, x, y, [[5, 5]], y.mean())
    assert threshold < mean.item() == pytest.approx(result.value)

import numpy as np
import pytest
import torch

from shiftcert import gp
from shiftcert.errors import InputError
from shiftcert.gp.model.cholesky import factorise


@pytest.mark.parametrize("batch", [(), (2,)])
def test_solve_passes_gradcheck(batch):
    rng = np.random.default_rng(0)
    root, targets = (torch.tensor(rng.normal(size=(*batch, 4, n))) for n in (6, 2))
    inputs = (root.requires_grad_(), targets.requires_grad_())
    assert torch.autograd.gradcheck(lambda r, y: gp.solve(r @ r.mT, y), inputs)


def test_only_the_indefinite_matrix_of_a_batch_gives_nan():
    matrices = torch.tensor([[[2.0, 0], [0, 4]], [[1, 2], [2, 1]]], dtype=torch.float64)
    good, bad = gp.solve(matrices, torch.ones(2, 2, 1, dtype=torch.float64))
    assert good.ravel().tolist() == pytest.approx([0.5, 0.25])
    assert bad.isnan().all()


def test_jitter_is_added_only_when_needed_and_is_bounded():
    identity = torch.eye(3, dtype=torch.float64)
    singular = torch.ones_like(identity)
    assert factorise(identity)[1] == 0
    assert 0 < factorise(singular)[1] <= 1e-12
    with pytest.raises(InputError, match="not positive definite"):
        factorise(singular - 1e-5 * identity)

"""Accept a user's fitted model, and prove that we have understood its kernel."""

from typing import Any

from gpytorch.models import ExactGP

from shiftcert.errors import InputError
from shiftcert.gp.kernels.vocabulary import gram
from shiftcert.gp.model.from_gpytorch import read_gpytorch
from shiftcert.gp.model.from_sklearn import read_sklearn
from shiftcert.gp.model.process import GaussianProcess

_CHECKED_POINTS = 200
# Relative to the largest variance. GPyTorch's own distances are good to about 1e-7.
_TOLERANCE = 1e-5


def as_process(model: Any) -> GaussianProcess:
    """A float64 copy of a fitted GaussianProcessRegressor or ExactGP, which is left unchanged."""
    if isinstance(model, GaussianProcess):
        return model
    ancestors = {ancestor.__name__ for ancestor in type(model).__mro__}
    if isinstance(model, ExactGP):
        process, source_gram = read_gpytorch(model)
    elif "GaussianProcessRegressor" in ancestors:
        process, source_gram = read_sklearn(model)
    else:
        hint = "; pass its last step, with `at` transformed" if "Pipeline" in ancestors else ""
        raise InputError(
            "the model must be a fitted scikit-learn GaussianProcessRegressor, a GPyTorch ExactGP "
            f"or the result of gp.fit, not {type(model).__name__}{hint}"
        )
    points = process.x[:: len(process.x) // _CHECKED_POINTS + 1]
    expected = source_gram(points)
    error = float((gram(process.kernel, points) - expected).abs().max() / expected.abs().max())
    if not error <= _TOLERANCE:
        raise InputError(
            f"the model's Gram matrix differs from that of its kernel, {process.description}, by "
            f"{error:.2g} of its largest entry; a model that transforms its inputs or changes "
            "its kernel's formula is not supported"
        )
    return process

"""The one reader of fitted models. Only a model that lives in torch makes it import torch."""

from typing import Any

from shiftcert.errors import InputError
from shiftcert.gp.plain import PlainModel
from shiftcert.gp.reading.from_sklearn import read_sklearn


def read_model(model: Any) -> PlainModel:
    """The model as arrays and a Gram function. It is left unchanged."""
    ancestors = {ancestor.__name__ for ancestor in type(model).__mro__}
    if isinstance(model, PlainModel):
        plain = model
    elif hasattr(model, "as_plain"):
        plain = model.as_plain()
    elif "GaussianProcessRegressor" in ancestors:
        plain = read_sklearn(model)
    elif "ExactGP" in ancestors:
        from shiftcert.gp.reading.from_gpytorch import read_gpytorch

        plain = read_gpytorch(model)
    else:
        hint = "; pass its last step, with `at` transformed" if "Pipeline" in ancestors else ""
        raise InputError(
            "the model must be a fitted scikit-learn GaussianProcessRegressor, a GPyTorch ExactGP "
            f"or the result of gp.fit, not {type(model).__name__}{hint}"
        )
    if plain.y.ndim > 1:
        raise InputError("the model has several outputs; take one at a time")
    return plain
